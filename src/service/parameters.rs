//! `glGetShaderiv` and `glGetProgramiv` (OpenGL 4.6, 7.14).

use super::error::{log_length, unknown_enum};
use super::{GlError, GlResult, ProgramObject, ShaderObject, gl};
use crate::ProgramInterface::{self, *};
use crate::Stage;

/// The answer of `glGetProgramiv`, as a slice: three integers for a work group size, else one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameter {
    values: [i32; 3],
    len: usize,
}

impl std::ops::Deref for Parameter {
    type Target = [i32];

    fn deref(&self) -> &[i32] {
        &self.values[..self.len]
    }
}

fn no_such_stage() -> GlError {
    GlError::InvalidOperation
        .because("the program is not linked with the stage that has this parameter")
}

impl ShaderObject {
    /// `glGetShaderiv`.
    pub fn parameter(&self, pname: u32) -> GlResult<i32> {
        Ok(match pname {
            gl::SHADER_TYPE => self.stage().gl_enum(),
            gl::DELETE_STATUS => self.is_deleted.into(),
            gl::COMPILE_STATUS => self.specialized.is_some().into(),
            gl::INFO_LOG_LENGTH => log_length(self.info_log()),
            gl::SHADER_SOURCE_LENGTH => 0,
            gl::SPIR_V_BINARY => self.binary.is_some().into(),
            gl::COMPLETION_STATUS_ARB => 1,
            _ => return Err(unknown_enum(pname, "a parameter of a shader")),
        } as i32)
    }
}

impl ProgramObject {
    /// `glGetProgramiv`.
    pub fn parameter(&self, pname: u32) -> GlResult<Parameter> {
        if pname == gl::COMPUTE_WORK_GROUP_SIZE {
            let compute = self.program().and_then(|program| program.state().compute);
            let size = compute.ok_or_else(no_such_stage)?.work_group_size;
            return Ok(Parameter { values: size.map(|extent| extent as i32), len: 3 });
        }
        Ok(Parameter { values: [self.scalar_parameter(pname)? as i32, 0, 0], len: 1 })
    }

    fn scalar_parameter(&self, pname: u32) -> GlResult<u32> {
        let longest = |interface: ProgramInterface| self.max_name_length(interface);
        let of_attributes = |value| if self.has_stage(Stage::Vertex) { value } else { 0 };
        Ok(match pname {
            gl::DELETE_STATUS => self.is_deleted.into(),
            gl::LINK_STATUS => self.linked().is_some().into(),
            gl::VALIDATE_STATUS => self.last_link.is_validated.into(),
            gl::INFO_LOG_LENGTH => log_length(self.info_log()),
            gl::ATTACHED_SHADERS => self.shaders.len() as u32,
            gl::PROGRAM_SEPARABLE => {
                self.program().is_some_and(|program| program.is_separable()).into()
            }
            gl::PROGRAM_BINARY_RETRIEVABLE_HINT => self.last_link.is_retrievable.into(),
            gl::PROGRAM_BINARY_LENGTH => {
                self.linked().map_or(0, |linked| linked.binary_length() as u32)
            }
            gl::COMPLETION_STATUS_ARB => (!self.is_linking()).into(),
            gl::ACTIVE_ATTRIBUTES => of_attributes(self.count(ProgramInput)),
            gl::ACTIVE_ATTRIBUTE_MAX_LENGTH => of_attributes(longest(ProgramInput)),
            gl::ACTIVE_UNIFORMS => self.count(Uniform),
            gl::ACTIVE_UNIFORM_MAX_LENGTH => longest(Uniform),
            gl::ACTIVE_UNIFORM_BLOCKS => self.count(UniformBlock),
            gl::ACTIVE_UNIFORM_BLOCK_MAX_NAME_LENGTH => longest(UniformBlock),
            gl::ACTIVE_ATOMIC_COUNTER_BUFFERS => self.count(AtomicCounterBuffer),
            gl::TRANSFORM_FEEDBACK_VARYINGS => self.count(TransformFeedbackVarying),
            gl::TRANSFORM_FEEDBACK_VARYING_MAX_LENGTH => longest(TransformFeedbackVarying),
            gl::TRANSFORM_FEEDBACK_BUFFER_MODE => gl::INTERLEAVED_ATTRIBS,
            _ => return self.stage_parameter(pname),
        })
    }

    fn stage_parameter(&self, pname: u32) -> GlResult<u32> {
        let state = self.program().map(|program| *program.state()).unwrap_or_default();
        let (geometry, tessellation) = (state.geometry, state.tessellation);
        let value = match pname {
            gl::GEOMETRY_VERTICES_OUT => geometry.map(|stage| stage.vertices_out),
            gl::GEOMETRY_INPUT_TYPE => geometry.map(|stage| stage.input as u32),
            gl::GEOMETRY_OUTPUT_TYPE => geometry.map(|stage| stage.output as u32),
            gl::GEOMETRY_SHADER_INVOCATIONS => geometry.map(|stage| stage.invocations),
            gl::TESS_CONTROL_OUTPUT_VERTICES => state.tess_control_output_vertices,
            gl::TESS_GEN_MODE => tessellation.map(|stage| stage.primitive as u32),
            gl::TESS_GEN_SPACING => tessellation.map(|stage| stage.spacing as u32),
            gl::TESS_GEN_POINT_MODE => tessellation.map(|stage| stage.point_mode.into()),
            gl::TESS_GEN_VERTEX_ORDER => {
                tessellation.map(|stage| if stage.clockwise { gl::CW } else { gl::CCW })
            }
            _ => return Err(unknown_enum(pname, "a parameter of a program")),
        };
        value.ok_or_else(no_such_stage)
    }
}
