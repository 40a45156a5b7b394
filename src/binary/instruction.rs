//! Instructions, read where they lie.

use super::grammar::{Form, GRAMMAR, Grammar, Group};
use super::site::Site;
use glspv_linker::diagnostic::{Code, Fault};
use rspirv::spirv::Op;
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

    #[inline]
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

    /// The offset of the next instruction.
    #[inline]
    pub fn offset(&self) -> u32 {
        self.next as u32
    }

    /// The next instruction, or the error for one whose length is wrong.
    #[inline]
    pub fn next(&mut self) -> Result<Option<Instruction<'a>>, Fault> {
        match self.next_if(|_| true) {
            None if self.next < self.words.len() => {
                Err(bad_length(&self.words[self.next..], self.offset()))
            }
            next => Ok(next),
        }
    }

    /// The next instruction, if it is whole and of `group`.
    #[inline]
    pub fn next_in(&mut self, group: Group) -> Option<Instruction<'a>> {
        self.next_if(|form| form.group == group)
    }

    /// Whether the next instruction is of `group`.
    #[inline]
    pub fn is_at(&self, group: Group) -> bool {
        self.words
            .get(self.next)
            .is_some_and(|&first| self.grammar.form(first as u16).group == group)
    }

    #[inline]
    fn next_if(&mut self, is_wanted: impl Fn(&Form) -> bool) -> Option<Instruction<'a>> {
        let offset = self.next;
        let &first = self.words.get(offset)?;
        let (form, count) = (self.grammar.form(first as u16), first as usize >> 16);
        if !is_wanted(form) || !form.takes(count as u32) {
            return None;
        }
        let operands = self.words.get(offset + 1..offset + count)?;
        self.next = offset + count;
        Some(Instruction {
            form,
            operands,
            site: Site { opcode: first as u16, offset: offset as u32 },
        })
    }

    /// The words that are left.
    #[inline]
    pub fn rest(&self) -> &'a [u32] {
        &self.words[self.next..]
    }

    /// Moves on to where `rest` is all that is left.
    #[inline]
    pub fn skip_to(&mut self, rest: &[u32]) {
        self.next = self.words.len() - rest.len();
    }
}

#[cold]
fn bad_length(rest: &[u32], offset: u32) -> Fault {
    let (form, words, left) = (GRAMMAR.form(rest[0] as u16), rest[0] as usize >> 16, rest.len());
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
