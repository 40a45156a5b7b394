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

            /// The SPIR-V decoration of each flag that is set, but for the rounding modes.
            pub fn decorations(self) -> impl Iterator<Item = Decoration> {
                let rows = if self.is_empty() { &[] } else { Self::DECORATIONS };
                rows.iter().filter(move |row| self.contains(row.1)).map(|row| row.0)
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
    /// The flags that say how and where a fragment input is interpolated.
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
    /// The first location that it takes. A loose uniform's location is kept here too.
    pub location: Option<u32>,
    /// The first 32-bit component that it takes within its location.
    pub component: Option<u8>,
    /// The dual-source blending index.
    pub index: Option<u8>,
    /// The built-in that it is, such as `gl_Position`, which then has no location.
    pub built_in: Option<BuiltIn>,
    /// The vertex stream that a geometry stage's output belongs to.
    pub stream: Option<u8>,
    /// The transform feedback buffer that captures it.
    pub xfb_buffer: Option<u8>,
    /// Bytes from one vertex to the next in that buffer.
    pub xfb_stride: Option<u32>,
    /// How many layers the second view lies past the first (`SecondaryViewportRelativeNV`).
    pub secondary_view_offset: Option<i16>,
}

impl Placement {
    /// No decoration at all. This is the default, as a constant.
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
