//! What an instruction does, and the operands that it takes.

use super::{Alu, Atomic, Intrinsic, Math, Texture};
use crate::ir::{Function, Local, Span, Variable};
use spirv::{BuiltIn, GroupOperation};

/// An operation. Each variant's comment lists its operands.
///
/// A *deref* is a pointer built by the first six. A chain of them starts at `Variable`, `Local`,
/// `Cast` or `PointerElement`, and lies in the block that uses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
// Otherwise the tag hides among the values of `BuiltIn`, and each of many matches must work it out.
#[repr(u8)]
pub enum Op {
    /// (no operands): a pointer to a global variable.
    Variable(Variable),
    /// (no operands): a pointer to a variable of the function.
    Local(Local),
    /// (pointer): starts a chain at a parameter or a variable pointer.
    Cast,
    /// (pointer, index): steps over whole pointees, as if they were an array with this stride.
    PointerElement {
        /// Bytes from one pointee to the next.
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
    /// (deref of an input, sample, offset or vertex if it takes one)
    Interpolate(Interpolation),
    /// (pointer, pointer): whether they are equal, or if `false` whether they differ.
    ComparePointers(bool),
    /// (pointer, pointer): how many elements of this stride the first is past the second.
    PointerDifference {
        /// Bytes from one element to the next.
        stride: u32,
    },

    /// (no operands): the function's parameter at this position.
    Parameter(u32),
    /// One operand for each predecessor; see [`FunctionData::incoming`](crate::ir::FunctionData::incoming).
    Phi(Span),
    /// (arguments)
    Call(Function),
    /// Ends the invocation where control flow cannot: in a continue construct, after inlining.
    Discard,

    /// (SPIR-V's operands): core arithmetic, logic, conversion or a derivative.
    Alu(Alu),
    /// (SPIR-V's operands): a function of GLSL.std.450.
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
        /// Whether the result also says if the texel is resident.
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

    /// (byte offset): gives a scalar or vector of the default uniform block, within the variable.
    UniformLoad(Variable),
    /// (index): gives the texture that has this index among the program's samplers.
    SamplerAt(Variable),
    /// (index): gives the storage image that has this index among the program's images.
    ImageAt(Variable),
    /// (binding of the buffer, byte offset, scope, semantics, ...)
    CounterAtomic(Variable, Atomic),
    /// (byte offset): gives a scalar or vector of the work group's memory.
    SharedLoad(Variable),
    /// (byte offset, scalar or vector)
    SharedStore(Variable),
    /// (byte offset, scope, semantics, ...)
    SharedAtomic(Variable, Atomic),
    /// (byte offset): gives a scalar or vector of the invocation's memory.
    PrivateLoad(Variable),
    /// (byte offset, scalar or vector)
    PrivateStore(Variable),
    /// (vertex, location, constant component): gives a scalar or vector within one location.
    ///
    /// The vertex is 0 unless the input has a value for each. Components count 32-bit words. The
    /// location of a built-in is its element if it is an array, and otherwise 0.
    InputLoad(Variable, Option<BuiltIn>),
    /// (vertex, location, constant component, sample, offset or vertex if it takes one)
    InputInterpolate(Interpolation, Variable, Option<BuiltIn>),
    /// (vertex, location, constant component), as for an input.
    OutputLoad(Variable, Option<BuiltIn>),
    /// (vertex, location, constant component, scalar or vector)
    OutputStore(Variable, Option<BuiltIn>),
}

impl Op {
    /// Whether it is a link of a chain of derefs, and so gives a pointer.
    #[inline]
    pub const fn is_deref(self) -> bool {
        use Op::*;
        matches!(self, Variable(_) | Local(_) | Cast | PointerElement { .. } | Member(_) | Element)
    }

    /// The global variable that it names.
    pub const fn variable(mut self) -> Option<Variable> {
        self.variable_mut().copied()
    }

    pub(crate) const fn variable_mut(&mut self) -> Option<&mut Variable> {
        match self {
            Op::Variable(variable)
            | Op::BlockLoad(variable)
            | Op::BlockStore(variable)
            | Op::BlockAtomic(variable, _)
            | Op::BlockSize(variable)
            | Op::UniformLoad(variable)
            | Op::SamplerAt(variable)
            | Op::ImageAt(variable)
            | Op::CounterAtomic(variable, _)
            | Op::SharedLoad(variable)
            | Op::SharedStore(variable)
            | Op::SharedAtomic(variable, _)
            | Op::PrivateLoad(variable)
            | Op::PrivateStore(variable)
            | Op::InputLoad(variable, _)
            | Op::InputInterpolate(_, variable, _)
            | Op::OutputLoad(variable, _)
            | Op::OutputStore(variable, _) => Some(variable),
            _ => None,
        }
    }

    /// The atomic operation that it does, on memory of any kind.
    pub const fn atomic(self) -> Option<Atomic> {
        match self {
            Op::Atomic(atomic)
            | Op::ImageAtomic(atomic)
            | Op::BlockAtomic(_, atomic)
            | Op::CounterAtomic(_, atomic)
            | Op::SharedAtomic(_, atomic) => Some(atomic),
            _ => None,
        }
    }

    /// The built-in that it reads or writes, once inputs and outputs are lowered.
    pub const fn built_in(self) -> Option<BuiltIn> {
        match self {
            Op::InputLoad(_, built_in)
            | Op::InputInterpolate(.., built_in)
            | Op::OutputLoad(_, built_in)
            | Op::OutputStore(_, built_in) => built_in,
            _ => None,
        }
    }

    /// Its name in the IR's text, such as `f_add`, without its fields.
    pub fn mnemonic(self) -> String {
        crate::ir::print::mnemonic(self)
    }
}

/// Where an input is interpolated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Interpolation {
    /// Within the part of the pixel that the primitive covers: `interpolateAtCentroid`.
    Centroid,
    /// At the position of one sample: `interpolateAtSample`.
    Sample,
    /// At an offset from the pixel's centre: `interpolateAtOffset`.
    Offset,
    /// Not at all: this gives the value at one of the primitive's vertices.
    Vertex,
}
