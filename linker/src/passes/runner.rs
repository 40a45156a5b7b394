//! Running a pass, and holding its result to the validator.

use super::derefs;
use crate::diagnostic::Fault;
use crate::ir::Executable;
use crate::query::Program;

/// One of glspv's rewrites of a stage. It takes valid IR, and leaves valid IR.
///
/// ```
/// # use glspv_linker as glspv;
/// use glspv::ir::Executable;
/// use glspv::passes::{self, Pass};
///
/// const OPTIMIZE: &[Pass] = &[passes::FOLD_CONSTANTS, passes::REMOVE_DEAD_CODE];
///
/// let mut stage: Executable = "
///     compute main work_group_size(1, 1, 1)
///     shared @n: uint
///     function main() -> void {
///     entry:
///       %n: &shared uint = variable @n
///       %product: uint = i_mul 6u, 7u
///       store %n, %product
///       return
///     }"
/// .parse()?;
/// stage.run(OPTIMIZE)?;
/// assert!(stage.to_string().contains("store %0, 42u"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Pass {
    name: &'static str,
    rewrite: fn(&mut Executable) -> Result<(), Fault>,
    needs_uniform_bases: bool,
}

impl Pass {
    pub(super) const fn new(
        name: &'static str,
        rewrite: fn(&mut Executable) -> Result<(), Fault>,
    ) -> Pass {
        Pass { name, rewrite, needs_uniform_bases: false }
    }

    /// The same pass, as one that reads [`Executable::uniform_bases`].
    pub(super) const fn with_uniform_bases(self) -> Pass {
        Pass { needs_uniform_bases: true, ..self }
    }

    /// What messages call it.
    pub const fn name(self) -> &'static str {
        self.name
    }
}

impl Executable {
    /// Runs `passes` in order on IR that is valid. After an error, the IR is of no further use.
    pub fn run(&mut self, passes: &[Pass]) -> Result<(), Fault> {
        passes.iter().try_for_each(|pass| run(self, pass.name, pass.rewrite))
    }

    /// Like [`Executable::run`], for a stage of `program`. The passes that lower loose uniforms,
    /// samplers and images need this, as they follow the program's default block.
    pub fn run_in(&mut self, program: &Program, passes: &[Pass]) -> Result<(), Fault> {
        if passes.iter().any(|pass| pass.needs_uniform_bases) {
            super::slots::adopt_uniform_bases(self, program)?;
        }
        self.run(passes)
    }
}

/// Runs one of glspv's own rewrites. Invalid IR after it is a bug, so a debug build panics.
pub fn run<T>(
    executable: &mut Executable,
    name: &str,
    rewrite: impl FnOnce(&mut Executable) -> Result<T, Fault>,
) -> Result<T, Fault> {
    let result = rewrite(executable).map_err(|fault| fault.in_stage(executable.entry.stage))?;
    if cfg!(debug_assertions)
        && let Err(fault) = executable.validate()
    {
        panic!("the pass `{name}` left invalid IR: {fault}");
    }
    Ok(result)
}

/// Tidies up after a caller's pass, and names that pass if the IR is then invalid.
pub fn check_edit(executable: &mut Executable, name: &str) -> Result<(), Fault> {
    let mut check = || {
        // Tidying follows handles and deref chains, so those must be sound first.
        executable.validate_untidy()?;
        executable.reset_empty_bodies();
        executable.add_missing_uses();
        executable.edit_functions(derefs::localize)?;
        executable.validate()
    };
    check().map_err(|mut fault| {
        fault.message = format!("after the pass `{name}`, {}", fault.message);
        fault.in_stage(executable.entry.stage)
    })
}
