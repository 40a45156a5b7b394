//! Passes: from translated IR to what a back end, or the emitter, takes.

mod access;
mod blocks;
mod dead_code;
mod dead_ends;
mod derefs;
mod finish;
mod inline;
mod linked;
mod lists;
mod origins;
mod promote;
mod prune;
mod runner;
mod selects;
mod single_exit;
mod spill;
mod words;

pub use finish::finish_translation;
pub use linked::adopt;
pub use runner::{Pass, check_edit, run};

/// Leaves one function. An early return becomes a break from a loop that runs once.
pub const INLINE: Pass = Pass::new("inline", inline::inline);

/// Turns local variables into SSA values.
pub const PROMOTE_LOCALS: Pass = Pass::new("promote locals", |executable| {
    executable.edit_functions(promote::promote)?;
    executable.edit_functions(derefs::localize)
});

/// Removes the instructions that nothing observable depends on.
pub const REMOVE_DEAD_CODE: Pass = Pass::new("remove dead code", |executable| {
    executable.edit_functions(|mut editor| {
        dead_code::remove(&mut editor);
        Ok(())
    })
});

/// Leads each dead end in a continue construct on to the loop's back edge, as SPIR-V demands.
pub const CLOSE_DEAD_ENDS: Pass =
    Pass::new("close dead ends", |executable| executable.edit_functions(dead_ends::lead_on));

/// Turns each access to a block into a block index and a byte offset. It needs [`INLINE`] and
/// [`PROMOTE_LOCALS`] first.
pub const BLOCKS_TO_OFFSETS: Pass = Pass::new("blocks to offsets", blocks::lower);

/// After [`BLOCKS_TO_OFFSETS`], makes each block a plain array of words.
pub const OFFSETS_TO_WORDS: Pass = Pass::new("offsets to words", words::lower);

/// Leaves only the selections that SPIR-V 1.0 has.
pub const SPLIT_SELECTS: Pass = Pass::new("split selects", selects::split);

/// Leaves one function, with its locals in SSA form and no dead code.
pub const SIMPLIFY: &[Pass] = &[INLINE, PROMOTE_LOCALS, REMOVE_DEAD_CODE];

/// What a back end takes: [`SIMPLIFY`], and an index and offset for each access to a block.
pub const LOWER: &[Pass] = &[
    INLINE,
    PROMOTE_LOCALS,
    REMOVE_DEAD_CODE,
    CLOSE_DEAD_ENDS,
    BLOCKS_TO_OFFSETS,
    REMOVE_DEAD_CODE,
];

/// After [`SIMPLIFY`], makes each block a plain array of words that is accessed at glspv's offsets.
pub const FLATTEN_BLOCKS: &[Pass] = &[BLOCKS_TO_OFFSETS, REMOVE_DEAD_CODE, OFFSETS_TO_WORDS];

/// Every pass.
pub const ALL: &[Pass] = &[
    INLINE,
    PROMOTE_LOCALS,
    REMOVE_DEAD_CODE,
    CLOSE_DEAD_ENDS,
    BLOCKS_TO_OFFSETS,
    OFFSETS_TO_WORDS,
    SPLIT_SELECTS,
];
