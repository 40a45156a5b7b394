//! The validator. IR that passes it can be lowered and emitted without further checks.
//!
//! - **Structure:** control flow follows SPIR-V's rules; a block that control cannot reach is empty;
//!   a function calls only those before it.
//! - **Dominance:** each operand is defined before its use, on every path. Phis come first in their
//!   block, and have one operand for each predecessor.
//! - **Types:** each instruction has the operands and result that [`Op`] describes. Values have bare types.
//! - **Modes:** nothing writes to read-only memory, and an operation stays in the stages that have it.
//! - **Derefs:** a chain lies in the block that uses it.

mod images;
mod instructions;
mod intrinsics;

use super::*;
use crate::Stage;
use crate::diagnostic::Fault;
use smallvec::SmallVec;

impl Executable {
    /// Checks every rule of the IR, and names the first that is broken.
    pub fn validate(&self) -> Result<(), Fault> {
        for (function, data) in self.functions.iter() {
            if let Some(word_offset) = check_function(self, function, &Cfg::new(data), false)? {
                return Err(invalid("a deref is used outside its block").at(word_offset));
            }
        }
        Ok(())
    }
}

/// Checks all but the rule on derefs, and gives the offset of an instruction that breaks that one.
///
/// In a function that `is_fresh` from the [`Builder`], the types that it derived are not derived again.
pub(crate) fn check_function(
    executable: &Executable,
    handle: Function,
    cfg: &Cfg,
    is_fresh: bool,
) -> Result<Option<u32>, Fault> {
    let function = &executable.functions[handle];
    let is_straight = matches!(
        function.blocks.values(),
        [BlockData { merge: Merge::None, exit: Exit::Return(_), .. }]
    );
    if !is_straight {
        Structure::new(function, cfg)?;
    }
    let mut validator = Validator {
        executable,
        declarations: &executable.declarations,
        types: &executable.declarations.types,
        handle,
        function,
        cfg,
        homes: &mut SmallVec::<[_; 256]>::from_elem(None, function.instructions.len()),
        stray_deref: None,
        is_fresh,
    };
    cfg.order().iter().try_for_each(|&block| validator.block(block))?;
    if !function.incoming.is_empty() {
        validator.phis()?;
    }
    Ok(validator.stray_deref)
}

impl FunctionData {
    /// Whether `value` is re-created in each block that uses it: a deref, or a texture or image
    /// that a deref leads to.
    #[inline]
    pub fn is_block_local(&self, types: &Types, value: Value) -> bool {
        self.instructions.get(value).is_some_and(|instruction| match instruction.op {
            Op::CombineSampler => true,
            // Not if it was split off before, so that no chain of these is long.
            Op::TextureOf => self.operands(value).iter().all(|&combined| {
                self.is_block_local(types, combined)
                    && self.op(self.operands(combined)[0]) != Some(Op::TextureOf)
            }),
            Op::Load if instruction.ty.shape().is_none() => {
                let source =
                    self.operands(value).first().and_then(|&deref| self.instructions.get(deref));
                types.facts(instruction.ty).contains.contains(Contains::OPAQUE)
                    && source
                        .and_then(|deref| types.pointee(deref.ty))
                        .is_some_and(|(mode, _)| mode == Mode::Uniform)
            }
            op => op.is_deref(),
        })
    }

    /// Whether operand `position` of `op` is a plain pointer value, which can come from any block.
    #[inline]
    pub fn takes_any_pointer(op: Op, position: usize) -> bool {
        matches!(op, Op::Cast | Op::PointerElement { .. }) && position == 0
    }
}

struct Validator<'a> {
    executable: &'a Executable,
    declarations: &'a Declarations,
    types: &'a Types,
    handle: Function,
    function: &'a FunctionData,
    cfg: &'a Cfg,
    /// The block of each instruction that has been passed.
    homes: &'a mut [Option<Block>],
    stray_deref: Option<u32>,
    is_fresh: bool,
}

impl Validator<'_> {
    fn stage(&self) -> Stage {
        self.executable.entry.stage
    }

    /// The type of `value` and its block, if it is available in `block`.
    #[inline(always)]
    fn available(&self, value: Value, block: Block) -> Result<(Type, Block), Fault> {
        if let Some(constant) = value.as_constant() {
            return Ok((self.declarations.constants.ty(constant), block));
        }
        match self.homes.get(value.index()) {
            Some(&Some(home)) if home == block || self.cfg.dominates(home, block) => {
                Ok((self.function.instructions[value].ty, home))
            }
            _ => Err(invalid("an operand is not defined on every path to its use")),
        }
    }

    fn block(&mut self, block: Block) -> Result<(), Fault> {
        let (function, data) = (self.function, &self.function.blocks[block]);
        if !self.cfg.is_reachable(block) && data.body.len > 0 {
            return Err(
                invalid("a block that control cannot reach has instructions").at(data.word_offset)
            );
        }
        if block == function.entry && !self.cfg.predecessors(block).is_empty() {
            return Err(invalid("a branch leads to a function's first block").at(data.word_offset));
        }

        let phis = function.phis(block).len();
        for (position, &value) in function.body(block).iter().enumerate() {
            let instruction = &function.instructions[value];
            if position >= phis {
                self.instruction(block, instruction)
                    .map_err(|fault| fault.at(instruction.word_offset))?;
            } else if instruction.operands.len == 0 {
                return Err(invalid("a phi has no operands").at(instruction.word_offset));
            }
            if self.homes[value.index()].replace(block).is_some() {
                return Err(invalid("an instruction is in two places").at(instruction.word_offset));
            }
        }
        self.exit(block, data.exit).map_err(|fault| fault.at(data.word_offset))
    }

    #[inline(always)]
    fn instruction(&mut self, block: Block, instruction: &Instruction) -> Result<(), Fault> {
        if self.is_fresh && matches!(instruction.op, Op::Variable(_) | Op::Local(_)) {
            return Ok(());
        }
        let operands = &self.function.operands[instruction.operands.range()];
        let (mut few, mut many) = ([Type::VOID; 8], None);
        let types = few
            .get_mut(..operands.len())
            .unwrap_or_else(|| many.insert(vec![Type::VOID; operands.len()]));
        for (position, (&operand, ty)) in operands.iter().zip(&mut *types).enumerate() {
            let home;
            (*ty, home) = self.available(operand, block)?;
            if home != block
                && ty.shape().is_none()
                && self.function.is_block_local(self.types, operand)
                && !FunctionData::takes_any_pointer(instruction.op, position)
            {
                self.stray_deref = Some(instruction.word_offset);
            }
        }
        match self.check(instruction, operands, types) {
            Some(verdict) => verdict,
            None => Err(self.mistyped(instruction, types)),
        }
    }

    #[cold]
    fn mistyped(&self, instruction: &Instruction, types: &[Type]) -> Fault {
        let name = |&ty: &Type| match self.types.pointee(ty) {
            Some((mode, pointee)) => {
                format!("&{} {}", mode.name(), self.declarations.glsl(pointee, ""))
            }
            None => self.declarations.glsl(ty, ""),
        };
        let operands: Vec<_> = types.iter().take(8).map(name).collect();
        let (op, result) = (print::mnemonic(instruction.op), name(&instruction.ty));
        invalid(format!("`{op}` cannot give `{result}` from ({})", operands.join(", ")))
    }

    fn exit(&mut self, block: Block, mut exit: Exit) -> Result<(), Fault> {
        let operand = exit.operand().map(|value| self.available(*value, block)).transpose()?;
        let ty = operand.map_or(Type::VOID, |(ty, _)| ty);
        match exit {
            Exit::If { .. } if ty != Type::BOOL => Err(invalid("a condition is not a `bool`")),
            Exit::Switch { .. } if !signature::is_integer_scalar(ty) => {
                Err(invalid("a selector is not an integer"))
            }
            Exit::Return(value)
                if ty != self.function.result || value.is_some() && ty == Type::VOID =>
            {
                Err(invalid("a function returns a value that is not of its result type"))
            }
            Exit::Discard => self.only_in(Stage::Fragment, "discard"),
            _ => Ok(()),
        }
    }

    fn only_in(&self, stage: Stage, what: &str) -> Result<(), Fault> {
        match self.stage() == stage {
            true => Ok(()),
            false => Err(invalid(format!("`{what}` is only for the {stage} stage"))),
        }
    }

    /// Checks phis last, since their operands can come from later blocks.
    fn phis(&self) -> Result<(), Fault> {
        // For each block, the phi that still awaits an operand from it.
        let mut awaited =
            SmallVec::<[Option<Value>; 32]>::from_elem(None, self.function.blocks.len());
        for &block in self.cfg.order() {
            let predecessors = self.cfg.predecessors(block);
            for &phi in self.function.phis(block) {
                let instruction = &self.function.instructions[phi];
                let fault = |complaint| invalid(complaint).at(instruction.word_offset);
                if self.function.incoming(phi).count() != predecessors.len() {
                    return Err(fault("a phi does not have one operand for each predecessor"));
                }
                predecessors.iter().for_each(|from| awaited[from.index()] = Some(phi));
                for (from, value) in self.function.incoming(phi) {
                    if awaited[from.index()].take() != Some(phi) {
                        return Err(fault(
                            "a phi names a block that is not a predecessor, or one twice",
                        ));
                    }
                    let (ty, _) = self
                        .available(value, from)
                        .map_err(|fault| fault.at(instruction.word_offset))?;
                    if ty != instruction.ty || ty == Type::VOID {
                        return Err(fault("a phi has an operand of another type"));
                    }
                }
            }
        }
        Ok(())
    }
}
