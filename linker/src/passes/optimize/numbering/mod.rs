//! Value numbering: one sweep that simplifies each instruction, and reuses an earlier one that
//! gives the same result.

mod arithmetic;
mod composites;
mod logic;
mod memory;

use crate::ir::assembling::Assembling;
use crate::ir::*;
use crate::passes::propagate::{LARGEST_FOLDED, allows_folding, fold_defined};
use foldhash::fast::FixedState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use memory::{MemoryStates, Version};
use smallvec::SmallVec;
use std::hash::BuildHasher;
use std::mem::discriminant;

/// How deeply the instructions that a rule makes are simplified in their turn.
const DEEPEST: u8 = 6;

/// An instruction with one of these is not taken apart, nor merged into its users.
const OPAQUE_TO_RULES: Qualifiers = Qualifiers::NO_CONTRACTION
    .union(Qualifiers::ROUNDING)
    .union(Qualifiers::NON_UNIFORM)
    .union(Qualifiers::ACCESS);

/// Which simplifications a sweep makes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rules {
    None,
    /// Those that change no result by even a rounding.
    Exact,
    All,
}

/// What the sweep knows of an instruction.
#[derive(Clone, Copy)]
struct Known {
    /// What its users use instead; itself if it stays.
    replacement: Value,
    /// The first instruction that gives the same. Only derefs, which each block has anew, differ in it.
    number: Value,
    /// The block that it is in, once the sweep has passed it.
    home: Option<Block>,
    /// For a load, the state of the memory that it reads.
    version: Version,
    /// For a deref, what its variable and members demand of an access.
    access: Qualifiers,
}

impl Known {
    fn new(value: Value) -> Known {
        Known {
            replacement: value,
            number: value,
            home: None,
            version: Version::FIRST,
            access: Qualifiers::empty(),
        }
    }
}

/// What a sweep has left for other passes, or for itself.
#[derive(Clone, Copy, Default)]
pub(super) struct Leftovers {
    /// Whether a condition or selector is constant.
    pub has_decided_branches: bool,
    /// Whether a loop's phi was replaced after its users had been passed.
    pub has_late_replacements: bool,
    /// Whether an index into memory has become constant.
    pub has_new_constant_indices: bool,
}

struct Numbering<'a, 'b> {
    builder: &'b mut Builder<'a>,
    cfg: &'b Cfg,
    rules: Rules,
    block: Block,
    depth: u8,
    known: Arena<Value, Known>,
    /// The latest instruction for each computation, with its hash.
    table: HashTable<(u32, Value)>,
    /// The latest deref of each whole variable.
    roots: Arena<Variable, Option<Value>>,
    memory: MemoryStates,
    leftovers: Leftovers,
}

/// Sweeps over the function of `builder`, whose graph is `cfg`. What becomes unused stays behind.
pub(super) fn number_values(builder: &mut Builder<'_>, cfg: &Cfg, rules: Rules) -> Leftovers {
    let variables = builder.declarations.variables.len();
    let function = &mut *builder.function;
    let old = std::mem::take(&mut function.schedule);
    let count = function.blocks.values().iter().map(|block| block.body.len as usize).sum();
    function.schedule.reserve(count + 16);
    let mut known = Vec::with_capacity(function.instructions.len() + 16);
    known.extend(function.instructions.handles().map(Known::new));
    let mut sweep = Numbering {
        block: function.entry,
        known: known.into(),
        table: HashTable::with_capacity(count),
        memory: MemoryStates::new(function.blocks.len()),
        roots: Arena::filled(None, variables),
        depth: 0,
        leftovers: Leftovers::default(),
        builder,
        cfg,
        rules,
    };
    let order = cfg.dominator_order();
    for &block in &order {
        sweep.block = block;
        sweep.memory.enter(cfg, block);
        let (body, start) = (sweep.builder.function.blocks[block].body, sweep.builder.position());
        old[body.range()].iter().for_each(|&value| sweep.visit(value));
        sweep.builder.function.blocks[block].body = sweep.builder.body_since(start);
        sweep.leftovers.has_decided_branches |= sweep.simplify_exit();
        sweep.memory.leave(block);
    }
    for &block in order.iter().filter(|&&block| cfg.predecessors(block).len() > 1) {
        sweep.leftovers.has_late_replacements |= sweep.finish_phis(block);
    }
    sweep.leftovers
}

impl Numbering<'_, '_> {
    fn visit(&mut self, value: Value) {
        let Instruction { op, word_offset, .. } = self.builder.function.instructions[value];
        if matches!(op, Op::Element) {
            let index = self.builder.function.operands(value)[1];
            self.leftovers.has_new_constant_indices |=
                index.as_constant().is_none() && self.resolve(index).as_constant().is_some();
        }
        self.resolve_operands(value);
        self.builder.word_offset = word_offset;
        self.known[value].replacement = match op {
            Op::Phi(_) => self.only_operand(value).unwrap_or_else(|| self.keep(value)),
            _ => self.settle(value),
        };
    }

    fn resolve(&self, value: Value) -> Value {
        self.known.get(value).map_or(value, |known| known.replacement)
    }

    fn resolve_operands(&mut self, value: Value) {
        let function = &mut *self.builder.function;
        for operand in &mut function.operands[function.instructions[value].operands.range()] {
            *operand = self.known.get(*operand).map_or(*operand, |known| known.replacement);
        }
    }

    /// The one value that a phi of the open block can have, if that is known by now.
    fn only_operand(&self, phi: Value) -> Option<Value> {
        let mut operands = self.builder.function.incoming(phi);
        let matters = |&(from, value): &(Block, Value)| value != phi && self.cfg.is_reachable(from);
        let (_, first) = operands.find(matters)?;
        let is_only = operands.all(|edge| !matters(&edge) || edge.1 == first);
        Some(first).filter(|_| is_only && self.is_data(self.builder.type_of(phi)))
    }

    /// Gives the phis of `block` the operands that came after them. Says whether one turns out to
    /// be needless.
    fn finish_phis(&mut self, block: Block) -> bool {
        let count = self.builder.function.phis(block).len();
        (0..count).fold(false, |is_needless, position| {
            let phi = self.builder.function.body(block)[position];
            self.resolve_operands(phi);
            is_needless || self.only_operand(phi).is_some()
        })
    }

    /// Says whether the exit of the open block is decided.
    fn simplify_exit(&mut self) -> bool {
        let mut exit = self.builder.function.blocks[self.block].exit;
        exit.operand().into_iter().for_each(|operand| *operand = self.resolve(*operand));
        if let Exit::If { condition, then, otherwise } = exit
            && let Some(&[positive]) = self.operands_if(condition, Alu::LogicalNot).as_deref()
        {
            exit = Exit::If { condition: positive, then: otherwise, otherwise: then };
        }
        self.builder.function.blocks[self.block].exit = exit;
        let targets = || self.builder.function.successors(self.block);
        exit.operand().is_some_and(|&mut operand| self.constant(operand).is_some())
            && targets().any(|target| Some(target) != targets().next())
    }

    /// Gives a value that equals the new or visited instruction `value`: a simpler one, an earlier
    /// one, or else itself, now scheduled.
    fn settle(&mut self, value: Value) -> Value {
        let Instruction { op, ty, qualifiers, .. } = self.builder.function.instructions[value];
        let effects = match op {
            Op::Variable(_) | Op::Local(_) | Op::Member(_) | Op::Element => {
                return self.deref(value);
            }
            Op::Load | Op::LoadPushConstant(_) => return self.load(value),
            Op::Store => return self.store(value),
            _ => op.effects(),
        };
        if effects.is_pure()
            && self.rules != Rules::None
            && self.depth < DEEPEST
            && self.is_data(ty)
        {
            self.depth += 1;
            let simpler = self.simplify(value, op, ty, qualifiers);
            self.depth -= 1;
            if let Some(simpler) = simpler {
                return simpler;
            }
        }
        let reads_constants = (effects.reads - Memory::TEXTURES).is_empty()
            || matches!(op, Op::BlockLoad(block) if self.builder.declarations.variables[block].mode != Mode::StorageBlock);
        if reads_constants && effects.writes.is_empty() && !effects.needs_subgroup {
            // Whether the neighbouring fragments are there too depends on the place.
            return self.reuse(value, effects.needs_derivatives || !self.is_data(ty));
        }
        self.memory.pass(effects);
        self.keep(value)
    }

    fn simplify(
        &mut self,
        value: Value,
        op: Op,
        ty: Type,
        qualifiers: Qualifiers,
    ) -> Option<Value> {
        let operands = self.builder.function.operands(value);
        if !allows_folding(op, qualifiers) || operands.len() > LARGEST_FOLDED as usize {
            return None;
        }
        let mut operands: Operands = match *operands {
            // A copy of a known length needs no call.
            [a] => Operands::from_buf_and_len([a; 4], 1),
            [a, b] => Operands::from_buf_and_len([a, b, b, b], 2),
            _ => operands.into(),
        };
        // Constants sort last, so the rules look for them on the right.
        if arithmetic::commutes(op) && operands[0] > operands[1] {
            operands.swap(0, 1);
            (0..2).for_each(|at| self.builder.function.set_operand(value, at, operands[at]));
        }
        if let Some(folded) = self.fold(op, ty, &operands) {
            return Some(folded);
        }
        if qualifiers.intersects(OPAQUE_TO_RULES) {
            return None;
        }
        match (op, &operands[..]) {
            (Op::Copy, &[source]) => Some(source),
            (Op::Alu(Alu::Select), &[condition, then, otherwise]) => {
                self.select(ty, condition, then, otherwise)
            }
            (Op::Alu(alu), _) => self.alu(alu, ty, &operands),
            (Op::Math(math), _) => self.math(math, ty, &operands),
            _ => self.composite(value, op, ty, &operands),
        }
    }

    fn fold(&mut self, op: Op, ty: Type, operands: &[Value]) -> Option<Value> {
        self.constant(*operands.last()?)?;
        self.constant(operands[0])?;
        let constants: SmallVec<[Constant; 4]> =
            operands.iter().map(|&operand| self.constant(operand)).collect::<Option<_>>()?;
        fold_defined(self.builder.declarations, op, ty, &constants).map(Value::from)
    }

    /// A value that equals `op` on `operands`. It has full precision, which any operand may need.
    fn make(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        let value = self.unscheduled(op, ty, operands);
        self.settle(value)
    }

    /// Like [`Numbering::make`] for a pure operation, in just this form.
    fn make_as_is(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        let value = self.unscheduled(op, ty, operands);
        self.reuse(value, false)
    }

    fn unscheduled(&mut self, op: Op, ty: Type, operands: &[Value]) -> Value {
        let value = self.builder.emit(op, ty, operands);
        self.builder.function.schedule.pop();
        self.known.push(Known::new(value))
    }

    fn keep(&mut self, value: Value) -> Value {
        self.known[value].home = Some(self.block);
        self.builder.function.schedule.push(value);
        value
    }

    /// An earlier instruction that gives the same as `value`, or else `value`, now scheduled. If it
    /// `stays_in_block`, the earlier one must be of the same block.
    fn reuse(&mut self, value: Value, stays_in_block: bool) -> Value {
        let (function, known) = (&*self.builder.function, &self.known);
        let key = |value: Value| {
            let Instruction { op, ty, qualifiers, .. } = function.instructions[value];
            (op, ty, qualifiers, known[value].version)
        };
        let numbers = |value: Value| {
            function
                .operands(value)
                .iter()
                .map(|&operand| known.get(operand).map_or(operand, |it| it.number))
        };
        let mix = |mixed: u64, number: Value| mixed.wrapping_mul(1_000_003) ^ number.index() as u64;
        let mixed = numbers(value).fold(known[value].version.0.into(), mix);
        let hash = FixedState::default().hash_one((mixed, function.instructions[value].op)) as u32;
        // The table takes bits from both ends of a hash.
        let spread = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let is_same = |&(other_hash, other): &(u32, Value)| {
            other_hash == hash && key(other) == key(value) && numbers(other).eq(numbers(value))
        };
        match self.table.entry(spread(hash), is_same, |entry| spread(entry.0)) {
            Entry::Vacant(place) => _ = place.insert((hash, value)),
            Entry::Occupied(mut found) => {
                let earlier = found.get().1;
                let Known { home, number, .. } = known[earlier];
                let dominates = home.is_some_and(|home| self.cfg.dominates(home, self.block));
                if home == Some(self.block) || dominates && !stays_in_block {
                    return earlier;
                }
                // Blocks come in the dominator tree's order, so `value` serves all that are left.
                found.get_mut().1 = value;
                if !self.is_data(function.instructions[value].ty) {
                    self.known[value].number = number;
                }
            }
        }
        self.keep(value)
    }

    fn is_data(&self, ty: Type) -> bool {
        self.builder.declarations.types.is_data(ty)
    }

    /// The constant that `value` is, unless specialization can still change it.
    #[inline]
    fn constant(&self, value: Value) -> Option<Constant> {
        value
            .as_constant()
            .filter(|&constant| self.builder.declarations.constants.recipe(constant).is_none())
    }

    /// The bits that each component of `value` has, if it is such a constant.
    fn uniform_bits(&self, value: Value) -> Option<u64> {
        let constant = self.constant(value)?;
        match self.builder.declarations.constants.literal(constant) {
            Literal::Scalar(bits) => Some(bits),
            Literal::Null => Some(0),
            Literal::Composite([first, rest @ ..]) if rest.iter().all(|part| part == first) => {
                self.uniform_bits((*first).into())
            }
            _ => None,
        }
    }

    /// The numeric constant that has `bits` in each component.
    fn splat(&mut self, ty: Type, bits: u64) -> Option<Value> {
        let shape = ty.shape()?;
        Some(
            self.builder
                .declarations
                .numeric_constant(shape, &[bits; 16][..shape.components() as usize])
                .into(),
        )
    }

    /// The operation that gives `value`, if rules may look into it.
    fn definition(&self, value: Value) -> Option<Op> {
        let instruction = self.builder.function.instructions.get(value)?;
        (!instruction.qualifiers.intersects(OPAQUE_TO_RULES)).then_some(instruction.op)
    }

    /// The operands of `value`, if `wanted` gives it.
    #[inline]
    fn operands_if(&self, value: Value, wanted: impl Into<Op>) -> Option<Operands> {
        let (op, wanted) = (self.definition(value)?, wanted.into());
        // Comparing the kinds first settles nearly every call at once.
        (discriminant(&op) == discriminant(&wanted) && op == wanted)
            .then(|| self.builder.function.operands(value).into())
    }
}

type Operands = SmallVec<[Value; 4]>;

impl From<Alu> for Op {
    fn from(alu: Alu) -> Op {
        Op::Alu(alu)
    }
}

impl From<Math> for Op {
    fn from(math: Math) -> Op {
        Op::Math(math)
    }
}
