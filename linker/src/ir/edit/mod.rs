//! Changing a function: its instructions, and its control flow.

mod builder;
mod constructs;
mod edges;
mod editor;
mod parts;
mod prune;
mod replacements;
mod retype;

pub use builder::{Builder, invalid};
pub(crate) use edges::Splits;
pub use editor::{Edit, Editor};
pub(crate) use prune::pruned_cfg;
pub(crate) use replacements::Replacements;
