//! Removing the instructions that nothing observable depends on.

use super::access;
use crate::diagnostic::Fault;
use crate::ir::*;

/// Removes dead code without validating first, for a rewrite that leaves invalid but unused
/// instructions.
pub fn remove_dead_code(executable: &mut Executable) -> Result<(), Fault> {
    executable
        .functions
        .values_mut()
        .iter_mut()
        .for_each(|function| remove(&executable.declarations, function));
    Ok(())
}

/// Tells the instructions of `function` that matter even if nothing uses their result.
pub(super) fn is_needed<'a>(
    declarations: &'a Declarations,
    function: &'a FunctionData,
) -> impl Fn(Value) -> bool + 'a {
    let is_read = read_locals(&declarations.types, function);
    let is_per_sample = |variable| access::forces_sample_shading(declarations, variable);
    let has_sample_shading = declarations.variables.handles().any(is_per_sample);
    move |value: Value| match function.instructions[value].op {
        Op::Store => match function.root(function.operands(value)[0]) {
            Some(Op::Local(local)) => is_read[local],
            _ => true,
        },
        Op::Load
            if has_sample_shading
                && function
                    .root(function.operands(value)[0])
                    .and_then(Op::variable)
                    .is_some_and(is_per_sample) =>
        {
            true
        }
        op => {
            let effects = op.effects();
            let is_volatile =
                || access::demands(declarations, function, value).contains(Qualifiers::VOLATILE);
            effects.is_observable()
                || !effects.reads.is_empty() && (is_volatile() || reads_argument(function, value))
        }
    }
}

/// Whether `value` reads through a parameter, whose memory is volatile if some caller's is.
fn reads_argument(function: &FunctionData, value: Value) -> bool {
    let is_parameter = |link: Value| matches!(function.op(link), Some(Op::Cast | Op::Parameter(_)));
    let source = || function.source_chain(*function.operands(value).first()?).last();
    !function.parameters.is_empty() && source().is_some_and(is_parameter)
}

pub(super) fn remove(declarations: &Declarations, function: &mut FunctionData) {
    let is_live = mark(declarations, function);
    sweep(function, |value| is_live[value]);
}

fn mark(declarations: &Declarations, function: &FunctionData) -> Arena<Value, bool> {
    let is_needed = is_needed(declarations, function);
    let mut is_live: Arena<Value, bool> = Arena::filled(false, function.instructions.len());
    let mut pending = Vec::with_capacity(64);
    let mut keep = |root: Value| {
        pending.push(root);
        while let Some(value) = pending.pop() {
            if is_live.get(value) == Some(&false) {
                is_live[value] = true;
                function.operands(value).iter().for_each(|&operand| pending.push(operand));
            }
        }
    };
    for (block, data) in function.blocks.iter() {
        function.body(block).iter().copied().filter(|&value| is_needed(value)).for_each(&mut keep);
        { data.exit }.operand().copied().into_iter().for_each(&mut keep);
    }
    is_live
}

/// Takes the instructions that are not live out of their blocks, and renumbers the others.
pub(super) fn sweep(function: &mut FunctionData, is_live: impl Fn(Value) -> bool) {
    for block in function.blocks.values_mut() {
        let (body, mut kept) = (&mut function.schedule[block.body.range()], 0);
        for at in 0..body.len() {
            body[kept] = body[at];
            kept += usize::from(is_live(body[at]));
        }
        block.body =
            if kept == 0 { Span::default() } else { Span { len: kept as u32, ..block.body } };
    }
    compact(function, is_live);
    compact_locals(function);
}

/// Moves the live instructions together, so that later sweeps read no dead ones into the cache.
fn compact(function: &mut FunctionData, is_live: impl Fn(Value) -> bool) {
    let mut count = 0;
    let renumber = |value| {
        count += usize::from(is_live(value));
        Value::from_index(count.saturating_sub(1))
    };
    let moved: Arena<Value, Value> =
        function.instructions.handles().map(renumber).collect::<Vec<_>>().into();
    if count == moved.len() {
        return;
    }
    let mut lives = moved.handles().map(is_live);
    function.instructions.retain_copies(|_| lives.next() == Some(true));
    let update = |value: &mut Value| *value = moved.get_or(*value, *value);
    function.operands.iter_mut().chain(&mut function.schedule).for_each(update);
    function
        .blocks
        .values_mut()
        .iter_mut()
        .filter_map(|block| block.exit.operand())
        .for_each(update);
}

/// A store to a local matters only if something else refers to that local.
fn read_locals(types: &Types, function: &FunctionData) -> Arena<Local, bool> {
    let mut is_read = Arena::filled(false, function.locals.len());
    for block in function.blocks.handles().take_while(|_| !function.locals.is_empty()) {
        let is_local = |mode| mode == Mode::Function;
        function.visit_pointer_uses(block, types, is_local, |user, position, deref| {
            if let Some(Op::Local(local)) = function.root(deref) {
                is_read[local] |= position > 0 || !matches!(function.op(user), Some(Op::Store));
            }
        });
    }
    is_read
}

/// Forgets the locals that no instruction names.
fn compact_locals(function: &mut FunctionData) {
    let old = std::mem::take(&mut function.locals);
    let mut renumbered = Arena::<Local, Option<Local>>::filled(None, old.len());
    for instruction in function.instructions.values_mut().iter_mut().take_while(|_| !old.is_empty())
    {
        if let Op::Local(local) = &mut instruction.op {
            *local = *renumbered[*local].get_or_insert_with(|| function.locals.push(old[*local]));
        }
    }
}
