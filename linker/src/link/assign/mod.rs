//! Numbering a program's resources and varyings by name, as GLSL's linker does.
//!
//! SPIR-V links by number, and a compiler that sees one stage numbers it from 0. This decides which
//! numbers must change, and changes no others. Writing them into modules is the caller's job.

mod declarations;
mod pins;
mod resources;
mod varyings;

pub use pins::{Pin, Pins};

use super::Global;
use crate::Stage;
use crate::diagnostic::{Code, Diagnostics, Fault};
use crate::ir::{Handle, Interface, Use};
use crate::target::Target;
use serde::Serialize;
use std::ops::Range;

/// A decoration that holds one of GL's numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Number {
    /// Of a loose uniform, an input or an output.
    Location,
    /// Of an input or output.
    Component,
    /// Of a block, a sampler, an image or an atomic counter.
    Binding,
    /// Of an atomic counter, in bytes.
    Offset,
}

/// One number that changes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Move {
    /// The stage that declares the variable.
    pub stage: Stage,
    /// What it is, such as "uniform block" or "output".
    pub kind: &'static str,
    /// The name of the variable, or of its block.
    pub name: String,
    /// The index of the member that has the number, if the variable itself does not.
    pub member: Option<u32>,
    /// Which of its numbers changes.
    pub number: Number,
    /// `None` if the module gave it none.
    pub from: Option<u32>,
    /// The new number.
    pub to: u32,
    /// Where the original module declares the variable, in words from its start.
    pub word_offset: u32,
}

/// What must change in a group of programs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Plan {
    /// For each program, in pipeline order.
    pub moves: Vec<Vec<Move>>,
    /// The given pins, and the number of every other resource.
    pub pins: Pins,
    /// For each program, the moves that are a guess.
    pub warnings: Vec<Diagnostics>,
}

/// Decides the numbers of `programs`, in all of which a resource's name gets one number.
/// Each program is its stages, in pipeline order.
pub fn plan(
    programs: &[Vec<Interface<'_>>],
    target: &Target,
    pins: &Pins,
) -> Result<Plan, Diagnostics> {
    let mut planner = Planner {
        target,
        plan: Plan {
            moves: vec![Vec::new(); programs.len()],
            pins: pins.clone(),
            warnings: vec![Diagnostics::default(); programs.len()],
        },
        errors: Diagnostics::default(),
    };
    let uses: Vec<Vec<_>> =
        programs.iter().map(|stages| stages.iter().map(uses_of_all).collect()).collect();
    let mut declared = Vec::new();
    for (program, stages) in programs.iter().enumerate() {
        for (stage, uses) in stages.iter().zip(&uses[program]) {
            declared.push((program, uses.iter().map(|usage| Global::new(stage, usage)).collect()));
        }
        planner.number_varyings(program, stages)?;
    }
    planner.number_resources(&declared)?;
    planner.plan.moves.iter_mut().for_each(|moves| moves.sort_by_key(|moved| moved.stage));
    planner.errors.or_ok(planner.plan)
}

/// A use for each variable of the module, since an unused uniform still takes its locations.
fn uses_of_all(stage: &Interface<'_>) -> Vec<Use> {
    let mut uses: Vec<_> = stage.declarations.variables.handles().map(Use::unused).collect();
    for usage in &stage.entry.uses {
        uses[usage.variable.index()] = *usage;
    }
    uses
}

struct Planner<'t> {
    target: &'t Target,
    plan: Plan,
    errors: Diagnostics,
}

/// One decoration of a variable or of its member, with the number that it has now.
#[derive(Clone, Copy)]
struct Decorated<'g, 'a> {
    global: &'g Global<'a>,
    member: Option<u32>,
    number: Number,
    now: Option<u32>,
}

impl Planner<'_> {
    /// Notes a move, unless the number is `to` already.
    fn set(&mut self, program: usize, decorated: Decorated<'_, '_>, to: u32) {
        let Decorated { global, member, number, now } = decorated;
        if now != Some(to) {
            self.plan.moves[program].push(Move {
                stage: global.stage,
                kind: global.kind(),
                name: crate::text::abridged(global.linked_name()).to_string(),
                member,
                number,
                from: now,
                to,
                word_offset: global.data.word_offset,
            });
        }
    }

    fn report_unnamed(&mut self, global: &Global<'_>) {
        self.errors.report(|| {
            let mut fault =
                global.error(Code::NoNames, &global.noun(), "has no name to be numbered by");
            fault.advice =
                Some("keep the module's names: compile without -g0, and do not strip it");
            fault
        });
    }

    fn report_two_types(&mut self, earlier: &Global<'_>, later: &Global<'_>) {
        self.errors.report(|| two_types(earlier, later));
    }
}

fn two_types(earlier: &Global<'_>, later: &Global<'_>) -> Fault {
    let complaint =
        format!("has another type or other members than the {} of that name", earlier.noun());
    let rule = "declarations of one name have one type, layout and list of members (GLSL 4.60, 4.3.4, 4.3.5 and 4.3.9)";
    later.clash(*earlier, Code::NameType, &later.noun(), complaint).rule(rule)
}

/// Where the gapless run from 0 of one stage's `numbers` ends. A compiler's own numbers lie in
/// that run, so any beyond it was written in the source.
fn end_of_automatic(numbers: impl Iterator<Item = Range<u64>>) -> u64 {
    let mut numbers: Vec<_> = numbers.collect();
    numbers.sort_unstable_by_key(|range| range.start);
    numbers.iter().fold(0, |end, range| if range.start <= end { end.max(range.end) } else { end })
}
