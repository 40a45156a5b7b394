//! Which constructs each block is in, found while checking SPIR-V's rules of structured control flow.

use super::{Block, Cfg, Exit, FunctionData, Handle, Merge, invalid};
use crate::ceiling;
use crate::diagnostic::Fault;

/// The constructs around a point of a function, each given by its header.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Nest {
    /// The nearest selection or loop.
    pub innermost: Option<Block>,
    /// The nearest loop, which a `continue` would refer to.
    pub innermost_loop: Option<Block>,
    /// The innermost switch, unless a loop lies inside it.
    innermost_switch: Option<Block>,
    /// The innermost loop whose continue construct this is in.
    pub continuing: Option<Block>,
    depth: u16,
}

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    /// The nest that the block is entered in, and after its visit the one that its exit is in.
    nest: Option<Nest>,
    merge_of: Option<Block>,
    continue_of: Option<Block>,
    is_case: bool,
    loop_around: Option<Block>,
}

/// The constructs of a function.
#[derive(Debug)]
pub struct Structure(Vec<Node>);

impl Structure {
    /// Finds the constructs of `function`, whose graph is `cfg`. It is an error if its control flow
    /// is not structured.
    pub fn new(function: &FunctionData, cfg: &Cfg) -> Result<Structure, Fault> {
        let mut structure = Structure(vec![Node::default(); function.blocks.len()]);
        for &block in cfg.order() {
            structure
                .visit(function, cfg, block)
                .map_err(|fault| fault.at(function.blocks[block].word_offset))?;
        }
        Ok(structure)
    }

    /// The constructs that `block`'s exit is in. A header's exit is in its own construct.
    pub fn nest(&self, block: Block) -> Nest {
        self.0[block.index()].nest.unwrap_or_default()
    }

    /// The innermost loop around the loop of `header`.
    pub fn loop_around(&self, header: Block) -> Option<Block> {
        self.0[header.index()].loop_around
    }

    fn visit(&mut self, function: &FunctionData, cfg: &Cfg, block: Block) -> Result<(), Fault> {
        let data = &function.blocks[block];
        let nest = self.open(function, cfg, block)?;
        self.0[block.index()].nest = Some(nest);
        match (data.merge, data.exit) {
            (Merge::Selection { .. }, Exit::Switch { .. }) => {
                function.successors(block).for_each(|case| self.0[case.index()].is_case = true);
            }
            (Merge::Selection { .. }, Exit::If { .. })
            | (Merge::Loop { .. }, Exit::If { .. } | Exit::Branch(_)) => {}
            (Merge::None, Exit::If { then, otherwise, .. }) => {
                let is_plain = |target: Block| {
                    let node = &self.0[target.index()];
                    node.merge_of.or(node.continue_of).is_none()
                        && !node.is_case
                        && !cfg.is_back_edge(block, target)
                };
                if then != otherwise && is_plain(then) && is_plain(otherwise) {
                    return Err(invalid(
                        "a conditional branch has no merge block, and leaves no construct",
                    ));
                }
            }
            (Merge::None, Exit::Return(_)) if nest.continuing.is_some() => {
                return Err(invalid("a function returns from a continue construct"));
            }
            (Merge::None, Exit::Switch { .. }) => {
                return Err(invalid("a switch has no merge block"));
            }
            (Merge::None, _) => {}
            _ => return Err(invalid("a header ends in a branch that does not suit its construct")),
        }
        function.successors(block).try_for_each(|target| self.follow(cfg, block, nest, target))
    }

    /// Enters the construct that `block` is the header of, if any.
    fn open(&mut self, function: &FunctionData, cfg: &Cfg, block: Block) -> Result<Nest, Fault> {
        let (outer, data) = (self.nest(block), &function.blocks[block]);
        let Some(merge) = data.merge.targets().next() else { return Ok(outer) };
        let mut inner = Nest { innermost: Some(block), depth: outer.depth + 1, ..outer };
        ceiling::CONTROL_FLOW_NESTING.check(inner.depth.into())?;
        let node = &mut self.0[merge.index()];
        let is_own = node.continue_of.is_some() || cfg.dominates(block, merge);
        if node.merge_of.replace(block).is_some() || cfg.is_back_edge(block, merge) || !is_own {
            return Err(invalid("a merge block is shared, or is not dominated by its header"));
        }
        node.nest.get_or_insert(outer);
        if let Merge::Loop { continuing, .. } = data.merge {
            (inner.innermost_loop, inner.innermost_switch) = (Some(block), None);
            self.0[block.index()].loop_around = outer.innermost_loop;
            let within = Nest { continuing: Some(block), ..inner };
            if continuing == block {
                return Ok(within);
            }
            let node = &mut self.0[continuing.index()];
            if node.nest.replace(within).is_some() || !cfg.dominates(block, continuing) {
                return Err(invalid(
                    "a continue target is shared, or is not dominated by its header",
                ));
            }
            node.continue_of = Some(block);
        } else if matches!(data.exit, Exit::Switch { .. }) {
            inner.innermost_switch = Some(block);
        }
        Ok(inner)
    }

    fn follow(&mut self, cfg: &Cfg, from: Block, nest: Nest, target: Block) -> Result<(), Fault> {
        let node = &mut self.0[target.index()];
        let is_legal = if cfg.is_back_edge(from, target) {
            // Only one block is the last predecessor, so a loop has one back edge.
            let is_last = cfg.predecessors(target).last() == Some(&from);
            nest.continuing == Some(target) && nest.innermost == Some(target) && is_last
        } else if node.continue_of.is_some() {
            node.continue_of == nest.innermost_loop
        } else if node.merge_of.is_some() {
            [nest.innermost, nest.innermost_loop, nest.innermost_switch].contains(&node.merge_of)
        } else {
            *node.nest.get_or_insert(nest) == nest
        };
        if is_legal {
            Ok(())
        } else {
            Err(invalid("a branch enters or leaves a construct in a way that is not structured"))
        }
    }
}
