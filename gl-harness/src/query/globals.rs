//! The sizes and decorations of a module's global variables.

use crate::module::{id_at, literal_at};
use rspirv::dr::{Module, Operand};
use rspirv::spirv::{Decoration, Op, Word};
use std::collections::HashMap;

/// How much a type holds. An array whose length is specialized counts as endless.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct TypeSummary {
    /// The element type, if it is an array.
    pub element: Option<Word>,
    /// The type inside all of its arrays.
    innermost: Word,
    /// How many of those it has.
    pub elements: u32,
    /// Its scalars, vectors, matrices and opaque values. Each takes one uniform location.
    pub values: u32,
    pub varying_locations: u32,
    /// Whether it is a struct, an array of structs or an array of arrays.
    pub is_aggregate: bool,
    is_64_bit: bool,
}

pub(super) struct Globals {
    /// A pointer type and a variable have the summary of the type that they point to.
    types: HashMap<Word, TypeSummary>,
    /// The operands of the decorations on an id or its members; 0 for a decoration without one.
    decorations: HashMap<(Word, Decoration), Vec<u32>>,
}

impl Globals {
    pub fn of(module: &Module) -> Globals {
        let mut globals = Globals { types: HashMap::new(), decorations: HashMap::new() };
        for note in &module.annotations {
            for (at, operand) in note.operands.iter().enumerate() {
                if let (Some(id), &Operand::Decoration(decoration)) = (id_at(note, 0), operand) {
                    let number = match note.operands.get(at + 1) {
                        Some(&Operand::BuiltIn(built_in)) => built_in as u32,
                        _ => literal_at(note, at + 1).unwrap_or(0),
                    };
                    globals.decorations.entry((id, decoration)).or_default().push(number);
                }
            }
        }
        let mut lengths = HashMap::new();
        for global in &module.types_global_values {
            let Some(id) = global.result_id else { continue };
            let operand = |at| globals.type_of(id_at(global, at).unwrap_or(0));
            let single = TypeSummary {
                innermost: id,
                elements: 1,
                values: 1,
                varying_locations: 1,
                ..Default::default()
            };
            let count = literal_at(global, 1).unwrap_or(1);
            let summary = match global.class.opcode {
                Op::Constant => {
                    lengths.insert(id, literal_at(global, 0));
                    continue;
                }
                Op::TypeInt | Op::TypeFloat => {
                    TypeSummary { is_64_bit: literal_at(global, 0) == Some(64), ..single }
                }
                Op::TypeVector if operand(0).is_64_bit && count > 2 => {
                    TypeSummary { varying_locations: 2, ..single }
                }
                Op::TypeMatrix => {
                    let varying_locations = operand(0).varying_locations.saturating_mul(count);
                    TypeSummary { varying_locations, ..single }
                }
                Op::TypeArray | Op::TypeRuntimeArray => {
                    let length = id_at(global, 1).and_then(|length| *lengths.get(&length)?);
                    operand(0).array(id_at(global, 0), length.unwrap_or(u32::MAX))
                }
                Op::TypeStruct => {
                    let members = || (0..global.operands.len()).map(operand);
                    let sum = |measure: fn(TypeSummary) -> u32| {
                        members().map(measure).fold(0, u32::saturating_add)
                    };
                    TypeSummary {
                        values: sum(|member| member.values),
                        varying_locations: sum(|member| member.varying_locations),
                        is_aggregate: true,
                        ..single
                    }
                }
                Op::TypePointer => operand(1),
                Op::Variable => globals.type_of(global.result_type.unwrap_or(0)),
                _ => single,
            };
            globals.types.insert(id, summary);
        }
        globals
    }

    pub fn type_of(&self, id: Word) -> TypeSummary {
        self.types.get(&id).copied().unwrap_or_default()
    }

    /// The operands of `decoration` on `variable`, then on its struct type and that type's members.
    pub fn decorations(&self, variable: Word, decoration: Decoration) -> Vec<u32> {
        let ids = [variable, self.type_of(variable).innermost];
        ids.iter()
            .filter_map(|&id| self.decorations.get(&(id, decoration)))
            .flatten()
            .copied()
            .collect()
    }
}

impl TypeSummary {
    fn array(self, element: Option<Word>, length: u32) -> TypeSummary {
        TypeSummary {
            element,
            elements: self.elements.saturating_mul(length),
            values: self.values.saturating_mul(length),
            varying_locations: self.varying_locations.saturating_mul(length),
            is_aggregate: self.is_aggregate || self.element.is_some(),
            ..self
        }
    }
}
