//! From loaded shaders to a program and its code.

use crate::failure::name_file;
use crate::load::Loaded;
use crate::output::{self, Output};
use glspv::host::Reflection;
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

    /// Reflects `stages`, with what the link has decided if `code` was linked from them.
    pub fn reflect(
        self,
        stages: &[Loaded],
        code: Option<&ProgramCode>,
    ) -> Result<Reflection, Diagnostics> {
        let shaders = stages.iter().map(|stage| &stage.shader);
        let reflection = match code {
            Some(code) => Reflection::of_program(code.program(), shaders),
            None => Reflection::of(shaders),
        };
        let reflection = reflection.map_err(|errors| name_files(stages, errors))?;
        Ok(if self.no_names { reflection.without_names() } else { reflection })
    }

    /// The reflection for a report, if `output` has a place for one. A program too large to have
    /// one is still reported.
    pub fn reflect_for(
        self,
        output: Output,
        stages: &[Loaded],
        code: &ProgramCode,
    ) -> Option<Reflection> {
        let reflection = output.is_structured().then(|| self.reflect(stages, Some(code)))?;
        let warn = |errors: Diagnostics| {
            output::complain(&errors.map(|it| it.severity = glspv::Severity::Warning).to_string())
        };
        reflection.map_err(warn).ok()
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
