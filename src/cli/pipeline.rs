//! `glspv pipeline`.

use crate::failure::{Failure, Status};
use crate::linking::{self, Linking};
use crate::load::{Loaded, Sources};
use crate::output::{Format, Output};
use crate::selection::{EntryChoice, SpecChoice};
use crate::target::TargetOption;
use crate::text;
use glspv::query::StagePair;
use glspv::{Diagnostic, Diagnostics, Pipeline, Stages, Target};
use serde::Serialize;
use std::path::{Path, PathBuf};
use std::rc::Rc;

#[derive(clap::Args, Debug)]
pub struct Arguments {
    /// One separable program each: its SPIR-V modules, joined by commas
    #[arg(required = true, value_name = "FILE[,FILE...]")]
    programs: Vec<PathBuf>,
    /// Picks a stage's entry point, and with it the graphics or the compute stages of its module
    #[arg(long, value_name = "STAGE=NAME")]
    entry: Vec<EntryChoice>,
    /// Sets a specialization constant, in its type (5, -1, 0.5, true) or as bits (0x3f000000)
    #[arg(long, value_name = "[STAGE:]ID|NAME=VALUE")]
    spec: Vec<SpecChoice>,
    /// Leaves out the names that the modules have
    #[arg(long)]
    no_names: bool,
    /// Rejects a pipeline that has warnings, or whose programs have any
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    target: TargetOption,
    #[command(flatten)]
    output: Output,
}

#[derive(Serialize)]
struct Report<'a> {
    validate_status: bool,
    info_log: String,
    diagnostics: Vec<&'a Diagnostic>,
    warnings: Vec<&'a Diagnostic>,
    programs: &'a [Stages],
    varyings: &'a [StagePair],
}

impl<'a> Report<'a> {
    fn new(pipeline: Option<&'a Pipeline>, log: &'a Diagnostics) -> Self {
        let (warnings, diagnostics) = log.iter().partition(|each| each.is_warning());
        Report {
            validate_status: pipeline.is_some(),
            info_log: log.to_string(),
            diagnostics,
            warnings,
            programs: pipeline.map_or(&[], |pipeline| &pipeline.programs),
            varyings: pipeline.map_or(&[], |pipeline| &pipeline.varyings),
        }
    }
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    let output = arguments.output;
    match check(arguments) {
        Ok((pipeline, warnings)) => {
            output.warn(&warnings);
            let report = Report::new(Some(&pipeline), &warnings);
            output.print(&report, |out| text::write_pipeline(out, &pipeline))?;
            Ok(Status::Success)
        }
        Err(Failure::Rejected(errors)) if output.format != Format::Text => {
            output.loud_if(true).print(&Report::new(None, &errors), |_| Ok(()))?;
            Ok(Status::Rejected)
        }
        Err(failure) => Err(failure),
    }
}

/// Links each program and checks them together. The warnings are those of both steps.
fn check(arguments: &Arguments) -> Result<(Pipeline, Diagnostics), Failure> {
    let target = arguments.target.or(Target::desktop)?;
    let programs = load(arguments, &target)?;
    let linking = Linking { separable: true, no_names: arguments.no_names, ..Linking::default() };
    let (mut codes, mut errors) = (Vec::new(), Diagnostics::default());
    let mut warnings = Diagnostics::default();
    for stages in &programs {
        match linking.link(stages, &target) {
            Ok(code) => {
                warnings.append(linking::warnings(stages, &code));
                codes.push(code);
            }
            Err(more) => errors.append(more),
        }
    }
    errors.or_ok(())?;

    // Of two files for one stage, a message names the later.
    let stages: Vec<_> = programs.into_iter().flatten().rev().collect();
    let pipeline = glspv::check_pipeline(&codes, &target)
        .map_err(|errors| linking::name_files(&stages, errors))?;
    warnings.append(linking::name_files(&stages, pipeline.warnings.clone()));
    if arguments.deny_warnings {
        linking::deny(&warnings)?;
    }
    Ok((pipeline, warnings))
}

/// The stages of each program. All files are loaded together, since an `--entry` or a `--spec` need
/// suit only one program.
fn load(arguments: &Arguments, target: &Target) -> Result<Vec<Vec<Loaded>>, Failure> {
    let programs: Vec<_> =
        arguments.programs.iter().map(|argument| files(argument)).collect::<Result<_, _>>()?;
    let (entry, spec) = (arguments.entry.clone(), arguments.spec.clone());
    let mut rest = Sources { files: programs.concat(), entry, spec }.load(target)?;
    let take = |(argument, files): (&PathBuf, &Vec<PathBuf>)| {
        let mut stages = Vec::new();
        for path in files {
            let first = rest.iter().find(|stage| stage.source.path == *path);
            if let Some(source) = first.map(|stage| stage.source.clone()) {
                stages.extend(rest.extract_if(.., |stage| Rc::ptr_eq(&stage.source, &source)));
            }
        }
        let cause = "gives no stage: --entry leaves it none, or an earlier program has its module";
        if stages.is_empty() { Err(Failure::of_file(argument, cause)) } else { Ok(stages) }
    };
    arguments.programs.iter().zip(&programs).map(take).collect()
}

/// The files of one argument. The name of a file that exists is not split.
fn files(argument: &Path) -> Result<Vec<PathBuf>, Failure> {
    match argument.to_str().filter(|_| !argument.exists()) {
        None => Ok(vec![argument.to_owned()]),
        Some(list) if list.split(',').any(str::is_empty) => {
            Err(Failure::of_file(argument, "a program is FILE[,FILE...], with no spaces"))
        }
        Some(list) => Ok(list.split(',').map(PathBuf::from).collect()),
    }
}
