//! Linking as the harness asks for it, and totals over many verdicts.

use glspv::{Diagnostics, LinkOptions, Module, Program, SpecValue, Target};
use glspv_harness::{Judgement, SpirvStage, Verdict};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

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
    failures: Vec<String>,
}

impl Tally {
    /// Counts `verdict`. A part that was not witnessed counts as a failure.
    pub fn add(&mut self, label: impl fmt::Display, verdict: &Verdict) {
        let has = |judgement| verdict.judged(judgement).next().is_some();
        self.programs += 1;
        self.with_faults += u64::from(has(Judgement::DriverFault));
        let reasons: BTreeSet<_> = verdict.findings.iter().map(|finding| finding.reason).collect();
        reasons.into_iter().for_each(|reason| *self.reasons.entry(reason).or_default() += 1);
        self.answers += verdict.equal_answers;
        self.components += verdict.confirmed_components;
        if !verdict.passed() || has(Judgement::Unwitnessed) {
            self.fail(label, verdict);
        }
    }

    pub fn fail(&mut self, label: impl fmt::Display, reason: impl fmt::Display) {
        println!("{label}: {reason}");
        self.failures.push(label.to_string());
    }

    /// Prints the totals, and fails the test if anything failed or nothing was compared.
    pub fn finish(&self, title: &str) {
        let Tally { programs, with_faults, reasons, answers, components, failures } = self;
        println!(
            "{title}: {programs} programs, {} failures; {answers} equal answers, {components} components \
             confirmed; {with_faults} with driver faults; differences: {reasons:#?}",
            failures.len()
        );
        assert!(failures.is_empty() && *answers > 0, "{title}: {failures:#?}");
    }
}
