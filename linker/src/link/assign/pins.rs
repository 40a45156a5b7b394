//! Numbers that are to stay as they are.

use crate::ron_file::{self, RonError};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The first number of each resource, by its name. No other name is given a pinned number.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Pins {
    /// The locations of loose uniforms, samplers and images.
    pub locations: BTreeMap<String, u32>,
    /// The bindings of uniform blocks.
    pub uniform_blocks: BTreeMap<String, u32>,
    /// The bindings of storage blocks.
    pub storage_blocks: BTreeMap<String, u32>,
    /// The texture units that samplers start with.
    pub samplers: BTreeMap<String, u32>,
    /// The image units that images start with.
    pub images: BTreeMap<String, u32>,
}

impl Pins {
    /// Reads a file of pins.
    pub fn from_ron(text: &str) -> Result<Pins, RonError> {
        ron_file::parse(text)
    }

    /// The text of a file of pins.
    pub fn to_ron(&self) -> String {
        let text = ron_file::options().to_string_pretty(self, Default::default());
        text.expect("RON can hold any map of strings to numbers") + "\n"
    }
}
