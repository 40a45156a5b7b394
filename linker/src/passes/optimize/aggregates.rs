//! Giving each member of a local struct, and each element of a small local array, a local of its own.
//!
//! Each part then gets its own phis, and one that is indexed at run time keeps no other in memory.

use crate::diagnostic::Fault;
use crate::ir::*;
use smallvec::SmallVec;

/// The most parts that one local is split into.
const MOST_PARTS: u32 = 64;

/// Splits one level of aggregates, and says whether that has brought out another.
pub(super) fn split(mut editor: Editor<'_>) -> Result<bool, Fault> {
    let is_small = |editor: &Editor<'_>, local: &LocalData| {
        let types = &editor.declarations.types;
        local.ty.shape().is_none()
            && types.as_array(local.ty).is_none_or(|array| array.sized_by.is_none())
            && (1..=MOST_PARTS).contains(&types.child_count(local.ty))
    };
    let locals = editor.function.locals.values();
    if !locals.iter().any(|local| is_small(&editor, local)) {
        return Ok(false);
    }
    let can_split: Vec<_> = locals.iter().map(|local| is_small(&editor, local)).collect();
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
    let parts = &editor.function.locals.values()[first_parts.len()..];
    let has_more = parts.iter().any(|part| is_small(&editor, part));
    editor.rewrite(|editor, value| {
        let first_part_of = |deref| match editor.function.op(deref)? {
            Op::Local(local) => *first_parts.get(local)?,
            _ => None,
        };
        if first_part_of(value).is_some() {
            return Ok(Edit::Remove);
        }
        let Some(first) = editor.function.operands(value).first().copied().and_then(first_part_of)
        else {
            return Ok(Edit::Keep);
        };
        let (Instruction { op, ty, .. }, operands) =
            (editor.function.instructions[value], editor.operands_of(value));
        let part = |index: u32| Local::from_index(first.index() + index as usize);
        // An instruction is changed in place, so that its users need no change.
        let (op, operands) = match op {
            Op::Member(index) => (Op::Local(part(index)), Span::default()),
            Op::Element => {
                (Op::Local(part(editor.known(operands[1]).unwrap_or(0))), Span::default())
            }
            Op::Load => {
                let parts: SmallVec<[Value; 8]> =
                    (0..editor.split(ty)?).map(|index| editor.load_local(part(index))).collect();
                (Op::Construct, Span::append(&mut editor.function.operands, parts))
            }
            _ => {
                let whole = editor.type_of(operands[1]);
                for index in 0..editor.split(whole)? {
                    let stored = editor.extract(operands[1], index)?;
                    editor.store_local(part(index), stored);
                }
                return Ok(Edit::Remove);
            }
        };
        let instruction = &mut editor.function.instructions[value];
        (instruction.op, instruction.operands) = (op, operands);
        Ok(Edit::Keep)
    })?;
    Ok(has_more)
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
        let (Instruction { op, ty, .. }, operands) =
            (function.instructions[value], function.operands(value));
        if matches!(op, Op::Alu(_) | Op::Math(_)) && ty.shape().is_some() {
            continue;
        }
        for (position, &operand) in operands.iter().enumerate() {
            let Some(Op::Local(local)) = function.op(operand) else { continue };
            let count = || builder.declarations.types.child_count(function.locals[local].ty);
            match (op, position) {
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
