//! The report for people.

mod blocks;
mod byte_map;
mod resources;
mod state;
pub mod table;

use crate::load::Loaded;
use crate::output::GOOD;
use glspv::{Program, Stages};
use std::io::{self, Write};

/// Describes `program`, which was linked from `stages`, with or without their `names`.
pub fn write(
    out: &mut dyn Write,
    program: &Program,
    stages: &[Loaded],
    names: bool,
) -> io::Result<()> {
    let separable = if program.is_separable() { " (separable)" } else { "" };
    writeln!(out, "{GOOD}linked{GOOD:#} {}{separable}", stage_list(program.stages()))?;
    blocks::write(out, program, stages, names)?;
    resources::write(out, program)?;
    state::write(out, program.state())
}

fn stage_list(stages: Stages) -> String {
    stages.iter().map(|stage| stage.name()).collect::<Vec<_>>().join(" + ")
}
