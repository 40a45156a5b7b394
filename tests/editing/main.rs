//! What the author of a pass relies on, through `glspv` alone.

#[path = "../support/mod.rs"]
mod support;

mod constants;
mod control_flow;
mod example;
