//! Each stage's inputs and outputs: their locations, and the program's lists of them.

use super::parts::{Part, Port};
use super::side::{Ports, Side};
use super::{Global, Linker};
use crate::Stage;
use crate::ir::layout::{self, Path, Place};
use crate::ir::{ExecutionMode, Interface, Kind, Mode, Shape};
use crate::query::{GlType, ProgramInterface, Varying};

impl<'a> Linker<'a> {
    #[inline(never)]
    pub(super) fn link_varyings(&mut self) {
        let stages = self.stages;
        for at in 0..2 * stages.len() {
            let (index, is_output) = (at / 2, at % 2 == 1);
            let (stage, consumer) = (&stages[index], stages.get(index + 1));
            let is_outer = if is_output { consumer.is_none() } else { index == 0 };
            let (mut side, mut ports) = (Side::new(stage.entry.stage, is_output), Ports::new());
            self.link_side(stage, is_outer, &mut side, &mut ports);
            if at == 0 {
                self.program.input_count = self.program.varyings.len();
            }
            if let Some(next) =
                consumer.filter(|next| is_output && next.entry.stage != Stage::Compute)
            {
                side.refused.sort_unstable();
                self.match_interface(stage, &side, &ports, next);
            }
        }
    }

    /// Checks a stage's inputs or outputs into `side`, and lists them if they are the program's.
    #[inline(always)]
    fn link_side(
        &mut self,
        stage: &Interface<'a>,
        is_outer: bool,
        side: &mut Side,
        ports: &mut Ports<'a>,
    ) {
        let outputs = side.is_output;
        side.feeds_capture =
            is_outer && outputs && !side.is_colors() && stage.entry.has_mode(ExecutionMode::Xfb);
        side.faces_program =
            self.options.separable & is_outer & !side.is_attributes() & !side.is_colors();
        let modes: u32 = match outputs {
            true => 1 << Mode::Output as u32,
            false => 1 << Mode::Input as u32 | 1 << Mode::SystemValue as u32,
        };
        for global in Global::all(stage) {
            if modes >> global.data.mode as u32 & 1 != 0 {
                ports.push(Port::outline(global));
                ports.last_mut().into_iter().for_each(Port::look_inside);
                if !self.link_port(ports, is_outer, side) {
                    ports.pop();
                }
            }
        }
        if !ports.is_empty() {
            self.check_side_totals(side);
        }
    }

    /// Links the last of `ports`, and says whether its parts could be walked.
    #[inline(never)]
    fn link_port(&mut self, ports: &[Port<'a>], is_outer: bool, side: &mut Side) -> bool {
        let port = &ports[ports.len() - 1];
        if !self.check_port(port) {
            side.refuse(port);
            return false;
        }
        let is_active = port.global.usage.is_active()
            | if port.is_built_in { !port.is_output() } else { side.faces_program };
        let (root, lists) = (port.root(), is_outer & is_active);
        let mut walk = Walk { linker: self, side, ports, port, next: None, claims: true, lists };
        let is_aggregate = || !port.is_block && port.global.types().facts(port.ty).depth > 0;
        match port.vertices {
            Some(vertices) if is_aggregate() => walk.each_vertex(&root, vertices),
            _ => walk.vertex(&root),
        }
        true
    }
}

/// A walk over one port.
struct Walk<'w, 'a> {
    linker: &'w mut Linker<'a>,
    side: &'w mut Side,
    /// Those of the side so far, and the last of them.
    ports: &'w [Port<'a>],
    port: &'w Port<'a>,
    /// The location of what comes next.
    next: Option<u64>,
    /// Whether parts are checked and take their locations. The first error ends that.
    claims: bool,
    lists: bool,
}

impl Walk<'_, '_> {
    /// An aggregate is listed for each vertex, and takes its locations once.
    #[inline(never)]
    fn each_vertex(&mut self, root: &Path<'_>, vertices: u32) {
        for vertex in 0..if self.lists { vertices } else { 1 } {
            self.vertex(&root.index(vertex));
            self.claims = false;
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
        if self.claims {
            let is_sound = match part.placement.built_in {
                Some(built_in) => self.linker.check_built_in(port, part, built_in, self.side),
                None => self.linker.check_part(port, part, self.next.is_some()),
            };
            self.stop_unless(is_sound);
        }
        layout::walk(port.global.types(), Place::root(part.ty), part.path, &mut |leaf| {
            if let Kind::Numeric(shape, _) = leaf.kind {
                self.leaf(part, leaf.path, shape, leaf.array_size());
            }
        });
    }

    #[inline(always)]
    fn stop_unless(&mut self, is_sound: bool) {
        if !is_sound {
            self.claims = false;
            self.side.refuse(self.port);
        }
    }

    #[inline(never)]
    fn leaf(&mut self, part: &Part<'_>, path: &Path<'_>, shape: Shape, count: u32) {
        let (port, per_value) = (self.port, self.port.locations(shape).0);
        let location = self.next.filter(|_| part.placement.built_in.is_none());
        if let Some(location) = location {
            self.next = Some(location + u64::from(per_value) * u64::from(count));
            if self.claims {
                let is_sound =
                    self.linker.claim(self.side, self.ports, part, (shape, count), location);
                self.stop_unless(is_sound);
            }
        }
        if !self.lists || part.element > 0 && port.is_block {
            return;
        }
        // A basic type with an element for each vertex is listed as that array.
        let vertices = port.vertices.filter(|_| port.ty.shape().is_some());
        let path = if vertices.is_some() { &path.index(0) } else { path };
        let interface = match port.is_output() {
            true => ProgramInterface::ProgramOutput,
            false => ProgramInterface::ProgramInput,
        };
        let name = self.linker.name(interface, path, &port.global.declarations.names);
        self.linker.program.varyings.push(Varying {
            name,
            ty: GlType::Numeric(shape),
            array_size: vertices.unwrap_or(count),
            referenced_by: port.global.stage.into(),
            location: location.map(|location| location as u32),
            location_stride: if vertices.is_some() { 0 } else { per_value as u8 },
            component: part.placement.component.unwrap_or(0),
            index: (self.side.is_colors() && location.is_some()).then(|| part.index().unwrap_or(0)),
            is_per_patch: port.is_patch,
            built_in: part.placement.built_in,
        });
    }
}
