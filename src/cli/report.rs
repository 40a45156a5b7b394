//! The JSON and RON report of `link`, `check` and `assign`.

use glspv::assign::Move;
use glspv::host::Reflection;
use glspv::query::{Report, StagePair};
use glspv::{Diagnostics, Program};
use glspv_harness::Verdict;
use serde::ser::{Serialize, SerializeStruct, Serializer};

/// The library's report, and the keys that need more than a `Program`.
pub struct LinkReport<'a> {
    link: Report<'a>,
    /// In place of the program's own, where a step before the link has more.
    warnings: Option<&'a Diagnostics>,
    varyings: &'a [StagePair],
    reflection: Option<&'a Reflection>,
    check: Option<&'a Verdict>,
    moves: Option<&'a [Move]>,
}

impl<'a> LinkReport<'a> {
    /// The report of a program that links.
    pub fn linked(
        program: &'a Program,
        varyings: &'a [StagePair],
        reflection: Option<&'a Reflection>,
    ) -> Self {
        LinkReport {
            link: Report(Ok(program)),
            warnings: None,
            varyings,
            reflection,
            check: None,
            moves: None,
        }
    }

    /// The report of one that does not, whose lists are empty.
    pub fn rejected(errors: &'a Diagnostics) -> Self {
        LinkReport {
            link: Report(Err(errors)),
            warnings: None,
            varyings: &[],
            reflection: None,
            check: None,
            moves: None,
        }
    }

    pub fn with_warnings(self, warnings: &'a Diagnostics) -> Self {
        LinkReport { warnings: Some(warnings), ..self }
    }

    /// Adds the numbers that assigning changed.
    pub fn with_moves(self, moves: &'a [Move]) -> Self {
        LinkReport { moves: Some(moves), ..self }
    }

    /// Adds what the driver made of the program.
    pub fn with_check(self, verdict: &'a Verdict) -> Self {
        LinkReport { check: Some(verdict), ..self }
    }
}

impl Serialize for LinkReport<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let fields = Report::FIELDS
            + 2
            + usize::from(self.check.is_some())
            + usize::from(self.moves.is_some());
        let mut report = serializer.serialize_struct("Report", fields)?;
        match self.warnings {
            Some(warnings) => self.link.serialize_fields_with_log(&mut report, warnings)?,
            None => self.link.serialize_fields(&mut report)?,
        }
        report.serialize_field("varyings", self.varyings)?;
        report.serialize_field("reflection", &self.reflection)?;
        if let Some(moves) = self.moves {
            report.serialize_field("moves", moves)?;
        }
        if let Some(verdict) = self.check {
            report.serialize_field("check", verdict)?;
        }
        report.end()
    }
}
