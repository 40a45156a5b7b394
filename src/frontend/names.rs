//! Copying a module's names. They are checked all at once, which is much quicker than one by one.

use crate::binary::{name_words, string_bytes, text};
use glspv_linker::ir::{Name, Names, Span};
use glspv_linker::translation::{SHORT_NAME, name_at, names_of};

/// Text is checked quickest in whole blocks of this size.
const BLOCK: usize = 16;

pub(super) struct NameCopier<'a> {
    module: &'a [u32],
    bytes: Vec<u8>,
    /// Whether each name is made valid text as it is copied.
    repairs: bool,
}

impl<'a> NameCopier<'a> {
    /// A copier with room for names of this many `words`.
    #[inline]
    pub fn new(module: &'a [u32], words: usize, repairs: bool) -> Self {
        let capacity = if words == 0 { 0 } else { 4 * words + SHORT_NAME + BLOCK };
        NameCopier { module, bytes: Vec::with_capacity(capacity), repairs }
    }

    /// Copies the string of the instruction at `offset`.
    pub fn copy(&mut self, offset: u32) -> Name {
        let (start, range) = (self.bytes.len(), name_words(self.module, offset));
        let padding = self.module[range.end - 1].leading_zeros() as usize / 8;
        let rest: &[u8] = bytemuck::cast_slice(&self.module[range.start..]);
        let mut length = 4 * range.len() - padding;
        // A space follows each name, or two names with broken UTF-8 could join into a valid
        // character.
        match rest.first_chunk::<SHORT_NAME>() {
            Some(chunk) if length < SHORT_NAME && !self.repairs => {
                self.bytes.extend_from_slice(chunk);
                self.bytes[start + length] = b' ';
                self.bytes.truncate(start + length + 1);
            }
            _ => length = self.copy_slowly(&self.module[range], length),
        }
        name_at(Span::between(start, start + length))
    }

    #[cold]
    fn copy_slowly(&mut self, words: &[u32], length: usize) -> usize {
        let repaired = self.repairs.then(|| text(string_bytes(words)));
        let bytes =
            repaired.as_deref().map_or(&bytemuck::cast_slice(words)[..length], str::as_bytes);
        self.bytes.extend(bytes.iter().chain(b" "));
        bytes.len()
    }

    /// The names, unless one needs repair: it is not UTF-8, or it ends before its last word.
    #[inline]
    pub fn finish(mut self) -> Option<Names> {
        if self.bytes.is_empty() {
            return Some(Names::default());
        }
        // The padding lets the last name be read as a whole chunk of `SHORT_NAME` bytes, like the
        // others.
        self.bytes.extend_from_slice(&[b' '; SHORT_NAME + BLOCK]);
        self.bytes.truncate(self.bytes.len() / BLOCK * BLOCK);
        let has_zero = |block: &[u8; BLOCK]| block.iter().fold(false, |any, &b| any | (b == 0));
        let is_whole = !self.bytes.as_chunks().0.iter().any(has_zero);
        String::from_utf8(self.bytes).ok().filter(|_| is_whole).map(names_of)
    }
}
