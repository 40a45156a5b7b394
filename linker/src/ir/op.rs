//! What an instruction does, and the operands that it takes.

use super::{Alu, Atomic, Function, Intrinsic, Local, Math, Span, Variable};
use spirv::GroupOperation;

/// An operation. Each variant's comment lists its operands.
///
/// A *deref* is a pointer built by the first six. A chain of them starts at `Variable`, `Local`,
/// `Cast` or `PointerElement`, and lies in the block that uses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Variable(Variable),
    Local(Local),
    /// (pointer): starts a chain at a parameter or a variable pointer.
    Cast,
    /// (pointer, index): steps over whole pointees, as if they were an array with this stride.
    PointerElement {
        stride: u32,
    },
    /// (deref of a struct)
    Member(u32),
    /// (deref of an array, matrix or vector, index)
    Element,

    /// (deref): gives the pointee's bare type. An aggregate with a layout is never loaded whole.
    Load,
    /// (deref): a load of push constants, which touches only these bytes.
    LoadPushConstant(Span),
    /// (deref, value)
    Store,
    /// (deref of a runtime array)
    ArrayLength,
    /// (deref, scope, semantics, ...): see [`Atomic`].
    Atomic(Atomic),
    /// (deref of an input, sample or offset if it takes one)
    Interpolate(Interpolation),
    /// (pointer, pointer): whether they are equal, or if `false` whether they differ.
    ComparePointers(bool),
    /// (pointer, pointer): how many elements of this stride the first is past the second.
    PointerDifference {
        stride: u32,
    },

    Parameter(u32),
    /// One operand for each predecessor; see [`FunctionData::incoming`](super::FunctionData::incoming).
    Phi(Span),
    /// (arguments)
    Call(Function),
    /// Ends the invocation where control flow cannot: in a continue construct, after inlining.
    Discard,

    Alu(Alu),
    Math(Math),
    /// (value): the same value, with qualifiers of its own.
    Copy,
    /// (parts): a vector may be made of smaller vectors.
    Construct,
    /// (composite)
    Extract(u32),
    /// (composite, part)
    Insert(u32),
    /// (vector, vector): picks among the components of both. Those past the result's are unused.
    Shuffle([u8; 4]),

    /// (texture, sampler)
    CombineSampler,
    /// (texture with sampler)
    TextureOf,
    /// (texture, coordinate, sources...)
    Texture(Texture),
    /// (texture, level if it has levels)
    TextureSize,
    /// (texture)
    TextureLevels,
    /// (texture)
    TextureSamples,
    /// (storage image)
    ImageSize,
    /// (storage image)
    ImageSamples,
    /// (storage image, four coordinates, sample): gives four components, or if it is sparse a
    /// struct of a residency code and those.
    ImageLoad {
        is_sparse: bool,
    },
    /// (storage image, four coordinates, sample, four components)
    ImageStore,
    /// (storage image, four coordinates, sample, scope, semantics, ...)
    ImageAtomic(Atomic),

    /// SPIR-V's operands, but for the group operation.
    Intrinsic(Intrinsic, Option<GroupOperation>),

    /// (block index, byte offset): gives a scalar or vector. The block is an element of the variable.
    BlockLoad(Variable),
    /// (block index, byte offset, scalar or vector)
    BlockStore(Variable),
    /// (block index, byte offset, scope, semantics, ...)
    BlockAtomic(Variable, Atomic),
    /// (block index): the bytes that are bound to it.
    BlockSize(Variable),
}

impl Op {
    #[inline]
    pub const fn is_deref(self) -> bool {
        use Op::*;
        matches!(self, Variable(_) | Local(_) | Cast | PointerElement { .. } | Member(_) | Element)
    }

    /// The global variable that it names.
    pub const fn variable(self) -> Option<Variable> {
        match self {
            Op::Variable(variable)
            | Op::BlockLoad(variable)
            | Op::BlockStore(variable)
            | Op::BlockAtomic(variable, _)
            | Op::BlockSize(variable) => Some(variable),
            _ => None,
        }
    }

    /// Whether it matters even if nothing uses its result.
    pub const fn has_effect(self) -> bool {
        use Op::*;
        match self {
            Intrinsic(intrinsic, _) => intrinsic.has_effect(),
            _ => matches!(
                self,
                Store
                    | Atomic(_)
                    | Call(_)
                    | Discard
                    | ImageStore
                    | ImageAtomic(_)
                    | BlockStore(_)
                    | BlockAtomic(..)
            ),
        }
    }
}

/// Where an input is interpolated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Interpolation {
    Centroid,
    Sample,
    Offset,
}

/// A texture look-up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Texture {
    pub kind: TextureKind,
    pub sources: Sources,
    pub is_projective: bool,
    /// Whether the result is a struct of a residency code and the texel.
    pub is_sparse: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextureKind {
    /// Gives four components, or with a comparator one.
    Sample,
    Fetch,
    Gather,
    QueryLod,
}

bitflags::bitflags! {
    /// The operands that follow a texture's coordinate, in the order of these bits.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Sources: u16 {
        const COMPARATOR = 1;
        const COMPONENT = 1 << 1;
        const BIAS = 1 << 2;
        const LOD = 1 << 3;
        /// Two operands: along x, then along y.
        const GRADIENTS = 1 << 4;
        const CONSTANT_OFFSET = 1 << 5;
        const OFFSET = 1 << 6;
        const CONSTANT_OFFSETS = 1 << 7;
        const SAMPLE = 1 << 8;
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
