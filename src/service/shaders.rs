//! The commands on shader objects (OpenGL 4.6, 7.1 and 7.2).

use super::GlError::{InvalidOperation, InvalidValue};
use super::binaries::Specialized;
use super::error::first_message;
use super::objects::Object;
use super::{BinaryParser, GlResult, Handle, ParsedBinary, Service, ShaderObject};
use crate::{Code, SpecValue, Stage};
use std::sync::Arc;

impl Service {
    /// `glCreateShader`.
    pub fn create_shader(&mut self, stage: Stage) -> Handle {
        self.objects.insert(Object::Shader(ShaderObject::new(stage)))
    }

    /// `glCreateShader`, for a driver that picks names itself. The name must be free, and not 0.
    pub fn create_named_shader(&mut self, name: u32, stage: Stage) -> GlResult<Handle> {
        self.objects.insert_named(name, Object::Shader(ShaderObject::new(stage)))
    }

    /// `glDeleteShader`. A shader that is attached lives until it no longer is.
    pub fn delete_shader(&mut self, shader: Handle) -> GlResult {
        self.change_shader(shader, |shader| shader.is_deleted = true)
    }

    /// Makes a change after which the shader's deletion may be due.
    pub(super) fn change_shader(
        &mut self,
        handle: Handle,
        change: impl FnOnce(&mut ShaderObject),
    ) -> GlResult {
        let shader = self.objects.shader_mut(handle)?;
        change(shader);
        if shader.is_deleted && shader.attachments == 0 {
            self.objects.remove(handle);
        }
        Ok(())
    }

    /// `glShaderBinary` with `SHADER_BINARY_FORMAT_SPIR_V`.
    ///
    /// Malformed bytes are `INVALID_VALUE`, and change only the shaders' info logs. What the
    /// target lacks is reported by [`Service::specialize_shader`].
    pub fn shader_binary(&mut self, shaders: &[Handle], bytes: &[u8]) -> GlResult {
        self.load_binary(shaders, &self.parser.parse(bytes))
    }

    /// What does the first half of [`Service::shader_binary`], on any thread.
    pub fn binary_parser(&self) -> BinaryParser {
        self.parser.clone()
    }

    /// The second half of [`Service::shader_binary`]. What another service's parser has made is
    /// `INVALID_OPERATION`.
    pub fn load_binary(&mut self, shaders: &[Handle], parsed: &ParsedBinary) -> GlResult {
        shaders.iter().try_for_each(|&shader| self.shader(shader).map(drop))?;
        let is_ours = Arc::ptr_eq(&parsed.target, &self.target);
        InvalidOperation.require(is_ours, "another service has parsed the module")?;
        let binary = &parsed.binary;
        for &shader in shaders {
            let shader = self.objects.shader_mut(shader)?;
            match binary {
                Ok(binary) => shader.load(Some(binary.clone())),
                Err(errors) => shader.log = errors.to_string(),
            }
        }
        binary.as_ref().map(drop).map_err(|errors| InvalidValue.because(first_message(errors)))
    }

    /// `glSpecializeShader`.
    ///
    /// A wrong entry point or constant is a GL error. Any other failure only leaves
    /// `COMPILE_STATUS` false. Both kinds are explained in the info log.
    pub fn specialize_shader(
        &mut self,
        shader: Handle,
        entry_point: &str,
        values: &[SpecValue],
    ) -> GlResult {
        let object = self.objects.shader_mut(shader)?;
        let binary = object.binary.clone();
        let binary =
            binary.ok_or_else(|| InvalidOperation.because("the shader holds no SPIR-V"))?;
        InvalidOperation
            .require(object.specialized.is_none(), "the shader is specialized already")?;
        match Specialized::new(binary, object.stage(), entry_point, values) {
            Ok(specialized) => {
                object.specialized = Some(Arc::new(specialized));
                object.log.clear();
                Ok(())
            }
            Err(errors) => {
                object.log = errors.to_string();
                if object.binary.as_ref().is_some_and(|binary| binary.module.is_err()) {
                    return Ok(());
                }
                let is_unknown = errors.has(Code::EntryPoint) || errors.has(Code::UnknownConstant);
                InvalidValue.require(!is_unknown, first_message(&errors))?;
                InvalidOperation.require(!errors.has(Code::EntryStage), first_message(&errors))
            }
        }
    }
}
