//! glspv's passes, for [`ProgramCode::run`](crate::ProgramCode::run). A list of them is a pipeline.

pub use glspv_linker::passes::{
    ALL, BLOCKS_TO_OFFSETS, CLOSE_DEAD_ENDS, FLATTEN_BLOCKS, INLINE, LOWER, OFFSETS_TO_WORDS,
    PROMOTE_LOCALS, Pass, REMOVE_DEAD_CODE, SIMPLIFY, SPLIT_SELECTS,
};
