//! The queries that are older than program interfaces, defined through them as the specification
//! does (OpenGL 4.6, 7.6, 11.1 and 15.2.3).

use super::error::unknown_enum;
use super::{GlError, GlResult, ProgramObject, gl};
use crate::ProgramInterface::{self, *};
use crate::query::Answer;
use crate::{Property, Stage};

/// What `glGetActiveUniform` and its kin tell of a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ActiveVariable<'a> {
    /// Its name; empty if it has none.
    pub name: &'a str,
    /// Its number of elements.
    pub size: i32,
    /// GL's enum for its type.
    pub ty: u32,
}

/// Table 7.6.
fn uniform_property(pname: u32) -> GlResult<Property> {
    Ok(match pname {
        gl::UNIFORM_TYPE => Property::Type,
        gl::UNIFORM_SIZE => Property::ArraySize,
        gl::UNIFORM_NAME_LENGTH => Property::NameLength,
        gl::UNIFORM_BLOCK_INDEX => Property::BlockIndex,
        gl::UNIFORM_OFFSET => Property::Offset,
        gl::UNIFORM_ARRAY_STRIDE => Property::ArrayStride,
        gl::UNIFORM_MATRIX_STRIDE => Property::MatrixStride,
        gl::UNIFORM_IS_ROW_MAJOR => Property::IsRowMajor,
        gl::UNIFORM_ATOMIC_COUNTER_BUFFER_INDEX => Property::AtomicCounterBufferIndex,
        _ => return Err(unknown_enum(pname, "a parameter of a uniform")),
    })
}

/// Table 7.7.
fn uniform_block_property(pname: u32) -> GlResult<Property> {
    use Property::*;
    Ok(match pname {
        gl::UNIFORM_BLOCK_BINDING => BufferBinding,
        gl::UNIFORM_BLOCK_DATA_SIZE => BufferDataSize,
        gl::UNIFORM_BLOCK_NAME_LENGTH => NameLength,
        gl::UNIFORM_BLOCK_ACTIVE_UNIFORMS => NumActiveVariables,
        gl::UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES => ActiveVariables,
        gl::UNIFORM_BLOCK_REFERENCED_BY_VERTEX_SHADER => ReferencedByVertexShader,
        gl::UNIFORM_BLOCK_REFERENCED_BY_TESS_CONTROL_SHADER => ReferencedByTessControlShader,
        gl::UNIFORM_BLOCK_REFERENCED_BY_TESS_EVALUATION_SHADER => ReferencedByTessEvaluationShader,
        gl::UNIFORM_BLOCK_REFERENCED_BY_GEOMETRY_SHADER => ReferencedByGeometryShader,
        gl::UNIFORM_BLOCK_REFERENCED_BY_FRAGMENT_SHADER => ReferencedByFragmentShader,
        gl::UNIFORM_BLOCK_REFERENCED_BY_COMPUTE_SHADER => ReferencedByComputeShader,
        _ => return Err(unknown_enum(pname, "a parameter of a uniform block")),
    })
}

/// Table 7.8.
fn counter_buffer_property(pname: u32) -> GlResult<Property> {
    use {Property::*, gl::*};
    Ok(match pname {
        ATOMIC_COUNTER_BUFFER_BINDING => BufferBinding,
        ATOMIC_COUNTER_BUFFER_DATA_SIZE => BufferDataSize,
        ATOMIC_COUNTER_BUFFER_ACTIVE_ATOMIC_COUNTERS => NumActiveVariables,
        ATOMIC_COUNTER_BUFFER_ACTIVE_ATOMIC_COUNTER_INDICES => ActiveVariables,
        ATOMIC_COUNTER_BUFFER_REFERENCED_BY_VERTEX_SHADER => ReferencedByVertexShader,
        ATOMIC_COUNTER_BUFFER_REFERENCED_BY_TESS_CONTROL_SHADER => ReferencedByTessControlShader,
        ATOMIC_COUNTER_BUFFER_REFERENCED_BY_TESS_EVALUATION_SHADER => {
            ReferencedByTessEvaluationShader
        }
        ATOMIC_COUNTER_BUFFER_REFERENCED_BY_GEOMETRY_SHADER => ReferencedByGeometryShader,
        ATOMIC_COUNTER_BUFFER_REFERENCED_BY_FRAGMENT_SHADER => ReferencedByFragmentShader,
        ATOMIC_COUNTER_BUFFER_REFERENCED_BY_COMPUTE_SHADER => ReferencedByComputeShader,
        _ => return Err(unknown_enum(pname, "a parameter of an atomic counter buffer")),
    })
}

impl ProgramObject {
    /// A property that has exactly one value.
    fn value(&self, interface: ProgramInterface, index: u32, property: Property) -> GlResult<i32> {
        Ok(self.property(interface, index, property)?.integers().next().unwrap_or(0))
    }

    /// A wrong index is reported before a wrong property, as in `glGetProgramResourceiv`.
    fn buffer_property(
        &self,
        interface: ProgramInterface,
        index: u32,
        property: impl FnOnce() -> GlResult<Property>,
    ) -> GlResult<Answer> {
        self.having(interface, index)?;
        self.property(interface, index, property()?)
    }

    fn variable(&self, interface: ProgramInterface, index: u32) -> GlResult<ActiveVariable<'_>> {
        Ok(ActiveVariable {
            name: self.resource_name(interface.gl_enum(), index)?,
            size: self.value(interface, index, Property::ArraySize)?,
            ty: self.value(interface, index, Property::Type)? as u32,
        })
    }

    /// `glGetUniformLocation`.
    pub fn uniform_location(&self, name: &str) -> GlResult<Option<u32>> {
        self.resource_location(Uniform.gl_enum(), name)
    }

    /// The index and element of the uniform that `glUniform*` sets at `location`; `None` if GL
    /// ignores the call, as it does for -1 and for the location of an unused uniform.
    pub fn uniform_to_set(&self, location: i32) -> GlResult<Option<(u32, u32)>> {
        self.require_linked()?.uniform_to_set(location)
    }

    /// `glGetUniformIndices`, for one name.
    pub fn uniform_index(&self, name: &str) -> GlResult<Option<u32>> {
        self.resource_index(Uniform.gl_enum(), name)
    }

    /// `glGetActiveUniform` and `glGetActiveUniformName`.
    pub fn active_uniform(&self, index: u32) -> GlResult<ActiveVariable<'_>> {
        self.variable(Uniform, index)
    }

    /// `glGetActiveUniformsiv`: one value for each of `indices`.
    pub fn active_uniform_values<'a>(
        &'a self,
        indices: &'a [u32],
        pname: u32,
    ) -> GlResult<impl Iterator<Item = i32> + 'a> {
        indices.iter().try_for_each(|&index| self.having(Uniform, index).map(drop))?;
        let property = uniform_property(pname)?;
        Ok(indices.iter().flat_map(move |&index| self.value(Uniform, index, property)))
    }

    /// `glGetUniformBlockIndex`.
    pub fn uniform_block_index(&self, name: &str) -> GlResult<Option<u32>> {
        self.resource_index(UniformBlock.gl_enum(), name)
    }

    /// `glGetActiveUniformBlockName`.
    pub fn active_uniform_block_name(&self, index: u32) -> GlResult<&str> {
        self.resource_name(UniformBlock.gl_enum(), index)
    }

    /// `glGetActiveUniformBlockiv`.
    pub fn active_uniform_block(&self, index: u32, pname: u32) -> GlResult<Answer> {
        self.buffer_property(UniformBlock, index, || uniform_block_property(pname))
    }

    /// `glGetActiveAtomicCounterBufferiv`.
    pub fn active_counter_buffer(&self, index: u32, pname: u32) -> GlResult<Answer> {
        self.buffer_property(AtomicCounterBuffer, index, || counter_buffer_property(pname))
    }

    /// `glGetActiveAttrib`.
    pub fn active_attrib(&self, index: u32) -> GlResult<ActiveVariable<'_>> {
        GlError::InvalidValue.require(
            self.has_stage(Stage::Vertex),
            "the program has no vertex stage, and so no attributes",
        )?;
        self.variable(ProgramInput, index)
    }

    /// `glGetAttribLocation`.
    pub fn attrib_location(&self, name: &str) -> GlResult<Option<u32>> {
        let location = self.resource_location(ProgramInput.gl_enum(), name)?;
        Ok(location.filter(|_| self.has_stage(Stage::Vertex)))
    }

    /// `glGetFragDataLocation`.
    pub fn frag_data_location(&self, name: &str) -> GlResult<Option<u32>> {
        let location = self.resource_location(ProgramOutput.gl_enum(), name)?;
        Ok(location.filter(|_| self.has_stage(Stage::Fragment)))
    }

    /// `glGetFragDataIndex`.
    pub fn frag_data_index(&self, name: &str) -> GlResult<Option<u32>> {
        self.resource_location_index(ProgramOutput.gl_enum(), name)
    }

    /// `glGetTransformFeedbackVarying`.
    pub fn transform_feedback_varying(&self, index: u32) -> GlResult<ActiveVariable<'_>> {
        self.variable(TransformFeedbackVarying, index)
    }
}
