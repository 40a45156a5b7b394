//! The C interface and the example driver, tested through C programs.

#[path = "../../../tests/support/mod.rs"]
mod support;

#[allow(dead_code, reason = "the command's tests use the rest")]
#[path = "../../../tests/hostile/modules.rs"]
mod modules;
#[allow(dead_code, reason = "the command's tests use the rest")]
#[path = "../../../tests/hostile/shapes.rs"]
mod shapes;

mod assign;
mod convert;
mod costly;
mod header;
mod host;
mod lowered;
mod manual;
mod piglit;
mod piglit_glsl;
mod programs;
mod tools;
mod vulkan;
