//! An OpenGL SPIR-V program linker.

mod binary;
pub mod convert;
mod emit;
mod frontend;
pub mod service;

pub use emit::{EmitOptions, emit};
pub use frontend::{Module, Shader, SpecConstant, SpecValue};
pub use glspv_linker::diagnostic::{Code, Diagnostic, Diagnostics, Subject};
pub use glspv_linker::link::LinkOptions;
pub use glspv_linker::query::{Program, ProgramInterface, Property};
pub use glspv_linker::target::Target;
pub use glspv_linker::{Printable, Stage, Stages, ceiling, ir, query, ron_file, target};

/// Links `shaders`, one for each stage and in any order, as `glLinkProgram` does.
///
/// This reads declarations only. [`Shader::translate`] checks and gives the code.
pub fn link<'s, 'm: 's>(
    shaders: impl IntoIterator<Item = &'s Shader<'m>>,
    target: &Target,
    options: LinkOptions,
) -> Result<Program, Diagnostics> {
    glspv_linker::link::link(shaders.into_iter().map(Shader::interface), target, options)
}

/// Lowers a translated stage of `program` for a back end.
///
/// It becomes one function in SSA form without dead code, in which each access to a block has the
/// program's block index and a byte offset.
pub fn lower(executable: &mut ir::Executable, program: &Program) -> Result<(), Diagnostics> {
    Ok(glspv_linker::lower::lower(executable, program)?)
}
