//! `glspv batch --assign`: the programs of each group are numbered together.

use super::manifest::Job;
use super::products::{Attempt, Recipe};
use crate::assign::{PinFile, assign};
use crate::failure::Failure;
use crate::load::Loaded;
use glspv::assign::{Pins, assign_group};
use std::collections::BTreeMap;

/// What becomes of each of `jobs`. The files of pins are written here.
pub fn assign_all(jobs: &[Job], recipe: &Recipe<'_>) -> Result<Vec<Attempt>, Failure> {
    let mut groups = BTreeMap::<Result<&str, usize>, Vec<usize>>::new();
    for (index, job) in jobs.iter().enumerate() {
        groups.entry(job.group.as_deref().ok_or(index)).or_default().push(index);
    }
    let mut attempts = Vec::new();
    for members in groups.into_values() {
        attempts.extend(assign_members(jobs, &members, recipe)?);
    }
    attempts.sort_by_key(|attempt| attempt.0);
    Ok(attempts.into_iter().map(|attempt| attempt.1).collect())
}

fn assign_members(
    jobs: &[Job],
    members: &[usize],
    recipe: &Recipe<'_>,
) -> Result<Vec<(usize, Attempt)>, Failure> {
    let leader = &jobs[members[0]];
    let mut pins = PinFile::read(leader.pins.as_deref())?;
    let (mut attempts, mut programs) = (Vec::new(), Vec::new());
    for &index in members {
        let job = &jobs[index];
        match recipe.load(job, &job.target) {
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
    for ((index, stages), assigned) in programs.into_iter().zip(group) {
        attempts.push((index, recipe.of_assigned(&jobs[index], stages, assigned)));
    }
    Ok(attempts)
}
