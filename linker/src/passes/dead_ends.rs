//! Leading the dead ends of continue constructs on to their back edges.
//!
//! SPIR-V wants every block of a continue construct to get there, even one that control cannot
//! reach, such as the merge block of an inlined `if` whose arms both return.

use crate::diagnostic::Fault;
use crate::ir::{Arena, Block, BlockData, Cfg, Editor, Exit, Literal, Merge, Structure};

pub(super) fn lead_on(mut editor: Editor<'_>) -> Result<(), Fault> {
    let blocks = &editor.function.blocks;
    let ends_nowhere =
        |block: &BlockData| block.merge.targets().any(|it| blocks[it].exit == Exit::Unreachable);
    let is_loop = |block: &BlockData| matches!(block.merge, Merge::Loop { .. });
    if !blocks.values().iter().any(is_loop) || !blocks.values().iter().any(ends_nowhere) {
        return Ok(());
    }
    let cfg = Cfg::new(editor.function);
    let structure = Structure::new(editor.function, &cfg)?;
    let mut arrivals: Arena<Block, Vec<Block>> =
        Arena::filled(Vec::new(), editor.function.blocks.len());
    for &block in cfg.order().iter().filter(|&&block| !cfg.is_reachable(block)) {
        let (nest, blocks) = (structure.nest(block), &mut editor.function.blocks);
        let target = match nest.continuing.and(nest.innermost) {
            // A loop has only one back edge.
            header if header == nest.continuing => header.filter(|&header| {
                let is_back_edge = |&from: &Block| cfg.is_back_edge(from, header);
                arrivals[header].is_empty()
                    && !cfg.predecessors(header).last().is_some_and(is_back_edge)
            }),
            header => header.and_then(|header| blocks[header].merge.targets().next()),
        };
        if let Some(target) = target.filter(|_| blocks[block].exit == Exit::Unreachable) {
            blocks[block].exit = Exit::Branch(target);
            arrivals[target].push(block);
        }
    }
    for (target, arrivals) in arrivals.iter().filter(|(_, arrivals)| !arrivals.is_empty()) {
        for phi in editor.function.phis(target).to_vec() {
            editor.growth.spend(arrivals.len() as u64 / 2)?;
            let ty = editor.type_of(phi);
            let undefined = editor.constant(ty, Literal::Undefined);
            let added = arrivals.iter().map(|&from| (from, undefined));
            let incoming: Vec<_> = editor.function.incoming(phi).chain(added).collect();
            editor.function.set_incoming(phi, &incoming);
        }
    }
    Ok(())
}
