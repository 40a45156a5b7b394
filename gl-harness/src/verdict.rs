//! What a check found.

use glspv_linker::Printable;
use serde::Serialize;
use std::fmt;

/// Where a finding comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Witness {
    /// The driver's queries on the same SPIR-V.
    Query,
    /// The driver's queries on the GLSL source.
    Glsl,
    /// The addresses that a shader really reads.
    Memory,
}

/// What a finding means, from the worst down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Judgement {
    /// glspv and the witness disagree, and nothing speaks for glspv.
    Failure,
    /// Nothing confirms glspv's answer, and nothing contradicts it.
    Unwitnessed,
    /// The driver has a known fault; memory, the module or the specification speaks for glspv.
    DriverFault,
    /// The answers differ as the specification allows.
    Allowed,
}

/// One difference between glspv and a witness, or one thing that could not be compared.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// What it means for the check.
    pub judgement: Judgement,
    /// Who was asked.
    pub witness: Witness,
    /// The resource. It may hold a name from a module, unescaped.
    pub subject: String,
    /// What each side says.
    pub detail: String,
    /// The known fault or freedom of the driver that explains the difference; otherwise empty.
    pub reason: &'static str,
}

/// The outcome of a check. It displays as a report for people.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The renderer and version strings.
    pub driver: String,
    passed: bool,
    /// How many of the driver's answers equal glspv's.
    pub equal_answers: u64,
    /// How many components came from the address that glspv predicts.
    pub confirmed_components: u64,
    /// In the order in which they were found.
    pub findings: Vec<Finding>,
}

impl Verdict {
    pub(crate) fn new(driver: String) -> Verdict {
        Verdict {
            driver,
            passed: false,
            equal_answers: 0,
            confirmed_components: 0,
            findings: vec![],
        }
    }

    /// Whether nothing failed, and the driver's queries confirmed at least one answer.
    pub fn passed(&self) -> bool {
        self.passed
    }

    /// Whether some finding is a [`Judgement::Failure`]. A check that could ask the driver nothing
    /// has neither passed nor failed.
    pub fn failed(&self) -> bool {
        self.judged(Judgement::Failure).next().is_some()
    }

    /// The findings that have this judgement.
    pub fn judged(&self, judgement: Judgement) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(move |finding| finding.judgement == judgement)
    }

    pub(crate) fn add(
        &mut self,
        judgement: Judgement,
        witness: Witness,
        subject: impl ToString,
        detail: impl ToString,
        reason: &'static str,
    ) {
        let (subject, detail) = (subject.to_string(), detail.to_string());
        self.findings.push(Finding { judgement, witness, subject, detail, reason });
    }

    /// Decides, once all witnesses have been heard, whether the check passed.
    pub(crate) fn conclude(self) -> Verdict {
        Verdict { passed: !self.failed() && self.equal_answers > 0, ..self }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let judgement = ["FAILURE", "not witnessed", "driver fault", "allowed"];
        let (judgement, witness) = (
            judgement[self.judgement as usize],
            ["query", "GLSL", "memory"][self.witness as usize],
        );
        write!(
            f,
            "{judgement} ({witness}): {}: {}",
            Printable(&self.subject),
            Printable(&self.detail)
        )?;
        if self.reason.is_empty() { Ok(()) } else { write!(f, "; {}", self.reason) }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use Judgement::*;
        writeln!(f, "driver: {}", Printable(&self.driver))?;
        writeln!(f, "query:  {} answers equal glspv's", self.equal_answers)?;
        let components = self.confirmed_components;
        writeln!(f, "memory: {components} components read where glspv says they are")?;
        let order = [Failure, Unwitnessed, DriverFault, Allowed];
        for finding in order.into_iter().flat_map(|judgement| self.judged(judgement)) {
            writeln!(f, "  {finding}")?;
        }
        f.write_str(match (self.passed, self.failed()) {
            (true, _) => "passed",
            (_, true) => "FAILED",
            _ => "NOT WITNESSED: the driver's queries confirmed nothing",
        })?;
        let labels = ["failures", "not witnessed", "driver faults", "allowed differences"];
        for (judgement, label) in order.into_iter().zip(labels) {
            match self.judged(judgement).count() {
                0 => {}
                count => write!(f, "; {label}: {count}")?,
            }
        }
        writeln!(f)
    }
}
