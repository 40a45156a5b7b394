//! Transform feedback varyings and buffers.

use super::case::Case;
use crate::query::answers::{Entry, Lists};
use crate::query::differences::Difference::*;
use crate::query::faulty_answers::{binding_of, named_buffer, unpadded, unpadded_bytes};
use crate::rulings::*;
use glspv_linker::query::ProgramInterface::TransformFeedbackVarying;
use glspv_linker::query::Property::*;
use glspv_linker::query::{CapturedVarying, Program};

pub(super) fn excuse(case: &Case<'_>) -> Option<Ruling> {
    let (program, entry) = (case.evidence.program, case.entry);
    let is_spirv = !case.evidence.is_glsl;
    // The varyings of glspv's that may be in the buffer which the driver names for `entry`.
    let mut neighbours = program.captured_varyings().iter().filter(|ours| {
        let binding = binding_of(program, ours);
        let named = entry.values(TransformFeedbackBufferIndex);
        named == [buffer_named_for(case, binding)]
    });
    match *case.difference {
        Name(name) => (entry.name.strip_suffix("[0]") == Some(name)).then_some(SUBSCRIPT),
        Value(TransformFeedbackBufferIndex, &[ours], &[theirs]) => (is_spirv
            && theirs == buffer_named_for(case, ours as u32))
        .then_some(CAPTURE_INDEX.unconfirmed()),
        Value(Offset, &[ours], &[theirs]) => {
            let binding = entry.get(TransformFeedbackBufferIndex)?;
            (theirs as u32 == unpadded(program, binding, ours as u32))
                .then_some(UNPADDED.unconfirmed())
        }
        Value(TransformFeedbackBufferStride, &[ours], &[theirs]) if !is_spirv => {
            let places = program.captured_varyings().iter().zip(unpadded_bytes(program));
            let here = places.filter(|(varying, _)| {
                Some(binding_of(program, varying)) == entry.get(BufferBinding)
            });
            let (last, bytes) = here.max_by_key(|(_, bytes)| bytes.end)?;
            let is_short = bytes.start < last.offset && theirs < ours;
            (is_short && theirs as u32 == bytes.end.next_multiple_of(8))
                .then_some(UNPADDED.unconfirmed())
        }
        Value(NumActiveVariables | ActiveVariables, ..) => list_of_buffer(case),
        Extra if is_spirv => {
            neighbours.any(|ours| is_listed_again(program, ours, entry)).then_some(MATRIX_ARRAY)
        }
        _ => case.half_as_float().map(Ruling::unconfirmed),
    }
}

/// Each side's buffer lists that side's own varyings, whose differences are judged one by one.
fn list_of_buffer(case: &Case<'_>) -> Option<Ruling> {
    let (evidence, binding) = (case.evidence, case.entry.get(BufferBinding)?);
    let offsets = |lists: &Lists, buffer: i32| {
        let varyings = lists[TransformFeedbackVarying as usize].iter();
        let listed =
            varyings.filter(|varying| varying.values(TransformFeedbackBufferIndex) == [buffer]);
        let mut offsets: Vec<_> =
            listed.flat_map(|varying| varying.values(Offset)).copied().collect();
        offsets.sort_unstable();
        offsets
    };
    let [ours, theirs] =
        [evidence.ours, evidence.theirs].map(|lists| offsets(lists, binding as i32));
    let follows = match *case.difference {
        Value(ActiveVariables, our_list, their_list) => {
            // With wrong buffer indices the driver fills only a part of the list, or none of it.
            let is_misnumbered = buffer_named_for(case, binding) != binding as i32;
            ours == our_list && (theirs == their_list || is_misnumbered)
        }
        Value(NumActiveVariables, &[our_count], &[their_count]) => {
            let misnumbered = offsets(evidence.theirs, buffer_named_for(case, binding));
            ours.len() == our_count as usize
                && (our_count..=misnumbered.len() as i32).contains(&their_count)
        }
        _ => false,
    };
    follows.then_some(CAPTURE_LIST)
}

fn buffer_named_for(case: &Case<'_>, binding: u32) -> i32 {
    let theirs = &case.evidence.theirs[TransformFeedbackVarying as usize];
    named_buffer(case.evidence.program, theirs, binding)
}

/// Whether `theirs` is at an element of `ours`, an array of matrices.
fn is_listed_again(program: &Program, ours: &CapturedVarying, theirs: &Entry) -> bool {
    let Some(shape) = ours.ty.shape().filter(|shape| shape.columns > 1) else { return false };
    let first = unpadded(program, binding_of(program, ours), ours.offset);
    theirs.get(Type) == Some(ours.ty.gl_enum())
        && (0..ours.array_size).any(|at| theirs.get(Offset) == Some(first + at * shape.bytes()))
}
