//! Enums whose variants are named after SPIR-V opcodes.

/// Declares the enum, and its conversions from and to the opcodes of `$source`.
macro_rules! opcodes {
    ($(#[$doc:meta])* $name:ident from $source:ty { $($op:ident)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $($op,)*
        }

        impl $name {
            #[inline]
            pub const fn from_spirv(op: $source) -> Option<Self> {
                match op {
                    $(<$source>::$op => Some(Self::$op),)*
                    _ => None,
                }
            }

            pub const fn to_spirv(self) -> $source {
                match self {
                    $(Self::$op => <$source>::$op,)*
                }
            }
        }
    };
}

pub(super) use opcodes;
