//! Transform feedback, as VK_EXT_transform_feedback wants it declared.

use super::inexpressible_in;
use crate::query::{CaptureBuffer, Direction};
use crate::{Fault, Program};
use glspv_linker::ir::*;
use glspv_linker::passes::varyings;

/// Gives each captured output its stride among the `buffers` that the stage writes. Without any, it
/// takes transform feedback off the stage.
pub(super) fn declare(code: &mut Executable, buffers: &[CaptureBuffer]) -> Result<(), Fault> {
    code.entry.modes.retain(|mode| mode.0 != ExecutionMode::Xfb);
    code.entry.modes.extend((!buffers.is_empty()).then_some((ExecutionMode::Xfb, None)));
    for usage in &code.entry.uses {
        let Declarations { types, variables, .. } = &code.declarations;
        let data = &variables[usage.variable];
        if data.mode != Mode::Output && !data.mode.is_input() {
            continue;
        }
        let members = types.members_of(types.without_arrays(data.ty).0).iter();
        let mut named = (members.filter(|member| member.offset.is_some()))
            .filter_map(|member| types.placement(member).xfb_buffer)
            .chain(data.placement.xfb_buffer);
        let first = named.next().filter(|_| data.mode == Mode::Output && !buffers.is_empty());
        if first.is_some() && named.any(|other| Some(other) != first) {
            return Err(inexpressible_in(
                "a block that is captured in several buffers",
                code,
                data,
            ));
        }
        let stride = buffers.iter().find(|it| Some(it.binding) == first.map(u32::from));
        let data = &mut code.declarations.variables[usage.variable];
        data.placement.xfb_buffer = stride.and(first);
        data.placement.xfb_stride = stride.map(|buffer| buffer.stride);
        data.offset = stride.and(data.offset);
    }
    Ok(())
}

/// Whether the outputs of a stage lie on each other. GL takes that of structs under transform feedback.
pub(super) fn has_overlapping_outputs(program: &Program, entry: &EntryPoint) -> bool {
    let stage = entry.stage;
    if !entry.has_mode(ExecutionMode::Xfb) || program.stages().iter().next_back() != Some(stage) {
        return false;
    }
    let mut taken: Vec<u8> = Vec::new();
    program.slot_map().interface(stage, Direction::Output).iter().any(|slot| {
        let width = slot.shape.rows << (slot.shape.scalar.bytes() / 8);
        let components = ((1 << width.min(4)) - 1) << slot.component.min(3);
        taken.resize(taken.len().max(slot.locations.end as usize), 0);
        let mut cells =
            taken[slot.locations.start as usize..slot.locations.end as usize].iter_mut();
        cells.any(|cell| std::mem::replace(cell, *cell | components) & components != 0)
    })
}

/// Gives each output locations of its own. No member may have one.
pub(super) fn separate_outputs(code: &mut Executable) {
    let (Declarations { types, variables, .. }, mut next) = (&mut code.declarations, 0);
    for usage in &code.entry.uses {
        let data = &mut variables[usage.variable];
        if data.mode == Mode::Output && data.placement.location.is_some() {
            data.placement.location = Some(next);
            next += varyings::locations(types, data.ty);
        }
    }
}
