//! Converting Vulkan-flavoured shaders, and running them on a real GL context.

#[path = "../support/mod.rs"]
mod support;

mod bindings;
mod blocks;
#[cfg(feature = "cli")]
mod command;
mod converted;
mod coordinates;
mod core_gl;
mod corpus;
mod dialect;
mod example;
mod indices;
mod interfaces;
mod refusals;
mod samplers;
