//! Evaluating GLSL.std.450, and the arithmetic of whole vectors and matrices, on floats.
//!
//! Everything is computed in doubles and rounded once, which is at least as precise as GLSL asks.
//! Where GLSL leaves a result undefined, these give no number, and the device decides.

use crate::ir::{Alu, Math, Op, Scalar, Shape};
use smallvec::{SmallVec, smallvec};

/// The components of a scalar, vector or matrix, column by column.
pub(super) type Numbers = SmallVec<[f64; 16]>;

/// What `op` gives for `operands`, as the components of a value of shape `result`.
pub(super) fn evaluate(op: Op, result: Shape, operands: &[Numbers]) -> Option<Numbers> {
    let numbers = match op.is_componentwise() {
        true => (0..result.rows.into())
            .map(|row: usize| {
                let at = |position: usize| operands.get(position).map_or(0.0, |all| all[row]);
                component(op, result.scalar, [at(0), at(1), at(2)])
            })
            .collect::<Option<Numbers>>()?,
        false => whole(op, result, operands)?,
    };
    let fits = |&number: &f64| rounded(result.scalar, number).is_finite();
    numbers.iter().all(fits).then_some(numbers)
}

fn rounded(scalar: Scalar, number: f64) -> f64 {
    scalar.to_float(scalar.float_bits(number))
}

fn component(op: Op, scalar: Scalar, [x, y, z]: [f64; 3]) -> Option<f64> {
    let math = match op {
        // The result jumps where the quotient is whole, so that is rounded as a device would.
        Op::Alu(Alu::FMod) => return Some(x - rounded(scalar, y * rounded(scalar, x / y).floor())),
        Op::Math(math) => math,
        _ => return None,
    };
    Some(match math {
        Math::Round | Math::RoundEven => x.round_ties_even(),
        Math::Trunc => x.trunc(),
        Math::FAbs => x.abs(),
        Math::FSign if x == 0.0 => x,
        Math::FSign => x.signum(),
        Math::Floor => x.floor(),
        Math::Ceil => x.ceil(),
        Math::Fract => x - x.floor(),
        Math::Sqrt => x.sqrt(),
        Math::InverseSqrt => x.sqrt().recip(),
        Math::Radians => x.to_radians(),
        Math::Degrees => x.to_degrees(),
        Math::Sin => x.sin(),
        Math::Cos => x.cos(),
        Math::Tan => x.tan(),
        Math::Asin => x.asin(),
        Math::Acos => x.acos(),
        Math::Atan => x.atan(),
        Math::Sinh => x.sinh(),
        Math::Cosh => x.cosh(),
        Math::Tanh => x.tanh(),
        Math::Asinh => x.asinh(),
        Math::Acosh => x.acosh(),
        Math::Atanh => x.atanh(),
        Math::Exp => x.exp(),
        Math::Log => x.ln(),
        Math::Exp2 => x.exp2(),
        Math::Log2 => x.log2(),
        Math::Atan2 if x != 0.0 || y != 0.0 => x.atan2(y),
        Math::Pow if x > 0.0 || x == 0.0 && y > 0.0 => x.powf(y),
        Math::FMin | Math::NMin => x.min(y),
        Math::FMax | Math::NMax => x.max(y),
        Math::Step => f64::from(y >= x),
        Math::FClamp | Math::NClamp if y <= z => x.clamp(y, z),
        Math::FMix => x * (1.0 - z) + y * z,
        Math::SmoothStep if x < y => {
            let t = ((z - x) / (y - x)).clamp(0.0, 1.0);
            t * t * (3.0 - 2.0 * t)
        }
        Math::Fma => x.mul_add(y, z),
        _ => return None,
    })
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The product of two matrices, of which the first has `rows`.
fn product(left: &[f64], rows: usize, right: &[f64]) -> Numbers {
    let entry = |column: &[f64], row| {
        left[row..].iter().step_by(rows).zip(column).map(|(a, b)| a * b).sum()
    };
    let columns = right.chunks(left.len() / rows);
    columns.flat_map(|column| (0..rows).map(move |row| entry(column, row))).collect()
}

fn whole(op: Op, result: Shape, operands: &[Numbers]) -> Option<Numbers> {
    let (a, b) = (operands.first()?, operands.last()?);
    let (rows, columns) = (usize::from(result.rows), usize::from(result.columns));
    let scaled = |by: f64| a.iter().map(|x| x * by).collect();
    Some(match op {
        Op::Alu(Alu::VectorTimesScalar | Alu::MatrixTimesScalar) => scaled(b[0]),
        Op::Alu(Alu::Dot | Alu::VectorTimesMatrix) => product(a, 1, b),
        Op::Alu(Alu::MatrixTimesVector | Alu::MatrixTimesMatrix | Alu::OuterProduct) => {
            product(a, rows, b)
        }
        Op::Alu(Alu::Transpose) => {
            (0..a.len()).map(|at| a[at % rows * columns + at / rows]).collect()
        }
        Op::Math(Math::Length) => smallvec![dot(a, a).sqrt()],
        Op::Math(Math::Distance) => {
            smallvec![a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum::<f64>().sqrt()]
        }
        Op::Math(Math::Normalize) => {
            let length = Some(dot(a, a).sqrt()).filter(|length| length.is_normal())?;
            a.iter().map(|x| x / length).collect()
        }
        Op::Math(Math::Cross) => {
            [(1, 2), (2, 0), (0, 1)].iter().map(|&(i, j)| a[i] * b[j] - a[j] * b[i]).collect()
        }
        Op::Math(Math::Reflect) => {
            a.iter().zip(b).map(|(x, normal)| x - 2.0 * dot(a, b) * normal).collect()
        }
        _ => return None,
    })
}
