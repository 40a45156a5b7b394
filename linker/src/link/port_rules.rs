//! The rules for one input or output on its own.

use super::Linker;
use super::limits::User;
use super::parts::{Part, Port};
use crate::Stage;
use crate::diagnostic::{Code, Diagnostics};
use crate::ir::{Contains, Qualifiers};
use crate::target::Limit;

const LOCATED: &str = "user-defined inputs and outputs have a `Location` (OpenGL 4.6, 7.4.2)";

const NOT_INTERPOLATED: Qualifiers =
    Qualifiers::FLAT.union(Qualifiers::PER_VERTEX).union(Qualifiers::EXPLICIT_INTERPOLATION);

impl Linker<'_> {
    /// Checks what concerns a variable as a whole, and says whether its parts can be walked.
    #[inline]
    pub(super) fn check_port(&mut self, port: &Port<'_>) -> bool {
        let (global, stage) = (&port.global, port.global.stage);
        let mut refuse =
            |code, complaint: &str, rule| refuse(&mut self.errors, port, code, complaint, rule);
        let mut foreign = Contains::OPAQUE | Contains::ABSTRACT | Contains::RUNTIME_ARRAY;
        foreign.set(Contains::BOOL, !port.is_built_in);
        if global.types().facts(global.data.ty).contains.intersects(foreign) {
            let rule =
                "inputs and outputs hold integers and floating-point numbers (OpenGL 4.6, C.4)";
            return refuse(
                Code::InvalidType,
                "holds a `bool`, an opaque type or an unsized array",
                rule,
            );
        }
        if !port.is_built_in && stage.properties().limits.inputs.is_none() {
            let rule = "a compute shader has no user-defined inputs or outputs (OpenGL 4.6, 19.1)";
            return refuse(Code::Environment, "is not a built-in", rule);
        }
        let has_patches =
            || stage == if port.is_output { Stage::TessControl } else { Stage::TessEvaluation };
        if port.is_patch && !has_patches() && !port.is_built_in {
            let rule = "patches go from tessellation control to evaluation (OpenGL 4.6, C.4)";
            return refuse(Code::InvalidDecoration, "is decorated `Patch`", rule);
        }
        if global.data.placement.component.is_some_and(|first| first > 0) && port.has_members {
            let rule =
                "only scalars, vectors and arrays of them have a component (GLSL 4.60, 4.4.1)";
            return refuse(Code::InvalidDecoration, "is a struct with a `Component`", rule);
        }
        if !port.is_per_vertex {
            return true;
        }
        let rule = "this interface has an array element for each vertex (OpenGL 4.6, 7.4.1)";
        let Some(vertices) = port.vertices else {
            return refuse(Code::InvalidType, "is not an array", rule);
        };
        let state = &self.program.state;
        let expected = match stage {
            Stage::Geometry => state.geometry.map(|geometry| geometry.input.vertices()),
            _ => state.tess_control_output_vertices.filter(|_| port.is_output),
        };
        match expected.filter(|&expected| expected != vertices) {
            Some(expected) => {
                let complaint = format!("has {vertices} elements for {expected} vertices");
                refuse(Code::InvalidType, &complaint, rule)
            }
            None => true,
        }
    }

    /// Checks a user-defined part, and says whether it is sound.
    #[inline]
    pub(super) fn check_part(
        &mut self,
        port: &Port<'_>,
        part: &Part<'_>,
        has_location: bool,
    ) -> bool {
        let (stage, contains) = (port.global.stage, port.global.types().facts(part.ty).contains);
        let is_fragment_input = stage == Stage::Fragment && !port.is_output;
        let is_color = stage == Stage::Fragment && port.is_output;
        let (code, complaint, rule) = if port.is_built_in {
            (
                Code::BuiltIn,
                "mixes built-ins with other members",
                "a block of built-ins holds nothing else (OpenGL 4.6, 7.4.2)",
            )
        } else if !has_location {
            (Code::MissingDecoration, "has no `Location`", LOCATED)
        } else if part.qualifiers.contains(Qualifiers::PATCH) != port.is_patch {
            (
                Code::InvalidDecoration,
                "has `Patch` on only some of its members",
                "a block is either per patch or an array over the vertices (OpenGL 4.6, 7.4.1)",
            )
        } else if part.index().is_some_and(|index| index > 1 || !is_color) {
            (
                Code::InvalidDecoration,
                "has an invalid `Index`",
                "only a fragment output has an index, which is 0 or 1 (OpenGL 4.6, 15.2.3)",
            )
        } else if contains.contains(Contains::BITS_64) && is_color {
            (
                Code::InvalidType,
                "has 64-bit components",
                "fragment outputs are 32 bits wide (OpenGL 4.6, 15.2.3.1)",
            )
        } else if is_fragment_input
            & port.is_active
            & contains.intersects(Contains::INTEGER | Contains::BITS_64)
            & !part.qualifiers.intersects(NOT_INTERPOLATED)
        {
            (
                Code::MissingDecoration,
                "is not `Flat`",
                "integers and doubles cannot be interpolated (GLSL 4.60, 4.3.4)",
            )
        } else if part.qualifiers.intersects(Qualifiers::INTERPOLATION)
            && !is_fragment_input
            && !self.target.interpolation_on_any_varying
        {
            (
                Code::InvalidDecoration,
                "has an interpolation decoration",
                "on this target, only fragment inputs have one (OpenGL 4.6, C.4)",
            )
        } else {
            let stream = part.stream();
            return stream == 0 || self.check_stream(port, stream);
        };
        refuse(&mut self.errors, port, code, complaint, rule)
    }

    #[cold]
    fn check_stream(&mut self, port: &Port<'_>, stream: u8) -> bool {
        let global = port.global;
        if self.is_passthrough {
            let complaint = format!("is in stream {stream}");
            let rule = "a passthrough stage has only stream 0 (NV_geometry_shader_passthrough)";
            return refuse(&mut self.errors, port, Code::InvalidDecoration, &complaint, rule);
        }
        if global.stage == Stage::Geometry && port.is_output {
            let streams = u64::from(stream) + 1;
            return self.fits(User::variable(&global), streams, "streams", Limit::VertexStreams);
        }
        let complaint = format!("is in stream {stream}");
        let rule = "only geometry outputs have streams (OpenGL 4.6, 11.3.4.3)";
        refuse(&mut self.errors, port, Code::InvalidDecoration, &complaint, rule)
    }
}

/// Reports that `port` breaks `rule`, and gives `false`.
#[cold]
pub(super) fn refuse(
    errors: &mut Diagnostics,
    port: &Port<'_>,
    code: Code,
    complaint: &str,
    rule: &'static str,
) -> bool {
    errors.push(port.global.error(code, &port.noun(), complaint).rule(rule));
    false
}
