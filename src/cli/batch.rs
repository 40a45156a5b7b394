//! `glspv batch`.

use crate::failure::{Failure, Status};
use crate::manifest::{Job, Manifest};
use crate::options::Options;
use crate::output::{self, BAD, GOOD, HEADING};
use crate::progress::Progress;
use glspv::{Diagnostic, Printable};
use rayon::prelude::*;
use serde::Serialize;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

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
    let mut manifest = Manifest::open(&arguments.manifest, &arguments.options)?;
    let programs = loop {
        if let Some(programs) = link_all(&mut manifest, &arguments.manifest)? {
            break programs;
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

/// Links while the manifest is still being read, which would otherwise keep all cores but one idle.
/// It gives nothing if [`Manifest::read`] withdraws the jobs.
fn link_all(manifest: &mut Manifest<'_>, path: &Path) -> Result<Option<Vec<Outcome>>, Failure> {
    let (bar, stands) = (&Progress::new(), &OnceLock::new());
    let (done, held) = (&Mutex::new(Vec::new()), &Mutex::new(Vec::new()));
    let run = &|(index, job): (usize, Job)| {
        let outcome = attempt(job, path);
        lock(done).push((index, outcome));
        bar.advance();
    };
    let is_kept = rayon::scope(|scope| {
        let mut count = 0;
        let verdict = manifest.read(|job| {
            let numbered = (count, job);
            count += 1;
            scope.spawn(move |_| match stands.get() {
                // A pipe cannot be read twice, and may keep the report of a mistake waiting.
                None if !numbered.1.sources.files.iter().all(|file| file.is_file()) => {
                    lock(held).push(numbered)
                }
                None | Some(true) => run(numbered),
                Some(false) => {}
            });
        });
        bar.set_total(count);
        stands.get_or_init(|| matches!(verdict, Ok(true)));
        verdict
    })?;
    if !is_kept {
        return Ok(None);
    }
    std::mem::take(&mut *lock(held)).into_par_iter().for_each(run);
    let mut done = lock(done);
    done.sort_by_cached_key(|&(index, _)| index);
    Ok(Some(done.drain(..).map(|(_, outcome)| outcome).collect()))
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn attempt(job: Job, manifest: &Path) -> Outcome {
    let stages = job.sources.load(&job.target).map_err(|failure| job.locate(manifest, failure));
    let failure = stages.and_then(|stages| Ok(job.linking.link(&stages, &job.target)?)).err();
    Outcome {
        name: job.name,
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
