//! Which of a stage's inputs, or of its outputs, takes each location and component.

use super::Linker;
use super::limits::User;
use super::parts::{Part, Port};
use super::port_rules::refuse;
use crate::Stage;
use crate::ceiling;
use crate::diagnostic::Code;
use crate::ir::{Qualifiers, Shape};
use crate::target::Limit;
use smallvec::SmallVec;
use std::hint::select_unpredictable;
use std::ops::Range;

/// One location.
#[derive(Clone, Copy, Default)]
struct Cell {
    /// For each component, one more than the index of its port, or 0.
    owners: [u32; 4],
    /// What everything at this location must share; 0 if nothing is here.
    kind: u32,
    is_active: bool,
}

/// What an interface's ports add up to.
#[derive(Default)]
pub(super) struct Sums {
    /// Components in use for each vertex, and for each patch.
    pub components: [u64; 2],
    /// Clip and cull distances in use.
    pub distances: [u64; 2],
    pub built_in_blocks: u32,
    /// The components of the built-ins that pass between stages, and those of `gl_Position` alone.
    pub built_in_components: u64,
    pub position_components: u64,
    /// Whether a layer, a viewport or a mask of viewports is written.
    pub has_viewport_outputs: bool,
    /// Active cells, and one past the location of the last.
    occupied: u32,
    active_end: u32,
    /// The attributes in use that are wide doubles, which count twice.
    wide_attributes: u64,
}

/// The locations of one stage's inputs, or of its outputs.
pub(super) struct LocationTable {
    pub stage: Stage,
    pub is_output: bool,
    cells: SmallVec<[Cell; 16]>,
    /// The cells of dual-source index 1.
    second_cells: SmallVec<[Cell; 0]>,
    pub sums: Sums,
    /// Whether these are the first stage's inputs or the last stage's outputs.
    pub is_outer: bool,
    /// Whether transform feedback sees these outputs.
    pub is_captured: bool,
    /// Whether another program may use these, so that all of them count (OpenGL 4.6, 7.4.1).
    pub faces_program: bool,
    /// The first location of each port that has an error. An input there needs no second error.
    pub refused: Vec<u32>,
}

/// Some values of one shape, and the locations that they take.
pub(super) struct Claim {
    pub shape: Shape,
    pub count: u32,
    /// How many locations each vector or column takes.
    pub per_column: u32,
    pub locations: Range<u64>,
}

impl LocationTable {
    #[inline]
    pub fn new(stage: Stage, is_output: bool) -> Self {
        LocationTable {
            stage,
            is_output,
            cells: SmallVec::new(),
            second_cells: SmallVec::new(),
            sums: Sums::default(),
            is_outer: false,
            is_captured: false,
            faces_program: false,
            refused: Vec::new(),
        }
    }

    pub fn set_outer(&mut self, is_outer: bool, is_separable: bool) {
        self.is_outer = is_outer;
        self.faces_program = is_separable && is_outer && !self.is_attributes() && !self.is_colors();
    }

    #[cold]
    pub fn refuse(&mut self, port: &Port<'_>) {
        self.refused.extend(port.start().map(|(location, _)| location));
    }

    pub fn is_attributes(&self) -> bool {
        (self.stage == Stage::Vertex) & !self.is_output
    }

    pub fn is_colors(&self) -> bool {
        (self.stage == Stage::Fragment) & self.is_output
    }

    /// The index of the port that takes a component of a location.
    pub fn owner(&self, location: u32, component: u8) -> Option<usize> {
        let cell = self.cells.get(location as usize)?;
        (*cell.owners.get(usize::from(component))? as usize).checked_sub(1)
    }

    /// The limit on these locations, what it counts, and how many of those one location is.
    #[inline]
    fn limit(&self) -> Option<(Limit, &'static str, u64)> {
        let limits = &self.stage.properties().limits;
        Some(match if self.is_output { limits.outputs? } else { limits.inputs? } {
            limit @ Limit::VertexAttribs => (limit, "attribute locations", 1),
            limit @ Limit::DrawBuffers => (limit, "draw buffers", 1),
            limit => (limit, "components, at 4 for each location up to its last", 4),
        })
    }
}

/// The components that a vector or a column takes.
#[inline]
pub(crate) fn column_components(shape: Shape) -> u32 {
    u32::from(shape.rows) << (shape.scalar.bytes() / 8)
}

/// What everything at one location must share (GLSL 4.60, 4.4.1). It is never 0.
#[inline]
pub(super) fn sharing_kind(qualifiers: Qualifiers, shape: Shape) -> u32 {
    let qualifiers = qualifiers & (Qualifiers::INTERPOLATION | Qualifiers::PATCH);
    qualifiers.bits() << 8 | shape.scalar.bytes() << 1 | u32::from(shape.scalar.is_float())
}

#[inline]
fn cells_up_to<const N: usize>(cells: &mut SmallVec<[Cell; N]>, end: usize) -> &mut [Cell] {
    for _ in cells.len()..end {
        cells.push(Cell::default());
    }
    cells
}

impl<'a> Linker<'a> {
    /// Takes locations for a part of the last of `ports`, and says whether that went well.
    #[inline]
    pub(super) fn claim(
        &mut self,
        table: &mut LocationTable,
        ports: &[Port<'a>],
        part: &Part<'_>,
        claim: &Claim,
    ) -> bool {
        let port = &ports[ports.len() - 1];
        let Claim { shape, count, per_column, locations: Range { start: location, end } } = *claim;
        let is_active = port.is_active | table.faces_program;
        let (first, bytes) =
            (u32::from(part.placement.component.unwrap_or(0)), shape.scalar.bytes());
        let width = column_components(shape);
        if first > 0 && (first + width > 4 || bytes == 8 && first % 2 == 1 || shape.is_matrix()) {
            let complaint = format!("is a `{shape}`, which cannot start at component {first}");
            let rule = "a scalar or vector with a component fits its location, and a double starts at 0 or 2 (GLSL 4.60, 4.4.1)";
            return refuse(&mut self.errors, port, Code::InvalidDecoration, &complaint, rule);
        }
        // Unused attributes may alias, and cost nothing (OpenGL 4.6, 11.1.1).
        if !is_active && table.is_attributes() {
            return true;
        }
        if let Some((limit, what, scale)) = table.limit()
            && !self.fits(User::variable(&port.global), end * scale, what, limit)
        {
            return false;
        }
        if let Err(fault) = ceiling::VARYING_LOCATIONS.check(end) {
            self.errors.push(fault.about(port.global.subject()));
            return false;
        }
        let sums = &mut table.sums;
        if is_active {
            let columns = u64::from(count) * u64::from(shape.columns);
            sums.components[usize::from(port.is_patch)] += columns * u64::from(width);
            sums.wide_attributes += if width > 4 { columns } else { 0 };
            sums.active_end = sums.active_end.max(end as u32);
        }
        let cells = match part.index() {
            Some(1) => cells_up_to(&mut table.second_cells, end as usize),
            _ => cells_up_to(&mut table.cells, end as usize),
        };
        let kind = sharing_kind(part.qualifiers, shape);
        // The components of a column, of which those past the fourth lie in a second location.
        let column = ((1 << width) - 1) << first;
        let owner = ports.len() as u32;
        for (step, cell) in (0..).zip(&mut cells[location as usize..end as usize]) {
            let components: u32 = column >> (4 * (step & (per_column - 1)));
            let is_claimed = |component: usize| components >> component & 1 != 0;
            if cell.kind != 0 {
                let rival = (0..4).filter(|&at| is_claimed(at)).map(|at| cell.owners[at]).max();
                let rival = rival.filter(|&rival| rival != 0);
                let stranger = cell.owners.into_iter().max().filter(|_| cell.kind != kind);
                if let Some(other) = rival.or(stranger).map(|owner| &ports[owner as usize - 1])
                    // piglit's tests capture structs that lie on other outputs, where no stage follows.
                    && !(table.is_captured && table.is_outer && (port.has_members || other.has_members))
                {
                    self.report_alias(port, other, location + u64::from(step), rival.is_some());
                    return false;
                }
            }
            sums.occupied += u32::from(is_active & !cell.is_active);
            for (at, old) in cell.owners.iter_mut().enumerate() {
                *old = select_unpredictable(is_claimed(at), owner, *old);
            }
            cell.kind = kind;
            cell.is_active |= is_active;
        }
        true
    }

    #[cold]
    fn report_alias(&mut self, port: &Port<'_>, rival: &Port<'_>, location: u64, overlaps: bool) {
        self.errors.report(|| {
            let other = rival.global.label();
            let (complaint, rule) = match overlaps {
                true if port.global.stage == Stage::Vertex && !port.is_output => (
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
    pub(super) fn check_interface_totals(&mut self, table: &LocationTable) {
        let LocationTable { stage, is_output, ref sums, .. } = *table;
        let user = User::stage(stage);
        let ([per_vertex, per_patch], [clip, cull]) = (sums.components, sums.distances);
        if clip | cull != 0 {
            self.fits(user, clip, "clip distances", Limit::ClipDistances);
            self.fits(user, cull, "cull distances", Limit::CullDistances);
            self.fits(
                user,
                clip + cull,
                "clip and cull distances",
                Limit::CombinedClipAndCullDistances,
            );
        }
        if per_patch > 0 {
            self.fits(user, per_patch, "per-patch components", Limit::TessPatchComponents);
        }
        if sums.built_in_components > 0
            && let Some((limit, _, scale @ 2..)) = table.limit()
        {
            let needed = u64::from(sums.active_end) * scale + sums.built_in_components;
            self.fits_at_worst(user, needed, "components, with its built-ins", limit);
        }
        match (stage, is_output) {
            (Stage::Vertex, true)
                if self.stages.get(1).is_some_and(|next| next.entry.stage == Stage::Fragment) =>
            {
                let (what, limit) = ("components of varyings", Limit::VaryingComponents);
                if self.fits(user, per_vertex - sums.built_in_components, what, limit) {
                    self.fits_at_worst(user, per_vertex - sums.position_components, what, limit);
                }
            }
            (Stage::Vertex, false) if sums.wide_attributes > 0 => {
                let what = "attributes, counting each `dvec3` and `dvec4` twice";
                self.fits(
                    user,
                    u64::from(sums.occupied) + sums.wide_attributes,
                    what,
                    Limit::VertexAttribs,
                );
            }
            (Stage::TessControl, true) => {
                let vertices =
                    u64::from(self.program.state.tess_control_output_vertices.unwrap_or(0));
                let total = per_vertex.saturating_mul(vertices).saturating_add(per_patch);
                self.fits(
                    user,
                    total,
                    "output components in all",
                    Limit::TessControlTotalOutputComponents,
                );
            }
            (Stage::Geometry, true) => {
                let total = per_vertex.saturating_mul(
                    self.program.state.geometry.map_or(0, |g| g.vertices_out).into(),
                );
                self.fits(
                    user,
                    total,
                    "output components in all",
                    Limit::GeometryTotalOutputComponents,
                );
            }
            (Stage::Fragment, true) => {
                self.totals.color_outputs = sums.occupied.into();
                if table.second_cells.iter().any(|cell| cell.is_active) {
                    let what = "draw buffers with dual-source blending";
                    self.fits(user, sums.active_end.into(), what, Limit::DualSourceDrawBuffers);
                }
            }
            _ => {}
        }
    }
}
