//! The command's files: bounded reads, and output that is written whole or not at all.

mod read;
mod write;

pub use read::{parse_ron, read_module, read_text};
pub use write::{LAYOUT, module, write_all, write_one};
