//! Transform feedback, as VK_EXT_transform_feedback wants it declared.

use super::inexpressible_in;
use crate::query::Direction;
use crate::{Fault, Program, Stage};
use glspv_linker::ir::*;
use glspv_linker::passes::varyings;

/// Gives each captured output the buffer and stride that the link decided, and takes transform
/// feedback off the stages whose outputs it never sees.
pub(super) fn declare(code: &mut Executable, program: &Program) -> Result<(), Fault> {
    let last = program.stages().iter().rfind(|stage| stage.properties().can_feed_rasterizer);
    let buffers = if last == Some(code.entry.stage) { program.capture_buffers() } else { &[] };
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

/// Whether outputs of `stage` lie on each other. GL takes that of structs that are only captured.
pub(super) fn has_overlapping_outputs(program: &Program, stage: Stage) -> bool {
    if program.capture_buffers().is_empty() || program.stages().iter().next_back() != Some(stage) {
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

/// If the built-in `original` is captured, a new output is captured in its place, which can keep GL's
/// value. Gives both.
pub(super) fn move_to_copy(
    code: &mut Executable,
    original: Variable,
) -> Option<(Variable, Variable)> {
    let mut copy = code.declarations.variables[original];
    copy.offset?;
    (copy.placement.built_in, copy.placement.location) = (None, Some(free_location(code)));
    (copy.name, copy.initializer) = (code.declarations.names.add("captured"), None);
    let data = &mut code.declarations.variables[original];
    (data.offset, data.placement.xfb_buffer, data.placement.xfb_stride) = (None, None, None);
    Some((original, code.add_variable(copy)))
}

/// The location after all outputs of a stage that has no array of them for each vertex.
fn free_location(code: &Executable) -> u32 {
    let Declarations { types, variables, .. } = &code.declarations;
    let end_of = |data: &VariableData| {
        let first = data.placement.location.unwrap_or(0);
        let (inner, count) = types.without_arrays(data.ty);
        let (mut next, mut end) = (first, first + varyings::locations(types, inner));
        for member in types.members_of(inner) {
            let start = types.placement(member).location.unwrap_or(next);
            next = start + varyings::locations(types, member.ty);
            end = end.max(next);
        }
        end + count.saturating_sub(1) * varyings::locations(types, inner)
    };
    let used = code.entry.uses.iter().map(|usage| &variables[usage.variable]);
    let outputs =
        used.filter(|data| data.mode == Mode::Output && data.placement.built_in.is_none());
    outputs.map(end_of).max().unwrap_or(0)
}
