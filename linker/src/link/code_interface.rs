//! A stage's inputs and outputs as its code has them now, since a pass may have moved them after
//! the link.

use super::parts::Port;
use super::{Global, WalkCost};
use crate::Stage;
use crate::diagnostic::Fault;
use crate::ir::layout::{self, Path, Place};
use crate::ir::{Interface, Kind, Mode, Unit, Variable, invalid};
use crate::query::InterfaceSlot;

/// An input or output variable.
#[derive(Clone, Copy)]
pub(crate) struct CodePort<'a>(Port<'a>);

/// The outputs of `stage`, and the inputs that it uses. A uniform that is built in counts as one.
pub(crate) fn code_ports<'a>(
    stage: &Interface<'a>,
) -> impl Iterator<Item = CodePort<'a>> + use<'a> {
    let is_port = |global: &Global<'_>| {
        let data = global.data;
        data.mode.is_input() || data.mode == Mode::Output || data.placement.built_in.is_some()
    };
    let ports = Global::all(stage).filter(is_port).map(Port::new);
    ports.filter(|port| port.is_output || port.is_active).map(CodePort)
}

impl CodePort<'_> {
    pub fn variable(&self) -> Variable {
        self.0.global.usage.variable
    }

    /// Whether its outermost array has an element for each vertex.
    pub fn is_per_vertex(&self) -> bool {
        self.0.vertices.is_some()
    }

    /// How its locations are counted.
    pub fn unit(&self) -> Unit {
        let is_attribute = self.0.global.stage == Stage::Vertex && !self.0.is_output;
        if is_attribute { Unit::Attributes } else { Unit::Locations }
    }

    /// The entries that the slot map would have for it, without sources and captures.
    pub fn slots(&self, cost: &mut WalkCost) -> Result<Vec<InterfaceSlot>, Fault> {
        let (port, global) = (&self.0, self.0.global);
        cost.spend(global.types(), global.data)?;
        let (mut slots, mut next) = (Vec::new(), global.data.placement.location);
        let mut is_placed = true;
        port.parts(&Path::anonymous(), &mut |part| {
            next = part.placement.location.or(next);
            layout::walk(global.types(), Place::root(part.ty), part.path, &mut |leaf| {
                let Kind::Numeric(shape, _) = leaf.kind else { return };
                let mut locations = 0..0;
                if part.placement.built_in.is_none() {
                    let each = port.locations_per_column(shape) * u32::from(shape.columns);
                    let start = next.unwrap_or(0);
                    is_placed &= next.is_some();
                    locations = start..start.saturating_add(each.saturating_mul(leaf.array_size()));
                    next = Some(locations.end);
                }
                let is_active = port.reaches(part);
                slots.push(port.slot(part, shape, leaf.array_size(), locations, is_active));
            });
        });
        if !is_placed {
            let message = format!("{} has no location", global.label());
            return Err(invalid(message).at(global.data.word_offset));
        }
        Ok(slots)
    }
}
