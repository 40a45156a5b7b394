//! Programs that the driver links.

use crate::context::Context;
use crate::error::DriverError;
use glow::HasContext;
use glspv_linker::Stage;
use std::ffi::CString;

const SHADER_BINARY_FORMAT_SPIR_V: u32 = 0x9551;

/// What `glShaderBinary` and `glSpecializeShader` take for one stage.
#[derive(Clone, Copy, Debug)]
pub struct SpirvStage<'a> {
    /// The type of the shader object.
    pub stage: Stage,
    /// The module, in either byte order.
    pub bytes: &'a [u8],
    /// The name of the entry point.
    pub entry_point: &'a str,
    /// Each `SpecId` with the bits of its value.
    pub constants: &'a [(u32, u32)],
}

impl<'a> SpirvStage<'a> {
    /// The entry point `main`, with no constant set.
    pub fn new(stage: Stage, bytes: &'a [u8]) -> Self {
        SpirvStage { stage, bytes, entry_point: "main", constants: &[] }
    }

    /// The module's words in this machine's byte order.
    pub(crate) fn words(&self) -> Vec<u32> {
        let is_little = self.bytes.starts_with(&rspirv::spirv::MAGIC_NUMBER.to_le_bytes());
        let decode = if is_little { u32::from_le_bytes } else { u32::from_be_bytes };
        self.bytes.as_chunks().0.iter().copied().map(decode).collect()
    }
}

/// A program that the driver has linked. Dropping it deletes it.
///
/// A driver may crash on an invalid module, so give it those only in a child process.
#[derive(Debug)]
pub struct DriverProgram<'c> {
    pub(crate) context: &'c Context,
    handle: glow::Program,
}

impl<'c> DriverProgram<'c> {
    /// Specializes and links modules.
    pub fn from_spirv(
        context: &'c Context,
        stages: &[SpirvStage<'_>],
        separable: bool,
    ) -> Result<Self, DriverError> {
        let (program, functions) = (Self::empty(context)?, context.functions());
        for module in stages {
            let refuse = |reason: &str| DriverError::Shader(module.stage, reason.to_owned());
            let words = module.words();
            let length = i32::try_from(words.len() * 4).map_err(|_| refuse("it is over 2 GB"))?;
            let name = CString::new(module.entry_point)
                .map_err(|_| refuse("its entry point's name holds a NUL"))?;
            let (ids, values): (Vec<u32>, Vec<u32>) = module.constants.iter().copied().unzip();
            // SAFETY: the context is current, and each pointer comes with its array's length.
            program.attach(module.stage, |shader| unsafe {
                let (shader, format) = (shader.0.get(), SHADER_BINARY_FORMAT_SPIR_V);
                (functions.shader_binary)(1, &shader, format, words.as_ptr().cast(), length);
                let (name, count) = (name.as_ptr(), ids.len() as u32);
                (functions.specialize_shader)(shader, name, count, ids.as_ptr(), values.as_ptr());
            })?;
        }
        program.link(separable)
    }

    /// Compiles and links GLSL sources.
    pub fn from_glsl(
        context: &'c Context,
        stages: &[(Stage, impl AsRef<str>)],
        separable: bool,
    ) -> Result<Self, DriverError> {
        let (program, gl) = (Self::empty(context)?, context.gl());
        for (stage, source) in stages {
            // SAFETY: the context is current, and the shader is its own.
            program.attach(*stage, |shader| unsafe {
                gl.shader_source(shader, source.as_ref());
                gl.compile_shader(shader);
            })?;
        }
        program.link(separable)
    }

    /// GL's name for the program.
    pub fn handle(&self) -> glow::Program {
        self.handle
    }

    fn empty(context: &'c Context) -> Result<Self, DriverError> {
        // SAFETY: the context is current.
        let handle = unsafe { context.gl().create_program() }.map_err(DriverError::Create)?;
        Ok(DriverProgram { context, handle })
    }

    fn attach(&self, stage: Stage, compile: impl Fn(glow::Shader)) -> Result<(), DriverError> {
        let gl = self.context.gl();
        // SAFETY: the context is current, and both objects are its own. GL keeps an attached
        // shader until its program is deleted.
        unsafe {
            let shader = gl.create_shader(stage.gl_enum()).map_err(DriverError::Create)?;
            gl.attach_shader(self.handle, shader);
            gl.delete_shader(shader);
            compile(shader);
            if gl.get_shader_compile_status(shader) {
                return Ok(());
            }
            self.context.take_error();
            Err(DriverError::Shader(stage, gl.get_shader_info_log(shader)))
        }
    }

    fn link(self, separable: bool) -> Result<Self, DriverError> {
        let (gl, set) = (self.context.gl(), self.context.functions().program_parameter);
        // SAFETY: the context is current, and the program is its own.
        unsafe {
            set(self.handle.0.get(), glow::PROGRAM_SEPARABLE, separable.into());
            gl.link_program(self.handle);
            if !gl.get_program_link_status(self.handle) {
                return Err(DriverError::Link(gl.get_program_info_log(self.handle)));
            }
        }
        Ok(self)
    }
}

impl Drop for DriverProgram<'_> {
    fn drop(&mut self) {
        // SAFETY: the context is current, and the program is its own.
        unsafe { self.context.gl().delete_program(self.handle) }
    }
}
