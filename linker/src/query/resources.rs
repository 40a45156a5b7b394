//! The active resources of a linked program. Index the [`Program`](super::Program) with a name.

use super::GlType;
use crate::Stages;
use crate::ir::{BuiltIn, Name, Span};
use std::ops::Range;

/// An entry of the `UNIFORM` interface.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Uniform {
    pub name: Name,
    pub ty: GlType,
    pub array_size: u32,
    pub referenced_by: Stages,
    pub storage: UniformStorage,
}

/// Where a uniform's value is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UniformStorage {
    /// In the default block. Each element takes one location.
    Loose {
        location: u32,
        /// The declared unit of a sampler's or image's first element.
        binding: Option<u32>,
        /// Read it with [`Program::initializer`](super::Program::initializer).
        initializer: Span,
    },
    Block(BlockMember),
    Counter {
        buffer_index: u32,
        offset: u32,
        array_stride: u32,
    },
}

impl Uniform {
    pub fn location(&self) -> Option<u32> {
        match self.storage {
            UniformStorage::Loose { location, .. } => Some(location),
            _ => None,
        }
    }

    /// The texture or image unit that `element` of a sampler or image starts with.
    pub fn unit(&self, element: u32) -> Option<u32> {
        match (self.ty, self.storage) {
            (GlType::Sampler(_) | GlType::Image(_), UniformStorage::Loose { binding, .. }) => {
                (element < self.array_size).then(|| binding.map_or(0, |first| first + element))
            }
            _ => None,
        }
    }

    pub fn block_member(&self) -> Option<BlockMember> {
        match self.storage {
            UniformStorage::Block(member) => Some(member),
            _ => None,
        }
    }
}

/// Where a member of a uniform or storage block lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BlockMember {
    /// The index of its block, or of the first in an array of blocks.
    pub block_index: u32,
    pub offset: u32,
    /// 0 unless it is an array.
    pub array_stride: u32,
    /// 0 unless it is a matrix.
    pub matrix_stride: u32,
    pub is_row_major: bool,
}

/// An entry of the `BUFFER_VARIABLE` interface.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BufferVariable {
    pub name: Name,
    pub ty: GlType,
    /// 0 for a runtime array.
    pub array_size: u32,
    pub referenced_by: Stages,
    pub member: BlockMember,
    pub top_level_array_size: u32,
    pub top_level_array_stride: u32,
}

/// A uniform block, a storage block or an atomic counter buffer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Buffer {
    pub name: Name,
    pub binding: u32,
    pub data_size: u32,
    /// Indices of uniforms, or for a storage block of buffer variables.
    pub variables: Range<u32>,
    pub referenced_by: Stages,
}

/// An entry of the `PROGRAM_INPUT` or `PROGRAM_OUTPUT` interface.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Varying {
    pub name: Name,
    pub ty: GlType,
    pub array_size: u32,
    pub referenced_by: Stages,
    /// None for a built-in.
    pub location: Option<u32>,
    /// Locations from one element to the next; 0 where the elements are vertices.
    pub location_stride: u8,
    pub component: u8,
    /// The dual-source index of a user-defined fragment output.
    pub index: Option<u8>,
    pub is_per_patch: bool,
    pub built_in: Option<BuiltIn>,
}

/// An entry of the `TRANSFORM_FEEDBACK_VARYING` interface.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CapturedVarying {
    pub name: Name,
    pub ty: GlType,
    pub array_size: u32,
    pub offset: u32,
    pub buffer_index: u32,
}

/// An entry of the `TRANSFORM_FEEDBACK_BUFFER` interface.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CaptureBuffer {
    pub binding: u32,
    pub stride: u32,
    pub stream: u32,
    /// Indices of captured varyings.
    pub variables: Range<u32>,
}
