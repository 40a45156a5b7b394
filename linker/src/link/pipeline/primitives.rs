//! Whether the tessellation and geometry stages of a pipeline agree on their primitives.

use super::joint_state;
use crate::Stage;
use crate::diagnostic::{Code, Diagnostics};
use crate::link::Linker;
use crate::link::stages::DOMAINS;
use crate::query::{Primitive, Program};

/// The primitive as a `layout` qualifier spells it.
fn qualifier(primitive: Primitive) -> &'static str {
    match primitive {
        Primitive::Points => "points",
        Primitive::Lines => "lines",
        Primitive::LineStrip => "line_strip",
        Primitive::Triangles => "triangles",
        Primitive::TriangleStrip => "triangle_strip",
        Primitive::Quads => "quads",
        Primitive::LinesAdjacency => "lines_adjacency",
        Primitive::TrianglesAdjacency => "triangles_adjacency",
        Primitive::Isolines => "isolines",
    }
}

/// Succeeds if the stages of `programs` pass on primitives that the next one takes.
///
/// No link asks for this, and no dispatch, but every draw does. It is part of
/// [`check_pipeline`](super::check_pipeline), and also takes a program that is not separable.
pub fn check_primitive_flow(programs: &[&Program]) -> Result<(), Diagnostics> {
    let (control, evaluation) = (Stage::TessControl, Stage::TessEvaluation);
    let state = joint_state(programs);
    let Some(tessellation) = state.tessellation else {
        if !programs.iter().any(|program| program.stages().contains(control)) {
            return Ok(());
        }
        let rule = "patches cannot be drawn without an evaluation stage (OpenGL 4.6, 11.2)";
        let message = format!("the pipeline has a {control} stage but no {evaluation} stage");
        return Err(Code::StageCombination.error(message).in_stage(control).rule(rule).into());
    };
    let made = match tessellation.primitive {
        _ if tessellation.point_mode => Primitive::Points,
        Primitive::Isolines => Primitive::Lines,
        _ => Primitive::Triangles,
    };
    let Some(geometry) = state.geometry.filter(|it| it.input != made) else { return Ok(()) };
    let (taken, made) = (qualifier(geometry.input), qualifier(made));
    let message =
        format!("the geometry stage takes `{taken}`, but the {evaluation} stage makes `{made}`");
    let rule = "a geometry stage takes the primitives that reach it (OpenGL 4.6, 11.3.1)";
    Err(Code::StageMode.error(message).in_stage(Stage::Geometry).rule(rule).into())
}

impl Linker<'_> {
    /// A link compares the tessellation stages of one program. These can be of two.
    pub(super) fn compare_domains(&mut self) {
        let Some(tessellation) = self.program.state.tessellation else { return };
        let (control, evaluation) = (Stage::TessControl, Stage::TessEvaluation);
        let entry = self.stages.iter().map(|it| it.entry).find(|entry| entry.stage == control);
        let declared = DOMAINS.iter().find(|(mode, _)| entry.is_some_and(|it| it.has_mode(*mode)));
        if let Some(&(_, other)) = declared.filter(|domain| domain.1 != tessellation.primitive) {
            let (ours, theirs) = (qualifier(tessellation.primitive), qualifier(other));
            let message = format!(
                "the {evaluation} stage declares `{ours}`, but the {control} stage `{theirs}`"
            );
            let rule = "the tessellation stages declare one primitive mode (OpenGL 4.6, C.4)";
            self.errors.push(Code::StageMode.error(message).in_stage(evaluation).rule(rule));
        }
    }
}
