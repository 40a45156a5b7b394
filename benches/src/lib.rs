//! What the benchmarks share: their modules, glspv's jobs, and the clock.

mod cache;
pub mod inputs;
pub mod jobs;
pub mod spirv_tools;
pub mod timing;
