//! Rewriting a function's blocks in one sweep.

use super::{Replacements, Splits};
use crate::ceiling::Budget;
use crate::diagnostic::Fault;
use crate::ir::assembling::Assembling;
use crate::ir::{Block, Builder, Declarations, FunctionData, Value};
use std::ops::{Deref, DerefMut};

/// What becomes of an instruction. Those that a pass emits while it decides come before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edit {
    /// Leave it where it is.
    Keep,
    /// Remove it. Nothing may use its result.
    Remove,
    /// Remove it, and let its users use this value.
    Replace(Value),
}

/// A [`Builder`] that lays out a function's blocks anew. [`Executable::editor`](crate::ir::Executable::editor) gives one.
///
/// Emit only within [`Editor::rewrite`] or [`Editor::rewrite_blocks`], as no block is open outside
/// them; and split or redirect blocks only outside them.
///
/// Instructions keep their handles, and a pass sees their old operands: replacements take effect at
/// the end, also in the instructions that the pass has emitted.
///
/// ```
/// # use glspv_linker as glspv;
/// use glspv::ir::{Alu, Edit, Executable, Op, Type};
///
/// let mut stage: Executable = "
///     compute main work_group_size(1, 1, 1)
///     shared @n: uint
///     function main() -> void {
///     entry:
///       %n: &shared uint = variable @n
///       %old: uint = load %n
///       %new: uint = i_mul %old, 2u
///       store %n, %new
///       return
///     }"
/// .parse()?;
/// // Doubles by adding.
/// stage.entry_editor().rewrite(|editor, value| {
///     Ok(match (editor.function.op(value), &editor.operands_of(value)[..]) {
///         (Some(Op::Alu(Alu::IMul)), &[x, factor]) if editor.known(factor) == Some(2) => {
///             Edit::Replace(editor.emit(Op::Alu(Alu::IAdd), Type::U32, &[x, x]))
///         }
///         _ => Edit::Keep,
///     })
/// })?;
/// stage.validate()?;
/// assert!(stage.to_string().contains("i_add %1, %1"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Editor<'a> {
    builder: Builder<'a>,
    replacements: Replacements,
    /// The block that is being laid out, and where its body starts in the schedule.
    pub(super) open: (Block, usize),
    pub(super) splits: Splits,
}

impl<'a> Editor<'a> {
    pub(crate) fn new(
        declarations: &'a mut Declarations,
        function: &'a mut FunctionData,
        growth: &'a mut Budget,
    ) -> Self {
        Editor {
            open: (function.entry, 0),
            splits: Splits::default(),
            builder: Builder::new(declarations, function, growth),
            replacements: Replacements::default(),
        }
    }

    /// Calls `edit` on every instruction, block by block in the order of their handles.
    pub fn rewrite(
        self,
        mut edit: impl FnMut(&mut Self, Value) -> Result<Edit, Fault>,
    ) -> Result<(), Fault> {
        let blocks = self.function.blocks.handles();
        self.rewrite_blocks(blocks, |editor, _, body| editor.edit_all(body, &mut edit))
    }

    /// Lets `lay_out` build each of `blocks` from its old body, which [`Editor::edit_all`] can keep.
    ///
    /// `blocks` must have every block that holds instructions, as the old bodies are gone afterwards.
    pub fn rewrite_blocks(
        mut self,
        blocks: impl IntoIterator<Item = Block>,
        mut lay_out: impl FnMut(&mut Self, Block, &[Value]) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let room = Vec::with_capacity(self.function.schedule.len() + 32);
        let old = std::mem::replace(&mut self.function.schedule, room);
        for block in blocks {
            let data = self.function.blocks[block];
            self.word_offset = data.word_offset;
            self.open = (block, self.function.schedule.len());
            lay_out(&mut self, block, &old[data.body.range()])?;
            self.close_block();
        }
        self.splits.update_phis(self.builder.function);
        self.replacements.apply(self.builder.function);
        Ok(())
    }

    /// The block that new instructions go to. After a new construct it is that construct's merge
    /// block, which has the exit of the block that is being laid out.
    pub fn block(&self) -> Block {
        self.open.0
    }

    /// Gives the open block the instructions that have been emitted since it was opened.
    pub(super) fn close_block(&mut self) {
        let (block, start) = self.open;
        self.function.blocks[block].body = self.body_since(start);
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
            let before = (self.function.instructions.len(), self.growth.spent());
            let mut edit = edit(self, value);
            if self.function.instructions.len() > before.0 + 1 {
                edit = edit.and_then(|edit| self.pay_since(before).map(|()| edit));
            }
            match edit.map_err(|fault| fault.at(word_offset))? {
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

    /// Pays for what one instruction has grown into, unless the pass has done so itself.
    fn pay_since(&mut self, (instructions, spent): (usize, u64)) -> Result<(), Fault> {
        let added = (self.function.instructions.len() - instructions) as u64;
        let paid = self.growth.spent() - spent + 1;
        if added > paid { self.growth.spend(added - paid) } else { Ok(()) }
    }

    /// What `value` has been replaced with so far.
    pub fn resolve(&mut self, value: Value) -> Value {
        self.replacements.resolve(value)
    }

    /// A copy of an instruction's operands.
    pub fn operands_of(&self, value: Value) -> smallvec::SmallVec<[Value; 8]> {
        smallvec::SmallVec::from_slice(self.function.operands(value))
    }

    /// Changes operand `position` of the instruction `value`.
    pub fn set_operand(&mut self, value: Value, position: usize, operand: Value) {
        self.function.set_operand(value, position, operand);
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
