//! What a driver with a known fault answers, worked out from what glspv answers.

use super::answers::{Entry, NO_SUCH_RESOURCE};
use glspv_linker::Stage;
use glspv_linker::query::ProgramInterface::TransformFeedbackVarying;
use glspv_linker::query::{Program, Property};
use rspirv::spirv::BuiltIn;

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

/// A captured varying's `offset` in the buffer at `binding`, without the padding to 8 bytes that
/// GLSL 4.60, 4.4.2.1, puts around a struct that holds a double.
pub(super) fn unpadded(program: &Program, binding: u32, offset: u32) -> u32 {
    let varyings = program.captured_varyings();
    // Names alone tell which varyings are members of one variable.
    let variable = |at: usize| {
        let name = program.name(TransformFeedbackVarying, at as u32)?;
        name.split_once('.')?.0.split('[').next()
    };
    let is_double = |at: usize| varyings[at].ty.shape().is_some_and(|ty| ty.scalar.bytes() == 8);
    let follows_padding = |&at: &usize| {
        let (before, this) = (&varyings[at - 1], &varyings[at]);
        let end = before.ty.shape().map(|shape| before.offset + shape.bytes() * before.array_size);
        let is_sibling = |other: usize| variable(at).is_some() && variable(other) == variable(at);
        program.capture_buffers()[this.buffer_index as usize].binding == binding
            && before.buffer_index == this.buffer_index
            && this.offset <= offset
            && this.offset.is_multiple_of(8)
            && end.map(|end| end + 4) == Some(this.offset)
            && !is_double(at)
            && is_sibling(at - 1)
            && (0..varyings.len()).any(|other| is_sibling(other) && is_double(other))
    };
    offset.saturating_sub(4 * (1..varyings.len()).filter(follows_padding).count() as u32)
}
