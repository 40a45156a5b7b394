//! `glspv check`.

use crate::failure::{Failure, Status};
use crate::load::{Loaded, Sources};
use crate::options::Options;
use glspv::query::Report;
use glspv::{Program, SpecValue};
use glspv_harness::{Context, SpirvStage, Verdict};
use serde::ser::{Serialize, SerializeStruct, Serializer};
use std::env;
use std::process::Command;

#[derive(clap::Args, Debug)]
pub struct Arguments {
    #[command(flatten)]
    sources: Sources,
    #[command(flatten)]
    options: Options,
}

/// Set for the copy of this command that talks to the driver.
const IS_CHILD: &str = "GLSPV_CHECK_IN_PROCESS";

/// Runs the whole command again in a child, since drivers crash even on some valid programs.
fn run_in_child() -> Result<Status, Failure> {
    let spawn =
        |glspv| Command::new(glspv).args(env::args_os().skip(1)).env(IS_CHILD, "1").status();
    let end = env::current_exe().and_then(spawn);
    let end = end.map_err(|error| Failure::Trouble(format!("cannot start the check: {error}")))?;
    let statuses = [Status::Success, Status::Rejected, Status::Trouble];
    let status = statuses.into_iter().find(|&status| end.code() == Some(status as i32));
    status.ok_or_else(|| {
        Failure::Trouble(format!("the GL driver crashed, so nothing was checked ({end})"))
    })
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    if env::var_os(IS_CHILD).is_none() {
        return run_in_child();
    }
    // A driver can crash on an invalid program, so it gets only one that has linked.
    arguments.options.link(&arguments.sources, |stages, program| check(arguments, stages, program))
}

fn check(arguments: &Arguments, stages: &[Loaded], program: &Program) -> Result<Status, Failure> {
    let constants: Vec<_> = stages.iter().map(constants).collect::<Result<_, _>>()?;
    let modules: Vec<_> = (stages.iter().zip(&constants))
        .map(|(stage, constants)| SpirvStage {
            stage: stage.shader.stage(),
            bytes: &stage.source.bytes,
            entry_point: &stage.entry_point,
            constants,
        })
        .collect();
    let verdict = glspv_harness::check(&Context::new()?, program, &modules);
    arguments
        .options
        .output
        .print(&Checked(Report(Ok(program)), &verdict), |out| write!(out, "{verdict}"))?;
    Ok(if verdict.passed() { Status::Success } else { Status::Rejected })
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

struct Checked<'a>(Report<'a>, &'a Verdict);

impl Serialize for Checked<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut report = serializer.serialize_struct("Report", Report::FIELDS + 1)?;
        self.0.serialize_fields(&mut report)?;
        report.serialize_field("check", self.1)?;
        report.end()
    }
}
