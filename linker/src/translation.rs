//! What only a frontend needs: to fill the tables and lay out blocks as it reads them, and to finish
//! the result. None of it keeps the IR's invariants by itself, so `glspv` does not re-export it.
//! The traits cannot be imported through `glspv`, so its documentation leaves their impls out too.

use crate::ceiling::Budget;
use crate::ir::{
    Builder, Constant, Declarations, EntryPoint, Executable, FunctionData, Literal, Name, Names,
    Op, Recipe, Span, Type, Types, Value,
};

pub use crate::ir::types::StructDraft;
pub use crate::ir::validate::Validator;
pub use crate::passes::finish::finish_translation;

/// Nearly every name has at most this many bytes. A copy of a fixed size takes no loop and no call.
pub const SHORT_NAME: usize = 32;

/// A buffer of names whose text has been gathered already.
#[inline]
pub fn names_of(text: String) -> Names {
    Names(text)
}

/// The name in these `bytes` of a buffer.
#[inline]
pub fn name_at(bytes: Span) -> Name {
    Name(bytes)
}

/// A copy of `declarations` with room for names of this many bytes in all.
pub fn clone_with_room(declarations: &Declarations, name_bytes: usize) -> Declarations {
    let Declarations { names, types, constants, variables } = declarations;
    let mut text = String::with_capacity(name_bytes.max(names.0.len()));
    text.push_str(&names.0);
    Declarations {
        names: Names(text),
        types: types.clone(),
        constants: constants.clone(),
        variables: variables.clone(),
    }
}

/// An executable that has no functions yet.
#[inline]
pub fn new_executable(declarations: Declarations, entry: EntryPoint, name: Name) -> Executable {
    Executable::new(declarations, entry, name)
}

/// A builder for a function that is not yet part of an executable.
#[inline]
pub fn new_builder<'a>(
    declarations: &'a mut Declarations,
    function: &'a mut FunctionData,
    growth: &'a mut Budget,
) -> Builder<'a> {
    Builder::new(declarations, function, growth)
}

/// Adding constants as a module declares them. They are interned only when code is translated.
pub trait DeclaringConstants {
    /// Makes room in an empty table.
    fn reserve(&mut self, constants: usize, parts: usize);

    /// Adds a constant without looking for an equal one.
    fn declare(&mut self, ty: Type, literal: Literal<'_>) -> Constant;

    /// Adds a composite of `parts`, unless those do not fit `ty`. It is a specialization constant if
    /// any of them is.
    fn compose<E>(
        &mut self,
        types: &Types,
        ty: Type,
        parts: impl ExactSizeIterator<Item = Result<Constant, E>>,
    ) -> Result<Option<Constant>, E>;

    /// Adds a specialization constant that now has the same type and value as `value`.
    fn add_specialized(&mut self, value: Constant, recipe: Recipe) -> Constant;
}

/// Adding types as a module declares them.
pub trait DeclaringTypes {
    /// Makes room in an empty table.
    fn reserve(&mut self, aggregates: usize, members: usize);

    /// Starts a struct whose members are made one at a time.
    fn draft_struct(&mut self) -> StructDraft<'_>;
}

/// Access to the tables that a function's blocks and instructions share.
pub trait Assembling {
    /// How many instructions have been laid out, in all blocks.
    fn position(&self) -> usize;

    /// The body of a block that was opened at `start`, and ends here.
    fn body_since(&self, start: usize) -> Span;

    /// Starts on the operands of an instruction, for [`Assembling::emit_pushed`].
    fn start_operands(&self) -> usize;

    /// Adds an operand. Only instructions without operands may be emitted in between.
    fn push_operand(&mut self, operand: Value);

    /// Emits an instruction with the operands that have been pushed since `start`.
    fn emit_pushed(&mut self, op: Op, ty: Type, start: usize) -> Value;
}

#[doc(hidden)]
impl Assembling for Builder<'_> {
    #[inline]
    fn position(&self) -> usize {
        self.function.schedule.len()
    }

    #[inline]
    fn body_since(&self, start: usize) -> Span {
        if start == self.position() {
            Span::default()
        } else {
            Span::between(start, self.position())
        }
    }

    #[inline]
    fn start_operands(&self) -> usize {
        self.function.operands.len()
    }

    #[inline]
    fn push_operand(&mut self, operand: Value) {
        self.function.operands.push(operand);
    }

    #[inline]
    fn emit_pushed(&mut self, op: Op, ty: Type, start: usize) -> Value {
        self.emit_pooled(op, ty, start)
    }
}
