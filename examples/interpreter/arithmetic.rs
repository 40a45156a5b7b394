//! The arithmetic that is left after `passes::EXPAND`, on the bits of scalars.

use glspv::ir::{Alu, Atomic, Math, Op, Scalar};

/// What `op` gives as a `to`, from operands of which the first is a `from`. `None` if the operation
/// is not one that expansion leaves. Where SPIR-V has no answer, as for a division by zero, any will do.
pub fn evaluate(op: Op, to: Scalar, from: Scalar, [a, b, c]: [u64; 3]) -> Option<u64> {
    let bits = match op {
        Op::Copy | Op::Alu(Alu::Bitcast | Alu::UConvert) => a,
        Op::Alu(Alu::Select) if a != 0 => b,
        Op::Alu(Alu::Select) => c,
        _ if from.is_float() => of_floats(op, to, [a, b, c].map(|bits| from.to_float(bits)))?,
        Op::Alu(alu) => of_integers(alu, to, from, a, b)?,
        Op::Math(Math::FindUMsb) => a.checked_ilog2().map_or(u64::MAX, u64::from),
        _ => return None,
    };
    Some(to.truncate(bits))
}

fn of_integers(alu: Alu, to: Scalar, from: Scalar, a: u64, b: u64) -> Option<u64> {
    use Alu::*;
    let (x, y) = (from.sign_extend(a), from.sign_extend(b));
    Some(match alu {
        IAdd => a.wrapping_add(b),
        ISub => a.wrapping_sub(b),
        IMul => a.wrapping_mul(b),
        SNegate => a.wrapping_neg(),
        UDiv => a.checked_div(b).unwrap_or(0),
        UMod => a.checked_rem(b).unwrap_or(0),
        SDiv => x.checked_div(y).unwrap_or(0) as u64,
        SRem => x.checked_rem(y).unwrap_or(0) as u64,
        Not => !a,
        BitwiseAnd | LogicalAnd => a & b,
        BitwiseOr | LogicalOr => a | b,
        BitwiseXor => a ^ b,
        ShiftLeftLogical => a.wrapping_shl(b as u32),
        ShiftRightLogical => a.wrapping_shr(b as u32),
        ShiftRightArithmetic => x.wrapping_shr(b as u32) as u64,
        BitCount => a.count_ones().into(),
        BitReverse => a.reverse_bits() >> (64 - from.bits()),
        LogicalNot => (a == 0).into(),
        IEqual | LogicalEqual => (a == b).into(),
        INotEqual | LogicalNotEqual => (a != b).into(),
        ULessThan => (a < b).into(),
        ULessThanEqual => (a <= b).into(),
        UGreaterThan => (a > b).into(),
        UGreaterThanEqual => (a >= b).into(),
        SLessThan => (x < y).into(),
        SLessThanEqual => (x <= y).into(),
        SGreaterThan => (x > y).into(),
        SGreaterThanEqual => (x >= y).into(),
        SConvert => x as u64,
        ConvertSToF => to.float_bits(x as f64),
        ConvertUToF => to.float_bits(a as f64),
        _ => return None,
    })
}

/// Works in `f64`, and rounds the result to its own width.
fn of_floats(op: Op, to: Scalar, [x, y, z]: [f64; 3]) -> Option<u64> {
    use Alu::*;
    let unordered = x.is_nan() || y.is_nan();
    Some(match op {
        Op::Alu(ConvertFToS) => x as i64 as u64,
        Op::Alu(ConvertFToU) => x as u64,
        Op::Alu(test) if to == Scalar::Bool => u64::from(match test {
            IsNan => x.is_nan(),
            IsInf => x.is_infinite(),
            FUnordEqual | FUnordLessThan | FUnordLessThanEqual if unordered => true,
            FUnordNotEqual | FUnordGreaterThan | FUnordGreaterThanEqual if unordered => true,
            FOrdEqual | FUnordEqual => x == y,
            FOrdNotEqual | FUnordNotEqual => x != y && !unordered,
            FOrdLessThan | FUnordLessThan => x < y,
            FOrdLessThanEqual | FUnordLessThanEqual => x <= y,
            FOrdGreaterThan | FUnordGreaterThan => x > y,
            FOrdGreaterThanEqual | FUnordGreaterThanEqual => x >= y,
            _ => return None,
        }),
        _ => to.float_bits(match op {
            Op::Alu(FAdd) => x + y,
            Op::Alu(FSub) => x - y,
            Op::Alu(FMul) => x * y,
            Op::Alu(FDiv) => x / y,
            Op::Alu(FNegate) => -x,
            Op::Alu(FConvert) => x,
            Op::Math(Math::FAbs) => x.abs(),
            Op::Math(Math::Floor) => x.floor(),
            Op::Math(Math::RoundEven) => x.round_ties_even(),
            Op::Math(Math::FMin) => x.min(y),
            Op::Math(Math::FMax) => x.max(y),
            Op::Math(Math::Fma) => x.mul_add(y, z),
            Op::Math(Math::Sqrt) => x.sqrt(),
            Op::Math(Math::InverseSqrt) => x.sqrt().recip(),
            Op::Math(Math::Exp2) => x.exp2(),
            Op::Math(Math::Log2) => x.log2(),
            Op::Math(Math::Sin) => x.sin(),
            Op::Math(Math::Cos) => x.cos(),
            _ => return None,
        }),
    })
}

/// What `atomic` leaves in memory that held `old`. Its own `operands` start with a scope.
pub fn update(atomic: Atomic, scalar: Scalar, old: u64, operands: &[u64]) -> Option<u64> {
    use Atomic::*;
    let (last, signed) = (*operands.last()?, |bits: &u64| scalar.sign_extend(*bits));
    Some(match atomic {
        AtomicLoad => old,
        AtomicStore | AtomicExchange => last,
        AtomicCompareExchange if old == last => operands[operands.len() - 2],
        AtomicCompareExchange => old,
        AtomicIIncrement => old.wrapping_add(1),
        AtomicIDecrement => old.wrapping_sub(1),
        AtomicIAdd => old.wrapping_add(last),
        AtomicISub => old.wrapping_sub(last),
        AtomicUMin => old.min(last),
        AtomicUMax => old.max(last),
        AtomicSMin => std::cmp::min_by_key(old, last, signed),
        AtomicSMax => std::cmp::max_by_key(old, last, signed),
        AtomicAnd => old & last,
        AtomicOr => old | last,
        AtomicXor => old ^ last,
        AtomicFAddEXT => scalar.float_bits(scalar.to_float(old) + scalar.to_float(last)),
        _ => return None,
    })
}
