//! The report for people.

mod blocks;
mod byte_map;
pub mod reflection;
mod resources;
mod state;
pub mod table;
mod varyings;

use crate::load::Loaded;
use crate::output::GOOD;
use glspv::query::StagePair;
use glspv::{Pipeline, Program, Stages};
use std::io::{self, Write};

/// Describes `program`, which was linked from `stages`, with or without their `names`.
pub fn write(
    out: &mut dyn Write,
    program: &Program,
    between_stages: &[StagePair],
    stages: &[Loaded],
    names: bool,
) -> io::Result<()> {
    let separable = if program.is_separable() { " (separable)" } else { "" };
    writeln!(out, "{GOOD}linked{GOOD:#} {}{separable}", stage_list(program.stages()))?;
    blocks::write(out, program, stages, names)?;
    resources::write(out, program, between_stages)?;
    state::write(out, program.state())
}

/// Describes a pipeline whose programs fit together.
pub fn write_pipeline(out: &mut dyn Write, pipeline: &Pipeline) -> io::Result<()> {
    let programs: Vec<_> = pipeline.programs.iter().copied().map(stage_list).collect();
    writeln!(out, "{GOOD}valid{GOOD:#} {}", programs.join(" | "))?;
    varyings::write(out, &pipeline.varyings)
}

fn stage_list(stages: Stages) -> String {
    stages.iter().map(|stage| stage.name()).collect::<Vec<_>>().join(" + ")
}
