//! Function bodies: translated, validated, lowered, emitted, and run on a real context.

#[path = "../support/mod.rs"]
mod support;

#[path = "../support/lowered.rs"]
mod lowered;

mod assembly;
mod built_ins;
mod corpus;
mod expansion;
mod generated;
mod generator;
mod goldens;
mod interpreted;
mod kept;
mod piglit;
mod refusals;
mod requirements;
mod round_trip;
mod slots;
mod specialization;
mod stage;
mod validator;
