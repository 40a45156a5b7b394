//! Unrolling innermost loops whose number of rounds is known, where that makes the code smaller,
//! frees an array from memory, or was asked for.

use crate::diagnostic::Fault;
use crate::ir::*;
use crate::passes::propagate::{allows_folding, fold_defined};
use hashbrown::HashMap;
use smallvec::SmallVec;

const MOST_ROUNDS: usize = 64;

/// How many instructions a loop may grow to for the sake of an array, and on its author's request.
const LARGEST_FOR_ARRAYS: usize = 128;
const LARGEST_ON_REQUEST: usize = 2048;

/// The most instructions that may depend on a loop's counters alone. Each is evaluated in each round.
const MOST_COUNTING: usize = 64;

/// A loop that is left in one place only, and never by `continue`.
struct Loop<'a> {
    /// The header first.
    blocks: &'a [Block],
    /// The blocks that lead to the header: from outside, and by the back edge.
    before: Block,
    latch: Block,
    /// The block that tests whether to leave, and where it goes if not.
    test: Block,
    onwards: Block,
    merge: Block,
    hint: Hint,
}

/// How many instructions unrolling may add to `function`, over all its loops.
pub(super) fn room(function: &FunctionData) -> usize {
    4 * LARGEST_ON_REQUEST + 2 * function.instructions.len()
}

/// Takes from `room`, keeps `cfg` up to date, and says whether any loop was unrolled.
pub(super) fn unroll(
    builder: &mut Builder<'_>,
    cfg: &mut Cfg,
    room: &mut usize,
) -> Result<bool, Fault> {
    let is_loop = |function: &FunctionData, block: Block| {
        matches!(function.blocks[block].merge, Merge::Loop { .. })
    };
    let order = cfg.order();
    let (mut structure, mut is_changed) = (None, false);
    for (position, &header) in order.iter().enumerate() {
        let function = &*builder.function;
        let Merge::Loop { merge, .. } = function.blocks[header].merge else { continue };
        // A construct's blocks lie together in the order, right before its merge block.
        let rest = &order[position..];
        let end = rest.iter().skip(1).position(|&block| block == merge || is_loop(function, block));
        let Some(blocks) = end.filter(|&end| rest[end + 1] == merge).map(|end| &rest[..=end])
        else {
            continue;
        };
        let Some(found) = Loop::find(function, cfg, blocks) else { continue };
        // A pointer or texture could not take a phi's place, as it has to be made in the block that uses it.
        let is_data =
            |&phi: &Value| builder.declarations.types.is_data(function.instructions[phi].ty);
        if !function.phis(header).iter().all(is_data) {
            continue;
        }
        let Some(rounds) = found.rounds_worth_unrolling(builder) else { continue };
        let function = &*builder.function;
        let structure = match &structure {
            Some(structure) => structure,
            None => structure.insert(Structure::new(function, cfg)?),
        };
        let size: usize = blocks.iter().map(|&block| function.body(block).len() + 1).sum();
        if let Some(left) =
            room.checked_sub(size * rounds).filter(|_| found.is_regular(function, cfg, structure))
        {
            *room = left;
            found.peel(builder, rounds);
            is_changed = true;
        }
    }
    if is_changed {
        *cfg = pruned_cfg(builder.declarations, builder.function);
    }
    Ok(is_changed)
}

impl<'a> Loop<'a> {
    fn find(function: &FunctionData, cfg: &Cfg, blocks: &'a [Block]) -> Option<Loop<'a>> {
        let Merge::Loop { merge, hint, .. } = function.blocks[blocks[0]].merge else { return None };
        let (&[before, latch], &[test]) = (cfg.predecessors(blocks[0]), cfg.predecessors(merge))
        else {
            return None;
        };
        let Exit::If { then, otherwise, .. } = function.blocks[test].exit else { return None };
        let onwards = if then == merge { otherwise } else { then };
        let is_entered_plainly = function.blocks[before].exit == Exit::Branch(blocks[0]);
        (hint != Hint::Keep
            && onwards != merge
            && is_entered_plainly
            && cfg.is_reachable(latch)
            && cfg.dominates(test, latch))
        .then_some(Loop { blocks, before, latch, test, onwards, merge, hint })
    }

    /// Whether the body stays structured without the loop around it.
    fn is_regular(&self, function: &FunctionData, cfg: &Cfg, structure: &Structure) -> bool {
        let header = self.blocks[0];
        let is_at_top = |block: Block| structure.nest(block).innermost == Some(header);
        let continues_once = match function.blocks[header].merge {
            Merge::Loop { continuing, .. } if continuing != header => {
                match *cfg.predecessors(continuing) {
                    [from] => {
                        is_at_top(from)
                            && (from == self.test
                                || matches!(function.blocks[from].exit, Exit::Branch(_)))
                    }
                    _ => false,
                }
            }
            _ => true,
        };
        // The first copy takes the header's place, which a construct may have named.
        let around = structure.construct_around(header);
        let is_named = structure.nest(self.before).innermost != around
            || around.is_some_and(|around| {
                function.blocks[around].merge.targets().any(|it| it == header)
            });
        let branches_plainly =
            header == self.test || matches!(function.blocks[header].exit, Exit::Branch(_));
        is_at_top(self.test) && continues_once && !is_named && branches_plainly
    }

    /// How often the back edge is taken.
    fn rounds_worth_unrolling(&self, builder: &mut Builder<'_>) -> Option<usize> {
        let function = &*builder.function;
        let Exit::If { condition, then, .. } = function.blocks[self.test].exit else { return None };
        let from = |phi: Value, block: Block| {
            function.incoming(phi).find(|edge| edge.0 == block).map(|edge| edge.1)
        };
        let constant = |value: Value| {
            value.as_constant().filter(|&it| builder.declarations.constants.recipe(it).is_none())
        };
        // Counters are phis that start as constants, and follow from nothing but counters.
        let phis = function.phis(self.blocks[0]);
        let mut counters: SmallVec<[(Value, Constant, Value); 4]> = phis
            .iter()
            .filter_map(|&phi| {
                Some((phi, constant(from(phi, self.before)?)?, from(phi, self.latch)?))
            })
            .take(8)
            .collect();
        let all = || self.blocks.iter().flat_map(|&block| function.body(block)).copied();
        let counting = loop {
            let mut counting: SmallVec<[Value; 16]> =
                counters.iter().map(|counter| counter.0).collect();
            let is_known = |counting: &[Value], value: Value| {
                constant(value).is_some() || counting.contains(&value)
            };
            for value in all() {
                let Instruction { op, qualifiers, .. } = function.instructions[value];
                let computes = matches!(
                    op,
                    Op::Alu(_)
                        | Op::Math(_)
                        | Op::Construct
                        | Op::Extract(_)
                        | Op::Insert(_)
                        | Op::Shuffle(_)
                );
                if computes
                    && counting.len() < MOST_COUNTING
                    && allows_folding(op, qualifiers)
                    && function.operands(value).iter().all(|&operand| is_known(&counting, operand))
                {
                    counting.push(value);
                }
            }
            if !counting.contains(&condition) {
                return None;
            }
            let count = counters.len();
            counters.retain(|counter| is_known(&counting, counter.2));
            if counters.len() == count {
                break counting;
            }
        };

        // Sizes count what a module would: no phi that goes, and one instruction for a chain of derefs.
        let is_written = |&value: &Value| {
            !matches!(function.op(value), Some(Op::Variable(_) | Op::Local(_) | Op::Member(_)))
        };
        let branches = self
            .blocks
            .iter()
            .filter(|&&block| !matches!(function.blocks[block].exit, Exit::Branch(_)))
            .count();
        let size = all().filter(is_written).count() + branches;
        let per_round = size - 1 - phis.len() - (counting.len() - counters.len());
        let frees_array = all().any(|value| {
            function.op(value) == Some(Op::Element)
                && counting.contains(&function.operands(value)[1])
                && matches!(function.root(value), Some(Op::Local(_)))
        });
        let largest = match self.hint {
            Hint::Flatten => LARGEST_ON_REQUEST,
            _ if frees_array => LARGEST_FOR_ARRAYS.max(size),
            _ => size,
        };
        let most_rounds = MOST_ROUNDS.min(largest / per_round.max(1));

        let mut values: HashMap<Value, Constant> = counters.iter().map(|it| (it.0, it.1)).collect();
        let value_of = |values: &HashMap<_, _>, value: Value| {
            value.as_constant().or(values.get(&value).copied())
        };
        for round in 0..=most_rounds {
            for &value in &counting[counters.len()..] {
                let Instruction { op, ty, .. } = builder.function.instructions[value];
                let operands =
                    builder.function.operands(value).iter().map(|&it| value_of(&values, it));
                let folded = operands
                    .collect::<Option<SmallVec<[_; 4]>>>()
                    .and_then(|it| fold_defined(builder.declarations, op, ty, &it));
                match folded {
                    Some(constant) => values.insert(value, constant),
                    None => values.remove(&value),
                };
            }
            let holds = builder.declarations.constants.bits(value_of(&values, condition)?)? != 0;
            if holds == (then == self.merge) {
                // A test at the end comes after one more pass through the body.
                let passes = round + usize::from(self.test == self.latch);
                return (passes <= most_rounds.max(1)).then_some(round);
            }
            let next = counters.iter().map(|it| Some((it.0, value_of(&values, it.2)?)));
            values.extend(next.collect::<Option<SmallVec<[_; 4]>>>()?);
        }
        None
    }

    /// Puts a copy of the body before the loop for each of its `rounds`. The loop itself then runs
    /// only as far as its test, so what follows it keeps its operands.
    fn peel(&self, builder: &mut Builder<'_>, rounds: usize) {
        let (function, header) = (&mut *builder.function, self.blocks[0]);
        let phis = function.phis(header).to_vec();
        let from = |function: &FunctionData, phi: Value, block: Block| {
            function.incoming(phi).find(|edge| edge.0 == block).map_or(phi, |edge| edge.1)
        };
        let mut arriving: Vec<Value> =
            phis.iter().map(|&phi| from(function, phi, self.before)).collect();
        let positions: HashMap<Block, usize> = self.blocks.iter().copied().zip(0..).collect();
        let (mut copies, mut previous) = (HashMap::new(), self.before);
        function.blocks[self.test].exit = Exit::Branch(self.onwards);
        function.blocks[header].merge = Merge::None;
        for _ in 0..rounds {
            let first = builder.function.blocks.len();
            let block_copy = |block: Block| {
                positions.get(&block).map_or(block, |at| Block::from_index(first + at))
            };
            copies.extend(phis.iter().copied().zip(arriving.iter().copied()));
            for &block in self.blocks {
                copy_block(
                    builder,
                    block,
                    if block == header { phis.len() } else { 0 },
                    &mut copies,
                    block_copy,
                );
            }
            let function = &mut *builder.function;
            function.blocks[previous].exit = Exit::Branch(block_copy(header));
            previous = block_copy(self.latch);
            for (arriving, &phi) in arriving.iter_mut().zip(&phis) {
                let next = from(function, phi, self.latch);
                *arriving = copies.get(&next).copied().unwrap_or(next);
            }
        }
        let function = &mut *builder.function;
        function.blocks[previous].exit = Exit::Branch(header);
        phis.iter()
            .zip(arriving)
            .for_each(|(&phi, value)| function.set_incoming(phi, &[(previous, value)]));
        function.blocks[self.test].exit = Exit::Branch(self.merge);
    }
}

/// Appends a copy of `block` without its first `skipped` instructions, and notes those in `copies`.
/// Its operands must have been copied, as they are in code without loops.
fn copy_block(
    builder: &mut Builder<'_>,
    block: Block,
    skipped: usize,
    copies: &mut HashMap<Value, Value>,
    block_copy: impl Fn(Block) -> Block,
) {
    let start = builder.function.schedule.len();
    for position in skipped..builder.function.body(block).len() {
        let original = builder.function.body(block)[position];
        builder.word_offset = builder.function.instructions[original].word_offset;
        let copy = builder.duplicate(original);
        let function = &mut *builder.function;
        for operand in &mut function.operands[function.instructions[copy].operands.range()] {
            *operand = copies.get(operand).copied().unwrap_or(*operand);
        }
        if let Op::Phi(predecessors) = &mut function.instructions[copy].op {
            let copied: SmallVec<[Block; 4]> = function.incoming[predecessors.range()]
                .iter()
                .map(|&from| block_copy(from))
                .collect();
            *predecessors = Span::append(&mut function.incoming, copied);
        }
        copies.insert(original, copy);
    }
    let function = &mut *builder.function;
    let mut data = function.blocks[block];
    let end = function.schedule.len();
    data.body = if start == end { Span::default() } else { Span::between(start, end) };
    data.exit.operand().into_iter().for_each(|it| *it = copies.get(it).copied().unwrap_or(*it));
    if let Merge::Selection { merge, .. } = &mut data.merge {
        *merge = block_copy(*merge);
    }
    if let Exit::Switch { cases, .. } = &mut data.exit {
        *cases = function.add_cases(function.cases(block).to_vec());
    }
    let copy = function.blocks.push(data);
    function.retarget(copy, block_copy);
}
