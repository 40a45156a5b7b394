//! Bytes to words, and words to instructions, in place.

mod grammar;
mod header;
mod instruction;
pub(crate) mod opcode;
mod site;

pub(crate) use grammar::{Form, GRAMMAR, Group, Pointer, grammar_of};
pub(crate) use header::{HEADER_WORDS, Header, words};
pub(crate) use instruction::{Instruction, Instructions, Step, name_words, string_bytes, text};
pub(crate) use site::Site;
