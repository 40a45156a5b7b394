//! Uniform and storage blocks, and their members.

use super::case::Case;
use crate::compute::BufferKind;
use crate::query::answers::{Entry, Lists};
use crate::query::differences::Difference::*;
use crate::rulings::*;
use glspv_linker::query::Program;
use glspv_linker::query::Property::*;

/// Each `uint` type, and the `bool` type that SPIR-V declares with it.
const BOOLS: [(u32, u32); 4] = [
    (glow::UNSIGNED_INT, glow::BOOL),
    (glow::UNSIGNED_INT_VEC2, glow::BOOL_VEC2),
    (glow::UNSIGNED_INT_VEC3, glow::BOOL_VEC3),
    (glow::UNSIGNED_INT_VEC4, glow::BOOL_VEC4),
];

pub(super) fn excuse(case: &Case<'_>, block: (BufferKind, u32)) -> Option<Ruling> {
    let evidence = case.evidence;
    let is_in = |lists: &Lists| lists.iter().flatten().any(|entry| entry.block() == Some(block));
    let is_confirmed = evidence.confirmed.contains_key(&block);
    match *case.difference {
        Missing if !is_in(evidence.theirs) => {
            if is_confirmed {
                Some(DEAD)
            } else {
                case.dead()
            }
        }
        Extra if !is_in(evidence.ours) => {
            (evidence.is_glsl && case.variables().is_empty()).then_some(UNUSED_BLOCK)
        }
        Value(property, ..) if property.stage().is_some() => case.dead().or_else(|| {
            let moved = case.moved()?;
            match evidence.is_glsl {
                true => Some(UNUSED_BLOCK),
                false => (block.0 == BufferKind::Uniform).then_some(moved),
            }
        }),
        _ if !is_confirmed => None,
        _ if evidence.is_glsl && case.has_types(BOOLS) => Some(BOOL),
        Value(BufferDataSize, &[ours], &[theirs]) => {
            let stride = runtime_stride(evidence.program, block).filter(|_| evidence.is_glsl)?;
            (theirs < ours && ours.abs_diff(theirs) <= stride)
                .then_some(RUNTIME_ELEMENT.unconfirmed())
        }
        _ => case.half_as_float().or_else(|| misplaced_member(case, block)),
    }
}

/// The stride of the runtime array that `block` ends in.
fn runtime_stride(program: &Program, block: (BufferKind, u32)) -> Option<u32> {
    let mut blocks = program.storage_blocks().iter();
    let found = blocks.find(|known| (BufferKind::Storage, known.binding) == block)?;
    let mut members = found.variables.clone().map(|at| &program.buffer_variables()[at as usize]);
    members.find_map(|variable| match (variable.top_level_array_size, variable.array_size) {
        (0, _) => Some(variable.top_level_array_stride),
        (_, 0) => Some(variable.member.array_stride),
        _ => None,
    })
}

/// The driver puts the elements of arrays of aggregates at wrong offsets, where it may seem to
/// describe another member, and lists too many or too few of them.
fn misplaced_member(case: &Case<'_>, block: (BufferKind, u32)) -> Option<Ruling> {
    let has_aggregate_arrays = case.evidence.confirmed[&block].has_aggregate_arrays;
    let is_copy_of_a_member = |theirs: &Entry| {
        let description = [Type, ArraySize, ArrayStride, MatrixStride, IsRowMajor];
        let is_like = |ours: &Entry| description.iter().all(|&p| ours.get(p) == theirs.get(p));
        let members = &case.evidence.ours[theirs.interface as usize];
        members.iter().any(|ours| ours.block() == Some(block) && is_like(ours))
    };
    let is_known = match *case.difference {
        Value(NumActiveVariables | ActiveVariables, ..) => true,
        _ if case.entry.get(Offset).is_none() => false,
        Missing => true,
        Extra | Value(..) => case.theirs.is_some_and(is_copy_of_a_member),
        Name(_) | InitialValue { .. } | NoInitialValue => false,
    };
    (is_known && has_aggregate_arrays).then_some(MISPLACED_MEMBERS)
}
