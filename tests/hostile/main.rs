//! Input that no compiler makes: it gets an answer or an error, never a panic, a hang or a deep stack.

#[path = "../support/mod.rs"]
mod support;

mod ceilings;
mod exercise;
mod findings;
mod modules;
mod mutate;
mod mutation;
mod stack;
