//! Function bodies: translated, validated, lowered, emitted, and run on a real context.

#[path = "../support/mod.rs"]
mod support;

mod assembly;
mod built_ins;
mod corpus;
mod generated;
mod generator;
mod goldens;
mod kept;
mod piglit;
mod refusals;
mod requirements;
mod round_trip;
mod specialization;
mod stage;
mod validator;
