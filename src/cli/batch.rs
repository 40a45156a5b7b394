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

/// Some jobs in a row, and the outcome of each that has been tried.
type Share = Vec<(Job, Option<Outcome>)>;

/// Links while the manifest is still being read, which would otherwise keep all cores but one idle.
/// It gives nothing if [`Manifest::read`] withdraws the jobs.
fn link_all(manifest: &mut Manifest<'_>, path: &Path) -> Result<Option<Vec<Outcome>>, Failure> {
    const SHARE: usize = 64;
    let (bar, stands) = (&Progress::new(), &OnceLock::new());
    // Jobs are kept to the end: a thread that frees another's memory has to wait for its heap.
    let shares = &Mutex::new(Vec::new());
    let try_all = &|share: &mut Share| {
        share.par_iter_mut().filter(|(_, outcome)| outcome.is_none()).for_each(|(job, outcome)| {
            // A pipe cannot be read twice, and may keep the report of a mistake waiting.
            let is_safe = || job.sources.files.iter().all(|file| file.is_file());
            if stands.get().copied().unwrap_or_else(is_safe) {
                *outcome = Some(attempt(job, path));
                bar.advance();
            }
        });
    };
    let is_kept = rayon::scope(|scope| {
        let (mut count, mut share) = (0, Share::new());
        let start = |count: usize, mut share: Share| {
            scope.spawn(move |_| {
                try_all(&mut share);
                lock(shares).push((count - share.len(), share));
            })
        };
        let verdict = manifest.read(|job| {
            share.push((job, None));
            count += 1;
            if share.len() == SHARE {
                start(count, std::mem::replace(&mut share, Share::with_capacity(SHARE)));
            }
        });
        bar.set_total(count);
        stands.get_or_init(|| matches!(verdict, Ok(true)));
        start(count, share);
        verdict
    })?;
    // The process is about to end, and freeing them would be work for one core alone.
    let shares = std::mem::take(&mut *lock(shares)).leak();
    shares.sort_unstable_by_key(|&(first, _)| first);
    let is_untried = |share: &&mut Share| share.iter().any(|(_, outcome)| outcome.is_none());
    shares.iter_mut().map(|(_, share)| share).filter(is_untried).for_each(try_all);
    let outcomes =
        shares.iter_mut().flat_map(|(_, share)| share).filter_map(|(_, outcome)| outcome.take());
    Ok(is_kept.then(|| outcomes.collect()))
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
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
