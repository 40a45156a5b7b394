//! The Rust types that can be written to a member.

use crate::ir::{Scalar, Shape};
use bytemuck::Pod;

/// A scalar, a vector such as `[f32; 3]`, or a matrix as its columns, such as `[[f32; 3]; 4]`.
///
/// Implement it for the types of your own math library, by way of those.
pub trait Value {
    /// Its type in GLSL.
    const SHAPE: Shape;
    /// Its components without padding, column by column.
    type Packed: Pod;

    /// Gives the components.
    fn pack(&self) -> Self::Packed;
}

/// A scalar, of which vectors and matrices are made.
pub trait Component: Value {}

/// The bits of a `float16_t`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Half(pub u16);

impl From<f32> for Half {
    /// The nearest half-precision number.
    fn from(value: f32) -> Half {
        Half(Scalar::F16.float_bits(value.into()) as u16)
    }
}

macro_rules! scalars {
    ($($rust:ty: $scalar:ident, $packed:ty, $pack:expr;)*) => {$(
        impl Value for $rust {
            const SHAPE: Shape = Shape::vector(Scalar::$scalar, 1);
            type Packed = $packed;

            #[inline]
            fn pack(&self) -> $packed {
                $pack(*self)
            }
        }

        impl Component for $rust {}
    )*};
}

scalars! {
    i8: I8, i8, i8::from;
    i16: I16, i16, i16::from;
    i32: I32, i32, i32::from;
    i64: I64, i64, i64::from;
    u8: U8, u8, u8::from;
    u16: U16, u16, u16::from;
    u32: U32, u32, u32::from;
    u64: U64, u64, u64::from;
    Half: F16, u16, |half: Half| half.0;
    f32: F32, f32, f32::from;
    f64: F64, f64, f64::from;
    // In a block, SPIR-V has a `uint` for GLSL's `bool`.
    bool: U32, u32, u32::from;
}

macro_rules! composites {
    ($($rows:literal: $($columns:literal)*;)*) => {$(
        impl<T: Component> Value for [T; $rows] {
            const SHAPE: Shape = Shape { rows: $rows, ..T::SHAPE };
            type Packed = [T::Packed; $rows];

            #[inline]
            fn pack(&self) -> Self::Packed {
                std::array::from_fn(|row| self[row].pack())
            }
        }

        $(impl<T: Component> Value for [[T; $rows]; $columns] {
            const SHAPE: Shape = Shape { rows: $rows, columns: $columns, ..T::SHAPE };
            type Packed = [[T::Packed; $rows]; $columns];

            #[inline]
            fn pack(&self) -> Self::Packed {
                std::array::from_fn(|column| self[column].pack())
            }
        })*
    )*};
}

composites! {
    2: 2 3 4;
    3: 2 3 4;
    4: 2 3 4;
}
