//! `glspv batch --assign`: the programs of each group are numbered together.

use super::manifest::Job;
use super::products::{Attempt, Recipe};
use super::reject_other_layouts;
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
    // The pins must not gain the names of a program that is rejected, so the rest start again.
    while !programs.is_empty() {
        let mut numbers = pins.pins.clone();
        let group = together(&programs, &mut numbers).or_else(|_| {
            // A program with errors of its own is left out, so that they are not everyone's.
            programs.retain(|(index, stages)| {
                let alone = assign(stages, &leader.target, &mut pins.pins.clone());
                alone.map_err(|errors| attempts.push((*index, Err(errors.into())))).is_ok()
            });
            together(&programs, &mut numbers)
        });
        let group = match group {
            Ok(group) => group,
            Err(errors) => {
                attempts.extend(programs.iter().map(|it| (it.0, Err(errors.clone().into()))));
                break;
            }
        };
        let finish = |((index, stages), assigned): (&(usize, Vec<Loaded>), _)| {
            (*index, recipe.of_assigned(&jobs[*index], stages.clone(), assigned))
        };
        let mut round: Vec<_> = programs.iter().zip(group).map(finish).collect();
        reject_other_layouts(round.iter_mut().map(|(index, attempt)| (&jobs[*index], attempt)));
        if leader.pins.is_none() || round.iter().all(|(_, attempt)| attempt.is_ok()) {
            if !round.is_empty() {
                pins.pins = numbers;
                pins.write()?;
            }
            attempts.extend(round);
            break;
        }
        let mut are_good = round.iter().map(|(_, attempt)| attempt.is_ok());
        programs.retain(|_| are_good.next() == Some(true));
        attempts.extend(round.into_iter().filter(|(_, attempt)| attempt.is_err()));
    }
    Ok(attempts)
}
