//! Evaluating an operation on one component.

use crate::ir::{Alu, Scalar};

/// What an operation gives for one component.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Folded {
    Bits(u64),
    /// SPIR-V leaves the result undefined, as for a division by zero.
    Undefined,
}

impl Alu {
    /// Whether a shader's `OpSpecConstantOp` can hold the operation.
    pub fn can_specialize(self) -> bool {
        self == Alu::Select || self.fold_specializable(Scalar::U32, Scalar::U32, 0, 0).is_some()
    }

    /// Applies the operation to `a` of type `operand`, and to `b` if it takes two operands. It gives
    /// nothing for an operation that is left to the device.
    pub(crate) fn fold(self, result: Scalar, operand: Scalar, a: u64, b: u64) -> Option<Folded> {
        self.fold_specializable(result, operand, a, b)
            .or_else(|| self.fold_float(result, operand, a, b).map(Folded::Bits))
    }

    /// Doubles are wide enough that rounding once more gives the right narrower result.
    fn fold_float(self, result: Scalar, operand: Scalar, a: u64, b: u64) -> Option<u64> {
        use std::cmp::Ordering::{Equal, Greater, Less};
        let (x, y) = (operand.to_float(a), operand.to_float(b));
        let number = |value: f64| Some(result.float_bits(value));
        let ordered = |wanted: &[_]| {
            Some(x.partial_cmp(&y).is_some_and(|order| wanted.contains(&order)).into())
        };
        let unordered = |wanted: &[_]| {
            Some(x.partial_cmp(&y).is_none_or(|order| wanted.contains(&order)).into())
        };
        match self {
            Alu::FNegate => number(-x),
            Alu::FAdd => number(x + y),
            Alu::FSub => number(x - y),
            Alu::FMul => number(x * y),
            Alu::FDiv => number(x / y),
            Alu::ConvertSToF if operand.bits() <= 32 => number(operand.sign_extend(a) as f64),
            Alu::ConvertUToF if operand.bits() <= 32 => number(a as f64),
            Alu::ConvertFToS => Some(x as i64 as u64)
                .filter(|&bits| {
                    x.is_finite() && result.sign_extend(result.truncate(bits)) as f64 == x.trunc()
                })
                .map(|bits| result.truncate(bits)),
            Alu::ConvertFToU => {
                Some(x as u64).filter(|&bits| result.truncate(bits) as f64 == x.trunc())
            }
            Alu::Bitcast if result.bits() == operand.bits() => Some(a),
            Alu::IsNan => Some(x.is_nan().into()),
            Alu::IsInf => Some(x.is_infinite().into()),
            Alu::FOrdEqual => ordered(&[Equal]),
            Alu::FOrdNotEqual => ordered(&[Less, Greater]),
            Alu::FOrdLessThan => ordered(&[Less]),
            Alu::FOrdGreaterThan => ordered(&[Greater]),
            Alu::FOrdLessThanEqual => ordered(&[Less, Equal]),
            Alu::FOrdGreaterThanEqual => ordered(&[Greater, Equal]),
            Alu::FUnordEqual => unordered(&[Equal]),
            Alu::FUnordNotEqual => unordered(&[Less, Greater]),
            Alu::FUnordLessThan => unordered(&[Less]),
            Alu::FUnordGreaterThan => unordered(&[Greater]),
            Alu::FUnordLessThanEqual => unordered(&[Less, Equal]),
            Alu::FUnordGreaterThanEqual => unordered(&[Greater, Equal]),
            _ => None,
        }
    }

    fn fold_specializable(self, result: Scalar, operand: Scalar, a: u64, b: u64) -> Option<Folded> {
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
            _ => return None,
        };
        Some(bits.map_or(Folded::Undefined, |bits| Folded::Bits(result.truncate(bits))))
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
        op.fold(Scalar::I32, Scalar::I32, u64::from(a as u32), u64::from(b as u32)).unwrap()
    }

    #[test]
    fn remainder_follows_the_dividend_and_modulus_the_divisor() {
        assert_eq!(fold(Alu::SRem, -7, 3), Folded::Bits(u64::from(-1i32 as u32)));
        assert_eq!(fold(Alu::SMod, -7, 3), Folded::Bits(2));
        assert_eq!(fold(Alu::SMod, 7, -3), Folded::Bits(u64::from(-2i32 as u32)));
    }

    #[test]
    fn a_float_becomes_an_integer_only_if_that_holds_it() {
        let convert = |op: Alu, to, x: f32| op.fold(to, Scalar::F32, x.to_bits().into(), 0);
        assert_eq!(convert(Alu::ConvertFToS, Scalar::I32, -2.9), Some(Folded::Bits(0xFFFF_FFFE)));
        assert_eq!(convert(Alu::ConvertFToU, Scalar::U32, 3e9), Some(Folded::Bits(3_000_000_000)));
        for (op, to, x) in [
            (Alu::ConvertFToS, Scalar::I32, 3e9),
            (Alu::ConvertFToU, Scalar::U32, -1.0),
            (Alu::ConvertFToU, Scalar::U32, f32::NAN),
        ] {
            assert_eq!(convert(op, to, x), None);
        }
    }

    #[test]
    fn dividing_by_zero_and_shifting_too_far_are_undefined() {
        for op in [Alu::UDiv, Alu::SDiv, Alu::UMod, Alu::SRem, Alu::SMod] {
            assert_eq!(fold(op, 1, 0), Folded::Undefined);
        }
        assert_eq!(fold(Alu::ShiftLeftLogical, 1, 32), Folded::Undefined);
    }
}
