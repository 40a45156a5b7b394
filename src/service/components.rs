//! The number types of GL's uniform calls, and the conversions between them and a uniform's own.

use crate::ir::Scalar;

/// A number that `glUniform*` takes or `glGetUniform*` gives.
pub trait UniformComponent: Copy + sealed::Component {}

pub(super) mod sealed {
    use crate::ir::Scalar;

    pub trait Component: bytemuck::Pod {
        const SCALAR: Scalar;

        fn bits(self) -> u64;

        /// The nearest value that the type has.
        fn from_integer(value: i128) -> Self;

        /// Likewise.
        fn from_float(value: f64) -> Self;
    }
}

macro_rules! integers {
    ($($type:ty: $scalar:ident),*) => {$(
        impl UniformComponent for $type {}

        impl sealed::Component for $type {
            const SCALAR: Scalar = Scalar::$scalar;

            fn bits(self) -> u64 {
                self as u64
            }

            fn from_integer(value: i128) -> Self {
                value.clamp(Self::MIN.into(), Self::MAX.into()) as Self
            }

            fn from_float(value: f64) -> Self {
                value.round() as Self
            }
        }
    )*};
}

macro_rules! floats {
    ($($type:ty: $scalar:ident),*) => {$(
        impl UniformComponent for $type {}

        impl sealed::Component for $type {
            const SCALAR: Scalar = Scalar::$scalar;

            fn bits(self) -> u64 {
                self.to_bits().into()
            }

            fn from_integer(value: i128) -> Self {
                value as Self
            }

            fn from_float(value: f64) -> Self {
                let nearest = value as Self;
                if value.is_finite() { nearest.clamp(Self::MIN, Self::MAX) } else { nearest }
            }
        }
    )*};
}

integers!(i32: I32, u32: U32, i64: I64, u64: U64);
floats!(f32: F32, f64: F64);

/// Whether a call with components of type `given` sets a uniform of type `declared` (OpenGL 4.6,
/// 7.6.1). Types of fewer than 32 bits are set with the 32-bit calls, as NV_gpu_shader5 has it.
#[inline]
pub(super) fn sets(given: Scalar, declared: Scalar) -> bool {
    use Scalar::*;
    given == declared
        || matches!(
            (given, declared),
            (F32 | I32 | U32, Bool) | (F32, F16) | (I32, I8 | I16) | (U32, U8 | U16)
        )
}

/// The bits that a uniform of type `declared` keeps for `value`, which [`sets`] it.
pub(super) fn stored<T: UniformComponent>(value: T, declared: Scalar) -> u64 {
    let as_float = || T::SCALAR.to_float(value.bits());
    match declared {
        // Negative zero is false too.
        Scalar::Bool if T::SCALAR.is_float() => (as_float() != 0.0).into(),
        Scalar::F16 => declared.float_bits(as_float()),
        _ => declared.truncate(value.bits()),
    }
}

/// The number of type `declared` at the start of `bytes`, as a query gives it (OpenGL 4.6, 2.2.2).
pub(super) fn queried<T: UniformComponent>(bytes: &[u8], declared: Scalar) -> T {
    let bits = declared.read_bits(bytes);
    if declared == T::SCALAR {
        bytemuck::pod_read_unaligned(&bytes[..size_of::<T>()])
    } else if declared.is_float() {
        T::from_float(declared.to_float(bits))
    } else if declared.is_signed() {
        T::from_integer(declared.sign_extend(bits).into())
    } else {
        T::from_integer(bits.into())
    }
}
