//! The inputs of the first stage and the outputs of the last.

use super::case::Case;
use crate::query::answers::Entry;
use crate::query::differences::Difference::*;
use crate::query::faulty_answers::{levels_as_vector, moved_by_wide_inputs};
use crate::rulings::*;
use glspv_linker::query::ProgramInterface::ProgramInput;
use glspv_linker::query::Property::*;

pub(super) fn excuse(case: &Case<'_>) -> Option<Ruling> {
    let entry = case.entry;
    let dead = case.dead().filter(|_| entry.interface == ProgramInput || entry.is_built_in());
    match (case.evidence.is_glsl, entry.get(Location)) {
        (true, _) => dead,
        (false, None) => without_location(case).or(dead),
        (false, Some(location)) => at_location(case, location).or(dead),
    }
}

fn without_location(case: &Case<'_>) -> Option<Ruling> {
    if let Extra = case.difference {
        let varyings = case.evidence.declared.varyings(case.entry.interface);
        let mut aggregates = varyings.iter().filter(|variable| variable.is_aggregate);
        let is_of_block = aggregates.any(|block| has_a_type_of(case, case.entry, &block.numbers));
        return is_of_block.then_some(UNPLACED_BLOCK);
    }
    let built_in = *case.variables().first()?;
    match *case.difference {
        Value(Location, [-1], _) | Value(LocationIndex, [-1], [0]) => Some(BUILT_IN_LOCATION),
        Value(IsPerPatch, [1], [0]) if built_in.is_patch => Some(COMPONENT_AND_PATCH),
        Value(Type | ArraySize, ..) if built_in.is_patch => {
            let theirs = [Type, ArraySize].map(|property| case.theirs?.get(property));
            (levels_as_vector(case.entry)? == theirs).then_some(LEVELS_AS_VECTOR)
        }
        Value(ArraySize, ..) if built_in.is_per_vertex => Some(BUILT_IN_SIZE.unconfirmed()),
        _ => None,
    }
}

fn at_location(case: &Case<'_>, location: u32) -> Option<Ruling> {
    let variables = case.variables();
    let aggregate = variables.iter().find(|variable| variable.is_aggregate);
    let is_of_aggregate =
        |theirs| aggregate.is_some_and(|variable| has_a_type_of(case, theirs, &variable.numbers));
    match *case.difference {
        Value(LocationComponent, &[ours], [0]) => {
            let has_it =
                variables.iter().any(|variable| variable.components.contains(&(ours as u32)));
            has_it.then_some(COMPONENT_AND_PATCH)
        }
        Value(IsPerPatch, [1], [0]) => {
            variables.iter().any(|variable| variable.is_patch).then_some(COMPONENT_AND_PATCH)
        }
        Value(Location, _, &[theirs]) => {
            let moved = moved_by_wide_inputs(case.evidence.program, location);
            (theirs as u32 == moved && !variables.is_empty()).then_some(WIDE_INPUT)
        }
        Missing if aggregate.is_some() => Some(AGGREGATE.unconfirmed()),
        Extra if is_of_aggregate(case.entry) => Some(AGGREGATE),
        Value(Type | ArraySize, ..) if case.theirs.is_some_and(is_of_aggregate) => {
            Some(AGGREGATE.unconfirmed())
        }
        _ => case.half_as_float().map(Ruling::unconfirmed),
    }
}

/// Whether the driver's entry has type 0, which it gives a whole struct, or the type of one of the
/// members that glspv lists at `locations`.
fn has_a_type_of(case: &Case<'_>, theirs: &Entry, locations: &std::ops::Range<u32>) -> bool {
    let is_member = |ours: &&Entry| ours.get(Location).is_some_and(|at| locations.contains(&at));
    let mut members = case.evidence.ours[theirs.interface as usize].iter().filter(is_member);
    members.any(|ours| [Some(0), ours.get(Type)].contains(&theirs.get(Type)))
}
