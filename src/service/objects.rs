//! The one namespace that shaders and programs share.

use super::{GlError, GlResult, ProgramObject, Service, ShaderObject};
use hashbrown::HashMap;
use slotmap::SlotMap;

slotmap::new_key_type! {
    /// A shader or a program. The default, like a handle whose object is deleted, names nothing.
    pub struct Handle;
}

#[derive(Debug)]
pub(super) enum Object {
    Shader(ShaderObject),
    Program(ProgramObject),
}

#[derive(Debug, Default)]
pub(super) struct Objects {
    /// Each object with its GL name.
    slots: SlotMap<Handle, (u32, Object)>,
    by_name: HashMap<u32, Handle>,
    last_name: u32,
}

impl Objects {
    /// Names count upwards, so that a stale one stays an error for as long as possible.
    pub fn insert(&mut self, object: Object) -> Handle {
        loop {
            self.last_name = self.last_name.wrapping_add(1);
            if self.is_free(self.last_name) {
                return self.place(self.last_name, object);
            }
        }
    }

    pub fn insert_named(&mut self, name: u32, object: Object) -> GlResult<Handle> {
        GlError::InvalidValue.unless(self.is_free(name))?;
        Ok(self.place(name, object))
    }

    fn is_free(&self, name: u32) -> bool {
        name != 0 && !self.by_name.contains_key(&name)
    }

    fn place(&mut self, name: u32, object: Object) -> Handle {
        let handle = self.slots.insert((name, object));
        self.by_name.insert(name, handle);
        handle
    }

    pub fn remove(&mut self, handle: Handle) {
        if let Some((name, _)) = self.slots.remove(handle) {
            self.by_name.remove(&name);
        }
    }

    #[inline]
    fn get(&self, handle: Handle) -> GlResult<&Object> {
        self.slots.get(handle).map(|slot| &slot.1).ok_or(GlError::InvalidValue)
    }

    fn get_mut(&mut self, handle: Handle) -> GlResult<&mut Object> {
        self.slots.get_mut(handle).map(|slot| &mut slot.1).ok_or(GlError::InvalidValue)
    }

    pub fn shader_mut(&mut self, handle: Handle) -> GlResult<&mut ShaderObject> {
        match self.get_mut(handle)? {
            Object::Shader(shader) => Ok(shader),
            Object::Program(_) => Err(GlError::InvalidOperation),
        }
    }

    pub fn program_mut(&mut self, handle: Handle) -> GlResult<&mut ProgramObject> {
        match self.get_mut(handle)? {
            Object::Program(program) => Ok(program),
            Object::Shader(_) => Err(GlError::InvalidOperation),
        }
    }
}

impl Service {
    /// The shader behind `handle`, for queries. `glIsShader` is whether this succeeds.
    #[inline]
    pub fn shader(&self, handle: Handle) -> GlResult<&ShaderObject> {
        match self.objects.get(handle)? {
            Object::Shader(shader) => Ok(shader),
            Object::Program(_) => Err(GlError::InvalidOperation),
        }
    }

    /// The program behind `handle`, for queries. `glIsProgram` is whether this succeeds.
    #[inline]
    pub fn program(&self, handle: Handle) -> GlResult<&ProgramObject> {
        match self.objects.get(handle)? {
            Object::Program(program) => Ok(program),
            Object::Shader(_) => Err(GlError::InvalidOperation),
        }
    }

    /// The object that an application calls `name`; a handle that names nothing if there is none.
    #[inline]
    pub fn handle(&self, name: u32) -> Handle {
        self.objects.by_name.get(&name).copied().unwrap_or_default()
    }

    /// The `GLuint` that an application knows the object by; 0 if there is no such object.
    pub fn name(&self, handle: Handle) -> u32 {
        self.objects.slots.get(handle).map_or(0, |slot| slot.0)
    }

    /// Whether the object is a shader that was last given a binary, or a program last linked from
    /// one. A driver that also compiles GLSL answers for all other objects itself.
    pub fn owns(&self, handle: Handle) -> bool {
        self.objects.get(handle).is_ok_and(|object| match object {
            Object::Shader(shader) => shader.is_owned(),
            Object::Program(program) => program.last_link.is_owned,
        })
    }

    /// Forgets a shader's module or a program's link, as `glShaderSource` and `glProgramBinary` do.
    pub fn disown(&mut self, handle: Handle) -> GlResult {
        match self.objects.get_mut(handle)? {
            Object::Shader(shader) => shader.load(None),
            Object::Program(program) => program.forget_link(),
        }
        Ok(())
    }
}
