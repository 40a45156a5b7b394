//! Where the modules declare structs, blocks and arrays of arrays outside of buffers.
//!
//! GL lists these member by member. From SPIR-V, Mesa does not, so its entries there mean little.

use crate::SpirvStage;
use crate::module::{self, id_at, literal_at};
use glspv_linker::query::ProgramInterface::{self, *};
use rspirv::dr::Operand;
use rspirv::spirv::{Decoration, Op, StorageClass};
use std::collections::{HashMap, HashSet};

#[derive(Debug, Default)]
pub(super) struct Aggregates {
    /// The first location of each input and output, and whether it is an aggregate.
    starts: Vec<(ProgramInterface, u32, bool)>,
    counter_bindings: HashSet<u32>,
}

impl Aggregates {
    pub fn of(modules: &[SpirvStage<'_>]) -> Aggregates {
        let mut aggregates = Aggregates::default();
        for module in modules {
            let is_first = modules.iter().all(|other| other.stage >= module.stage);
            let is_last = modules.iter().all(|other| other.stage <= module.stage);
            // A module that cannot be read excuses nothing.
            if let Ok(declarations) = module::declarations(&module.words(), usize::MAX) {
                aggregates.add(&declarations, is_first, is_last);
            }
        }
        aggregates
    }

    fn add(&mut self, module: &rspirv::dr::Module, is_first: bool, is_last: bool) {
        let mut numbers = HashMap::<_, Vec<u32>>::new();
        for note in &module.annotations {
            if let [.., Operand::Decoration(decoration), _] = note.operands[..] {
                let number = literal_at(note, note.operands.len() - 1);
                numbers.entry((id_at(note, 0), decoration)).or_default().extend(number);
            }
        }
        let decorated =
            |id, decoration| numbers.get(&(id, decoration)).into_iter().flatten().copied();
        // For each type: what is inside its pointer and arrays, and its depth, where a struct is 2.
        let mut types = HashMap::new();
        for global in &module.types_global_values {
            let facts = |id| types.get(&id).copied().unwrap_or((id, 0));
            let (inner, depth) = match global.class.opcode {
                Op::TypeStruct => (global.result_id, 2),
                Op::TypeArray => (facts(id_at(global, 0)).0, facts(id_at(global, 0)).1 + 1),
                Op::TypePointer => facts(id_at(global, 1)),
                Op::Variable => facts(global.result_type),
                _ => continue,
            };
            types.insert(global.result_id, (inner, depth));
            let interface = match (global.class.opcode, global.operands.first()) {
                (Op::Variable, Some(Operand::StorageClass(class))) => match class {
                    StorageClass::Input if is_first => ProgramInput,
                    StorageClass::Output if is_last => ProgramOutput,
                    StorageClass::AtomicCounter if depth > 1 => {
                        self.counter_bindings
                            .extend(decorated(global.result_id, Decoration::Binding));
                        continue;
                    }
                    _ => continue,
                },
                _ => continue,
            };
            let locations = [global.result_id, inner]
                .into_iter()
                .flat_map(|id| decorated(id, Decoration::Location));
            self.starts.extend(locations.map(|location| (interface, location, depth > 1)));
        }
    }

    /// Whether the last variable that starts at or before `location` is an aggregate.
    pub fn hold_location(&self, interface: ProgramInterface, location: u32) -> bool {
        let before = self.starts.iter().filter(|start| start.0 == interface && start.1 <= location);
        before.map(|start| (start.1, start.2)).max().is_some_and(|(_, is_aggregate)| is_aggregate)
    }

    pub fn hold_counters_at(&self, binding: u32) -> bool {
        self.counter_bindings.contains(&binding)
    }
}
