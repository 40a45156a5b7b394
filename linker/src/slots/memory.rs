//! Where shared and private variables lie.

use crate::ir::{Arena, Executable, Mode, Op, Packing, Unit, Variable};

/// The variables of one memory that lowered code reaches. It is empty until their pass has run.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MemoryTable {
    /// The bytes to set aside. Their first values do not matter.
    pub size: u32,
    /// In order of declaration.
    pub variables: Vec<PlacedVariable>,
}

/// The bytes of one variable, whose parts lie in them by the rules of std430.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PlacedVariable {
    /// The variable, which each access to it names.
    pub variable: Variable,
    /// Bytes from the start of the memory.
    pub offset: u32,
    /// Its size in bytes.
    pub size: u32,
}

impl MemoryTable {
    pub(crate) fn of(executable: &Executable, mode: Mode) -> MemoryTable {
        let declarations = &executable.declarations;
        let mut is_lowered = Arena::filled(false, declarations.variables.len());
        for function in executable.functions.values() {
            let ops = function.scheduled().map(|value| function.instructions[value].op);
            let lowered = ops.filter(|op| !matches!(op, Op::Variable(_))).filter_map(Op::variable);
            lowered.for_each(|variable| is_lowered[variable] = true);
        }
        let (mut table, mut packing) = (MemoryTable::default(), Packing::new(Unit::Bytes));
        for (variable, data) in declarations.variables.iter() {
            if data.mode == mode && is_lowered[variable] {
                let offset = data.offset.unwrap_or(0);
                let size = packing.size(&declarations.types, data.ty);
                table.size = table.size.max(offset.saturating_add(size));
                table.variables.push(PlacedVariable { variable, offset, size });
            }
        }
        table
    }
}
