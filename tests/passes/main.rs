//! Passes, the parser and the validator, on IR that is written as text. No compiler is needed.

#[path = "../support/mod.rs"]
mod support;

#[allow(dead_code, reason = "the other tests use the rest")]
#[path = "../support/lowered.rs"]
mod lowered;

mod cases;
mod corruption;
mod expansion;
mod mutation;
mod samples;
mod text;
