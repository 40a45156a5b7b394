//! Layouts for the application's side: typed reflection, structs, writing by name, and comparison.
//!
//! All of it starts from a [`Reflection`], which is made on request. A link does no work for it.
//!
//! ```
//! use glspv::host::{Language, Reflection, StructOptions, Writer};
//!
//! let reflection = Reflection::of_modules([std::fs::read("examples/shaders/lit.frag.spv")?])?;
//!
//! // In a `build.rs`, this text goes into `OUT_DIR`.
//! let source = reflection.structs(&StructOptions::new(Language::Rust))?;
//! assert!(source.contains("pub struct Scene {"));
//!
//! let lights = reflection.block("Lights").ok_or("no such block")?;
//! let mut bytes = vec![0; lights.size_with(4)];
//! Writer::new(lights, &mut bytes).set("lights[3].position", &[1.0f32, 2.0, 3.0])?;
//! assert_eq!(lights.field("lights[3].position")?.offset, 112);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod attachments;
mod blocks;
mod diff;
mod field;
mod reflect;
mod reflection;
mod structs;
mod type_names;
mod value;
mod variables;
mod writer;

pub use diff::{
    Change, ChangeKind, FlatReport, Impact, Resources, State, check_shared_blocks, diff, diff_flat,
};
pub use field::{Field, FieldError};
pub use reflection::{
    Block, BlockKind, Constant, Dimension, Member, MemoryQualifier, Reflection, Variable,
    VariableKind,
};
pub use structs::{Language, StructOptions};
pub use value::{Component, Half, Value};
pub use writer::Writer;
