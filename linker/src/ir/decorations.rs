//! What variables, struct members and instructions can be decorated with.

use spirv::{BuiltIn, Decoration, FPRoundingMode};

macro_rules! qualifiers {
    ($($flag:ident $decoration:ident $bit:literal,)*) => {
        bitflags::bitflags! {
            /// The decorations that take no operand.
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
            pub struct Qualifiers: u32 {
 $(#[doc = concat!("SPIR-V's `", stringify!($decoration), "`.")] const $flag = 1 << $bit;)*
                /// A conversion rounds to the nearest even number (`FPRoundingMode`).
                const ROUND_TO_EVEN = 1 << 28;
                /// A conversion rounds towards zero (`FPRoundingMode`).
                const ROUND_TO_ZERO = 1 << 29;
                /// A conversion rounds up (`FPRoundingMode`).
                const ROUND_UP = 1 << 30;
                /// A conversion rounds down (`FPRoundingMode`).
                const ROUND_DOWN = 1 << 31;
            }
        }

        impl Qualifiers {
            /// Each flag's decoration.
            pub const DECORATIONS: &[(Decoration, Qualifiers)] =
                &[$((Decoration::$decoration, Qualifiers::$flag),)*];

            pub fn decorations(self) -> impl Iterator<Item = Decoration> {
                Self::DECORATIONS.iter().filter(move |row| self.contains(row.1)).map(|row| row.0)
            }
        }
    };
}

qualifiers! {
    FLAT Flat 0,
    NO_PERSPECTIVE NoPerspective 1,
    CENTROID Centroid 2,
    SAMPLE Sample 3,
    PATCH Patch 4,
    INVARIANT Invariant 5,
    NON_WRITABLE NonWritable 6,
    NON_READABLE NonReadable 7,
    COHERENT Coherent 8,
    VOLATILE Volatile 9,
    RESTRICT Restrict 10,
    ALIASED Aliased 11,
    RELAXED_PRECISION RelaxedPrecision 12,
    NON_UNIFORM NonUniform 13,
    NO_CONTRACTION NoContraction 14,
    PASSTHROUGH PassthroughNV 15,
    OVERRIDE_COVERAGE OverrideCoverageNV 16,
    VIEWPORT_RELATIVE ViewportRelativeNV 17,
    PER_VERTEX PerVertexKHR 18,
    EXPLICIT_INTERPOLATION ExplicitInterpAMD 19,
}

impl Qualifiers {
    pub const INTERPOLATION: Qualifiers =
        Self::FLAT.union(Self::NO_PERSPECTIVE).union(Self::CENTROID).union(Self::SAMPLE);

    /// What an access to memory can demand of it.
    pub const ACCESS: Qualifiers = Self::COHERENT.union(Self::VOLATILE);

    /// The flags of the rounding modes.
    pub const ROUNDING: Qualifiers = Self::ROUND_TO_EVEN
        .union(Self::ROUND_TO_ZERO)
        .union(Self::ROUND_UP)
        .union(Self::ROUND_DOWN);

    /// The flag of a rounding mode.
    pub const fn of_rounding(mode: FPRoundingMode) -> Qualifiers {
        Qualifiers::from_bits_retain(Self::ROUND_TO_EVEN.bits() << mode as u32)
    }

    /// The rounding mode among the flags, if there is one.
    pub fn rounding(self) -> Option<FPRoundingMode> {
        FPRoundingMode::from_u32((self.bits() / Self::ROUND_TO_EVEN.bits()).trailing_zeros())
    }
}

/// Where a stage input or output, or a member of one, is placed.
///
/// The 8-bit fields saturate, which leaves them above every limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Placement {
    pub location: Option<u32>,
    pub component: Option<u8>,
    /// The dual-source blending index.
    pub index: Option<u8>,
    pub built_in: Option<BuiltIn>,
    pub stream: Option<u8>,
    pub xfb_buffer: Option<u8>,
    pub xfb_stride: Option<u32>,
    /// How many layers the second view lies past the first (`SecondaryViewportRelativeNV`).
    pub secondary_view_offset: Option<i16>,
}

impl Placement {
    pub const NONE: Placement = Placement {
        location: None,
        component: None,
        index: None,
        built_in: None,
        stream: None,
        xfb_buffer: None,
        xfb_stride: None,
        secondary_view_offset: None,
    };
}
