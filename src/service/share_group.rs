//! The service itself: its switches, and finding its objects.

use super::linked::Switches;
use super::objects::{Object, Objects};
use super::target::SharedTarget;
use super::{BinaryParser, GlError, GlResult, Handle, ProgramObject, ShaderObject};
use crate::Target;
use std::ffi::CStr;
use std::sync::Arc;

/// The shader and program objects of one share group.
#[derive(Debug)]
pub struct Service {
    pub(super) target: Arc<SharedTarget>,
    /// Those of the next link, but for `separable`, which is each program's own.
    pub(super) switches: Switches,
    pub(super) objects: Objects,
    pub(super) parser: BinaryParser,
}

impl Service {
    /// A share group without objects, which links for `target`.
    pub fn new(target: Target) -> Service {
        let target = Arc::new(SharedTarget::new(target));
        Service {
            parser: BinaryParser::new(target.clone()),
            target,
            switches: Switches { reports_names: true, ..Switches::default() },
            objects: Objects::default(),
        }
    }

    /// The driver that it links for.
    pub fn target(&self) -> &Target {
        &self.target
    }

    /// `glGetStringi` of `SPIR_V_EXTENSIONS`: those of the target.
    pub fn spirv_extension(&self, index: u32) -> GlResult<&CStr> {
        self.target.extension(index).ok_or_else(|| {
            GlError::InvalidValue.because(format_args!("no SPIR-V extension has index {index}"))
        })
    }

    /// Sets whether later links give resources the names that their modules have. They do at first.
    pub fn report_names(&mut self, enabled: bool) {
        self.switches.reports_names = enabled;
    }

    /// Sets whether later links first [number by name](crate::assign), as GLSL's linker does.
    /// They do not at first. A program without names is linked as it is.
    pub fn assign_by_name(&mut self, enabled: bool) {
        self.switches.assigns = enabled;
    }

    /// Sets whether later links [optimize](crate::ProgramCode::optimize) their code. They do not at
    /// first. No answer changes, so the code may no longer use a resource that is listed as active.
    pub fn optimize_code(&mut self, enabled: bool) {
        self.switches.optimizes = enabled;
    }

    /// The shader behind `handle`, for queries. `glIsShader` is whether this succeeds.
    #[inline]
    pub fn shader(&self, handle: Handle) -> GlResult<&ShaderObject> {
        self.objects.shader(handle)
    }

    /// The program behind `handle`, for queries. `glIsProgram` is whether this succeeds.
    #[inline]
    pub fn program(&self, handle: Handle) -> GlResult<&ProgramObject> {
        self.objects.program(handle)
    }

    /// The object that an application calls `name`; a handle that names nothing if there is none.
    #[inline]
    pub fn handle(&self, name: u32) -> Handle {
        self.objects.handle(name)
    }

    /// The `GLuint` that an application knows the object by; 0 if there is no such object.
    pub fn name(&self, handle: Handle) -> u32 {
        self.objects.name(handle)
    }

    /// Whether the object is a shader that was last given a binary, or a program last linked from
    /// one. A driver that also compiles GLSL answers for all other objects itself.
    pub fn owns(&self, handle: Handle) -> bool {
        self.objects.get(handle).is_some_and(|object| match object {
            Object::Shader(shader) => shader.is_owned(),
            Object::Program(program) => program.last_link.is_owned,
        })
    }

    /// Forgets a shader's module or a program's link, as `glShaderSource` does, and
    /// `glProgramBinary` with a format of the driver's own.
    pub fn disown(&mut self, handle: Handle) -> GlResult {
        match self.objects.get_mut(handle)? {
            Object::Shader(shader) => shader.load(None),
            Object::Program(program) => program.forget_link(),
        }
        Ok(())
    }
}
