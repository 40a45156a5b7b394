//! The types of a generated shader.

use crate::generated::property::Choices;
use std::fmt;

/// There is no `bool`: glslang 12 writes invalid code to copy arrays of them between blocks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar {
    Uint,
    Int,
    Float,
    Double,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Scalar(Scalar),
    Vector(Scalar, u32),
    /// Columns, then rows.
    Matrix(Scalar, u32, u32),
    Array(Box<Type>, u32),
    /// Its number, and its members.
    Struct(usize, Vec<Type>),
}

pub const UINT: Type = Type::Scalar(Scalar::Uint);

impl Scalar {
    fn names(self) -> (&'static str, &'static str) {
        [("uint", "u"), ("int", "i"), ("float", ""), ("double", "d")][self as usize]
    }

    /// A `uint` that depends on every bit of `value`.
    pub fn bits_of(self, value: &str) -> String {
        match self {
            Scalar::Float => format!("floatBitsToUint({value})"),
            Scalar::Double => format!("fold(unpackDouble2x32({value}))"),
            _ => format!("uint({value})"),
        }
    }

    /// A value made from a `uint`. Floats are small integers, so sums of their products are exact.
    pub fn made_from(self, bits: &str) -> String {
        match self {
            Scalar::Float | Scalar::Double => format!("{}({bits} % 1021u + 1u)", self.names().0),
            _ => format!("{}({bits})", self.names().0),
        }
    }
}

impl Type {
    /// A scalar, vector or matrix, or one of `structs`; at times an array of that.
    pub fn random(choices: &mut Choices, structs: &[Type]) -> Type {
        use Scalar::*;
        let scalar = choices.pick(&[Uint, Uint, Int, Float, Float, Double]);
        let mut ty = match choices.range(0..7) {
            0 => Type::Scalar(scalar),
            1 | 2 => Type::Vector(scalar, choices.range(2..=4)),
            3 | 4 if !structs.is_empty() => choices.pick(structs),
            _ if scalar == Double => Type::Matrix(Double, 2, choices.range(2..=3)),
            _ => {
                let (columns, rows) = choices.pick(&[(2, 2), (2, 3), (3, 2), (2, 4), (4, 2)]);
                Type::Matrix(Float, columns, rows)
            }
        };
        while ty.scalars() <= 4 && choices.one_in(3) {
            ty = Type::Array(ty.into(), choices.range(2..=3));
        }
        ty
    }

    pub fn scalars(&self) -> u32 {
        let parts = self.parts();
        if parts.is_empty() { 1 } else { parts.iter().map(Type::scalars).sum() }
    }

    /// Its members, elements, columns or components.
    pub fn parts(&self) -> Vec<Type> {
        match *self {
            Type::Scalar(_) => Vec::new(),
            Type::Vector(scalar, rows) => vec![Type::Scalar(scalar); rows as usize],
            Type::Matrix(scalar, columns, rows) => {
                vec![Type::Vector(scalar, rows); columns as usize]
            }
            Type::Array(ref element, length) => vec![(**element).clone(); length as usize],
            Type::Struct(_, ref members) => members.clone(),
        }
    }

    /// Whether it is, or has a part that is, `wanted`.
    pub fn holds(&self, wanted: &Type) -> bool {
        self == wanted || self.parts().iter().any(|part| part.holds(wanted))
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::Scalar(scalar) => f.write_str(scalar.names().0),
            Type::Vector(scalar, rows) => write!(f, "{}vec{rows}", scalar.names().1),
            Type::Matrix(scalar, columns, rows) => {
                write!(f, "{}mat{columns}x{rows}", scalar.names().1)
            }
            Type::Struct(number, _) => write!(f, "S{number}"),
            Type::Array(element, length) => {
                let element = element.to_string();
                let (name, inner) = element.split_at(element.find('[').unwrap_or(element.len()));
                write!(f, "{name}[{length}]{inner}")
            }
        }
    }
}
