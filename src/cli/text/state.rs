//! What the stages' execution modes declare.

use super::table::Table;
use glspv::Stage;
use glspv::query::StageState;
use std::fmt::Debug;
use std::io::{self, Write};

pub fn write(out: &mut dyn Write, state: &StageState) -> io::Result<()> {
    let mut table = Table::new(["stage", "declares"]);
    let mut add = |stage: Stage, text: String| table.push([stage.to_string(), text]);
    if let Some(vertices) = state.tess_control_output_vertices {
        add(Stage::TessControl, format!("{vertices} vertices in a patch"));
    }
    if let Some(modes) = state.tessellation {
        let order = if modes.clockwise { "clockwise" } else { "counter-clockwise" };
        let (primitive, spacing) = (words(modes.primitive), words(modes.spacing));
        let points = flags([(modes.point_mode, "point mode")]);
        add(Stage::TessEvaluation, format!("{primitive}, {spacing} spacing, {order}{points}"));
    }
    if let Some(modes) = state.geometry {
        let (input, output) = (words(modes.input), words(modes.output));
        let counts =
            format!("max vertices {}, invocations {}", modes.vertices_out, modes.invocations);
        add(Stage::Geometry, format!("{input} in, {output} out, {counts}"));
    }
    if let Some(modes) = state.fragment {
        let origin = if modes.origin_upper_left { "upper" } else { "lower" };
        let depth = modes.depth.map(|depth| format!(", writes depth ({})", words(depth)));
        let flags = flags([
            (modes.pixel_center_integer, "integer pixel centres"),
            (modes.early_fragment_tests, "early fragment tests"),
            (modes.post_depth_coverage, "post-depth coverage"),
        ]);
        add(Stage::Fragment, format!("origin {origin} left{flags}{}", depth.unwrap_or_default()));
    }
    if let Some(modes) = state.compute {
        let ([x, y, z], shared) = (modes.work_group_size, modes.shared_memory_size);
        add(Stage::Compute, format!("work group {x} x {y} x {z}, {shared} bytes of shared memory"));
    }
    table.write(out, "stage state")
}

fn flags<const N: usize>(flags: [(bool, &str); N]) -> String {
    flags.iter().filter(|flag| flag.0).flat_map(|flag| [", ", flag.1]).collect()
}

/// `LineStrip` as "line strip".
fn words(variant: impl Debug) -> String {
    let spaced = |letter: char| {
        letter.is_uppercase().then_some(' ').into_iter().chain(letter.to_lowercase())
    };
    format!("{variant:?}").chars().flat_map(spaced).skip(1).collect()
}
