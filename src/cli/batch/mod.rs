//! `glspv batch`.

mod expansion;
mod folders;
mod groups;
mod manifest;
mod products;

use crate::convert::Converting;
use crate::emit::Emitting;
use crate::failure::{Failure, Status};
use crate::options::Options;
use crate::output::{self, BAD, GOOD, HEADING};
use crate::report::LinkReport;
use crate::structs::Style;
use clap::ArgGroup;
use clap::builder::Resettable;
use folders::Folders;
use glspv::assign::Move;
use glspv::host::{Reflection, check_shared_blocks};
use glspv::{Diagnostic, Printable};
use indicatif::{ParallelProgressIterator, ProgressBar};
use manifest::Job;
use products::{Attempt, Recipe};
use rayon::prelude::*;
use serde::Serialize;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;

#[derive(clap::Args, Debug)]
#[command(mut_group("Style", |style| style.requires("structs")))]
#[command(group = ArgGroup::new("modules").args(["emit", "folder"]).multiple(true))]
#[command(mut_arg("optimize", |it| it.requires(Resettable::Reset).requires("modules")))]
pub struct Arguments {
    /// A RON file such as `(programs: [(files: ["a.vert.spv", "a.frag.spv"])])`
    manifest: PathBuf,
    /// Numbers each program by name, those of a `group` together, and writes it to DIR/<name>
    #[arg(long, value_name = "DIR")]
    assign: Option<PathBuf>,
    /// Converts each program from Vulkan, writes it to DIR/<name>, and goes on with the result
    #[arg(long = "convert", value_name = "DIR", conflicts_with = "assign")]
    folder: Option<PathBuf>,
    #[command(flatten)]
    converting: Converting,
    /// Writes each program's linked stages as DIR/<name>/<stage>.spv
    #[arg(long, value_name = "DIR")]
    emit: Option<PathBuf>,
    #[command(flatten)]
    emitting: Emitting,
    /// Writes each program's host structs as DIR/<name>/structs.h or structs.rs
    #[arg(long, value_name = "DIR", requires = "language")]
    structs: Option<PathBuf>,
    #[command(flatten)]
    style: Style,
    /// Writes each program's full report as DIR/<name>/report.json, or with `--format ron` report.ron
    #[arg(long, value_name = "DIR")]
    reports: Option<PathBuf>,
    /// Holds the programs of each `group`, and those of none, to one layout for each shared block
    #[arg(long)]
    same_layouts: bool,
    #[command(flatten)]
    options: Options,
}

#[derive(Serialize)]
struct Summary {
    linked: usize,
    rejected: usize,
    /// Programs with a file that cannot be read, or with options that do not suit their modules.
    not_tried: usize,
    programs: Vec<Outcome>,
}

#[derive(Serialize)]
struct Outcome {
    name: String,
    link_status: bool,
    info_log: String,
    diagnostics: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    moves: Vec<Move>,
    reflection: Option<Reflection>,
    #[serde(skip)]
    status: Status,
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    let jobs = manifest::jobs(arguments)?;
    let folders = Folders::new(arguments, &jobs)?;
    let conversion = arguments
        .folder
        .as_ref()
        .map(|_| arguments.converting.options(arguments.emitting.optimize));
    let recipe = Recipe { arguments, conversion: conversion.transpose()? };
    let mut attempts = match arguments.assign {
        Some(_) => groups::assign_all(&jobs, &recipe)?,
        None => attempt_all(&jobs, &recipe)?,
    };
    if arguments.same_layouts {
        reject_other_layouts(jobs.iter().zip(&mut attempts));
    }
    let finish = |(job, attempt): (&Job, Attempt)| {
        let written = match attempt {
            Ok(mut products) => folders.write(job, &mut products).map(|()| products),
            // An earlier report must not pass for that of this run.
            Err(Failure::Rejected(errors)) if arguments.reports.is_some() => recipe
                .report_file(&LinkReport::rejected(&errors))
                .and_then(|report| folders.write_report(job, Some(report)))
                .and(Err(errors.into())),
            failure => failure,
        };
        if let Err(failure) = &written
            && let Err(trouble) = folders.clear(job, failure.status() == Status::Rejected)
        {
            output::complain(&trouble.to_string());
        }
        outcome(job, written)
    };
    let programs: Vec<_> = jobs.iter().zip(attempts).map(finish).collect();
    let count = |status| programs.iter().filter(|program| program.status == status).count();
    let worst = programs.iter().map(|program| program.status).max();
    let summary = Summary {
        linked: count(Status::Success),
        rejected: count(Status::Rejected),
        not_tried: count(Status::Trouble),
        programs,
    };
    let has_problems = summary.programs.iter().any(|program| !program.info_log.is_empty());
    arguments.options.output.loud_if(has_problems).print(&summary, |out| summary.write(out))?;
    Ok(worst.unwrap_or(Status::Success))
}

/// Works on all cores. Its threads have ended when it returns, so that signals can be held back
/// while files are replaced.
fn attempt_all(jobs: &[Job], recipe: &Recipe<'_>) -> Result<Vec<Attempt>, Failure> {
    let bar = match recipe.arguments.options.output.quiet {
        true => ProgressBar::hidden(),
        false => ProgressBar::new(jobs.len() as u64),
    };
    let work = || jobs.par_iter().progress_with(bar).map(|job| recipe.attempt(job)).collect();
    rayon::ThreadPoolBuilder::new()
        .build_scoped(|thread| thread.run(), |pool| pool.install(work))
        .map_err(|error| Failure::Trouble(format!("cannot start threads: {error}")))
}

fn reject_other_layouts<'a>(all: impl Iterator<Item = (&'a Job, &'a mut Attempt)>) {
    let mut all: Vec<_> = all.collect();
    let mut groups = BTreeMap::<_, (Vec<_>, Vec<_>)>::new();
    for (index, (job, attempt)) in all.iter().enumerate() {
        if let Some(reflection) = attempt.as_ref().ok().and_then(|it| it.layouts.as_ref()) {
            groups.entry(&job.group).or_default().extend([(index, (&*job.name, reflection))]);
        }
    }
    let judge = |(indices, programs): (Vec<_>, Vec<_>)| {
        indices.into_iter().zip(check_shared_blocks(&programs))
    };
    for (index, errors) in groups.into_values().flat_map(judge).collect::<Vec<_>>() {
        if !errors.is_empty() {
            *all[index].1 = Err(errors.into());
        }
    }
}

fn outcome(job: &Job, attempt: Attempt) -> Outcome {
    let (linked, moves, reflection) = match attempt {
        Ok(products) => (Ok(products.warnings), products.moves, products.reflection),
        Err(failure) => (Err(failure), Vec::new(), None),
    };
    let status = linked.as_ref().map_or_else(Failure::status, |_| Status::Success);
    let (info_log, messages) = match linked {
        Ok(messages) | Err(Failure::Rejected(messages)) => {
            (messages.to_string(), messages.to_vec())
        }
        Err(trouble) => (trouble.to_string(), Vec::new()),
    };
    let (warnings, diagnostics) = messages.into_iter().partition(Diagnostic::is_warning);
    let link_status = status == Status::Success;
    Outcome {
        name: job.name.clone(),
        link_status,
        info_log,
        diagnostics,
        warnings,
        moves,
        reflection,
        status,
    }
}

impl Summary {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        for program in self.programs.iter().filter(|program| !program.info_log.is_empty()) {
            writeln!(out, "{HEADING}{}{HEADING:#}", Printable(&program.name))?;
            output::write_log(out, &program.info_log, "  ")?;
            writeln!(out)?;
        }
        let Summary { linked, rejected, not_tried, .. } = *self;
        let (all, style) =
            (self.programs.len(), if rejected + not_tried == 0 { GOOD } else { BAD });
        write!(out, "{style}{linked} of {all} programs linked{style:#}")?;
        let warned = self.programs.iter().filter(|program| !program.warnings.is_empty()).count();
        let moved = self.programs.iter().filter(|program| !program.moves.is_empty()).count();
        for (count, fate) in [
            (rejected, "rejected"),
            (not_tried, "not tried"),
            (moved, "renumbered"),
            (warned, "with warnings"),
        ] {
            if count > 0 {
                write!(out, ", {count} {fate}")?;
            }
        }
        writeln!(out)
    }
}
