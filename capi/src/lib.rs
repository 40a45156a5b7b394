//! The C interface of glspv. `include/glspv.h` is generated from it.
//!
//! # Safety
//!
//! Every function has the one contract that the header opens with: a pointer is null, or valid for
//! what GL would read or write through it, and an object is not used after it is destroyed.

#![allow(non_snake_case, reason = "functions and parameters are named as GL's are")]
#![allow(clippy::missing_safety_doc, reason = "the contract is stated once, above")]
#![warn(clippy::undocumented_unsafe_blocks)]

mod boundary;
mod buffer;
mod code;
mod context;
mod convert;
mod host;
mod link;
mod linked_queries;
mod lowered;
mod older_queries;
mod pipeline;
mod pipeline_objects;
mod program_binaries;
mod programs;
mod resources;
mod shaders;
mod subroutines;
mod target;
mod uniform_calls;
mod uniform_store;
mod uniforms;
mod version;
mod vulkan;
mod warnings;

pub use buffer::*;
pub use code::*;
pub use context::*;
pub use convert::*;
pub use host::*;
pub use link::*;
pub use linked_queries::*;
pub use lowered::*;
pub use older_queries::*;
pub use pipeline::*;
pub use pipeline_objects::*;
pub use program_binaries::*;
pub use programs::*;
pub use resources::*;
pub use shaders::*;
pub use subroutines::*;
pub use target::*;
pub use uniform_store::*;
pub use uniforms::*;
pub use version::*;
pub use vulkan::*;
pub use warnings::*;

use std::ffi::{c_int, c_uchar, c_uint};

/// GL's type GLboolean.
pub type GLboolean = c_uchar;
/// GL's type GLenum.
pub type GLenum = c_uint;
/// GL's type GLint.
pub type GLint = c_int;
/// GL's type GLsizei.
pub type GLsizei = c_int;
/// GL's type GLuint.
pub type GLuint = c_uint;
