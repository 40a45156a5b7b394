//! Optimizing one stage: the passes in order, and again while they leave work for each other.

use super::liveness::{self, Mask};
use super::numbering::Rules;
use super::{aggregates, branches, globals, numbering, unroll};
use crate::diagnostic::Fault;
use crate::ir::*;
use crate::passes::{FOLD_CONSTANTS, PROMOTE_LOCALS, QUALIFY_ACCESSES, run};

/// Few shaders change after this many rounds, and the bound keeps the time linear.
const MOST_ROUNDS: usize = 6;

/// How deeply nested aggregates are taken apart in one round.
const DEEPEST_SPLIT: usize = 4;

/// Optimizes a stage that has been inlined, and drops its outputs `unread`, which are sorted. Gives
/// the components that it still reads of each variable.
pub(super) fn improve(
    stage: &mut Executable,
    unread: &[Variable],
    rules: Rules,
) -> Result<Arena<Variable, Mask>, Fault> {
    run(stage, "move globals to locals", |code| globals::move_to_locals(code, unread))?;
    promote(stage)?;
    stage.run(&[QUALIFY_ACCESSES])?;
    let main = stage.entry_function();
    let (mut cfg, mut room) =
        (Cfg::new(&stage.functions[main]), unroll::room(&stage.functions[main]));
    let mut rounds_left = MOST_ROUNDS;
    loop {
        rounds_left -= 1;
        let leftovers =
            step(stage, "number values", |code| Ok(numbering::number_values(code, &cfg, rules)))?;
        let mut has_more = leftovers.has_late_replacements;
        if leftovers.has_decided_branches {
            stage.run(&[FOLD_CONSTANTS])?;
            let before = std::mem::replace(&mut cfg, Cfg::new(&stage.functions[main]));
            has_more |= cfg
                .order()
                .iter()
                .any(|&block| cfg.predecessors(block) != before.predecessors(block));
        }
        let liveness =
            step(stage, "remove dead constructs", |code| liveness::remove_dead(code, &mut cfg))?;
        has_more |= liveness.has_new_undefined;
        has_more |=
            step(stage, "straighten branches", |code| branches::straighten(code, &mut cfg))?;
        if rounds_left == 0 {
            return Ok(liveness.read);
        }
        has_more |= step(stage, "unroll loops", |code| unroll::unroll(code, &mut cfg, &mut room))?;
        // An index that has become constant lets its array go from memory.
        has_more |= promote(stage)?;
        if !has_more {
            return Ok(liveness.read);
        }
    }
}

fn step<T>(
    stage: &mut Executable,
    name: &str,
    work: impl FnOnce(&mut Builder<'_>) -> Result<T, Fault>,
) -> Result<T, Fault> {
    run(stage, name, |stage| work(&mut stage.entry_editor()))
}

/// Turns locals into values, and says whether any went.
fn promote(stage: &mut Executable) -> Result<bool, Fault> {
    let before = forget_unused_locals(stage.entry_editor().function);
    if before == 0 {
        return Ok(false);
    }
    let mut splits = 0;
    while splits < DEEPEST_SPLIT
        && run(stage, "split aggregates", |code| aggregates::split(code.entry_editor()))?
    {
        splits += 1;
    }
    stage.run(&[PROMOTE_LOCALS])?;
    Ok(forget_unused_locals(stage.entry_editor().function) < before || splits > 0)
}

/// Gives how many locals are left.
fn forget_unused_locals(function: &mut FunctionData) -> usize {
    if function.locals.is_empty() {
        return 0;
    }
    let mut renumbered = Arena::<Local, Option<Local>>::filled(None, function.locals.len());
    let mut kept = Arena::default();
    for value in function.scheduled() {
        if let Op::Local(local) = function.instructions[value].op {
            renumbered[local].get_or_insert_with(|| kept.push(function.locals[local]));
        }
    }
    function.locals = kept;
    for instruction in function.instructions.values_mut() {
        // One that is in no block any more must still name nothing that is gone.
        if let Op::Local(local) = instruction.op {
            instruction.op = renumbered[local].map_or(Op::Copy, Op::Local);
        }
    }
    function.locals.len()
}
