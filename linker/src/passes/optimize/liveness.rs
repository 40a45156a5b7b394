//! Removing the components, instructions, selections and loops that nothing observable depends on.
//!
//! Liveness starts at what is observable. It passes from an instruction to the components of its
//! operands that it reads, and to the constructs around it, whose branches are then live too.

use crate::diagnostic::Fault;
use crate::ir::*;
use crate::passes::{access, dead_code};

/// One bit for each component of a vector. Any other value has all bits or none.
pub(super) type Mask = u8;
pub(super) const WHOLE: Mask = 0b1111;

/// What the pass has found and done.
pub(super) struct Liveness {
    /// The components that are read of each variable that is a vector, or an array of them.
    pub read: Arena<Variable, Mask>,
    /// Whether a dead component was made undefined, which value numbering can make use of.
    pub has_new_undefined: bool,
}

struct Marker<'a> {
    declarations: &'a Declarations,
    function: &'a FunctionData,
    masks: Arena<Value, Mask>,
    pending: Vec<Value>,
    read: Arena<Variable, Mask>,
    constructs: Option<Constructs<'a>>,
}

/// The liveness of selections and loops, each known by its header.
struct Constructs<'a> {
    cfg: &'a Cfg,
    structure: Structure,
    /// The innermost construct that each instruction runs in.
    homes: Arena<Value, Option<Block>>,
    /// For each construct the first block whose exit lies directly in it, and for each block the next.
    first_member: Arena<Block, Option<Block>>,
    next_member: Arena<Block, Option<Block>>,
    is_live: Arena<Block, bool>,
    pending: Vec<Block>,
}

/// Removes what is dead from the function of `builder`, and keeps its `cfg` up to date.
pub(super) fn remove_dead(builder: &mut Builder<'_>, cfg: &mut Cfg) -> Result<Liveness, Fault> {
    let (declarations, function) = (&*builder.declarations, &*builder.function);
    let mut marker = Marker {
        declarations,
        function,
        masks: Arena::filled(0, function.instructions.len()),
        pending: Vec::with_capacity(64),
        read: Arena::filled(0, declarations.variables.len()),
        constructs: (cfg.order().len() > 1).then(|| Constructs::new(function, cfg)).transpose()?,
    };
    marker.mark_roots();
    marker.propagate();
    let Marker { masks, read, constructs, .. } = marker;
    let mut has_removed_constructs = false;
    if let Some(Constructs { is_live, .. }) = constructs {
        for &header in cfg.order().iter().filter(|&&block| !is_live[block]) {
            let data = &mut builder.function.blocks[header];
            if let Some(merge) = data.merge.targets().next() {
                (data.merge, data.exit) = (Merge::None, Exit::Branch(merge));
                has_removed_constructs = true;
            }
        }
    }
    let has_new_undefined = cut_dead_operands(builder, &masks);
    dead_code::sweep(builder.function, |value| masks[value] != 0);
    if has_removed_constructs {
        *cfg = pruned_cfg(builder.declarations, builder.function);
    }
    Ok(Liveness { read, has_new_undefined })
}

/// Makes each operand undefined that only dead components of a live instruction come from.
fn cut_dead_operands(builder: &mut Builder<'_>, masks: &Arena<Value, Mask>) -> bool {
    let mut is_changed = false;
    for (value, &mask) in masks.iter() {
        if mask == 0
            || mask == WHOLE && !matches!(builder.function.instructions[value].op, Op::Shuffle(_))
        {
            continue;
        }
        for position in 0..builder.function.operands(value).len() {
            let operand = builder.function.operands(value)[position];
            if masks.get(operand) == Some(&0) {
                let undefined = builder.constant(builder.type_of(operand), Literal::Undefined);
                builder.function.set_operand(value, position, undefined);
                is_changed = true;
            }
        }
    }
    is_changed
}

/// Whether `value` reads what another invocation can write meanwhile. Shared memory is always coherent.
fn is_coherent(declarations: &Declarations, function: &FunctionData, value: Value) -> bool {
    let reads = function.instructions[value].op.effects().reads;
    let is_shared = || {
        let pointer = function.type_of(declarations, function.operands(value)[0]);
        matches!(declarations.types.pointee(pointer), Some((Mode::Shared, _)))
    };
    reads.contains(Memory::SHARED)
        || reads == Memory::POINTEE && is_shared()
        || !reads.is_empty()
            && access::demands(declarations, function, value).contains(Qualifiers::COHERENT)
}

impl<'a> Constructs<'a> {
    fn new(function: &FunctionData, cfg: &'a Cfg) -> Result<Constructs<'a>, Fault> {
        let (structure, blocks) = (Structure::new(function, cfg)?, function.blocks.len());
        let mut homes = Arena::filled(None, function.instructions.len());
        let (mut first_member, mut next_member) =
            (Arena::filled(None, blocks), Arena::filled(None, blocks));
        for &block in cfg.order() {
            let innermost = structure.nest(block).innermost;
            let home = match function.blocks[block].merge {
                Merge::Selection { .. } => structure.construct_around(block),
                _ => innermost,
            };
            function.body(block).iter().for_each(|&value| homes[value] = home);
            next_member[block] =
                innermost.and_then(|header| Option::replace(&mut first_member[header], block));
        }
        let is_live = Arena::filled(false, blocks);
        Ok(Constructs {
            cfg,
            structure,
            homes,
            first_member,
            next_member,
            is_live,
            pending: Vec::new(),
        })
    }

    fn mark(&mut self, header: Option<Block>) {
        self.pending
            .extend(header.filter(|&header| !std::mem::replace(&mut self.is_live[header], true)));
    }

    /// Takes in that it matters whether control leaves through the exit of `block`.
    fn mark_exit(&mut self, block: Block) {
        self.mark(self.structure.nest(block).innermost);
    }
}

impl Marker<'_> {
    fn mark_roots(&mut self) {
        let (function, is_needed) =
            (self.function, dead_code::is_needed(self.declarations, self.function));
        for (block, data) in function.blocks.iter() {
            function
                .body(block)
                .iter()
                .filter(|&&value| is_needed(value))
                .for_each(|&value| self.demand(value, WHOLE));
            if let Some(constructs) = &mut self.constructs {
                // A loop can wait for another invocation.
                let waits = |&value: &Value| is_coherent(self.declarations, function, value);
                if constructs.structure.nest(block).innermost_loop.is_some()
                    && function.body(block).iter().any(waits)
                {
                    constructs.mark_exit(block);
                }
                // What cannot end normally is no detour, and stays.
                let never_ends = data
                    .merge
                    .targets()
                    .next()
                    .is_some_and(|merge| !constructs.cfg.is_reachable(merge));
                if never_ends || matches!(data.exit, Exit::Return(_) | Exit::Discard) {
                    constructs.mark_exit(block);
                }
                if constructs.structure.nest(block).innermost.is_some()
                    && !matches!(data.exit, Exit::Return(_))
                {
                    continue;
                }
            }
            self.demand_exit(block);
        }
    }

    fn demand_exit(&mut self, block: Block) {
        { self.function.blocks[block].exit }
            .operand()
            .into_iter()
            .for_each(|operand| self.demand(*operand, WHOLE));
    }

    fn demand(&mut self, value: Value, mask: Mask) {
        if self.masks.get(value).is_some_and(|old| mask & !old != 0) {
            self.masks[value] |= mask;
            self.pending.push(value);
        }
    }

    fn propagate(&mut self) {
        loop {
            while let Some(value) = self.pending.pop() {
                self.instruction(value);
            }
            let Some(header) = self.constructs.as_mut().and_then(|it| it.pending.pop()) else {
                return;
            };
            self.construct(header);
        }
    }

    /// A live construct needs its own branches, and each `break` and `continue` that refers to it.
    fn construct(&mut self, header: Block) {
        let Some(mut constructs) = self.constructs.take() else { return };
        constructs.mark(constructs.structure.construct_around(header));
        let cfg = constructs.cfg;
        for target in self.function.blocks[header].merge.targets() {
            let arrivals =
                cfg.predecessors(target).iter().filter(|&&from| !cfg.is_back_edge(from, target));
            arrivals.filter(|_| target != header).for_each(|&from| constructs.mark_exit(from));
        }
        std::iter::successors(constructs.first_member[header], |&block| {
            constructs.next_member[block]
        })
        .for_each(|block| self.demand_exit(block));
        self.constructs = Some(constructs);
    }

    fn rows(&self, value: Value) -> u8 {
        self.function
            .type_of(self.declarations, value)
            .shape()
            .filter(|shape| !shape.is_matrix())
            .map_or(0, |shape| shape.rows)
    }

    fn instruction(&mut self, value: Value) {
        let function = self.function;
        let (op, operands, mask) =
            (function.instructions[value].op, function.operands(value), self.masks[value]);
        if let Some(constructs) = &mut self.constructs {
            constructs.mark(constructs.homes[value]);
            if matches!(op, Op::Phi(_)) {
                function.incoming(value).for_each(|(from, _)| constructs.mark_exit(from));
            }
        }
        match op {
            Op::Variable(variable) => self.read[variable] |= mask,
            Op::Extract(index) if self.rows(operands[0]) > 1 => {
                self.demand(operands[0], 1 << index)
            }
            _ if mask == WHOLE && !matches!(op, Op::Shuffle(_) | Op::Element) => {
                operands.iter().for_each(|&operand| self.demand(operand, WHOLE))
            }
            _ => self.components(op, operands, mask, self.rows(value)),
        }
    }

    /// Passes the demand for some components of a vector with `rows`, or of what a deref points to, on.
    fn components(&mut self, op: Op, operands: &[Value], mask: Mask, rows: u8) {
        let if_any = |bits: Mask| if bits != 0 { WHOLE } else { 0 };
        match op {
            Op::Element => {
                let pointee = self
                    .declarations
                    .types
                    .pointee(self.function.type_of(self.declarations, operands[0]));
                let is_array = pointee
                    .is_some_and(|(_, whole)| self.declarations.types.as_array(whole).is_some());
                self.demand(operands[0], if is_array { mask } else { WHOLE });
                self.demand(operands[1], WHOLE);
            }
            Op::Insert(index) => {
                self.demand(operands[0], mask & !(1 << index));
                self.demand(operands[1], if_any(mask & 1 << index));
            }
            Op::Shuffle(picks) => {
                let picked = (0..rows)
                    .filter(|row| mask >> row & 1 != 0)
                    .fold(0_u8, |all, row| all | 1 << picks[usize::from(row)]);
                let first = self.rows(operands[0]);
                self.demand(operands[0], picked & !(u8::MAX << first));
                self.demand(operands[1], picked >> first);
            }
            Op::Construct => {
                _ = operands.iter().fold(mask, |mask, &operand| {
                    let rows = self.rows(operand);
                    let own = mask & !(u8::MAX << rows);
                    self.demand(operand, if rows == 1 { if_any(own) } else { own });
                    mask >> rows
                })
            }
            _ => {
                // Dividing by an undefined integer is undefined behaviour, and not just such a result.
                let divides = matches!(
                    op,
                    Op::Alu(Alu::UDiv | Alu::SDiv | Alu::UMod | Alu::SMod | Alu::SRem)
                );
                let passes_on = matches!(op, Op::Phi(_) | Op::Alu(Alu::VectorTimesScalar))
                    || op.is_componentwise() && !divides;
                for &operand in operands {
                    let is_alike = op == Op::Load || passes_on && self.rows(operand) == rows;
                    self.demand(operand, if is_alike { mask } else { WHOLE });
                }
            }
        }
    }
}
