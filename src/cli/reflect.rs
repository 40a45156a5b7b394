//! `glspv reflect`.

use crate::advice::{is_for_gl, may_be_for_vulkan};
use crate::failure::{Failure, Status};
use crate::linking::{self, Linking};
use crate::load::{Loaded, Sources};
use crate::output::{self, Output};
use crate::target::TargetOption;
use crate::text;
use glspv::host::Reflection;
use glspv::{Code, Diagnostics, ProgramCode, Target};
use serde::Serialize;
use std::path::Path;

#[derive(clap::Args, Debug)]
pub struct Arguments {
    #[command(flatten)]
    reflecting: Reflecting,
    #[command(flatten)]
    output: Output,
}

/// What to reflect.
#[derive(clap::Args, Debug)]
pub struct Reflecting {
    #[command(flatten)]
    pub sources: Sources,
    #[command(flatten)]
    linking: Linking,
    #[command(flatten)]
    target: TargetOption,
}

#[derive(Serialize)]
pub struct Report<'a> {
    pub reflection: &'a Reflection,
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    let reflection = match arguments.reflecting.reflect() {
        Ok(reflection) => reflection,
        Err(failure) => return arguments.output.fail(failure),
    };
    let report = Report { reflection: &reflection };
    arguments.output.print(&report, |out| text::reflection::write(out, &reflection))?;
    Ok(Status::Success)
}

impl Reflecting {
    /// A GL program is linked first. A Vulkan one is taken as it is, since GL's rules are not its own.
    pub fn reflect(&self) -> Result<Reflection, Failure> {
        let target = self.target.or(Target::vulkan)?;
        let stages = self.sources.load(&target)?;
        let code = match self.target.target.as_deref() {
            Some(name) if name == Path::new("vulkan") => None,
            Some(_) => Some(self.link(&stages, &target)?),
            None => {
                let mut desktop = Target::desktop();
                // GL's limits say nothing about modules that may as well be Vulkan's.
                desktop.portability_warnings &= stages.iter().any(is_for_gl);
                let reload = |it: &Loaded| it.reload(&it.source.bytes, &it.values, &desktop);
                let for_gl: Result<Vec<_>, _> = stages.iter().map(reload).collect();
                match for_gl.and_then(|for_gl| Ok((self.link(&for_gl, &desktop)?, for_gl))) {
                    Ok((code, for_gl)) => return Ok(self.linking.reflect(&for_gl, Some(&code))?),
                    Err(errors) if may_be_for_vulkan(&errors, &stages, &ALSO_OF_VULKAN) => None,
                    Err(errors) => return Err(errors.into()),
                }
            }
        };
        Ok(self.linking.reflect(&stages, code.as_ref())?)
    }

    /// Any stage can be reflected without those that a whole program needs.
    fn link(&self, stages: &[Loaded], target: &Target) -> Result<ProgramCode, Diagnostics> {
        let code = self.linking.link(stages, target).or_else(|errors| {
            let separable = Linking { separable: true, ..self.linking };
            if errors.has(Code::StageCombination) {
                separable.link(stages, target)
            } else {
                Err(errors)
            }
        })?;
        output::complain(&linking::warnings(stages, &code).to_string());
        Ok(code)
    }
}

/// Vulkan's bindings can be past GL's limits, its descriptor arrays can lack a length, and one
/// module can serve both kinds of pipeline.
const ALSO_OF_VULKAN: [Code; 3] = [Code::Limit, Code::InvalidType, Code::StageCombination];
