//! Passing over a function's instructions that name no global, with no branch on what they are.

use crate::binary::{CORE, Form, GRAMMAR, Instructions};
use glspv_linker::ir::{Alu, Texture};
use rspirv::spirv::Op;
use std::sync::LazyLock;

/// The room that a function's IR needs.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Size {
    pub blocks: u32,
    /// As long as each pointer operand needs one deref.
    pub instructions: u32,
}

/// What a skim needs to know of an opcode. The default is for one that it stops at.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
struct Glance {
    /// The least count of words, and how many counts from there on are passed.
    least: u8,
    counts: u8,
    /// The only words that can be pointers, unless pointers are variable. Word 0 stands for none.
    pointers: [u8; 2],
    blocks: u8,
    size: u8,
}

static GLANCES: LazyLock<[Glance; CORE]> =
    LazyLock::new(|| std::array::from_fn(|opcode| Glance::of(GRAMMAR.form(opcode as u16))));

impl Glance {
    fn of(form: &Form) -> Glance {
        let mut counts = form.optional.saturating_add(1).min(u8::MAX.into()) as u8;
        let pointers = match form.op {
            Op::Store | Op::ReturnValue => [1, 0],
            Op::Load | Op::AccessChain | Op::InBoundsAccessChain => [3, 0],
            Op::Select => [4, 5],
            // Interpolation takes a pointer first, and `modf` and `frexp` take one second.
            Op::ExtInst => [5, 6],
            Op::Phi => {
                counts = 5;
                [3, 5]
            }
            Op::Variable
            | Op::CompositeExtract
            | Op::CompositeConstruct
            | Op::CompositeInsert
            | Op::VectorShuffle
            | Op::Label
            | Op::Branch
            | Op::BranchConditional
            | Op::Switch
            | Op::SelectionMerge
            | Op::LoopMerge
            | Op::Return => [0, 0],
            op if Alu::from_spirv(op).is_some() || Texture::from_spirv(op).is_some() => [0, 0],
            _ => return Glance::default(),
        };
        let blocks = u8::from(form.op == Op::Label);
        Glance { least: form.least, counts, pointers, blocks, size: form.size }
    }
}

/// Passes instructions and adds up their `size`, until one needs a closer look.
///
/// It calls `named` with the id and offset where one names a `watched` id, and watches that id on
/// if the call says so. The last of `watched` stands for all ids from there on.
#[inline(always)]
pub(super) fn skim(
    instructions: &mut Instructions<'_>,
    watched: &mut [bool],
    size: &mut Size,
    mut named: impl FnMut(u32, u32) -> bool,
) {
    let Some(last) = watched.len().checked_sub(1) else { return };
    let (glances, mut rest, mut passed) = (&*GLANCES, instructions.rest(), *size);
    while let Some(&first) = rest.first()
        && let Some(glance) = glances.get(usize::from(first as u16))
        && (first >> 16).wrapping_sub(glance.least.into()) < glance.counts.into()
        && let Some(after) = rest.get(first as usize >> 16..)
        // These may lie in the next instruction, which at worst causes a closer look.
        && let [Some(&a), Some(&b)] = glance.pointers.map(|at| rest.get(usize::from(at)))
    {
        if watched[last.min(a as usize)] | watched[last.min(b as usize)] {
            if !matches!(glance.pointers, [1 | 3, 0]) || a as usize >= last {
                break;
            }
            instructions.skip_to(rest);
            watched[a as usize] = named(a, instructions.offset());
        }
        passed.blocks += u32::from(glance.blocks);
        passed.instructions += u32::from(glance.size);
        rest = after;
    }
    *size = passed;
    instructions.skip_to(rest);
}
