//! Giving a function one return, outside every construct, so that it can be inlined.
//!
//! The body goes into a loop that runs once, and each return breaks out of it. A return inside
//! loops of its own also sets a flag, which is tested after each of them.

use super::spill;
use crate::ceiling::Budget;
use crate::diagnostic::Fault;
use crate::ir::*;

/// Turns each discard into an instruction and a return, and each `unreachable` that control can
/// reach into a return, as a continue construct cannot end in either.
pub(super) fn discard_in_place(mut editor: Editor<'_>) -> Result<(), Fault> {
    let result = editor.function.result;
    let nothing = (result != Type::VOID).then(|| editor.constant(result, Literal::Undefined));
    let (blocks, cfg) = (editor.function.blocks.handles(), Cfg::new(editor.function));
    editor.rewrite_blocks(blocks, |editor, block, body| {
        editor.edit_all(body, |_, _| Ok(Edit::Keep))?;
        let exit = editor.function.blocks[block].exit;
        if exit == Exit::Discard {
            editor.emit(Op::Discard, Type::VOID, &[]);
        }
        if matches!(exit, Exit::Discard | Exit::Unreachable) && cfg.is_reachable(block) {
            editor.function.blocks[block].exit = Exit::Return(nothing);
        }
        Ok(())
    })
}

pub(super) fn single_exit(
    declarations: &mut Declarations,
    function: &mut FunctionData,
    growth: &mut Budget,
) -> Result<(), Fault> {
    let cfg = Cfg::new(function);
    let structure = Structure::new(function, &cfg)?;
    let returns = cfg
        .order()
        .iter()
        .copied()
        .filter(|&block| matches!(function.blocks[block].exit, Exit::Return(_)));
    let returns: Vec<Block> = returns.collect();
    if returns.len() <= 1 && returns.iter().all(|&block| structure.nest(block).innermost.is_none())
    {
        return Ok(());
    }
    let is_in_loop = returns.iter().any(|&block| structure.nest(block).innermost_loop.is_some());
    if is_in_loop {
        spill::spill(declarations, function, growth)?;
    }
    let mut editor = Editor::new(declarations, function, growth);
    let result = editor.function.result;
    let result = (result != Type::VOID).then(|| editor.new_local(result));
    let has_returned = editor.new_local(Type::BOOL);
    let old_blocks = editor.function.blocks.len();
    let (start, end) = wrap_in_loop(editor.function);
    let tests = add_tests(editor.function, &cfg, &structure, &returns, end);
    let blocks = editor.function.blocks.handles();
    editor.rewrite_blocks(blocks, |editor, block, body| {
        editor.edit_all(body, |_, _| Ok(Edit::Keep))?;
        let set_flag = |editor: &mut Editor<'_>, value: bool| {
            let value = editor.bool(value);
            editor.store_local(has_returned, value);
        };
        editor.function.blocks[block].exit = match editor.function.blocks[block].exit {
            exit if block == start && is_in_loop => {
                set_flag(editor, false);
                exit
            }
            _ if block == end => Exit::Return(result.map(|result| editor.load_local(result))),
            Exit::Return(value) => {
                result.zip(value).inspect(|&(result, value)| editor.store_local(result, value));
                let test = structure.nest(block).innermost_loop.and_then(|header| tests[header]);
                test.inspect(|_| set_flag(editor, true));
                Exit::Branch(test.unwrap_or(end))
            }
            Exit::If { then, otherwise, .. } if block.index() >= old_blocks => {
                Exit::If { condition: editor.load_local(has_returned), then, otherwise }
            }
            exit => exit,
        };
        Ok(())
    })?;
    pruned_cfg(declarations, function);
    Ok(())
}

/// Returns the new entry block, and the loop's merge block.
fn wrap_in_loop(function: &mut FunctionData) -> (Block, Block) {
    let header = function.add_block(Exit::Branch(function.entry));
    let continuing = function.add_block(Exit::Branch(header));
    let merge = function.add_block(Exit::Unreachable);
    function.blocks[header].merge = Merge::Loop { merge, continuing, hint: Hint::None };
    function.entry = function.add_block(Exit::Branch(header));
    (function.entry, merge)
}

/// Gives each loop that holds a return a new merge block, which leaves the next loop if the flag is set.
/// The result has that block for each such header. The conditions are left to the caller.
fn add_tests(
    function: &mut FunctionData,
    cfg: &Cfg,
    structure: &Structure,
    returns: &[Block],
    end: Block,
) -> Arena<Block, Option<Block>> {
    let mut tests: Arena<Block, Option<Block>> = Arena::filled(None, function.blocks.len());
    let merge_of = |function: &FunctionData, header: Block| {
        function.blocks[header].merge.targets().next().unwrap_or(end)
    };
    let mut left = Vec::new();
    for &block in returns {
        let mut next = structure.nest(block).innermost_loop;
        while let Some(header) = next.filter(|&header| tests[header].is_none()) {
            tests[header] = Some(function.add_block(Exit::Unreachable));
            next = structure.loop_around(header);
            left.push((header, next));
        }
    }
    for &block in cfg.order() {
        if let Some((header, test)) =
            structure.nest(block).innermost_loop.and_then(|header| Some((header, tests[header]?)))
        {
            let merge = merge_of(function, header);
            function.retarget(block, |target| if target == merge { test } else { target });
        }
    }
    for (header, outer) in left {
        let (Some(test), Merge::Loop { merge, .. }) =
            (tests[header], &mut function.blocks[header].merge)
        else {
            continue;
        };
        let otherwise = std::mem::replace(merge, test);
        let then = outer.and_then(|outer| tests[outer]).unwrap_or(end);
        function.blocks[test].exit = match cfg.is_reachable(otherwise) {
            true => Exit::If { condition: Value::from_index(0), then, otherwise },
            // Only returns leave this loop, and what follows it must stay out of reach.
            false => Exit::Branch(then),
        };
    }
    tests
}
