//! Giving each member of a local struct, and each element of a small local array, a local of its own.
//!
//! Each part then gets its own phis, and one that is indexed at run time keeps no other in memory.

use crate::diagnostic::Fault;
use crate::ir::*;

/// The most parts that one local is split into.
const MOST_PARTS: u32 = 64;

/// Splits one level of aggregates, and says whether there was any.
pub(super) fn split(mut editor: Editor<'_>) -> Result<bool, Fault> {
    let types = &editor.declarations.types;
    let is_small = |local: &LocalData| {
        let has_fixed_length =
            types.as_array(local.ty).is_none_or(|array| array.sized_by.is_none());
        local.ty.shape().is_none()
            && has_fixed_length
            && (1..=MOST_PARTS).contains(&types.child_count(local.ty))
    };
    if !editor.function.locals.values().iter().any(is_small) {
        return Ok(false);
    }
    let can_split: Vec<_> = editor.function.locals.values().iter().map(is_small).collect();
    let mut first_parts: Arena<Local, Option<Local>> = Arena::filled(None, can_split.len());
    for (local, &Accesses { to_parts, to_whole }) in survey(&editor, can_split.into()).iter() {
        let LocalData { name, ty } = editor.function.locals[local];
        let count = editor.declarations.types.child_count(ty);
        // Each access to the whole becomes one for each part, which those to the parts must pay for.
        if to_parts == 0 || to_whole * count as usize > 4 * to_parts + MOST_PARTS as usize / 2 {
            continue;
        }
        for index in 0..count {
            let ty = editor.declarations.types.child(ty, index).unwrap_or(ty);
            first_parts[local].get_or_insert(editor.function.locals.push(LocalData { name, ty }));
        }
    }
    if first_parts.values().iter().all(Option::is_none) {
        return Ok(false);
    }
    editor.rewrite(|editor, value| {
        let first_part_of = |deref| match editor.function.op(deref)? {
            Op::Local(local) => *first_parts.get(local)?,
            _ => None,
        };
        if first_part_of(value).is_some() {
            return Ok(Edit::Remove);
        }
        let (Instruction { op, ty, .. }, operands) =
            (editor.function.instructions[value], editor.operands_of(value));
        let Some(first) = operands.first().copied().and_then(first_part_of) else {
            return Ok(Edit::Keep);
        };
        let part = |index: u32| Local::from_index(first.index() + index as usize);
        Ok(match op {
            Op::Member(index) => Edit::Replace(editor.local(part(index))),
            Op::Element => {
                let index = editor.known(operands[1]).unwrap_or(0);
                Edit::Replace(editor.local(part(index)))
            }
            Op::Load => Edit::Replace(
                editor
                    .construct_with(ty, ty, |builder, index| Ok(builder.load_local(part(index))))?,
            ),
            _ => {
                let whole = editor.type_of(operands[1]);
                for index in 0..editor.split(whole)? {
                    let stored = editor.extract(operands[1], index)?;
                    editor.store_local(part(index), stored);
                }
                Edit::Remove
            }
        })
    })?;
    Ok(true)
}

/// How often a local that can be split is accessed.
#[derive(Clone, Copy, Default)]
struct Accesses {
    to_parts: usize,
    to_whole: usize,
}

fn survey(builder: &Builder<'_>, mut can_split: Arena<Local, bool>) -> Arena<Local, Accesses> {
    let function = &*builder.function;
    let mut found = Arena::<Local, _>::filled(Accesses::default(), can_split.len());
    for value in function.scheduled() {
        let operands = function.operands(value);
        for (position, &operand) in operands.iter().enumerate() {
            let Some(Op::Local(local)) = function.op(operand) else { continue };
            let count = || builder.declarations.types.child_count(function.locals[local].ty);
            match (function.instructions[value].op, position) {
                (Op::Member(_), 0) => found[local].to_parts += 1,
                (Op::Element, 0) if builder.known(operands[1]).is_some_and(|at| at < count()) => {
                    found[local].to_parts += 1
                }
                (Op::Load | Op::Store, 0) => found[local].to_whole += 1,
                _ => can_split[local] = false,
            }
        }
    }
    found.handles().filter(|&local| !can_split[local]).for_each(|local| found[local].to_parts = 0);
    found
}
