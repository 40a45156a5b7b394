//! Each stage's inputs and outputs: their locations, and the program's lists of them.

use super::parts::{Part, Port};
use super::side::Side;
use super::{Global, Linker};
use crate::Stage;
use crate::ir::layout::{self, Leaf, Path, Place};
use crate::ir::{ExecutionMode, Interface, Kind, Shape};
use crate::query::{GlType, ProgramInterface, Varying};

impl<'a> Linker<'a> {
    pub(super) fn link_varyings(&mut self) {
        let mut before: Option<&Interface<'a>> = None;
        let mut side = Side::default();
        for (index, stage) in self.stages.iter().enumerate() {
            if let Some(producer) = before.filter(|_| stage.entry.stage != Stage::Compute) {
                self.match_interface(producer, &side, stage);
            }
            self.link_side(stage, false, index == 0, &mut side);
            if index == 0 {
                self.program.input_count = self.program.varyings.len();
            }
            self.link_side(stage, true, index + 1 == self.stages.len(), &mut side);
            before = Some(stage);
        }
    }

    /// Checks a stage's inputs or outputs into `side`, and lists them if they are the program's.
    fn link_side(
        &mut self,
        stage: &Interface<'a>,
        outputs: bool,
        is_outer: bool,
        side: &mut Side<'a>,
    ) {
        side.reset(stage.entry.stage, outputs);
        side.feeds_capture =
            is_outer && outputs && !side.is_colors() && stage.entry.has_mode(ExecutionMode::Xfb);
        side.faces_program =
            self.options.separable && is_outer && !side.is_attributes() && !side.is_colors();
        for global in Global::all(stage) {
            let mode = global.data.mode;
            if if outputs { mode != crate::ir::Mode::Output } else { !mode.is_input() } {
                continue;
            }
            let port = Port::new(global);
            if !self.check_port(&port) {
                side.refuse(&port);
                continue;
            }
            let is_active = global.usage.is_active()
                || if port.is_built_in { !outputs } else { side.faces_program };
            side.ports.push(port);
            let root = port.root();
            let is_aggregate = port.vertices.is_some()
                && !port.is_block
                && global.types().facts(port.ty).depth > 0;
            let listed = is_outer && is_active;
            if !is_aggregate {
                self.walk_port(&port, &root, Some(side), listed);
                continue;
            }
            self.walk_port(&port, &root.index(0), Some(side), listed);
            for vertex in 1..port.vertices.filter(|_| listed).map_or(0, |array| array.length) {
                self.walk_port(&port, &root.index(vertex), None, true);
            }
        }
        side.refused.sort_unstable();
        self.check_side_totals(side);
    }

    /// Walks one vertex of `port`: claims its locations in `side`, and lists it if `listed`.
    #[inline]
    fn walk_port(
        &mut self,
        port: &Port<'a>,
        root: &Path<'_>,
        mut side: Option<&mut Side<'a>>,
        listed: bool,
    ) {
        let mut next = port.global.data.placement.location.map(u64::from);
        let mut is_sound = true;
        port.parts(root, &mut |part| {
            next = part.placement.location.map(u64::from).or(next);
            if let Some(side) = side.as_deref_mut().filter(|_| is_sound) {
                is_sound = match part.placement.built_in {
                    Some(built_in) => self.check_built_in(port, &part, built_in, side),
                    None => self.check_part(port, &part, next.is_some()),
                };
            }
            let listed = listed && (part.element == 0 || !port.is_block);
            layout::walk(port.global.types(), Place::root(part.ty), part.path, &mut |leaf| {
                let Kind::Numeric(shape, _) = leaf.kind else { return };
                let location = next.filter(|_| part.placement.built_in.is_none());
                if let Some(location) = location {
                    next = Some(
                        location
                            + u64::from(port.locations(shape).0) * u64::from(leaf.array_size()),
                    );
                    if let Some(side) = side.as_deref_mut().filter(|_| is_sound) {
                        is_sound = self.claim(side, &part, shape, location, leaf.array_size());
                    }
                }
                if listed {
                    self.list_varying(port, &part, leaf, shape, location);
                }
            });
        });
        if let Some(side) = side.filter(|_| !is_sound) {
            side.refuse(port);
        }
    }

    #[inline(always)]
    fn list_varying(
        &mut self,
        port: &Port<'_>,
        part: &Part<'_>,
        leaf: Leaf<'_>,
        shape: Shape,
        location: Option<u64>,
    ) {
        let stage = port.global.stage;
        // A basic type with an element for each vertex is listed as that array.
        let vertices = port.vertices.filter(|_| part.member.is_none() && port.ty.shape().is_some());
        let first_vertex = leaf.path.index(0);
        let path = if vertices.is_some() { &first_vertex } else { leaf.path };
        let is_color = stage == Stage::Fragment && port.is_output() && location.is_some();
        let interface = if port.is_output() {
            ProgramInterface::ProgramOutput
        } else {
            ProgramInterface::ProgramInput
        };
        let name = self.name(interface, path, &port.global.declarations.names);
        self.program.varyings.push(Varying {
            name,
            ty: GlType::Numeric(shape),
            array_size: vertices.map_or(leaf.array_size(), |array| array.length),
            referenced_by: stage.into(),
            location: location.map(|location| location as u32),
            location_stride: if vertices.is_some() { 0 } else { port.locations(shape).0 as u8 },
            component: part.placement.component.unwrap_or(0),
            index: is_color.then(|| part.placement.index.unwrap_or(0)),
            is_per_patch: port.is_patch,
            built_in: part.placement.built_in,
        });
    }
}
