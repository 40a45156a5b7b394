//! A generator of GLSL programs whose stages match, and of mismatches to put into them.

pub mod numbers;
mod resources;
mod varyings;

use crate::property::Choices;
use glspv::{Code, Stage};
use numbers::Number;
use std::fmt;

/// A declaration, and statements that make it active.
#[derive(Clone, Default)]
struct Item {
    declaration: String,
    code: String,
}

/// A replacement for one item that makes the program invalid.
#[derive(Clone)]
pub struct Mismatch {
    pub kind: &'static str,
    /// The error that it must cause.
    pub code: Code,
    /// An index into the program's stages.
    pub shader: usize,
    index: usize,
    item: Item,
}

pub struct Pipeline {
    pub stages: Vec<Stage>,
    pub separable: bool,
    /// For each stage, its inputs and then its outputs, in the order in which its code uses them.
    pub numbers: Vec<Vec<Number>>,
    /// For each stage, what it reads, then what it writes.
    items: Vec<Vec<Item>>,
    mismatches: Vec<Mismatch>,
}

impl Pipeline {
    pub fn random(choices: &mut Choices) -> Pipeline {
        Pipeline::new(choices, false)
    }

    /// One that captures every output that fits, also those that Mesa cannot.
    pub fn capturing(choices: &mut Choices) -> Pipeline {
        Pipeline::new(choices, true)
    }

    fn new(choices: &mut Choices, captures_all: bool) -> Pipeline {
        use Stage::*;
        let tessellation = choices.pick(&[
            &[][..],
            &[TessEvaluation],
            &[TessControl, TessEvaluation],
            &[TessControl, TessEvaluation],
        ]);
        let geometry = choices.pick(&[&[][..], &[Geometry]]);
        let mut stages = [&[Vertex], tessellation, geometry, &[Fragment]].concat();
        // A part of a pipeline shows its inner interfaces to the queries.
        let separable = choices.one_in(3);
        if separable {
            let first = choices.index(stages.len() - 1);
            stages = stages[first..first + 2 + choices.index(stages.len() - first - 1)].to_vec();
        }
        let (items, numbers) = (vec![Vec::new(); stages.len()], vec![Vec::new(); stages.len()]);
        let mut pipeline = Pipeline { stages, separable, numbers, items, mismatches: Vec::new() };
        pipeline.add_resources(choices);
        pipeline.add_varyings(choices, captures_all);
        pipeline
    }

    /// Offers `item` as a mismatch in place of the last that `shader` was given.
    fn offer(&mut self, shader: usize, kind: &'static str, code: Code, item: Item) {
        let index = self.items[shader].len() - 1;
        self.mismatches.push(Mismatch { kind, code, shader, index, item });
    }

    /// Each kind that the program has room for is as likely as any other.
    pub fn mismatch(&self, choices: &mut Choices) -> Mismatch {
        let mut mismatches = self.mismatches.clone();
        mismatches.sort_by_key(|mismatch| mismatch.kind);
        let kinds: Vec<_> = mismatches.chunk_by(|a, b| a.kind == b.kind).collect();
        let kind = choices.pick(&kinds);
        choices.pick(kind)
    }

    pub fn sources(&self) -> Vec<(Stage, String)> {
        self.stages
            .iter()
            .zip(&self.items)
            .map(|(&stage, items)| (stage, source(stage, items)))
            .collect()
    }

    pub fn source_with(&self, mismatch: &Mismatch) -> String {
        let mut items = self.items[mismatch.shader].clone();
        items[mismatch.index] = mismatch.item.clone();
        source(self.stages[mismatch.shader], &items)
    }
}

impl fmt::Display for Pipeline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.sources().iter().try_for_each(|(stage, source)| {
            writeln!(f, "// {stage}, separable: {}\n{source}", self.separable)
        })
    }
}

fn source(stage: Stage, items: &[Item]) -> String {
    let (layout, start, end) = match stage {
        Stage::Vertex => ("", "gl_VertexID + gl_InstanceID", "gl_Position = vec4(sum);"),
        Stage::TessControl => (
            "layout(vertices = 3) out;",
            "gl_in[0].gl_Position.x",
            "gl_out[gl_InvocationID].gl_Position = vec4(sum); gl_TessLevelOuter[0] = sum;",
        ),
        Stage::TessEvaluation => (
            "layout(triangles, fractional_odd_spacing, cw) in;",
            "gl_in[0].gl_Position.x + gl_TessCoord.x",
            "gl_Position = vec4(sum);",
        ),
        Stage::Geometry => (
            "layout(triangles, invocations = 2) in; layout(points, max_vertices = 1) out;",
            "gl_in[0].gl_Position.x",
            "gl_Position = vec4(sum); EmitVertex();",
        ),
        _ => ("", "gl_FragCoord.x", "gl_FragDepth = sum;"),
    };
    let position = "gl_PerVertex { vec4 gl_Position; }";
    let built_ins = match stage {
        Stage::Vertex => format!("out {position};"),
        Stage::TessControl => format!("in {position} gl_in[];\nout {position} gl_out[];"),
        Stage::Fragment => String::new(),
        _ => format!("in {position} gl_in[];\nout {position};"),
    };
    let (declarations, code): (String, String) =
        items.iter().map(|item| (item.declaration.as_str(), item.code.as_str())).unzip();
    format!(
        "#version 450\n{layout}\n{built_ins}\n{declarations}void main() {{\nfloat sum = {start};\n{code}{end}\n}}\n"
    )
}
