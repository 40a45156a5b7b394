//! Whether the tessellation and geometry stages of a pipeline agree on their primitives.

use crate::Stage;
use crate::diagnostic::Code;
use crate::link::Linker;
use crate::link::stages::DOMAINS;
use crate::query::Primitive;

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

impl Linker<'_> {
    pub(super) fn check_primitives(&mut self) {
        let Some(tessellation) = self.program.state.tessellation else { return };
        let (control, evaluation) = (Stage::TessControl, Stage::TessEvaluation);
        let mut refuse = |stage, message: String, rule| {
            self.errors.push(Code::StageMode.error(message).in_stage(stage).rule(rule));
        };
        let entry = self.stages.iter().map(|it| it.entry).find(|entry| entry.stage == control);
        let declared = DOMAINS.iter().find(|(mode, _)| entry.is_some_and(|it| it.has_mode(*mode)));
        if let Some(&(_, other)) = declared.filter(|domain| domain.1 != tessellation.primitive) {
            let (ours, theirs) = (qualifier(tessellation.primitive), qualifier(other));
            let message = format!(
                "the {evaluation} stage declares `{ours}`, but the {control} stage `{theirs}`"
            );
            let rule = "the tessellation stages declare one primitive mode (OpenGL 4.6, C.4)";
            refuse(evaluation, message, rule);
        }
        let made = match tessellation.primitive {
            _ if tessellation.point_mode => Primitive::Points,
            Primitive::Isolines => Primitive::Lines,
            _ => Primitive::Triangles,
        };
        if let Some(geometry) = self.program.state.geometry.filter(|it| it.input != made) {
            let (taken, made) = (qualifier(geometry.input), qualifier(made));
            let message = format!(
                "the geometry stage takes `{taken}`, but the {evaluation} stage makes `{made}`"
            );
            let rule = "a geometry stage takes the primitives that reach it (OpenGL 4.6, 11.3.1)";
            refuse(Stage::Geometry, message, rule);
        }
    }
}
