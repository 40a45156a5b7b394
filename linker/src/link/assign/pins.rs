//! Numbers that are to stay as they are.

use crate::ron_file::{self, RonError};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A run of numbers. A file has it as `(first, count)`, or as `first` alone for a run of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Written", into = "Written")]
pub struct Pin {
    /// The first number.
    pub first: u32,
    /// How many are kept free while the resource is absent, or smaller.
    pub count: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "a pin is a number, or `(first, count)`")]
enum Written {
    One(u32),
    Run(u32, u32),
}

impl From<u32> for Pin {
    fn from(first: u32) -> Pin {
        Pin { first, count: 1 }
    }
}

impl From<Written> for Pin {
    fn from(written: Written) -> Pin {
        match written {
            Written::One(first) => first.into(),
            Written::Run(first, count) => Pin { first, count },
        }
    }
}

impl From<Pin> for Written {
    fn from(Pin { first, count }: Pin) -> Written {
        if count == 1 { Written::One(first) } else { Written::Run(first, count) }
    }
}

/// The numbers of each resource, by its name. No other name is given a pinned number.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Pins {
    /// The locations of loose uniforms, samplers and images.
    pub locations: BTreeMap<String, Pin>,
    /// The bindings of uniform blocks.
    pub uniform_blocks: BTreeMap<String, Pin>,
    /// The bindings of storage blocks.
    pub storage_blocks: BTreeMap<String, Pin>,
    /// The texture units that samplers start with.
    pub samplers: BTreeMap<String, Pin>,
    /// The image units that images start with.
    pub images: BTreeMap<String, Pin>,
    /// The locations of vertex attributes. Assigning adds none, and reserves none for an absent name.
    pub attributes: BTreeMap<String, u32>,
    /// Likewise, the locations of fragment outputs.
    pub fragment_outputs: BTreeMap<String, u32>,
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
