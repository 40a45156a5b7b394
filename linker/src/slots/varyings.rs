//! Which components of which locations a stage reads and writes.

use super::Capture;
use super::pieces::each_piece;
use crate::ceiling::{self, Budget};
use crate::diagnostic::Fault;
use crate::ir::*;
use crate::link::{WalkCost, code_ports, column_components};
use crate::query::Direction;
use hashbrown::{HashMap, HashSet};

/// A stage's inputs, or its outputs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct VaryingTable {
    /// By location and component, and then the built-ins that code reaches or that are captured.
    pub slots: Vec<VaryingSlot>,
    /// Bit `n` is set if code reads location `n`. Only `slots` tells of locations from 64 on.
    pub locations_read: u64,
    /// Likewise, if code writes it.
    pub locations_written: u64,
}

/// What one variable has in one location.
///
/// A mask has a bit for each 32-bit component. A 64-bit number takes two, so the mask of a vertex
/// attribute can have eight. An access at a location that is not constant counts for each location
/// where its variable has that type of number. Until `VARYINGS_TO_LOCATIONS` has run, any access
/// counts for all of the variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct VaryingSlot {
    /// The variable, which each access to it names.
    pub variable: Variable,
    /// Which built-in it is, if any.
    pub built_in: Option<BuiltIn>,
    /// The location; for a built-in its element, or 0 if it is no array.
    pub location: u32,
    /// The dual-source index of a fragment output; otherwise 0.
    pub index: u8,
    /// The vertex stream of a geometry output; otherwise 0.
    pub stream: u8,
    /// The type of its numbers.
    pub scalar: Scalar,
    /// The mask of the components that it declares.
    pub components: u8,
    /// Those that code reads.
    pub read: u8,
    /// Those that code writes.
    pub written: u8,
    /// How it is interpolated, `PATCH` if a whole patch has one value, and its other qualifiers.
    pub qualifiers: Qualifiers,
    /// Whether it has a value for each vertex, so that accesses say which.
    pub is_per_vertex: bool,
}

impl VaryingSlot {
    fn is_reached(&self) -> bool {
        self.read | self.written != 0 || self.qualifiers.contains(Qualifiers::PASSTHROUGH)
    }
}

/// Which locations of its variable an access can reach.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Reach {
    One(u32),
    AllOfType(Scalar),
}

/// The components that are read and that are written.
#[derive(Default)]
struct Marks(HashMap<(Variable, Option<BuiltIn>, Reach), [u8; 2]>);

fn mask(component: u32, shape: Shape) -> u8 {
    (((1_u32 << column_components(shape)) - 1) << component) as u8
}

impl Marks {
    fn add_function(&mut self, declarations: &Declarations, function: &FunctionData) {
        for value in function.scheduled() {
            let (Instruction { op, ty, .. }, operands) =
                (function.instructions[value], function.operands(value));
            let (variable, moved) = match op {
                Op::InputLoad(variable, _)
                | Op::InputInterpolate(_, variable, _)
                | Op::OutputLoad(variable, _) => (variable, ty),
                Op::OutputStore(variable, _) => {
                    (variable, function.type_of(declarations, operands[3]))
                }
                _ => continue,
            };
            let [location, component] = [1, 2].map(|at| declarations.known(operands[at]));
            let Some((component, shape)) = component.zip(moved.shape()) else { continue };
            let reach = location.map_or(Reach::AllOfType(shape.scalar), Reach::One);
            let marks = self.0.entry((variable, op.built_in(), reach)).or_default();
            marks[usize::from(ty == Type::VOID)] |= mask(component, shape);
        }
    }

    fn of(&self, slot: &VaryingSlot) -> [u8; 2] {
        let keys = [Reach::AllOfType(slot.scalar), Reach::One(slot.location)]
            .map(|reach| (slot.variable, slot.built_in, reach));
        let found = keys.map(|key| self.0.get(&key).copied().unwrap_or_default());
        [0, 1].map(|at| (found[0][at] | found[1][at]) & slot.components)
    }
}

impl VaryingTable {
    /// The inputs and the outputs of `executable`.
    pub(super) fn of(
        executable: &Executable,
        captures: &[Capture],
    ) -> Result<[VaryingTable; 2], Fault> {
        let captured: HashSet<_> =
            captures.iter().map(|it| (it.variable, it.built_in, it.location)).collect();
        let (declarations, mut marks) = (&executable.declarations, Marks::default());
        let mut has_derefs = Arena::filled(false, declarations.variables.len());
        for function in executable.functions.values() {
            marks.add_function(declarations, function);
            for value in function.scheduled() {
                if let Op::Variable(variable) = function.instructions[value].op {
                    has_derefs[variable] = true;
                }
            }
        }
        let mut tables = [(); 2].map(|()| VaryingTable::default());
        let (mut cost, mut rows) = (WalkCost::default(), Budget::new(ceiling::RESOURCES));
        for port in code_ports(&executable.interface()) {
            let is_initialized = declarations.variables[port.variable()].initializer.is_some();
            for slot in port.slots(&mut cost)? {
                let is_output = slot.direction == Direction::Output;
                let is_unlowered = has_derefs[slot.variable] && slot.is_active || is_initialized;
                let patch = if slot.is_per_patch { Qualifiers::PATCH } else { Qualifiers::empty() };
                each_piece(&slot, port.unit(), |piece| {
                    let components = mask(piece.component, piece.shape);
                    let mut row = VaryingSlot {
                        variable: slot.variable,
                        built_in: slot.built_in,
                        location: piece.location,
                        index: slot.index,
                        stream: slot.stream,
                        scalar: piece.shape.scalar,
                        components,
                        read: components,
                        written: if is_output { components } else { 0 },
                        qualifiers: slot.qualifiers | patch,
                        is_per_vertex: port.is_per_vertex(),
                    };
                    if !is_unlowered {
                        [row.read, row.written] = marks.of(&row);
                    }
                    if row.built_in.is_none()
                        || row.is_reached()
                        || captured.contains(&(row.variable, row.built_in, row.location))
                    {
                        tables[usize::from(is_output)].add(row);
                    }
                    rows.spend(1)
                })?;
            }
        }
        for table in &mut tables {
            table.slots.sort_by_key(|slot| {
                (slot.built_in, slot.location, slot.index, slot.components.trailing_zeros())
            });
        }
        Ok(tables)
    }

    fn add(&mut self, slot: VaryingSlot) {
        if slot.built_in.is_none() {
            let bit = |mask: u8| u64::from(mask != 0).checked_shl(slot.location).unwrap_or(0);
            self.locations_read |= bit(slot.read);
            self.locations_written |= bit(slot.written);
        }
        self.slots.push(slot);
    }

    /// Whether code reads or writes `built_in`.
    pub fn has(&self, built_in: BuiltIn) -> bool {
        self.slots.iter().any(|slot| slot.built_in == Some(built_in) && slot.is_reached())
    }
}
