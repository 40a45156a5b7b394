//! A real GL context, and the checks against it.
//!
//! [`check`] holds a linked program against the driver's queries and against memory.
//! `docs/drivers.md` describes the witnesses, and how drivers' answers differ from glspv's.

mod check;
mod compute;
mod context;
mod memory;
mod module;
mod program;
mod query;
pub mod shader_test;
mod target;
pub mod tools;
mod verdict;

pub use check::{check, check_glsl};
pub use compute::{BufferKind, Input};
pub use context::{Context, NoContext};
pub use program::{DriverError, DriverProgram, SpirvStage};
pub use target::capture_target;
pub use verdict::{Finding, Judgement, Verdict, Witness};
