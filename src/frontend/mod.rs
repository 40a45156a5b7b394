//! SPIR-V to IR.
//!
//! [`Module::parse`] reads a module once: its preamble, its declarations under the default
//! specialization, and which globals and functions each function names. [`Module::specialize`]
//! picks an entry point, and evaluates the declarations again only if constants are set.

mod annotations;
mod body;
mod census;
mod constants;
mod entry;
mod evaluate;
mod ids;
mod module;
mod names;
mod preamble;
mod requirements;
mod roles;
mod shader;
mod skim;
mod sources;
mod structs;
mod summary;
mod types;
mod variables;

pub use module::{Module, SpecConstant, SpecValue};
pub use shader::Shader;
