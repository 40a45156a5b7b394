//! What a driver with a known fault answers, worked out from what glspv answers.

use super::answers::{Entry, NO_SUCH_RESOURCE};
use glspv_linker::Stage;
use glspv_linker::query::ProgramInterface::TransformFeedbackVarying;
use glspv_linker::query::{CapturedVarying, Program, Property};
use rspirv::spirv::BuiltIn;
use std::collections::HashSet;
use std::ops::Range;

/// A vertex input's `location`, moved up by one for each `dvec3` or `dvec4` before it.
pub(super) fn moved_by_wide_inputs(program: &Program, location: u32) -> u32 {
    let wide_vectors = program.inputs().iter().filter_map(|input| {
        let shape = input.ty.shape().filter(|shape| shape.scalar.bytes() == 8 && shape.rows > 2)?;
        (input.location? < location).then_some(u32::from(shape.columns) * input.array_size)
    });
    location + if program.stages().contains(Stage::Vertex) { wide_vectors.sum() } else { 0 }
}

/// The binding of the buffer that the driver names for a varying of the buffer at `binding`. In some
/// programs it gives every varying the index of the next buffer, so one of `theirs` names no buffer.
pub(super) fn named_buffer(program: &Program, theirs: &[Entry], binding: u32) -> i32 {
    let names_none =
        |entry: &Entry| entry.values(Property::TransformFeedbackBufferIndex) == [NO_SUCH_RESOURCE];
    if !theirs.iter().any(names_none) {
        return binding as i32;
    }
    let later = program.capture_buffers().iter().filter(|buffer| buffer.binding > binding);
    later.map(|buffer| buffer.binding as i32).min().unwrap_or(NO_SUCH_RESOURCE)
}

/// The type and array size of a tessellation level built-in, if its array is made one vector.
pub(super) fn levels_as_vector(levels: &Entry) -> Option<Vec<Option<u32>>> {
    let vector = match (BuiltIn::from_u32(levels.built_in?)?, levels.get(Property::ArraySize)?) {
        (BuiltIn::TessLevelOuter, 4) => glow::FLOAT_VEC4,
        (BuiltIn::TessLevelInner, 2) => glow::FLOAT_VEC2,
        _ => return None,
    };
    Some(vec![Some(vector), Some(1)])
}

/// The bytes of each captured varying without the padding to 8 bytes that GLSL 4.60, 4.4.2.1, puts
/// around a struct that holds a double. The doubles themselves stay aligned.
pub(super) fn unpadded_bytes(program: &Program) -> Vec<Range<u32>> {
    let varyings = program.captured_varyings();
    // Only names tell which varyings are members of one variable.
    let variable = |at: usize| {
        let name = program.name(TransformFeedbackVarying, at as u32)?;
        name.split_once('.')?.0.split('[').next()
    };
    let shape = |at: usize| varyings[at].ty.shape();
    let size = |at: usize| shape(at).map_or(0, |shape| shape.bytes()) * varyings[at].array_size;
    let is_double = |at: usize| shape(at).is_some_and(|shape| shape.scalar.bytes() == 8);
    let with_doubles: HashSet<_> =
        (0..varyings.len()).filter(|&at| is_double(at)).filter_map(variable).collect();
    let mut bytes = Vec::<Range<u32>>::new();
    for (at, this) in varyings.iter().enumerate() {
        let is_next_member = |before: usize| {
            let end = varyings[before].offset + size(before);
            variable(at).is_some_and(|name| with_doubles.contains(name))
                && variable(before) == variable(at)
                && varyings[before].buffer_index == this.buffer_index
                && [end, end.next_multiple_of(8)].contains(&this.offset)
        };
        let start = match at.checked_sub(1).filter(|&before| is_next_member(before)) {
            Some(before) => bytes[before].end.next_multiple_of(if is_double(at) { 8 } else { 1 }),
            None => this.offset,
        };
        bytes.push(start..start + size(at));
    }
    bytes
}

/// Where [`unpadded_bytes`] puts the varying at `offset` in the buffer at `binding`.
pub(super) fn unpadded(program: &Program, binding: u32, offset: u32) -> u32 {
    let is_it = |varying: &CapturedVarying| {
        (binding_of(program, varying), varying.offset) == (binding, offset)
    };
    let found = program.captured_varyings().iter().position(is_it);
    found.map_or(offset, |at| unpadded_bytes(program)[at].start)
}

pub(super) fn binding_of(program: &Program, varying: &CapturedVarying) -> u32 {
    program.capture_buffers()[varying.buffer_index as usize].binding
}
