//! Takes the place of `egl` on Apple's systems, which have no EGL, and no OpenGL that takes SPIR-V.

use std::error::Error;
use std::ffi::{CStr, c_void};

pub(crate) enum Display {}

pub(crate) fn displays() -> Result<&'static [Result<Display, String>], String> {
    Err("Apple's OpenGL ends at 4.1".into())
}

#[derive(Debug)]
pub(crate) enum Surfaceless {}

impl Surfaceless {
    pub fn new(display: &Display) -> Result<Surfaceless, Box<dyn Error>> {
        match *display {}
    }

    pub fn make_current(&self) {
        match *self {}
    }

    pub fn proc_address(&self, _: &CStr) -> *const c_void {
        match *self {}
    }
}
