//! Integer dot products, which GL lacks, as multiplications and additions.

use super::translator::Translator;
use crate::binary::Instruction;
use glspv_linker::diagnostic::{Code, Fault};
use glspv_linker::ir::{self, Alu, Builder, Literal, Scalar, Type, Value};
use rspirv::spirv::Op;

impl Translator<'_, '_> {
    pub(super) fn integer_dot(&mut self, instruction: &Instruction<'_>) -> Result<Value, Fault> {
        let op = instruction.op();
        let accumulates = matches!(op, Op::SDotAccSat | Op::UDotAccSat | Op::SUDotAccSat);
        let are_signed =
            [!matches!(op, Op::UDot | Op::UDotAccSat), matches!(op, Op::SDot | Op::SDotAccSat)];
        let (ty, operands) = (self.result_type(instruction)?, &instruction.operands[2..]);
        let is_packed = operands.len() > 2 + usize::from(accumulates);
        let vectors =
            [self.value(instruction, operands[0])?, self.value(instruction, operands[1])?];
        let shapes = vectors.map(|vector| self.builder.type_of(vector).shape());
        let misfit = || {
            instruction.error(Code::InvalidCode, "does not take two integer vectors of one size, and give an integer that is as wide")
        };
        let (Some(scalar), [Some(a), Some(b)]) = (ty.as_scalar(), shapes) else {
            return Err(misfit());
        };
        let is_vector = if is_packed {
            a.bytes() == 4 && a.is_scalar()
        } else {
            a.is_vector() && a.scalar.bits() <= scalar.bits()
        };
        if !is_vector
            || (a.rows, a.bytes()) != (b.rows, b.bytes())
            || ![scalar, a.scalar, b.scalar].iter().all(|scalar| scalar.is_integer())
        {
            return Err(misfit());
        }
        let builder = &mut self.builder;
        let mut sum = builder.constant(ty, Literal::Null);
        for index in 0..if is_packed { 4 } else { a.rows.into() } {
            let mut factors = vectors;
            for (factor, is_signed) in factors.iter_mut().zip(are_signed) {
                let component = if is_packed {
                    byte(builder, *factor, index, is_signed)
                } else {
                    builder.extract(*factor, index)?
                };
                *factor = extend(builder, component, scalar, is_signed);
            }
            let product = builder.emit(ir::Op::Alu(Alu::IMul), ty, &factors);
            sum = if index == 0 {
                product
            } else {
                builder.emit(ir::Op::Alu(Alu::IAdd), ty, &[sum, product])
            };
        }
        if !accumulates {
            return Ok(sum);
        }
        let accumulator = self.value(instruction, operands[2])?;
        let accumulator = self.as_result(instruction, accumulator)?;
        Ok(saturating_add(&mut self.builder, sum, accumulator, scalar, are_signed[0]))
    }
}

/// Byte `index` of a word, extended to 32 bits.
fn byte(builder: &mut Builder<'_>, word: Value, index: u32, is_signed: bool) -> Value {
    let extract = if is_signed { Alu::BitFieldSExtract } else { Alu::BitFieldUExtract };
    let operands = [word, builder.u32(8 * index), builder.u32(8)];
    builder.emit(ir::Op::Alu(extract), builder.type_of(word), &operands)
}

/// An integer with the width of `to`. Its sign may differ, which no later operation minds.
fn extend(builder: &mut Builder<'_>, value: Value, to: Scalar, is_signed: bool) -> Value {
    if builder.type_of(value).as_scalar().is_some_and(|from| from.bits() == to.bits()) {
        return value;
    }
    let ty = Type::vector(Scalar::integer(to.bits(), is_signed).unwrap_or(to), 1);
    builder.emit(ir::Op::Alu(if is_signed { Alu::SConvert } else { Alu::UConvert }), ty, &[value])
}

fn saturating_add(
    builder: &mut Builder<'_>,
    a: Value,
    b: Value,
    scalar: Scalar,
    is_signed: bool,
) -> Value {
    let (ty, all_ones) = (Type::vector(scalar, 1), scalar.truncate(u64::MAX));
    let [zero, highest, lowest, unsigned_highest] =
        [0, all_ones >> 1, (all_ones >> 1) + 1, all_ones]
            .map(|bits| builder.constant(ty, Literal::Scalar(bits)));
    let mut emit = |alu, ty, operands: &[Value]| builder.emit(ir::Op::Alu(alu), ty, operands);
    let sum = emit(Alu::IAdd, ty, &[a, b]);
    let (overflows, bound) = if is_signed {
        // The sum is below `a` exactly if `b` is negative, unless it has wrapped.
        let (is_lower, is_negative) = (
            emit(Alu::SLessThan, Type::BOOL, &[sum, a]),
            emit(Alu::SLessThan, Type::BOOL, &[b, zero]),
        );
        (
            emit(Alu::LogicalNotEqual, Type::BOOL, &[is_lower, is_negative]),
            emit(Alu::Select, ty, &[is_negative, lowest, highest]),
        )
    } else {
        (emit(Alu::ULessThan, Type::BOOL, &[sum, a]), unsigned_highest)
    };
    emit(Alu::Select, ty, &[overflows, bound, sum])
}
