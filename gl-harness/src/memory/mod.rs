//! The memory witness: a shader reads a block from a buffer in which each byte encodes its own
//! offset, so every value read shows the address that it came from.
//!
//! The shader is made of the module's own declarations, so the driver's code generator alone
//! decides each address. glspv's answers come in only to predict them.

mod declarations;
mod leaves;
mod obstacle;
mod prediction;
mod shader;

use crate::compute::{BufferKind, Input};
use crate::context::Context;
use crate::error::DriverError;
use crate::program::{DriverProgram, SpirvStage};
use crate::verdict::{Judgement, Verdict, Witness};
use declarations::{Declarations, Lengths};
use glspv_linker::Stage;
use glspv_linker::query::{AssignedResource, Program};
use leaves::{Block, Leaf};
use obstacle::{MOST_BYTES, Obstacle};
use prediction::Listed;
use std::collections::{HashMap, HashSet};

/// The bindings at which memory confirmed every block.
pub(crate) type Confirmed = HashMap<(BufferKind, u32), ConfirmedBlock>;

#[derive(Debug, Default)]
pub(crate) struct ConfirmedBlock {
    /// Whether it holds an array of structs or of arrays, or is an array of blocks with a struct.
    pub has_aggregate_arrays: bool,
}

/// How many leaves one shader reads. Compile time grows faster than the shader.
const LEAVES_PER_SHADER: usize = 128;
/// The number that the first byte encodes. It is not 0, which a read outside any buffer gives.
const ORIGIN: u64 = 256;

/// Reads every block of `program`, and adds what it finds to `verdict`.
pub(crate) fn witness(
    context: &Context,
    program: &Program,
    modules: &[SpirvStage<'_>],
    verdict: &mut Verdict,
) -> Confirmed {
    let (mut confirmed, mut doubted) = (Confirmed::new(), HashSet::new());
    for assignment in program.assignments() {
        let (kind, index) = match assignment.resource {
            AssignedResource::UniformBlock(index) => (BufferKind::Uniform, index),
            AssignedResource::StorageBlock(index) => (BufferKind::Storage, index),
            _ => continue,
        };
        let (listed, stage) = (Listed::new(program, kind, index), assignment.stage);
        let module = modules.iter().find(|module| module.stage == stage);
        let subject = format!("{stage} {listed}");
        let mut found = ConfirmedBlock::default();
        let outcome = (module.ok_or(Obstacle::Undeclared))
            .and_then(|module| Declarations::of(module, assignment.word_offset))
            .and_then(|declarations| confirm(context, &declarations, &listed, &mut found, verdict));
        let bindings = listed.bindings().map(|binding| (kind, binding));
        let (judgement, complaints) = match outcome {
            Ok(complaints) => (Judgement::Failure, complaints),
            Err(error @ Obstacle::Undeclared) => (Judgement::Failure, vec![error.to_string()]),
            Err(obstacle) => (Judgement::Unwitnessed, vec![obstacle.to_string()]),
        };
        for binding in bindings {
            confirmed.entry(binding).or_default().has_aggregate_arrays |=
                found.has_aggregate_arrays;
            doubted.extend(complaints.first().map(|_| binding));
        }
        for complaint in complaints {
            verdict.add(judgement, Witness::Memory, &subject, complaint, "");
        }
    }
    confirmed.retain(|binding, _| !doubted.contains(binding));
    confirmed
}

/// Reads every leaf of one block variable, and returns what contradicts `listed`.
fn confirm(
    context: &Context,
    declarations: &Declarations,
    listed: &Listed<'_>,
    found: &mut ConfirmedBlock,
    verdict: &mut Verdict,
) -> Result<Vec<String>, Obstacle> {
    let block = Block::of(declarations, &array_lengths(context, declarations)?, listed.members())?;
    if let Some(complaint) = listed.contradiction_of(&block) {
        return Ok(vec![complaint]);
    }
    found.has_aggregate_arrays = block.has_aggregate_arrays();
    // Room past the end, so that a read from too high an address still shows that address.
    let needed = u64::from(listed.data_size()) + block.runtime_bytes;
    let size = (needed + needed.min(1 << 16)).next_multiple_of(ORIGIN).max(ORIGIN);
    if size.saturating_mul(block.count.into()) > MOST_BYTES {
        return Err(Obstacle::TooLarge);
    }
    let mut complaints = Vec::new();
    for leaves in block.leaves.chunks(LEAVES_PER_SHADER) {
        let positions = read_positions(context, declarations, &block, leaves, size)?;
        for (column, leaf) in leaves.iter().enumerate() {
            let reads = positions.iter().skip(column).step_by(leaves.len());
            let places =
                reads.map(|read| read.checked_sub(ORIGIN).map(|at| (at / size, at % size)));
            let mut places = (0..leaf.reads()).zip(places);
            match places.find_map(|(read, place)| listed.contradiction_of_read(leaf, read, place)) {
                Some(complaint) => complaints.push(complaint),
                None => verdict.confirmed_components += u64::from(leaf.reads()),
            }
        }
    }
    Ok(complaints)
}

fn link<'c>(
    context: &'c Context,
    declarations: &Declarations,
    words: &[u32],
) -> Result<DriverProgram<'c>, DriverError> {
    let module = SpirvStage::new(Stage::Compute, bytemuck::cast_slice(words));
    let module = SpirvStage { constants: &declarations.constants, ..module };
    DriverProgram::from_spirv(context, &[module], false)
}

fn words(bytes: &[u8]) -> impl Iterator<Item = u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_ne_bytes)
}

/// The value of each constant that sizes an array. The driver works out the specialized ones.
fn array_lengths(context: &Context, declarations: &Declarations) -> Result<Lengths, Obstacle> {
    let (mut lengths, specialized) = declarations.array_lengths();
    if !specialized.is_empty() {
        let program = link(context, declarations, &shader::constants(declarations, &specialized)?)?;
        let output = program.run([1; 3], &[Input::storage(0, &vec![0; specialized.len() * 4])])?;
        lengths.extend(specialized.into_iter().zip(words(&output[0])));
    }
    Ok(lengths)
}

/// For each read of each of `leaves`, the position of the component's first byte. Each element of
/// `block` has a buffer of `size` bytes; positions start at `ORIGIN` and run through them in turn.
///
/// A component may be one byte wide, so each run finds one base-256 digit of every position.
fn read_positions(
    context: &Context,
    declarations: &Declarations,
    block: &Block,
    leaves: &[Leaf],
    size: u64,
) -> Result<Vec<u64>, Obstacle> {
    let is_zero_taken = block.kind == BufferKind::Storage && block.binding == 0;
    let output_binding = if is_zero_taken { block.count } else { 0 };
    let program =
        link(context, declarations, &shader::reader(declarations, leaves, output_binding)?)?;
    let reads = leaves.iter().map(Leaf::reads).max().unwrap_or(0);
    let mut positions = vec![0; reads as usize * leaves.len()];
    let (zeros, end) = (vec![0; positions.len() * 4], ORIGIN + size * u64::from(block.count));
    for digit in 0..=(end - 1).ilog(256) {
        let bytes = digits(digit, end as usize);
        let buffers = bytes[ORIGIN as usize..].chunks(size as usize).zip(block.binding..);
        let mut inputs = vec![Input::storage(output_binding, &zeros)];
        inputs.extend(buffers.map(|(bytes, binding)| Input { kind: block.kind, binding, bytes }));
        let outputs = program.run([reads, 1, 1], &inputs)?;
        for (position, word) in positions.iter_mut().zip(words(&outputs[0])) {
            *position |= u64::from(word & 0xFF) << (8 * digit);
        }
    }
    Ok(positions)
}

/// `length` bytes, each holding one base-256 digit of its own index.
fn digits(digit: u32, length: usize) -> Vec<u8> {
    if digit == 0 {
        return Vec::from_iter(0..=u8::MAX).repeat(length / 256);
    }
    let mut bytes = vec![0; length];
    bytes.chunks_mut(1 << (8 * digit)).enumerate().for_each(|(at, run)| run.fill(at as u8));
    bytes
}
