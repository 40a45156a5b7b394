//! Reading a module's declarations with rspirv, so that witnesses do not depend on glspv's frontend.

use rspirv::dr::{self, Instruction, Operand};
use rspirv::spirv::{Op, Word};
use std::collections::HashMap;

const HEADER_WORDS: usize = 5;

pub(crate) fn id_at(instruction: &Instruction, index: usize) -> Option<Word> {
    instruction.operands.get(index)?.id_ref_any()
}

pub(crate) fn literal_at(instruction: &Instruction, index: usize) -> Option<u32> {
    match *instruction.operands.get(index)? {
        Operand::LiteralBit32(value) => Some(value),
        Operand::LiteralBit64(value) => value.try_into().ok(),
        _ => None,
    }
}

pub(crate) fn opcode(instruction: &[u32]) -> Option<Op> {
    Op::from_u32(instruction[0] & 0xFFFF)
}

/// Each whole instruction of a module, with its word offset.
pub(crate) fn instructions(words: &[u32]) -> impl Iterator<Item = (usize, &[u32])> {
    let mut next = HEADER_WORDS;
    std::iter::from_fn(move || {
        let start = next;
        next += (words.get(start)? >> 16).max(1) as usize;
        Some((start, words.get(start..next)?))
    })
}

/// The module's global declarations, ending with the one at word offset `last`. Decoration groups
/// are replaced by the decorations that they stand for.
pub(crate) fn declarations(words: &[u32], last: usize) -> Result<dr::Module, String> {
    let mut kept = words.get(..HEADER_WORDS).ok_or("the module is truncated")?.to_vec();
    for (_, instruction) in instructions(words).take_while(|&(offset, _)| offset <= last) {
        use Op::*;
        match opcode(instruction) {
            Some(Function) => break,
            // rspirv refuses strings that are not UTF-8, and no type depends on a string.
            Some(Source | SourceContinued | String | Name | MemberName | EntryPoint) => {}
            Some(ExtInst | ExtInstWithForwardRefsKHR | DecorateString | MemberDecorateString) => {}
            _ => kept.extend(instruction),
        }
    }
    let mut module = dr::load_words(kept).map_err(|error| error.to_string())?;
    module.annotations = without_groups(&module.annotations);
    Ok(module)
}

fn without_groups(annotations: &[Instruction]) -> Vec<Instruction> {
    let is_direct =
        |note: &&Instruction| matches!(note.class.opcode, Op::Decorate | Op::MemberDecorate);
    let mut direct: Vec<_> = annotations.iter().filter(is_direct).cloned().collect();
    let mut by_target = HashMap::<_, Vec<_>>::new();
    for annotation in annotations.iter().filter(is_direct) {
        by_target.entry(id_at(annotation, 0)).or_default().push(&annotation.operands[1..]);
    }
    for annotation in annotations {
        let (op, target_words) = match annotation.class.opcode {
            Op::GroupDecorate => (Op::Decorate, 1),
            Op::GroupMemberDecorate => (Op::MemberDecorate, 2),
            _ => continue,
        };
        for &decoration in by_target.get(&id_at(annotation, 0)).into_iter().flatten() {
            let apply = |target| Instruction::new(op, None, None, [target, decoration].concat());
            direct.extend(annotation.operands[1..].chunks(target_words).map(apply));
        }
    }
    direct
}
