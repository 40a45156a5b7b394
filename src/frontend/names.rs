//! Copying a module's names. They are checked all at once, which is much quicker than one by one.

use crate::binary::{string_bytes, text};
use glspv_linker::ir::{Name, Names, Span};

pub(super) struct NameCopier {
    bytes: Vec<u8>,
    /// Whether each name is made valid text as it is copied.
    mends: bool,
}

impl NameCopier {
    pub fn new(capacity: usize, mends: bool) -> Self {
        NameCopier { bytes: Vec::with_capacity(capacity), mends }
    }

    /// Copies the string that fills `words`.
    #[inline]
    pub fn copy(&mut self, words: &[u32]) -> Name {
        let start = self.bytes.len();
        if self.mends {
            self.bytes.extend_from_slice(text(string_bytes(words)).as_bytes());
        } else {
            let bytes: &[u8] = bytemuck::cast_slice(words);
            let padding = words.last().map_or(0, |last| last.leading_zeros() as usize / 8);
            self.bytes.extend_from_slice(&bytes[..bytes.len() - padding]);
        }
        let name = Name::from(Span::between(start, self.bytes.len()));
        // This keeps two broken names from making one whole character.
        self.bytes.push(b' ');
        name
    }

    /// The names, unless one needs mending: it is not UTF-8, or it ends before its last word.
    pub fn finish(self) -> Option<Names> {
        let has_zero = self.bytes.iter().fold(false, |found, &byte| found | (byte == 0));
        String::from_utf8(self.bytes).ok().filter(|_| !has_zero).map(Names::from)
    }
}
