//! Input that no compiler makes: it gets an answer or an error, never a panic, a hang or a deep stack.

#[path = "../support/mod.rs"]
mod support;

mod ceilings;
mod costly;
mod exercise;
mod findings;
mod large;
mod materials;
mod modules;
mod mutate;
mod mutation;
mod shapes;
mod stack;

impl modules::Compute {
    fn assemble(&self) -> Vec<u8> {
        support::assembly(&self.text(glspv::Stage::Compute))
    }
}
