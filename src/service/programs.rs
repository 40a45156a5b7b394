//! Program objects: attachments, settings and lifetime (OpenGL 4.6, 7.3).

use super::objects::Object;
use super::{GlError, GlResult, Handle, InfoLog, Linked, Service, gl};
use crate::ProgramInterface;
use crate::target::Limit;
use hashbrown::HashMap;
use std::sync::Arc;

/// A program object. [`Service::program`] gives it.
#[derive(Debug, Default)]
pub struct ProgramObject {
    pub(super) shaders: Vec<Handle>,
    /// What the next link will use.
    pub(super) settings: Settings,
    pub(super) last_link: LastLink,
    pub(super) links_begun: u64,
    holders: usize,
    pub(super) is_deleted: bool,
}

/// What `glProgramParameteri` sets.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Settings {
    pub separable: bool,
    pub retrievable: bool,
}

/// All that the next link replaces.
#[derive(Debug, Default)]
pub(super) struct LastLink {
    /// Which of the program's links this is.
    pub serial: u64,
    pub is_owned: bool,
    pub linked: Option<Arc<Linked>>,
    pub settings: Settings,
    pub log: String,
    pub is_validated: bool,
    /// The blocks that the application has bound elsewhere.
    pub bindings: HashMap<(ProgramInterface, u32), u32>,
}

impl ProgramObject {
    /// `glGetAttachedShaders`.
    pub fn attached_shaders(&self) -> &[Handle] {
        &self.shaders
    }

    /// `glGetProgramInfoLog`.
    pub fn info_log(&self) -> &str {
        &self.last_link.log
    }

    /// What the last link made, if it succeeded. A driver keeps a clone while it draws with it.
    #[inline]
    pub fn linked(&self) -> Option<&Arc<Linked>> {
        self.last_link.linked.as_ref()
    }

    /// Like [`ProgramObject::linked`], with the info log as the error.
    pub fn outcome(&self) -> Result<&Arc<Linked>, InfoLog> {
        self.linked().ok_or_else(|| InfoLog(self.info_log().into()))
    }

    /// Also outdates the links that are still running.
    pub(super) fn forget_link(&mut self) {
        self.links_begun += 1;
        self.last_link = LastLink { serial: self.links_begun, ..LastLink::default() };
    }
}

impl Service {
    /// `glCreateProgram`.
    pub fn create_program(&mut self) -> Handle {
        self.objects.insert(Object::Program(ProgramObject::default()))
    }

    /// `glCreateProgram`, for a driver that picks names itself. The name must be free, and not 0.
    pub fn create_named_program(&mut self, name: u32) -> GlResult<Handle> {
        self.objects.insert_named(name, Object::Program(ProgramObject::default()))
    }

    /// `glDeleteProgram`. A program that is retained lives until it is released.
    pub fn delete_program(&mut self, program: Handle) -> GlResult {
        self.objects.program_mut(program)?.is_deleted = true;
        self.delete_program_if_due(program)
    }

    /// Defers the program's deletion, as being current or part of a pipeline does.
    pub fn retain_program(&mut self, program: Handle) -> GlResult {
        self.objects.program_mut(program)?.holders += 1;
        Ok(())
    }

    /// Undoes one [`Service::retain_program`].
    pub fn release_program(&mut self, program: Handle) -> GlResult {
        let holders = &mut self.objects.program_mut(program)?.holders;
        *holders = holders.checked_sub(1).ok_or(GlError::InvalidOperation)?;
        self.delete_program_if_due(program)
    }

    /// `glUseProgram`: makes `program`, which must be linked, a context's `current` one.
    pub fn use_program(
        &mut self,
        current: &mut Option<Handle>,
        program: Option<Handle>,
    ) -> GlResult {
        if let Some(program) = program {
            GlError::InvalidOperation.unless(self.program(program)?.linked().is_some())?;
            self.retain_program(program)?;
        }
        std::mem::replace(current, program).map_or(Ok(()), |old| self.release_program(old))
    }

    fn delete_program_if_due(&mut self, handle: Handle) -> GlResult {
        let program = self.objects.program_mut(handle)?;
        if program.is_deleted && program.holders == 0 {
            for shader in std::mem::take(&mut program.shaders) {
                self.change_shader(shader, |shader| shader.attachments -= 1)?;
            }
            self.objects.remove(handle);
        }
        Ok(())
    }

    /// Where `shader` stands among the shaders of `program`.
    fn attachment(&self, program: Handle, shader: Handle) -> GlResult<Option<usize>> {
        let shaders = &self.program(program)?.shaders;
        if self.shader(shader)?.attachments == 0 {
            return Ok(None);
        }
        Ok(shaders.iter().position(|&attached| attached == shader))
    }

    /// `glAttachShader`.
    pub fn attach_shader(&mut self, program: Handle, shader: Handle) -> GlResult {
        GlError::InvalidOperation.unless(self.attachment(program, shader)?.is_none())?;
        self.objects.program_mut(program)?.shaders.push(shader);
        self.change_shader(shader, |shader| shader.attachments += 1)
    }

    /// `glDetachShader`.
    pub fn detach_shader(&mut self, program: Handle, shader: Handle) -> GlResult {
        let position = self.attachment(program, shader)?.ok_or(GlError::InvalidOperation)?;
        self.objects.program_mut(program)?.shaders.remove(position);
        self.change_shader(shader, |shader| shader.attachments -= 1)
    }

    /// `glProgramParameteri`. The value takes effect with the next successful link.
    pub fn set_program_parameter(&mut self, program: Handle, pname: u32, value: i32) -> GlResult {
        let settings = &mut self.objects.program_mut(program)?.settings;
        let setting = match pname {
            gl::PROGRAM_SEPARABLE => &mut settings.separable,
            gl::PROGRAM_BINARY_RETRIEVABLE_HINT => &mut settings.retrievable,
            _ => return Err(GlError::InvalidEnum),
        };
        GlError::InvalidValue.unless(matches!(value, 0 | 1))?;
        *setting = value == 1;
        Ok(())
    }

    /// Records the outcome of `glValidateProgram`, which only the driver can work out.
    /// A program that is not linked is invalid, and keeps the log of its link.
    pub fn set_validation(&mut self, program: Handle, is_valid: bool, log: &str) -> GlResult {
        let link = &mut self.objects.program_mut(program)?.last_link;
        if link.linked.is_some() {
            (link.is_validated, link.log) = (is_valid, log.into());
        }
        Ok(())
    }

    /// `glUniformBlockBinding`.
    pub fn uniform_block_binding(&mut self, program: Handle, index: u32, binding: u32) -> GlResult {
        let block = (ProgramInterface::UniformBlock, index);
        self.bind_block(program, block, binding, Limit::UniformBufferBindings)
    }

    /// `glShaderStorageBlockBinding`.
    pub fn shader_storage_block_binding(
        &mut self,
        program: Handle,
        index: u32,
        binding: u32,
    ) -> GlResult {
        let block = (ProgramInterface::ShaderStorageBlock, index);
        self.bind_block(program, block, binding, Limit::ShaderStorageBufferBindings)
    }

    fn bind_block(
        &mut self,
        program: Handle,
        (interface, index): (ProgramInterface, u32),
        binding: u32,
        limit: Limit,
    ) -> GlResult {
        let program = self.objects.program_mut(program)?;
        GlError::InvalidValue.unless(index < program.count(interface))?;
        GlError::InvalidValue.unless(binding < self.target.limits[limit])?;
        program.last_link.bindings.insert((interface, index), binding);
        Ok(())
    }
}
