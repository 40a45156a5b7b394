//! Bytes to words, and words to instructions, in place.

mod grammar;
mod header;
mod instruction;
pub(crate) mod opcode;
mod site;

pub(crate) use grammar::{CORE, Form, GRAMMAR, Group, grammar_of};
pub(crate) use header::{HEADER_WORDS, Header, words};
pub(crate) use instruction::{Instruction, Instructions, name_words, string_bytes, text};
pub(crate) use site::Site;
