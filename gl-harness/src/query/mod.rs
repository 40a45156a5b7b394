//! The query witnesses: the driver's answers beside glspv's, resource by resource.

mod answers;
mod declared;
mod differences;
mod excuses;
mod faulty_answers;
mod globals;
mod initial_values;
mod pairing;
mod state;

pub(crate) use state::stage_parameters;

use crate::memory::Confirmed;
use crate::program::{DriverProgram, SpirvStage};
use crate::verdict::{Verdict, Witness};
use answers::Entry;
use declared::Declared;
use differences::Difference;
use excuses::{Case, Evidence};
use glspv_linker::query::{Program, ProgramInterface, Property};
use pairing::Pairs;

/// Holds every answer of `program`, linked from `modules`, against `driver_program`'s.
pub(crate) fn compare(
    program: &Program,
    modules: &[SpirvStage<'_>],
    driver_program: &DriverProgram<'_>,
    witness: Witness,
    confirmed: &Confirmed,
    verdict: &mut Verdict,
) {
    let declared = &Declared::of(program, modules);
    state::compare(program, declared, driver_program, witness, verdict);
    let (ours, theirs) = (&Entry::all(program), &Entry::all(driver_program));
    let is_glsl = witness == Witness::Glsl;
    let evidence = &Evidence { program, ours, theirs, is_glsl, confirmed, declared };
    let report = |verdict: &mut Verdict, entry, theirs, difference: &Difference<'_>| {
        let ruling = excuses::find(&Case { evidence, entry, theirs, difference });
        verdict.add_difference(witness, subject(entry), difference, ruling);
    };
    for (our_list, their_list) in ours.iter().zip(theirs) {
        let Pairs { partners, extra, .. } = match is_glsl {
            true => Pairs::by_name(our_list, their_list),
            false => Pairs::by_place(our_list, their_list, program, declared, &verdict.driver),
        };
        for (index, (entry, partner)) in our_list.iter().zip(partners).enumerate() {
            let Some(partner) = partner else {
                report(verdict, entry, None, &Difference::Missing);
                continue;
            };
            let mut comparisons: Vec<_> = Difference::between(entry, partner, witness).collect();
            if entry.interface == ProgramInterface::Uniform {
                comparisons.extend(compare_initial_values(program, index, driver_program, partner));
            }
            for comparison in comparisons {
                match comparison {
                    Some(difference) => report(verdict, entry, Some(partner), &difference),
                    None => verdict.equal_answers += 1,
                }
            }
        }
        extra.into_iter().for_each(|entry| report(verdict, entry, Some(entry), &Difference::Extra));
    }
}

/// For each element of uniform number `index`, up to the first that differs: how its unit or
/// initializer differs from that of the driver's `partner`.
fn compare_initial_values(
    program: &Program,
    index: usize,
    driver_program: &DriverProgram<'_>,
    partner: &Entry,
) -> Vec<Option<Difference<'static>>> {
    let mut comparisons = Vec::new();
    let Some(location) = partner.get(Property::Location) else { return comparisons };
    for element in 0..partner.get(Property::ArraySize).unwrap_or(1) {
        let uniform = &program.uniforms()[index];
        let Some(ours) = initial_values::of_glspv(program, uniform, element) else { break };
        let is_equal = |(a, b): (&f64, &f64)| a == b || a.to_bits() == b.to_bits();
        let difference = match initial_values::of_driver(driver_program, location + element) {
            None => Some(Difference::NoInitialValue),
            Some(theirs) if ours.iter().zip(&theirs).all(is_equal) => None,
            Some(theirs) => Some(Difference::InitialValue {
                detail: format!(
                    "element {element} starts as {ours:?} for glspv, {:?} for the driver",
                    &theirs[..ours.len()]
                ),
                is_zero: theirs[..ours.len()].iter().all(|&value| value == 0.0),
            }),
        };
        comparisons.push(difference);
        if comparisons.last().is_some_and(Option::is_some) {
            break;
        }
    }
    comparisons
}

fn subject(entry: &Entry) -> String {
    let noun = entry.interface.name().replace('_', " ");
    match entry.name.as_str() {
        "" => format!("{noun} ({})", entry.place()),
        name => format!("{noun} `{name}` ({})", entry.place()),
    }
}
