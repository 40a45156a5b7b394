//! What GL cannot do, and the capabilities that a converted module no longer needs.

use super::unconvertible;
use crate::binary::{HEADER_WORDS, Instructions};
use crate::{Code, Diagnostics, Target};
use glspv_linker::diagnostic::Fault;
use glspv_linker::ir::*;
use rspirv::spirv::Op::{TypeFloat, TypeInt};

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
        let features = [
            (
                find_non_uniform_descriptor(types, function),
                "non-uniform indexing of descriptor arrays",
            ),
            (
                function.scheduled().find(copies_specialized_array),
                "a copy, between layouts, of a whole array that a specialization constant sizes",
            ),
        ];
        for (value, feature) in features {
            value.inspect(|&value| {
                refuse(unconvertible(feature), function.instructions[value].word_offset)
            });
        }
    }
    errors.or_ok(())
}

/// Compilers put `NonUniform` on the deref, or on any handle that is made from it.
fn find_non_uniform_descriptor(types: &Types, function: &FunctionData) -> Option<Value> {
    let is_descriptor = |ty| {
        let (inner, _) = types.without_arrays(types.pointee(ty).map_or(ty, |pointer| pointer.1));
        matches!(types.kind(inner), Kind::Struct(block) if block.is_block)
            || types.facts(inner).contains.contains(Contains::OPAQUE)
    };
    let mut is_indexed: Arena<Value, bool> = Arena::filled(false, function.instructions.len());
    function.scheduled().find(|&value| {
        let (Instruction { op, ty, qualifiers, .. }, operands) =
            (function.instructions[value], function.operands(value));
        is_indexed[value] = is_descriptor(ty)
            && (matches!(op, Op::Element) && operands[1].as_constant().is_none()
                || operands.iter().any(|&operand| is_indexed.get(operand) == Some(&true)));
        is_indexed[value] && qualifiers.contains(Qualifiers::NON_UNIFORM)
    })
}

/// Drops the capabilities that only Vulkan has, and those that compilers declare without need.
pub(super) fn trim_capabilities(executable: &mut Executable) {
    if executable.capabilities[..] == [Capability::Shader] {
        return;
    }
    let declarations = &executable.declarations;
    let reads_unformatted = executable.functions.values().iter().any(|function| {
        function.scheduled().any(|value| {
            let image = || {
                declarations.types.kind(function.type_of(declarations, function.operands(value)[0]))
            };
            matches!(function.instructions[value].op, Op::ImageLoad { .. })
                && matches!(image(), Kind::Image(image) if image.format == ImageFormat::Unknown)
        })
    });
    let variable_pointers =
        [Capability::VariablePointers, Capability::VariablePointersStorageBuffer];
    let has_variable_pointers =
        variable_pointers.iter().any(|one| executable.capabilities.contains(one))
            && has_variable_pointers(executable);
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

/// Whether any pointer is more than a plain deref, or any variable holds one.
fn has_variable_pointers(executable: &Executable) -> bool {
    let (declarations, types) = (&executable.declarations, &executable.declarations.types);
    let holds_pointer = |ty| types.facts(ty).contains.contains(Contains::ABSTRACT);
    let is_variable = |function: &FunctionData, value| {
        let Instruction { op, ty, .. } = function.instructions[value];
        let is_plain = matches!(op, Op::Variable(_) | Op::Local(_) | Op::Member(_) | Op::Element);
        let mut constants =
            function.operands(value).iter().filter_map(|operand| operand.as_constant());
        matches!(op, Op::ComparePointers(_) | Op::PointerDifference { .. })
            || constants.any(|constant| holds_pointer(declarations.constants.ty(constant)))
            || match types.pointee(ty) {
                Some((_, pointee)) => !is_plain || holds_pointer(pointee),
                None => ty != Type::VOID && holds_pointer(ty),
            }
    };
    let mut functions = executable.functions.values().iter();
    executable
        .entry
        .uses
        .iter()
        .any(|usage| holds_pointer(declarations.variables[usage.variable].ty))
        || functions.any(|function| function.scheduled().any(|value| is_variable(function, value)))
}

/// Drops the capabilities for sizes of numbers that the emitted `words` do not have, and says
/// whether there were any. Compilers declare them for code that the entry point never reaches.
pub(super) fn trim_number_capabilities(
    executable: &mut Executable,
    words: &[u32],
) -> Result<bool, Fault> {
    use Capability::*;
    if executable.capabilities[..] == [Shader] {
        return Ok(false);
    }
    // Widths are powers of two, so a sum of bits is a set.
    let (mut integers, mut floats) = (0, 0);
    let mut instructions = Instructions::new(words, HEADER_WORDS as u32..words.len() as u32);
    while let Some(instruction) = instructions.next()? {
        match instruction.op() {
            TypeInt => integers |= instruction.operands[1],
            TypeFloat => floats |= instruction.operands[1],
            rspirv::spirv::Op::Function => break,
            _ => {}
        }
    }
    let before = executable.capabilities.len();
    executable.capabilities.retain(|capability| {
        0 != match capability {
            Int8 | StorageBuffer8BitAccess | UniformAndStorageBuffer8BitAccess => integers & 8,
            Int16 => integers & 16,
            Int64 | Int64Atomics => integers & 64,
            Float16 => floats & 16,
            Float64 => floats & 64,
            StorageBuffer16BitAccess
            | UniformAndStorageBuffer16BitAccess
            | StorageInputOutput16 => (integers | floats) & 16,
            _ => 1,
        }
    });
    Ok(executable.capabilities.len() < before)
}
