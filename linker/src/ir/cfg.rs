//! The order of a function's blocks, their predecessors, and dominance.

use super::{Block, FunctionData, Handle, Merge, Span};
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    /// One more than its position in the order; 0 if it is not in it.
    rank: u32,
    is_reachable: bool,
    dominator: Option<Block>,
    /// How many blocks dominate it, and one of those that lets a search skip ahead.
    depth: u32,
    skip: Option<Block>,
    predecessors: Span,
    /// Its number in a walk of the dominator tree, and how many blocks it dominates.
    preorder: u32,
    dominated: u32,
}

/// The control-flow graph of a function.
///
/// It holds the blocks that control can reach, and the merge blocks and continue targets that
/// those name. Dominance ignores back edges, which is exact for the graphs that the validator passes.
#[derive(Debug)]
pub struct Cfg {
    order: Vec<Block>,
    nodes: Vec<Node>,
    predecessors: Vec<Block>,
}

impl Merge {
    /// The merge block, then the continue target.
    #[inline]
    pub fn targets(self) -> impl DoubleEndedIterator<Item = Block> {
        let (targets, count) = match self {
            Merge::None => ([Block::from_index(0); 2], 0),
            Merge::Selection { merge, .. } => ([merge; 2], 1),
            Merge::Loop { merge, continuing, .. } => ([merge, continuing], 2),
        };
        (0..count).map(move |at| targets[at])
    }
}

/// A reverse postorder in which a construct's blocks come before its continue target and merge
/// block. It calls `edge` with the target of each edge.
#[inline]
fn find_order(function: &FunctionData, mut edge: impl FnMut(Block)) -> Vec<Block> {
    let mut order = Vec::with_capacity(function.blocks.len());
    let entry = function.entry;
    if function.successors(entry).chain(function.blocks[entry].merge.targets()).next().is_none() {
        order.push(entry);
        return order;
    }
    let is_seen = &mut SmallVec::<[bool; 64]>::from_elem(false, function.blocks.len())[..];
    let mut stack = Vec::with_capacity(function.blocks.len() + 8);
    stack.push((function.entry, false));
    while let Some((block, is_finished)) = stack.pop() {
        if is_finished {
            order.push(block);
        } else if !std::mem::replace(&mut is_seen[block.index()], true) {
            stack.push((block, true));
            function.successors(block).for_each(|next| {
                edge(next);
                if !is_seen[next.index()] {
                    stack.push((next, false));
                }
            });
            function.blocks[block].merge.targets().rev().for_each(|next| stack.push((next, false)));
        }
    }
    order.reverse();
    order
}

impl Cfg {
    /// Analyses `function`. The result is stale once a block or an edge changes.
    pub fn new(function: &FunctionData) -> Cfg {
        let (mut nodes, mut edges) = (vec![Node::default(); function.blocks.len()], 0);
        let order = find_order(function, |target| {
            edges += 1;
            nodes[target.index()].predecessors.start += 1;
        });
        (1..).zip(&order).for_each(|(rank, block)| nodes[block.index()].rank = rank);
        let mut cfg = Cfg { order, nodes, predecessors: Vec::new() };
        if edges > 0 {
            cfg.find_predecessors(function, edges);
        }
        cfg.find_dominators(function);
        cfg
    }

    /// Just [`Cfg::order`], at a fraction of the cost.
    pub fn order_of(function: &FunctionData) -> Vec<Block> {
        find_order(function, |_| {})
    }

    fn node(&mut self, block: Block) -> &mut Node {
        &mut self.nodes[block.index()]
    }

    /// Lists each block's predecessors once each, in order.
    fn find_predecessors(&mut self, function: &FunctionData, edges: usize) {
        let mut total = 0;
        for node in &mut self.nodes {
            total += std::mem::replace(&mut node.predecessors.start, total);
        }
        self.predecessors = vec![function.entry; edges];
        for &block in &self.order {
            function.successors(block).for_each(|next| {
                let span = &mut self.nodes[next.index()].predecessors;
                let end = span.range().end;
                if span.len == 0 || self.predecessors[end - 1] != block {
                    self.predecessors[end] = block;
                    span.len += 1;
                }
            });
        }
    }

    fn find_dominators(&mut self, function: &FunctionData) {
        self.node(function.entry).is_reachable = true;
        for position in 0..self.order.len() {
            let block = self.order[position];

            let forward = self.predecessors(block).iter().copied();
            let forward =
                forward.filter(|&from| !self.is_back_edge(from, block) && self.is_reachable(from));
            if let Some(dominator) = forward.reduce(|a, b| self.common_dominator(a, b)) {
                *self.node(block) =
                    Node { is_reachable: true, dominator: Some(dominator), ..*self.node(block) };
            }
            self.link_to_dominator(block);
            let is_reachable = self.is_reachable(block);
            // An unreachable block counts as dominated by the block that names it.
            let mut adopt = |next| {
                if !self.is_back_edge(block, next) {
                    self.nodes[next.index()].dominator.get_or_insert(block);
                }
            };
            function.blocks[block].merge.targets().for_each(&mut adopt);
            if !is_reachable {
                function.successors(block).for_each(adopt);
            }
        }
        for &block in self.order.iter().rev() {
            self.nodes[block.index()].dominated += 1;
            let Node { dominator, dominated, .. } = self.nodes[block.index()];
            if let Some(dominator) = dominator {
                // For now, `preorder` counts the blocks of the dominator's subtree that come after these.
                self.nodes[block.index()].preorder = self.nodes[dominator.index()].dominated;
                self.nodes[dominator.index()].dominated += dominated;
            }
        }
        for &block in &self.order {
            let node = self.nodes[block.index()];
            if let Some(parent) = node.dominator.map(|dominator| self.nodes[dominator.index()]) {
                self.nodes[block.index()].preorder =
                    parent.preorder + parent.dominated - node.preorder - node.dominated;
            }
        }
    }

    fn depth(&self, block: Block) -> u32 {
        self.nodes[block.index()].depth
    }

    fn skip(&self, block: Block) -> Block {
        self.nodes[block.index()].skip.unwrap_or(block)
    }

    /// Sets the skip pointer of `block`. Skips have the lengths of a skew-binary counter, so a
    /// search up the dominator tree takes logarithmic time.
    fn link_to_dominator(&mut self, block: Block) {
        let Some(parent) = self.dominator(block) else { return };
        let (near, far) = (self.skip(parent), self.skip(self.skip(parent)));
        let doubles = self.depth(parent) - self.depth(near) == self.depth(near) - self.depth(far);
        let depth = self.depth(parent) + 1;
        let node = self.node(block);
        (node.depth, node.skip) = (depth, Some(if doubles { far } else { parent }));
    }

    /// The nearest block that dominates both `a` and `b`, which control can reach.
    pub(crate) fn common_dominator(&self, mut a: Block, mut b: Block) -> Block {
        let parent = |block| self.dominator(block).unwrap_or(block);
        if self.depth(a) < self.depth(b) {
            (a, b) = (b, a);
        }
        while self.depth(a) > self.depth(b) {
            a = if self.depth(self.skip(a)) >= self.depth(b) { self.skip(a) } else { parent(a) };
        }
        while a != b && self.depth(a) > 0 {
            (a, b) = if self.skip(a) != self.skip(b) {
                (self.skip(a), self.skip(b))
            } else {
                (parent(a), parent(b))
            };
        }
        a
    }

    /// The blocks, each after those that dominate it.
    #[inline]
    pub fn order(&self) -> &[Block] {
        &self.order
    }

    /// The blocks in a depth-first walk of the dominator tree.
    pub fn dominator_order(&self) -> Vec<Block> {
        let mut order = self.order.to_vec();
        self.order
            .iter()
            .for_each(|&block| order[self.nodes[block.index()].preorder as usize] = block);
        order
    }

    /// The blocks that branch to `block`, once each, in the order of [`Cfg::order`].
    #[inline]
    pub fn predecessors(&self, block: Block) -> &[Block] {
        &self.predecessors[self.nodes[block.index()].predecessors.range()]
    }

    /// Whether a path of branches leads from the entry block to `block`.
    #[inline]
    pub fn is_reachable(&self, block: Block) -> bool {
        self.nodes[block.index()].is_reachable
    }

    /// Whether a branch from `from` to `to` goes backwards, as only one to a loop's header may.
    #[inline]
    pub fn is_back_edge(&self, from: Block, to: Block) -> bool {
        self.nodes[from.index()].rank >= self.nodes[to.index()].rank
    }

    /// The nearest other block that dominates `block`.
    #[inline]
    pub fn dominator(&self, block: Block) -> Option<Block> {
        self.nodes[block.index()].dominator
    }

    /// Whether every path from the entry block to `b` passes through `a`. A block dominates itself.
    #[inline]
    pub fn dominates(&self, a: Block, b: Block) -> bool {
        let a = &self.nodes[a.index()];
        self.nodes[b.index()].preorder.wrapping_sub(a.preorder) < a.dominated
    }
}
