//! The active resources of a linked program. Index the [`Program`] with a name.

use super::{GlType, Program, ProgramInterface, Resource};
use crate::ir::{BuiltIn, Name, Span};
use crate::{Printable, Stages};
use std::ops::Range;

/// The name of one of a program's resources. Its text is `&program[name]`.
///
/// The name of a variable in the IR lies in another buffer, so it is of another type:
///
/// ```compile_fail,E0308
/// # use glspv_linker as glspv;
/// use glspv::{ir::VariableData, query::Program};
///
/// fn text<'a>(program: &'a Program, variable: &VariableData) -> &'a str {
///     &program[variable.name]
/// }
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ResourceName(pub(crate) Name);

impl ResourceName {
    /// Whether the resource has no name.
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    /// Its text for `{}`, with characters that could steer a terminal escaped.
    pub fn display(self, program: &Program) -> Printable<'_> {
        Printable(&program[self])
    }
}

/// An entry of the `UNIFORM` interface.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Uniform {
    /// Its name, which ends in `[0]` for an array.
    pub name: ResourceName,
    /// Its type, or that of its elements.
    pub ty: GlType,
    /// 1 unless it is an array.
    pub array_size: u32,
    /// The stages that use it.
    pub referenced_by: Stages,
    /// Where its value is kept.
    pub storage: UniformStorage,
}

/// Where a uniform's value is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum UniformStorage {
    /// In the default block. Each element takes one location.
    Loose {
        /// The location of its first element.
        location: u32,
        /// The declared unit of a sampler's or image's first element.
        binding: Option<u32>,
        /// Read it with [`Program::initializer`].
        initializer: Span,
    },
    /// In a uniform block.
    Block(BlockMember),
    /// In an atomic counter buffer.
    Counter {
        /// An index into [`Program::counter_buffers`].
        buffer_index: u32,
        /// Bytes from the start of the buffer.
        offset: u32,
        /// 0 unless it is an array.
        array_stride: u32,
    },
}

impl Uniform {
    /// The location of its first element, if it is a loose uniform.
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

    /// Where it lies, if it is a member of a block.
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
    /// Bytes from the start of the block.
    pub offset: u32,
    /// 0 unless it is an array.
    pub array_stride: u32,
    /// 0 unless it is a matrix.
    pub matrix_stride: u32,
    /// Whether it is a matrix that is stored row by row.
    pub is_row_major: bool,
}

/// An entry of the `BUFFER_VARIABLE` interface.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BufferVariable {
    /// Its name, which ends in `[0]` for an array.
    pub name: ResourceName,
    /// Its type, or that of its elements.
    pub ty: GlType,
    /// 0 for a runtime array.
    pub array_size: u32,
    /// The stages that use it.
    pub referenced_by: Stages,
    /// Where it lies in its block.
    pub member: BlockMember,
    /// The length of the top-level array of structs or arrays that it is in, or else 1.
    pub top_level_array_size: u32,
    /// The stride of that array, or else 0.
    pub top_level_array_stride: u32,
}

/// A uniform block, a storage block or an atomic counter buffer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Buffer {
    pub(crate) interface: ProgramInterface,
    /// The name of the block; a counter buffer has none.
    pub name: ResourceName,
    /// The binding that it is declared with.
    pub binding: u32,
    /// The least size of a buffer for it, in bytes.
    pub data_size: u32,
    /// Indices of uniforms, or for a storage block of buffer variables.
    pub variables: Range<u32>,
    /// The stages that use it.
    pub referenced_by: Stages,
}

impl Buffer {
    /// Its members or counters, in resource-index order. `program` is the one that lists it.
    pub fn members<'p>(
        &self,
        program: &'p Program,
    ) -> impl Iterator<Item = BufferMember<'p>> + use<'p> {
        let interface = match self.interface {
            ProgramInterface::ShaderStorageBlock => ProgramInterface::BufferVariable,
            _ => ProgramInterface::Uniform,
        };
        self.variables.clone().filter_map(move |index| BufferMember::at(program, interface, index))
    }
}

/// A member of a block, or a counter in its buffer: all that writing its bytes takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BufferMember<'p> {
    /// Its index among the uniforms, or for a storage block among the buffer variables.
    pub index: u32,
    /// Its name; empty if it has none.
    pub name: &'p str,
    /// Its type, or that of its elements.
    pub ty: GlType,
    /// 1 unless it is an array, and 0 for a runtime array.
    pub array_size: u32,
    /// Bytes from the start of the buffer.
    pub offset: u32,
    /// 0 unless it is an array.
    pub array_stride: u32,
    /// 0 unless it is a matrix.
    pub matrix_stride: u32,
    /// Whether it is a matrix that is stored row by row.
    pub is_row_major: bool,
}

impl<'p> BufferMember<'p> {
    fn at(program: &'p Program, interface: ProgramInterface, index: u32) -> Option<Self> {
        let resource = program.resource(interface, index)?;
        let (ty, array_size, storage) = match resource {
            Resource::Uniform(uniform) => (uniform.ty, uniform.array_size, uniform.storage),
            Resource::BufferVariable(variable) => {
                (variable.ty, variable.array_size, UniformStorage::Block(variable.member))
            }
            _ => return None,
        };
        let (offset, array_stride, matrix_stride, is_row_major) = match storage {
            UniformStorage::Block(member) => {
                (member.offset, member.array_stride, member.matrix_stride, member.is_row_major)
            }
            UniformStorage::Counter { offset, array_stride, .. } => {
                (offset, array_stride, 0, false)
            }
            UniformStorage::Loose { .. } => return None,
        };
        let name = &program[resource.name()];
        Some(Self {
            index,
            name,
            ty,
            array_size,
            offset,
            array_stride,
            matrix_stride,
            is_row_major,
        })
    }
}

/// An entry of the `PROGRAM_INPUT` or `PROGRAM_OUTPUT` interface.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Varying {
    /// Its name, which ends in `[0]` for an array.
    pub name: ResourceName,
    /// Its type, or that of its elements.
    pub ty: GlType,
    /// 1 unless it is an array.
    pub array_size: u32,
    /// The stage that it belongs to.
    pub referenced_by: Stages,
    /// None for a built-in.
    pub location: Option<u32>,
    /// Locations from one element to the next; 0 where the elements are vertices.
    pub location_stride: u8,
    /// Its first component in each location.
    pub component: u8,
    /// The dual-source index of a user-defined fragment output.
    pub index: Option<u8>,
    /// Whether there is one value for a whole patch.
    pub is_per_patch: bool,
    /// Which built-in it is, if any.
    pub built_in: Option<BuiltIn>,
}

/// An entry of the `TRANSFORM_FEEDBACK_VARYING` interface.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CapturedVarying {
    /// Its name, which ends in `[0]` for an array.
    pub name: ResourceName,
    /// Its type, or that of its elements.
    pub ty: GlType,
    /// 1 unless it is an array.
    pub array_size: u32,
    /// Bytes from the start of a vertex's record.
    pub offset: u32,
    /// An index into [`Program::capture_buffers`].
    pub buffer_index: u32,
}

/// An entry of the `TRANSFORM_FEEDBACK_BUFFER` interface.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CaptureBuffer {
    /// Its transform feedback binding point.
    pub binding: u32,
    /// Bytes from one vertex's record to the next.
    pub stride: u32,
    /// The vertex stream that it captures.
    pub stream: u32,
    /// Indices of captured varyings.
    pub variables: Range<u32>,
}
