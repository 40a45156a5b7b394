//! What only a frontend needs: to lay out blocks as it reads them, and to finish the result.

use crate::ir::{Builder, Op, Span, Type, Value};

pub use crate::ir::validate::Validator;
pub use crate::passes::finish::finish_translation;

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
