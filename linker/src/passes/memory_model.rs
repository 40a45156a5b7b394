//! `Coherent` and `Volatile`, which a parameter, an access or a variable can have.

use crate::diagnostic::Fault;
use crate::ir::validate::VULKAN_SEMANTICS;
use crate::ir::*;
use spirv::{MemorySemantics, Scope};

fn has_qualified_access(executable: &Executable) -> bool {
    executable.has_instruction(|instruction| instruction.qualifiers.intersects(Qualifiers::ACCESS))
}

/// The pointer or image through which `value` reads or writes memory.
fn accessed(function: &FunctionData, value: Value) -> Option<Value> {
    let Effects { reads, writes, .. } = function.op(value)?.info().effects;
    let is_access = matches!(reads | writes, Memory::POINTEE | Memory::IMAGES);
    function.operands(value).first().copied().filter(|_| is_access)
}

/// Gives each access the qualifiers of the derefs that lead to it, where inlining left those of parameters.
pub(super) fn qualify_accesses(executable: &mut Executable) -> Result<(), Fault> {
    if !has_qualified_access(executable) {
        return Ok(());
    }
    for function in executable.functions.values_mut() {
        let inherited = function.fold_sources(|above: Option<Qualifiers>, link| {
            above.unwrap_or_default() | function.instructions[link].qualifiers & Qualifiers::ACCESS
        });
        for value in function.scheduled().collect::<Vec<_>>() {
            let source = accessed(function, value).and_then(|source| *inherited.get(source)?);
            function.instructions[value].qualifiers |= source.unwrap_or_default();
        }
    }
    Ok(())
}

/// From Vulkan's model, where each access says what it needs, to GLSL's, where variables do.
pub(super) fn use_glsl_model(executable: &mut Executable) -> Result<(), Fault> {
    if executable.capabilities.contains(&Capability::VulkanMemoryModel) {
        executable.edit_functions(|editor| editor.rewrite(drop_vulkan_operands))?;
    }
    if !has_qualified_access(executable) {
        return Ok(());
    }
    let (variables, mut untraced) = (&mut executable.declarations.variables, Qualifiers::empty());
    let is_external = |data: &VariableData| matches!(data.mode, Mode::StorageBlock | Mode::Uniform);
    for function in executable.functions.values() {
        let roots = function.fold_sources(|root, link| root.unwrap_or(link));
        for value in function.scheduled() {
            let wanted = function.instructions[value].qualifiers & Qualifiers::ACCESS;
            let Some(source) = accessed(function, value).filter(|_| !wanted.is_empty()) else {
                continue;
            };
            match roots.get(source).and_then(|&root| function.op(root?)) {
                Some(Op::Variable(variable)) if is_external(&variables[variable]) => {
                    variables[variable].qualifiers |= wanted
                }
                Some(Op::Variable(_) | Op::Local(_)) => {}
                _ => untraced |= wanted,
            }
        }
    }
    // A variable pointer may lead into any storage block.
    let blocks = variables.values_mut().iter_mut().filter(|data| data.mode == Mode::StorageBlock);
    blocks.for_each(|data| data.qualifiers |= untraced);
    Ok(())
}

fn drop_vulkan_operands(editor: &mut Editor<'_>, value: Value) -> Result<Edit, Fault> {
    let kinds = editor.function.instructions[value].op.info().operands.kinds();
    for (position, (kind, operand)) in kinds.zip(editor.operands_of(value)).enumerate() {
        let replacement = match (kind, editor.known(operand)) {
            (OperandKind::MemoryScope, Some(scope)) if scope == Scope::QueueFamily as u32 => {
                Scope::Device as u32
            }
            (OperandKind::Semantics, Some(semantics)) => {
                if semantics & MemorySemantics::VOLATILE.bits() != 0 {
                    editor.function.instructions[value].qualifiers |= Qualifiers::VOLATILE;
                }
                semantics & !VULKAN_SEMANTICS.bits()
            }
            _ => continue,
        };
        let replacement = editor.u32(replacement);
        editor.set_operand(value, position, replacement);
    }
    Ok(Edit::Keep)
}
