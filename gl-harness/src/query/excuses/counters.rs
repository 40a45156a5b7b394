//! Atomic counters and their buffers.

use super::case::Case;
use crate::query::differences::Difference::*;
use crate::rulings::*;
use glspv_linker::query::ProgramInterface::Uniform;
use glspv_linker::query::Property::*;

pub(super) fn excuse(case: &Case<'_>, binding: u32) -> Option<Ruling> {
    let (evidence, variables) = (case.evidence, case.variables());
    let stages_using = |offset: i32| {
        variables.iter().filter(|variable| variable.numbers.contains(&(offset as u32))).count()
    };
    // For a counter: whether several stages use it, and glspv lists it.
    let is_shared = variables.len() > 1
        && evidence.ours[Uniform as usize].iter().any(|ours| {
            ours.counter_binding() == Some(binding) && ours.get(Offset) == case.entry.get(Offset)
        });
    let is_repetition = match *case.difference {
        Extra => is_shared,
        Value(NumActiveVariables, &[ours], &[theirs]) => {
            let offsets = case.entry.values(ActiveVariables).iter().copied();
            ours < theirs && theirs as usize <= offsets.map(stages_using).sum()
        }
        Value(ActiveVariables, ours, theirs) => {
            let runs = || theirs.chunk_by(i32::eq);
            runs().map(|run| &run[0]).eq(ours)
                && runs().all(|run| run.len() <= stages_using(run[0]))
        }
        Value(_, [1], [0]) => !evidence.is_glsl && is_shared && case.dead().is_some(),
        _ => false,
    };
    if is_repetition {
        return Some(SHARED_COUNTER);
    }
    let is_nested = !evidence.is_glsl && variables.iter().any(|variable| variable.is_aggregate);
    match *case.difference {
        Extra if is_nested => Some(NESTED_COUNTERS),
        Value(ActiveVariables, ours, theirs) if is_nested && ours.len() == theirs.len() => {
            Some(NESTED_COUNTERS.unconfirmed())
        }
        _ => case.dead(),
    }
}
