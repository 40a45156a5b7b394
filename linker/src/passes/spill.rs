//! Moving phis, and values that cross blocks, into locals, so that edges can be added freely.

use super::derefs;
use crate::ceiling::Budget;
use crate::diagnostic::Fault;
use crate::ir::{Arena, Block, Declarations, Edit, Editor, FunctionData, Local, Value};

/// Afterwards only values of the entry block are used outside their block.
pub(super) fn spill(
    declarations: &mut Declarations,
    function: &mut FunctionData,
    growth: &mut Budget,
) -> Result<(), Fault> {
    spill_phis(Editor::new(declarations, function, growth))?;
    derefs::localize(Editor::new(declarations, function, growth))?;
    spill_crossing(Editor::new(declarations, function, growth))
}

fn spill_phis(mut editor: Editor<'_>) -> Result<(), Fault> {
    let mut locals: Arena<Value, Option<Local>> =
        Arena::filled(None, editor.function.instructions.len());
    let mut stores: Arena<Block, Vec<(Local, Value)>> =
        Arena::filled(Vec::new(), editor.function.blocks.len());
    let cfg = crate::ir::Cfg::new(editor.function);
    for &block in cfg.order() {
        for phi in editor.function.phis(block).to_vec() {
            let ty = editor.type_of(phi);
            let local = *locals[phi].insert(editor.new_local(ty));
            let incoming = editor.function.incoming(phi).filter(|edge| cfg.is_reachable(edge.0));
            incoming.for_each(|(from, value)| stores[from].push((local, value)));
        }
    }
    editor.rewrite_blocks(stores.handles(), |editor, block, body| {
        editor.edit_all(body, |editor, value| {
            Ok(locals[value].map_or(Edit::Keep, |local| Edit::Replace(editor.load_local(local))))
        })?;
        stores[block].iter().for_each(|&(local, value)| editor.store_local(local, value));
        Ok(())
    })
}

fn spill_crossing(mut editor: Editor<'_>) -> Result<(), Fault> {
    let function = &*editor.function;
    let mut homes: Arena<Value, Block> = Arena::filled(function.entry, function.instructions.len());
    function
        .blocks
        .handles()
        .for_each(|block| function.body(block).iter().for_each(|&value| homes[value] = block));
    let entry = function.entry;
    let crosses = |value: Value, block: Block| {
        homes.get(value).is_some_and(|&home| home != block && home != entry)
    };
    let mut crossing = Vec::new();
    for (block, data) in function.blocks.iter() {
        let operands =
            function.body(block).iter().flat_map(|&value| function.operands(value)).copied();
        crossing.extend(
            operands
                .chain({ data.exit }.operand().copied())
                .filter(|&operand| crosses(operand, block)),
        );
    }
    let mut locals: Arena<Value, Option<Local>> = Arena::filled(None, homes.len());
    for value in crossing {
        let ty = editor.type_of(value);
        locals[value].get_or_insert_with(|| editor.new_local(ty));
    }
    let reload = |editor: &mut Editor<'_>, value: Value, block: Block| match crosses(value, block) {
        true => locals[value].map_or(value, |local| editor.load_local(local)),
        false => value,
    };
    let blocks = editor.function.blocks.handles();
    editor.rewrite_blocks(blocks, |editor, block, body| {
        for &value in body {
            for (position, operand) in editor.operands_of(value).into_iter().enumerate() {
                let reloaded = reload(editor, operand, block);
                editor.set_operand(value, position, reloaded);
            }
            editor.function.schedule.push(value);
            locals[value].inspect(|&local| editor.store_local(local, value));
        }
        let mut exit = editor.function.blocks[block].exit;
        if let Some(operand) = exit.operand() {
            *operand = reload(editor, *operand, block);
        }
        editor.function.blocks[block].exit = exit;
        Ok(())
    })
}
