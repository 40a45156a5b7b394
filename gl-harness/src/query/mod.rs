//! The query witnesses: the driver's answers beside glspv's, resource by resource.

mod answers;
mod declared;
mod differences;
mod pairing;
mod rulings;
mod state;

pub(crate) use state::stage_parameters;

use crate::memory::Doubted;
use crate::{DriverProgram, SpirvStage, Verdict, Witness};
use answers::Entry;
use declared::Declared;
use differences::Difference;
use glspv_linker::query::{Program, ProgramInterface, Property};
use pairing::Pairs;
use rulings::Evidence;

pub(crate) fn compare(
    (ours, modules): (&Program, &[SpirvStage<'_>]),
    theirs: &DriverProgram<'_>,
    witness: Witness,
    doubted: &Doubted,
    verdict: &mut Verdict,
) {
    let declared = Declared::of(ours, modules);
    state::compare_stages((ours, &declared), theirs, witness, verdict);
    let (our_lists, their_lists) = (Entry::all(ours), Entry::all(theirs));
    let evidence = Evidence::new(ours, witness, doubted, &declared, &our_lists, &their_lists);
    let report = |verdict: &mut Verdict, entry: &Entry, difference: Difference<'_>| {
        let (judgement, reason) = evidence.judge(entry, &difference);
        verdict.add(judgement, witness, subject(entry), difference).reason = reason;
    };
    for (our_list, their_list) in our_lists.iter().zip(&their_lists) {
        let Pairs { partners, extra, .. } = Pairs::of(our_list, their_list, witness, &declared);
        for (index, (entry, partner)) in our_list.iter().zip(partners).enumerate() {
            let Some(partner) = partner else {
                report(verdict, entry, Difference::Missing);
                continue;
            };
            for difference in Difference::between(entry, partner, witness) {
                match difference {
                    Some(difference) => report(verdict, entry, difference),
                    None => verdict.equal_answers += 1,
                }
            }
            if entry.interface == ProgramInterface::Uniform
                && let Some(location) = partner.get(Property::Location)
            {
                let (uniform, elements) =
                    (&ours.uniforms()[index], partner.get(Property::ArraySize).unwrap_or(1));
                match state::compare_initial_values((ours, uniform), (theirs, location), elements) {
                    Ok(equal) => verdict.equal_answers += equal,
                    Err(difference) => report(verdict, entry, difference),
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
