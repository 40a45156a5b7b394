//! `glspv check`.

use crate::failure::{Failure, Status};
use crate::load::{Loaded, Sources};
use crate::options::Options;
use crate::report::LinkReport;
use glspv::{ProgramCode, SpecValue};
use glspv_harness::{Context, SpirvStage};
use std::env;
use std::process::{self, Command};

#[derive(clap::Args, Debug)]
pub struct Arguments {
    #[command(flatten)]
    sources: Sources,
    #[command(flatten)]
    options: Options,
    /// The EGL device to use, counted from 0 [default: the first that can take SPIR-V]
    #[arg(long, value_name = "N")]
    device: Option<usize>,
}

/// Holds the parent's process id in the copy of this command that talks to the driver.
const PARENT: &str = "GLSPV_CHECK_PARENT";

/// Runs the whole command again in a child, since drivers crash even on some valid programs.
fn run_in_child() -> Result<Status, Failure> {
    let spawn = |glspv| {
        Command::new(glspv)
            .args(env::args_os().skip(1))
            .env(PARENT, process::id().to_string())
            .status()
    };
    let end = env::current_exe().and_then(spawn);
    let end = end.map_err(|error| Failure::Trouble(format!("cannot start the check: {error}")))?;
    let statuses = [Status::Success, Status::Rejected, Status::Trouble];
    let status = statuses.into_iter().find(|&status| end.code() == Some(status as i32));
    status.ok_or_else(|| {
        Failure::Trouble(format!("the GL driver crashed, so nothing was checked ({end})"))
    })
}

/// Has the kernel end this process when its `parent` ends, however that happens.
#[cfg(target_os = "linux")]
fn end_with(parent: &str) -> Result<(), Failure> {
    nix::sys::prctl::set_pdeathsig(nix::sys::signal::SIGKILL)
        .map_err(|error| Failure::Trouble(format!("cannot start the check: {error}")))?;
    // The parent may have ended before that call.
    match std::os::unix::process::parent_id().to_string() == parent {
        true => Ok(()),
        false => Err(Failure::Trouble("the check was ended".to_owned())),
    }
}

#[cfg(not(target_os = "linux"))]
fn end_with(_parent: &str) -> Result<(), Failure> {
    Ok(())
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    let Ok(parent) = env::var(PARENT) else { return run_in_child() };
    end_with(&parent)?;
    // A driver can crash on an invalid program, so it gets only one that has linked.
    arguments.options.link(&arguments.sources, |stages, code| check(arguments, stages, code))
}

fn check(arguments: &Arguments, stages: &[Loaded], code: &ProgramCode) -> Result<Status, Failure> {
    let (program, varyings) = (code.program(), code.varyings()?);
    let constants: Vec<_> = stages.iter().map(constants).collect::<Result<_, _>>()?;
    let modules: Vec<_> = (stages.iter().zip(&constants))
        .map(|(stage, constants)| SpirvStage {
            stage: stage.shader.stage(),
            bytes: &stage.source.bytes,
            entry_point: &stage.entry_point,
            constants,
        })
        .collect();
    let context = arguments.device.map_or_else(Context::new, Context::on_device)?;
    let verdict = glspv_harness::check(&context, program, &modules);
    let output = arguments.options.output.loud_if(verdict.failed());
    let reflection = arguments.options.linking.reflect_for(output, stages, code);
    let report = LinkReport::linked(program, &varyings, reflection.as_ref()).with_check(&verdict);
    output.print(&report, |out| write!(out, "{verdict}"))?;
    Ok(if verdict.failed() { Status::Rejected } else { Status::Success })
}

/// A stage's constants as `glSpecializeShader` takes them.
fn constants(stage: &Loaded) -> Result<Vec<(u32, u32)>, Failure> {
    let narrow = |&SpecValue { id, bits }: &_| {
        let cause =
            || format!("GL passes 32 bits for a constant, too few for the value of constant {id}");
        Ok((id, bits.try_into().map_err(|_| Failure::of_file(&stage.source.path, cause()))?))
    };
    stage.values.iter().map(narrow).collect()
}
