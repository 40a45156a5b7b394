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
    /// The first block of the case that it is in, unless it is in a further construct inside that.
    case: Option<Block>,
    /// For the first block of a case, the case that it falls through to, and the one that falls to it.
    falls_to: Option<Block>,
    falls_from: Option<Block>,
    loop_around: Option<Block>,
    /// For a header, that of the construct around its own.
    construct_around: Option<Block>,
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
        for &block in cfg.order() {
            if let Exit::Switch { default, .. } = function.blocks[block].exit
                && !structure.are_cases_in_order(function.cases(block), default)
            {
                let fault =
                    invalid("a case falls through to one that is not the next of its switch");
                return Err(fault.at(function.blocks[block].word_offset));
            }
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

    /// The innermost selection or loop around the construct of `header`.
    pub fn construct_around(&self, header: Block) -> Option<Block> {
        self.0[header.index()].construct_around
    }

    fn visit(&mut self, function: &FunctionData, cfg: &Cfg, block: Block) -> Result<(), Fault> {
        let data = &function.blocks[block];
        let nest = self.open(function, cfg, block)?;
        self.0[block.index()].nest = Some(nest);
        match (data.merge, data.exit) {
            (Merge::Selection { merge, .. }, Exit::Switch { .. }) => {
                for case in function.successors(block).filter(|&case| case != merge) {
                    let node = &mut self.0[case.index()];
                    if node.merge_of.or(node.continue_of).is_some() || cfg.is_back_edge(block, case)
                    {
                        return Err(invalid("a case is a block of a construct around its switch"));
                    }
                    (node.is_case, node.case) = (true, Some(case));
                }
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
        if let Some(header) = nest.continuing.filter(|&header| nest.innermost_loop == Some(header))
        {
            let leads_to = |wanted| function.successors(block).any(|target| Some(target) == wanted);
            if leads_to(function.blocks[header].merge.targets().next()) && !leads_to(Some(header)) {
                return Err(invalid("a continue construct is left before the loop's back edge"));
            }
        }
        function.successors(block).try_for_each(|target| self.follow(cfg, block, nest, target))
    }

    /// Whether each case that falls through is listed just before the one that it gets to.
    fn are_cases_in_order(&self, cases: &[(u64, Block)], default: Block) -> bool {
        let falls_to = |case: Block| self.0[case.index()].falls_to;
        let is_default_listed = cases.iter().any(|case| case.1 == default);
        cases.iter().enumerate().all(|(index, &(_, case))| {
            let wanted = match falls_to(case) {
                Some(target) if target == default && !is_default_listed => falls_to(default),
                target => target,
            };
            let next = cases.get(index + 1).map(|next| next.1);
            wanted.is_none() || next == wanted || next == Some(case)
        })
    }

    /// Notes a branch to a block of the same construct, and says whether it keeps the cases apart.
    fn stays_in_case(&mut self, from: Block, target: Block) -> bool {
        let from_node = self.0[from.index()];
        let is_header = from_node.nest.is_some_and(|nest| nest.innermost == Some(from));
        let Some(case) = from_node.case.filter(|_| !is_header) else { return true };
        let node = &mut self.0[target.index()];
        if !node.is_case {
            return *node.case.get_or_insert(case) == case;
        }
        *node.falls_from.get_or_insert(case) == case
            && *self.0[case.index()].falls_to.get_or_insert(target) == target
    }

    /// Enters the construct that `block` is the header of, if any.
    fn open(&mut self, function: &FunctionData, cfg: &Cfg, block: Block) -> Result<Nest, Fault> {
        let (outer, data) = (self.nest(block), &function.blocks[block]);
        let Some(merge) = data.merge.targets().next() else { return Ok(outer) };
        let mut inner = Nest { innermost: Some(block), depth: outer.depth + 1, ..outer };
        ceiling::CONTROL_FLOW_NESTING.check(inner.depth.into())?;
        self.0[block.index()].construct_around = outer.innermost;
        let case = self.0[block.index()].case;
        let node = &mut self.0[merge.index()];
        let is_own = node.continue_of.is_none() && cfg.dominates(block, merge);
        if node.merge_of.replace(block).is_some()
            || cfg.is_back_edge(block, merge)
            || !is_own
            || node.is_case
        {
            return Err(invalid("a merge block is shared, or is not dominated by its header"));
        }
        node.nest.get_or_insert(outer);
        node.case = node.case.or(case);
        if let Merge::Loop { continuing, .. } = data.merge {
            (inner.innermost_loop, inner.innermost_switch) = (Some(block), None);
            self.0[block.index()].loop_around = outer.innermost_loop;
            let within = Nest { continuing: Some(block), ..inner };
            if continuing == block {
                return match function.successors(block).any(|target| target == block) {
                    true => Ok(within),
                    false => Err(invalid(
                        "a loop is its own continue target, but has its back edge elsewhere",
                    )),
                };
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
            *node.nest.get_or_insert(nest) == nest && self.stays_in_case(from, target)
        };
        if is_legal {
            Ok(())
        } else {
            Err(invalid("a branch enters or leaves a construct in a way that is not structured"))
        }
    }
}
