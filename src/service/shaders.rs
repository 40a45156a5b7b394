//! Shader objects (OpenGL 4.6, 7.1 and 7.2).

use super::binaries::Binary;
use super::objects::Object;
use super::{BinaryParser, GlError, GlResult, Handle, ParsedBinary, Service};
use crate::{Code, Shader, SpecValue, Stage};
use std::sync::Arc;

/// A shader object. [`Service::shader`] gives it.
#[derive(Debug)]
pub struct ShaderObject {
    stage: Stage,
    pub(super) binary: Option<Arc<Binary>>,
    pub(super) specialized: Option<Arc<Specialized>>,
    log: String,
    pub(super) attachments: usize,
    pub(super) is_deleted: bool,
}

#[derive(Debug)]
pub(super) struct Specialized {
    pub shader: Shader<'static>,
    /// Keeps the module known for as long as a linked program holds it.
    _binary: Arc<Binary>,
}

impl ShaderObject {
    fn object(stage: Stage) -> Object {
        Object::Shader(ShaderObject {
            stage,
            binary: None,
            specialized: None,
            log: String::new(),
            attachments: 0,
            is_deleted: false,
        })
    }

    /// The stage that it was created for.
    pub fn stage(&self) -> Stage {
        self.stage
    }

    /// `glGetShaderInfoLog`.
    pub fn info_log(&self) -> &str {
        &self.log
    }

    /// A refused binary counts, so that the application can read why it was refused.
    pub(super) fn is_owned(&self) -> bool {
        self.binary.is_some() || !self.log.is_empty()
    }

    pub(super) fn load(&mut self, binary: Option<Arc<Binary>>) {
        (self.binary, self.specialized) = (binary, None);
        self.log.clear();
    }
}

impl Service {
    /// `glCreateShader`.
    pub fn create_shader(&mut self, stage: Stage) -> Handle {
        self.objects.insert(ShaderObject::object(stage))
    }

    /// `glCreateShader`, for a driver that picks names itself. The name must be free, and not 0.
    pub fn create_named_shader(&mut self, name: u32, stage: Stage) -> GlResult<Handle> {
        self.objects.insert_named(name, ShaderObject::object(stage))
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
        GlError::InvalidOperation.unless(Arc::ptr_eq(&parsed.target, &self.target))?;
        let binary = &parsed.binary;
        for &shader in shaders {
            let shader = self.objects.shader_mut(shader)?;
            match binary {
                Ok(binary) => shader.load(Some(binary.clone())),
                Err(errors) => shader.log = errors.to_string(),
            }
        }
        GlError::InvalidValue.unless(binary.is_ok())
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
        let unspecialized = object.binary.clone().filter(|_| object.specialized.is_none());
        let binary = unspecialized.ok_or(GlError::InvalidOperation)?;
        let module = match &binary.module {
            Ok(module) => module,
            Err(refusals) => {
                object.log = refusals.to_string();
                return Ok(());
            }
        };
        match module.specialize(object.stage, entry_point, values) {
            Ok(shader) => {
                object.specialized = Some(Arc::new(Specialized { shader, _binary: binary }));
                object.log.clear();
                Ok(())
            }
            Err(errors) => {
                object.log = errors.to_string();
                let is_unknown = errors.has(Code::EntryPoint) || errors.has(Code::UnknownConstant);
                GlError::InvalidValue.unless(!is_unknown)?;
                GlError::InvalidOperation.unless(!errors.has(Code::EntryStage))
            }
        }
    }
}
