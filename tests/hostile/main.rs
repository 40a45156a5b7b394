//! Input that no compiler makes: it gets an answer or an error, never a panic, a hang or a deep stack.

#[path = "../support/mod.rs"]
mod support;

mod ceilings;
mod costly;
mod exercise;
mod findings;
mod large;
mod lowering;
mod materials;
mod modules;
mod mutate;
mod mutation;
mod oracle;
mod rules;
mod shapes;
mod stack;
mod structured;
mod validity;

impl modules::Compute {
    fn assemble(&self) -> Vec<u8> {
        support::assembly(&self.text(glspv::Stage::Compute))
    }
}
