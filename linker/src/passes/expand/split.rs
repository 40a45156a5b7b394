//! Splitting composite values into their parts.
//!
//! Each value of a type that is split is replaced by a `construct` of its parts, which its users
//! then look through. Those that nothing needs whole are removed at the end.

use crate::diagnostic::Fault;
use crate::ir::*;
use crate::passes::slots::{load_parts, store_parts};
use crate::passes::{derefs, remove_dead_code};
use smallvec::SmallVec;

pub(super) type IsSplit = fn(&Types, Type) -> bool;

/// Rewrites an instruction with these operands, or leaves it to the rules for all composites.
pub(super) type Rule = fn(&mut Builder<'_>, Instruction, &[Value]) -> Result<Option<Edit>, Fault>;

pub(super) fn split(
    executable: &mut Executable,
    is_split: IsSplit,
    rule: Rule,
) -> Result<(), Fault> {
    // Only so does each array have its length, and each constant its parts.
    executable.fix_specialization();
    for function in executable.functions.handles() {
        let (editor, mut phis) = (executable.editor(function), Vec::new());
        let order = Cfg::order_of(editor.function);
        editor.rewrite_blocks(order, |editor, _, body| {
            let count = body
                .partition_point(|&value| matches!(editor.function.op(value), Some(Op::Phi(_))));
            split_phis(editor, &body[..count], is_split, &mut phis)?;
            editor.edit_all(&body[count..], |editor, value| {
                let (instruction, mut operands) =
                    (editor.function.instructions[value], editor.operands_of(value));
                operands.iter_mut().for_each(|operand| *operand = editor.resolve(*operand));
                editor.qualifiers = instruction.qualifiers;
                match rule(editor, instruction, &operands)? {
                    Some(edit) => Ok(edit),
                    None => split_instruction(editor, value, &operands, is_split),
                }
            })
        })?;
        let mut editor = executable.editor(function);
        phis.iter().try_for_each(|(old, parts)| connect(&mut editor, *old, parts, is_split))?;
    }
    remove_dead_code(executable)?;
    // A texture that was in a struct may now be used outside the block that loads it.
    executable.edit_functions(derefs::localize)
}

/// A value of `ty` whose innermost parts `leaf` gives in order.
fn assemble(
    builder: &mut Builder<'_>,
    ty: Type,
    is_split: IsSplit,
    leaf: &mut impl FnMut() -> Value,
) -> Result<Value, Fault> {
    if !is_split(&builder.declarations.types, ty) {
        return Ok(leaf());
    }
    builder.construct_with(ty, ty, |builder, at| {
        assemble(builder, builder.declarations.types.child(ty, at).unwrap_or(ty), is_split, leaf)
    })
}

/// Appends the innermost parts of `value`. Only a value that is not yet split takes instructions.
fn flatten(
    builder: &mut Builder<'_>,
    value: Value,
    is_split: IsSplit,
    leaves: &mut Vec<Value>,
) -> Result<(), Fault> {
    let ty = builder.type_of(value);
    if !is_split(&builder.declarations.types, ty) {
        leaves.push(value);
        return Ok(());
    }
    let count = builder.declarations.types.child_count(ty);
    builder.charge_growth(count.into())?;
    (0..count).try_for_each(|at| {
        let part = builder.part(value, at)?;
        flatten(builder, part, is_split, leaves)
    })
}

/// Emits a phi without operands for each part of those that are split, and notes them in `pending`.
fn split_phis(
    editor: &mut Editor<'_>,
    phis: &[Value],
    is_split: IsSplit,
    pending: &mut Vec<(Value, Vec<Value>)>,
) -> Result<(), Fault> {
    let (whole, kept): (SmallVec<[Value; 8]>, SmallVec<[Value; 8]>) = phis
        .iter()
        .copied()
        .partition(|&phi| is_split(&editor.declarations.types, editor.type_of(phi)));
    editor.edit_all(&kept, |_, _| Ok(Edit::Keep))?;
    let first = pending.len();
    for &phi in &whole {
        let Instruction { ty, qualifiers, .. } = editor.function.instructions[phi];
        // The parts of a constant tell their types.
        let (mut parts, model) = (Vec::new(), editor.constant(ty, Literal::Undefined));
        flatten(editor, model, is_split, &mut parts)?;
        editor.qualifiers = qualifiers;
        for part in &mut parts {
            let ty = editor.type_of(*part);
            *part = editor.emit(Op::Phi(Span::default()), ty, &[]);
        }
        pending.push((phi, parts));
    }
    editor.qualifiers = Qualifiers::empty();
    let mut parts = pending[first..].iter().flat_map(|(_, parts)| parts).copied();
    editor.edit_all(&whole, |editor, phi| {
        let ty = editor.type_of(phi);
        assemble(editor, ty, is_split, &mut || parts.next().unwrap_or(phi)).map(Edit::Replace)
    })
}

/// Gives the phis for the `parts` of `old` their operands, now that all of those are split.
fn connect(
    builder: &mut Builder<'_>,
    old: Value,
    parts: &[Value],
    is_split: IsSplit,
) -> Result<(), Fault> {
    let (edges, mut leaves): (Vec<_>, _) = (builder.function.incoming(old).collect(), Vec::new());
    edges.iter().try_for_each(|&(_, value)| flatten(builder, value, is_split, &mut leaves))?;
    for (at, &phi) in parts.iter().enumerate() {
        let values = leaves.chunks(parts.len()).map(|of_edge| of_edge[at]);
        let incoming: Vec<_> = edges.iter().map(|edge| edge.0).zip(values).collect();
        builder.function.set_incoming(phi, &incoming);
    }
    Ok(())
}

fn split_instruction(
    builder: &mut Builder<'_>,
    value: Value,
    operands: &[Value],
    is_split: IsSplit,
) -> Result<Edit, Fault> {
    let Instruction { op, ty, .. } = builder.function.instructions[value];
    let is_composite = |value| is_split(&builder.declarations.types, builder.type_of(value));
    let new = match (op, operands) {
        (Op::Extract(index), &[whole]) if is_composite(whole) => builder.part(whole, index)?,
        (Op::Store, &[deref, stored]) if is_composite(stored) => {
            return store_parts(builder, deref, stored, &is_split).map(|()| Edit::Remove);
        }
        _ if !is_composite(value) => return Ok(Edit::Keep),
        (Op::Construct, _) => builder.emit(op, ty, operands),
        (Op::Insert(index), &[whole, part]) => builder.construct_with(ty, ty, |builder, at| {
            if at == index { Ok(part) } else { builder.part(whole, at) }
        })?,
        (Op::Load | Op::LoadPushConstant(_), &[deref]) => load_parts(builder, deref, &is_split)?,
        (Op::Copy | Op::Alu(Alu::Select), _) => for_each_part(builder, op, ty, operands, is_split)?,
        // It gives its result whole, which is taken apart at once.
        _ => {
            let (whole, mut leaves) = (builder.duplicate(value), Vec::new());
            builder.qualifiers = Qualifiers::empty();
            flatten(builder, whole, is_split, &mut leaves)?;
            let mut leaves = leaves.into_iter();
            assemble(builder, ty, is_split, &mut || leaves.next().unwrap_or(whole))?
        }
    };
    Ok(Edit::Replace(new))
}

/// Applies `op` to the matching parts of `operands`. One that is not split goes to each.
pub(super) fn for_each_part(
    builder: &mut Builder<'_>,
    op: Op,
    ty: Type,
    operands: &[Value],
    is_split: IsSplit,
) -> Result<Value, Fault> {
    if !is_split(&builder.declarations.types, ty) {
        return Ok(builder.emit(op, ty, operands));
    }
    builder.construct_with(ty, ty, |builder, at| {
        let mut parts = SmallVec::<[Value; 4]>::from_slice(operands);
        for part in &mut parts {
            if is_split(&builder.declarations.types, builder.type_of(*part)) {
                *part = builder.part(*part, at)?;
            }
        }
        let ty = builder.declarations.types.child(ty, at).unwrap_or(ty);
        for_each_part(builder, op, ty, &parts, is_split)
    })
}
