//! glspv's answers against a real driver, and the harness that asks it.

#[path = "../property/mod.rs"]
mod property;
#[path = "../support/mod.rs"]
mod support;

mod assigned;
mod block_module;
mod context;
mod known_faults;
mod lowered_varyings;
mod nested_blocks;
mod phantoms;
mod pipeline;
mod pipelines;
mod shader_tests;
mod tally;
mod types;
mod uniform_copies;
mod unnumbered;
mod witnesses;
