//! The application's side of the layouts: typed reflection, structs, the writer and comparison.

#[path = "../property/mod.rs"]
mod property;
#[path = "../support/mod.rs"]
mod support;

#[allow(dead_code, reason = "the harness's tests use the rest")]
#[path = "../harness/block_module.rs"]
mod block_module;
#[allow(dead_code, reason = "the harness's tests use the rest")]
#[path = "../harness/types.rs"]
mod types;

mod compilers;
mod diff;
mod filled;
mod readers;
mod reflection;
mod spirv_cross;
mod structs;
mod writer;

use glspv::Stage;
use glspv::host::Reflection;

/// The reflection of a compute shader, compiled for Vulkan.
fn reflect(source: &str) -> Reflection {
    Reflection::of_modules([support::glsl_with(Stage::Compute, source, &["-V"])]).unwrap()
}
