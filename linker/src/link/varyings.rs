//! Each stage's inputs and outputs: their entries in the slot map, and the program's lists of them.
//!
//! The walk over a port is the one place where locations are counted.

use super::locations::{Claim, LocationTable};
use super::parts::{Part, Port, Ports};
use super::survey::ModeSet;
use super::{Global, Linker};
use crate::ir::layout::{self, Path, Place};
use crate::ir::{ExecutionMode, Interface, Kind, Mode, Shape};
use crate::query::{GlType, ProgramInterface, Varying};

impl<'a> Linker<'a> {
    pub(super) fn link_varyings(&mut self) {
        let stages = self.stages;
        // The outputs of each stage are kept until the next stage's inputs have been matched.
        let mut outputs = LocationTable::new(stages[0].entry.stage, true);
        let mut output_ports = Ports::new();
        for (index, interface) in stages.iter().enumerate() {
            let (stage, next) = (interface.entry.stage, stages.get(index + 1));
            let (mut inputs, mut input_ports) = (LocationTable::new(stage, false), Ports::new());
            inputs.set_outer(index == 0, self.options.separable);
            self.link_interface(interface, &[], &mut inputs, &mut input_ports);
            if index == 0 {
                self.program.input_count = self.program.varyings.len();
            } else if stage.properties().pipeline == outputs.stage.properties().pipeline {
                outputs.refused.sort_unstable();
                self.match_interface(&outputs, &output_ports, &input_ports);
            }

            if index > 0 {
                outputs = LocationTable::new(stage, true);
                output_ports.clear();
            }
            outputs.set_outer(next.is_none(), self.options.separable);
            outputs.is_captured = stage.properties().can_feed_rasterizer
                && interface.entry.has_mode(ExecutionMode::Xfb)
                && next.is_none_or(|next| !next.entry.stage.properties().processes_vertices);
            self.link_interface(interface, &input_ports, &mut outputs, &mut output_ports);
            if outputs.is_captured {
                self.link_capture(&output_ports);
            }
        }
    }

    /// Links a stage's inputs into `table` and `ports`; or its outputs, which come after `inputs`.
    fn link_interface(
        &mut self,
        stage: &Interface<'a>,
        inputs: &[Port<'a>],
        table: &mut LocationTable,
        ports: &mut Ports<'a>,
    ) {
        let modes = if table.is_output { ModeSet::OUTPUTS } else { ModeSet::INPUTS };
        for global in Global::all(stage) {
            if modes.has(global.data.mode) {
                Port::push(ports, global);
                self.link_last_port(ports, table);
            }
        }
        if self.is_passthrough {
            for input in inputs.iter().filter(|input| input.is_passthrough) {
                ports.push(input.passed_on());
                self.link_last_port(ports, table);
            }
        }
        if ports.is_empty() {
            return;
        }
        self.check_interface_totals(table);
        if table.sums.has_viewport_outputs {
            self.check_viewport_outputs(ports);
        }
    }

    /// Links the last of `ports`, or removes it if its parts cannot be walked.
    fn link_last_port(&mut self, ports: &mut Ports<'a>, table: &mut LocationTable) {
        let (first_slot, all) = (self.program.slot_map.slots.len() as u32, &mut ports[..]);
        let port = &all[all.len() - 1];
        if !self.check_port(port) {
            table.refuse(port);
            ports.pop();
            return;
        }
        let is_active =
            port.is_active | if port.is_built_in { !port.is_output } else { table.faces_program };
        let (root, lists) = (port.root(), table.is_outer & is_active);
        let maps = port.global.data.mode != Mode::SystemValue;
        let mut walk =
            Walk { linker: self, table, ports: all, port, next: None, claims: true, maps, lists };
        let is_aggregate = || !port.is_block && port.global.types().facts(port.ty).depth > 0;
        match port.vertices {
            Some(vertices) if is_aggregate() => walk.each_vertex(&root, vertices),
            _ => walk.vertex(&root),
        }
        all[all.len() - 1].slot_bounds = (first_slot, self.program.slot_map.slots.len() as u32);
    }
}

/// A walk over one port.
///
/// Inlining is forced here, in `Port::parts` and in `Globals`, so that a part and a leaf take one
/// call each. Without it, reading and linking a small program takes up to 0.7% more instructions.
struct Walk<'w, 'a> {
    linker: &'w mut Linker<'a>,
    table: &'w mut LocationTable,
    /// Those of the interface so far, and the last of them.
    ports: &'w [Port<'a>],
    port: &'w Port<'a>,
    /// The location of what comes next.
    next: Option<u64>,
    /// Whether parts are checked and take their locations. The first error ends that.
    claims: bool,
    /// Whether parts get entries in the slot map.
    maps: bool,
    /// Whether parts are resources of the program.
    lists: bool,
}

impl Walk<'_, '_> {
    /// An aggregate is listed for each vertex, and takes its locations once.
    #[cold]
    fn each_vertex(&mut self, root: &Path<'_>, vertices: u32) {
        for vertex in 0..if self.lists { vertices } else { 1 } {
            self.vertex(&root.index(vertex));
            (self.claims, self.maps) = (false, false);
        }
    }

    #[inline(always)]
    fn vertex(&mut self, root: &Path<'_>) {
        self.next = self.port.global.data.placement.location.map(u64::from);
        self.port.parts(root, &mut |part| self.part(part));
    }

    #[inline(never)]
    fn part(&mut self, part: &Part<'_>) {
        let port = self.port;
        self.next = part.placement.location.map(u64::from).or(self.next);
        if self.claims && !port.withholds(part) {
            let is_sound = match part.placement.built_in {
                Some(built_in) => self.linker.check_built_in(port, part, built_in, self.table),
                None => self.linker.check_part(port, part, self.next.is_some()),
            };
            let is_sound = is_sound && self.linker.check_extensions(port, part);
            self.stop_unless(is_sound);
        }
        if part.placement.built_in.is_some() && !self.lists && !self.keeps_built_in(part) {
            return;
        }
        layout::walk(port.global.types(), Place::root(part.ty), part.path, &mut |leaf| {
            if let Kind::Numeric(shape, _) = leaf.kind {
                self.leaf(part, leaf.path, shape, leaf.array_size());
            }
        });
    }

    #[inline(never)]
    fn leaf(&mut self, part: &Part<'_>, path: &Path<'_>, shape: Shape, count: u32) {
        let (port, claim) = (self.port, self.advance(part, shape, count));
        if port.withholds(part) {
            return;
        }
        let is_built_in = part.placement.built_in.is_some();
        if self.claims && !is_built_in {
            let is_sound = self.linker.claim(self.table, self.ports, part, &claim);
            self.stop_unless(is_sound);
        }
        if self.maps && (!is_built_in || self.keeps_built_in(part)) {
            self.map(part, &claim, if is_built_in { port.reaches(part) } else { port.is_active });
        }
        if self.lists && (part.element == 0 || !port.is_block) {
            self.list(part, path, &claim);
        }
    }

    /// Whether a built-in gets an entry in the slot map.
    #[inline]
    fn keeps_built_in(&self, part: &Part<'_>) -> bool {
        self.maps && (self.port.reaches(part) || self.table.is_captured)
    }

    #[inline]
    fn stop_unless(&mut self, is_sound: bool) {
        if !is_sound {
            self.claims = false;
            self.table.refuse(self.port);
        }
    }

    /// Gives the next locations to `count` values of `shape`.
    #[inline]
    fn advance(&mut self, part: &Part<'_>, shape: Shape, count: u32) -> Claim {
        let per_column = self.port.locations_per_column(shape);
        let mut locations = 0..0;
        if let (Some(start), None) = (self.next, part.placement.built_in) {
            let per_value = per_column * u32::from(shape.columns);
            locations = start..start + u64::from(per_value) * u64::from(count);
            self.next = Some(locations.end);
        }
        Claim { shape, count, per_column, locations }
    }

    #[inline]
    fn map(&mut self, part: &Part<'_>, claim: &Claim, is_active: bool) {
        // Only an unused attribute, which takes nothing, can lie so high.
        let (port, narrow) = (self.port, |location: u64| location.min(u32::MAX.into()) as u32);
        let locations = narrow(claim.locations.start)..narrow(claim.locations.end);
        let slot = port.slot(part, claim.shape, claim.count, locations, is_active);
        self.linker.program.slot_map.slots.push(slot);
    }

    fn list(&mut self, part: &Part<'_>, path: &Path<'_>, claim: &Claim) {
        let port = self.port;
        // A basic type with an element for each vertex is listed as that array.
        let vertices = port.vertices.filter(|_| port.ty.shape().is_some());
        let path = if vertices.is_some() { &path.index(0) } else { path };
        let interface = match port.is_output {
            true => ProgramInterface::ProgramOutput,
            false => ProgramInterface::ProgramInput,
        };
        let name = self.linker.name(interface, path, &port.global.declarations.names);
        let location = (!claim.locations.is_empty()).then_some(claim.locations.start as u32);
        let per_value = claim.per_column as u8 * claim.shape.columns;
        self.linker.program.varyings.push(Varying {
            name,
            ty: GlType::Numeric(claim.shape),
            array_size: vertices.unwrap_or(claim.count),
            referenced_by: port.global.stage.into(),
            location,
            location_stride: if vertices.is_some() { 0 } else { per_value },
            component: part.placement.component.unwrap_or(0),
            index: (self.table.is_colors() && location.is_some())
                .then(|| part.index().unwrap_or(0)),
            is_per_patch: port.is_patch,
            built_in: part.placement.built_in,
        });
    }
}
