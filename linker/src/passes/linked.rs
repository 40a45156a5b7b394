//! Writing what the linker decided into a stage's IR.

use crate::Stage;
use crate::diagnostic::{Code, Fault};
use crate::ir::{Arena, BlockSlot, Executable, ExecutionMode as M, Mode};
use crate::link::adopt_initial_value;
use crate::query::{AssignedResource, Buffer, Primitive, Program, Spacing, StageState};
use std::collections::BTreeMap;

/// Ties a stage's code to `program`: fixes its specialization constants, and takes the locations,
/// block indices and modes that the link decided. A second call changes nothing.
pub fn adopt(executable: &mut Executable, program: &Program) -> Result<(), Fault> {
    let stage = executable.entry.stage;
    let linked = program.sources[stage];
    let stranger = || stranger(stage);
    check_is_stage_of(executable, program)?;
    executable.fix_specialization();
    if linked.omits_dead_uses && !executable.entry.source.omits_dead_uses {
        super::dead_uses::omit_dead_uses(executable)?;
    }
    executable.drop_unused_resources();
    let (declarations, sizes) = (&mut executable.declarations, block_sizes(program));
    let mut slots = Arena::filled(None, declarations.variables.len());
    for assignment in program.assignments().iter().filter(|assignment| assignment.stage == stage) {
        declarations.variables.get(assignment.variable).ok_or_else(stranger)?;
        let data = &mut declarations.variables[assignment.variable];
        match assignment.resource {
            AssignedResource::Location(location) => {
                data.placement.location = Some(location);
                adopt_initial_value(declarations, assignment.variable, program, location);
            }
            AssignedResource::AtomicCounter(_) => {}
            AssignedResource::UniformBlock(index) | AssignedResource::StorageBlock(index) => {
                let size = data.binding.and_then(|binding| *sizes.get(&(data.mode, binding))?);
                slots[assignment.variable] = Some(BlockSlot { index, size });
            }
        }
    }
    let variables = &declarations.variables;
    let lacks_slot = |variable| variables[variable].mode.is_block() && slots[variable].is_none();
    if executable.entry.uses.iter().any(|usage| lacks_slot(usage.variable)) {
        return Err(stranger());
    }
    executable.block_slots = slots;
    adopt_modes(executable, program.state());
    Ok(())
}

/// Refuses code that `program` was not linked from.
pub(crate) fn check_is_stage_of(executable: &Executable, program: &Program) -> Result<(), Fault> {
    let entry = &executable.entry;
    if program.was_linked_from(entry) { Ok(()) } else { Err(stranger(entry.stage)) }
}

fn stranger(stage: Stage) -> Fault {
    Code::StageCombination.error("the shader is not a stage of this program").in_stage(stage)
}

/// The bytes that the program's blocks need at each binding; `None` where one ends in a runtime array.
fn block_sizes(program: &Program) -> BTreeMap<(Mode, u32), Option<u32>> {
    // The blocks of an array share their variables.
    let mut open_ends = BTreeMap::new();
    let mut is_open = |block: &Buffer| {
        let range = block.variables.start as usize..block.variables.end as usize;
        *open_ends.entry(range.start).or_insert_with(|| {
            let mut variables = program.buffer_variables()[range].iter();
            variables.any(|variable| variable.array_size == 0 || variable.top_level_array_size == 0)
        })
    };
    let uniform = program.uniform_blocks().iter().map(|block| (Mode::UniformBlock, block));
    let storage = program.storage_blocks().iter().map(|block| (Mode::StorageBlock, block));
    let mut sizes = BTreeMap::new();
    for (mode, block) in uniform.chain(storage) {
        let size = sizes.entry((mode, block.binding)).or_insert(Some(0));
        let is_sized = mode == Mode::UniformBlock || !is_open(block);
        *size = size.filter(|_| is_sized).map(|size: u32| size.max(block.data_size));
    }
    sizes
}

/// Declares the modes that the link decided: a fragment stage's origin, and in each tessellation
/// stage those that GL expects there. SPIR-V lets either of the two declare them.
pub fn adopt_modes(executable: &mut Executable, state: &StageState) {
    let entry = &executable.entry;
    if entry.stage == Stage::Fragment
        && !entry.has_mode(M::OriginUpperLeft)
        && !entry.has_mode(M::OriginLowerLeft)
    {
        executable.entry.modes.push((M::OriginLowerLeft, None));
    }
    let modes = &mut executable.entry.modes;
    match (executable.entry.stage, state.tess_control_output_vertices, state.tessellation) {
        // A control stage that is linked without an evaluation stage keeps all its modes, for the
        // one of another program.
        (Stage::TessControl, vertices @ Some(_), Some(_)) => {
            modes.retain(|mode| mode.0 == M::Xfb);
            modes.push((M::OutputVertices, vertices));
        }
        (Stage::TessEvaluation, _, Some(tessellation)) => {
            modes.retain(|mode| mode.0 == M::Xfb);
            let primitive = match tessellation.primitive {
                Primitive::Quads => M::Quads,
                Primitive::Isolines => M::Isolines,
                _ => M::Triangles,
            };
            let spacing = match tessellation.spacing {
                Spacing::Equal => M::SpacingEqual,
                Spacing::FractionalOdd => M::SpacingFractionalOdd,
                Spacing::FractionalEven => M::SpacingFractionalEven,
            };
            let order = if tessellation.clockwise { M::VertexOrderCw } else { M::VertexOrderCcw };
            let points = tessellation.point_mode.then_some(M::PointMode);
            modes.extend(
                [primitive, spacing, order].into_iter().chain(points).map(|mode| (mode, None)),
            );
        }
        // A passthrough stage need not state its output, which its input decides.
        (Stage::Geometry, ..) => {
            let Some(geometry) = state.geometry else { return };
            let output = match geometry.output {
                Primitive::Points => M::OutputPoints,
                Primitive::LineStrip => M::OutputLineStrip,
                _ => M::OutputTriangleStrip,
            };
            let decided = [(output, None), (M::OutputVertices, Some(geometry.vertices_out))];
            let is_of_output = |mode| {
                matches!(
                    mode,
                    M::OutputPoints
                        | M::OutputLineStrip
                        | M::OutputTriangleStrip
                        | M::OutputVertices
                )
            };
            modes.retain(|mode| !is_of_output(mode.0) || decided.contains(mode));
            for mode in decided {
                if !modes.contains(&mode) {
                    modes.push(mode);
                }
            }
        }
        _ => {}
    }
}
