//! Reading modules, linking them, and querying the result.

#[path = "../support/mod.rs"]
mod support;

mod assign;
mod constants;
mod default_block;
mod initial_values;
mod layouts;
mod limits;
mod modules;
mod pipelines;
mod queries;
mod reports;
mod rules;
mod sketch;
mod slots;
mod targets;
mod types;
mod uses;
mod warnings;
