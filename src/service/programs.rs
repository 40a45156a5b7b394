//! The commands on program objects: attachments, settings and lifetime (OpenGL 4.6, 7.3).

use super::GlError::{InvalidOperation, InvalidValue};
use super::error::unknown_enum;
use super::objects::Object;
use super::{ActiveStages, GlResult, Handle, ProgramObject, Service, gl};
use crate::ProgramInterface;
use crate::target::Limit;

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
        let object = self.objects.program_mut(program)?;
        InvalidOperation.require(object.holders > 0, "the program is not retained")?;
        object.holders -= 1;
        object.drop_unused_executable();
        self.delete_program_if_due(program)
    }

    /// `glUseProgram`: makes `program`, which must be linked, a context's `current` one.
    /// [`ContextState`](super::ContextState) keeps that, with the context's pipelines.
    pub fn use_program(
        &mut self,
        current: &mut Option<Handle>,
        program: Option<Handle>,
    ) -> GlResult {
        if let Some(program) = program {
            self.program(program)?.require_linked()?;
        }
        self.hold(current, program)
    }

    /// Puts `program` in a `place` that defers its deletion, and releases the one that was there.
    pub(super) fn hold(&mut self, place: &mut Option<Handle>, program: Option<Handle>) -> GlResult {
        program.map_or(Ok(()), |new| self.retain_program(new))?;
        std::mem::replace(place, program).map_or(Ok(()), |old| self.release_program(old))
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
        let is_new = self.attachment(program, shader)?.is_none();
        InvalidOperation.require(is_new, "the shader is attached to the program already")?;
        self.objects.program_mut(program)?.shaders.push(shader);
        self.change_shader(shader, |shader| shader.attachments += 1)
    }

    /// `glDetachShader`.
    pub fn detach_shader(&mut self, program: Handle, shader: Handle) -> GlResult {
        let position = self
            .attachment(program, shader)?
            .ok_or_else(|| InvalidOperation.because("the shader is not attached to the program"))?;
        self.objects.program_mut(program)?.shaders.remove(position);
        self.change_shader(shader, |shader| shader.attachments -= 1)
    }

    /// `glProgramParameteri`. The value takes effect with the next successful link.
    pub fn set_program_parameter(&mut self, program: Handle, pname: u32, value: i32) -> GlResult {
        let settings = &mut self.objects.program_mut(program)?.settings;
        let setting = match pname {
            gl::PROGRAM_SEPARABLE => &mut settings.separable,
            gl::PROGRAM_BINARY_RETRIEVABLE_HINT => &mut settings.retrievable,
            _ => return Err(unknown_enum(pname, "a setting of a program")),
        };
        InvalidValue.require(
            matches!(value, 0 | 1),
            format_args!("{value} is neither GL_TRUE nor GL_FALSE"),
        )?;
        *setting = value == 1;
        Ok(())
    }

    /// `glValidateProgram`, by [`ActiveStages::validate`].
    pub fn validate_program(&mut self, program: Handle) -> GlResult {
        let Some(linked) = self.program(program)?.linked() else { return Ok(()) };
        let outcome = ActiveStages::of_program(linked).validate();
        let log = outcome.as_ref().unwrap_or_else(|errors| errors).to_string();
        self.set_validation(program, outcome.is_ok(), &log)
    }

    /// Records the outcome of `glValidateProgram`, for a driver that has checks of its own beside
    /// those of [`Service::validate_program`].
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
        &self,
        program: Handle,
        (interface, index): (ProgramInterface, u32),
        binding: u32,
        limit: Limit,
    ) -> GlResult {
        let (linked, points) =
            (self.program(program)?.having(interface, index)?, self.target.limits[limit]);
        InvalidValue.require(
            binding < points,
            format_args!("binding {binding} is past the last of {points}"),
        )?;
        linked.uniforms().bind_block(interface, index, binding);
        Ok(())
    }
}
