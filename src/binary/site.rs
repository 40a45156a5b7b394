//! An instruction's opcode and place, which are all that an error about it needs.

use super::grammar::GRAMMAR;
use super::strings::string_bytes;
use glspv_linker::diagnostic::{Code, Fault};
use std::fmt::Display;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Site {
    pub opcode: u16,
    /// In words from the start of the module.
    pub offset: u32,
}

impl Site {
    /// An error that reads "`OpName` `complaint`".
    #[cold]
    pub fn error(self, code: Code, complaint: impl Display) -> Fault {
        code.error(format!("`Op{:?}` {complaint}", GRAMMAR.form(self.opcode).op)).at(self.offset)
    }

    #[cold]
    pub fn malformed(self, complaint: impl Display) -> Fault {
        self.error(Code::Malformed, complaint)
    }

    /// The error for an operand that is not what it should be.
    #[cold]
    pub fn misuses(self, id: u32, wanted: &str) -> Fault {
        self.malformed(format_args!("uses %{id}, which is not {wanted}"))
    }

    /// The error for an instruction that glspv does not take here.
    #[cold]
    pub fn unexpected(self, place: &str) -> Fault {
        if GRAMMAR.form(self.opcode).is_known() {
            return self.error(Code::Unsupported, format_args!("is not supported {place}"));
        }
        Code::Unsupported.error(format!("opcode {} is unknown", self.opcode)).at(self.offset)
    }

    /// The string that `words` start with.
    #[inline]
    pub fn string(self, words: &[u32]) -> Result<&[u8], Fault> {
        let bytes = Some(string_bytes(words)).filter(|bytes| bytes.len() < 4 * words.len());
        bytes.ok_or_else(|| self.malformed("has a string with no terminator"))
    }

    /// Decodes `value` as an enumerant of the kind `what`.
    #[inline]
    pub fn enumerant<T>(
        self,
        value: u32,
        what: &str,
        decode: impl Fn(u32) -> Option<T>,
    ) -> Result<T, Fault> {
        decode(value).ok_or_else(|| self.unknown(what, value))
    }

    #[cold]
    fn unknown(self, what: &str, value: u32) -> Fault {
        self.malformed(format_args!("has the unknown {what} {value}"))
    }
}
