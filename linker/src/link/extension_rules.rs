//! The rules for the decorations and built-ins of vendors' extensions (ARB_spirv_extensions).

use super::Linker;
use super::parts::{Part, Port};
use super::port_rules::refuse;
use crate::Stage;
use crate::diagnostic::Code;
use crate::ir::{BuiltIn, ExecutionMode, Qualifiers};
use crate::query::{Direction, InterfaceSlot, Primitive};

const OF_EXTENSIONS: Qualifiers = Qualifiers::PASSTHROUGH
    .union(Qualifiers::OVERRIDE_COVERAGE)
    .union(Qualifiers::VIEWPORT_RELATIVE)
    .union(Qualifiers::PER_VERTEX)
    .union(Qualifiers::EXPLICIT_INTERPOLATION);

/// A decoration that a part may have, whether it would be in its place there, and the rule for that.
struct Decoration {
    name: &'static str,
    is_present: bool,
    is_in_place: bool,
    rule: &'static str,
}

impl<'a> Linker<'a> {
    /// Says whether each such decoration of `part` is in its place.
    #[inline]
    pub(super) fn check_extensions(&mut self, port: &Port<'_>, part: &Part<'_>) -> bool {
        !part.qualifiers.intersects(OF_EXTENSIONS) && part.placement.secondary_view_offset.is_none()
            || self.check_decorations(port, part)
    }

    #[cold]
    fn check_decorations(&mut self, port: &Port<'_>, part: &Part<'_>) -> bool {
        let (stage, has) = (port.global.stage, |flag| part.qualifiers.contains(flag));
        let writes = |built_in| port.is_output && part.placement.built_in == Some(built_in);
        let is_layer = writes(BuiltIn::Layer) && stage.properties().can_feed_rasterizer;
        let is_fragment_input = stage == Stage::Fragment && !port.is_output;
        // Compilers repeat it on the output, as they do `Flat`.
        let is_tolerated = self.target.interpolation_on_any_varying
            && port.is_output
            && stage.properties().can_feed_rasterizer;
        let decorations = [
            Decoration {
                name: "PassthroughNV",
                is_present: has(Qualifiers::PASSTHROUGH),
                is_in_place: stage == Stage::Geometry && port.is_passthrough,
                rule: "only per-vertex geometry inputs are passed through (NV_geometry_shader_passthrough)",
            },
            Decoration {
                name: "OverrideCoverageNV",
                is_present: has(Qualifiers::OVERRIDE_COVERAGE),
                is_in_place: writes(BuiltIn::SampleMask),
                rule: "only the output `SampleMask` overrides coverage (NV_sample_mask_override_coverage)",
            },
            Decoration {
                name: "ViewportRelativeNV",
                is_present: has(Qualifiers::VIEWPORT_RELATIVE),
                is_in_place: is_layer,
                rule: "only the output `Layer` is relative to the viewport (ARB_spirv_extensions)",
            },
            Decoration {
                name: "SecondaryViewportRelativeNV",
                is_present: part.placement.secondary_view_offset.is_some(),
                is_in_place: is_layer,
                rule: "only the output `Layer` has an offset for the second view (NV_stereo_view_rendering)",
            },
            Decoration {
                name: "PerVertexKHR",
                is_present: has(Qualifiers::PER_VERTEX),
                is_in_place: is_fragment_input && port.is_per_vertex,
                rule: "only a whole fragment input is read per vertex (NV_fragment_shader_barycentric)",
            },
            Decoration {
                name: "ExplicitInterpAMD",
                is_present: has(Qualifiers::EXPLICIT_INTERPOLATION),
                is_in_place: is_fragment_input || is_tolerated,
                rule: "only a fragment input is interpolated explicitly (ARB_spirv_extensions)",
            },
        ];
        for decoration in decorations.iter().filter(|decoration| decoration.is_present) {
            if !decoration.is_in_place {
                let complaint = format!("is decorated `{}`", decoration.name);
                let errors = &mut self.errors;
                return refuse(errors, port, Code::InvalidDecoration, &complaint, decoration.rule);
            }
        }
        !has(Qualifiers::PASSTHROUGH) || port.is_output || self.check_passthrough_stage(port)
    }

    /// Says whether the geometry stage can do without emitting vertices itself.
    fn check_passthrough_stage(&mut self, input: &Port<'_>) -> bool {
        let Some(geometry) = self.program.state.geometry else { return true };
        let mut stages = self.stages.iter().filter(|stage| stage.entry.stage == Stage::Geometry);
        let obstacle = if geometry.invocations > 1 {
            "has several invocations"
        } else if matches!(
            geometry.input,
            Primitive::LinesAdjacency | Primitive::TrianglesAdjacency
        ) {
            "takes adjacent vertices"
        } else if stages.any(|stage| stage.entry.has_mode(ExecutionMode::Xfb)) {
            "uses transform feedback"
        } else {
            return true;
        };
        let complaint = format!("is passed through, but its stage {obstacle}");
        let rule = "such a stage runs once, on points, lines or triangles, and captures nothing (NV_geometry_shader_passthrough)";
        refuse(&mut self.errors, input, Code::StageMode, &complaint, rule)
    }

    /// Holds the viewport built-ins among `outputs` to one another, and to earlier stages'.
    #[cold]
    pub(super) fn check_viewport_outputs(&mut self, outputs: &[Port<'a>]) {
        use BuiltIn::{Layer, ViewportIndex, ViewportMaskNV};
        let slots = &self.program.slot_map.slots;
        let is_written = |slot: &InterfaceSlot, built_in| {
            slot.direction == Direction::Output && slot.is_active && slot.built_in == Some(built_in)
        };
        let find = |built_in| {
            outputs.iter().find_map(|port| {
                Some((port, slots[port.slots()].iter().find(|slot| is_written(slot, built_in))?))
            })
        };
        let viewport = find(ViewportMaskNV).or(find(ViewportIndex));
        let writes_both = [ViewportIndex, ViewportMaskNV]
            .into_iter()
            .all(|built_in| slots.iter().any(|slot| is_written(slot, built_in)));
        match (viewport, find(Layer)) {
            (Some((port, _)), _) if writes_both => {
                let complaint = "makes the program write both `ViewportIndex` and `ViewportMaskNV`";
                let rule = "the stages of a program use one or the other (ARB_spirv_extensions)";
                refuse(&mut self.errors, port, Code::BuiltIn, complaint, rule);
            }
            (None, Some((port, layer)))
                if layer.qualifiers.contains(Qualifiers::VIEWPORT_RELATIVE) =>
            {
                let complaint = "is relative to a viewport that the stage does not write";
                let rule = "`ViewportRelativeNV` needs `ViewportIndex` or `ViewportMaskNV` (ARB_spirv_extensions)";
                refuse(&mut self.errors, port, Code::BuiltIn, complaint, rule);
            }
            _ => {}
        }
    }
}
