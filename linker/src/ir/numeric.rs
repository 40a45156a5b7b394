//! Scalars, and the vectors and matrices made of them.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Bool,
    I8,
    I16,
    I32,
    I64,
    U8,
    U16,
    U32,
    U64,
    F16,
    F32,
    F64,
}

impl Scalar {
    pub const ALL: [Scalar; 12] = {
        use Scalar::*;
        [Bool, I8, I16, I32, I64, U8, U16, U32, U64, F16, F32, F64]
    };

    pub const fn integer(bits: u32, signed: bool) -> Option<Scalar> {
        let first = if signed { Scalar::I8 } else { Scalar::U8 };
        match bits {
            8 | 16 | 32 | 64 => Some(Self::ALL[first as usize + bits.ilog2() as usize - 3]),
            _ => None,
        }
    }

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

    pub const fn bits(self) -> u32 {
        self.bytes() * 8
    }

    pub const fn is_float(self) -> bool {
        matches!(self, Scalar::F16 | Scalar::F32 | Scalar::F64)
    }

    pub const fn is_signed(self) -> bool {
        matches!(self, Scalar::I8 | Scalar::I16 | Scalar::I32 | Scalar::I64)
    }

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
    pub scalar: Scalar,
    pub rows: u8,
    pub columns: u8,
}

impl Shape {
    pub const fn vector(scalar: Scalar, rows: u8) -> Shape {
        Shape { scalar, rows, columns: 1 }
    }

    pub const fn is_scalar(self) -> bool {
        self.rows == 1
    }

    pub const fn is_vector(self) -> bool {
        self.rows > 1 && self.columns == 1
    }

    pub const fn is_matrix(self) -> bool {
        self.columns > 1
    }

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
