//! GL's shader and program objects, with GL's behaviour and error codes (OpenGL 4.6, chapter 7).
//!
//! A [`Service`] holds the objects of one share group. Commands take `&mut self` and queries
//! `&self`, so a driver with several threads puts it behind a read-write lock. Enums are GL's own
//! numbers. No query allocates.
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

mod binaries;
mod error;
mod gl;
mod link;
mod objects;
mod older_queries;
mod parameters;
mod programs;
mod resources;
mod shaders;

pub use binaries::{BinaryParser, ParsedBinary};
pub use error::{GlError, GlResult, InfoLog};
pub use link::{Link, Linked};
pub use objects::Handle;
pub use older_queries::ActiveVariable;
pub use parameters::Parameter;
pub use programs::ProgramObject;
pub use shaders::ShaderObject;

use crate::Target;
use std::sync::Arc;

/// The shader and program objects of one share group.
#[derive(Debug)]
pub struct Service {
    target: Arc<Target>,
    reports_names: bool,
    assigns: bool,
    objects: objects::Objects,
    parser: BinaryParser,
}

impl Service {
    /// A share group without objects, which links for `target`.
    pub fn new(target: Target) -> Service {
        let target = Arc::new(target);
        Service {
            parser: BinaryParser::new(target.clone()),
            target,
            reports_names: true,
            assigns: false,
            objects: Default::default(),
        }
    }

    /// The driver that it links for.
    pub fn target(&self) -> &Target {
        &self.target
    }

    /// Sets whether later links give resources the names that their modules have. They do at first.
    pub fn report_names(&mut self, enabled: bool) {
        self.reports_names = enabled;
    }

    /// Sets whether later links first [number by name](crate::assign), as GLSL's linker does.
    /// They do not at first. A program without names is linked as it is.
    pub fn assign_by_name(&mut self, enabled: bool) {
        self.assigns = enabled;
    }
}
