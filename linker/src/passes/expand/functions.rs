//! The formula for each operation that is no primitive.

use super::term::{self, Operand, Term};
use super::{bits, floats, matrices};
use crate::diagnostic::Fault;
use crate::ir::{Alu, Executable, Math, Op, Type};
use crate::passes::remove_dead_code;
use std::f64::consts::{LN_2, PI};

pub(super) fn expand(executable: &mut Executable) -> Result<(), Fault> {
    term::replace_all(executable, |op, ty, operands| match op {
        Op::Math(math) => of_math(math, ty, operands),
        Op::Alu(alu) => of_alu(alu, ty, operands),
        _ => None,
    })?;
    remove_dead_code(executable)
}

fn pair<'a>(ty: Type, [first, second]: [Term<'a>; 2]) -> Term<'a> {
    first.apply(Op::Construct, ty, &[second])
}

fn of_math<'a>(math: Math, ty: Type, operands: &[Term<'a>]) -> Option<Term<'a>> {
    use Math::*;
    use floats::{abs, angle, clamp, exp, log, max, min, signed_like, sqrt, trunc};
    let one = || 1.0.like(operands[0]);
    let least = |a: Term<'a>, b: Term<'a>, less| a.unless(b.test(less, a), b);
    let greatest = |a: Term<'a>, b: Term<'a>, less| a.unless(a.test(less, b), b);
    let (signed, unsigned) = (Alu::SLessThan, Alu::ULessThan);
    Some(match (math, operands) {
        (Round, &[x]) => x.math(RoundEven),
        (Trunc, &[x]) => trunc(x),
        (Ceil, &[x]) => -(-x).math(Floor),
        (Fract, &[x]) => x - x.math(Floor),
        (FSign, &[x]) => floats::sign(x),
        (ModfStruct, &[x]) => {
            let whole = trunc(x);
            pair(ty, [(x - whole).unless(x.eq(whole), 0.0), whole])
        }
        (FrexpStruct, &[x]) => {
            let [significand, exponent] = floats::frexp(x);
            let wanted = x.member_type(ty, 1);
            let width = wanted.shape()?.scalar.bits().into();
            pair(ty, [significand, exponent.resize(Alu::SConvert, width).cast(wanted)])
        }
        (Ldexp, &[x, exponent]) => floats::ldexp(x, exponent),

        (NMin, &[a, b]) => floats::ignoring_nan(min(a, b), a, b),
        (NMax, &[a, b]) => floats::ignoring_nan(max(a, b), a, b),
        (FClamp, &[x, low, high]) => clamp(x, low, high),
        (NClamp, &[x, low, high]) => of_math(NMin, ty, &[of_math(NMax, ty, &[x, low])?, high])?,
        (FMix, &[a, b, weight]) => a * (one() - weight) + b * weight,
        (Step, &[edge, x]) => one().unless(x.lt(edge), 0.0),
        (SmoothStep, &[low, high, x]) => {
            let t = clamp((x - low) / (high - low), 0.0, 1.0);
            t * t * (3.0.like(t) - t * 2.0)
        }

        (Radians, &[x]) => x * (PI / 180.0),
        (Degrees, &[x]) => x * (180.0 / PI),
        (Tan, &[x]) => x.math(Sin) / x.math(Cos),
        (Atan, &[x]) => signed_like(floats::first_quadrant(abs(x), one()), x),
        (Atan2, &[y, x]) => angle(y, x),
        (Asin, &[x]) => angle(x, sqrt((one() - x) * (x + 1.0))),
        (Acos, &[x]) => angle(sqrt((one() - x) * (x + 1.0)), x),
        (Exp, &[x]) => exp(x),
        (Log, &[x]) => log(x),
        (Pow, &[x, y]) => (x.math(Log2) * y).math(Exp2),
        (Sinh | Cosh, &[x]) => {
            let [rising, falling] = floats::half_exponentials(x);
            if math == Sinh { rising - falling } else { rising + falling }
        }
        (Tanh, &[x]) => {
            // In this form no step overflows.
            let small = (abs(x) * (-2.0 / LN_2)).math(Exp2);
            signed_like((one() - small) / (small + 1.0), x)
        }
        (Asinh, &[x]) => signed_like(floats::hyperbolic_area(abs(x), x * x + 1.0), x),
        (Acosh, &[x]) => floats::hyperbolic_area(x, (x - 1.0) * (x + 1.0)),
        (Atanh, &[x]) => log((x + 1.0) / (one() - x)) * 0.5,

        (Length, &[x]) if x.rows() == 1 => abs(x),
        (Length, &[x]) => sqrt(x.dot(x)),
        (Distance, &[a, b]) => of_math(Length, ty, &[a - b])?,
        (Normalize, &[x]) if x.rows() == 1 => floats::sign(x),
        (Normalize, &[x]) => x * x.dot(x).math(InverseSqrt),
        (Cross, &[a, b]) => {
            let [a, b] = [a, b].map(|vector| [0, 1, 2].map(|at| vector.part(at)));
            Term::vector([(1, 2), (2, 0), (0, 1)].map(|(i, j)| a[i] * b[j] - b[i] * a[j]))
        }
        (FaceForward, &[normal, incident, reference]) => {
            (-normal).unless(reference.dot(incident).lt(0.0), normal)
        }
        (Reflect, &[incident, normal]) => incident - normal * (normal.dot(incident) * 2.0),
        (Refract, &[incident, normal, eta]) => floats::refract(incident, normal, eta),
        (Determinant | MatrixInverse, _) => matrices::formula(Op::Math(math), ty, operands)?,

        (SAbs, &[x]) => x.unless(x.test(signed, 0), -x),
        (SSign, &[x]) => bits::sign_mask(x) | (-x >> (x.width() - 1)),
        (SMin, &[a, b]) => least(a, b, signed),
        (UMin, &[a, b]) => least(a, b, unsigned),
        (SMax, &[a, b]) => greatest(a, b, signed),
        (UMax, &[a, b]) => greatest(a, b, unsigned),
        (SClamp, &[x, low, high]) => least(greatest(x, low, signed), high, signed),
        (UClamp, &[x, low, high]) => least(greatest(x, low, unsigned), high, unsigned),
        (FindILsb, &[x]) => ((x & -x) - 1).unary(Alu::BitCount).unless(x.eq(0), u64::MAX),
        (FindSMsb, &[x]) => (x ^ bits::sign_mask(x)).math(FindUMsb),

        (PackUnorm4x8 | PackUnorm2x16, &[x]) => bits::pack_normalized(x, false),
        (PackSnorm4x8 | PackSnorm2x16, &[x]) => bits::pack_normalized(x, true),
        (UnpackUnorm4x8 | UnpackUnorm2x16, &[x]) => {
            bits::unpack_normalized(x, ty.shape()?.rows, false)
        }
        (UnpackSnorm4x8 | UnpackSnorm2x16, &[x]) => {
            bits::unpack_normalized(x, ty.shape()?.rows, true)
        }
        (PackHalf2x16, &[x]) => bits::join(floats::to_half(x), 16),
        (UnpackHalf2x16, &[x]) => floats::from_half(bits::fields(x.bits(), 2)),
        (PackDouble2x32 | UnpackDouble2x32, &[x]) => x.cast(ty),
        _ => return None,
    })
}

fn of_alu<'a>(alu: Alu, ty: Type, operands: &[Term<'a>]) -> Option<Term<'a>> {
    use Alu::*;
    let width =
        |x: Term<'a>, [dx, dy]: [Alu; 2]| floats::abs(x.unary(dx)) + floats::abs(x.unary(dy));
    let flag = |condition, like| 0.like(like).unless(condition, 1);
    Some(match (alu, operands) {
        (FMod, &[x, y]) => x - y * (x / y).math(Math::Floor),
        (FRem, &[x, y]) => x - y * floats::trunc(x / y),
        (SMod, &[x, y]) => {
            let rest = x.binary(SRem, y);
            rest.unless((rest ^ y).test(SLessThan, 0), rest + y).unless(rest.eq(0), 0)
        }
        (QuantizeToF16, &[x]) => {
            let half = floats::to_half(x);
            // What would be subnormal becomes zero (SPIR-V, OpQuantizeToF16).
            floats::from_half(half.unless((half & 0x7C00).eq(0), half & 0x8000))
        }
        (Fwidth, &[x]) => width(x, [DPdx, DPdy]),
        (FwidthFine, &[x]) => width(x, [DPdxFine, DPdyFine]),
        (FwidthCoarse, &[x]) => width(x, [DPdxCoarse, DPdyCoarse]),
        (BitFieldUExtract, &[x, offset, count]) => {
            bits::extract(x, offset, count, ShiftRightLogical)
        }
        (BitFieldSExtract, &[x, offset, count]) => {
            bits::extract(x, offset, count, ShiftRightArithmetic)
        }
        (BitFieldInsert, &[base, x, offset, count]) => bits::insert(base, x, offset, count),
        (IAddCarry, &[a, b]) => {
            let sum = a + b;
            pair(ty, [sum, flag(sum.lt(a), a)])
        }
        (ISubBorrow, &[a, b]) => pair(ty, [a - b, flag(a.lt(b), a)]),
        (UMulExtended, &[a, b]) => pair(ty, [a * b, bits::high_product(a, b)]),
        (SMulExtended, &[a, b]) => {
            let excess = (bits::sign_mask(a) & b) + (bits::sign_mask(b) & a);
            pair(ty, [a * b, bits::high_product(a, b) - excess])
        }
        _ => return None,
    })
}
