//! Optimizing one stage: the passes in order, and again while they leave work for each other.

use super::liveness::{self, Mask};
use super::numbering::Rules;
use super::{aggregates, branches, globals, numbering, unroll};
use crate::diagnostic::Fault;
use crate::ir::*;
use crate::passes::promote::promote_in;
use crate::passes::{FOLD_CONSTANTS, QUALIFY_ACCESSES, run};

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
    let main = stage.entry_function();
    let (mut cfg, mut room) =
        (Cfg::new(&stage.functions[main]), unroll::room(&stage.functions[main]));
    promote(stage, &cfg)?;
    stage.run(&[QUALIFY_ACCESSES])?;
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
        has_more |= (has_more || leftovers.has_new_constant_indices) && promote(stage, &cfg)?;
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
fn promote(stage: &mut Executable, cfg: &Cfg) -> Result<bool, Fault> {
    let main = stage.entry_function();
    if stage.functions[main].locals.is_empty() {
        return Ok(false);
    }
    for _ in 0..DEEPEST_SPLIT {
        if !run(stage, "split aggregates", |code| aggregates::split(code.entry_editor()))? {
            break;
        }
    }
    run(stage, "promote locals", |code| promote_in(code, main, cfg))
}
