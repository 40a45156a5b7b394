//! Emptying the blocks that control cannot reach.

use crate::ir::{
    Arena, Block, BlockData, Cfg, Declarations, Exit, FunctionData, Literal, Merge, Span,
};

/// Empties each such block, and says whether there was anything to do.
///
/// A merge block stays as a dead end, and a continue target as a branch to its header, since a
/// construct needs both.
fn prune(declarations: &mut Declarations, function: &mut FunctionData, cfg: &Cfg) -> bool {
    let is_dead_end =
        |data: &BlockData| data.body == Span::default() && data.exit == Exit::Unreachable;
    let has_dead_ends = function.blocks.handles().any(|block| !cfg.is_reachable(block));
    let continues_nowhere = |data: &BlockData| matches!(data.merge, Merge::Loop { continuing, .. } if !cfg.is_reachable(continuing));
    if !has_dead_ends
        || function.blocks.iter().all(|(block, data)| {
            if cfg.is_reachable(block) { !continues_nowhere(data) } else { is_dead_end(data) }
        })
    {
        return false;
    }
    // For each loop header, its continue target if control cannot reach that.
    let mut stubs: Arena<Block, Option<Block>> = Arena::filled(None, function.blocks.len());
    for block in function.blocks.handles().filter(|&block| !cfg.is_reachable(block)) {
        let word_offset = function.blocks[block].word_offset;
        function.blocks[block] = BlockData { word_offset, ..BlockData::empty(Exit::Unreachable) };
    }
    for header in function.blocks.handles() {
        if let Merge::Loop { continuing, .. } = function.blocks[header].merge
            && !cfg.is_reachable(continuing)
        {
            function.blocks[continuing].exit = Exit::Branch(header);
            stubs[header] = Some(continuing);
        }
    }
    for block in function.blocks.handles() {
        for phi in function.phis(block).to_vec() {
            let mut incoming: Vec<_> =
                function.incoming(phi).filter(|edge| cfg.is_reachable(edge.0)).collect();
            let ty = function.instructions[phi].ty;
            incoming.extend(
                stubs[block]
                    .map(|stub| (stub, declarations.constants.add(ty, Literal::Undefined).into())),
            );
            function.set_incoming(phi, &incoming);
        }
    }
    true
}

/// Empties the blocks that control cannot reach, and gives the graph of what is left.
pub(crate) fn pruned_cfg(declarations: &mut Declarations, function: &mut FunctionData) -> Cfg {
    let cfg = Cfg::new(function);
    if prune(declarations, function, &cfg) { Cfg::new(function) } else { cfg }
}
