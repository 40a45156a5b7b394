//! glspv's answers against a real driver, and the harness that asks it.

#[path = "../support/mod.rs"]
mod support;

mod context;
