//! What has changed between two reflections, and whether that breaks the application.

mod blocks;
mod generated;
mod pairing;
mod resources;
mod shared;
mod unused;
mod variables;

pub use resources::{FlatReport, Resources, State, diff_flat};
pub use shared::check_shared_blocks;

use super::Reflection;
use crate::Printable;
use serde::Serialize;
use std::fmt::{self, Display};
use unused::{Key, Unlisted};

/// One difference. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// What has changed, such as ``member `lights[].radius` of storage block `Lights` ``.
    pub subject: String,
    /// In what way.
    pub kind: ChangeKind,
    /// What it was and what it is, such as `from offset 12 to offset 16`; or empty.
    pub detail: String,
    /// What it does to code that was written for the old program.
    pub impact: Impact,
}

/// The way in which something has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ChangeKind {
    /// It has another offset, stride, matrix order, binding, location or id.
    Moved,
    /// It has another type or image format.
    ChangedType,
    /// An array, a block or a work group has another size.
    Resized,
    /// Something of another name, or of none, has its place.
    Renamed,
    /// It is no longer there.
    Vanished,
    /// It is new.
    Added,
    /// A specialization constant has another default.
    ChangedDefault,
}

/// What a change does to code that was written for the old program. A greater one is worse.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Impact {
    /// Nothing.
    Harmless,
    /// All that it writes is still in place, and the program takes something more.
    Addition,
    /// It would write to the wrong place, or not find a name.
    Breaking,
}

impl Change {
    /// A change of something that a [`Reflection`] does not hold, such as a whole program.
    pub fn new(subject: String, kind: ChangeKind, detail: String, impact: Impact) -> Change {
        Change { subject, kind, detail, impact }
    }
}

impl Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verb = match self.kind {
            ChangeKind::Moved => "moved",
            ChangeKind::ChangedType => "changed type",
            ChangeKind::Resized => "changed size",
            ChangeKind::Renamed => "was renamed",
            ChangeKind::Vanished => "vanished",
            ChangeKind::Added => "was added",
            ChangeKind::ChangedDefault => "changed its default",
        };
        let sentence = format!("{} {verb} {}", self.subject, self.detail);
        Printable(sentence.trim_end()).fmt(f)
    }
}

/// The differences between two programs. Things are matched by name, and else by their place.
///
/// ```
/// use glspv::host::{Impact, Reflection, diff};
///
/// let old = Reflection::of_modules([std::fs::read("examples/shaders/lit.frag.spv")?])?;
/// let mut new = old.clone();
/// new.blocks[0].members[1].offset += 16;
/// let changes = diff(&old, &new);
/// assert_eq!(changes[0].impact, Impact::Breaking);
/// assert!(changes[0].to_string().ends_with("moved from offset 64 to offset 80"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn diff(old: &Reflection, new: &Reflection) -> Vec<Change> {
    let mut changes = Changes::default();
    changes.reflections(old, new);
    changes.generated_names(old, new);
    changes.list
}

#[derive(Default)]
struct Changes {
    list: Vec<Change>,
    unlisted: Unlisted,
    /// Whether a member that has lost its name counts as unchanged.
    takes_missing_names: bool,
}

impl Changes {
    fn reflections(&mut self, old: &Reflection, new: &Reflection) {
        self.blocks(&old.blocks, &new.blocks);
        self.variables(&old.variables, &new.variables);
        self.constants(&old.specialization_constants, &new.specialization_constants);
        self.work_groups(&old.work_group_size, &new.work_group_size);
    }

    fn push(&mut self, subject: &str, kind: ChangeKind, detail: String, impact: Impact) {
        self.list.push(Change::new(subject.to_owned(), kind, detail, impact));
    }

    fn first_break(&self) -> Option<&Change> {
        self.list.iter().find(|change| change.impact == Impact::Breaking)
    }

    /// Notes a block or a variable that only the old program lists.
    fn missing(&mut self, subject: &str, key: Option<Key>) {
        let detail = match &self.unlisted {
            Unlisted::Unused(unused) if key.is_some_and(|key| unused.has(key)) => return,
            Unlisted::Unknown => {
                "or is no longer used; only a report with `reflection` tells which"
            }
            _ => "",
        };
        self.push(subject, ChangeKind::Vanished, detail.to_owned(), Impact::Breaking);
    }

    /// Notes a change if the two descriptions differ, and says whether they do.
    fn compare(
        &mut self,
        subject: &str,
        kind: ChangeKind,
        texts: [String; 2],
        impact: Impact,
    ) -> bool {
        let [old, new] = &texts;
        if old != new {
            self.push(subject, kind, format!("from {old} to {new}"), impact);
        }
        old != new
    }

    /// Code cannot depend on a name that was not there.
    fn compare_names(&mut self, subject: &str, [old, new]: [&str; 2]) {
        if !old.is_empty() && old != new {
            let detail = format!("to {}", label(new, || "nothing".to_owned()));
            self.push(subject, ChangeKind::Renamed, detail, Impact::Breaking);
        }
    }

    /// An array may grow, and a runtime array, of length 0, is the longest. An inner one that grows
    /// moves the later elements, with their bindings and locations, unless the stride had room.
    fn compare_lengths(&mut self, subject: &str, [old, new]: [&[super::Dimension]; 2]) {
        let shrinks = (old.iter().zip(new))
            .any(|(old, new)| new.length.wrapping_sub(1) < old.length.wrapping_sub(1));
        let moves = old.windows(2).zip(new.windows(2)).any(|(old, new)| {
            let has_room = old[0].stride != 0 && old[0].stride == new[0].stride;
            old[1].length != new[1].length && !has_room
        });
        let impact = if shrinks || moves { Impact::Breaking } else { Impact::Addition };
        self.compare(
            subject,
            ChangeKind::Resized,
            [old, new].map(super::reflection::brackets),
            impact,
        );
    }
}

/// A name in quotes, or else what stands for it.
fn label(name: &str, nameless: impl FnOnce() -> String) -> String {
    if name.is_empty() { nameless() } else { format!("`{}`", glspv_linker::abridged(name)) }
}

/// Those of `numbers` that there are, such as `set 1, binding 2`.
fn numbers(numbers: &[(&str, Option<u32>)]) -> String {
    let present = numbers.iter().filter_map(|&(what, number)| Some(format!("{what} {}", number?)));
    let text = present.collect::<Vec<_>>().join(", ");
    if text.is_empty() { "no fixed place".to_owned() } else { text }
}

fn unless_zero(number: u32) -> Option<u32> {
    (number != 0).then_some(number)
}
