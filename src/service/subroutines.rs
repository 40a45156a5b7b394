//! The commands for subroutines, of which SPIR-V has none (OpenGL 4.6, 7.10 and 7.14).

use super::GlError::InvalidValue;
use super::error::unknown_enum;
use super::program_object::no_resource;
use super::{ContextState, GlResult, ProgramObject, Service, gl};
use crate::Stage;

impl ProgramObject {
    /// `glGetProgramStageiv`, which is the same for every stage.
    pub fn subroutine_parameter(&self, pname: u32) -> GlResult<i32> {
        match pname {
            gl::ACTIVE_SUBROUTINES
            | gl::ACTIVE_SUBROUTINE_UNIFORMS
            | gl::ACTIVE_SUBROUTINE_UNIFORM_LOCATIONS
            | gl::ACTIVE_SUBROUTINE_MAX_LENGTH
            | gl::ACTIVE_SUBROUTINE_UNIFORM_MAX_LENGTH => Ok(0),
            _ => Err(unknown_enum(pname, "a parameter of a program's stage")),
        }
    }

    /// `glGetSubroutineIndex`; `None` is GL's `INVALID_INDEX`.
    pub fn subroutine_index(&self, name: &str) -> GlResult<Option<u32>> {
        self.resource_index(gl::VERTEX_SUBROUTINE, name)
    }

    /// `glGetSubroutineUniformLocation`; `None` is GL's -1.
    pub fn subroutine_uniform_location(&self, name: &str) -> GlResult<Option<u32>> {
        self.resource_location(gl::VERTEX_SUBROUTINE_UNIFORM, name)
    }

    /// `glGetActiveSubroutineName`, `glGetActiveSubroutineUniformName` and
    /// `glGetActiveSubroutineUniformiv`, for which no index is valid.
    pub fn active_subroutine(&self, index: u32) -> GlResult {
        Err(no_resource(index))
    }
}

impl ContextState {
    /// `glUniformSubroutinesuiv`, for which only a `count` of 0 is valid.
    pub fn set_subroutines(&self, service: &Service, stage: Stage, count: i32) -> GlResult {
        self.require_stage(service, stage)?;
        InvalidValue.require(count == 0, "the stage has no subroutine uniforms to set")
    }

    /// `glGetUniformSubroutineuiv`, for which no location is valid.
    pub fn subroutine_at(&self, service: &Service, stage: Stage, location: i32) -> GlResult<u32> {
        self.require_stage(service, stage)?;
        Err(InvalidValue
            .because(format_args!("the stage has no subroutine uniform at location {location}")))
    }
}
