//! Passes: from translated IR to what a back end, or the emitter, takes.

mod access;
mod blocks;
mod dead_code;
mod dead_ends;
mod dead_uses;
mod demote;
mod derefs;
mod expand;
pub(crate) mod finish;
mod fold;
mod inline;
mod linked;
mod lists;
mod memory_model;
mod nesting;
mod non_uniform;
mod optimize;
mod origins;
mod phi_placement;
mod promote;
mod propagate;
mod runner;
mod selects;
mod shared_initializers;
mod single_exit;
mod slots;
mod spill;
mod stray_layouts;
pub mod varyings;
mod words;

pub(crate) use access::forces_sample_shading;
pub use dead_code::remove_dead_code;
pub use dead_uses::omit_dead_uses;
pub use expand::*;
pub(crate) use linked::check_is_stage_of;
pub use linked::{adopt, adopt_modes};
pub use nesting::finish_constructs;
pub use optimize::*;
pub use runner::{Pass, check_edit, run};
pub use slots::*;

/// Leaves one function. An early return becomes a break from a loop that runs once.
pub const INLINE: Pass = Pass::new("inline", inline::inline);

/// Turns local variables into SSA values.
pub const PROMOTE_LOCALS: Pass = Pass::new("promote locals", promote::promote);

/// Replaces each value that is constant, and removes the branches that those decide.
pub const FOLD_CONSTANTS: Pass = Pass::new("fold constants", fold::fold);

/// Removes the instructions that nothing observable depends on.
pub const REMOVE_DEAD_CODE: Pass = Pass::new("remove dead code", remove_dead_code);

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

/// After [`INLINE`], gives each access the `coherent` and `volatile` of the parameters that led to it.
pub const QUALIFY_ACCESSES: Pass = Pass::new("qualify accesses", memory_model::qualify_accesses);

/// Moves `coherent` and `volatile` from accesses to their variables, and drops the scopes and
/// semantics that only Vulkan's memory model has.
pub const USE_GLSL_MEMORY_MODEL: Pass =
    Pass::new("use glsl memory model", memory_model::use_glsl_model);

/// Turns the initializers of shared variables into stores and a barrier.
pub const STORE_SHARED_INITIALIZERS: Pass =
    Pass::new("store shared initializers", shared_initializers::to_stores);

/// Removes the offsets and strides of inputs, and of outputs that are not captured.
pub const REMOVE_STRAY_LAYOUTS: Pass = Pass::new("remove stray layouts", stray_layouts::remove);

/// Turns each demote into a discard: at once, or at the end if derivatives are still to be taken.
pub const REMOVE_DEMOTES: Pass = Pass::new("remove demotes", demote::remove);

/// After [`INLINE`], takes `Volatile` off `HelperInvocation` if no demote is left to change it.
pub const STEADY_HELPER_BUILT_IN: Pass =
    Pass::new("steady helper built-in", demote::steady_helper_built_in);

/// Turns each non-uniform index into an array of textures, images or blocks into constant ones.
pub const REMOVE_NON_UNIFORM_INDICES: Pass =
    Pass::new("remove non-uniform indices", non_uniform::remove);

/// After [`INLINE`], rewrites what no GL driver takes.
pub const TO_GL: &[Pass] =
    &[USE_GLSL_MEMORY_MODEL, STORE_SHARED_INITIALIZERS, REMOVE_STRAY_LAYOUTS];

/// Rewrites what core GL lacks but can express, for a driver that is not known to have it.
pub const TO_CORE_FEATURES: &[Pass] = &[REMOVE_NON_UNIFORM_INDICES, REMOVE_DEMOTES];

/// Leaves one function, with its locals in SSA form and no dead code.
pub const SIMPLIFY: &[Pass] = &[INLINE, PROMOTE_LOCALS, QUALIFY_ACCESSES, REMOVE_DEAD_CODE];

/// What a back end takes: [`SIMPLIFY`], and an index and offset for each access to a block.
pub const LOWER: &[Pass] = &[
    INLINE,
    PROMOTE_LOCALS,
    QUALIFY_ACCESSES,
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
    FOLD_CONSTANTS,
    REMOVE_DEAD_CODE,
    CLOSE_DEAD_ENDS,
    BLOCKS_TO_OFFSETS,
    OFFSETS_TO_WORDS,
    SPLIT_SELECTS,
    QUALIFY_ACCESSES,
    USE_GLSL_MEMORY_MODEL,
    STORE_SHARED_INITIALIZERS,
    REMOVE_STRAY_LAYOUTS,
    REMOVE_DEMOTES,
    STEADY_HELPER_BUILT_IN,
    REMOVE_NON_UNIFORM_INDICES,
    UNIFORMS_TO_OFFSETS,
    SAMPLERS_TO_INDICES,
    COUNTERS_TO_OFFSETS,
    SHARED_TO_OFFSETS,
    PRIVATE_TO_OFFSETS,
    VARYINGS_TO_LOCATIONS,
    MATH_TO_PRIMITIVES,
    MATRICES_TO_VECTORS,
    VECTORS_TO_SCALARS,
    OPTIMIZE,
    MOVE_GLOBALS_TO_LOCALS,
    SPLIT_AGGREGATES,
    NUMBER_VALUES,
    REUSE_VALUES,
    REMOVE_DEAD_CONSTRUCTS,
    STRAIGHTEN_BRANCHES,
    UNROLL_LOOPS,
    MAKE_TABLES,
    NARROW_LOADS,
];
