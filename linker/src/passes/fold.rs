//! Replacing constant values, and removing the branches that they decide.

use super::propagate::{Known, Propagation, only_target};
use crate::diagnostic::Fault;
use crate::ir::*;

pub(super) fn fold(executable: &mut Executable) -> Result<(), Fault> {
    for function in executable.functions.handles() {
        let mut editor = executable.editor(function);
        let known = Propagation::new(&mut editor)?;
        let mut cfg = Cfg::new(editor.function);
        let bits = |builder: &Builder<'_>, block, value| {
            known.bits(builder, value).filter(|_| known.is_reached(block))
        };
        fold_branches(&mut editor, &mut cfg, bits)?;
        editor.rewrite(|editor, value| {
            Ok(replacement(editor, &known, value).map_or(Edit::Keep, Edit::Replace))
        })?;
    }
    executable.edit_functions(super::derefs::localize)
}

fn replacement(editor: &Editor<'_>, known: &Propagation, value: Value) -> Option<Value> {
    // No constant can be a pointer, a texture or an image.
    let is_data = editor.declarations.types.is_data(editor.type_of(value));
    match (known.of(editor, value), editor.function.op(value)?, editor.function.operands(value)) {
        (Known::Constant(constant), ..) if is_data => Some(constant.into()),
        (_, Op::Alu(Alu::Select), &[condition, then, otherwise]) => {
            Some(if known.bits(editor, condition)? != 0 { then } else { otherwise })
        }
        (_, Op::Phi(_), &[only]) => Some(only),
        _ => None,
    }
}

/// Removes the branches whose conditions have known `bits`. It keeps `cfg` up to date, and says
/// whether that has changed.
pub(super) fn fold_branches(
    builder: &mut Builder<'_>,
    cfg: &mut Cfg,
    bits: impl Fn(&Builder<'_>, Block, Value) -> Option<u64>,
) -> Result<bool, Fault> {
    let mut folded = Vec::new();
    for &block in cfg.order() {
        let Some(target) =
            only_target(builder.function, block, |value| bits(builder, block, value))
        else {
            continue;
        };
        // A loop keeps its back edge, even if that is never taken.
        let is_lost_back_edge = |next| next != target && cfg.is_back_edge(block, next);
        if !builder.function.successors(block).any(is_lost_back_edge) {
            folded.push((block, target));
        }
    }
    if folded.is_empty() {
        return Ok(false);
    }
    builder.function.keep_only_edges(&folded);
    *cfg = pruned_cfg(builder.declarations, builder.function);
    let (structure, mut is_stale) = (Structure::new(builder.function, cfg)?, false);
    // A selection with one arm is needed only while something breaks out of it.
    for (header, target) in folded {
        let blocks = &mut builder.function.blocks;
        let Merge::Selection { merge, .. } = blocks[header].merge else { continue };
        let mut arrivals =
            cfg.predecessors(merge).iter().filter(|&&from| !cfg.is_back_edge(from, merge));
        let falls_through = |&from: &Block| {
            from == header
                || blocks[from].exit == Exit::Branch(merge)
                    && structure.nest(from).innermost == Some(header)
        };
        if arrivals.next().is_none_or(falls_through) && arrivals.next().is_none() {
            (blocks[header].merge, blocks[header].exit) = (Merge::None, Exit::Branch(target));
            is_stale |= !cfg.is_reachable(merge);
        }
    }
    if is_stale {
        *cfg = Cfg::new(builder.function);
    }
    Ok(true)
}
