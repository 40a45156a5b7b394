//! Formulas on the bits of integers.

use super::floats;
use super::term::{Operand, Term};
use crate::ir::{Alu, Math, Scalar, Shape, Type};

/// All ones where `x` is negative, and otherwise zero.
pub(super) fn sign_mask(x: Term<'_>) -> Term<'_> {
    x.binary(Alu::ShiftRightArithmetic, x.width() - 1)
}

/// The upper half of the unsigned product, from the products of halves.
pub(super) fn high_product<'a>(a: Term<'a>, b: Term<'a>) -> Term<'a> {
    let half = a.width() / 2;
    let low = |x: Term<'a>| x & ((1 << half) - 1);
    let ([a0, a1], [b0, b1]) = ([low(a), a >> half], [low(b), b >> half]);
    let first = a1 * b0 + ((a0 * b0) >> half);
    let second = a0 * b1 + low(first);
    a1 * b1 + (first >> half) + (second >> half)
}

/// The field that `shift` extends with zeros or with its sign.
pub(super) fn extract<'a>(x: Term<'a>, offset: Term<'a>, count: Term<'a>, shift: Alu) -> Term<'a> {
    let [offset, count] = [offset, count].map(|number| number.resize(Alu::UConvert, 32));
    let unused = x.width().like(count) - count;
    // A shift by the whole width is undefined.
    (x << (unused - offset)).binary(shift, unused).unless(count.eq(0), 0)
}

pub(super) fn insert<'a>(
    base: Term<'a>,
    x: Term<'a>,
    offset: Term<'a>,
    count: Term<'a>,
) -> Term<'a> {
    let [offset, count] = [offset, count].map(|number| number.resize(Alu::UConvert, 32));
    let mask = (u64::MAX.like(x) >> (x.width().like(count) - count)) << offset;
    (base ^ ((base ^ (x << offset)) & mask)).unless(count.eq(0), base)
}

/// One scalar of the components of `x`, each `width` bits wide, with the first in the lowest.
pub(super) fn join(x: Term<'_>, width: u64) -> Term<'_> {
    (1..x.rows()).fold(x.part(0), |all, at| all | (x.part(at) << (width * u64::from(at))))
}

/// A vector whose components start with each of `count` equal fields of `x`, the lowest first.
pub(super) fn fields(x: Term<'_>, count: u8) -> Term<'_> {
    let width = x.width() / u64::from(count);
    Term::vector((0..count).map(|at| if at == 0 { x } else { x >> (width * u64::from(at)) }))
}

/// The number that stands for 1.0 in a normalized field.
fn scale(width: u64, is_signed: bool) -> f64 {
    ((1u64 << (width - u64::from(is_signed))) - 1) as f64
}

pub(super) fn pack_normalized(x: Term<'_>, is_signed: bool) -> Term<'_> {
    let width = 32 / u64::from(x.rows());
    let clamped = floats::clamp(x, if is_signed { -1.0 } else { 0.0 }, 1.0);
    let rounded = (clamped * scale(width, is_signed)).math(Math::RoundEven);
    join(rounded.convert(Alu::ConvertFToS, Scalar::U32) & ((1 << width) - 1), width)
}

pub(super) fn unpack_normalized(x: Term<'_>, count: u8, is_signed: bool) -> Term<'_> {
    let width = 32 / u64::from(count);
    let shift = if is_signed { Alu::ShiftRightArithmetic } else { Alu::ShiftRightLogical };
    let numbers = (fields(x, count) << (32 - width)).binary(shift, 32 - width);
    let scaled = numbers.convert(Alu::ConvertSToF, Scalar::F32) / scale(width, is_signed);
    if is_signed { floats::max(scaled, -1.0) } else { scaled }
}

/// A `Bitcast` that changes the number of components, as shifts of scalars.
pub(super) fn regroup(x: Term<'_>, to: Shape) -> Term<'_> {
    let (from_width, to_width) = (x.width(), u64::from(to.scalar.bits()));
    let sources: Vec<_> = x.components().map(Term::bits).collect();
    Term::vector((0..u64::from(to.rows)).map(|at| {
        let (first, skipped) = (at * to_width / from_width, at * to_width % from_width);
        let source = |next: u64| sources[(first + next) as usize];
        let lowest = if skipped == 0 { source(0) } else { source(0) >> skipped };
        let bits = (1..to_width / from_width)
            .fold(lowest.resize(Alu::UConvert, to_width), |all, next| {
                all | (source(next).resize(Alu::UConvert, to_width) << (next * from_width))
            });
        bits.cast(Type::vector(to.scalar, 1))
    }))
}
