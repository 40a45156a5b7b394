//! Evaluating the integer operations that no specialization constant can have, on one component.

use crate::ir::{Alu, Math, Op, Scalar};

/// What `op` gives for `operands`, of which the first has the type `scalar`. Where GLSL leaves
/// the result undefined this gives nothing, and the device decides.
pub(super) fn evaluate(op: Op, scalar: Scalar, operands: &[u64]) -> Option<u64> {
    let signed = |bits| scalar.sign_extend(bits);
    let highest = |bits: u64| bits.checked_ilog2().map_or(u64::MAX, u64::from);
    // The mask of a bit field, before it is shifted by its offset.
    let field = |offset: u64, count: u64| {
        let fits = count > 0 && offset.checked_add(count)? <= scalar.bits().into();
        fits.then(|| u64::MAX >> (64 - count))
    };
    Some(match (op, operands) {
        (Op::Math(Math::SAbs), &[x]) => signed(x).unsigned_abs(),
        (Op::Math(Math::SSign), &[x]) => signed(x).signum() as u64,
        (Op::Math(Math::FindILsb), &[x]) => highest(x & x.wrapping_neg()),
        (Op::Math(Math::FindUMsb), &[x]) => highest(x),
        (Op::Math(Math::FindSMsb), &[x]) => highest(signed(x).max(!signed(x)) as u64),
        (Op::Math(Math::UMin), &[x, y]) => x.min(y),
        (Op::Math(Math::UMax), &[x, y]) => x.max(y),
        (Op::Math(Math::SMin), &[x, y]) => signed(x).min(signed(y)) as u64,
        (Op::Math(Math::SMax), &[x, y]) => signed(x).max(signed(y)) as u64,
        (Op::Math(Math::UClamp), &[x, low, high]) if low <= high => x.clamp(low, high),
        (Op::Math(Math::SClamp), &[x, low, high]) if signed(low) <= signed(high) => {
            signed(x).clamp(signed(low), signed(high)) as u64
        }
        (Op::Alu(Alu::BitCount), &[x]) => x.count_ones().into(),
        (Op::Alu(Alu::BitReverse), &[x]) => x.reverse_bits() >> (64 - scalar.bits()),
        (Op::Alu(Alu::BitFieldUExtract), &[x, offset, count]) => {
            field(offset, count)? & x >> offset
        }
        (Op::Alu(Alu::BitFieldSExtract), &[x, offset, count]) => {
            let unused = field(offset, count)?.leading_zeros();
            ((x >> offset << unused) as i64 >> unused) as u64
        }
        (Op::Alu(Alu::BitFieldInsert), &[x, bits, offset, count]) => {
            let mask = field(offset, count)? << offset;
            x & !mask | bits << offset & mask
        }
        _ => return None,
    })
}
