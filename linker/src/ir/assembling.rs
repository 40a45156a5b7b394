//! Filling the IR's tables in the order of a module, as a frontend or the parser does. Nothing here
//! keeps the IR's invariants by itself.

use super::types::StructDraft;
use super::{Builder, Constant, Literal, Op, Recipe, Span, Type, Types, Value};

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
