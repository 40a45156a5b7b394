//! The types and modes of the operations that lowering leaves in place of derefs.

use super::Validator;
use super::instructions::{is_interpolation_typed, is_numbers};
use crate::ir::*;
use crate::link::column_components;

const U32: Type = Type::U32;

impl Validator<'_> {
    /// `Some(true)` if `op`, which names a variable, suits it and has the right types.
    pub(super) fn is_lowered_typed(
        &self,
        op: Op,
        ty: Type,
        operands: &[Value],
        of: &[Type],
    ) -> Option<bool> {
        let mode = self.declarations.variables.get(op.variable()?)?.mode;
        let stores = |value: Type| is_numbers(value) && ty == Type::VOID;
        let is_atomic = |atomic, rest: &[Type]| {
            let stored = if ty == Type::VOID { *rest.last()? } else { ty };
            Some(self.is_atomic_typed(atomic, stored, ty, rest))
        };
        // Only an attribute has all of a `dvec4` in one location.
        let is_attribute = self.stage() == crate::Stage::Vertex && mode == Mode::Input;
        let fits_location = |value: Type| {
            let shape = value.shape().filter(|shape| !shape.is_matrix())?;
            let end =
                self.declarations.known(operands[2])?.checked_add(column_components(shape))?;
            Some(end <= if is_attribute { 8 } else { 4 })
        };
        Some(match (op, mode, of) {
            (Op::BlockLoad(_), _, [U32, U32]) => mode.is_block() && is_numbers(ty),
            (Op::BlockStore(_), Mode::StorageBlock, &[U32, U32, value]) => stores(value),
            (Op::BlockAtomic(_, atomic), Mode::StorageBlock, [U32, U32, rest @ ..])
            | (Op::SharedAtomic(_, atomic), Mode::Shared, [U32, rest @ ..]) => {
                is_atomic(atomic, rest)?
            }
            (Op::BlockSize(_), Mode::StorageBlock, [U32]) => ty == U32,
            (Op::UniformLoad(_), Mode::Uniform, [U32])
            | (Op::SharedLoad(_), Mode::Shared, [U32])
            | (Op::PrivateLoad(_), Mode::Private, [U32]) => is_numbers(ty),
            (Op::SharedStore(_), Mode::Shared, &[U32, value])
            | (Op::PrivateStore(_), Mode::Private, &[U32, value]) => stores(value),
            (Op::SamplerAt(_), Mode::Uniform, [U32]) => Unit::Samplers.counts(self.types().kind(ty)),
            (Op::ImageAt(_), Mode::Uniform, [U32]) => Unit::Images.counts(self.types().kind(ty)),
            (Op::CounterAtomic(_, atomic), Mode::AtomicCounter, [U32, U32, rest @ ..]) => {
                ty == U32 && is_atomic(atomic, rest)?
            }
            (Op::InputLoad(_, None), Mode::Input, [U32, U32, U32])
            | (Op::InputLoad(_, Some(_)), Mode::Input | Mode::SystemValue, [U32, U32, U32])
            // ARB_shader_ballot declares it as a uniform.
            | (Op::InputLoad(_, Some(BuiltIn::SubgroupSize)), Mode::Uniform, [U32, U32, U32])
            | (Op::OutputLoad(..), Mode::Output, [U32, U32, U32]) => fits_location(ty)?,
            (Op::InputInterpolate(at, ..), Mode::Input, [U32, U32, U32, rest @ ..]) => {
                fits_location(ty)? && is_interpolation_typed(at, ty, &operands[3..], rest)?
            }
            (Op::OutputStore(..), Mode::Output, &[U32, U32, U32, value]) => {
                fits_location(value)? && ty == Type::VOID
            }
            _ => false,
        })
    }
}
