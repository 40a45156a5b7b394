//! The one namespace that shaders and programs share.

use super::GlError::{self, InvalidOperation, InvalidValue};
use super::{GlResult, Handle, ProgramObject, ShaderObject};
use hashbrown::HashMap;
use slotmap::SlotMap;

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
        InvalidValue.require(self.is_free(name), format_args!("the name {name} is not free"))?;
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
    pub fn handle(&self, name: u32) -> Handle {
        self.by_name.get(&name).copied().unwrap_or_default()
    }

    pub fn name(&self, handle: Handle) -> u32 {
        self.slots.get(handle).map_or(0, |slot| slot.0)
    }

    pub fn get(&self, handle: Handle) -> Option<&Object> {
        self.slots.get(handle).map(|slot| &slot.1)
    }

    pub fn get_mut(&mut self, handle: Handle) -> GlResult<&mut Object> {
        self.slots.get_mut(handle).map(|slot| &mut slot.1).ok_or_else(no_object)
    }

    #[inline]
    pub fn shader(&self, handle: Handle) -> GlResult<&ShaderObject> {
        match self.slots.get(handle).ok_or_else(no_object)? {
            (_, Object::Shader(shader)) => Ok(shader),
            (name, _) => Err(not_a_shader(*name)),
        }
    }

    pub fn shader_mut(&mut self, handle: Handle) -> GlResult<&mut ShaderObject> {
        match self.slots.get_mut(handle).ok_or_else(no_object)? {
            (_, Object::Shader(shader)) => Ok(shader),
            (name, _) => Err(not_a_shader(*name)),
        }
    }

    #[inline]
    pub fn program(&self, handle: Handle) -> GlResult<&ProgramObject> {
        match self.slots.get(handle).ok_or_else(no_object)? {
            (_, Object::Program(program)) => Ok(program),
            (name, _) => Err(not_a_program(*name)),
        }
    }

    pub fn program_mut(&mut self, handle: Handle) -> GlResult<&mut ProgramObject> {
        match self.slots.get_mut(handle).ok_or_else(no_object)? {
            (_, Object::Program(program)) => Ok(program),
            (name, _) => Err(not_a_program(*name)),
        }
    }
}

fn no_object() -> GlError {
    InvalidValue.because("no shader or program has that name")
}

fn not_a_shader(name: u32) -> GlError {
    InvalidOperation.because(format_args!("object {name} is a program, not a shader"))
}

fn not_a_program(name: u32) -> GlError {
    InvalidOperation.because(format_args!("object {name} is a shader, not a program"))
}
