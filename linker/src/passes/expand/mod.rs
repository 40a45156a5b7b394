//! Expansion: fewer types and operations, for a simple back end.

mod bits;
mod floats;
mod functions;
mod matrices;
mod split;
mod term;
mod vectors;

use super::Pass;
use crate::ir::Math;

/// Leaves only [`MATH_PRIMITIVES`] of GLSL.std.450. It also expands the core operations that
/// hardware seldom has: remainders of floats, `SMod`, bit fields, carries, wide products, `Fwidth`
/// and `QuantizeToF16`.
pub const MATH_TO_PRIMITIVES: Pass = Pass::new("math to primitives", functions::expand);

/// Does the arithmetic of matrices on their columns, and splits each matrix, struct and array value
/// into its vectors.
pub const MATRICES_TO_VECTORS: Pass = Pass::new("matrices to vectors", matrices::expand);

/// Does what [`MATRICES_TO_VECTORS`] does, and then splits each vector into its components. A vector
/// stays only next to an operation that takes or gives it whole, such as a texture look-up.
pub const VECTORS_TO_SCALARS: Pass = Pass::new("vectors to scalars", vectors::expand);

/// Every expansion. It is meant to follow [`TO_SLOTS`](super::TO_SLOTS).
pub const EXPAND: &[Pass] = &[MATH_TO_PRIMITIVES, VECTORS_TO_SCALARS];

/// What [`MATH_TO_PRIMITIVES`] leaves of GLSL.std.450.
pub const MATH_PRIMITIVES: &[Math] = {
    use Math::*;
    &[FAbs, Floor, RoundEven, FMin, FMax, Fma, Sqrt, InverseSqrt, Exp2, Log2, Sin, Cos, FindUMsb]
};
