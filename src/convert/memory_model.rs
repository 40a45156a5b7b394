//! From Vulkan's memory model, where each access says what it needs, to GLSL's, where variables do.

use glspv_linker::diagnostic::Fault;
use glspv_linker::ir::Edit;
use glspv_linker::ir::{Capability, Executable, Mode, Op, OperandKind, Qualifiers};
use rspirv::spirv::{MemorySemantics, Scope};

const VULKAN_SEMANTICS: MemorySemantics = MemorySemantics::OUTPUT_MEMORY
    .union(MemorySemantics::MAKE_AVAILABLE)
    .union(MemorySemantics::MAKE_VISIBLE)
    .union(MemorySemantics::VOLATILE);

/// Also drops `NonUniform`, which by now is on nothing that needs it.
pub(super) fn to_glsl(executable: &mut Executable) -> Result<(), Fault> {
    if !executable
        .capabilities
        .iter()
        .any(|c| matches!(c, Capability::VulkanMemoryModel | Capability::ShaderNonUniform))
    {
        return Ok(());
    }
    executable.entry_editor().rewrite(|editor, value| {
        let instruction = &mut editor.function.instructions[value];
        instruction.qualifiers -= Qualifiers::NON_UNIFORM;
        let (op, wanted) = (
            instruction.op,
            instruction.qualifiers & (Qualifiers::COHERENT | Qualifiers::VOLATILE),
        );
        let operands = editor.operands_of(value);
        if let Some(&(mut source)) = operands.first().filter(|_| !wanted.is_empty()) {
            if matches!(editor.function.op(source), Some(Op::Load)) {
                source = editor.function.operands(source)[0];
            }
            if let Some(Op::Variable(variable)) = editor.function.root(source) {
                let data = &mut editor.declarations.variables[variable];
                data.qualifiers |= if matches!(data.mode, Mode::StorageBlock | Mode::Uniform) {
                    wanted
                } else {
                    Qualifiers::empty()
                };
            }
        }
        let (kinds, first) = match op {
            Op::Atomic(atomic) | Op::ImageAtomic(atomic) => {
                (atomic.kinds().1, operands.len() - atomic.kinds().1.len())
            }
            Op::Intrinsic(intrinsic, _) => (intrinsic.kinds().1, 0),
            _ => return Ok(Edit::Keep),
        };
        for (position, kind) in (first..).zip(kinds) {
            let replacement = match (kind, editor.known(operands[position])) {
                (OperandKind::MemoryScope, Some(scope)) if scope == Scope::QueueFamily as u32 => {
                    Scope::Device as u32
                }
                (OperandKind::Semantics, Some(semantics)) => semantics & !VULKAN_SEMANTICS.bits(),
                _ => continue,
            };
            let replacement = editor.u32(replacement);
            editor.set_operand(value, position, replacement);
        }
        Ok(Edit::Keep)
    })
}
