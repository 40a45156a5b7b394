//! Finding the blocks where a local needs a phi: those of the iterated dominance frontier of its
//! stores at which it is live (pruned SSA).
//!
//! Liveness is traced from each read straight to the nearest store or phi that dominates it, so the
//! blocks in between cost nothing.

use super::lists::Lists;
use crate::ceiling::Budget;
use crate::diagnostic::Fault;
use crate::ir::{Arena, Block, Cfg, FunctionData};
use smallvec::SmallVec;

/// The steps that each block with an access adds to its local's search. A step is an entry of a
/// frontier, or an operand of a phi.
const STEPS_PER_ACCESS: usize = 8;

/// The steps that all locals share beyond their own, with one more for each instruction.
const SHARED_STEPS: usize = 1 << 18;

/// A phi with more operands would not fit one SPIR-V instruction.
const WIDEST_PHI: usize = 32_000;

/// The blocks that access one local.
#[derive(Clone, Default)]
pub(super) struct Accesses {
    pub stored_in: SmallVec<[Block; 2]>,
    /// Those that can see the value that it had on entry to them.
    pub read_in: SmallVec<[Block; 2]>,
}

/// What a block is to the local that is being searched.
#[derive(Clone, Copy, Default)]
struct BlockMark {
    stores: bool,
    is_join: bool,
    is_live: bool,
}

pub(super) struct PhiPlacement<'a> {
    cfg: &'a Cfg,
    entry: Block,
    frontiers: Lists<Block, Block>,
    /// The positions that each block's subtree has in a depth-first walk of the dominator tree.
    subtrees: Arena<Block, (u32, u32)>,
    marks: Arena<Block, BlockMark>,
    /// The blocks that have a mark.
    definitions: Vec<Block>,
    /// From each of these positions of that walk on, the nearest of `definitions` that dominates.
    nearest: Vec<(u32, Option<Block>)>,
    pending: Vec<Block>,
    steps_left: usize,
}

impl<'a> PhiPlacement<'a> {
    pub fn new(function: &FunctionData, cfg: &'a Cfg, growth: &mut Budget) -> Result<Self, Fault> {
        let count = function.blocks.len();
        let mut subtrees: Arena<Block, (u32, u32)> = Arena::filled((0, 0), count);
        for (position, &block) in cfg.dominator_order().iter().enumerate().rev() {
            let end = subtrees[block].1.max(position as u32 + 1);
            subtrees[block] = (position as u32, end);
            if let Some(dominator) = cfg.dominator(block) {
                subtrees[dominator].1 = subtrees[dominator].1.max(end);
            }
        }
        Ok(PhiPlacement {
            cfg,
            entry: function.entry,
            frontiers: frontiers(cfg, count, growth)?,
            subtrees,
            marks: Arena::filled(BlockMark::default(), count),
            definitions: Vec::with_capacity(count),
            nearest: Vec::with_capacity(count),
            pending: Vec::with_capacity(count),
            steps_left: SHARED_STEPS + function.instructions.len(),
        })
    }

    /// The blocks where a local needs a phi; or `None` if its phis would be too wide for SPIR-V, or
    /// out of proportion to the function.
    pub fn joins(&mut self, accesses: &Accesses) -> Option<impl Iterator<Item = Block>> {
        let blocks = accesses.stored_in.iter().chain(&accesses.read_in).copied();
        self.steps_left += STEPS_PER_ACCESS * (accesses.stored_in.len() + accesses.read_in.len());
        // Most locals live and die under one block, and then the joins outside it do not matter.
        let root = blocks.reduce(|a, b| self.cfg.common_dominator(a, b)).unwrap_or(self.entry);
        if self.search(accesses, root)? && root != self.entry {
            self.search(accesses, self.entry)?;
        }
        Some(self.definitions.iter().copied().filter(|&block| self.marks[block].is_live))
    }

    /// Marks the live joins under `root`, and says whether the local is live on entry to `root`.
    fn search(&mut self, accesses: &Accesses, root: Block) -> Option<bool> {
        self.definitions.drain(..).for_each(|block| self.marks[block] = BlockMark::default());
        self.find_joins(accesses, root)?;
        self.index_definitions();
        self.pending.clear();
        self.pending.extend_from_slice(&accesses.read_in);
        let (cfg, mut is_live_at_root) = (self.cfg, false);
        // The local is live on entry to each pending block.
        while let Some(block) = self.pending.pop() {
            if !self.marks[block].is_join {
                is_live_at_root |= !cfg.dominator(block).is_some_and(|above| self.trace(above));
            } else if !std::mem::replace(&mut self.marks[block].is_live, true) {
                let predecessors =
                    Some(cfg.predecessors(block)).filter(|all| all.len() <= WIDEST_PHI)?;
                self.steps_left = self.steps_left.checked_sub(predecessors.len())?;
                for &from in predecessors.iter().filter(|&&from| cfg.is_reachable(from)) {
                    is_live_at_root |= !self.trace(from);
                }
            }
        }
        Some(is_live_at_root)
    }

    /// Lists the blocks that store, and their iterated dominance frontier as far as it is under `root`.
    fn find_joins(&mut self, accesses: &Accesses, root: Block) -> Option<()> {
        accesses.stored_in.iter().for_each(|&block| self.marks[block].stores = true);
        self.definitions.extend_from_slice(&accesses.stored_in);
        let mut next = 0;
        while let Some(&block) = self.definitions.get(next) {
            let frontier = self.frontiers.of(block);
            self.steps_left = self.steps_left.checked_sub(frontier.len())?;
            for &join in
                frontier.iter().filter(|&&join| join != root && self.cfg.dominates(root, join))
            {
                let mark = &mut self.marks[join];
                if !std::mem::replace(&mut mark.is_join, true) && !mark.stores {
                    self.definitions.push(join);
                }
            }
            next += 1;
        }
        Some(())
    }

    fn index_definitions(&mut self) {
        let PhiPlacement { subtrees, definitions, nearest, pending: open, .. } = self;
        definitions.sort_unstable_by_key(|&block| subtrees[block].0);
        nearest.clear();
        open.clear();
        for next in definitions.iter().copied().map(Some).chain([None]) {
            let start = next.map_or(u32::MAX, |block| subtrees[block].0);
            while let Some(closed) = open.pop_if(|block| subtrees[*block].1 <= start) {
                nearest.push((subtrees[closed].1, open.last().copied()));
            }
            nearest.push((start, next));
            open.extend(next);
        }
    }

    /// Takes in that the local is live at the end of `block`, and says whether anything defines it there.
    fn trace(&mut self, block: Block) -> bool {
        let before = self.nearest.partition_point(|run| run.0 <= self.subtrees[block].0);
        let definition = self.nearest[..before].last().and_then(|run| run.1);
        self.pending.extend(definition.filter(|&block| !self.marks[block].stores));
        definition.is_some()
    }
}

/// The dominance frontier of each of `count` blocks.
fn frontiers(cfg: &Cfg, count: usize, growth: &mut Budget) -> Result<Lists<Block, Block>, Fault> {
    let mut pairs = Vec::with_capacity(count);
    let mut last_join: Arena<Block, Option<Block>> = Arena::filled(None, count);
    for &join in cfg.order().iter().filter(|&&block| cfg.predecessors(block).len() > 1) {
        for &from in cfg.predecessors(join) {
            let mut next = Some(from);
            while let Some(block) = next.filter(|&block| {
                next != cfg.dominator(join) && last_join[block].replace(join) != Some(join)
            }) {
                // Frontiers can grow quadratically in nested loops, so past a linear share they are
                // charged to the budget.
                growth.spend(u64::from(pairs.len() > 4 * count && pairs.len() % 8 == 0))?;
                pairs.push((block, join));
                next = cfg.dominator(block);
            }
        }
    }
    Ok(Lists::new(count, pairs))
}
