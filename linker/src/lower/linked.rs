//! Writing what the linker decided into a stage's IR.

use super::BlockIndices;
use crate::Stage;
use crate::diagnostic::{Code, Fault};
use crate::ir::{Executable, ExecutionMode as M};
use crate::query::{Primitive, Program, Slot, Spacing, StageState};

pub(super) fn adopt(executable: &mut Executable, program: &Program) -> Result<BlockIndices, Fault> {
    let (stage, variables) = (executable.entry.stage, &mut executable.declarations.variables);
    let stranger = || {
        Code::StageCombination.error("the shader is not a stage of this program").in_stage(stage)
    };
    let mut indices = BlockIndices::filled(None, variables.len());
    for assignment in program.assignments().iter().filter(|assignment| assignment.stage == stage) {
        let variable = assignment.variable;
        variables
            .get(variable)
            .filter(|data| data.word_offset == assignment.word_offset)
            .ok_or_else(stranger)?;
        match assignment.slot {
            Slot::Location(location) => variables[variable].placement.location = Some(location),
            Slot::UniformBlock(index) | Slot::StorageBlock(index) => {
                indices[variable] = Some(index)
            }
        }
    }
    executable.drop_unused_resources();
    let variables = &executable.declarations.variables;
    let lacks_index = |variable| variables[variable].mode.is_block() && indices[variable].is_none();
    if !program.stages().contains(stage)
        || executable.entry.uses.iter().any(|usage| lacks_index(usage.variable))
    {
        return Err(stranger());
    }
    executable.declarations.constants.freeze();
    tessellation_modes(executable, program.state());
    Ok(indices)
}

/// Gives a tessellation stage the modes that GL expects in it. SPIR-V lets either stage declare them.
fn tessellation_modes(executable: &mut Executable, state: &StageState) {
    let modes = &mut executable.entry.modes;
    match (executable.entry.stage, state.tess_control_output_vertices, state.tessellation) {
        (Stage::TessControl, vertices @ Some(_), _) => {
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
        _ => {}
    }
}
