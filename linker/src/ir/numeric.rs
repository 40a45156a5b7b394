//! Scalars, and the vectors and matrices made of them.

use std::fmt;

/// The type of one component of a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    /// GLSL's `bool`.
    Bool,
    /// GLSL's `int8_t`.
    I8,
    /// GLSL's `int16_t`.
    I16,
    /// GLSL's `int`.
    I32,
    /// GLSL's `int64_t`.
    I64,
    /// GLSL's `uint8_t`.
    U8,
    /// GLSL's `uint16_t`.
    U16,
    /// GLSL's `uint`.
    U32,
    /// GLSL's `uint64_t`.
    U64,
    /// GLSL's `float16_t`.
    F16,
    /// GLSL's `float`.
    F32,
    /// GLSL's `double`.
    F64,
}

impl Scalar {
    /// Every scalar, indexed by its discriminant.
    pub const ALL: [Scalar; 12] = {
        use Scalar::*;
        [Bool, I8, I16, I32, I64, U8, U16, U32, U64, F16, F32, F64]
    };

    /// The integer type of this width, if that is 8, 16, 32 or 64.
    pub const fn integer(bits: u32, signed: bool) -> Option<Scalar> {
        let first = if signed { Scalar::I8 } else { Scalar::U8 };
        match bits {
            8 | 16 | 32 | 64 => Some(Self::ALL[first as usize + bits.ilog2() as usize - 3]),
            _ => None,
        }
    }

    /// The floating-point type of this width, if that is 16, 32 or 64.
    pub const fn float(bits: u32) -> Option<Scalar> {
        match bits {
            16 => Some(Scalar::F16),
            32 => Some(Scalar::F32),
            64 => Some(Scalar::F64),
            _ => None,
        }
    }

    /// The size in memory. GL stores a `bool` as a word.
    #[inline]
    pub const fn bytes(self) -> u32 {
        // Without the reference, the table would be built on the stack at each use.
        const BYTES: &[u8; 12] = &[4, 1, 2, 4, 8, 1, 2, 4, 8, 2, 4, 8];
        BYTES[self as usize] as u32
    }

    /// The width in memory, so 32 for a `bool`.
    pub const fn bits(self) -> u32 {
        self.bytes() * 8
    }

    /// Whether it is a floating-point type of any width.
    pub const fn is_float(self) -> bool {
        matches!(self, Scalar::F16 | Scalar::F32 | Scalar::F64)
    }

    /// Whether it is a signed integer. A floating-point type is not.
    pub const fn is_signed(self) -> bool {
        matches!(self, Scalar::I8 | Scalar::I16 | Scalar::I32 | Scalar::I64)
    }

    /// Whether it is an integer of either sign. A `bool` is not.
    pub const fn is_integer(self) -> bool {
        !self.is_float() && !matches!(self, Scalar::Bool)
    }

    /// Keeps the bits of `value` that this type has.
    pub const fn truncate(self, value: u64) -> u64 {
        match self {
            Scalar::Bool => (value != 0) as u64,
            _ => value & (u64::MAX >> (64 - self.bits())),
        }
    }

    /// Reads `bits` as a two's complement number of this width.
    pub const fn sign_extend(self, bits: u64) -> i64 {
        let unused = 64 - self.bits();
        (bits << unused) as i64 >> unused
    }

    /// Reads `bits` as a floating-point number of this width.
    pub fn to_float(self, bits: u64) -> f64 {
        match self.bytes() {
            2 => half::f16::from_bits(bits as u16).to_f64(),
            4 => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        }
    }

    /// The bits of the floating-point number of this width that is nearest to `value`.
    pub fn float_bits(self, value: f64) -> u64 {
        match self.bytes() {
            2 => half::f16::from_f64(value).to_bits().into(),
            4 => (value as f32).to_bits().into(),
            _ => value.to_bits(),
        }
    }

    /// Stores `bits` as one such number at the start of `bytes`, in the host's byte order.
    ///
    /// # Panics
    ///
    /// If `bytes` is too short.
    #[inline]
    pub fn write_bits(self, bits: u64, bytes: &mut [u8]) {
        match self.bytes() {
            1 => bytes[0] = bits as u8,
            2 => bytes[..2].copy_from_slice(&(bits as u16).to_ne_bytes()),
            4 => bytes[..4].copy_from_slice(&(bits as u32).to_ne_bytes()),
            _ => bytes[..8].copy_from_slice(&bits.to_ne_bytes()),
        }
    }

    /// The reverse of [`Scalar::write_bits`], which panics likewise.
    #[inline]
    pub fn read_bits(self, bytes: &[u8]) -> u64 {
        match self.bytes() {
            1 => bytes[0].into(),
            2 => u16::from_ne_bytes(std::array::from_fn(|at| bytes[at])).into(),
            4 => u32::from_ne_bytes(std::array::from_fn(|at| bytes[at])).into(),
            _ => u64::from_ne_bytes(std::array::from_fn(|at| bytes[at])),
        }
    }

    /// GLSL's name, and the prefix of its vectors and matrices.
    pub(crate) const fn glsl(self) -> (&'static str, &'static str) {
        match self {
            Scalar::Bool => ("bool", "b"),
            Scalar::I8 => ("int8_t", "i8"),
            Scalar::I16 => ("int16_t", "i16"),
            Scalar::I32 => ("int", "i"),
            Scalar::I64 => ("int64_t", "i64"),
            Scalar::U8 => ("uint8_t", "u8"),
            Scalar::U16 => ("uint16_t", "u16"),
            Scalar::U32 => ("uint", "u"),
            Scalar::U64 => ("uint64_t", "u64"),
            Scalar::F16 => ("float16_t", "f16"),
            Scalar::F32 => ("float", ""),
            Scalar::F64 => ("double", "d"),
        }
    }
}

/// A scalar (1 by 1), a vector (one column) or a matrix. It displays as GLSL writes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    /// The type of each component.
    pub scalar: Scalar,
    /// The components of a vector, or of each column of a matrix: 1 to 4.
    pub rows: u8,
    /// The columns of a matrix, 2 to 4; otherwise 1.
    pub columns: u8,
}

impl Shape {
    /// A vector, or with one row a scalar.
    pub const fn vector(scalar: Scalar, rows: u8) -> Shape {
        Shape { scalar, rows, columns: 1 }
    }

    /// Whether it has just one component.
    pub const fn is_scalar(self) -> bool {
        self.rows == 1
    }

    /// Whether it is one column of two or more components.
    pub const fn is_vector(self) -> bool {
        self.rows > 1 && self.columns == 1
    }

    /// Whether it has two or more columns.
    pub const fn is_matrix(self) -> bool {
        self.columns > 1
    }

    /// How many scalars it holds in all.
    pub const fn components(self) -> u32 {
        self.rows as u32 * self.columns as u32
    }

    /// The size without any padding.
    pub const fn bytes(self) -> u32 {
        self.components() * self.scalar.bytes()
    }

    /// How many locations each column takes as a varying (GLSL 4.60, 4.4.1).
    pub const fn locations_per_column(self) -> u32 {
        self.column().bytes().div_ceil(16)
    }

    /// One column of a matrix, or the vector itself.
    pub const fn column(self) -> Shape {
        Shape::vector(self.scalar, self.rows)
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, prefix) = self.scalar.glsl();
        match (self.columns, self.rows) {
            (_, 1) => f.write_str(name),
            (1, rows) => write!(f, "{prefix}vec{rows}"),
            (columns, rows) if columns == rows => write!(f, "{prefix}mat{columns}"),
            (columns, rows) => write!(f, "{prefix}mat{columns}x{rows}"),
        }
    }
}
