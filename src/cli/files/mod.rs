//! The command's files: bounded reads, and output that is written whole or not at all.

mod earlier;
mod read;
mod write;

pub use earlier::{BINDINGS, LAYOUT, assigned_list, is_earlier_output, output_names};
pub use read::{
    is_standard_input, parse_json, parse_ron, read_module, read_text, read_text_within,
};
pub use write::{Contents, module, remove, update, write_all, write_one};
