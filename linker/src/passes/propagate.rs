//! Sparse conditional constant propagation: which values are constant, and which edges can be taken.

use super::lists::Lists;
use crate::diagnostic::Fault;
use crate::ir::*;
use hashbrown::HashSet;
use smallvec::SmallVec;

/// An aggregate with more parts than this is not rebuilt for each change to one of them.
pub(super) const LARGEST_FOLDED: u32 = 64;

/// The lattice of what is known about a value. A value only ever moves to a later variant.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Known {
    /// No path that has been followed computes it.
    Nothing,
    Constant(Constant),
    Varying,
}

/// Something to evaluate again when a value changes.
#[derive(Clone, Copy)]
enum User {
    Instruction(Value, Block),
    /// A phi, and the predecessor that it takes the value from.
    Phi(Value, Block, Block),
    Exit(Block),
}

pub(super) struct Propagation {
    values: Arena<Value, Known>,
    is_reached: Arena<Block, bool>,
    taken: HashSet<(Block, Block)>,
    changed: Vec<Value>,
    new_edges: Vec<(Block, Block)>,
}

impl Propagation {
    pub fn new(builder: &mut Builder<'_>) -> Result<Propagation, Fault> {
        let function = &*builder.function;
        let (users, phi_operands) = find_users(function);
        let mut state = Propagation {
            values: Arena::filled(Known::Nothing, function.instructions.len()),
            is_reached: Arena::filled(false, function.blocks.len()),
            taken: HashSet::new(),
            changed: Vec::new(),
            new_edges: Vec::new(),
        };
        state.reach(builder, function.entry)?;
        loop {
            if let Some(value) = state.changed.pop() {
                users.of(value).iter().try_for_each(|&user| state.revisit(builder, user, value))?;
            } else if let Some((from, to)) = state.new_edges.pop() {
                let operands = phi_operands.of(from);
                let first = operands.partition_point(|operand| operand.0 < to);
                for &(_, phi, value) in
                    operands[first..].iter().take_while(|operand| operand.0 == to)
                {
                    state.lower(phi, state.of(builder, value));
                }
                state.reach(builder, to)?;
            } else {
                return Ok(state);
            }
        }
    }

    /// A specialization constant that is still open can be anything.
    pub fn of(&self, builder: &Builder<'_>, value: Value) -> Known {
        match value.as_constant() {
            Some(constant) if builder.declarations.constants.recipe(constant).is_some() => {
                Known::Varying
            }
            Some(constant) => Known::Constant(constant),
            None => self.values[value],
        }
    }

    /// The bits of a scalar that is known and defined.
    pub fn bits(&self, builder: &Builder<'_>, value: Value) -> Option<u64> {
        match self.of(builder, value) {
            Known::Constant(constant) => builder.declarations.constants.bits(constant),
            _ => None,
        }
    }

    pub fn is_reached(&self, block: Block) -> bool {
        self.is_reached[block]
    }

    fn reach(&mut self, builder: &mut Builder<'_>, block: Block) -> Result<(), Fault> {
        if !std::mem::replace(&mut self.is_reached[block], true) {
            for position in builder.function.phis(block).len()..builder.function.body(block).len() {
                let value = builder.function.body(block)[position];
                let known = self.evaluate(builder, value)?;
                self.lower(value, known);
            }
            self.leave(builder, block);
        }
        Ok(())
    }

    fn revisit(
        &mut self,
        builder: &mut Builder<'_>,
        user: User,
        changed: Value,
    ) -> Result<(), Fault> {
        match user {
            User::Instruction(value, block)
                if self.is_reached[block] && self.values[value] != Known::Varying =>
            {
                let known = self.evaluate(builder, value)?;
                self.lower(value, known);
            }
            User::Phi(phi, from, to) if self.taken.contains(&(from, to)) => {
                self.lower(phi, self.values[changed])
            }
            User::Exit(block) if self.is_reached[block] => self.leave(builder, block),
            _ => {}
        }
        Ok(())
    }

    fn leave(&mut self, builder: &Builder<'_>, block: Block) {
        let operand = { builder.function.blocks[block].exit }.operand().copied();
        if operand.is_some_and(|operand| self.of(builder, operand) == Known::Nothing) {
            return;
        }
        let only = only_target(builder.function, block, |value| self.bits(builder, value));
        for target in builder
            .function
            .successors(block)
            .filter(|&target| only.is_none_or(|only| only == target))
        {
            if self.taken.insert((block, target)) {
                self.new_edges.push((block, target));
            }
        }
    }

    /// Meets the lattice value of `value` with `known`.
    fn lower(&mut self, value: Value, known: Known) {
        let met = match (self.values[value], known) {
            (old, Known::Nothing) => old,
            (Known::Nothing, new) => new,
            (old, new) => {
                if old == new {
                    old
                } else {
                    Known::Varying
                }
            }
        };
        if std::mem::replace(&mut self.values[value], met) != met {
            self.changed.push(value);
        }
    }

    fn evaluate(&self, builder: &mut Builder<'_>, value: Value) -> Result<Known, Fault> {
        let Instruction { op, ty, qualifiers, .. } = builder.function.instructions[value];
        let (operands, parts) =
            (builder.function.operands(value), builder.declarations.types.child_count(ty));
        let is_large = parts > LARGEST_FOLDED && !matches!(op, Op::Extract(_));
        if !op.effects().is_pure() || !allows_folding(op, qualifiers) || is_large {
            return Ok(Known::Varying);
        }
        let is = |bits| operands.iter().find(|&&operand| self.bits(builder, operand) == Some(bits));
        let deciding = match op {
            Op::Alu(Alu::LogicalAnd) => is(0),
            Op::Alu(Alu::LogicalOr) => is(1),
            Op::Alu(Alu::Select) => self
                .bits(builder, operands[0])
                .map(|holds| &operands[if holds != 0 { 1 } else { 2 }]),
            _ => None,
        };
        if let Some(&deciding) = deciding {
            return Ok(self.of(builder, deciding));
        }
        let mut constants = SmallVec::<[Constant; 4]>::new();
        for &operand in operands {
            match self.of(builder, operand) {
                Known::Constant(constant) => constants.push(constant),
                Known::Nothing => return Ok(Known::Nothing),
                Known::Varying => {}
            }
        }
        if constants.len() < operands.len() {
            return Ok(Known::Varying);
        }
        builder.growth.spend(u64::from(parts) / 8 * u64::from(matches!(op, Op::Insert(_))))?;
        Ok(fold_defined(builder.declarations, op, ty, &constants)
            .map_or(Known::Varying, Known::Constant))
    }
}

/// The one successor that `block` goes to, if its condition or selector has known `bits`.
pub(super) fn only_target(
    function: &FunctionData,
    block: Block,
    bits: impl Fn(Value) -> Option<u64>,
) -> Option<Block> {
    match function.blocks[block].exit {
        Exit::If { condition, then, otherwise } => {
            Some(if bits(condition)? != 0 { then } else { otherwise })
        }
        Exit::Switch { selector, default, .. } => {
            let bits = bits(selector)?;
            Some(
                function
                    .cases(block)
                    .iter()
                    .find(|case| case.0 == bits)
                    .map_or(default, |case| case.1),
            )
        }
        _ => None,
    }
}

/// Whether `qualifiers` leave the rounding of `op` to whoever evaluates it. Folding a sum of
/// products rounds only once, as a contraction would.
pub(super) fn allows_folding(op: Op, qualifiers: Qualifiers) -> bool {
    !qualifiers.intersects(Qualifiers::ROUNDING)
        && (!qualifiers.contains(Qualifiers::NO_CONTRACTION) || op.is_componentwise())
}

/// What a pure operation gives for constants, unless the operation itself serves better.
pub(super) fn fold_defined(
    declarations: &mut Declarations,
    op: Op,
    ty: Type,
    operands: &[Constant],
) -> Option<Constant> {
    let Declarations { types, constants, .. } = &*declarations;
    let is_large = types.child_count(ty) > LARGEST_FOLDED;
    let has_open_length = types
        .as_array(ty)
        .and_then(|array| array.sized_by)
        .is_some_and(|length| constants.recipe(length).is_some());
    // A module may store numbers of 8 or 16 bits without the capability to have such constants.
    let small = |ty| types.facts(ty).contains & Contains::SMALL;
    let is_first_small = !small(ty).is_empty()
        && !operands.iter().any(|&it| small(constants.ty(it)).contains(small(ty)));
    if (is_large || has_open_length) && !matches!(op, Op::Extract(_)) || is_first_small {
        return None;
    }
    let folded = declarations.fold(op, ty, operands)?;
    // Arithmetic on an undefined value, such as masking it, still says something of the result.
    (!matches!(op, Op::Alu(_)) || !declarations.constants.is_partly_undefined(folded))
        .then_some(folded)
}

/// For each predecessor: the block of a phi, that phi, and its operand. Sorted by that block.
type PhiOperands = Lists<Block, (Block, Value, Value)>;

fn find_users(function: &FunctionData) -> (Lists<Value, User>, PhiOperands) {
    let (mut users, mut phi_operands) = (Vec::new(), Vec::new());
    for (block, data) in function.blocks.iter() {
        let (phis, rest) = function.body(block).split_at(function.phis(block).len());
        for &phi in phis {
            for (from, operand) in function.incoming(phi) {
                users.push((operand, User::Phi(phi, from, block)));
                phi_operands.push((from, (block, phi, operand)));
            }
        }
        for &value in rest {
            users.extend(
                function
                    .operands(value)
                    .iter()
                    .map(|&operand| (operand, User::Instruction(value, block))),
            );
        }
        users.extend({ data.exit }.operand().map(|&mut operand| (operand, User::Exit(block))));
    }
    users.retain(|(operand, _)| operand.as_constant().is_none());
    (
        Lists::new(function.instructions.len(), users),
        Lists::new(function.blocks.len(), phi_operands),
    )
}
