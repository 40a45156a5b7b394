//! Replacing constant values, and removing the branches that they decide.

use super::propagate::{Known, Propagation};
use crate::diagnostic::Fault;
use crate::ir::*;

pub(super) fn fold(executable: &mut Executable) -> Result<(), Fault> {
    for function in executable.functions.handles() {
        let mut editor = executable.editor(function);
        let known = Propagation::new(&mut editor)?;
        fold_branches(&mut editor, &known)?;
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

fn fold_branches(builder: &mut Builder<'_>, known: &Propagation) -> Result<(), Fault> {
    let cfg = Cfg::new(builder.function);
    let mut folded = Vec::new();
    for &block in cfg.order().iter().filter(|&&block| known.is_reached(block)) {
        let Some(target) = known.only_target(builder, block) else { continue };
        // A loop keeps its back edge, even if that is never taken.
        let is_lost_back_edge = |next| next != target && cfg.is_back_edge(block, next);
        if !builder.function.successors(block).any(is_lost_back_edge) {
            folded.push((block, target));
        }
    }
    if folded.is_empty() {
        return Ok(());
    }
    builder.function.keep_only_edges(&folded);
    let cfg = pruned_cfg(builder.declarations, builder.function);
    let structure = Structure::new(builder.function, &cfg)?;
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
        }
    }
    Ok(())
}
