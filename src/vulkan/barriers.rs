//! The scopes and semantics of barriers and atomics.
//!
//! Vulkan has no sequential consistency and no memory for counters, and wants an order exactly where
//! there is a kind of memory to order.

use super::may_have;
use crate::{Fault, Stage};
use glspv_linker::ir::*;
use rspirv::spirv::{MemorySemantics as M, Scope};

const ORDERS: M =
    M::ACQUIRE.union(M::RELEASE).union(M::ACQUIRE_RELEASE).union(M::SEQUENTIALLY_CONSISTENT);
const MEMORY: M = M::UNIFORM_MEMORY.union(M::WORKGROUP_MEMORY).union(M::IMAGE_MEMORY);

fn has_semantics(op: Op) -> bool {
    use Intrinsic::{ControlBarrier, MemoryBarrier};
    matches!(
        op,
        Op::Atomic(_) | Op::ImageAtomic(_) | Op::Intrinsic(ControlBarrier | MemoryBarrier, _)
    )
}

pub(super) fn to_vulkan(code: &mut Executable) -> Result<(), Fault> {
    if !may_have(code, has_semantics) {
        return Ok(());
    }
    let stage = code.entry.stage;
    code.entry_editor().rewrite(|editor, value| {
        let op = editor.function.instructions[value].op;
        Ok(if has_semantics(op) { rewrite(editor, value, stage) } else { Edit::Keep })
    })
}

fn rewrite(editor: &mut Editor<'_>, value: Value, stage: Stage) -> Edit {
    let (op, operands) = (editor.function.instructions[value].op, editor.operands_of(value));
    let Some(at) = op.info().operands.kinds().position(|kind| kind == OperandKind::MemoryScope)
    else {
        return Edit::Keep;
    };
    let word = |at: usize| editor.known(operands[at]).unwrap_or(0);
    let mut scope = Scope::from_u32(word(at)).unwrap_or(Scope::Device);
    let mut given = M::from_bits_truncate(word(at + 1));
    let has_work_groups = stage.properties().has_work_groups;
    // In a compute stage GL's `barrier()` also orders shared memory (GLSL 4.60, 8.16).
    if matches!(op, Op::Intrinsic(Intrinsic::ControlBarrier, _))
        && has_work_groups
        && word(0) == Scope::Workgroup as u32
    {
        given |= M::WORKGROUP_MEMORY;
        scope = if scope == Scope::Device { scope } else { Scope::Workgroup };
    }
    if scope == Scope::Workgroup && !has_work_groups {
        scope = Scope::Device;
    }
    let kept = if scope == Scope::Invocation { M::empty() } else { semantics(given, op.atomic()) };
    if kept.is_empty() && matches!(op, Op::Intrinsic(Intrinsic::MemoryBarrier, _)) {
        return Edit::Remove;
    }
    let mut words = vec![scope as u32, kept.bits()];
    if op.atomic() == Some(Atomic::AtomicCompareExchange) {
        let on_failure = semantics(M::from_bits_truncate(word(at + 2)), Some(Atomic::AtomicLoad));
        let acquires = kept.intersects(M::ACQUIRE | M::ACQUIRE_RELEASE) && !on_failure.is_empty();
        words.push(if acquires { (M::ACQUIRE | kept & MEMORY).bits() } else { 0 });
    }
    for (position, word) in (at..).zip(words) {
        let constant = editor.u32(word);
        editor.set_operand(value, position, constant);
    }
    Edit::Keep
}

/// The semantics of an `atomic`, or without one of a barrier.
fn semantics(given: M, atomic: Option<Atomic>) -> M {
    let mut memory = given & MEMORY;
    if given.intersects(M::ATOMIC_COUNTER_MEMORY | M::CROSS_WORKGROUP_MEMORY) {
        memory |= M::UNIFORM_MEMORY;
    }
    let order = match (given & ORDERS, atomic) {
        (M::SEQUENTIALLY_CONSISTENT, Some(Atomic::AtomicLoad)) => M::ACQUIRE,
        (M::SEQUENTIALLY_CONSISTENT, Some(Atomic::AtomicStore)) => M::RELEASE,
        (M::SEQUENTIALLY_CONSISTENT, _) => M::ACQUIRE_RELEASE,
        // Older compilers write a barrier without an order.
        (order, None) if order.is_empty() => M::ACQUIRE_RELEASE,
        (order, _) => order,
    };
    if memory.is_empty() || order.is_empty() { M::empty() } else { memory | order }
}
