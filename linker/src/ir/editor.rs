//! Rewriting a function's blocks in one sweep.

use crate::ceiling::Budget;
use crate::diagnostic::Fault;
use crate::ir::{Block, Builder, Declarations, FunctionData, Handle, Span, Value};
use std::ops::{Deref, DerefMut};

/// What becomes of an instruction. Those that a pass emits while it decides come before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    Keep,
    Remove,
    /// Remove it, and let its users use this value.
    Replace(Value),
}

/// A [`Builder`] that lays out a function's blocks anew.
///
/// Instructions keep their handles, and a pass sees their old operands: replacements take effect at
/// the end, also in the instructions that the pass has emitted.
#[derive(Debug)]
pub struct Editor<'a> {
    builder: Builder<'a>,
    replacements: Replacements,
}

impl<'a> Editor<'a> {
    pub(crate) fn new(
        declarations: &'a mut Declarations,
        function: &'a mut FunctionData,
        growth: &'a mut Budget,
    ) -> Self {
        Editor {
            builder: Builder::new(declarations, function, growth),
            replacements: Replacements::default(),
        }
    }

    /// Edits every instruction.
    pub fn rewrite(
        self,
        mut edit: impl FnMut(&mut Self, Value) -> Result<Edit, Fault>,
    ) -> Result<(), Fault> {
        let blocks = self.function.blocks.handles();
        self.rewrite_blocks(blocks, |editor, _, body| editor.edit_all(body, &mut edit))
    }

    /// Lets `lay_out` build each of `blocks` from its old body. Any other block must be empty.
    pub fn rewrite_blocks(
        mut self,
        blocks: impl IntoIterator<Item = Block>,
        mut lay_out: impl FnMut(&mut Self, Block, &[Value]) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let room = Vec::with_capacity(self.function.schedule.len());
        let old = std::mem::replace(&mut self.function.schedule, room);
        for block in blocks {
            let (start, data) = (self.function.schedule.len(), self.function.blocks[block]);
            self.word_offset = data.word_offset;
            lay_out(&mut self, block, &old[data.body.range()])?;
            let end = self.function.schedule.len();
            self.function.blocks[block].body =
                if start == end { Span::default() } else { Span::between(start, end) };
        }
        self.replacements.apply(self.builder.function);
        Ok(())
    }

    /// Applies `edit` to each of `body`, within [`Editor::rewrite_blocks`].
    pub fn edit_all(
        &mut self,
        body: &[Value],
        mut edit: impl FnMut(&mut Self, Value) -> Result<Edit, Fault>,
    ) -> Result<(), Fault> {
        for &value in body {
            let word_offset = self.function.instructions[value].word_offset;
            self.word_offset = word_offset;
            match edit(self, value).map_err(|fault| fault.at(word_offset))? {
                Edit::Keep => self.function.schedule.push(value),
                Edit::Remove => {}
                Edit::Replace(new) => {
                    self.replacements.make_room(self.builder.function.instructions.len());
                    self.replacements.set(value, new);
                }
            }
            self.qualifiers = Default::default();
        }
        Ok(())
    }

    /// What `value` has been replaced with so far.
    pub fn resolve(&mut self, value: Value) -> Value {
        self.replacements.resolve(value)
    }

    /// A copy of an instruction's operands.
    pub fn operands_of(&self, value: Value) -> smallvec::SmallVec<[Value; 8]> {
        smallvec::SmallVec::from_slice(self.function.operands(value))
    }

    pub fn set_operand(&mut self, value: Value, position: usize, operand: Value) {
        let start = self.function.instructions[value].operands.start as usize;
        self.function.operands[start + position] = operand;
    }
}

impl<'a> Deref for Editor<'a> {
    type Target = Builder<'a>;

    fn deref(&self) -> &Builder<'a> {
        &self.builder
    }
}

impl DerefMut for Editor<'_> {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.builder
    }
}

/// Values that stand for others.
#[derive(Debug, Default)]
pub(crate) struct Replacements(Vec<Option<Value>>);

impl Replacements {
    /// Sizes the table at its first use, so that a pass which replaces nothing pays nothing.
    fn make_room(&mut self, values: usize) {
        if self.0.is_empty() {
            self.0 = vec![None; values];
        }
    }

    pub fn set(&mut self, old: Value, new: Value) {
        if self.0.len() <= old.index() {
            self.0.resize(old.index() + 1, None);
        }
        let new = self.resolve(new);
        self.0[old.index()] = Some(new).filter(|&new| new != old);
    }

    pub fn resolve(&mut self, value: Value) -> Value {
        let next = |value: &Value| *self.0.get(value.index())?;
        let end = std::iter::successors(Some(value), next).last().unwrap_or(value);
        let mut link = value;
        while link != end {
            link = self.0[link.index()].replace(end).unwrap_or(end);
        }
        end
    }

    pub fn apply(&mut self, function: &mut FunctionData) {
        if !self.0.is_empty() {
            let exits =
                function.blocks.values_mut().iter_mut().filter_map(|block| block.exit.operand());
            function
                .operands
                .iter_mut()
                .chain(exits)
                .for_each(|value| *value = self.resolve(*value));
        }
    }
}
