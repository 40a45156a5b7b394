//! The typed IR.
//!
//! [`Declarations`] and an [`EntryPoint`] are all that the linker reads.

mod alu;
mod arena;
mod constants;
mod decorations;
mod facts;
mod fold;
mod glsl;
mod image;
pub mod layout;
mod names;
mod numeric;
mod shader;
mod signature;
mod types;
mod variables;

pub use alu::{Alu, Math};
pub use arena::{Arena, Handle, Span};
pub use constants::{Constant, Constants, Literal, Recipe};
pub use decorations::{Placement, Qualifiers};
pub use facts::{Contains, Facts};
pub use fold::Folded;
pub use image::Image;
pub use names::{Name, Names};
pub use numeric::{Scalar, Shape};
pub use shader::{Declarations, EntryPoint, Extent, Interface, Use};
pub use spirv::{BuiltIn, Capability, Dim, ExecutionMode, ImageFormat};
pub use types::{Array, Kind, MatrixLayout, Member, Struct, Type, Types};
pub use variables::{Mode, Variable, VariableData};
