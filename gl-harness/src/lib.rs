//! A real GL context, and the checks against it.
//!
//! [`check`] holds a linked program against the driver's queries and against memory.
//! `docs/drivers.md` describes the witnesses, and how drivers' answers differ from glspv's.

mod canvas;
mod check;
mod compute;
mod context;
#[cfg_attr(target_vendor = "apple", path = "egl_apple.rs")]
mod egl;
mod error;
mod feedback;
mod memory;
mod module;
mod program;
mod query;
mod rulings;
pub mod shader_test;
mod target;
mod texture;
pub mod tools;
mod uniforms;
mod uses;
mod verdict;
#[cfg(feature = "vulkan")]
pub mod vulkan;

pub use canvas::{Canvas, Draw};
pub use check::{check, check_glsl};
pub use compute::{BufferKind, Input};
pub use context::{Context, NoContext};
pub use error::DriverError;
pub use program::{DriverProgram, SpirvStage};
pub use target::capture_target;
pub use texture::{Sampling, Texels, Texture};
pub use verdict::{Finding, Judgement, Verdict, Witness};
