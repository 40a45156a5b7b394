//! Splitting blocks and changing the edges between them, with phis and merges kept right.

use super::pruned_cfg;
use crate::ir::{
    Arena, Block, BlockData, Builder, Exit, FunctionData, Hint, Merge, Op, Span, Value,
};
use smallvec::SmallVec;

/// Splits of many blocks, whose phis are brought up to date in one sweep at the end.
#[derive(Debug, Default)]
pub(crate) struct Splits {
    /// Each block that has been split, and the block that took its exit, in order.
    moved: Vec<(Block, Block)>,
    /// The phis that were made with the splits in mind, in order.
    pub current_phis: Vec<Value>,
}

impl Splits {
    /// Moves the instructions of `block` from position `at` on, and its exit, into a new block.
    pub fn split(&mut self, function: &mut FunctionData, block: Block, at: usize) -> Block {
        let tail = function.move_tail(block, at);
        self.moved.push((block, tail));
        tail
    }

    /// Points phis at the blocks that now hold their predecessors' exits.
    pub fn update_phis(&self, function: &mut FunctionData) {
        if self.moved.is_empty() {
            return;
        }
        let mut last: Arena<Block, Block> = function.blocks.handles().collect::<Vec<_>>().into();
        self.moved.iter().rev().for_each(|&(block, tail)| last[block] = last[tail]);
        for (phi, instruction) in function.instructions.iter() {
            if let Op::Phi(predecessors) = instruction.op
                && self.current_phis.binary_search(&phi).is_err()
            {
                function.incoming[predecessors.range()]
                    .iter_mut()
                    .for_each(|from| *from = last[*from]);
            }
        }
    }
}

impl FunctionData {
    /// Does all of [`FunctionData::split_block`] but to update the phis.
    fn move_tail(&mut self, block: Block, at: usize) -> Block {
        let data = self.blocks[block];
        let body = data.body.range();
        let tail =
            self.blocks.push(BlockData { body: Span::between(body.start + at, body.end), ..data });
        let body = Span::between(body.start, body.start + at);
        self.blocks[block] =
            BlockData { body, merge: Merge::None, exit: Exit::Branch(tail), ..data };
        // The back edge must come to the block that declares the loop.
        if let Merge::Loop { merge, continuing, hint } = data.merge {
            let stays_in_body = |target| ![merge, continuing, block].contains(&target);
            let is_selection = matches!(data.exit, Exit::If { then, otherwise, .. }
                if then != otherwise && stays_in_body(then) && stays_in_body(otherwise));
            self.blocks[tail].merge = match is_selection {
                true => {
                    Merge::Selection { merge: self.add_block(Exit::Unreachable), hint: Hint::None }
                }
                false => Merge::None,
            };
            let continuing = if continuing == block { tail } else { continuing };
            self.blocks[block].merge = Merge::Loop { merge, continuing, hint };
        }
        tail
    }

    /// Adds a block without instructions, which nothing leads to yet.
    pub fn add_block(&mut self, exit: Exit) -> Block {
        self.blocks.push(BlockData::empty(exit))
    }

    /// Moves the instructions of `block` from position `at` on, and its exit, into a new block that
    /// follows it. Its phis stay, and so does the loop that it is the header of.
    pub fn split_block(&mut self, block: Block, at: usize) -> Block {
        let at = at.clamp(self.phis(block).len(), self.body(block).len());
        let tail = self.move_tail(block, at);
        for target in self.distinct_successors(tail) {
            self.edit_phis(target, |_, incoming| {
                incoming.iter_mut().filter(|edge| edge.0 == block).for_each(|edge| edge.0 = tail);
            });
        }
        tail
    }

    /// Appends to each of `firsts` its `follower`, then the follower of the two together, and so on.
    /// A follower has no phis, and nothing else leads to it or names it. Says whether there was any.
    pub(crate) fn merge_blocks(
        &mut self,
        firsts: impl IntoIterator<Item = Block>,
        follower: impl Fn(&FunctionData, Block) -> Option<Block>,
    ) -> bool {
        let mut merged_into: Arena<Block, Option<Block>> = Arena::filled(None, self.blocks.len());
        let mut is_changed = false;
        for block in firsts {
            if follower(self, block).is_none() {
                continue;
            }
            let start = self.schedule.len();
            self.schedule.extend_from_within(self.blocks[block].body.range());
            while let Some(next) = follower(self, block) {
                let BlockData { body, merge, exit, word_offset } =
                    std::mem::replace(&mut self.blocks[next], BlockData::empty(Exit::Unreachable));
                self.schedule.extend_from_within(body.range());
                let data = &mut self.blocks[block];
                (data.exit, data.word_offset) = (exit, word_offset);
                if merge != Merge::None {
                    data.merge = merge;
                }
                merged_into[next] = Some(block);
            }
            let end = self.schedule.len();
            self.blocks[block].body =
                if start == end { Span::default() } else { Span::between(start, end) };
            is_changed = true;
        }
        self.incoming.iter_mut().for_each(|from| *from = merged_into[*from].unwrap_or(*from));
        is_changed
    }

    /// Makes the branches from `block` to `old` go to `new`.
    ///
    /// The phis of `old` lose their operand for `block`. Unless `block` led to `new` already,
    /// `operand` gives each phi of `new` its value on the new edge.
    pub fn redirect(
        &mut self,
        block: Block,
        old: Block,
        new: Block,
        mut operand: impl FnMut(Value) -> Value,
    ) {
        let successors = self.distinct_successors(block);
        if old == new || !successors.contains(&old) {
            return;
        }
        self.retarget(block, |target| if target == old { new } else { target });
        self.edit_phis(old, |_, incoming| incoming.retain(|edge| edge.0 != block));
        if !successors.contains(&new) {
            self.edit_phis(new, |phi, incoming| incoming.push((block, operand(phi))));
        }
    }

    /// Makes `block` always go to `target`, one of its successors. A construct that it is the header
    /// of stays, since other blocks may branch to its merge block.
    ///
    /// Do not drop a loop's back edge ([`Cfg::is_back_edge`](crate::ir::Cfg::is_back_edge)): SPIR-V
    /// demands one even if it is never taken.
    pub fn keep_only_edge(&mut self, block: Block, target: Block) {
        self.keep_only_edges(&[(block, target)]);
    }

    /// Does [`FunctionData::keep_only_edge`] for each block and target, and edits each phi only once.
    pub fn keep_only_edges(&mut self, kept: &[(Block, Block)]) {
        let mut lost = Vec::new();
        for &(block, target) in kept {
            lost.extend(self.successors(block).filter(|&to| to != target).map(|to| (to, block)));
            self.always_branch(block, target);
        }
        lost.sort_unstable();
        for edges in lost.chunk_by(|a, b| a.0 == b.0) {
            let is_lost = |from| edges.binary_search_by_key(&from, |edge| edge.1).is_ok();
            self.edit_phis(edges[0].0, |_, incoming| incoming.retain(|edge| !is_lost(edge.0)));
        }
    }

    fn always_branch(&mut self, block: Block, target: Block) {
        let data = &mut self.blocks[block];
        data.exit = match (data.merge, data.exit) {
            (Merge::Selection { .. }, Exit::If { condition, .. }) => {
                Exit::If { condition, then: target, otherwise: target }
            }
            (_, Exit::Switch { selector, .. }) => {
                Exit::Switch { selector, default: target, cases: Span::default() }
            }
            _ => Exit::Branch(target),
        };
    }

    fn distinct_successors(&self, block: Block) -> SmallVec<[Block; 2]> {
        let mut successors: SmallVec<_> = self.successors(block).collect();
        successors.sort_unstable();
        successors.dedup();
        successors
    }

    fn edit_phis(&mut self, block: Block, mut edit: impl FnMut(Value, &mut Vec<(Block, Value)>)) {
        for phi in self.phis(block).to_vec() {
            let mut incoming = self.incoming(phi).collect();
            edit(phi, &mut incoming);
            self.set_incoming(phi, &incoming);
        }
    }
}

impl Builder<'_> {
    /// Removes the blocks that control can no longer reach, and their operands of phis. One that a
    /// construct names as its merge block or continue target stays, empty.
    pub fn remove_unreachable_blocks(&mut self) {
        pruned_cfg(self.declarations, self.function);
    }
}
