//! Measures how glspv's time and memory grow, and holds each ratio against its bound.

#[path = "../../../../tests/hostile/materials.rs"]
mod materials;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../../../tests/hostile/modules.rs"]
mod modules;

#[path = "../../../../tests/hostile/shapes.rs"]
mod costly_shapes;

mod commands;
mod cost;
mod growth;
mod queries;
mod shapes;
mod steps;
mod table;

use clap::Parser;
use glspv_benches::inputs::Inputs;
use std::path::PathBuf;

/// Measures how glspv's time and memory grow. The rows about files take the .spv and .shader_test
/// files under each DIR, and the shaders in benches/shaders.
#[derive(Parser)]
struct Arguments {
    #[arg(value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Measure only the rows whose names hold all of these words, such as "ifs translate", "footprint",
    /// "query", "command" or "costly". Repeat it to pick more rows
    #[arg(short, long, value_name = "WORDS")]
    filter: Vec<String>,
}

fn main() -> anyhow::Result<()> {
    let arguments = Arguments::parse();
    let inputs = Inputs::gather(&arguments.folders)?;
    let mut table = table::Table::new(arguments.filter);
    growth::shapes(&mut table)?;
    growth::material_shaders(&mut table)?;
    growth::id_bounds(&mut table)?;
    growth::footprints(&mut table)?;
    queries::queries(&mut table)?;
    queries::specializing(&mut table, &inputs.link)?;
    commands::commands(&mut table)?;
    commands::costly(&mut table)?;
    table.finish();
    Ok(())
}
