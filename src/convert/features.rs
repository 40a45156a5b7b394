//! What GL cannot do, and the capabilities that a converted module no longer needs.

use super::unconvertible;
use crate::{Code, Diagnostics, Target};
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
                refuse(
                    Code::InvalidType.error("a buffer or push constant is not a `Block` struct"),
                    data.word_offset,
                );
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
        let mut features = function
            .scheduled()
            .filter_map(|value| Some((code_feature(declarations, function, value)?, value)));
        if let Some((feature, value)) = features.next() {
            refuse(unconvertible(feature), function.instructions[value].word_offset);
        }
    }
    errors.or_ok(())
}

fn code_feature(
    declarations: &Declarations,
    function: &FunctionData,
    value: Value,
) -> Option<&'static str> {
    let (instruction, types) = (&function.instructions[value], &declarations.types);
    match instruction.op {
        Op::Element if instruction.qualifiers.contains(Qualifiers::NON_UNIFORM) => {
            let (inner, _) = types.without_arrays(types.pointee(instruction.ty)?.1);
            let is_block = matches!(types.kind(inner), Kind::Struct(block) if block.is_block);
            let is_descriptor = is_block || types.facts(inner).contains.contains(Contains::OPAQUE);
            let is_dynamic = function.operands(value)[1].as_constant().is_none();
            (is_descriptor && is_dynamic).then_some("non-uniform indexing of descriptor arrays")
        }
        // Such a copy has been split into as many parts as the array has now.
        Op::Construct if types.as_array(instruction.ty)?.sized_by.is_some() => {
            Some("a copy, between layouts, of a whole array that a specialization constant sizes")
        }
        _ => None,
    }
}

/// Drops the capabilities that only Vulkan has, and those that compilers declare without need.
pub(super) fn trim_capabilities(executable: &mut Executable) {
    let declarations = &executable.declarations;
    let (mut reads_unformatted, mut has_variable_pointers) = (false, false);
    for function in executable.functions.values() {
        for value in function.scheduled() {
            let Instruction { op, ty, .. } = function.instructions[value];
            if let Op::ImageLoad { .. } = op {
                let image = declarations
                    .types
                    .kind(function.type_of(declarations, function.operands(value)[0]));
                reads_unformatted |=
                    matches!(image, Kind::Image(image) if image.format == ImageFormat::Unknown);
            }
            let is_plain =
                matches!(op, Op::Variable(_) | Op::Local(_) | Op::Member(_) | Op::Element);
            has_variable_pointers |= !is_plain && declarations.types.pointee(ty).is_some()
                || matches!(op, Op::ComparePointers(_) | Op::PointerDifference { .. });
        }
    }
    let gl = Target::desktop();
    executable.capabilities.retain(|capability| match capability {
        Capability::StoragePushConstant16 => {
            *capability = Capability::UniformAndStorageBuffer16BitAccess;
            true
        }
        Capability::StoragePushConstant8 => {
            *capability = Capability::UniformAndStorageBuffer8BitAccess;
            true
        }
        Capability::StorageImageReadWithoutFormat => reads_unformatted,
        Capability::VariablePointers | Capability::VariablePointersStorageBuffer => {
            has_variable_pointers
        }
        _ => gl.has_capability(*capability),
    });
}
