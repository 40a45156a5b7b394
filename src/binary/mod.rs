//! Bytes to words, and words to instructions, in place.

mod grammar;
mod header;
mod instruction;
mod site;
mod strings;

pub(crate) use grammar::{CORE, Form, GRAMMAR, Group, Pointers, grammar_of};
pub(crate) use header::{HEADER_WORDS, Header, words};
pub(crate) use instruction::{Instruction, Instructions};
pub(crate) use site::Site;
pub(crate) use strings::{name_words, string_bytes, text};
