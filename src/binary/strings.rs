//! Literal strings, read where they lie.

use rspirv::spirv::Op;
use std::borrow::Cow;
use std::ops::Range;

/// The words that hold the string of the `OpName`, `OpMemberName` or `OpString` at `offset`. That
/// instruction's length must have been checked.
#[inline]
pub(crate) fn name_words(module: &[u32], offset: u32) -> Range<usize> {
    let (first, offset) = (module[offset as usize], offset as usize);
    let is_of_member = first as u16 == Op::MemberName as u16;
    offset + 2 + usize::from(is_of_member)..offset + (first as usize >> 16)
}

/// The bytes of the string at the start of `words`, up to its terminator.
#[inline]
pub(crate) fn string_bytes(words: &[u32]) -> &[u8] {
    const _: () =
        assert!(cfg!(target_endian = "little"), "strings are read in place, low byte first");
    let bytes: &[u8] = bytemuck::cast_slice(words);
    for (index, &word) in words.iter().enumerate() {
        let zero_bytes = word.wrapping_sub(0x0101_0101) & !word & 0x8080_8080;
        if zero_bytes != 0 {
            return &bytes[..index * 4 + zero_bytes.trailing_zeros() as usize / 8];
        }
    }
    bytes
}

/// `bytes` as text, with U+FFFD for what is not UTF-8.
#[inline]
pub(crate) fn text(bytes: &[u8]) -> Cow<'_, str> {
    // The strict check is about three times as fast, and nearly always enough.
    str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed)
}
