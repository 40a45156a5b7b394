//! The Vulkan output, held to `spirv-val`, to the validation layer, and to what GL does.

#[path = "../code/generator/mod.rs"]
#[allow(dead_code, reason = "only its plain shaders are run here")]
mod generator;
#[path = "../property/mod.rs"]
mod property;
#[path = "../code/stage.rs"]
#[allow(dead_code, reason = "the generator needs a part")]
mod stage;
#[path = "../support/mod.rs"]
mod support;

/// Where the generator looks for its choices.
mod generated {
    pub(crate) use crate::property;
}

mod both;
mod command;
mod compute;
mod converted;
mod corpus;
mod example;
mod interfaces;
mod layout;
mod pipelines;
mod refusals;
mod resources;
mod rewrites;
