//! A generator of GLSL programs that give nothing a location or a binding.
//!
//! Each stage hashes every component that it reads into `sum`, and derives all that it writes from
//! that. So one value in the wrong place changes the pixels.

mod resources;
mod varyings;

pub use resources::{Kind, Resource};

use crate::property::Choices;
use glspv::Stage;
use glspv::ir::Shape;
use std::fmt;

/// A declaration, and the statements that read or write it.
#[derive(Clone, Default)]
struct Item {
    declaration: String,
    reads: String,
    writes: String,
}

pub struct Unnumbered {
    pub sources: Vec<(Stage, String)>,
    /// Those that some stage reads.
    pub resources: Vec<Resource>,
    /// If set, the varyings between any two stages fit into this many locations once packed.
    pub room: Option<u32>,
}

impl Unnumbered {
    pub fn random(choices: &mut Choices) -> Unnumbered {
        use Stage::*;
        let both = &[TessControl, TessEvaluation];
        let tessellation = choices.pick(&[&[][..], &[], &[TessEvaluation], both, both]);
        let geometry = choices.pick(&[&[][..], &[Geometry]]);
        let stages = [&[Vertex], tessellation, geometry, &[Fragment]].concat();
        let room = choices.one_in(3).then(|| choices.range(3..=6));

        let mut items = vec![Vec::new(); stages.len()];
        let resources = resources::add(choices, &mut items);
        varyings::add(choices, &stages, room, &mut items);
        let sources = stages.into_iter().zip(items).map(|(stage, mut items)| {
            choices.shuffle(&mut items);
            let declarations: String = items.iter().map(|item| &*item.declaration).collect();
            // The compiler numbers in the order of first use.
            choices.shuffle(&mut items);
            (stage, source(stage, &declarations, &items))
        });
        Unnumbered { sources: sources.collect(), resources, room }
    }
}

impl fmt::Display for Unnumbered {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "// room: {:?}", self.room)?;
        self.sources.iter().try_for_each(|(stage, source)| write!(f, "// {stage}\n{source}"))
    }
}

/// Each scalar of `value`, as an expression.
fn components(value: &str, shape: Shape) -> Vec<String> {
    let cells = (0..shape.columns).flat_map(|column| (0..shape.rows).map(move |row| (column, row)));
    let spell = |(column, row)| match (shape.columns, shape.rows) {
        (1, 1) => value.to_owned(),
        (1, _) => format!("{value}[{row}]"),
        _ => format!("{value}[{column}][{row}]"),
    };
    cells.map(spell).collect()
}

/// Statements that hash `values` into `sum`. They are whole numbers, but for interpolation's error.
fn hash(values: &[(String, Shape)]) -> String {
    let scalars = values.iter().flat_map(|(value, shape)| components(value, *shape));
    scalars.map(|scalar| format!("sum = sum * 31u + uint(float({scalar}) + 0.5);\n")).collect()
}

/// Three points reach the fragment stage, each in its own pixel of a row of four.
fn source(stage: Stage, declarations: &str, items: &[Item]) -> String {
    let (layout, start, end) = match stage {
        Stage::Vertex => (
            "",
            "gl_VertexID",
            "gl_Position = vec4(0.5 * gl_VertexID - 0.75, 0, 0, 1); gl_PointSize = 1;",
        ),
        Stage::TessControl => (
            "layout(vertices = 3) out;",
            "gl_InvocationID",
            "gl_TessLevelOuter = float[](1, 1, 1, 1); gl_TessLevelInner = float[](1, 1);",
        ),
        Stage::TessEvaluation => (
            "layout(triangles, point_mode) in;",
            "gl_TessCoord.x + 2 * gl_TessCoord.y",
            "gl_Position = vec4(0.5 * gl_TessCoord.x + gl_TessCoord.y - 0.75, 0, 0, 1); gl_PointSize = 1;",
        ),
        Stage::Geometry => (
            "layout(points) in; layout(points, max_vertices = 1) out;",
            "0",
            "gl_Position = gl_in[0].gl_Position; gl_PointSize = 1; EmitVertex();",
        ),
        _ => ("out vec4 color;", "0", "color = vec4(sum & 0xFFFFu, sum >> 16, 0, 1);"),
    };
    let (reads, writes): (String, String) =
        items.iter().map(|item| (&*item.reads, &*item.writes)).unzip();
    format!(
        "#version 450\n{layout}\n{declarations}void main() {{\nuint sum = uint({start});\n{reads}{writes}{end}\n}}\n"
    )
}
