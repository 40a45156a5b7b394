//! One stage on its way to GL, and the bindings that it needs.

use super::bindings::Binding;
use crate::ir::{Executable, Variable, VariableData};
use crate::{Code, Fault};

pub(super) struct Converting {
    pub executable: Executable,
    /// Its resources that need a GL binding.
    pub needs: Vec<Need>,
}

/// One of GL's binding spaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Space {
    UniformBlocks,
    StorageBlocks,
    Textures,
    Images,
}

/// A variable that needs a GL binding.
#[derive(Clone, Debug)]
pub(super) struct Need {
    pub variable: Variable,
    pub space: Space,
    /// What it stands for, or `None` for the push constants.
    pub source: Option<Binding>,
}

/// The set and binding of a descriptor.
pub(super) fn descriptor(data: &VariableData) -> Result<(u32, u32), Fault> {
    let missing =
        || Code::MissingDecoration.error("a descriptor has no `Binding`").at(data.word_offset);
    Ok((data.descriptor_set, data.binding.ok_or_else(missing)?))
}

/// The error for a feature that GL lacks.
pub(super) fn unconvertible(feature: impl std::fmt::Display) -> Fault {
    Code::Unconvertible.error(format!("GL cannot do {feature}"))
}
