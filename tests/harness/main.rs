//! glspv's answers against a real driver, and the harness that asks it.

#[path = "../support/mod.rs"]
mod support;

mod block_module;
mod context;
mod nested_blocks;
mod pipeline;
mod pipelines;
mod shader_tests;
mod tally;
mod types;
mod witnesses;
