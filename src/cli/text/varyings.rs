//! The varyings between stages, a table for each pair.

use super::resources::{declaration, optional};
use super::table::Table;
use glspv::query::{Endpoint, StagePair};
use std::io::{self, Write};

/// Writes each output beside the input that it feeds.
pub fn write(out: &mut dyn Write, pairs: &[StagePair]) -> io::Result<()> {
    for pair in pairs {
        let mut table = Table::new([">location", ">component", "output", "input"]);
        for connection in &pair.outputs {
            let patch = if connection.is_per_patch { "patch " } else { "" };
            let spell = |side: &Endpoint| {
                patch.to_owned() + &declaration(side.ty, &side.name, side.array_size)
            };
            table.push([
                connection.location.to_string(),
                optional(Some(connection.component).filter(|&component| component > 0)),
                spell(&connection.output),
                connection.input.as_ref().map_or_else(|| "(not read)".to_owned(), spell),
            ]);
        }
        table.write(out, &format!("varyings from {} to {}", pair.from, pair.to))?;
    }
    Ok(())
}
