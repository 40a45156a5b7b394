//! Evaluating the operations that a specialization constant can be made with.

use super::{Alu, Scalar};

/// What an operation gives for one component.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Folded {
    Bits(u64),
    /// SPIR-V leaves the result undefined, as for a division by zero.
    Undefined,
    /// A shader's `OpSpecConstantOp` cannot hold this operation.
    NotConstant,
}

impl Alu {
    /// Applies the operation to `a` of type `operand`, and to `b` if it takes two operands.
    pub fn fold(self, result: Scalar, operand: Scalar, a: u64, b: u64) -> Folded {
        let (signed_a, signed_b) = (operand.sign_extend(a), operand.sign_extend(b));
        let signed = |value: Option<i64>| value.map(|value| value as u64);
        let shift = u32::try_from(b).ok().filter(|&shift| shift < operand.bits());
        let bits = match self {
            Alu::SConvert => Some(signed_a as u64),
            Alu::UConvert => Some(a),
            Alu::FConvert => Some(result.float_bits(operand.to_float(a))),
            Alu::QuantizeToF16 => Some(result.float_bits(quantize(operand.to_float(a)))),
            Alu::SNegate => Some(a.wrapping_neg()),
            Alu::Not => Some(!a),
            Alu::IAdd => Some(a.wrapping_add(b)),
            Alu::ISub => Some(a.wrapping_sub(b)),
            Alu::IMul => Some(a.wrapping_mul(b)),
            Alu::UDiv => a.checked_div(b),
            Alu::UMod => a.checked_rem(b),
            Alu::SDiv => signed(signed_a.checked_div(signed_b)),
            Alu::SRem => signed(signed_a.checked_rem(signed_b)),
            Alu::SMod => signed(signed_a.checked_rem(signed_b).map(|remainder| {
                let signs_differ = remainder != 0 && (remainder < 0) != (signed_b < 0);
                if signs_differ { remainder + signed_b } else { remainder }
            })),
            Alu::ShiftRightLogical => shift.map(|shift| a >> shift),
            Alu::ShiftRightArithmetic => signed(shift.map(|shift| signed_a >> shift)),
            Alu::ShiftLeftLogical => shift.map(|shift| a << shift),
            Alu::BitwiseOr | Alu::LogicalOr => Some(a | b),
            Alu::BitwiseAnd | Alu::LogicalAnd => Some(a & b),
            Alu::BitwiseXor => Some(a ^ b),
            Alu::LogicalNot => Some((a == 0).into()),
            Alu::IEqual | Alu::LogicalEqual => Some((a == b).into()),
            Alu::INotEqual | Alu::LogicalNotEqual => Some((a != b).into()),
            Alu::ULessThan => Some((a < b).into()),
            Alu::UGreaterThan => Some((a > b).into()),
            Alu::ULessThanEqual => Some((a <= b).into()),
            Alu::UGreaterThanEqual => Some((a >= b).into()),
            Alu::SLessThan => Some((signed_a < signed_b).into()),
            Alu::SGreaterThan => Some((signed_a > signed_b).into()),
            Alu::SLessThanEqual => Some((signed_a <= signed_b).into()),
            Alu::SGreaterThanEqual => Some((signed_a >= signed_b).into()),
            _ => return Folded::NotConstant,
        };
        bits.map_or(Folded::Undefined, |bits| Folded::Bits(result.truncate(bits)))
    }
}

/// Rounds to half precision; a value too small for a normal half becomes zero.
fn quantize(value: f64) -> f64 {
    let half = half::f16::from_f64(value);
    if half.classify() == std::num::FpCategory::Subnormal {
        0f64.copysign(value)
    } else {
        half.to_f64()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fold(op: Alu, a: i32, b: i32) -> Folded {
        op.fold(Scalar::I32, Scalar::I32, u64::from(a as u32), u64::from(b as u32))
    }

    #[test]
    fn remainder_follows_the_dividend_and_modulus_the_divisor() {
        assert_eq!(fold(Alu::SRem, -7, 3), Folded::Bits(u64::from(-1i32 as u32)));
        assert_eq!(fold(Alu::SMod, -7, 3), Folded::Bits(2));
        assert_eq!(fold(Alu::SMod, 7, -3), Folded::Bits(u64::from(-2i32 as u32)));
    }

    #[test]
    fn dividing_by_zero_and_shifting_too_far_are_undefined() {
        for op in [Alu::UDiv, Alu::SDiv, Alu::UMod, Alu::SRem, Alu::SMod] {
            assert_eq!(fold(op, 1, 0), Folded::Undefined);
        }
        assert_eq!(fold(Alu::ShiftLeftLogical, 1, 32), Folded::Undefined);
    }
}
