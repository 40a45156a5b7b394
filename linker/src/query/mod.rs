//! A linked program, and GL's queries on it.

mod connections;
mod default_block;
mod gl_type;
pub(crate) mod name_index;
mod program;
mod property;
mod report;
mod resources;
mod slots;
mod state;

pub use connections::{Connection, Endpoint, StagePair};
pub use default_block::{DefaultBlock, UniformSlot};
pub use gl_type::{GlType, Texels};
pub use program::Program;
pub use property::{Answer, ProgramInterface, Property, Resource};
pub use report::Report;
pub use resources::*;
pub use slots::{AssignedResource, Assignment, Direction, InterfaceSlot, SlotMap};
pub use state::*;
