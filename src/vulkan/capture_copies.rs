//! New outputs that transform feedback captures in place of those that Vulkan would get wrong.

use super::inexpressible_in;
use crate::Fault;
use crate::query::CaptureBuffer;
use glspv_linker::ir::*;
use glspv_linker::passes::varyings;
use std::ops::Range;

/// The output locations of a stage on common devices. Built-ins count against them.
const LOCATIONS: u32 = 32;

/// A new output, and what belongs in it.
pub(super) struct CaptureCopy {
    original: Variable,
    part: Part,
    copy: Variable,
}

enum Part {
    Whole,
    /// One of an array of blocks.
    Block(u32),
    /// Up to four clip distances, as a vector.
    Distances(Range<u32>),
}

/// Declares the copies of the captured outputs among `changed`, which must keep GL's values, and of
/// captured arrays of blocks. GL gives each of those blocks a buffer, and Vulkan packs them into one.
pub(super) fn declare(
    code: &mut Executable,
    buffers: &[CaptureBuffer],
    changed: &[Option<BuiltInUse>],
) -> Result<Vec<CaptureCopy>, Fault> {
    let mut copies = Vec::new();
    if buffers.is_empty() {
        return Ok(copies);
    }
    for at in 0..code.entry.uses.len() {
        let original = code.entry.uses[at].variable;
        let data = code.declarations.variables[original];
        let buffer =
            data.placement.xfb_buffer.filter(|_| is_captured(&code.declarations.types, &data));
        let Some(first_buffer) = buffer else { continue };
        let is_changed = changed.iter().flatten().any(|output| output.variable == original);
        let parts = parts_of(&mut code.declarations.types, &data, is_changed);
        for (part, ty) in parts {
            let mut copy =
                VariableData::new(code.declarations.names.add("captured"), data.mode, ty);
            let (buffer, skipped_bytes) = match part {
                Part::Whole => (first_buffer, 0),
                Part::Block(element) => (first_buffer.saturating_add(element as u8), 0),
                Part::Distances(ref range) => (first_buffer, range.start * 4),
            };
            let stride = buffers.iter().find(|it| it.binding == buffer.into()).map(|it| it.stride);
            let location = free_locations(code, varyings::locations(&code.declarations.types, ty));
            let what = "this capture, as no output location is left for its copy";
            copy.placement = Placement {
                location: Some(location.ok_or_else(|| inexpressible_in(what, code, &data))?),
                stream: stream_of(&code.declarations.types, &data),
                xfb_buffer: Some(buffer),
                xfb_stride: stride,
                ..Placement::NONE
            };
            copy.offset = data.offset.map(|offset| offset + skipped_bytes);
            copies.push(CaptureCopy { original, part, copy: code.add_variable(copy) });
        }
    }
    code.retype_variables(|types, variable, data| {
        if copies.iter().any(|copy| copy.original == variable) {
            stop_capturing(types, data);
        }
    })?;
    Ok(copies)
}

fn is_captured(types: &Types, data: &VariableData) -> bool {
    let members = types.members_of(types.without_arrays(data.ty).0);
    data.offset.is_some() || members.iter().any(|member| member.offset.is_some())
}

/// What needs a copy of a captured output, with the type of that copy.
fn parts_of(types: &mut Types, data: &VariableData, is_changed: bool) -> Vec<(Part, Type)> {
    let (inner, count) = types.without_arrays(data.ty);
    if inner == data.ty {
        return Vec::from_iter(is_changed.then_some((Part::Whole, inner)));
    }
    if is_changed {
        let ranges = (0..count).step_by(4).map(|start| start..count.min(start + 4));
        let vector = |range: &Range<u32>| Type::vector(Scalar::F32, range.len() as u8);
        return ranges.map(|range| (Part::Distances(range.clone()), vector(&range))).collect();
    }
    if data.interface_type(types).is_none() {
        return Vec::new();
    }
    let block = types.map_members(inner, |_, member| {
        let offset = member.offset;
        *member = Member::new(member.name, member.ty);
        member.offset = offset;
    });
    (0..count).map(|element| (Part::Block(element), block)).collect()
}

fn stop_capturing(types: &mut Types, data: &mut VariableData) {
    (data.offset, data.placement.xfb_buffer, data.placement.xfb_stride) = (None, None, None);
    data.ty = types.map_members(data.ty, |_, member| member.offset = None);
}

/// The vertex stream of an output, which its members may give.
fn stream_of(types: &Types, data: &VariableData) -> Option<u8> {
    let mut members = types.members_of(types.without_arrays(data.ty).0).iter();
    data.placement.stream.or_else(|| members.find_map(|member| types.placement(member).stream))
}

/// The first of the lowest `count` locations in a row that no output takes.
fn free_locations(code: &Executable, count: u32) -> Option<u32> {
    let Declarations { types, variables, .. } = &code.declarations;
    let (mut is_taken, mut built_in_bytes) = ([false; LOCATIONS as usize], 0);
    let used = code.entry.uses.iter().map(|usage| &variables[usage.variable]);
    for data in used.filter(|data| data.mode == Mode::Output) {
        let mut take = |start: u32, ty| {
            let end = start.saturating_add(varyings::locations(types, ty));
            is_taken[start.min(LOCATIONS) as usize..end.min(LOCATIONS) as usize].fill(true);
        };
        match data.placement.location {
            Some(start) => take(start, data.ty),
            None if data.placement.built_in.is_some() => {
                built_in_bytes += types.facts(data.ty).packed_size
            }
            None => {
                for member in types.members_of(types.without_arrays(data.ty).0) {
                    types.placement(member).location.inspect(|&start| take(start, member.ty));
                }
            }
        }
    }
    let usable = &is_taken[..LOCATIONS.saturating_sub(built_in_bytes.div_ceil(16)) as usize];
    let start = usable.windows(count.max(1) as usize).position(|run| !run.contains(&true))?;
    Some(start as u32)
}

impl CaptureCopy {
    /// Emits the store to the copy, for a vertex that is about to leave the stage.
    pub(super) fn fill(&self, builder: &mut Builder<'_>) -> Result<(), Fault> {
        let (original, copy) = (builder.variable(self.original), builder.variable(self.copy));
        let ty = builder.declarations.variables[self.copy].ty;
        let element = |builder: &mut Builder<'_>, at| {
            builder.step_to(original, at).and_then(|deref| builder.load(deref))
        };
        let value = match self.part {
            Part::Whole => builder.load(original)?,
            Part::Block(at) => element(builder, at)?,
            Part::Distances(ref range) if range.len() == 1 => element(builder, range.start)?,
            Part::Distances(ref range) => {
                builder.construct_with(ty, ty, |builder, at| element(builder, range.start + at))?
            }
        };
        builder.store(copy, value)
    }
}
