//! The typing rules of arithmetic operations.

use crate::ir::{Scalar, Shape, Type, Types};
use std::ops::RangeInclusive;

/// The types that an operation takes and gives. The validator holds instructions to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Signature {
    /// This many operands, all of the result's floating-point type.
    Floats(u8),
    /// Like [`Signature::Floats`], but of 16 or 32 bits.
    NarrowFloats(u8),
    /// One operand of the result's type, which has 32-bit floats.
    SingleFloat,
    /// Two operands of the result's type, which is three floats.
    Cross,
    /// This many integer operands of the result's size; signedness may differ.
    Integers(u8),
    /// Like [`Signature::Integers`] with one operand, but of 32 bits.
    Word,
    /// This many operands, all of the result's integer type.
    SameIntegers(u8),
    /// Two operands of the result's type, which is unsigned.
    Unsigned,
    /// This many operands, all of the result's Boolean type.
    Bools(u8),
    /// This many floating-point operands of one type give a `bool` for each component.
    FloatTest(u8),
    /// Two integer operands of one size give a `bool` for each component.
    IntegerCompare,
    /// Integers of the result's size, and as many integers of any width.
    Shift,
    /// A conversion that keeps the component count: whether from and to floating point.
    Convert(bool, bool),
    /// A conversion that changes only the width: whether of floating point.
    Resize(bool),
    /// A conversion to unsigned integers: whether from floating point, or else from another width.
    ToUnsigned(bool),
    /// Numbers become other numbers of as many bytes in all.
    Bitcast,
    /// A Boolean vector gives one `bool`.
    BoolReduce,
    /// This many floating-point scalars or vectors give one of their scalars.
    FloatReduce(u8),
    /// Two floating-point vectors give one of their scalars.
    Dot,
    /// A floating-point vector of the result's type, and one of its scalars.
    Scale,
    /// A matrix of the result's type, and one of its scalars.
    ScaleMatrix,
    /// A row vector and a matrix.
    VectorTimesMatrix,
    /// A matrix and a column vector.
    MatrixTimesVector,
    /// Two matrices, of which the first has as many columns as the second has rows.
    MatrixTimesMatrix,
    /// A column and a row give a matrix.
    OuterProduct,
    /// A matrix gives one with its rows and columns exchanged.
    Transpose,
    /// A square matrix gives another.
    Inverse,
    /// A square matrix gives a scalar.
    Determinant,
    /// This many integers of the result's type, then a scalar offset and count.
    BitField(u8),
    /// Two integers give a struct of two more: whether they may be signed.
    IntegerPair(bool),
    /// A float gives a struct of itself and a second part: whether that is floating point.
    FloatPair(bool),
    /// Floats of the result's type, and as many integers.
    Ldexp,
    /// Two operands of the result's floating-point type, and a floating-point scalar.
    Refract,
    /// This many floats become a 32-bit integer.
    Pack(u8),
    /// A 32-bit integer becomes this many floats.
    Unpack(u8),
    /// Two 32-bit integers become a double.
    PackDouble,
    /// A double becomes two 32-bit integers.
    UnpackDouble,
    /// A condition, or one for each component, and two operands of the result's type.
    Select,
    /// A vector and an index give a component.
    ExtractDynamic,
    /// A vector of the result's type, a component and an index.
    InsertDynamic,
}

/// The shape of a scalar or vector type of one of `scalars`.
#[inline]
pub(crate) fn vector_of(ty: Type, scalars: RangeInclusive<Scalar>) -> Option<Shape> {
    if ty.is_vector_of(scalars) { ty.shape() } else { None }
}

#[inline]
pub(crate) fn floats(ty: Type) -> Option<Shape> {
    vector_of(ty, Scalar::F16..=Scalar::F64)
}

#[inline]
pub(crate) fn integers(ty: Type) -> Option<Shape> {
    vector_of(ty, Scalar::I8..=Scalar::U64)
}

#[inline]
pub(crate) fn bools(ty: Type) -> Option<Shape> {
    vector_of(ty, Scalar::Bool..=Scalar::Bool)
}

#[inline]
pub(crate) fn is_integer_scalar(ty: Type) -> bool {
    ty.as_scalar().is_some_and(Scalar::is_integer)
}

pub(crate) fn unsigned(ty: Type) -> Option<Shape> {
    integers(ty).filter(|shape| !shape.scalar.is_signed())
}

fn matrix(ty: Type) -> Option<Shape> {
    ty.shape().filter(|shape| shape.is_matrix())
}

/// Whether `ty` is integers of the width and count of `like`.
#[inline]
fn is_like(ty: Type, like: Shape) -> bool {
    integers(ty)
        .is_some_and(|shape| shape.rows == like.rows && shape.scalar.bytes() == like.scalar.bytes())
}

/// Whether `ty` is `rows` 32-bit integers of either sign.
pub(crate) fn is_word(ty: Type, rows: u8) -> bool {
    is_like(ty, Shape::vector(Scalar::U32, rows))
}

impl Signature {
    #[inline]
    pub(crate) fn accepts(self, types: &Types, result: Type, operands: &[Type]) -> bool {
        self.holds(types, result, operands) == Some(true)
    }

    #[inline]
    fn holds(self, types: &Types, result: Type, operands: &[Type]) -> Option<bool> {
        use Signature::*;
        let all = |count: u8, ty: Type| {
            operands.len() == count.into() && operands.iter().all(|&o| o == ty)
        };
        let vector = Type::vector;
        Some(match (self, operands) {
            (Floats(count), _) => floats(result).is_some() && all(count, result),
            (NarrowFloats(count), _) => floats(result)?.scalar != Scalar::F64 && all(count, result),
            (SingleFloat, _) => floats(result)?.scalar == Scalar::F32 && all(1, result),
            (Cross, _) => floats(result)?.rows == 3 && all(2, result),
            (Word, &[a]) => is_word(result, integers(a)?.rows) && is_like(a, integers(result)?),
            (SameIntegers(count), _) => integers(result).is_some() && all(count, result),
            (Unsigned, _) => unsigned(result).is_some() && all(2, result),
            (Bools(count), _) => bools(result).is_some() && all(count, result),
            (Integers(count), _) => {
                let shape = integers(result)?;
                operands.len() == count.into()
                    && operands.iter().all(|&operand| is_like(operand, shape))
            }
            (FloatTest(count), &[a, ..]) => floats(a)?.rows == bools(result)?.rows && all(count, a),
            (IntegerCompare, &[a, b]) => {
                integers(a)?.rows == bools(result)?.rows && is_like(b, integers(a)?)
            }
            (Shift, &[base, shift]) => {
                is_like(base, integers(result)?) && integers(shift)?.rows == integers(result)?.rows
            }
            (Convert(from_float, to_float), &[from]) => {
                let class = |is_float| if is_float { floats } else { integers };
                class(from_float)(from)?.rows == class(to_float)(result)?.rows
            }
            (Resize(is_float), &[from]) => {
                let class = if is_float { floats } else { integers };
                let (from, to) = (class(from)?, class(result)?);
                from.rows == to.rows && from.scalar.bytes() != to.scalar.bytes()
            }
            (ToUnsigned(true), &[from]) => floats(from)?.rows == unsigned(result)?.rows,
            (ToUnsigned(false), _) => {
                unsigned(result).is_some() && Resize(false).accepts(types, result, operands)
            }
            (Bitcast, &[from]) => {
                let bytes = |ty| floats(ty).or(integers(ty)).map(Shape::bytes);
                bytes(from)? == bytes(result)?
            }
            (BoolReduce, &[from]) => bools(from)?.is_vector() && result == Type::BOOL,
            (FloatReduce(count), &[a, ..]) => {
                result == vector(floats(a)?.scalar, 1) && all(count, a)
            }
            (Dot, &[a, b]) => {
                a == b && floats(a)?.is_vector() && result == vector(floats(a)?.scalar, 1)
            }
            (Scale, &[a, factor]) => {
                a == result && floats(a)?.is_vector() && factor == vector(floats(a)?.scalar, 1)
            }
            (ScaleMatrix, &[m, factor]) => m == result && factor == vector(matrix(m)?.scalar, 1),
            (VectorTimesMatrix, &[row, m]) => {
                let m = matrix(m)?;
                row == vector(m.scalar, m.rows) && result == vector(m.scalar, m.columns)
            }
            (MatrixTimesVector, &[m, column]) => {
                let m = matrix(m)?;
                column == vector(m.scalar, m.columns) && result == vector(m.scalar, m.rows)
            }
            (MatrixTimesMatrix, &[a, b]) => {
                let (a, b) = (matrix(a)?, matrix(b)?);
                a.scalar == b.scalar
                    && a.columns == b.rows
                    && matrix(result)? == Shape { columns: b.columns, ..a }
            }
            (OuterProduct, &[column, row]) => {
                let m = matrix(result)?;
                column == vector(m.scalar, m.rows) && row == vector(m.scalar, m.columns)
            }
            (Transpose, &[m]) => {
                let m = matrix(m)?;
                matrix(result)? == Shape { rows: m.columns, columns: m.rows, ..m }
            }
            (Inverse, &[m]) => m == result && matrix(m)?.rows == matrix(m)?.columns,
            (Determinant, &[m]) => {
                result == vector(matrix(m)?.scalar, 1) && matrix(m)?.rows == matrix(m)?.columns
            }
            (BitField(count), &[ref values @ .., offset, bits]) => {
                SameIntegers(count).holds(types, result, values)?
                    && is_integer_scalar(offset)
                    && is_integer_scalar(bits)
            }
            (IntegerPair(may_be_signed), _) => {
                let [low, high] = types.members_of(result) else { return None };
                (may_be_signed || unsigned(low.ty).is_some())
                    && integers(low.ty).is_some()
                    && low.ty == high.ty
                    && all(2, low.ty)
            }
            (FloatPair(is_float), &[x]) => {
                let [first, second] = types.members_of(result) else { return None };
                let rows = floats(x)?.rows;
                let is_exponent =
                    |shape: Shape| shape.rows == rows && matches!(shape.scalar.bits(), 16 | 32);
                first.ty == x
                    && if is_float { second.ty == x } else { is_exponent(integers(second.ty)?) }
            }
            (Ldexp, &[x, exponent]) => x == result && floats(x)?.rows == integers(exponent)?.rows,
            (Refract, &[incident, normal, eta]) => {
                floats(result).is_some()
                    && incident == result
                    && normal == result
                    && floats(eta)?.is_scalar()
            }
            (Pack(count), &[from]) => from == vector(Scalar::F32, count) && is_word(result, 1),
            (Unpack(count), &[from]) => result == vector(Scalar::F32, count) && is_word(from, 1),
            (PackDouble, &[from]) => result == vector(Scalar::F64, 1) && is_word(from, 2),
            (UnpackDouble, &[from]) => from == vector(Scalar::F64, 1) && is_word(result, 2),
            (Select, &[condition, a, b]) => {
                let rows = bools(condition)?.rows;
                a == result
                    && b == result
                    && (rows == 1 || vector_of(result, Scalar::Bool..=Scalar::F64)?.rows == rows)
            }
            (ExtractDynamic, &[from, index]) => {
                from.shape()?.is_vector()
                    && types.element(from)? == result
                    && is_integer_scalar(index)
            }
            (InsertDynamic, &[into, part, index]) => {
                into == result && ExtractDynamic.holds(types, part, &[into, index])?
            }
            _ => false,
        })
    }
}
