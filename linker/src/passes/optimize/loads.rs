//! Loading only the component of a vector that is used, where value numbering has loaded them all.

use crate::diagnostic::Fault;
use crate::ir::*;

/// How a value is used.
#[derive(Clone, Copy, PartialEq)]
enum Users {
    None,
    /// Only to extract this component.
    Extracting(u32),
    Others,
}

pub(super) fn narrow(editor: Editor<'_>) -> Result<(), Fault> {
    let function = &*editor.function;
    // Loading from a whole variable takes no chain of derefs, so there is nothing to gain.
    let is_candidate = |value: Value| {
        function.instructions.get(value).is_some_and(|load| {
            let is_vector = |shape: Shape| shape.is_vector() && shape.scalar.bytes() >= 4;
            load.op == Op::Load
                && load.qualifiers.is_empty()
                && load.ty.shape().is_some_and(is_vector)
        }) && {
            let deref = function.operands(value)[0];
            matches!(function.op(deref), Some(Op::Member(_) | Op::Element))
                && editor.pointee(deref).is_ok_and(|(mode, _)| !mode.is_writable())
        }
    };
    let is_extract = |it: &Instruction| {
        matches!(it.op, Op::Extract(_))
            && is_candidate(function.operands[it.operands.start as usize])
    };
    if !function.instructions.values().iter().any(is_extract) {
        return Ok(());
    }
    let mut users = Arena::<Value, _>::filled(Users::None, function.instructions.len());
    for user in function.scheduled() {
        for &operand in function.operands(user).iter().filter(|it| it.as_constant().is_none()) {
            users[operand] = match (function.instructions[user].op, users[operand]) {
                (Op::Extract(index), Users::None) if is_candidate(operand) => {
                    Users::Extracting(index)
                }
                (Op::Extract(index), Users::Extracting(earlier)) if index == earlier => continue,
                _ => Users::Others,
            };
        }
    }
    if !users.values().iter().any(|users| matches!(users, Users::Extracting(_))) {
        return Ok(());
    }
    editor.rewrite(|editor, value| {
        let first = editor.function.operands(value).first().copied();
        Ok(match (users[value], first) {
            (Users::Extracting(index), Some(vector)) => {
                let component = editor.step_to(vector, index)?;
                Edit::Replace(editor.load(component)?)
            }
            (_, Some(load)) if matches!(users.get(load), Some(Users::Extracting(_))) => {
                Edit::Replace(load)
            }
            _ => Edit::Keep,
        })
    })
}
