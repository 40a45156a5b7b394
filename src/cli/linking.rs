//! From loaded shaders to a program and its code.

use crate::failure::{in_file, name_file};
use crate::load::Loaded;
use glspv::ir::Executable;
use glspv::{Code, Diagnostics, LinkOptions, Program, Target};

// How to link.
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
    pub fn link(self, stages: &[Loaded], target: &Target) -> Result<Program, Diagnostics> {
        self.link_with_code(stages, target).map(|(program, _)| program)
    }

    /// Fails if there are `warnings`, and they are denied.
    pub fn judge(self, warnings: &Diagnostics) -> Result<(), Diagnostics> {
        if !self.deny_warnings || warnings.is_empty() {
            return Ok(());
        }
        let mut errors = warnings.clone();
        errors.push(Code::DeniedWarning.error("there are warnings, and --deny-warnings is given"));
        Err(errors)
    }

    pub fn link_with_code(
        self,
        stages: &[Loaded],
        target: &Target,
    ) -> Result<(Program, Vec<Executable>), Diagnostics> {
        let program = glspv::link(stages.iter().map(|stage| &stage.shader), target, self.options());
        let program = program.and_then(|program| self.judge(program.warnings()).map(|()| program));
        let program = program.map_err(|errors| name_files(stages, errors));
        match (program, translate(stages)) {
            (Err(mut errors), Err(more)) => {
                errors.append(more);
                Err(errors)
            }
            (program, code) => Ok((program?, code?)),
        }
    }
}

/// Says in each error that has a stage which file that came from.
pub fn name_files(stages: &[Loaded], errors: Diagnostics) -> Diagnostics {
    errors.map(|error| {
        let at_fault = stages.iter().find(|stage| Some(stage.shader.stage()) == error.stage);
        at_fault.inspect(|stage| name_file(&stage.source.path, error));
    })
}

pub fn translate(stages: &[Loaded]) -> Result<Vec<Executable>, Diagnostics> {
    for_each(stages, |stage| stage.shader.translate())
}

/// Does `work` on every stage, in order. The errors are those of all, and name their files.
pub fn for_each<T>(
    stages: &[Loaded],
    mut work: impl FnMut(&Loaded) -> Result<T, Diagnostics>,
) -> Result<Vec<T>, Diagnostics> {
    let (mut results, mut errors) = (Vec::new(), Diagnostics::default());
    for stage in stages {
        match work(stage) {
            Ok(result) => results.push(result),
            Err(refusal) => errors.append(in_file(&stage.source.path, refusal)),
        }
    }
    errors.or_ok(results)
}
