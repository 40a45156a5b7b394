//! What GL cannot do.

use super::stage::unconvertible;
use crate::{Code, Diagnostics};
use glspv_linker::ir::*;

/// Names every feature that the stage uses and GL lacks.
pub(super) fn refuse(executable: &Executable) -> Result<(), Diagnostics> {
    let (declarations, types) = (&executable.declarations, &executable.declarations.types);
    let mut errors = Diagnostics::default();
    let mut refuse = |fault: Box<crate::Diagnostic>, offset| {
        errors.push(fault.at(offset).in_stage(executable.entry.stage))
    };
    for usage in executable.entry.uses.iter().filter(|usage| usage.is_active()) {
        let data = &declarations.variables[usage.variable];
        let (inner, count) = types.without_arrays(data.ty);
        let feature = match (types.kind(inner), data.placement.built_in) {
            (Kind::Image(image), _) if image.dim == Dim::DimSubpassData => "input attachments",
            _ if count == 0 => "unbounded descriptor arrays",
            (_, Some(BuiltIn::ViewIndex)) => "multiview (`ViewIndex`)",
            (_, Some(BuiltIn::DeviceIndex)) => "device groups (`DeviceIndex`)",
            _ if data.mode.is_block() && data.interface_type(types).is_none() => {
                let declaration = declarations.glsl_declaration(data);
                let message = format!("`{declaration}` is not a struct that is decorated `Block`");
                let rule = "in Vulkan as in GL, buffers and push constants are blocks with explicit offsets";
                refuse(Code::MissingDecoration.error(message).rule(rule), data.word_offset);
                continue;
            }
            _ => continue,
        };
        refuse(
            unconvertible(format_args!("{feature}: `{}`", declarations.glsl_declaration(data))),
            data.word_offset,
        );
    }
    for function in executable.functions.values() {
        // Such a copy has been split into as many parts as the array has now.
        let copies_specialized_array = |&value: &Value| {
            let Instruction { op, ty, .. } = function.instructions[value];
            matches!(op, Op::Construct)
                && types.as_array(ty).is_some_and(|array| array.sized_by.is_some())
        };
        if let Some(copy) = function.scheduled().find(copies_specialized_array) {
            let feature =
                "a copy, between layouts, of a whole array that a specialization constant sizes";
            refuse(unconvertible(feature), function.instructions[copy].word_offset);
        }
    }
    errors.or_ok(())
}
