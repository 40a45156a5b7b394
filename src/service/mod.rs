//! GL's shader and program objects, with GL's behaviour and error codes (OpenGL 4.6, chapter 7).
//!
//! A [`Service`] holds the objects of one share group. Commands take `&mut self` and queries
//! `&self`, so a driver with several threads puts it behind a read-write lock. Enums are GL's own
//! numbers. No query allocates, and nor does setting a uniform. What GL keeps for each context, its
//! current program and its pipelines, is a [`ContextState`].
//!
//! ```
//! use glspv::service::{GlError, Service};
//! use glspv::{Stage, Target};
//!
//! let mut service = Service::new(Target::desktop());
//! let (program, shader) = (service.create_program(), service.create_shader(Stage::Vertex));
//! service.attach_shader(program, shader)?;
//! assert_eq!(service.shader_binary(&[shader], b"void main() {}"), Err(GlError::InvalidValue));
//! assert!(service.shader(shader)?.info_log().contains("this is GLSL source"));
//!
//! service.link_program(program)?;
//! assert!(service.program(program)?.linked().is_none());
//! # Ok::<(), GlError>(())
//! ```

// No module uses one of a later group.
mod error;
mod gl;
mod handle;
mod target;

mod binaries;
mod components;
mod store;

mod linked;
mod program_binary;
mod uniforms;
mod validation;

mod program_object;
mod shader_object;

mod objects;
mod older_queries;
mod parameters;
mod resources;

mod share_group;

mod link;
mod programs;
mod shaders;

mod pipeline_object;

mod context;

mod pipelines;
mod subroutines;

pub use binaries::{BinaryParser, ParsedBinary};
pub use components::UniformComponent;
pub use context::ContextState;
pub use error::{ErrorMessage, GlError, GlResult, InfoLog};
pub use handle::Handle;
pub use link::Link;
pub use linked::Linked;
pub use older_queries::ActiveVariable;
pub use parameters::Parameter;
pub use program_binary::PROGRAM_BINARY_FORMAT;
pub use program_object::ProgramObject;
pub use shader_object::ShaderObject;
pub use share_group::Service;
pub use store::{Changes, UniformStore, Version};
pub use uniforms::{UniformCall, UniformValue};
pub use validation::ActiveStages;
