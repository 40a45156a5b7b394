//! Optimizing one stage: the passes in order, and again while they leave work for each other.

use super::liveness::{self, Mask};
use super::numbering::Rules;
use super::{aggregates, branches, globals, numbering, unroll};
use crate::diagnostic::Fault;
use crate::ir::*;
use crate::passes::fold::fold_branches;
use crate::passes::promote::promote_in;
use crate::passes::{FOLD_CONSTANTS, QUALIFY_ACCESSES, REMOVE_DEAD_CODE, run};

/// Few shaders change after this many rounds, and the bound keeps the time linear.
const MOST_ROUNDS: usize = 6;

/// With this many rounds left, branches that still decide each other are followed to their end at
/// once. That costs more than a round, and most shaders never get here.
const PROPAGATING_ROUND: usize = 3;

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
    let main = stage.entry_function();
    let (mut cfg, mut room) =
        (Cfg::new(&stage.functions[main]), unroll::room(&stage.functions[main]));
    promote(stage, main, &cfg)?;
    stage.run(&[QUALIFY_ACCESSES])?;
    // Inlining leaves many short blocks, and most shaders need no second round once those are gone.
    step(stage, "straighten branches", |code| branches::straighten(code, &mut cfg))?;
    let mut rounds_left = MOST_ROUNDS;
    loop {
        rounds_left -= 1;
        let leftovers =
            step(stage, "number values", |code| Ok(numbering::number_values(code, &cfg, rules)))?;
        let mut has_more = leftovers.has_late_replacements;
        if leftovers.has_decided_branches && rounds_left == PROPAGATING_ROUND {
            stage.run(&[FOLD_CONSTANTS])?;
            (cfg, has_more) = (Cfg::new(&stage.functions[main]), true);
        } else if leftovers.has_decided_branches {
            has_more |= step(stage, "fold branches", |code| {
                fold_branches(code, &mut cfg, bits_of_constant)
            })?;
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
        // An array can go from memory once its last index has become constant, or has gone with a branch.
        has_more |= (leftovers.has_new_constant_indices || leftovers.has_decided_branches)
            && promote(stage, main, &cfg)?;
        if !has_more {
            return Ok(liveness.read);
        }
    }
}

/// Merges the swizzles that narrowing has put after the loads of a stage into those that follow.
pub(super) fn merge_swizzles(stage: &mut Executable, rules: Rules) -> Result<(), Fault> {
    step(stage, "number values", |code| {
        let cfg = Cfg::new(code.function);
        numbering::number_values(code, &cfg, rules);
        Ok(())
    })?;
    stage.run(&[REMOVE_DEAD_CODE])
}

fn bits_of_constant(builder: &Builder<'_>, _: Block, value: Value) -> Option<u64> {
    let constants = &builder.declarations.constants;
    constants.bits(value.as_constant().filter(|&constant| constants.recipe(constant).is_none())?)
}

fn step<T>(
    stage: &mut Executable,
    name: &str,
    work: impl FnOnce(&mut Builder<'_>) -> Result<T, Fault>,
) -> Result<T, Fault> {
    run(stage, name, |stage| work(&mut stage.entry_editor()))
}

/// Turns locals into values, and says whether any went.
pub(super) fn promote(
    stage: &mut Executable,
    function: Function,
    cfg: &Cfg,
) -> Result<bool, Fault> {
    if stage.functions[function].locals.is_empty() {
        return Ok(false);
    }
    for _ in 0..DEEPEST_SPLIT {
        if !run(stage, "split aggregates", |code| aggregates::split(code.editor(function)))? {
            break;
        }
    }
    run(stage, "promote locals", |code| promote_in(code, function, cfg))
}
