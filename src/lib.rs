//! An OpenGL SPIR-V program linker.
//!
//! [`Module::parse`] reads SPIR-V for a [`Target`], [`Module::specialize`] makes a [`Shader`] of one
//! entry point, and [`link`] makes a [`Program`] that answers GL's queries. Each step's error is a
//! list of [`Diagnostics`], which displays as the info log.
//!
//! ```
//! use glspv::{LinkOptions, Module, ProgramInterface, Stage, Target};
//!
//! let target = Target::desktop();
//! let vertex = std::fs::read("examples/shaders/lit.vert.spv")?;
//! let fragment = std::fs::read("examples/shaders/lit.frag.spv")?;
//! let shaders = [
//!     Module::parse(&vertex, &target)?.specialize(Stage::Vertex, "main", &[])?,
//!     Module::parse(&fragment, &target)?.specialize(Stage::Fragment, "main", &[])?,
//! ];
//! let program = glspv::link(&shaders, &target, LinkOptions::default())?;
//!
//! let scene = &program.uniform_blocks()[0];
//! assert_eq!(&program[scene.name], "Scene");
//! assert!(program.location(ProgramInterface::Uniform, "tint").is_some());
//!
//! // Code is translated only on request: as IR for a back end, or as SPIR-V again.
//! let mut executable = shaders[1].translate()?;
//! glspv::lower(&mut executable, &program)?;
//! assert!(executable.to_string().contains("block_load"));
//! let words = glspv::emit(&shaders[1], &program, glspv::EmitOptions::default())?;
//! assert_eq!(words[0], 0x0723_0203);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`service`] wraps the same in GL's shader and program objects, and [`convert`] rewrites
//! Vulkan-flavoured shaders for GL, as [`vulkan`] does a GL program for Vulkan.
//! [`ProgramCode`] holds a program with the [`ir`] of all its
//! stages, to run glspv's [`passes`] and your own on. [`check_pipeline`] says whether
//! separable programs fit together, and [`assign`] numbers stages that were compiled apart by name.
//! [`host`] gives the application its side of the layouts: typed reflection, structs and a writer.

pub mod assign;
mod binary;
pub mod ceiling;
mod code;
pub mod convert;
mod dialect;
mod emit;
mod frontend;
pub mod host;
pub mod ir;
mod link;
pub mod passes;
mod pipeline;
pub mod service;
pub mod vulkan;

pub use code::ProgramCode;
pub use emit::{EmitOptions, emit};
pub use frontend::{Module, Shader, SpecConstant, SpecValue};
pub use glspv_linker::diagnostic::{Code, Diagnostic, Diagnostics, Fault, Severity, Subject};
pub use glspv_linker::link::{LinkOptions, Pipeline};
pub use glspv_linker::query::{Program, ProgramInterface, Property};
pub use glspv_linker::target::Target;
pub use glspv_linker::{PerStage, PipelineKind, StageLimits, StageProperties};
pub use glspv_linker::{Printable, Stage, Stages, query, slots, target};
pub use link::link;
pub use pipeline::check_pipeline;

/// Lowers a translated stage of `program` for a back end.
///
/// It becomes one function in SSA form without dead code, in which each access to a block has the
/// program's block index and a byte offset.
pub fn lower(executable: &mut ir::Executable, program: &Program) -> Result<(), Diagnostics> {
    glspv_linker::passes::adopt(executable, program)?;
    Ok(executable.run(passes::LOWER)?)
}
