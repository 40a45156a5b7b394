//! The `glspv` command: what it prints and writes, and its exit status.

#![cfg(feature = "cli")]

#[path = "../support/mod.rs"]
mod support;

mod assign;
mod batch;
mod builds;
mod code;
mod diff;
mod driver;
mod files;
mod folder;
mod host;
mod link;
mod pipeline;
mod rebuilds;
mod selection;
mod text;
