//! The built-ins that Vulkan, or a compiler for it, declares in another way than GL.

use crate::{Fault, Stage};
use glspv_linker::ir::*;

pub(super) fn to_gl(executable: &mut Executable) -> Result<(), Fault> {
    match executable.entry.stage {
        Stage::Vertex => vertex_indices(executable)?,
        Stage::Fragment => sample_masks(executable)?,
        _ => {}
    }
    for data in executable.declarations.variables.values_mut() {
        // GL's `VertexId` already counts from the first vertex or the base vertex.
        data.placement.built_in = data.placement.built_in.map(|built_in| match built_in {
            BuiltIn::VertexIndex => BuiltIn::VertexId,
            BuiltIn::InstanceIndex => BuiltIn::InstanceId,
            other => other,
        });
    }
    // GL may lack one that is only listed, such as `ViewIndex`.
    let variables = &executable.declarations.variables;
    executable
        .entry
        .uses
        .retain(|usage| usage.is_active() || variables[usage.variable].mode != Mode::SystemValue);
    Ok(())
}

/// Gives `VertexIndex` and `InstanceIndex` the values that they have in Vulkan.
fn vertex_indices(executable: &mut Executable) -> Result<(), Fault> {
    let Declarations { types, variables, .. } = &executable.declarations;
    let is_built_in_block = |&variable: &Variable| {
        let members = types.members_of(variables[variable].ty);
        variables[variable].mode == Mode::Input
            && members.iter().any(|member| types.placement(member).built_in.is_some())
    };
    // GL has no blocks of vertex inputs.
    let blocks: Vec<_> = executable
        .entry
        .uses
        .iter()
        .map(|usage| usage.variable)
        .filter(is_built_in_block)
        .collect();
    if !blocks.is_empty() {
        glspv_linker::passes::varyings::split(executable, &blocks)?;
    }
    crate::dialect::offset_instances(executable, BuiltIn::InstanceIndex, Alu::IAdd)
}

/// Makes an array of a `SampleMask` that is a scalar, as naga declares it.
fn sample_masks(executable: &mut Executable) -> Result<(), Fault> {
    let Declarations { types, constants, variables, .. } = &mut executable.declarations;
    let mut masks = Vec::new();
    for usage in &executable.entry.uses {
        let data = &mut variables[usage.variable];
        if data.placement.built_in == Some(BuiltIn::SampleMask) && data.ty.as_scalar().is_some() {
            data.ty = types.array(data.ty, 1, 0);
            data.initializer =
                data.initializer.map(|mask| constants.add(data.ty, Literal::Composite(&[mask])));
            masks.push(usage.variable);
        }
    }
    if masks.is_empty() {
        return Ok(());
    }
    executable.entry_editor().rewrite(|editor, value| match editor.function.op(value) {
        Some(Op::Variable(mask)) if masks.binary_search(&mask).is_ok() => {
            let array = editor.variable(mask);
            editor.step_to(array, 0).map(Edit::Replace)
        }
        _ => Ok(Edit::Keep),
    })
}
