//! Instructions that SPIR-V can do without, because their users say the same in one.

use glspv_linker::ir::{Arena, FunctionData, Op, Value};

/// Whether `user` is written without naming its operand at `position`, but what that is made of.
///
/// One `OpCompositeExtract` takes a whole path of indices, and an image takes only as many
/// coordinates as it has, and not the IR's four.
fn looks_through(function: &FunctionData, user: Op, position: usize, operand: Value) -> bool {
    matches!(
        (user, position, function.op(operand)),
        (Op::Extract(_), 0, Some(Op::Extract(_)))
            | (
                Op::ImageLoad { .. } | Op::ImageStore | Op::ImageAtomic(_),
                1,
                Some(Op::Construct | Op::Shuffle(_))
            )
    )
}

/// For each instruction, whether all its users look through it. It is empty if none does.
pub(super) fn find_needless(function: &FunctionData) -> Arena<Value, bool> {
    let mut is_needless = Arena::<Value, bool>::default();
    for (user, instruction) in function.instructions.iter() {
        let position = match instruction.op {
            Op::Extract(_) => 0,
            Op::ImageLoad { .. } | Op::ImageStore | Op::ImageAtomic(_) => 1,
            _ => continue,
        };
        let operand = function.operands(user)[position];
        if looks_through(function, instruction.op, position, operand)
            && function.instructions[operand].qualifiers.is_empty()
        {
            if is_needless.is_empty() {
                is_needless = Arena::filled(false, function.instructions.len());
            }
            is_needless[operand] = true;
        }
    }
    if is_needless.is_empty() {
        return is_needless;
    }
    for user in function.scheduled() {
        for (position, &operand) in function.operands(user).iter().enumerate() {
            if is_needless.get(operand) == Some(&true) {
                is_needless[operand] =
                    looks_through(function, function.instructions[user].op, position, operand);
            }
        }
    }
    is_needless
}
