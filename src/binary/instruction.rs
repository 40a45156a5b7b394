//! Instructions, read where they lie.

use super::grammar::{Form, GRAMMAR, Grammar};
use super::site::Site;
use glspv_linker::diagnostic::{Code, Fault};
use rspirv::spirv::Op;
use std::borrow::Cow;
use std::ops::Range;

/// An instruction that has as many operand words as the grammar requires, so those can be indexed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Instruction<'a> {
    pub form: &'static Form,
    /// The words after the first, with the result type and result id among them.
    pub operands: &'a [u32],
    pub site: Site,
}

impl std::ops::Deref for Instruction<'_> {
    type Target = Site;

    #[inline(always)]
    fn deref(&self) -> &Site {
        &self.site
    }
}

impl Instruction<'_> {
    #[inline]
    pub fn op(&self) -> Op {
        self.form.op
    }

    /// Whether operand word `position` is an id that the instruction uses, and not a literal.
    #[inline]
    pub fn uses_id_at(&self, position: usize) -> bool {
        self.form.ids >> position.min(15) & 1 != 0
    }

    /// The capabilities of which a module must declare one to use the instruction.
    pub fn enabling_capabilities(&self) -> &'static [rspirv::spirv::Capability] {
        super::grammar_of(self.op()).capabilities
    }
}

/// Where the string is of the `OpName`, `OpMemberName` or `OpString` at `offset`, which has been read before.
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

/// The instructions in a range of a module's words.
#[derive(Clone)]
pub(crate) struct Instructions<'a> {
    /// The module, up to the end of the range.
    words: &'a [u32],
    next: usize,
    grammar: &'static Grammar,
}

impl<'a> Instructions<'a> {
    #[inline]
    pub fn new(module: &'a [u32], range: Range<u32>) -> Self {
        let (words, next) = (&module[..range.end as usize], range.start as usize);
        Instructions { words, next, grammar: &GRAMMAR }
    }

    /// The instruction at `offset`.
    #[inline]
    pub fn at(module: &'a [u32], offset: u32) -> Result<Instruction<'a>, Fault> {
        let next = Instructions::new(module, offset..module.len() as u32).next()?;
        next.ok_or_else(|| Code::Malformed.error("the module is truncated").at(offset))
    }

    /// The next instruction, for a caller that matches its operands against those that it expects,
    /// and otherwise calls [`Instructions::at`]. It gives none if the length is impossible, which
    /// [`Instructions::next`] then reports.
    #[inline(always)]
    pub fn peek(&self) -> Option<(Site, &'a [u32])> {
        let &first = self.words.get(self.next)?;
        let operands = self.words[self.next + 1..].get(..(first as usize >> 16).wrapping_sub(1))?;
        Some((Site { opcode: first as u16, offset: self.next as u32 }, operands))
    }

    /// Moves past the instruction that [`Instructions::peek`] gave with these `operands`.
    #[inline(always)]
    pub fn pass(&mut self, operands: &[u32]) {
        self.next += 1 + operands.len();
    }

    /// The offset of the next instruction.
    #[inline]
    pub fn offset(&self) -> u32 {
        self.next as u32
    }

    #[inline(always)]
    pub fn next(&mut self) -> Result<Option<Instruction<'a>>, Fault> {
        let offset = self.next;
        let Some(&first) = self.words.get(offset) else { return Ok(None) };
        let (form, count) = (self.grammar.form(first as u16), first as usize >> 16);
        match self.words.get(offset + 1..offset + count) {
            Some(operands) if form.takes(count as u32) => {
                self.next = offset + count;
                let site = Site { opcode: first as u16, offset: offset as u32 };
                Ok(Some(Instruction { form, operands, site }))
            }
            _ => Err(bad_length(form, count, self.words.len() - offset, offset as u32)),
        }
    }

    /// The words that are left.
    #[inline(always)]
    pub fn rest(&self) -> &'a [u32] {
        &self.words[self.next..]
    }

    /// Moves on to where `rest` is all that is left.
    #[inline(always)]
    pub fn skip_to(&mut self, rest: &[u32]) {
        self.next = self.words.len() - rest.len();
    }
}

#[cold]
fn bad_length(form: &Form, words: usize, left: usize, offset: u32) -> Fault {
    let name = match form.is_known() {
        false => "an instruction".to_owned(),
        true => format!("`Op{:?}`", form.op),
    };
    let least = usize::from(form.least);
    let message = if words > left {
        format!("the module is truncated: {name} has {words} words, but {left} are left")
    } else if words < least {
        format!("{name} has {words} words, but needs at least {least}")
    } else {
        format!(
            "{name} has {words} words, but takes at most {}",
            least + usize::from(form.optional)
        )
    };
    Code::Malformed.error(message).at(offset)
}
