//! The C interface and the example driver, tested through C programs.

#[path = "../../../tests/support/mod.rs"]
mod support;

mod convert;
mod header;
mod manual;
mod piglit;
mod programs;
mod tools;
