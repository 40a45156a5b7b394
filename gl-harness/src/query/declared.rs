//! What the modules themselves declare and use. It speaks for glspv, or against it, where a driver
//! leaves a resource out or misreports it.

use super::answers::Entry;
use super::globals::Globals;
use crate::compute::BufferKind;
use crate::program::SpirvStage;
use crate::{module, uses};
use glspv_linker::Stage;
use glspv_linker::query::ProgramInterface::{self, *};
use glspv_linker::query::{AssignedResource, Program, Property};
use rspirv::dr::Operand;
use rspirv::spirv::{Decoration, ExecutionMode, Op, StorageClass, Word};
use std::collections::{HashMap, HashSet};
use std::ops::Range;

/// One of the ways in which GL numbers resources.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Numbering {
    /// The locations of inputs, outputs or loose uniforms.
    Locations(ProgramInterface),
    /// The `BuiltIn` enumerants of inputs or outputs.
    BuiltIns(ProgramInterface),
    Bindings(BufferKind),
    /// The offsets in the counter buffer at this binding.
    CounterOffsets(u32),
}

/// A variable that a stage uses.
#[derive(Clone, Debug)]
pub(super) struct Variable {
    pub stage: Stage,
    /// Its locations, bindings or counter offsets, or its `BuiltIn`.
    pub numbers: Range<u32>,
    /// Whether it is a struct, a block or an array of arrays.
    pub is_aggregate: bool,
    /// Whether it is an array with an element for each vertex.
    pub is_per_vertex: bool,
    pub is_patch: bool,
    /// The `Component` decorations on it and its members.
    pub components: Vec<u32>,
    /// Whether it is a loose uniform to which the module gives no location.
    pub is_placed_by_linker: bool,
}

#[derive(Debug, Default)]
pub(super) struct Declared {
    variables: HashMap<Numbering, Vec<Variable>>,
    evaluation_modes: HashSet<ExecutionMode>,
    /// The locations of each loose uniform with an initializer, and whether its stage uses it.
    initializers: Vec<(Range<u32>, bool)>,
    /// Such a module neither excuses a difference nor shows that a resource is made up.
    has_unreadable_module: bool,
}

impl Declared {
    /// Of `program` it takes only the locations of the uniforms that have none in their module.
    pub fn of(program: &Program, modules: &[SpirvStage<'_>]) -> Declared {
        let mut declared = Declared::default();
        let stages = || modules.iter().map(|module| module.stage);
        for source in modules {
            let (stage, words) = (source.stage, source.words());
            let Ok(module) = module::declarations(&words, usize::MAX) else {
                declared.has_unreadable_module = true;
                continue;
            };
            let (globals, used) = (Globals::of(&module), uses::ids_used_by(source, &words));
            let assigned = assigned_locations(program, stage, &words);
            for global in &module.types_global_values {
                let (Op::Variable, Some(id)) = (global.class.opcode, global.result_id) else {
                    continue;
                };
                let class = global.operands[0].unwrap_storage_class();
                let is_between_stages = match class {
                    StorageClass::Input => stages().min() != Some(stage),
                    StorageClass::Output => stages().max() != Some(stage),
                    _ => false,
                };
                if let (StorageClass::UniformConstant, [_, _], &[first]) = (
                    class,
                    &global.operands[..],
                    &globals.decorations(id, Decoration::Location)[..],
                ) {
                    let locations = first..first.saturating_add(globals.type_of(id).values);
                    declared.initializers.push((locations, used.contains(&id)));
                }
                if used.contains(&id) && !is_between_stages {
                    declared.add(stage, &globals, id, class, assigned.get(&id).copied());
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

    fn add(
        &mut self,
        stage: Stage,
        globals: &Globals,
        id: Word,
        class: StorageClass,
        assigned_location: Option<u32>,
    ) {
        use {Decoration::*, Stage::*, StorageClass::*};
        let decorations = |decoration| globals.decorations(id, decoration);
        let (is_patch, mut ty) = (!decorations(Patch).is_empty(), globals.type_of(id));
        let has_vertices = matches!(
            (class, stage),
            (Input, TessControl | TessEvaluation | Geometry) | (Output, TessControl)
        );
        let element = ty.element.filter(|_| has_vertices && !is_patch);
        if let Some(element) = element {
            ty = globals.type_of(element);
        }
        let mut add = |numbering, first: u32, count: u32| {
            self.variables.entry(numbering).or_default().push(Variable {
                stage,
                numbers: first..first.saturating_add(count),
                is_aggregate: ty.is_aggregate || (element.is_some() && ty.element.is_some()),
                is_per_vertex: element.is_some(),
                is_patch,
                components: decorations(Component),
                is_placed_by_linker: class == UniformConstant && decorations(Location).is_empty(),
            })
        };
        let first = |decoration| decorations(decoration).first().copied();
        let binding = first(Binding).unwrap_or(0);
        match class {
            Input | Output => {
                let interface = if class == Input { ProgramInput } else { ProgramOutput };
                for built_in in decorations(BuiltIn) {
                    add(Numbering::BuiltIns(interface), built_in, 1);
                }
                for location in decorations(Location) {
                    add(Numbering::Locations(interface), location, ty.varying_locations);
                }
            }
            UniformConstant => {
                if let Some(location) = first(Location).or(assigned_location) {
                    add(Numbering::Locations(ProgramInterface::Uniform), location, ty.values);
                }
            }
            AtomicCounter => {
                let offset = first(Offset).unwrap_or(0);
                add(Numbering::CounterOffsets(binding), offset, ty.elements.saturating_mul(4));
            }
            StorageClass::Uniform if first(BufferBlock).is_none() => {
                add(Numbering::Bindings(BufferKind::Uniform), binding, ty.elements)
            }
            StorageClass::Uniform | StorageBuffer => {
                add(Numbering::Bindings(BufferKind::Storage), binding, ty.elements)
            }
            _ => {}
        }
    }

    /// Whether `location` has an initializer, but only in stages that do not use it.
    pub fn is_initialized_only_unused(&self, location: u32) -> bool {
        let here = self.initializers.iter().filter(|(locations, _)| locations.contains(&location));
        here.map(|&(_, is_used)| is_used).max() == Some(false)
    }

    fn all(&self, numbering: Numbering) -> &[Variable] {
        self.variables.get(&numbering).map_or(&[], Vec::as_slice)
    }

    /// The variables that take the place of `entry`, in any stage.
    pub fn at(&self, entry: &Entry) -> Vec<&Variable> {
        let (numbering, number) = if let Some((kind, binding)) = entry.block() {
            (Numbering::Bindings(kind), Some(binding))
        } else if let Some(binding) = entry.counter_binding() {
            (Numbering::CounterOffsets(binding), entry.get(Property::Offset))
        } else if let Some(location) = entry.get(Property::Location) {
            (Numbering::Locations(entry.interface), Some(location))
        } else if let Some(built_in) = entry.built_in {
            (Numbering::BuiltIns(entry.interface), Some(built_in))
        } else {
            return Vec::new();
        };
        // A counter buffer has no offset, and holds all the counters at its binding.
        let is_there =
            |variable: &&Variable| number.is_none_or(|at| variable.numbers.contains(&at));
        self.all(numbering).iter().filter(is_there).collect()
    }

    /// Whether it is certain that no module uses a variable at the place of `entry`.
    pub fn lacks(&self, entry: &Entry) -> bool {
        !self.has_unreadable_module && self.at(entry).is_empty()
    }

    /// The user-defined inputs or outputs.
    pub fn varyings(&self, interface: ProgramInterface) -> &[Variable] {
        self.all(Numbering::Locations(interface))
    }

    /// Whether the evaluation stage declares one of `modes`.
    pub fn has_evaluation_mode(&self, modes: &[ExecutionMode]) -> bool {
        modes.iter().any(|mode| self.evaluation_modes.contains(mode))
    }

    /// Whether a loose uniform is at `location` because the linker, and no module, put it there.
    pub fn is_placed_by_linker(&self, location: u32) -> bool {
        let uniforms = self.all(Numbering::Locations(Uniform)).iter();
        let there = uniforms.filter(|uniform| uniform.numbers.contains(&location));
        there.map(|uniform| uniform.is_placed_by_linker).reduce(|a, b| a && b) == Some(true)
    }
}

/// The location that glspv gave each loose uniform of `stage`, by the variable's id.
fn assigned_locations(program: &Program, stage: Stage, words: &[u32]) -> HashMap<Word, u32> {
    let of_stage = program.assignments().iter().filter(|assignment| assignment.stage == stage);
    let locations = of_stage.filter_map(|assignment| match assignment.resource {
        // The id is the third word of an `OpVariable`.
        AssignedResource::Location(location) => {
            Some((*words.get(assignment.word_offset as usize + 2)?, location))
        }
        _ => None,
    });
    locations.collect()
}
