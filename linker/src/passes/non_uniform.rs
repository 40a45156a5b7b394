//! Indices into arrays of textures, images and blocks that differ between invocations.
//!
//! GL wants such an index to be dynamically uniform (GLSL 4.60, 4.1.7.1), so the access is made
//! once for each element, with a constant index.

use crate::diagnostic::{Code, Fault};
use crate::ir::*;
use smallvec::SmallVec;

pub(super) fn remove(executable: &mut Executable) -> Result<(), Fault> {
    executable
        .declarations
        .variables
        .values_mut()
        .iter_mut()
        .for_each(|data| data.qualifiers -= Qualifiers::NON_UNIFORM);
    if !executable
        .has_instruction(|instruction| instruction.qualifiers.contains(Qualifiers::NON_UNIFORM))
    {
        return Ok(());
    }
    executable.run(super::SIMPLIFY)?;
    executable.entry_editor().rewrite(edit)?;
    let mut editor = executable.entry_editor();
    editor
        .function
        .instructions
        .values_mut()
        .iter_mut()
        .for_each(|instruction| instruction.qualifiers -= Qualifiers::NON_UNIFORM);
    super::nesting::finish_constructs(editor)?;
    executable.run(&[super::REMOVE_DEAD_CODE])
}

/// An `Element` with a dynamic index into an array of textures, images or blocks, and that array's
/// length.
type Choice = (Value, u32);

fn edit(editor: &mut Editor<'_>, user: Value) -> Result<Edit, Fault> {
    if is_link(editor, user) {
        return Ok(Edit::Keep);
    }
    let (mut choices, mut qualifiers) =
        (SmallVec::<[Choice; 2]>::new(), editor.function.instructions[user].qualifiers);
    for &operand in editor.function.operands(user) {
        find_choices(editor, operand, &mut choices, &mut qualifiers);
    }
    if choices.is_empty() || !qualifiers.contains(Qualifiers::NON_UNIFORM) {
        return Ok(Edit::Keep);
    }
    let is_handle = |ty| {
        ty != Type::VOID
            && editor
                .declarations
                .types
                .facts(ty)
                .contains
                .intersects(Contains::ABSTRACT | Contains::OPAQUE)
    };
    let Instruction { op, ty, .. } = editor.function.instructions[user];
    let is_access =
        matches!(op.info().operands.kinds().next(), Some(OperandKind::Deref | OperandKind::Handle));
    if !is_access || is_handle(ty) || choices.iter().any(|choice| choice.1 == 0) {
        let message = "a descriptor with a non-uniform index is in an unbounded array, or is passed on through a variable pointer";
        return Err(Code::Unsupported.error(message));
    }
    Ok(choose(editor, user, &choices, &mut Vec::new())?.map_or(Edit::Remove, Edit::Replace))
}

fn starts_chain(op: Op) -> bool {
    FunctionData::takes_any_pointer(op, 0)
}

/// The values that a pointer or handle is rebuilt from.
fn is_link(builder: &Builder<'_>, value: Value) -> bool {
    builder.function.is_block_local(&builder.declarations.types, value)
        && !builder.function.op(value).is_some_and(starts_chain)
}

/// Compilers put `NonUniform` on the index, on the deref, or on any handle that is made from it.
fn find_choices(
    builder: &Builder<'_>,
    value: Value,
    choices: &mut SmallVec<[Choice; 2]>,
    qualifiers: &mut Qualifiers,
) {
    if !is_link(builder, value) {
        return;
    }
    let (function, types) = (&*builder.function, &builder.declarations.types);
    *qualifiers |= function.instructions[value].qualifiers;
    if let (Some(Op::Element), &[array, index]) = (function.op(value), function.operands(value))
        && let Some(instruction) = function.instructions.get(index)
        && let Some((Mode::Uniform | Mode::UniformBlock | Mode::StorageBlock, ty)) =
            types.pointee(builder.type_of(array))
        && types.is_descriptor_array(ty)
        && !choices.iter().any(|choice| choice.0 == value)
    {
        *qualifiers |= instruction.qualifiers;
        choices.push((value, types.child_count(ty)));
    }
    function
        .operands(value)
        .iter()
        .for_each(|&operand| find_choices(builder, operand, choices, qualifiers));
}

/// Emits `user` for each element of the first of `choices`, given those that are `made` already.
fn choose(
    editor: &mut Editor<'_>,
    user: Value,
    choices: &[Choice],
    made: &mut Vec<Choice>,
) -> Result<Option<Value>, Fault> {
    let Some((&(link, count), rest)) = choices.split_first() else {
        return Ok(
            Some(rebuild(editor, user, made)?).filter(|&copy| editor.type_of(copy) != Type::VOID)
        );
    };
    let mut arm = |editor: &mut Editor<'_>, element| {
        made.push((link, element));
        let result = choose(editor, user, rest, made);
        made.pop();
        result
    };
    let (index, Instruction { op, ty, .. }) =
        (editor.function.operands(link)[1], editor.function.instructions[user]);
    if !op.info().effects.needs_derivatives {
        return editor.switch(index, count, arm);
    }
    // Derivatives are undefined under a branch that neighbours do not share, so every element is sampled.
    let mut chosen = arm(editor, count - 1)?;
    for element in 0..count - 1 {
        let (candidate, index_type) = (arm(editor, element)?, editor.type_of(index));
        let number = editor.constant(index_type, Literal::Scalar(element.into()));
        let is_chosen = editor.emit(Op::Alu(Alu::IEqual), Type::BOOL, &[index, number]);
        chosen = candidate
            .zip(chosen)
            .map(|(a, b)| editor.emit(Op::Alu(Alu::Select), ty, &[is_chosen, a, b]));
    }
    Ok(chosen)
}

/// A copy of `value` and of the links that it is made from, with constant indices for the choices.
fn rebuild(editor: &mut Editor<'_>, value: Value, made: &[Choice]) -> Result<Value, Fault> {
    editor.growth.spend(1)?;
    let mut operands = editor.operands_of(value);
    for operand in &mut operands {
        if is_link(editor, *operand) {
            *operand = rebuild(editor, *operand, made)?;
        }
    }
    if let Some(&(_, element)) = made.iter().find(|choice| choice.0 == value) {
        operands[1] = editor.u32(element);
    }
    let copy = editor.duplicate(value);
    operands
        .into_iter()
        .enumerate()
        .for_each(|(position, operand)| editor.set_operand(copy, position, operand));
    Ok(copy)
}
