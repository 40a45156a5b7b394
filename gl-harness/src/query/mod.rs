//! The query witness: the driver's answers beside glspv's, resource by resource.

mod answers;
mod differences;
mod state;

use crate::memory::Doubted;
use crate::{DriverProgram, Judgement, Verdict, Witness};
use answers::Entry;
use differences::{Difference, Evidence};
use glspv_linker::query::{Program, ProgramInterface, Property};
use std::collections::HashMap;

pub(crate) fn compare(
    ours: &Program,
    theirs: &DriverProgram<'_>,
    witness: Witness,
    doubted: &Doubted,
    verdict: &mut Verdict,
) {
    state::compare_stages(ours, theirs, witness, verdict);
    for interface in ProgramInterface::ALL {
        let lists = (Entry::all(ours, interface), Entry::all(theirs, interface));
        let evidence = Evidence::new(ours, witness, doubted, &lists.1);
        let report = |verdict: &mut Verdict, entry: &Entry, difference: Difference<'_>| {
            let (judgement, reason) = evidence.judge(entry, &difference);
            let detail =
                format!("{difference}{}{reason}", if reason.is_empty() { "" } else { "; " });
            verdict.add(judgement, witness, subject(entry), detail);
        };
        let (partners, extra) = pair(&lists.0, &lists.1, witness);
        for (index, (entry, partner)) in lists.0.iter().zip(partners).enumerate() {
            let Some(partner) = partner else {
                report(verdict, entry, Difference::Missing);
                continue;
            };
            for ((property, ours), (_, theirs)) in entry.answers.iter().zip(&partner.answers) {
                match ours == theirs {
                    true => verdict.equal_answers += 1,
                    false => report(verdict, entry, Difference::Value(*property, ours, theirs)),
                }
            }
            if let (ProgramInterface::Uniform, Some(location)) =
                (interface, partner.get(Property::Location))
            {
                let elements = partner.get(Property::ArraySize).unwrap_or(1);
                match state::compare_initial_values(
                    (ours, &ours.uniforms()[index]),
                    (theirs, location),
                    elements,
                ) {
                    Ok(equal) => verdict.equal_answers += equal,
                    Err(detail) => verdict.add(Judgement::Failure, witness, subject(entry), detail),
                }
            }
        }
        extra.into_iter().for_each(|entry| report(verdict, entry, Difference::Extra));
    }
}

fn subject(entry: &Entry) -> String {
    let noun = entry.interface.name().replace('_', " ");
    match entry.name.as_str() {
        "" => format!("{noun} ({})", entry.place()),
        name => format!("{noun} `{name}` ({})", entry.place()),
    }
}

/// The driver's entry for each of `ours`, and those of its entries that are left over.
///
/// From GLSL they pair by name. From SPIR-V a driver need not report names, so they pair by place.
fn pair<'a>(
    ours: &[Entry],
    theirs: &'a [Entry],
    witness: Witness,
) -> (Vec<Option<&'a Entry>>, Vec<&'a Entry>) {
    let key = |entry: &Entry| match witness == Witness::Glsl && entry.interface.has_names() {
        true => entry.name.clone(),
        false => entry.place(),
    };
    let mut waiting = HashMap::<String, Vec<usize>>::new();
    theirs
        .iter()
        .enumerate()
        .for_each(|(at, entry)| waiting.entry(key(entry)).or_default().push(at));
    let mut take = |entry: &Entry| {
        let candidates =
            waiting.get_mut(&key(entry)).filter(|candidates| !candidates.is_empty())?;
        let equal = candidates.iter().position(|&at| theirs[at].answers == entry.answers);
        Some(&theirs[candidates.remove(equal.unwrap_or(0))])
    };
    let partners = ours.iter().map(&mut take).collect();
    let mut left: Vec<usize> = waiting.into_values().flatten().collect();
    left.sort_unstable();
    (partners, left.into_iter().map(|at| &theirs[at]).collect())
}
