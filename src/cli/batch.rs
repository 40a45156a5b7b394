//! `glspv batch`.

use crate::failure::{Failure, Status};
use crate::groups::{Attempt, assign_all};
use crate::linking::warnings;
use crate::manifest::{self, Job};
use crate::options::Options;
use crate::output::{self, BAD, GOOD, HEADING};
use glspv::assign::Move;
use glspv::{Diagnostic, Printable};
use indicatif::ParallelProgressIterator;
use rayon::prelude::*;
use serde::Serialize;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

#[derive(clap::Args, Debug)]
pub struct Arguments {
    /// A RON file such as `(programs: [(files: ["a.vert.spv", "a.frag.spv"])])`
    manifest: PathBuf,
    /// Numbers each program by name, those of a `group` together, and writes it to DIR/<name>
    #[arg(long, value_name = "DIR")]
    assign: Option<PathBuf>,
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
    #[serde(skip)]
    status: Status,
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    let jobs = manifest::jobs(&arguments.manifest, &arguments.options)?;
    let programs: Vec<_> = match &arguments.assign {
        Some(folder) => {
            let attempts = assign_all(&jobs, &arguments.manifest, folder)?;
            jobs.iter().zip(attempts).map(|(job, attempt)| outcome(job, attempt)).collect()
        }
        None => {
            let judge = |job| outcome(job, attempt(job, &arguments.manifest));
            jobs.par_iter().progress().map(judge).collect()
        }
    };
    let count = |status| programs.iter().filter(|program| program.status == status).count();
    let worst = programs.iter().map(|program| program.status).max();
    let summary = Summary {
        linked: count(Status::Success),
        rejected: count(Status::Rejected),
        not_tried: count(Status::Trouble),
        programs,
    };
    arguments.options.output.print(&summary, |out| summary.write(out))?;
    Ok(worst.unwrap_or(Status::Success))
}

fn attempt(job: &Job, manifest: &Path) -> Attempt {
    let stages = job.sources.load(&job.target).map_err(|failure| job.locate(manifest, failure))?;
    let code = job.linking.link(&stages, &job.target)?;
    Ok((warnings(&stages, &code), Vec::new()))
}

fn outcome(job: &Job, attempt: Attempt) -> Outcome {
    let (linked, moves) = match attempt {
        Ok((warnings, moves)) => (Ok(warnings), moves),
        Err(failure) => (Err(failure), Vec::new()),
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
    Outcome { name: job.name.clone(), link_status, info_log, diagnostics, warnings, moves, status }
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
