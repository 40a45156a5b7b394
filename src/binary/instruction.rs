//! Instructions, read where they lie.

use super::grammar::{Form, GRAMMAR, Grammar, Group};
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
    /// In words from the start of the module.
    pub offset: u32,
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

    /// An error that reads "`OpName` `complaint`".
    #[cold]
    pub fn error(&self, code: Code, complaint: impl std::fmt::Display) -> Fault {
        code.error(format!("`Op{:?}` {complaint}", self.op())).at(self.offset)
    }

    #[cold]
    pub fn malformed(&self, complaint: impl std::fmt::Display) -> Fault {
        self.error(Code::Malformed, complaint)
    }

    /// The error for an operand that is not what it should be.
    #[cold]
    #[inline(never)]
    pub fn misuses(&self, id: u32, wanted: &str) -> Fault {
        self.malformed(format_args!("uses %{id}, which is not {wanted}"))
    }

    #[cold]
    #[inline(never)]
    fn unknown(&self, what: &str, value: u32) -> Fault {
        self.malformed(format_args!("has the unknown {what} {value}"))
    }

    /// Decodes `value` as an enumerant of the kind `what`.
    #[inline]
    pub fn enumerant<T>(
        &self,
        value: u32,
        what: &str,
        decode: impl Fn(u32) -> Option<T>,
    ) -> Result<T, Fault> {
        decode(value).ok_or_else(|| self.unknown(what, value))
    }

    /// The error for an instruction that glspv does not take here.
    #[cold]
    pub fn unexpected(&self, module: &[u32], place: &str) -> Fault {
        if self.form.group != Group::Unknown {
            return self.error(Code::Unsupported, format_args!("is not supported {place}"));
        }
        let opcode = module[self.offset as usize] & 0xFFFF;
        Code::Unsupported.error(format!("opcode {opcode} is unknown")).at(self.offset)
    }

    /// The string that starts at operand word `position`, and the words after it.
    #[inline]
    pub fn string(&self, position: usize) -> Result<(&[u8], &[u32]), Fault> {
        let words = &self.operands[position..];
        let bytes = string_bytes(words);
        let rest = words.get(bytes.len() / 4 + 1..);
        rest.map(|rest| (bytes, rest))
            .ok_or_else(|| self.malformed("has a string with no terminator"))
    }
}

/// The string of the `OpName`, `OpMemberName` or `OpString` at `offset`, which has been read before.
#[inline]
pub(crate) fn name_words(module: &[u32], offset: u32) -> &[u32] {
    let instruction = &module[offset as usize..];
    let is_of_member = instruction[0] as u16 == Op::MemberName as u16;
    &instruction[2 + usize::from(is_of_member)..instruction[0] as usize >> 16]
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
    rest: &'a [u32],
    end: u32,
    grammar: &'static Grammar,
}

impl<'a> Instructions<'a> {
    #[inline]
    pub fn new(module: &'a [u32], range: Range<u32>) -> Self {
        let rest = &module[range.start as usize..range.end as usize];
        Instructions { rest, end: range.end, grammar: &GRAMMAR }
    }

    /// The instruction at `offset`.
    pub fn at(module: &'a [u32], offset: u32) -> Result<Instruction<'a>, Fault> {
        let next = Instructions::new(module, offset..module.len() as u32).next()?;
        next.ok_or_else(|| Code::Malformed.error("the module is truncated").at(offset))
    }

    /// The offset of the next instruction.
    #[inline]
    pub fn offset(&self) -> u32 {
        self.end - self.rest.len() as u32
    }

    #[inline(always)]
    pub fn next(&mut self) -> Result<Option<Instruction<'a>>, Fault> {
        let Some((&first, after)) = self.rest.split_first() else { return Ok(None) };
        let (form, count) =
            (self.grammar.form(first as u16), (first as usize >> 16).wrapping_sub(1));
        match after.split_at_checked(count) {
            Some((operands, rest))
                if count.wrapping_sub(form.least.into()) <= form.optional.into() =>
            {
                let offset = self.offset();
                self.rest = rest;
                Ok(Some(Instruction { form, operands, offset }))
            }
            _ => Err(bad_length(form, first as usize >> 16, self.rest.len(), self.offset())),
        }
    }
}

#[cold]
fn bad_length(form: &Form, words: usize, left: usize, offset: u32) -> Fault {
    let name = match form.group {
        Group::Unknown => "an instruction".to_owned(),
        _ => format!("`Op{:?}`", form.op),
    };
    let least = usize::from(form.least) + 1;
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
