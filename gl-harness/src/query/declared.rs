//! What the modules declare, where a driver's faults and freedoms depend on it.

use crate::SpirvStage;
use crate::module::{self, id_at, literal_at};
use glspv_linker::Stage;
use glspv_linker::query::ProgramInterface::{self, *};
use glspv_linker::query::{AssignedResource, Program};
use rspirv::dr::{Module, Operand};
use rspirv::spirv::{Decoration, ExecutionMode, Op, StorageClass, Word};
use std::collections::{BTreeMap, HashMap, HashSet};

#[derive(Debug, Default)]
pub(super) struct Declared {
    /// At the first location of each input and output: whether it is an aggregate.
    varyings: BTreeMap<(usize, u32), bool>,
    /// At the first location of each loose uniform: whether a module gives it that location.
    uniforms: BTreeMap<u32, bool>,
    nested_counter_bindings: HashSet<u32>,
    evaluation_modes: HashSet<ExecutionMode>,
}

/// The numbers that decorate each id, or its members.
struct Decorations(HashMap<(Option<Word>, Decoration), Vec<u32>>);

impl Decorations {
    fn of(module: &Module) -> Decorations {
        let mut numbers = HashMap::<_, Vec<u32>>::new();
        for note in &module.annotations {
            if let [.., Operand::Decoration(decoration), _] = note.operands[..] {
                let number = literal_at(note, note.operands.len() - 1);
                numbers.entry((id_at(note, 0), decoration)).or_default().extend(number);
            }
        }
        Decorations(numbers)
    }

    fn get(&self, id: Option<Word>, decoration: Decoration) -> &[u32] {
        self.0.get(&(id, decoration)).map_or(&[], Vec::as_slice)
    }
}

/// The variables that are structs, blocks or arrays of arrays, each with the type in its arrays.
fn aggregates(module: &Module) -> HashMap<Option<Word>, Option<Word>> {
    // For each id: the type inside its pointer and arrays, and its depth, where a struct is 2.
    let mut known = HashMap::new();
    for global in &module.types_global_values {
        let facts = |id| known.get(&id).copied().unwrap_or((id, 0));
        let found = match global.class.opcode {
            Op::TypeStruct => (global.result_id, 2),
            Op::TypeArray => (facts(id_at(global, 0)).0, facts(id_at(global, 0)).1 + 1),
            Op::TypePointer => facts(id_at(global, 1)),
            Op::Variable => facts(global.result_type),
            _ => continue,
        };
        known.insert(global.result_id, found);
    }
    known
        .into_iter()
        .filter(|(_, (_, depth))| *depth > 1)
        .map(|(id, (inner, _))| (id, inner))
        .collect()
}

impl Declared {
    pub fn of(program: &Program, modules: &[SpirvStage<'_>]) -> Declared {
        let mut declared = Declared::default();
        for (stage, words) in modules.iter().map(|module| (module.stage, module.words())) {
            // A module that cannot be read excuses nothing.
            let Ok(module) = module::declarations(&words, usize::MAX) else { continue };
            let decorations = Decorations::of(&module);
            let ends = [program.stages().iter().next(), program.stages().iter().next_back()]
                .map(|end| end == Some(stage));
            declared.add_variables(&module, &decorations, ends);
            for assignment in
                program.assignments().iter().filter(|assignment| assignment.stage == stage)
            {
                if let AssignedResource::Location(location) = assignment.resource {
                    let id = words.get(assignment.word_offset as usize + 2).copied();
                    let is_given = !decorations.get(id, Decoration::Location).is_empty();
                    *declared.uniforms.entry(location).or_default() |= is_given;
                }
            }
            if stage == Stage::TessEvaluation {
                let operands = module.execution_modes.iter().flat_map(|mode| &mode.operands);
                declared.evaluation_modes.extend(operands.filter_map(|operand| match operand {
                    Operand::ExecutionMode(mode) => Some(mode),
                    _ => None,
                }));
            }
        }
        declared
    }

    fn add_variables(
        &mut self,
        module: &Module,
        decorations: &Decorations,
        [is_first, is_last]: [bool; 2],
    ) {
        let aggregates = aggregates(module);
        let globals = module.types_global_values.iter();
        for variable in globals.filter(|global| global.class.opcode == Op::Variable) {
            let (id, inner) = (variable.result_id, aggregates.get(&variable.result_id).copied());
            let interface = match variable.operands[0].unwrap_storage_class() {
                StorageClass::Input if is_first => ProgramInput,
                StorageClass::Output if is_last => ProgramOutput,
                StorageClass::AtomicCounter if inner.is_some() => {
                    self.nested_counter_bindings.extend(decorations.get(id, Decoration::Binding));
                    continue;
                }
                _ => continue,
            };
            for &location in [id, inner.flatten()]
                .iter()
                .flat_map(|&id| decorations.get(id, Decoration::Location))
            {
                *self.varyings.entry((interface as usize, location)).or_default() |=
                    inner.is_some();
            }
        }
    }

    /// Whether the last input or output that starts at or before `location` is an aggregate.
    pub fn is_aggregate_at(&self, interface: ProgramInterface, location: u32) -> bool {
        let mut before =
            self.varyings.range((interface as usize, 0)..=(interface as usize, location));
        before.next_back().is_some_and(|(_, &is_aggregate)| is_aggregate)
    }

    /// Whether the linker, and not a module, put a uniform at `location`.
    pub fn is_chosen_by_linker(&self, location: u32) -> bool {
        self.uniforms.range(..=location).next_back().is_some_and(|(_, &is_given)| !is_given)
    }

    /// Whether an array of arrays of counters is at `binding`.
    pub fn has_nested_counters_at(&self, binding: u32) -> bool {
        self.nested_counter_bindings.contains(&binding)
    }

    /// Whether the evaluation stage leaves `parameter` to the control stage or to GL's default.
    pub fn leaves_open(&self, parameter: u32) -> bool {
        use ExecutionMode::*;
        let modes: &[_] = match parameter {
            glow::TESS_GEN_SPACING => &[SpacingEqual, SpacingFractionalEven, SpacingFractionalOdd],
            glow::TESS_GEN_VERTEX_ORDER => &[VertexOrderCw, VertexOrderCcw],
            _ => return false,
        };
        !modes.iter().any(|mode| self.evaluation_modes.contains(mode))
    }
}
