//! The IR, linker, passes and program queries of glspv.
//!
//! This crate parses no SPIR-V, calls no GL and does no I/O. Applications depend on `glspv`,
//! which re-exports it.

pub mod ceiling;
pub mod diagnostic;
pub mod ir;
mod limits;
pub mod link;
pub mod passes;
pub mod query;
pub mod requirements;
#[doc(hidden)]
pub mod ron_file;
pub mod slots;
mod stage;
pub mod target;
mod text;
pub mod translation;

pub use stage::{PerStage, PipelineKind, Stage, StageLimits, StageProperties, Stages};
pub use text::{Printable, abridged};
