//! The indices of Vulkan's input attachments. A link has no use for them, so the frontend drops them.

use crate::binary::{HEADER_WORDS, Instructions};
use crate::{Fault, Shader};
use rspirv::spirv::{Decoration, Op};
use std::collections::HashMap;

/// The index of each subpass input, by the offset of the word that declares it.
pub(super) fn input_attachments(shader: &Shader<'_>) -> Result<HashMap<u32, u32>, Fault> {
    const INDEX: u32 = Decoration::InputAttachmentIndex as u32;
    let (mut by_id, mut by_offset, words) = (HashMap::new(), HashMap::new(), shader.words());
    let mut instructions = Instructions::new(words, HEADER_WORDS as u32..words.len() as u32);
    while let Some(instruction) = instructions.next()? {
        match (instruction.op(), instruction.operands) {
            (Op::Decorate, &[id, INDEX, index]) => by_id.extend([(id, index)]),
            (Op::GroupDecorate, [group, targets @ ..]) => {
                if let Some(&index) = by_id.get(group) {
                    by_id.extend(targets.iter().map(|&id| (id, index)));
                }
            }
            (Op::Variable, [_, id, ..]) => {
                by_offset.extend(by_id.get(id).map(|&index| (instruction.offset, index)))
            }
            (Op::Function, _) => break,
            _ => {}
        }
    }
    Ok(by_offset)
}
