//! Descriptor arrays that a specialization constant sizes.
//!
//! In GL each element has a binding of its own, so a longer array would reach into the bindings of
//! other descriptors. Such an array keeps the length that it has now, and the constant stays open.

use crate::{Code, Diagnostics, Fault};
use glspv_linker::ir::*;

pub(super) fn fix_lengths(
    executable: &mut Executable,
    warnings: &mut Diagnostics,
) -> Result<(), Fault> {
    let mut fixed = Vec::new();
    executable.retype_variables(|types, variable, data| {
        let is_descriptor =
            matches!(data.mode, Mode::Uniform | Mode::UniformBlock | Mode::StorageBlock);
        if is_descriptor && types.array_levels(data.ty).any(|array| array.sized_by.is_some()) {
            data.ty = with_fixed_lengths(types, data.ty);
            fixed.push(variable);
        }
    })?;
    for data in fixed.iter().map(|&variable| &executable.declarations.variables[variable]) {
        let declaration = executable.declarations.glsl_declaration(data);
        let message = format!(
            "`{declaration}` keeps this length, whatever its specialization constant is set to later"
        );
        let warning = Code::FixedLength
            .error(message)
            .rule("convert with the constant at the greatest value that it will have");
        warnings.push(warning.at(data.word_offset).in_stage(executable.entry.stage).into_warning());
    }
    if fixed.is_empty() {
        return Ok(());
    }
    executable
        .entry_editor()
        .rewrite(|editor, value| clamp_index(editor, value, &fixed).map(|()| Edit::Keep))
}

fn with_fixed_lengths(types: &mut Types, ty: Type) -> Type {
    let Some(array) = types.as_array(ty) else { return ty };
    let element = with_fixed_lengths(types, array.element);
    types.array(element, array.length, array.stride)
}

/// Keeps an index into one of the `fixed` variables, which are sorted, below the array's length.
fn clamp_index(editor: &mut Editor<'_>, deref: Value, fixed: &[Variable]) -> Result<(), Fault> {
    let function = &*editor.function;
    let (Some(Op::Element), &[array, index]) = (function.op(deref), function.operands(deref))
    else {
        return Ok(());
    };
    let picks_descriptor = function.chain(array).all(|link| match function.op(link) {
        Some(Op::Variable(variable)) => fixed.binary_search(&variable).is_ok(),
        op => op == Some(Op::Element),
    });
    let last = editor.declarations.types.child_count(editor.pointee(array)?.1).saturating_sub(1);
    if picks_descriptor && editor.known(index).is_none_or(|index| index > last) {
        let ty = editor.type_of(index);
        let last = editor.constant(ty, Literal::Scalar(last.into()));
        editor.qualifiers = editor
            .function
            .instructions
            .get(index)
            .map_or(Qualifiers::empty(), |index| index.qualifiers & Qualifiers::NON_UNIFORM);
        let clamped = editor.emit(Op::Math(Math::UMin), ty, &[index, last]);
        editor.set_operand(deref, 1, clamped);
    }
    Ok(())
}
