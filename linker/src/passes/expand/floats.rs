//! Formulas on floating-point numbers.

use super::term::{Operand, Term};
use crate::ir::{Alu, Math, Op, Scalar, Type};
use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, LN_2, LOG2_E, PI, SQRT_2};

pub(super) fn abs(x: Term<'_>) -> Term<'_> {
    x.math(Math::FAbs)
}

pub(super) fn sqrt(x: Term<'_>) -> Term<'_> {
    x.math(Math::Sqrt)
}

pub(super) fn exp(x: Term<'_>) -> Term<'_> {
    (x * LOG2_E).math(Math::Exp2)
}

pub(super) fn log(x: Term<'_>) -> Term<'_> {
    x.math(Math::Log2) * LN_2
}

pub(super) fn min<'a>(a: Term<'a>, b: impl Operand<'a>) -> Term<'a> {
    a.apply(Op::Math(Math::FMin), a.ty, &[b.like(a)])
}

pub(super) fn max<'a>(a: Term<'a>, b: impl Operand<'a>) -> Term<'a> {
    a.apply(Op::Math(Math::FMax), a.ty, &[b.like(a)])
}

pub(super) fn clamp<'a>(x: Term<'a>, low: impl Operand<'a>, high: impl Operand<'a>) -> Term<'a> {
    min(max(x, low), high)
}

/// `result`, but the other of `a` and `b` where one is a NaN.
pub(super) fn ignoring_nan<'a>(result: Term<'a>, a: Term<'a>, b: Term<'a>) -> Term<'a> {
    let is_nan = |x: Term<'a>| x.convert(Alu::IsNan, Scalar::Bool);
    result.unless(is_nan(a), b).unless(is_nan(b), a)
}

/// `magnitude`, negated where `x` is below zero.
pub(super) fn signed_like<'a>(magnitude: Term<'a>, x: Term<'a>) -> Term<'a> {
    magnitude.unless(x.lt(0.0), -magnitude)
}

pub(super) fn sign(x: Term<'_>) -> Term<'_> {
    x.unless(x.lt(0.0), -1.0).unless(0.0.like(x).lt(x), 1.0)
}

pub(super) fn trunc(x: Term<'_>) -> Term<'_> {
    signed_like(abs(x).math(Math::Floor), x)
}

/// The angle of the point (`x`, `y`), neither of which is negative.
pub(super) fn first_quadrant<'a>(y: Term<'a>, x: Term<'a>) -> Term<'a> {
    let ratio = (min(x, y) / max(x, y)).unless(x.eq(y), 1.0).unless(y.eq(0.0), 0.0);
    // Past tan(pi / 8) the angle is measured from the diagonal. Then eight terms of the series
    // t - t^3 / 3 + ... are within 2e-8.
    let is_steep = (SQRT_2 - 1.0).like(x).lt(ratio);
    let t = ratio.unless(is_steep, (ratio - 1.0) / (ratio + 1.0));
    let (square, coefficient) = (t * t, |n: i32| (-1f64).powi(n) / f64::from(2 * n + 1));
    let series = (0..7).rfold(coefficient(7).like(t), |sum, n| sum * square + coefficient(n)) * t;
    let octant = series.unless(is_steep, series + FRAC_PI_4);
    octant.unless(x.lt(y), FRAC_PI_2.like(x) - octant)
}

/// GLSL's `atan(y, x)`.
pub(super) fn angle<'a>(y: Term<'a>, x: Term<'a>) -> Term<'a> {
    let acute = first_quadrant(abs(y), abs(x));
    signed_like(acute.unless(x.lt(0.0), PI.like(x) - acute), y)
}

pub(super) fn refract<'a>(incident: Term<'a>, normal: Term<'a>, mut eta: Term<'a>) -> Term<'a> {
    if eta.scalar() != incident.scalar() {
        eta = eta.convert(Alu::FConvert, incident.scalar());
    }
    let (cosine, one) = (normal.dot(incident), 1.0.like(eta));
    let k = one - eta * eta * (one - cosine * cosine);
    (incident * eta - normal * (eta * cosine + sqrt(k))).unless(k.lt(0.0), 0.0)
}

/// The bits of the fraction in a number like `x`, and the bias of its exponent.
fn format(x: Term<'_>) -> (u64, u64) {
    match x.width() {
        16 => (10, 15),
        32 => (23, 127),
        _ => (52, 1023),
    }
}

/// A significand in [0.5, 1), and an exponent that is as wide as `x`.
pub(super) fn frexp(x: Term<'_>) -> [Term<'_>; 2] {
    let (fraction, bias) = format(x);
    let exponents = (2 * bias + 1) << fraction;
    let is_subnormal = (x.bits() & exponents).eq(0);
    let bits = x.unless(is_subnormal, x * (1u64 << fraction) as f64).bits();
    let significand = ((bits & !exponents) | ((bias - 1) << fraction)).cast(x.ty);
    let exponent = ((bits & exponents) >> fraction) - (bias - 1);
    let is_zero = x.eq(0.0);
    [
        significand.unless(is_zero, x),
        exponent.unless(is_subnormal, exponent - fraction).unless(is_zero, 0),
    ]
}

pub(super) fn ldexp<'a>(x: Term<'a>, exponent: Term<'a>) -> Term<'a> {
    let (fraction, bias) = format(x);
    let wide = exponent.resize(Alu::SConvert, exponent.width().max(x.width()));
    let [low, high] = [(bias - 1).wrapping_neg(), bias].map(|bound| bound.like(wide));
    let normal = |exponent: Term<'a>| {
        let bounded = exponent.unless(exponent.test(Alu::SLessThan, low), low);
        bounded.unless(high.test(Alu::SLessThan, exponent), high)
    };
    let power = |exponent: Term<'a>| {
        ((exponent.resize(Alu::SConvert, x.width()) + bias) << fraction).cast(x.ty)
    };
    // Three normal factors lead from any number to zero or infinity. The furthest step comes last,
    // so an earlier one rounds only where the result is zero anyway.
    let last = normal(wide);
    let rest = wide - last;
    let middle = normal(rest);
    x * power(normal(rest - middle)) * power(middle) * power(last)
}

/// Half of `exp(x)` and of `exp(-x)`, which are finite wherever `cosh(x)` is.
pub(super) fn half_exponentials(x: Term<'_>) -> [Term<'_>; 2] {
    let power = x * LOG2_E;
    [power, -power].map(|power| (power - 1.0).math(Math::Exp2))
}

/// `log(x + sqrt(square))` for a `square` within 1 of that of `x`, even if it has overflowed.
pub(super) fn hyperbolic_area<'a>(x: Term<'a>, square: Term<'a>) -> Term<'a> {
    // From here on the root rounds to `x`.
    let is_large = ((4u64 << (format(x).0 / 2)) as f64).like(x).lt(x);
    let area = log((x + sqrt(square)).unless(is_large, x));
    area.unless(is_large, area + LN_2)
}

/// What the exponent of a `float` has over that of a half, in its place.
const BIAS_OVER_HALF: u64 = (127 - 15) << 23;
/// A subnormal half counts steps of one over this.
const STEPS_OF_HALF: f64 = (1 << 24) as f64;

/// The bits of the half that is nearest to each `float`, in a `uint`.
pub(super) fn to_half(x: Term<'_>) -> Term<'_> {
    let magnitude = x.bits() & 0x7FFF_FFFF;
    // Adding just under half a step, and one more to an odd number, rounds to even.
    let normal = (magnitude - BIAS_OVER_HALF + 0xFFF + ((magnitude >> 13) & 1)) >> 13;
    let subnormal =
        (abs(x) * STEPS_OF_HALF).math(Math::RoundEven).convert(Alu::ConvertFToU, Scalar::U32);
    let half = (normal.unless(0x7C00.like(normal).lt(normal), 0x7C00))
        .unless(magnitude.lt(BIAS_OVER_HALF + (1 << 23)), subnormal)
        .unless(0x7F80_0000.like(normal).lt(magnitude), 0x7E00);
    half | ((x.bits() >> 16) & 0x8000)
}

/// The `float` of the half in the low bits of each `uint`.
pub(super) fn from_half(half: Term<'_>) -> Term<'_> {
    let magnitude = half & 0x7FFF;
    let subnormal = magnitude.convert(Alu::ConvertUToF, Scalar::F32) * STEPS_OF_HALF.recip();
    let bits = (((magnitude << 13) | 0x7F80_0000)
        .unless(magnitude.lt(0x7C00), (magnitude << 13) + BIAS_OVER_HALF))
    .unless(magnitude.lt(0x400), subnormal);
    (bits | ((half & 0x8000) << 16)).cast(Type::vector(Scalar::F32, half.rows()))
}
