//! The command's files: bounded reads, and output that is written whole or not at all.

mod read;
mod write;

pub use read::{
    is_standard_input, parse_json, parse_ron, read_module, read_text, read_text_within,
};
pub use write::{
    Contents, LAYOUT, is_earlier_output, module, module_name, output_names, remove, update,
    write_all, write_one,
};
