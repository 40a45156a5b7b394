//! Changes to variables' modes and decorations, and to the derefs that lead into them.

use crate::Stage;
use glspv_linker::diagnostic::Fault;
use glspv_linker::ir::*;

/// Makes push constants a uniform block, and drops the decorations that GL does not take.
pub(super) fn to_gl(executable: &mut Executable) -> Result<(), Fault> {
    let Declarations { types, variables, .. } = &mut executable.declarations;
    let mut is_changed = false;
    for usage in &executable.entry.uses {
        let data = &mut variables[usage.variable];
        let before = (data.mode, data.ty);
        match data.mode {
            Mode::PushConstant => data.mode = Mode::UniformBlock,
            Mode::Private => data.qualifiers -= Qualifiers::NON_WRITABLE,
            Mode::Input | Mode::SystemValue if executable.entry.stage == Stage::Fragment => {}
            Mode::Input | Mode::SystemValue | Mode::Output => {
                data.qualifiers -= Qualifiers::INTERPOLATION;
                data.ty = without_interpolation(types, data.ty);
            }
            _ => {}
        }
        is_changed |= before != (data.mode, data.ty);
    }
    if is_changed { follow_variables(executable.entry_editor()) } else { Ok(()) }
}

fn without_interpolation(types: &mut Types, ty: Type) -> Type {
    let (old, _) = types.without_arrays(ty);
    let is_interpolated = |member: &Member| member.qualifiers.intersects(Qualifiers::INTERPOLATION);
    let Kind::Struct(structure) = types.kind(old) else { return ty };
    let mut members = types.members(structure).to_vec();
    if !members.iter().any(is_interpolated) {
        return ty;
    }
    members.iter_mut().for_each(|member| member.qualifiers -= Qualifiers::INTERPOLATION);
    let new = types.add_struct(structure.name, structure.is_block, &members);
    types.with_innermost(ty, new)
}

/// Gives each deref the type that its variable now calls for.
fn follow_variables(editor: Editor<'_>) -> Result<(), Fault> {
    editor.rewrite(|editor, value| {
        let op = editor.function.instructions[value].op;
        let (mode, pointee) = match op {
            Op::Variable(variable) => (
                editor.declarations.variables[variable].mode,
                editor.declarations.variables[variable].ty,
            ),
            Op::Member(_) | Op::Element => {
                let ((mode, whole), types) = (
                    editor.pointee(editor.function.operands(value)[0])?,
                    &editor.declarations.types,
                );
                let part = if let Op::Member(index) = op {
                    types.child(whole, index)
                } else {
                    types.element(whole)
                };
                (mode, part.unwrap_or(whole))
            }
            Op::LoadPushConstant(_) => {
                editor.function.instructions[value].op = Op::Load;
                return Ok(Edit::Keep);
            }
            _ => return Ok(Edit::Keep),
        };
        editor.function.instructions[value].ty = editor.declarations.types.pointer(mode, pointee);
        Ok(Edit::Keep)
    })
}
