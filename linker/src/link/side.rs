//! The locations and components that one side of a stage takes: its inputs, or its outputs.

use super::Linker;
use super::limits::User;
use super::parts::{Part, Port};
use crate::Stage;
use crate::ceiling;
use crate::diagnostic::Code;
use crate::ir::{Qualifiers, Scalar, Shape};
use crate::target::Limit;
use smallvec::SmallVec;

/// One location.
#[derive(Clone, Copy, Default)]
struct Cell {
    /// For each component, one more than the index of its port, or 0.
    owners: [u32; 4],
    /// What everything at this location must share.
    kind: Option<(bool, u8, Qualifiers)>,
    is_active: bool,
}

#[derive(Default)]
pub(super) struct Side<'a> {
    place: Option<(Stage, bool)>,
    pub ports: SmallVec<[Port<'a>; 8]>,
    /// Two for each location: the second is for dual-source index 1.
    cells: SmallVec<[Cell; 16]>,
    /// Components in use for each vertex, and for each patch.
    pub components: [u64; 2],
    /// Clip and cull distances in use.
    pub distances: [u64; 2],
    pub built_in_blocks: u32,
    /// Whether these are the last outputs of a program that uses transform feedback.
    pub feeds_capture: bool,
    /// Whether another program may use these, so that all of them count (OpenGL 4.6, 7.4.1).
    pub faces_program: bool,
    /// The first location of each port that has an error, sorted. An input there needs no second one.
    pub refused: Vec<u64>,
    /// Vertex attributes in use, where a wide double counts twice.
    attributes: u64,
    is_dual_source: bool,
}

impl<'a> Side<'a> {
    #[inline]
    pub fn reset(&mut self, stage: Stage, outputs: bool) {
        self.place = Some((stage, outputs));
        self.ports.clear();
        self.cells.clear();
        self.refused.clear();
        (self.components, self.distances) = ([0; 2], [0; 2]);
        (self.built_in_blocks, self.attributes, self.is_dual_source) = (0, 0, false);
    }

    #[cold]
    pub fn refuse(&mut self, port: &Port<'_>) {
        self.refused.extend(port.positions().first().and_then(|position| position.0));
    }

    pub fn is_attributes(&self) -> bool {
        self.place == Some((Stage::Vertex, false))
    }

    pub fn is_colors(&self) -> bool {
        self.place == Some((Stage::Fragment, true))
    }

    /// The port that takes a component of a location.
    pub fn owner(&self, location: u32, component: u8) -> Option<&Port<'a>> {
        let cell = self.cells.get(location as usize * 2)?;
        self.ports.get(cell.owners.get(usize::from(component))?.checked_sub(1)? as usize)
    }

    /// The limit on locations, what it counts, and how many of those a location is.
    fn limit(&self) -> (Limit, &'static str, u64) {
        let limit = match self.place.unwrap_or((Stage::Vertex, false)) {
            (Stage::Vertex, false) => return (Limit::VertexAttribs, "attribute locations", 1),
            (Stage::Fragment, true) => return (Limit::DrawBuffers, "draw buffers", 1),
            (Stage::Vertex, true) => Limit::VertexOutputComponents,
            (Stage::TessControl, false) => Limit::TessControlInputComponents,
            (Stage::TessControl, true) => Limit::TessControlOutputComponents,
            (Stage::TessEvaluation, false) => Limit::TessEvaluationInputComponents,
            (Stage::TessEvaluation, true) => Limit::TessEvaluationOutputComponents,
            (Stage::Geometry, false) => Limit::GeometryInputComponents,
            (Stage::Geometry, true) => Limit::GeometryOutputComponents,
            (Stage::Fragment | Stage::Compute, _) => Limit::FragmentInputComponents,
        };
        (limit, "components, at 4 for each location up to its last", 4)
    }
}

impl<'a> Linker<'a> {
    /// Claims `count` values of `shape` for the newest port of `side`, and says whether that went well.
    #[inline(always)]
    pub(super) fn claim(
        &mut self,
        side: &mut Side<'a>,
        part: &Part<'_>,
        shape: Shape,
        location: u64,
        count: u32,
    ) -> bool {
        let owner = side.ports.len();
        let port = &side.ports[owner - 1];
        let is_active = port.global.usage.is_active() || side.faces_program;
        let first = u32::from(part.placement.component.unwrap_or(0));
        let width = u32::from(shape.rows) * shape.scalar.bytes().div_ceil(4);
        let splits_double = shape.scalar.bytes() == 8 && first % 2 == 1;
        if first > 0 && (first + width > 4 || splits_double || shape.is_matrix()) {
            let complaint = format!("is a `{shape}`, which cannot start at component {first}");
            let rule = "a scalar or vector with a component fits its location, and a double starts at 0 or 2 (GLSL 4.60, 4.4.1)";
            self.errors.push(
                port.global.error(Code::InvalidDecoration, &port.noun(), complaint).rule(rule),
            );
            return false;
        }
        // Unused attributes may alias, and cost nothing (OpenGL 4.6, 11.1.1).
        if !is_active && side.is_attributes() {
            return true;
        }
        let (per_value, per_column) = port.locations(shape);
        let end = location + u64::from(per_value) * u64::from(count);
        let (limit, what, scale) = side.limit();
        if !self.fits(User::Variable(port.global), end * scale, what, limit) {
            return false;
        }
        if let Err(fault) = ceiling::VARYING_LOCATIONS.check(end) {
            self.errors.push(fault.about(port.global.subject()));
            return false;
        }
        if is_active {
            let columns = u64::from(count) * u64::from(shape.columns);
            side.components[usize::from(port.is_patch)] += columns * u64::from(width);
            side.attributes += if width > 4 { columns } else { 0 };
        }
        let is_second_source = part.placement.index == Some(1);
        side.is_dual_source |= is_second_source && is_active;
        if side.cells.len() < end as usize * 2 {
            side.cells.resize(end as usize * 2, Cell::default());
        }
        let qualifiers = part.qualifiers & (Qualifiers::INTERPOLATION | Qualifiers::PATCH);
        let kind = (shape.scalar.is_float(), Scalar::bytes(shape.scalar) as u8, qualifiers);
        for step in 0..(end - location) as u32 {
            let at = location as usize + step as usize;
            let cell = &mut side.cells[at * 2 + usize::from(is_second_source)];
            let last =
                if per_column == 2 && step % 2 == 1 { width - 4 } else { (first + width).min(4) };
            let components = first as usize..last as usize;
            if let Some(shared) = cell.kind {
                let taken = cell.owners[components.clone()].iter().any(|&owner| owner != 0);
                if taken || shared != kind {
                    let rivals =
                        if taken { &cell.owners[components.clone()] } else { &cell.owners[..] };
                    let rival = rivals.iter().copied().max().unwrap_or(1) as usize;
                    let rival = &side.ports[rival - 1];
                    // piglit's tests capture structs that lie on other outputs, where no stage follows.
                    if !(side.feeds_capture && (port.has_members() || rival.has_members())) {
                        self.report_alias(port, rival, at, taken);
                        return false;
                    }
                }
            }
            cell.kind = Some(kind);
            cell.is_active |= is_active;
            cell.owners[components].fill(owner as u32);
        }
        true
    }

    #[cold]
    fn report_alias(&mut self, port: &Port<'_>, rival: &Port<'_>, location: usize, overlaps: bool) {
        self.errors.report(|| {
            let other = rival.global.label();
            let (complaint, rule) = match overlaps {
                true if port.global.stage == Stage::Vertex && !port.is_output() => (
                    format!("overlaps {other} at location {location}, and the code reads both"),
                    "a shader reads only one of the attributes that alias (OpenGL 4.6, 11.1.1)",
                ),
                true => (
                    format!("overlaps {other} at location {location}"),
                    "no two variables share a location, component and index (OpenGL 4.6, 7.4.1 and 15.2.3.1)",
                ),
                false => (
                    format!("shares location {location} with {other}, which is of another kind"),
                    "variables in one location share their numeric type, width, interpolation and `patch` (GLSL 4.60, 4.4.1)",
                ),
            };
            port.global.clash(rival.global, Code::LocationAlias, &port.noun(), complaint).rule(rule)
        });
    }

    #[inline]
    pub(super) fn check_side_totals(&mut self, side: &Side<'_>) {
        let Some((stage, outputs)) = side.place else { return };
        let (user, state) = (User::Stage(stage), &self.program.state);
        let (patch_size, geometry) = (state.tess_control_output_vertices, state.geometry);
        let occupied = || side.cells.iter().filter(|cell| cell.is_active).count() as u64;
        let [per_vertex, per_patch] = side.components;
        if side.distances != [0; 2] {
            let [clip, cull] = side.distances;
            self.fits(user, clip, "clip distances", Limit::ClipDistances);
            self.fits(user, cull, "cull distances", Limit::CullDistances);
            self.fits(
                user,
                clip + cull,
                "clip and cull distances",
                Limit::CombinedClipAndCullDistances,
            );
        }
        self.fits(user, per_patch, "per-patch components", Limit::TessPatchComponents);
        match (stage, outputs) {
            (Stage::Vertex, false) if side.attributes > 0 => {
                let what = "attributes, counting each `dvec3` and `dvec4` twice";
                self.fits(user, occupied() + side.attributes, what, Limit::VertexAttribs);
            }
            (Stage::TessControl, true) => {
                let vertices = u64::from(patch_size.unwrap_or(0));
                let total = per_vertex.saturating_mul(vertices).saturating_add(per_patch);
                self.fits(
                    user,
                    total,
                    "output components in all",
                    Limit::TessControlTotalOutputComponents,
                );
            }
            (Stage::Geometry, true) => {
                let total =
                    per_vertex.saturating_mul(geometry.map_or(0, |g| g.vertices_out).into());
                self.fits(
                    user,
                    total,
                    "output components in all",
                    Limit::GeometryTotalOutputComponents,
                );
            }
            (Stage::Fragment, true) => {
                self.totals[stage as usize].color_outputs = occupied();
                if side.is_dual_source {
                    let what = "draw buffers with dual-source blending";
                    let last = side.cells.iter().rposition(|cell| cell.is_active).unwrap_or(0);
                    self.fits(user, last as u64 / 2 + 1, what, Limit::DualSourceDrawBuffers);
                }
            }
            _ => {}
        }
    }
}
