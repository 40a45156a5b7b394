//! Passes, the parser and the validator, on IR that is written as text. No compiler is needed.

#[path = "../support/mod.rs"]
mod support;

mod cases;
mod corruption;
mod mutation;
mod samples;
mod text;
