//! Running a compute stage after `passes::LOWER`, `TO_SLOTS` and `EXPAND`.
//!
//! Each value is then one scalar, and each access has a byte offset into a flat memory.

use super::arithmetic;
use glspv::ir::*;
use glspv::slots::StageTables;
use glspv::{Program, ProgramCode, Stage};
use std::collections::HashMap;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Something that GL binds memory to. The numbers are binding points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Binding {
    DefaultBlock,
    Uniform(u32),
    Storage(u32),
    Counters(u32),
}

pub type Buffers = HashMap<Binding, Vec<u8>>;

/// `glDispatchCompute`.
pub fn dispatch(code: &ProgramCode, groups: [u32; 3], buffers: &mut Buffers) -> Result<()> {
    let (program, stage) = (code.program(), code.stage(Stage::Compute).ok_or("no compute stage")?);
    let size = program.state().compute.ok_or("no work group size")?.work_group_size;
    let (tables, function) =
        (StageTables::of(stage, program)?, &stage.functions[stage.entry_function()]);
    for id in grid(groups) {
        let shared = vec![0; tables.shared.size as usize];
        let declarations = &stage.declarations;
        let mut group =
            Group { program, declarations, function, buffers, shared, groups, size, id };
        let start = |id| Invocation {
            id,
            block: function.entry,
            position: 0,
            values: Arena::filled(0, function.instructions.len()),
            private: vec![0; tables.private.size as usize],
        };
        // Each invocation in turn runs to its next barrier, until none is left waiting.
        let mut waiting: Vec<_> = grid(size).map(start).collect();
        while !waiting.is_empty() {
            for mut invocation in std::mem::take(&mut waiting) {
                if group.run_to_barrier(&mut invocation)? {
                    waiting.push(invocation);
                }
            }
        }
    }
    Ok(())
}

fn grid([x, y, z]: [u32; 3]) -> impl Iterator<Item = [u32; 3]> {
    (0..z).flat_map(move |k| (0..y).flat_map(move |j| (0..x).map(move |i| [i, j, k])))
}

struct Group<'a> {
    program: &'a Program,
    declarations: &'a Declarations,
    function: &'a FunctionData,
    buffers: &'a mut Buffers,
    shared: Vec<u8>,
    groups: [u32; 3],
    size: [u32; 3],
    id: [u32; 3],
}

struct Invocation {
    id: [u32; 3],
    /// The block that it is in, and how many of that block's instructions it has done.
    block: Block,
    position: usize,
    values: Arena<Value, u64>,
    private: Vec<u8>,
}

impl Group<'_> {
    fn bits(&self, invocation: &Invocation, value: Value) -> u64 {
        match value.as_constant() {
            // An undefined constant may be anything.
            Some(constant) => self.declarations.constants.bits(constant).unwrap_or(0),
            None => invocation.values[value],
        }
    }

    /// Says whether the invocation has stopped at a barrier, and not at its end.
    fn run_to_barrier(&mut self, invocation: &mut Invocation) -> Result<bool> {
        let function = self.function;
        loop {
            let block = invocation.block;
            while let Some(&value) = function.body(block).get(invocation.position) {
                invocation.position += 1;
                match function.instructions[value].op {
                    Op::Intrinsic(Intrinsic::ControlBarrier, _) => return Ok(true),
                    // Only one invocation runs at a time, so memory is always in order.
                    Op::Intrinsic(Intrinsic::MemoryBarrier, _) => {}
                    op => {
                        let refusal = || format!("the interpreter has no `{}`", op.mnemonic());
                        invocation.values[value] =
                            self.execute(invocation, value).ok_or_else(refusal)?;
                    }
                }
            }
            let next = match function.blocks[block].exit {
                Exit::Branch(next) => next,
                Exit::If { condition, then, .. } if self.bits(invocation, condition) != 0 => then,
                Exit::If { otherwise, .. } => otherwise,
                Exit::Switch { selector, default, .. } => {
                    let (selector, mut cases) =
                        (self.bits(invocation, selector), function.cases(block).iter());
                    cases.find(|case| case.0 == selector).map_or(default, |case| case.1)
                }
                _ => return Ok(false),
            };
            // All phis of a block take their values at once.
            let take = |&phi: &Value| {
                let edge = function.incoming(phi).find(|edge| edge.0 == block);
                (phi, edge.map_or(0, |(_, value)| self.bits(invocation, value)))
            };
            let taken: Vec<_> = function.phis(next).iter().map(take).collect();
            (invocation.block, invocation.position) = (next, taken.len());
            taken.into_iter().for_each(|(phi, bits)| invocation.values[phi] = bits);
        }
    }

    /// The result of one instruction, or `None` if it is not for a compute stage's scalars.
    fn execute(&mut self, invocation: &mut Invocation, value: Value) -> Option<u64> {
        let (Instruction { op, ty, .. }, values) =
            (self.function.instructions[value], self.function.operands(value));
        let operands: SmallVec<[u64; 8]> =
            values.iter().map(|&value| self.bits(invocation, value)).collect();
        let scalar_of =
            |&value: &Value| self.function.type_of(self.declarations, value).as_scalar();
        // A store gives nothing, and moves its last operand.
        let scalar = if ty == Type::VOID { scalar_of(values.last()?) } else { ty.as_scalar() }?;
        let Some(variable) = op.variable() else {
            let bits = std::array::from_fn(|at| operands.get(at).copied().unwrap_or(0));
            return arithmetic::evaluate(op, scalar, scalar_of(values.first()?)?, bits);
        };
        if let Op::InputLoad(_, built_in) = op {
            return self
                .system_value(built_in?, invocation.id, operands[2] as usize)
                .map(u64::from);
        }
        let (memory, operands) = self.memory(invocation, variable, &operands)?;
        // Only `block_size` has no offset.
        let [offset, rest @ ..] = operands else { return Some(memory.len() as u64) };
        // As under robust access, a load out of bounds gives 0 and a store there does nothing.
        let range = *offset as usize..*offset as usize + scalar.bytes() as usize;
        let Some(bytes) = memory.get_mut(range) else { return Some(0) };
        let old = scalar.read_bits(bytes);
        match (op.atomic(), rest) {
            (Some(atomic), _) => {
                scalar.write_bits(arithmetic::update(atomic, scalar, old, rest)?, bytes)
            }
            (None, &[stored]) => scalar.write_bits(stored, bytes),
            (None, _) => {}
        }
        Some(old)
    }

    /// The memory that an access to `variable` reaches, and its operands from the offset on.
    fn memory<'m>(
        &'m mut self,
        invocation: &'m mut Invocation,
        variable: Variable,
        operands: &'m [u64],
    ) -> Option<(&'m mut [u8], &'m [u64])> {
        let (first, program) = (*operands.first()? as usize, self.program);
        let (binding, operands) = match self.declarations.variables[variable].mode {
            Mode::Shared => return Some((&mut self.shared, operands)),
            Mode::Private => return Some((&mut invocation.private, operands)),
            Mode::Uniform => (Some(Binding::DefaultBlock), operands),
            Mode::AtomicCounter => (Some(Binding::Counters(first as u32)), &operands[1..]),
            Mode::UniformBlock => (
                program.uniform_blocks().get(first).map(|block| Binding::Uniform(block.binding)),
                &operands[1..],
            ),
            Mode::StorageBlock => (
                program.storage_blocks().get(first).map(|block| Binding::Storage(block.binding)),
                &operands[1..],
            ),
            _ => return None,
        };
        let buffer = binding.and_then(|binding| self.buffers.get_mut(&binding));
        Some((buffer.map_or(&mut [], Vec::as_mut_slice), operands))
    }

    fn system_value(&self, built_in: BuiltIn, id: [u32; 3], component: usize) -> Option<u32> {
        Some(match built_in {
            BuiltIn::NumWorkgroups => self.groups[component],
            BuiltIn::WorkgroupId => self.id[component],
            BuiltIn::LocalInvocationId => id[component],
            BuiltIn::GlobalInvocationId => {
                self.id[component] * self.size[component] + id[component]
            }
            BuiltIn::LocalInvocationIndex => id[0] + self.size[0] * (id[1] + self.size[1] * id[2]),
            _ => return None,
        })
    }
}
