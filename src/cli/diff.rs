//! `glspv diff`.

use crate::ceilings::REPORT_BYTES;
use crate::failure::{Failure, Status};
use crate::files;
use crate::output::{BAD, CAUTION, FAINT, GOOD, HEADING, Output};
use glspv::Printable;
use glspv::host::{
    Change, ChangeKind, FlatReport, Impact, Reflection, Resources, State, diff, diff_flat,
};
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, VecDeque};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

#[derive(clap::Args, Debug)]
pub struct Arguments {
    /// The JSON or RON report that the host code was written for: of link, reflect, assign or batch
    old: PathBuf,
    /// The report to hold against it
    new: PathBuf,
    /// Also fails for additions: a new member, block or input, or a longer array
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    output: Output,
}

/// The report of a program, or of a batch of them.
#[derive(Deserialize)]
#[serde(rename = "Report", expecting = "a report of link, reflect, assign or batch")]
struct Stored {
    #[serde(default)]
    name: String,
    link_status: Option<bool>,
    reflection: Option<Reflection>,
    resources: Option<Resources>,
    state: Option<State>,
    programs: Option<Vec<Stored>>,
}

impl Stored {
    fn flat(&self) -> Option<FlatReport<'_>> {
        Some(FlatReport { resources: self.resources.as_ref()?, state: self.state.as_ref() })
    }
}

#[derive(Serialize)]
struct Report {
    /// Whether the status is 0.
    compatible: bool,
    changes: Vec<Entry>,
}

#[derive(Serialize)]
struct Entry {
    /// Empty unless the reports are of batches.
    program: String,
    subject: String,
    kind: ChangeKind,
    detail: String,
    impact: Impact,
    message: String,
}

pub fn run(arguments: &Arguments) -> Result<Status, Failure> {
    let paths = [&*arguments.old, &*arguments.new];
    let (old, new) = (read(paths[0])?, read(paths[1])?);
    let changes = match (&old.programs, &new.programs) {
        (None, None) if [old.link_status, new.link_status] == [Some(false); 2] => {
            return Err(Failure::Trouble("neither report is of a program that links".into()));
        }
        (None, None) => entries("", compare([&old, &new], paths)?).collect(),
        (Some(old), Some(new)) => compare_batches(old, new, paths)?,
        _ => return Err(Failure::Trouble("one report is of a batch, and the other is not".into())),
    };
    let failing = if arguments.strict { Impact::Addition } else { Impact::Breaking };
    let mut report = Report { compatible: changes.iter().all(|it| it.impact < failing), changes };
    if arguments.output.quiet {
        report.changes.retain(|change| change.impact >= failing);
    }
    arguments.output.loud_if(!report.compatible).print(&report, |out| report.write(out))?;
    Ok(if report.compatible { Status::Success } else { Status::Rejected })
}

fn read(path: &Path) -> Result<Stored, Failure> {
    let text = files::read_text_within(path, REPORT_BYTES)?;
    let parse_ron = || files::parse_ron(path, &text, glspv_linker::ron_file::parse);
    let stored: Stored = match text.trim_start_matches('\u{feff}').trim_start().chars().next() {
        Some('{') => files::parse_json(path, &text)?,
        Some('(') => parse_ron()?,
        _ => parse_ron().map_err(|failure| match failure {
            Failure::Trouble(cause) => {
                Failure::Trouble(format!("{cause}; make the report with `--format json`"))
            }
            other => other,
        })?,
    };
    for program in stored.programs.as_deref().unwrap_or(std::slice::from_ref(&stored)) {
        match &program.reflection {
            None if program.link_status.is_none() => {
                return Err(Failure::of_file(
                    path,
                    "not a report of link, reflect, assign or batch",
                ));
            }
            Some(reflection) if reflection.version > Reflection::VERSION => {
                return Err(Failure::of_file(
                    path,
                    "written by a newer glspv, in a form unknown here",
                ));
            }
            _ => {}
        }
    }
    Ok(stored)
}

fn of_program(kind: ChangeKind, detail: &str, impact: Impact) -> Vec<Change> {
    vec![Change::new("the program".to_owned(), kind, detail.to_owned(), impact)]
}

fn compare(both @ [old, new]: [&Stored; 2], paths: [&Path; 2]) -> Result<Vec<Change>, Failure> {
    match both.map(|report| report.link_status != Some(false)) {
        [true, true] => {}
        [false, true] => {
            return Ok(of_program(ChangeKind::Added, "now that it links", Impact::Addition));
        }
        [false, false] => return Ok(Vec::new()),
        [true, false] => {
            return Ok(of_program(ChangeKind::Vanished, "as it does not link", Impact::Breaking));
        }
    }
    if let Some((old, new)) = old.reflection.as_ref().zip(new.reflection.as_ref()) {
        return Ok(diff(old, new));
    }
    if let Some((old_lists, new_lists)) = old.flat().zip(new.flat()) {
        return Ok(diff_flat(old_lists, new_lists, new.reflection.as_ref()));
    }
    if old.reflection.is_none() && old.resources.is_some() && new.reflection.is_some() {
        let cause = format!(
            "has no `resources`, which are all that {} has; make it with `glspv link --format json`",
            paths[0].display()
        );
        return Err(Failure::of_file(paths[1], cause));
    }
    let cause = "has no `reflection` to compare; make the report again with this glspv";
    Err(Failure::of_file(paths[usize::from(old.reflection.is_some())], cause))
}

/// Programs are matched by name, and those of one name in their order.
fn compare_batches(
    old: &[Stored],
    new: &[Stored],
    paths: [&Path; 2],
) -> Result<Vec<Entry>, Failure> {
    let mut by_name = HashMap::<_, VecDeque<_>>::new();
    new.iter().for_each(|program| by_name.entry(&program.name).or_default().push_back(program));
    let mut take = |name| by_name.get_mut(name).and_then(VecDeque::pop_front);
    let mut all = Vec::new();
    for program in old {
        let changes = match take(&program.name) {
            Some(new) => compare([program, new], paths)?,
            None => of_program(ChangeKind::Vanished, "", Impact::Breaking),
        };
        all.extend(entries(&program.name, changes));
    }
    for program in new.iter().filter_map(|program| take(&program.name)) {
        all.extend(entries(&program.name, of_program(ChangeKind::Added, "", Impact::Harmless)));
    }
    Ok(all)
}

fn entries(program: &str, changes: Vec<Change>) -> impl Iterator<Item = Entry> {
    let program = glspv_linker::abridged(program);
    changes.into_iter().map(move |change| Entry {
        program: program.clone().into_owned(),
        message: change.to_string(),
        subject: change.subject,
        kind: change.kind,
        detail: change.detail,
        impact: change.impact,
    })
}

impl Report {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        for changes in self.changes.chunk_by(|a, b| a.program == b.program) {
            let (name, mut indent) = (&changes[0].program, "");
            if !name.is_empty() {
                writeln!(out, "{HEADING}{}{HEADING:#}", Printable(name))?;
                indent = "  ";
            }
            for change in changes {
                let (style, word) = match change.impact {
                    Impact::Breaking => (BAD, "breaks"),
                    Impact::Addition => (CAUTION, "adds"),
                    _ => (FAINT, "note"),
                };
                writeln!(out, "{indent}{style}{word}{style:#}: {}", change.message)?;
            }
        }
        let breaks = self.changes.iter().any(|change| change.impact == Impact::Breaking);
        match (self.compatible, self.changes.len()) {
            (true, 0) => writeln!(out, "{GOOD}no changes{GOOD:#}"),
            (true, _) => writeln!(out, "{GOOD}all that host code writes is still in place{GOOD:#}"),
            _ if breaks => writeln!(out, "{BAD}host code would break{BAD:#}"),
            _ => writeln!(out, "{BAD}there are additions, and --strict is given{BAD:#}"),
        }
    }
}
