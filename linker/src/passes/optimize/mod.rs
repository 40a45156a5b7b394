//! The link-time optimizer.
//!
//! Each stage is cleaned up from the last to the first, so that it knows what the next one reads.
//! Then constant and repeated outputs are passed forwards, which can leave more to remove.

mod aggregates;
mod branches;
mod callees;
mod globals;
mod liveness;
mod loads;
mod numbering;
mod stage;
mod tables;
mod unroll;
mod varyings;

use super::{FOLD_CONSTANTS, INLINE, Pass, access, run};
use crate::diagnostic::Fault;
use crate::ir::{Arena, Cfg, Edit, Executable, Mode, Op, Qualifiers};
use numbering::Rules;

/// How often the stages are gone through. A constant passes through all of them in one turn.
const MOST_TURNS: usize = 3;

/// Optimizes one stage on its own, and leaves its inputs and outputs as they are.
pub const OPTIMIZE: Pass = Pass::new("optimize", |stage| optimize(std::slice::from_mut(stage)));

/// After [`INLINE`], turns private variables into locals. So too with an output that is accessed
/// more than once, which is then stored once, at the end.
pub const MOVE_GLOBALS_TO_LOCALS: Pass =
    Pass::new("move globals to locals", |stage| globals::move_to_locals(stage, &[]));

/// Gives each member of a local struct, and each element of a small local array, a local of its own.
pub const SPLIT_AGGREGATES: Pass = Pass::new("split aggregates", |stage| {
    stage.edit_functions(|editor| aggregates::split(editor).map(drop))
});

/// Simplifies each instruction, reuses earlier results and loads, and drops overwritten stores.
pub const NUMBER_VALUES: Pass = Pass::new("number values", |stage| {
    number_values(stage, rules_for(std::slice::from_ref(stage)))
});

/// Like [`NUMBER_VALUES`], but gives no instruction another form.
pub const REUSE_VALUES: Pass = Pass::new("reuse values", |stage| number_values(stage, Rules::None));

/// Removes dead code, and also the components, selections and loops that nothing depends on.
pub const REMOVE_DEAD_CONSTRUCTS: Pass = Pass::new("remove dead constructs", |stage| {
    stage.edit_functions(|mut editor| {
        let mut cfg = Cfg::new(editor.function);
        liveness::remove_dead(&mut editor, &mut cfg).map(drop)
    })
});

/// Turns small selections into `select`s, unwraps loops that run once, and merges blocks.
pub const STRAIGHTEN_BRANCHES: Pass = Pass::new("straighten branches", |stage| {
    stage.edit_functions(|mut editor| {
        let mut cfg = Cfg::new(editor.function);
        branches::straighten(&mut editor, &mut cfg).map(drop)
    })
});

/// Unrolls innermost loops where that makes the code smaller, frees an array from memory, or was
/// asked for.
pub const UNROLL_LOOPS: Pass = Pass::new("unroll loops", |stage| {
    stage.edit_functions(|mut editor| {
        let (mut cfg, mut room) = (Cfg::new(editor.function), unroll::room(editor.function));
        unroll::unroll(&mut editor, &mut cfg, &mut room).map(drop)
    })
});

/// Turns each local array that only ever holds constants into an initialized private variable.
pub const MAKE_TABLES: Pass = Pass::new("make tables", tables::make_tables);

/// Loads only one component of a read-only vector, where no other is used.
pub const NARROW_LOADS: Pass =
    Pass::new("narrow loads", |stage| stage.edit_functions(loads::narrow));

/// Tidies up after lowering or expansion, and brings back no operation that those have removed.
pub const CLEAN_UP: &[Pass] = &[FOLD_CONSTANTS, REUSE_VALUES, REMOVE_DEAD_CONSTRUCTS];

fn number_values(stage: &mut Executable, rules: Rules) -> Result<(), Fault> {
    stage.edit_functions(|mut editor| {
        let cfg = Cfg::new(editor.function);
        numbering::number_values(&mut editor, &cfg, rules);
        Ok(())
    })
}

/// Optimizes the stages of one program, which are in pipeline order and have been linked.
pub fn optimize(stages: &mut [Executable]) -> Result<(), Fault> {
    let rules = rules_for(stages);
    for stage in stages.iter_mut() {
        callees::tidy(stage, rules)?;
        stage.run(&[INLINE])?;
    }
    let is_inner: Vec<_> =
        stages.windows(2).map(|pair| pair.iter().all(has_free_varyings)).collect();
    let boundaries = || (0..is_inner.len()).filter(|&at| is_inner[at]);
    for at in boundaries() {
        let (producer, consumer) = pair(stages, at);
        varyings::split_blocks(producer, consumer)?;
    }
    stages
        .iter_mut()
        .try_for_each(|stage| run(stage, "keep sample shading", keep_sample_shading))?;

    let mut read = vec![Arena::default(); stages.len()];
    for turn in 0..MOST_TURNS {
        for at in (0..stages.len()).rev() {
            if is_inner.get(at) != Some(&true) {
                if turn == 0 {
                    read[at] = stage::improve(&mut stages[at], &[], rules)?;
                }
                continue;
            }
            let (producer, consumer) = pair(stages, at);
            let unread = varyings::find_unread(producer, consumer, &read[at + 1]);
            if turn == 0 || !unread.is_empty() {
                read[at] = stage::improve(producer, &unread, rules)?;
            }
            if varyings::narrow(producer, consumer, &read[at + 1])? {
                stage::merge_swizzles(consumer, rules)?;
                read[at] = stage::improve(producer, &[], rules)?;
            }
        }
        let mut is_changed = false;
        for at in boundaries().filter(|_| turn + 1 < MOST_TURNS) {
            let (producer, consumer) = pair(stages, at);
            if varyings::forward(producer, consumer)? {
                read[at + 1] = stage::improve(consumer, &[], rules)?;
                is_changed = true;
            }
        }
        if !is_changed {
            break;
        }
    }
    for at in boundaries() {
        let (producer, consumer) = pair(stages, at);
        varyings::pack(producer, consumer)?;
    }
    stages.iter_mut().try_for_each(|stage| stage.run(&[MAKE_TABLES, NARROW_LOADS]))
}

fn pair(stages: &mut [Executable], first: usize) -> (&mut Executable, &mut Executable) {
    let (before, after) = stages.split_at_mut(first + 1);
    (&mut before[first], &mut after[0])
}

/// An `invariant` output must have the same value in each program that computes it alike, whatever
/// else the shaders do. Compilers mark only the operators of a `precise` value, and not its functions.
fn rules_for(stages: &[Executable]) -> Rules {
    let is_exact = |stage: &Executable| {
        varyings::declares(stage, Mode::Output, Qualifiers::INVARIANT)
            || stage.has_instruction(|it| it.qualifiers.contains(Qualifiers::NO_CONTRACTION))
    };
    if stages.iter().any(is_exact) { Rules::Exact } else { Rules::All }
}

/// A passthrough stage hands its inputs on without any code, and lowered code has its locations built in.
fn has_free_varyings(stage: &Executable) -> bool {
    !varyings::declares(stage, Mode::Input, Qualifiers::PASSTHROUGH)
        && !stage.has_instruction(|it| {
            matches!(
                it.op,
                Op::InputLoad(..)
                    | Op::InputInterpolate(..)
                    | Op::OutputLoad(..)
                    | Op::OutputStore(..)
            )
        })
}

/// Any use of some inputs makes a fragment stage run for each sample, even one in code that never
/// runs (OpenGL 4.6, 14.3.1.1). So each is loaded at the start, where no pass removes it.
fn keep_sample_shading(stage: &mut Executable) -> Result<(), Fault> {
    let used =
        stage.entry.uses.iter().filter(|usage| usage.is_active()).map(|usage| usage.variable);
    let inputs: Vec<_> =
        used.filter(|&it| access::forces_sample_shading(&stage.declarations, it)).collect();
    if inputs.is_empty() {
        return Ok(());
    }
    let editor = stage.entry_editor();
    let blocks = editor.function.blocks.handles();
    editor.rewrite_blocks(blocks, |editor, block, body| {
        for &input in inputs.iter().filter(|_| block == editor.function.entry).collect::<Vec<_>>() {
            let pointer = editor.variable(input);
            editor.load(pointer)?;
        }
        editor.edit_all(body, |_, _| Ok(Edit::Keep))
    })
}
