//! `glspv batch --assign`: the programs of each group are numbered together.

use crate::assign::{PinFile, assign, link_and_write};
use crate::failure::Failure;
use crate::load::Loaded;
use crate::manifest::Job;
use glspv::Diagnostics;
use glspv::assign::{Move, Pins, assign_group};
use std::collections::{BTreeMap, HashSet};
use std::path::{Component, Path, PathBuf};

/// A program's warnings and what moved in it, or why it was not written.
pub type Attempt = Result<(Diagnostics, Vec<Move>), Failure>;

/// Writes each of `jobs` to the folder of its name in `folder`. This runs on one thread, so that
/// signals can be held back while files are replaced.
pub fn assign_all(jobs: &[Job], manifest: &Path, folder: &Path) -> Result<Vec<Attempt>, Failure> {
    let mut names = HashSet::new();
    let mut groups = BTreeMap::<Result<&str, usize>, Vec<usize>>::new();
    for (index, job) in jobs.iter().enumerate() {
        let name = Path::new(&job.name);
        let is_plain = name.components().all(|part| matches!(part, Component::Normal(_)));
        if !job.is_named || !is_plain || job.name.is_empty() || !names.insert(name) {
            let cause = "--assign needs a `name` that is a relative path, and no other program's";
            return Err(job.locate(manifest, Failure::Trouble(cause.into())));
        }
        groups.entry(job.group.as_deref().ok_or(index)).or_default().push(index);
    }
    // An output must not replace what a later program reads.
    let files = jobs.iter().flat_map(|job| &job.sources.files);
    let mut inputs = BTreeMap::<PathBuf, Vec<PathBuf>>::new();
    for file in files.filter_map(|file| file.canonicalize().ok()) {
        inputs.entry(file.parent().unwrap_or(&file).to_owned()).or_default().push(file);
    }
    let mut attempts = Vec::new();
    for members in groups.into_values() {
        attempts.extend(assign_members(jobs, &members, manifest, folder, &inputs)?);
    }
    attempts.sort_by_key(|attempt| attempt.0);
    Ok(attempts.into_iter().map(|attempt| attempt.1).collect())
}

/// `inputs` are the files that the manifest names, by their folders.
fn assign_members(
    jobs: &[Job],
    members: &[usize],
    manifest: &Path,
    folder: &Path,
    inputs: &BTreeMap<PathBuf, Vec<PathBuf>>,
) -> Result<Vec<(usize, Attempt)>, Failure> {
    let leader = &jobs[members[0]];
    let mut pins = PinFile::read(leader.pins.as_deref())?;
    let (mut attempts, mut programs) = (Vec::new(), Vec::new());
    for &index in members {
        let job = &jobs[index];
        let stages = job.sources.load(&job.target).map_err(|failure| job.locate(manifest, failure));
        match stages {
            Ok(stages) => programs.push((index, stages)),
            Err(failure) => attempts.push((index, Err(failure))),
        }
    }
    let together = |programs: &[(usize, Vec<Loaded>)], pins: &mut Pins| {
        let shaders = programs.iter().map(|(_, stages)| stages.iter().map(|stage| &stage.shader));
        assign_group(shaders, &leader.target, pins)
    };
    let group = together(&programs, &mut pins.pins).or_else(|_| {
        // A program with errors of its own is left out, so that they are not everyone's.
        programs.retain(|(index, stages)| {
            let alone = assign(stages, &leader.target, &mut pins.pins.clone());
            alone.map_err(|errors| attempts.push((*index, Err(errors.into())))).is_ok()
        });
        together(&programs, &mut pins.pins)
    });
    let group = match group {
        Ok(group) => group,
        Err(errors) => {
            attempts.extend(programs.iter().map(|program| (program.0, Err(errors.clone().into()))));
            return Ok(attempts);
        }
    };
    pins.write()?;
    for ((index, mut stages), assigned) in programs.into_iter().zip(group) {
        let (job, folder) = (&jobs[index], folder.join(&jobs[index].name));
        let inputs = folder.canonicalize().ok().and_then(|folder| inputs.get(&folder));
        let inputs = inputs.map_or(&[][..], Vec::as_slice);
        let attempt =
            link_and_write(&mut stages, assigned, &job.target, job.linking, &folder, inputs);
        attempts.push((index, attempt));
    }
    Ok(attempts)
}
