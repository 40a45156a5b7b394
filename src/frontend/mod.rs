//! SPIR-V to IR.
//!
//! [`Module::parse`] reads a module once: its preamble, its declarations under the default
//! specialization, and which globals and functions each function names. [`Module::specialize`]
//! picks an entry point, and evaluates the declarations again only if constants are set.

mod annotations;
mod body;
mod constants;
mod decorations;
mod entry;
mod evaluate;
mod evaluated;
mod ids;
mod module;
mod names;
mod parsed;
mod portability;
mod preamble;
mod shader;
mod skim;
mod sources;
mod specialization;
mod structs;
mod summary;
mod target_check;
mod types;
mod variables;

pub use module::Module;
pub use shader::Shader;
pub use specialization::{SpecConstant, SpecValue};
