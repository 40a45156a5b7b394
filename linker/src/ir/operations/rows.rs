//! The macro that turns rows of the table into an enum and its look-ups.

/// Declares an enum whose variants are named after the opcodes of `$source`. Each row is
/// `(operands, effects, stage) => Variant...;`, where the first column has the type `$operands`.
macro_rules! rows {
    ($(#[$doc:meta])* $name:ident from $source:ty, taking $operands:ty {
        $($row:expr => $($op:ident)+;)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[doc = concat!("SPIR-V's `", stringify!($op), "`.")] $op,)+)*
        }

        impl $name {
            /// Every operation of this kind.
            pub const ALL: &[$name] = &[$($(Self::$op,)+)*];

            /// The operation that a SPIR-V opcode stands for, if it is of this kind.
            #[inline]
            pub const fn from_spirv(op: $source) -> Option<Self> {
                match op {
                    $($(<$source>::$op => Some(Self::$op),)+)*
                    _ => None,
                }
            }

            /// Its SPIR-V opcode.
            pub const fn to_spirv(self) -> $source {
                match self {
                    $($(Self::$op => <$source>::$op,)+)*
                }
            }

            #[inline]
            const fn row(self) -> &'static ($operands, Effects, Option<Stage>) {
                match self {
                    $($(Self::$op)|+ => const { &$row },)*
                }
            }
        }
    };
}

pub(super) use rows;
