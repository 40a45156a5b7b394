//! A linked program, and GL's queries on it.

mod gl_type;
pub(crate) mod name_index;
mod program;
mod property;
mod report;
mod resources;
mod state;

pub use gl_type::{GlType, Texels};
pub use program::{AssignedResource, Assignment, Program};
pub use property::{Answer, ProgramInterface, Property, Resource};
pub use report::Report;
pub use resources::*;
pub use state::*;
