//! A last look at the emitted words, for a Vulkan feature that stood where no pass looks for it.

use super::unconvertible;
use crate::Code;
use crate::binary::{HEADER_WORDS, Instructions};
use glspv_linker::diagnostic::Fault;
use rspirv::spirv::{BuiltIn, Decoration, Dim, Op, StorageClass};

const BUILT_IN: u32 = Decoration::BuiltIn as u32;
const PUSH_CONSTANT: u32 = StorageClass::PushConstant as u32;
const SUBPASS_DATA: u32 = Dim::DimSubpassData as u32;

pub(super) fn refuse(words: &[u32]) -> Result<(), Fault> {
    let mut instructions = Instructions::new(words, HEADER_WORDS as u32..words.len() as u32);
    while let Some(instruction) = instructions.next()? {
        let feature = match (instruction.op(), instruction.operands) {
            (Op::Decorate, &[_, BUILT_IN, value])
            | (Op::MemberDecorate, &[_, _, BUILT_IN, value]) => {
                let Some(index @ (BuiltIn::VertexIndex | BuiltIn::InstanceIndex)) =
                    BuiltIn::from_u32(value)
                else {
                    continue;
                };
                return Err(
                    Code::BuiltIn.error(format!("`{index:?}` is not an input of the vertex stage"))
                );
            }
            (Op::TypeSampler, _) => "a separate sampler that is used other than in a look-up",
            (Op::TypeImage, &[_, _, SUBPASS_DATA, ..]) => "input attachments",
            (Op::TypePointer, &[_, PUSH_CONSTANT, _]) => "a variable pointer to push constants",
            (Op::Function, _) => break,
            _ => continue,
        };
        return Err(unconvertible(feature));
    }
    Ok(())
}
