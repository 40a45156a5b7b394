//! A quick hop up to the functions, so that every table is allocated once.

use crate::binary::{GRAMMAR, Group, opcode};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Census {
    pub annotations: u32,
    /// The types that have an entry in the table of types.
    pub aggregates: u32,
    pub members: u32,
    pub constants: u32,
    /// Those of all composite constants.
    pub parts: u32,
    pub variables: u32,
    /// The offset of the first function, or the module's end.
    pub functions_start: u32,
}

impl Census {
    /// Counts from `start` up to the first function, or to a wrong length, which the pass that follows reports.
    #[inline(never)]
    pub fn take(words: &[u32], start: u32) -> Census {
        // For each group: its instructions in the high half, and their words in the low.
        let mut totals = [0_u64; Group::Unknown as usize + 1];
        let (grammar, mut offset) = (&*GRAMMAR, start as usize);
        let functions_start = loop {
            match words.get(offset).map(|&first| (first as u16, first >> 16)) {
                Some((opcode::FUNCTION, _)) => break offset,
                None | Some((_, 0)) => break words.len(),
                Some((opcode, length)) => {
                    totals[grammar.form(opcode).group as usize] += 1 << 32 | u64::from(length);
                    offset += length as usize;
                }
            }
        };
        let count = |group: Group| (totals[group as usize] >> 32) as u32;
        let words_after = |group: Group, fixed: u32| {
            (totals[group as usize] as u32).saturating_sub(fixed * count(group))
        };
        Census {
            annotations: count(Group::Annotation),
            aggregates: count(Group::Struct) + count(Group::InternedType),
            members: words_after(Group::Struct, 2),
            constants: count(Group::Constant) + count(Group::CompositeConstant),
            parts: words_after(Group::CompositeConstant, 3),
            variables: count(Group::Variable),
            functions_start: functions_start as u32,
        }
    }
}
