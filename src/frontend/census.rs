//! A quick hop over what comes before the functions, so that every table is allocated once.

use crate::binary::{Group, HEADER_WORDS, Instructions};
use glspv_linker::diagnostic::Fault;
use rspirv::spirv::Op;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Census {
    /// For each group: its instructions, and their operand words.
    totals: [(u32, u32); Group::Unknown as usize + 1],
    /// The offset of the first function, or the module's end.
    pub functions_start: u32,
}

impl Census {
    pub fn take(words: &[u32]) -> Result<Census, Fault> {
        let mut census = Census { functions_start: words.len() as u32, ..Census::default() };
        let mut instructions = Instructions::new(words, HEADER_WORDS as u32..words.len() as u32);
        while let Some(instruction) = instructions.next()? {
            if instruction.op() == Op::Function {
                census.functions_start = instruction.offset;
                break;
            }
            let (count, operands) = &mut census.totals[instruction.form.group as usize];
            *count += 1;
            *operands += instruction.operands.len() as u32;
        }
        Ok(census)
    }

    pub fn count(&self, group: Group) -> usize {
        self.totals[group as usize].0 as usize
    }

    /// The group's operand words, without the first `fixed` of each instruction.
    pub fn words_after(&self, group: Group, fixed: usize) -> usize {
        self.totals[group as usize].1 as usize - fixed * self.count(group)
    }
}
