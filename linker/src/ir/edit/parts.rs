//! Making and taking apart composites without an instruction, where they are constants or constructs.

use crate::diagnostic::Fault;
use crate::ir::{Builder, Literal, Op, Type, Value};

impl Builder<'_> {
    /// The constant scalar or vector of type `ty` that has `bits` in each component.
    pub fn splat(&mut self, ty: Type, bits: u64) -> Value {
        let Some(shape) = ty.shape() else { return self.constant(ty, Literal::Undefined) };
        let literal = Literal::Scalar(shape.scalar.truncate(bits));
        let one = self.declarations.constants.add(Type::vector(shape.scalar, 1), literal);
        match shape.rows {
            1 => one.into(),
            rows => self.constant(ty, Literal::Composite(&[one; 4][..rows.into()])),
        }
    }

    /// Like [`Builder::extract`], but it also looks into a constant, and into a vector or matrix
    /// that is constructed from its parts.
    pub fn part(&mut self, whole: Value, index: u32) -> Result<Value, Fault> {
        let (ty, declarations) = (self.type_of(whole), &mut *self.declarations);
        let constants = &mut declarations.constants;
        let found = match whole.as_constant() {
            Some(constant) if constants.recipe(constant).is_some() => None,
            Some(constant) => constants.part(&declarations.types, constant, index).map(Value::from),
            None => {
                let parts = self.function.operands(whole);
                let has_each = self.function.op(whole) == Some(Op::Construct)
                    && parts.len() == declarations.types.child_count(ty) as usize;
                parts.get(index as usize).copied().filter(|_| has_each)
            }
        };
        found.map_or_else(|| self.extract(whole, index), Ok)
    }
}
