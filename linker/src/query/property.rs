//! GL's program interfaces and their properties (OpenGL 4.6, table 7.2).

use super::*;
use crate::{Stage, Stages};
use std::ops::Range;

macro_rules! gl_enum {
    ($(#[$doc:meta])* $enum:ident { $($variant:ident $name:literal $value:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $enum {
            $(#[doc = concat!("`", $name, "` in a report.")] $variant,)*
        }

        impl $enum {
            /// Every one of them.
            pub const ALL: [Self; [$($name,)*].len()] = [$(Self::$variant,)*];

            /// GL's name in lower case, without `GL_`.
            pub const fn name(self) -> &'static str {
                [$($name,)*][self as usize]
            }

            /// GL's enum for it.
            pub const fn gl_enum(self) -> u32 {
                [$($value,)*][self as usize]
            }

            /// The one that GL's enum `value` stands for.
            pub const fn from_gl_enum(value: u32) -> Option<Self> {
                match value {
                    $($value => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}

gl_enum! {
    /// A program interface. SPIR-V has no subroutines, so theirs are left out.
    ProgramInterface {
        Uniform "uniform" 0x92E1,
        UniformBlock "uniform_block" 0x92E2,
        BufferVariable "buffer_variable" 0x92E5,
        ShaderStorageBlock "shader_storage_block" 0x92E6,
        AtomicCounterBuffer "atomic_counter_buffer" 0x92C0,
        ProgramInput "program_input" 0x92E3,
        ProgramOutput "program_output" 0x92E4,
        TransformFeedbackVarying "transform_feedback_varying" 0x92F4,
        TransformFeedbackBuffer "transform_feedback_buffer" 0x8C8E,
    }
}

gl_enum! {
    /// A property of a resource.
    Property {
        NameLength "name_length" 0x92F9,
        Type "type" 0x92FA,
        ArraySize "array_size" 0x92FB,
        Offset "offset" 0x92FC,
        BlockIndex "block_index" 0x92FD,
        ArrayStride "array_stride" 0x92FE,
        MatrixStride "matrix_stride" 0x92FF,
        IsRowMajor "is_row_major" 0x9300,
        AtomicCounterBufferIndex "atomic_counter_buffer_index" 0x9301,
        BufferBinding "buffer_binding" 0x9302,
        BufferDataSize "buffer_data_size" 0x9303,
        NumActiveVariables "num_active_variables" 0x9304,
        ActiveVariables "active_variables" 0x9305,
        TopLevelArraySize "top_level_array_size" 0x930C,
        TopLevelArrayStride "top_level_array_stride" 0x930D,
        Location "location" 0x930E,
        LocationComponent "location_component" 0x934A,
        LocationIndex "location_index" 0x930F,
        IsPerPatch "is_per_patch" 0x92E7,
        TransformFeedbackBufferIndex "transform_feedback_buffer_index" 0x934B,
        TransformFeedbackBufferStride "transform_feedback_buffer_stride" 0x934C,
        ReferencedByVertexShader "referenced_by_vertex_shader" 0x9306,
        ReferencedByTessControlShader "referenced_by_tess_control_shader" 0x9307,
        ReferencedByTessEvaluationShader "referenced_by_tess_evaluation_shader" 0x9308,
        ReferencedByGeometryShader "referenced_by_geometry_shader" 0x9309,
        ReferencedByFragmentShader "referenced_by_fragment_shader" 0x930A,
        ReferencedByComputeShader "referenced_by_compute_shader" 0x930B,
    }
}

impl ProgramInterface {
    /// Whether its resources can have names.
    pub const fn has_names(self) -> bool {
        !matches!(self, Self::AtomicCounterBuffer | Self::TransformFeedbackBuffer)
    }
}

impl Property {
    /// The `REFERENCED_BY_*` property of `stage`.
    pub const fn referenced_by(stage: Stage) -> Property {
        Self::from_gl_enum(stage.properties().gl_referenced_by).expect("table 7.2 has every stage")
    }

    /// The stage that a `REFERENCED_BY_*` property asks about.
    #[inline]
    pub fn stage(self) -> Option<Stage> {
        Stage::ALL.into_iter().find(|&stage| Property::referenced_by(stage) == self)
    }
}

/// The value of a property.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    /// A number, or -1 where GL says so.
    Integer(i32),
    /// Yes or no.
    Boolean(bool),
    /// The type of a variable.
    Type(GlType),
    /// Indices of resources.
    Indices(Range<u32>),
}

impl Answer {
    /// The integers that `glGetProgramResourceiv` writes.
    #[inline]
    pub fn integers(&self) -> impl ExactSizeIterator<Item = i32> + use<> {
        let (first, count) = match *self {
            Answer::Integer(value) => (value, 1),
            Answer::Boolean(value) => (value.into(), 1),
            Answer::Type(ty) => (ty.gl_enum() as i32, 1),
            Answer::Indices(Range { start, end }) => (start as i32, (end - start) as i32),
        };
        (0..count).map(move |step| first + step)
    }
}

/// A number, or GL's -1 for none.
fn integer(value: impl Into<Option<u32>>) -> Option<Answer> {
    Some(Answer::Integer(value.into().map_or(-1, |value| value as i32)))
}

fn of_variable(ty: GlType, array_size: u32, property: Property) -> Option<Answer> {
    match property {
        Property::Type => Some(Answer::Type(ty)),
        Property::ArraySize => integer(array_size),
        _ => None,
    }
}

fn of_member(member: Option<BlockMember>, property: Property) -> Option<Answer> {
    match property {
        Property::Offset => integer(member.map(|member| member.offset)),
        Property::BlockIndex => integer(member.map(|member| member.block_index)),
        Property::ArrayStride => integer(member.map(|member| member.array_stride)),
        Property::MatrixStride => integer(member.map(|member| member.matrix_stride)),
        Property::IsRowMajor => Some(Answer::Boolean(member.is_some_and(|m| m.is_row_major))),
        _ => None,
    }
}

fn of_buffer(binding: u32, variables: &Range<u32>, property: Property) -> Option<Answer> {
    match property {
        Property::BufferBinding => integer(binding),
        Property::NumActiveVariables => integer(variables.end - variables.start),
        Property::ActiveVariables => Some(Answer::Indices(variables.clone())),
        _ => None,
    }
}

fn of_uniform(uniform: &Uniform, property: Property) -> Option<Answer> {
    use UniformStorage::Counter;
    match (property, uniform.storage) {
        (Property::Location, _) => integer(uniform.location()),
        (Property::AtomicCounterBufferIndex, Counter { buffer_index, .. }) => integer(buffer_index),
        (Property::AtomicCounterBufferIndex, _) => integer(None),
        (Property::Offset, Counter { offset, .. }) => integer(offset),
        (Property::ArrayStride, Counter { array_stride, .. }) => integer(array_stride),
        (Property::MatrixStride, Counter { .. }) => integer(0),
        _ => of_variable(uniform.ty, uniform.array_size, property)
            .or_else(|| of_member(uniform.block_member(), property)),
    }
}

/// One resource of any interface.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Resource<'a> {
    /// A loose uniform, a member of a uniform block or an atomic counter.
    Uniform(&'a Uniform),
    /// A member of a storage block.
    BufferVariable(&'a BufferVariable),
    /// A uniform block, a storage block or an atomic counter buffer.
    Buffer(&'a Buffer),
    /// An input of the first stage.
    Input(&'a Varying),
    /// An output of the last stage.
    Output(&'a Varying),
    /// An output that transform feedback captures.
    CapturedVarying(&'a CapturedVarying),
    /// A transform feedback buffer.
    CaptureBuffer(&'a CaptureBuffer),
}

impl Resource<'_> {
    /// Its name; empty if it has none.
    #[inline]
    pub fn name(self) -> ResourceName {
        match self {
            Resource::Uniform(uniform) => uniform.name,
            Resource::BufferVariable(variable) => variable.name,
            Resource::Buffer(buffer) => buffer.name,
            Resource::Input(varying) | Resource::Output(varying) => varying.name,
            Resource::CapturedVarying(varying) => varying.name,
            Resource::CaptureBuffer(_) => Default::default(),
        }
    }

    /// The stages that use it. GL does not say this of transform feedback resources.
    pub fn referenced_by(self) -> Option<Stages> {
        match self {
            Resource::Uniform(uniform) => Some(uniform.referenced_by),
            Resource::BufferVariable(variable) => Some(variable.referenced_by),
            Resource::Buffer(buffer) => Some(buffer.referenced_by),
            Resource::Input(varying) | Resource::Output(varying) => Some(varying.referenced_by),
            Resource::CapturedVarying(_) | Resource::CaptureBuffer(_) => None,
        }
    }

    fn property(self, property: Property) -> Option<Answer> {
        if let Some(stage) = property.stage() {
            return Some(Answer::Boolean(self.referenced_by()?.contains(stage)));
        }
        match self {
            Resource::Uniform(uniform) => of_uniform(uniform, property),
            Resource::BufferVariable(variable) => match property {
                Property::TopLevelArraySize => integer(variable.top_level_array_size),
                Property::TopLevelArrayStride => integer(variable.top_level_array_stride),
                _ => of_variable(variable.ty, variable.array_size, property)
                    .or_else(|| of_member(Some(variable.member), property)),
            },
            Resource::Buffer(buffer) => match property {
                Property::BufferDataSize => integer(buffer.data_size),
                _ => of_buffer(buffer.binding, &buffer.variables, property),
            },
            Resource::Output(output) if property == Property::LocationIndex => {
                integer(output.index.map(u32::from))
            }
            Resource::Input(varying) | Resource::Output(varying) => match property {
                Property::Location => integer(varying.location),
                Property::LocationComponent => integer(u32::from(varying.component)),
                Property::IsPerPatch => Some(Answer::Boolean(varying.is_per_patch)),
                _ => of_variable(varying.ty, varying.array_size, property),
            },
            Resource::CapturedVarying(varying) => match property {
                Property::Offset => integer(varying.offset),
                Property::TransformFeedbackBufferIndex => integer(varying.buffer_index),
                _ => of_variable(varying.ty, varying.array_size, property),
            },
            Resource::CaptureBuffer(buffer) => match property {
                Property::TransformFeedbackBufferStride => integer(buffer.stride),
                _ => of_buffer(buffer.binding, &buffer.variables, property),
            },
        }
    }
}

impl Program {
    /// `ACTIVE_RESOURCES`.
    #[inline]
    pub fn count(&self, interface: ProgramInterface) -> u32 {
        use ProgramInterface::*;
        (match interface {
            Uniform => self.uniforms.len(),
            UniformBlock => self.uniform_blocks.len(),
            BufferVariable => self.buffer_variables.len(),
            ShaderStorageBlock => self.storage_blocks.len(),
            AtomicCounterBuffer => self.counter_buffers.len(),
            ProgramInput => self.input_count,
            ProgramOutput => self.varyings.len() - self.input_count,
            TransformFeedbackVarying => self.captured_varyings.len(),
            TransformFeedbackBuffer => self.capture_buffers.len(),
        }) as u32
    }

    /// Resource `index` of `interface`, if there are so many.
    #[inline]
    pub fn resource(&self, interface: ProgramInterface, index: u32) -> Option<Resource<'_>> {
        use ProgramInterface::*;
        let index = index as usize;
        match interface {
            Uniform => self.uniforms.get(index).map(Resource::Uniform),
            UniformBlock => self.uniform_blocks.get(index).map(Resource::Buffer),
            BufferVariable => self.buffer_variables.get(index).map(Resource::BufferVariable),
            ShaderStorageBlock => self.storage_blocks.get(index).map(Resource::Buffer),
            AtomicCounterBuffer => self.counter_buffers.get(index).map(Resource::Buffer),
            ProgramInput => self.inputs().get(index).map(Resource::Input),
            ProgramOutput => self.outputs().get(index).map(Resource::Output),
            TransformFeedbackVarying => {
                self.captured_varyings.get(index).map(Resource::CapturedVarying)
            }
            TransformFeedbackBuffer => self.capture_buffers.get(index).map(Resource::CaptureBuffer),
        }
    }

    /// The name of a resource; empty if it has none, and `None` if there is no such resource.
    #[inline]
    pub fn name(&self, interface: ProgramInterface, index: u32) -> Option<&str> {
        Some(&self[self.resource(interface, index)?.name()])
    }

    /// What `glGetProgramResourceiv` answers; `None` if there is no such resource, or if table 7.2
    /// does not give the property to the interface.
    #[inline]
    pub fn property(
        &self,
        interface: ProgramInterface,
        index: u32,
        property: Property,
    ) -> Option<Answer> {
        let resource = self.resource(interface, index)?;
        match property {
            Property::NameLength if interface.has_names() => integer(resource.name().0.0.len + 1),
            _ => resource.property(property),
        }
    }
}
