//! Giving each input the locations of the output of its name, and packing them where need be.

use super::declarations::DeclarationComparer;
use super::{Decorated, Number, Planner, end_of_automatic};
use crate::Stage;
use crate::ceiling::{self, Budget};
use crate::diagnostic::{Code, Fault};
use crate::ir::layout::{self, Path, Place};
use crate::ir::{Interface, Kind, Mode};
use crate::link::Global;
use crate::link::locations::{column_components, sharing_kind};
use crate::link::parts::Port;
use crate::link::same_type::Layouts;
use hashbrown::HashMap;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// A location and a component.
type Position = (u64, u8);

/// An input or an output, and what it takes.
struct End<'a> {
    port: Port<'a>,
    /// Where its lowest location is now, if it has one.
    position: Option<Position>,
    /// Each location, counted from the lowest, with the components that it takes if it starts at 0.
    cells: Vec<(u64, u8)>,
    /// What the others in its locations must share with it.
    kind: u32,
    /// The components that it can start at are the multiples of this.
    alignment: u8,
    is_explicit: bool,
    pin: Option<Position>,
}

/// An output and the input that it feeds, or either alone.
type Wire<'e, 'a> = [Option<&'e End<'a>>; 2];

fn ends<'e, 'a>(wire: &Wire<'e, 'a>) -> impl Iterator<Item = &'e End<'a>> + use<'e, 'a> {
    (*wire).into_iter().flatten()
}

impl<'a> End<'a> {
    fn new(port: Port<'a>, budget: &mut Budget) -> Result<End<'a>, Fault> {
        let (types, placement) = (port.global.types(), &port.global.data.placement);
        budget.spend(types.facts(port.ty).leaves.max(1).into())?;
        let mut end = End {
            port,
            position: None,
            cells: Vec::new(),
            kind: 0,
            alignment: 4,
            is_explicit: false,
            pin: None,
        };
        let (mut next, mut outcome) = (u64::from(placement.location.unwrap_or(0)), Ok(()));
        port.parts(&Path::anonymous(), &mut |part| {
            next = part.placement.location.map_or(next, u64::from);
            layout::walk(types, Place::root(part.ty), &Path::anonymous(), &mut |leaf| {
                let (Kind::Numeric(shape, _), Ok(())) = (leaf.kind, &outcome) else { return };
                let per_column = u64::from(port.locations_per_column(shape));
                let count = per_column * u64::from(shape.columns) * u64::from(leaf.array_size());
                outcome = budget.spend(count.saturating_sub(1));
                let column = column_components(shape);
                let is_whole = port.has_members || shape.is_matrix() || column > 4;
                let components = if is_whole { 0xF } else { (1 << column) - 1 };
                if outcome.is_ok() {
                    end.cells.extend((next..next + count).map(|at| (at, components)));
                }
                end.kind = sharing_kind(part.qualifiers, shape);
                end.alignment = if is_whole { 4 } else { shape.scalar.bytes().div_ceil(4) as u8 };
                next += count;
            });
        });
        let lowest = end.cells.iter().map(|cell| cell.0).min().unwrap_or(0);
        end.cells.iter_mut().for_each(|cell| cell.0 -= lowest);
        let component = placement.component.filter(|_| !port.has_members).unwrap_or(0);
        end.position = port.start().map(|_| (lowest, component));
        outcome.map(|()| end)
    }

    fn length(&self) -> u64 {
        self.cells.iter().map(|cell| cell.0 + 1).max().unwrap_or(0)
    }

    fn name(&self) -> &'a str {
        self.port.global.linked_name()
    }
}

/// The inputs or outputs of `stage` that have locations.
fn ends_of<'a>(stage: &Interface<'a>, mode: Mode) -> Result<Vec<End<'a>>, Fault> {
    let mut budget = Budget::new(ceiling::ASSIGNED_LOCATIONS);
    let ports = Global::all(stage).filter(|global| global.data.mode == mode).map(Port::new);
    let ends = ports.filter(|port| !port.is_built_in).map(|port| {
        End::new(port, &mut budget).map_err(|fault| fault.about(port.global.subject()))
    });
    let mut ends = ends.collect::<Result<Vec<_>, _>>()?;
    let range = |end: &End<'_>| end.position.map(|(first, _)| first..first + end.length());
    let automatic = end_of_automatic(ends.iter().filter_map(range));
    ends.iter_mut().for_each(|end| end.is_explicit = end.position > Some((automatic, 3)));
    Ok(ends)
}

/// One location.
#[derive(Clone, Copy, Default)]
struct Cell {
    /// A bit for each component that is taken.
    taken: u8,
    /// The kind of the outputs here, and of the inputs.
    kinds: [Option<u32>; 2],
}

/// The locations that are given out, by dual-source index and number.
#[derive(Default)]
struct Table(HashMap<(u8, u64), Cell>);

impl Table {
    /// Puts `wire` at `position` if there is room.
    fn take(&mut self, wire: &Wire<'_, '_>, (location, component): Position) -> bool {
        let cells = || {
            let sides = wire.iter().enumerate().filter_map(|(side, end)| Some((side, (*end)?)));
            sides.flat_map(move |(side, end)| {
                let index = end.port.global.data.placement.index.unwrap_or(0);
                end.cells.iter().map(move |&(step, components)| {
                    (
                        (index, location + step),
                        u32::from(components) << component.min(4),
                        side,
                        end.kind,
                    )
                })
            })
        };
        let has_room = cells().all(|(key, components, side, kind)| {
            let Cell { taken, kinds } = self.0.get(&key).copied().unwrap_or_default();
            components & (u32::from(taken) | !0xF) == 0 && kinds[side].is_none_or(|it| it == kind)
        });
        for (key, components, side, kind) in cells().take_while(|_| has_room) {
            let cell = self.0.entry(key).or_default();
            (cell.taken, cell.kinds[side]) = (cell.taken | components as u8, Some(kind));
        }
        has_room
    }

    /// Puts `wire` in the first place that has room: in locations of its own, unless it `shares`.
    fn take_first(&mut self, wire: &Wire<'_, '_>, shares: bool) -> Position {
        let step = ends(wire).map(|end| end.alignment).max().filter(|_| shares).unwrap_or(4);
        let components = move |location| (0..4).step_by(step.into()).map(move |it| (location, it));
        let mut positions = (0..).flat_map(components);
        let is_open = |table: &Table, location| shares || !table.0.contains_key(&(0, location));
        positions.find(|&at| is_open(self, at.0) && self.take(wire, at)).unwrap_or_default()
    }
}

fn length(wire: &Wire<'_, '_>) -> u64 {
    ends(wire).map(End::length).max().unwrap_or(0)
}

/// Keeps each position that it can within `room` locations, the surest first.
fn place(wires: &[Wire<'_, '_>], room: u64) -> Vec<Position> {
    let mut wishes = Vec::new();
    for (index, wire) in wires.iter().enumerate() {
        let is_agreed =
            matches!(wire, [Some(output), Some(input)] if output.position == input.position);
        let is_active = ends(wire).any(|end| end.port.is_active);
        for (side, end) in ends(wire).enumerate() {
            let sureness =
                (end.pin.is_some(), end.is_explicit, is_agreed, is_active, ends(wire).count());
            wishes.extend(
                end.pin.or(end.position).map(|position| (Reverse(sureness), side, index, position)),
            );
        }
    }
    wishes.sort_unstable();
    let (mut table, mut kept) = (Table::default(), vec![None; wires.len()]);
    for (_, _, index, position) in wishes {
        let wire = &wires[index];
        if kept[index].is_none() && position.0 + length(wire) <= room && table.take(wire, position)
        {
            kept[index] = Some(position);
        }
    }
    let places = wires.iter().zip(kept);
    places.map(|(wire, kept)| kept.unwrap_or_else(|| table.take_first(wire, false))).collect()
}

/// Lets wires share locations, the widest first.
fn pack(wires: &[Wire<'_, '_>]) -> Vec<Position> {
    let width = |wire| ends(wire).filter_map(|end| end.cells.first()).map(|cell| cell.1).max();
    let mut order: Vec<_> = (0..wires.len()).collect();
    order.sort_by_key(|&index| Reverse((width(&wires[index]), length(&wires[index]))));
    let (mut table, mut positions) = (Table::default(), vec![(0, 0); wires.len()]);
    order.into_iter().for_each(|index| positions[index] = table.take_first(&wires[index], true));
    positions
}

impl Planner<'_> {
    pub(super) fn number_varyings(
        &mut self,
        program: usize,
        stages: &[Interface<'_>],
    ) -> Result<(), Fault> {
        let pipeline = |stage: &Interface<'_>| stage.entry.stage.properties().pipeline;
        for stages in stages.chunk_by(|a, b| pipeline(a) == pipeline(b)) {
            for at in 0..=stages.len() {
                let (from, to) = (at.checked_sub(1).map(|at| &stages[at]), stages.get(at));
                self.number_interface(program, from, to)?;
            }
        }
        Ok(())
    }

    fn number_interface(
        &mut self,
        program: usize,
        from: Option<&Interface<'_>>,
        to: Option<&Interface<'_>>,
    ) -> Result<(), Fault> {
        // A passthrough stage's inputs are its outputs too, so those stay as they are.
        let globals =
            from.into_iter().flat_map(Global::all).chain(to.into_iter().flat_map(Global::all));
        if globals.map(Port::new).any(|port| port.is_passthrough) {
            return Ok(());
        }
        let mut outputs = from.map_or(Ok(Vec::new()), |stage| ends_of(stage, Mode::Output))?;
        let mut inputs = to.map_or(Ok(Vec::new()), |stage| ends_of(stage, Mode::Input))?;
        for end in outputs.iter_mut().chain(&mut inputs) {
            let pin = self.pins_of(end).and_then(|pins| pins.get(end.name()));
            end.pin = pin.map(|&location| (location.into(), end.position.unwrap_or_default().1));
        }
        let wires = self.connect(&outputs, &inputs, from.is_some() && to.is_some());
        let room = from.zip(to).map_or(u64::MAX, |(from, to)| {
            self.room(from, Mode::Output).min(self.room(to, Mode::Input))
        });
        let mut positions = place(&wires, room);
        if wires.iter().zip(&positions).any(|(wire, at)| at.0 + length(wire) > room) {
            positions = pack(&wires);
        }
        for (wire, position) in wires.iter().zip(positions) {
            for end in ends(wire) {
                self.judge_move(program, end, position);
                self.move_end(program, end, position);
            }
        }
        Ok(())
    }

    /// Pairs each input with the output of its name, or else with an unclaimed one at its position.
    fn connect<'e, 'a>(
        &mut self,
        outputs: &'e [End<'a>],
        inputs: &'e [End<'a>],
        needs_names: bool,
    ) -> Vec<Wire<'e, 'a>> {
        let is_unnamed =
            |end: &&End<'_>| needs_names && end.port.is_active && end.name().is_empty();
        for end in outputs.iter().chain(inputs).filter(is_unnamed) {
            self.report_unnamed(&end.port.global);
        }
        let mut wires: Vec<Wire<'e, 'a>> = outputs.iter().map(|end| [Some(end), None]).collect();
        let mut types = DeclarationComparer::new(Layouts::Ignored);
        let mut agree = |output: &End<'_>, input: &End<'_>| {
            let [given, taken] =
                [output, input].map(|end| (end.port.global.declarations, end.port.ty));
            output.port.is_patch == input.port.is_patch && types.same(given, taken)
        };
        let mut named: HashMap<_, _> = outputs.iter().map(End::name).zip(0..).collect();
        let mut strangers = Vec::new();
        for input in inputs {
            match named.remove(input.name()).filter(|_| !input.name().is_empty()) {
                Some(at) if agree(&outputs[at], input) => wires[at][1] = Some(input),
                Some(at) if input.port.is_active => {
                    self.report_two_types(&outputs[at].port.global, &input.port.global)
                }
                _ => strangers.push(input),
            }
        }
        let unclaimed = (0..outputs.len()).filter(|&at| wires[at][1].is_none());
        let mut placed: HashMap<_, _> = unclaimed.map(|at| (outputs[at].position, at)).collect();
        for input in strangers {
            let found = input.position.and_then(|_| placed.remove(&input.position));
            match found.filter(|&at| input.port.is_active || agree(&outputs[at], input)) {
                Some(at) => wires[at][1] = Some(input),
                None => wires.push([None, Some(input)]),
            }
        }
        wires
    }

    /// How many locations the target has for the inputs or the outputs of `stage`.
    fn room(&self, stage: &Interface<'_>, mode: Mode) -> u64 {
        let limits = &stage.entry.stage.properties().limits;
        let limit = if mode == Mode::Output { limits.outputs } else { limits.inputs };
        let mut components = limit.map_or(u64::MAX, |limit| self.target.limits[limit].into());
        let ports = Global::all(stage).filter(|global| global.data.mode == mode).map(Port::new);
        let is_counted = |port: &Port<'_>| {
            port.is_built_in && !port.is_patch && port.global.types().facts(port.ty).leaves <= 16
        };
        for port in ports.filter(|_| self.target.worst_case_counting).filter(is_counted) {
            port.parts(&Path::anonymous(), &mut |part| {
                let size = port.global.types().facts(part.ty).packed_size / 4;
                components =
                    components.saturating_sub((size * u32::from(port.reaches(part))).into());
            });
        }
        components / 4
    }

    /// The pins of `end`'s kind, if the application sees its location.
    fn pins_of(&self, end: &End<'_>) -> Option<&BTreeMap<String, u32>> {
        match (end.port.global.stage, end.port.is_output) {
            (Stage::Vertex, false) => Some(&self.plan.pins.attributes),
            (Stage::Fragment, true) => Some(&self.plan.pins.fragment_outputs),
            _ => None,
        }
    }

    /// Reports a move that the application will notice, and that no pin asks for.
    fn judge_move(&mut self, program: usize, end: &End<'_>, position: Position) {
        let global = &end.port.global;
        let wanted = end.pin.or(end.position.filter(|_| end.port.is_active));
        let Some((location, _)) =
            wanted.filter(|&it| it != position && self.pins_of(end).is_some())
        else {
            return;
        };
        if end.pin.is_some() {
            let complaint = format!("is pinned at location {location}, where another pin lies");
            return self
                .errors
                .report(|| global.error(Code::BindingConflict, &global.noun(), complaint));
        }
        self.plan.warnings[program].report(|| {
            let complaint = format!("collides at location {location}, and moves to {}", position.0);
            let mut fault = global.error(Code::GuessedNumber, &global.noun(), complaint);
            fault.advice = Some(
                "a module does not say which location its source gave: if it was this one, pin it",
            );
            fault.into_warning()
        });
    }

    fn move_end(&mut self, program: usize, end: &End<'_>, (location, component): Position) {
        let (global, types) = (&end.port.global, end.port.global.types());
        let (placement, (lowest, old_component)) =
            (&global.data.placement, end.position.unwrap_or_default());
        let mut shift = |member, now: Option<u32>| {
            let to = (u64::from(now.unwrap_or(0)) + location).saturating_sub(lowest);
            let decorated = Decorated { global, member, number: Number::Location, now };
            self.set(program, decorated, to.min(u32::MAX.into()) as u32);
        };
        if placement.location.is_some() || end.position.is_none() {
            shift(None, placement.location);
        }
        for (index, member) in (0..).zip(types.members_of(types.without_arrays(end.port.ty).0)) {
            types.placement(member).location.inspect(|&now| shift(Some(index), Some(now)));
        }
        if component != old_component {
            let now = placement.component.map(u32::from);
            let decorated = Decorated { global, member: None, number: Number::Component, now };
            self.set(program, decorated, component.into());
        }
    }
}
