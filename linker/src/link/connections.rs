//! Naming the slot map's entries between stages, for reports. No link runs this.

use super::Global;
use super::parts::Port;
use crate::ceiling::{self, Budget};
use crate::diagnostic::Fault;
use crate::ir::layout::{self, Place};
use crate::ir::{Interface, Kind};
use crate::query::{Connection, Direction, Endpoint, GlType, InterfaceSlot, Program, StagePair};
use hashbrown::HashMap;

/// The varyings between the `stages` that `program` was linked from, given in pipeline order.
///
/// Unless `names` is set, every name is empty. Too many bytes of names are an error.
pub fn varyings_between(
    program: &Program,
    stages: &[Interface<'_>],
    names: bool,
) -> Result<Vec<StagePair>, Fault> {
    let map = program.slot_map();
    let mut name_bytes = names.then(|| Budget::new(ceiling::NAME_BYTES));
    let mut pairs = Vec::new();
    for (producer, consumer) in stages.iter().zip(stages.iter().skip(1)) {
        let (from, to) = (producer.entry.stage, consumer.entry.stage);
        let slots = map.interface(to, Direction::Input);
        let mut inputs: HashMap<_, _> = endpoints(consumer, slots, &mut name_bytes)?
            .into_iter()
            .filter_map(|(slot, input)| {
                let output = &map.slots()[slot.source? as usize];
                Some(((output.locations.start, output.component), input))
            })
            .collect();
        let slots = map.interface(from, Direction::Output);
        let mut outputs: Vec<_> = endpoints(producer, slots, &mut name_bytes)?
            .into_iter()
            .map(|(slot, output)| Connection {
                location: slot.locations.start,
                component: slot.component,
                is_per_patch: slot.is_per_patch,
                output,
                input: inputs.remove(&(slot.locations.start, slot.component)),
            })
            .collect();
        outputs.sort_by_key(|connection| (connection.location, connection.component));
        pairs.push(StagePair { from, to, outputs });
    }
    Ok(pairs)
}

/// Describes each of one interface's `slots` that is not built in.
fn endpoints<'s>(
    stage: &Interface<'_>,
    slots: &'s [InterfaceSlot],
    name_bytes: &mut Option<Budget>,
) -> Result<Vec<(&'s InterfaceSlot, Endpoint)>, Fault> {
    let globals: HashMap<_, _> = Global::all(stage).map(|it| (it.usage.variable, it)).collect();
    let mut endpoints = Vec::new();
    let variables = slots.chunk_by(|a, b| a.variable == b.variable);
    for slots in variables.filter(|slots| slots[0].built_in.is_none()) {
        let mut names = match (globals.get(&slots[0].variable), name_bytes.as_mut()) {
            (Some(&global), Some(budget)) => slot_names(global, slots[0].direction, budget)?,
            _ => Vec::new(),
        }
        .into_iter();
        endpoints.extend(slots.iter().map(|slot| {
            let (name, ty) = (names.next().unwrap_or_default(), GlType::Numeric(slot.shape));
            (slot, Endpoint { name, ty, array_size: slot.array_size })
        }));
    }
    Ok(endpoints)
}

/// The name of each slot that the link gives `global`, in order.
fn slot_names(
    global: Global<'_>,
    direction: Direction,
    name_bytes: &mut Budget,
) -> Result<Vec<String>, Fault> {
    let declared = Port::new(global);
    let is_passed_on = direction == Direction::Output && !declared.is_output;
    let port = if is_passed_on { declared.passed_on() } else { declared };
    let (mut names, mut spent) = (Vec::new(), Ok(()));
    port.parts(&declared.root(), &mut |part| {
        layout::walk(global.types(), Place::root(part.ty), part.path, &mut |leaf| {
            if spent.is_ok() && matches!(leaf.kind, Kind::Numeric(..)) && !port.withholds(part) {
                let name = leaf.path.text(&global.declarations.names).unwrap_or_default();
                spent = name_bytes.spend(name.len() as u64);
                names.push(name);
            }
        });
    });
    spent.map(|()| names)
}
