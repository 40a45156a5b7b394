//! Texture look-ups, and the SPIR-V opcodes that they stand for.

/// A texture look-up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Texture {
    /// How texels are picked and combined.
    pub kind: TextureKind,
    /// The operands that follow the coordinate.
    pub sources: Sources,
    /// Whether the coordinate is first divided by its last component, as in `textureProj`.
    pub is_projective: bool,
    /// Whether the result is a struct of a residency code and the texel.
    pub is_sparse: bool,
}

/// The family of GLSL functions that a look-up belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TextureKind {
    /// Gives four components, or with a comparator one.
    Sample,
    /// One texel at integer coordinates, unfiltered: `texelFetch`.
    Fetch,
    /// One component of each of the four texels that filtering would read: `textureGather`.
    Gather,
    /// The level of detail that a sample would use: `textureQueryLod`.
    QueryLod,
}

bitflags::bitflags! {
    /// The operands that follow a texture's coordinate, in the order of these bits.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Sources: u16 {
        /// The reference value of a depth comparison.
        const COMPARATOR = 1;
        /// Which component a gather reads.
        const COMPONENT = 1 << 1;
        /// What to add to the implicit level of detail.
        const BIAS = 1 << 2;
        /// An explicit level of detail.
        const LOD = 1 << 3;
        /// Two operands: along x, then along y.
        const GRADIENTS = 1 << 4;
        /// A constant offset in texels.
        const CONSTANT_OFFSET = 1 << 5;
        /// An offset in texels that need not be constant.
        const OFFSET = 1 << 6;
        /// A constant array with an offset for each of a gather's four texels.
        const CONSTANT_OFFSETS = 1 << 7;
        /// Which sample of a multisampled texture to fetch.
        const SAMPLE = 1 << 8;
        /// The least level of detail that may be used.
        const MIN_LOD = 1 << 9;
    }
}

impl Sources {
    /// From `BIAS` on, the bits are SPIR-V's image operands shifted left by this much.
    pub const SHIFT: u32 = 2;

    /// The source of each operand, in order.
    pub fn operands(self) -> impl Iterator<Item = Sources> {
        self.iter().flat_map(|source| {
            std::iter::repeat_n(source, 1 + usize::from(source == Sources::GRADIENTS))
        })
    }
}

impl Texture {
    /// Whether the level of detail comes from derivatives, which only fragments have.
    pub fn has_implicit_lod(self) -> bool {
        let is_explicit = self.sources.intersects(Sources::LOD | Sources::GRADIENTS);
        self.kind == TextureKind::QueryLod || self.kind == TextureKind::Sample && !is_explicit
    }
}

macro_rules! lookups {
    ($($op:ident $kind:ident $compares:literal $explicit:literal $projective:literal $sparse:literal,)*) => {
        impl Texture {
            /// The look-up of a SPIR-V opcode, with the sources that the opcode itself implies.
            #[inline]
            pub fn from_spirv(op: spirv::Op) -> Option<Texture> {
                let (kind, compares, is_projective, is_sparse) = match op {
                    $(spirv::Op::$op => (TextureKind::$kind, $compares, $projective, $sparse),)*
                    _ => return None,
                };
                let mut sources = Sources::empty();
                sources.set(Sources::COMPARATOR, compares);
                sources.set(Sources::COMPONENT, kind == TextureKind::Gather && !compares);
                Some(Texture { kind, sources, is_projective, is_sparse })
            }

            /// The opcode of this look-up, unless SPIR-V has none for its combination of fields.
            pub fn to_spirv(self) -> Option<spirv::Op> {
                let explicit = self.kind == TextureKind::Sample && !self.has_implicit_lod();
                match (self.kind, self.sources.contains(Sources::COMPARATOR), explicit, self.is_projective, self.is_sparse) {
                    $((TextureKind::$kind, $compares, $explicit, $projective, $sparse) => Some(spirv::Op::$op),)*
                    _ => None,
                }
            }
        }
    };
}

// Each row: the opcode, its kind, and whether it compares, has an explicit level, projects and is sparse.
lookups! {
    ImageSampleImplicitLod Sample false false false false,
    ImageSampleExplicitLod Sample false true false false,
    ImageSampleDrefImplicitLod Sample true false false false,
    ImageSampleDrefExplicitLod Sample true true false false,
    ImageSampleProjImplicitLod Sample false false true false,
    ImageSampleProjExplicitLod Sample false true true false,
    ImageSampleProjDrefImplicitLod Sample true false true false,
    ImageSampleProjDrefExplicitLod Sample true true true false,
    ImageFetch Fetch false false false false,
    ImageGather Gather false false false false,
    ImageDrefGather Gather true false false false,
    ImageQueryLod QueryLod false false false false,
    ImageSparseSampleImplicitLod Sample false false false true,
    ImageSparseSampleExplicitLod Sample false true false true,
    ImageSparseSampleDrefImplicitLod Sample true false false true,
    ImageSparseSampleDrefExplicitLod Sample true true false true,
    ImageSparseFetch Fetch false false false true,
    ImageSparseGather Gather false false false true,
    ImageSparseDrefGather Gather true false false true,
}
