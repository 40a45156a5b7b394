//! `glspv batch`.

use crate::failure::{Failure, Status};
use crate::manifest::{self, Job};
use crate::options::Options;
use crate::output::{self, BAD, GOOD, HEADING};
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
    #[serde(skip)]
    status: Status,
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    let jobs = manifest::jobs(&arguments.manifest, &arguments.options)?;
    let programs: Vec<_> =
        jobs.par_iter().progress().map(|job| attempt(job, &arguments.manifest)).collect();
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

fn attempt(job: &Job, manifest: &Path) -> Outcome {
    let stages = job.sources.load(&job.target).map_err(|failure| job.locate(manifest, failure));
    let failure = stages.and_then(|stages| Ok(job.linking.link(&stages, &job.target)?)).err();
    Outcome {
        name: job.name.clone(),
        link_status: failure.is_none(),
        info_log: failure.as_ref().map(Failure::to_string).unwrap_or_default(),
        status: failure.as_ref().map_or(Status::Success, Failure::status),
        diagnostics: match failure {
            Some(Failure::Rejected(errors)) => errors.to_vec(),
            _ => Vec::new(),
        },
    }
}

impl Summary {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        for program in self.programs.iter().filter(|program| !program.link_status) {
            writeln!(out, "{HEADING}{}{HEADING:#}", Printable(&program.name))?;
            output::write_log(out, &program.info_log, "  ")?;
            writeln!(out)?;
        }
        let Summary { linked, rejected, not_tried, .. } = *self;
        let (all, style) =
            (self.programs.len(), if rejected + not_tried == 0 { GOOD } else { BAD });
        write!(out, "{style}{linked} of {all} programs linked{style:#}")?;
        for (count, fate) in [(rejected, "rejected"), (not_tried, "not tried")] {
            if count > 0 {
                write!(out, ", {count} {fate}")?;
            }
        }
        writeln!(out)
    }
}
