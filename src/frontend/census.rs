//! A quick hop over what comes before the functions, so that every table is allocated once.

use crate::binary::{GRAMMAR, Group, HEADER_WORDS};
use rspirv::spirv::Op;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Census {
    /// For each group: its instructions in the high half, and their words in the low.
    totals: [u64; Group::Unknown as usize + 1],
    /// The offset of the first function, or the module's end.
    pub functions_start: u32,
}

impl Census {
    /// Counts up to the first function, or to a wrong length, which the pass that follows reports.
    #[inline]
    pub fn take(&mut self, words: &[u32]) {
        let (grammar, mut offset) = (&*GRAMMAR, HEADER_WORDS);
        self.functions_start = words.len() as u32;
        while let Some(&first) = words.get(offset) {
            if first as u16 == Op::Function as u16 {
                self.functions_start = offset as u32;
                break;
            }
            if first >> 16 == 0 {
                break;
            }
            self.totals[grammar.form(first as u16).group as usize] +=
                1 << 32 | u64::from(first >> 16);
            offset += first as usize >> 16;
        }
    }

    pub fn count(&self, group: Group) -> usize {
        (self.totals[group as usize] >> 32) as usize
    }

    /// The group's operand words, without the first `fixed` of each instruction.
    pub fn words_after(&self, group: Group, fixed: usize) -> usize {
        (self.totals[group as usize] as u32 as usize)
            .saturating_sub((1 + fixed) * self.count(group))
    }
}
