//! Function bodies: translated, validated, lowered, emitted, and run on a real context.

#[path = "../support/mod.rs"]
mod support;

mod assembly;
mod built_ins;
mod corpus;
mod generated;
mod generator;
mod goldens;
mod piglit;
mod refusals;
mod round_trip;
mod stage;
mod validator;
