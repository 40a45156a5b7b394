//! Linking as the harness asks for it, and totals over many verdicts.

use crate::property::{TestCaseResult, fail};
use glspv::{Diagnostics, LinkOptions, Module, Program, SpecValue, Target};
use glspv_harness::{Judgement, SpirvStage, Verdict};
use std::collections::{BTreeMap, BTreeSet};

pub fn link(stages: &[SpirvStage<'_>], options: LinkOptions) -> Result<Program, Diagnostics> {
    let target = Target::desktop();
    let specialize = |stage: &SpirvStage<'_>| {
        let value = |&(id, bits): &(u32, u32)| SpecValue { id, bits: bits.into() };
        let values: Vec<_> = stage.constants.iter().map(value).collect();
        Module::parse_owned(stage.bytes, &target)?.specialize(
            stage.stage,
            stage.entry_point,
            &values,
        )
    };
    glspv::link(&stages.iter().map(specialize).collect::<Result<Vec<_>, _>>()?, &target, options)
}

#[derive(Default)]
pub struct Tally {
    programs: u64,
    with_faults: u64,
    /// How many programs had each known difference.
    reasons: BTreeMap<&'static str, u64>,
    answers: u64,
    components: u64,
}

impl Tally {
    /// Counts `verdict`. It fails on a failure, and on a part that went unwitnessed for no known reason.
    pub fn add(&mut self, verdict: &Verdict) -> TestCaseResult {
        self.programs += 1;
        self.with_faults += u64::from(verdict.judged(Judgement::DriverFault).next().is_some());
        let reasons: BTreeSet<_> = verdict.findings.iter().map(|finding| finding.reason).collect();
        reasons.iter().for_each(|reason| *self.reasons.entry(reason).or_default() += 1);
        self.answers += verdict.equal_answers;
        self.components += verdict.confirmed_components;
        if verdict.failed() || reasons.contains("") { Err(fail(verdict)) } else { Ok(()) }
    }

    /// Prints the totals, and fails the test if nothing was compared.
    pub fn finish(&self, title: &str) {
        let Tally { programs, with_faults, reasons, answers, components } = self;
        println!(
            "{title}: {programs} programs; {answers} equal answers, {components} components \
             confirmed; {with_faults} with driver faults; differences: {reasons:#?}"
        );
        assert!(*answers > 0, "{title}: nothing was compared");
    }
}
