//! The optimizer: its passes across stages as text, and its results on a real context.

#[path = "../property/mod.rs"]
mod property;
#[path = "../support/mod.rs"]
mod support;

mod answers;
mod compute;
mod folding;
mod generator;
mod optimized;
mod pipeline;
mod pipelines;
mod text;
