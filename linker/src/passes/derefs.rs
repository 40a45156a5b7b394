//! Re-creating derefs in the blocks that use them, so that a back end never sees one cross a block.

use crate::diagnostic::Fault;
use crate::ir::{Arena, Block, Cfg, Edit, Editor, FunctionData, Instruction, Op, Value};

/// For each deref or loaded texture: the last block that it was re-created in, and its copy there.
type Copies = Arena<Value, Option<(Block, Value)>>;

pub(super) fn localize(editor: Editor<'_>) -> Result<(), Fault> {
    let order = Cfg::order_of(editor.function);
    localize_in(editor, &order)
}

/// Whether [`localize_in`] may have anything to do, at a fraction of its cost.
fn has_strays(function: &FunctionData, order: &[Block]) -> bool {
    // The block of each instruction that gives a pointer, a texture or anything else but numbers.
    let mut homes = Arena::<Value, Option<Block>>::filled(None, function.instructions.len());
    order.iter().any(|&block| {
        function.body(block).iter().any(|&value| {
            let Instruction { op, ty, .. } = function.instructions[value];
            let is_stray = |&operand: &Value| homes.get_or(operand, None).unwrap_or(block) != block;
            let is_found = matches!(op, Op::Cast) || function.operands(value).iter().any(is_stray);
            homes[value] = ty.shape().is_none().then_some(block);
            is_found
        })
    })
}

pub(super) fn localize_in(editor: Editor<'_>, order: &[Block]) -> Result<(), Fault> {
    if !has_strays(editor.function, order) {
        return Ok(());
    }
    let mut copies = Copies::filled(None, editor.function.instructions.len());
    editor.rewrite_blocks(order.iter().copied(), |editor, block, body| {
        editor.edit_all(body, |editor, value| {
            let op = editor.function.instructions[value].op;
            if matches!(op, Op::Cast) {
                // Inlining and promotion leave casts of derefs, which need none.
                let source = editor.function.operands(value)[0];
                let source = editor.resolve(source);
                if editor.function.op(source).is_some_and(Op::is_deref) {
                    copies[value] = Some((block, source));
                    return Ok(Edit::Replace(source));
                }
            }
            let is_foreign = |&operand: &Value| {
                matches!(copies.get(operand), Some(&Some(copy)) if copy != (block, operand))
            };
            if !matches!(op, Op::Phi(_)) && editor.function.operands(value).iter().any(is_foreign) {
                localize_operands(editor, &mut copies, block, value)?;
            }
            let is_number = editor.function.instructions[value].ty.shape().is_some();
            copies[value] = (!is_number).then_some((block, value));
            Ok(Edit::Keep)
        })
    })
}

/// Makes `user`'s block-local operands ones of `block`. It recurses no deeper than types nest.
fn localize_operands(
    editor: &mut Editor<'_>,
    copies: &mut Copies,
    block: Block,
    user: Value,
) -> Result<(), Fault> {
    let op = editor.function.instructions[user].op;
    for position in 0..editor.function.operands(user).len() {
        let operand = editor.function.operands(user)[position];
        if editor.type_of(operand).shape().is_some() {
            continue;
        }
        let operand = editor.resolve(operand);
        if !editor.function.is_block_local(&editor.declarations.types, operand)
            || FunctionData::takes_any_pointer(op, position)
        {
            continue;
        }
        let local = match copies.get(operand) {
            Some(&Some((home, copy))) if home == block => copy,
            _ => copy(editor, copies, block, operand)?,
        };
        editor.set_operand(user, position, local);
    }
    Ok(())
}

fn copy(
    editor: &mut Editor<'_>,
    copies: &mut Copies,
    block: Block,
    original: Value,
) -> Result<Value, Fault> {
    editor.growth.spend(1)?;
    let copy = editor.duplicate(original);
    copies.push(Some((block, copy)));
    // Its own operands go before it.
    editor.function.schedule.pop();
    localize_operands(editor, copies, block, copy)?;
    editor.function.schedule.push(copy);
    copies[original] = Some((block, copy));
    Ok(copy)
}
