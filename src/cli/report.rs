//! The JSON and RON report of `link` and `check`.

use glspv::query::{Report, StagePair};
use glspv::{Diagnostics, Program};
use glspv_harness::Verdict;
use serde::ser::{Serialize, SerializeStruct, Serializer};

/// The library's report, and the keys that need more than a `Program`.
pub struct LinkReport<'a> {
    link: Report<'a>,
    varyings: &'a [StagePair],
    check: Option<&'a Verdict>,
}

impl<'a> LinkReport<'a> {
    /// The report of a program that links.
    pub fn linked(program: &'a Program, varyings: &'a [StagePair]) -> Self {
        LinkReport { link: Report(Ok(program)), varyings, check: None }
    }

    /// The report of one that does not, whose lists are empty.
    pub fn rejected(errors: &'a Diagnostics) -> Self {
        LinkReport { link: Report(Err(errors)), varyings: &[], check: None }
    }

    /// Adds what the driver made of the program.
    pub fn with_check(self, verdict: &'a Verdict) -> Self {
        LinkReport { check: Some(verdict), ..self }
    }
}

impl Serialize for LinkReport<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let fields = Report::FIELDS + 1 + usize::from(self.check.is_some());
        let mut report = serializer.serialize_struct("Report", fields)?;
        self.link.serialize_fields(&mut report)?;
        report.serialize_field("varyings", self.varyings)?;
        if let Some(verdict) = self.check {
            report.serialize_field("check", verdict)?;
        }
        report.end()
    }
}
