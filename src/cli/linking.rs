//! From loaded shaders to a program and its code.

use crate::failure::name_file;
use crate::load::Loaded;
use glspv::{Code, Diagnostics, LinkOptions, ProgramCode, Target};

/// How to link.
#[derive(clap::Args, Clone, Copy, Debug, Default)]
pub struct Linking {
    /// Links a separable program, which can start and end at any stage
    #[arg(long)]
    pub separable: bool,
    /// Leaves out the names that the modules have
    #[arg(long)]
    pub no_names: bool,
    /// Rejects a program that has warnings
    #[arg(long)]
    pub deny_warnings: bool,
}

impl Linking {
    pub fn options(self) -> LinkOptions {
        LinkOptions::new().with_separable(self.separable).with_names(!self.no_names)
    }

    /// Links `stages` and translates their code, so that success means that all of it is usable.
    pub fn link(self, stages: &[Loaded], target: &Target) -> Result<ProgramCode, Diagnostics> {
        let shaders = stages.iter().map(|stage| &stage.shader);
        let code = ProgramCode::link(shaders, target, self.options());
        let judge = |code: ProgramCode| match self.deny_warnings {
            true => deny(code.program().warnings()).map(|()| code),
            false => Ok(code),
        };
        code.and_then(judge).map_err(|errors| name_files(stages, errors))
    }
}

/// Fails if there are `warnings`.
pub fn deny(warnings: &Diagnostics) -> Result<(), Diagnostics> {
    if warnings.is_empty() {
        return Ok(());
    }
    let mut errors = warnings.clone();
    errors.push(Code::DeniedWarning.error("there are warnings, and --deny-warnings is given"));
    Err(errors)
}

/// The warnings of a program that was linked from `stages`, each with its file.
pub fn warnings(stages: &[Loaded], code: &ProgramCode) -> Diagnostics {
    name_files(stages, code.program().warnings().clone())
}

/// Says in each error that has a stage which file that came from.
pub fn name_files(stages: &[Loaded], errors: Diagnostics) -> Diagnostics {
    errors.map(|error| {
        let at_fault = stages.iter().find(|stage| Some(stage.shader.stage()) == error.stage);
        at_fault.inspect(|stage| name_file(&stage.source.path, error));
    })
}
