//! The varyings between stages, as reports show them.

use super::GlType;
use crate::Stage;
use serde::Serialize;

/// Two stages that run one after the other, and what passes between them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct StagePair {
    /// The stage that writes.
    pub from: Stage,
    /// The stage that reads.
    pub to: Stage,
    /// The outputs that are not built in, by location and component.
    pub outputs: Vec<Connection>,
}

/// An output of a basic type, or an array of them, and the input that it feeds.
///
/// A struct or block has one for each of its members at any depth.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Connection {
    /// The first location of both sides.
    pub location: u32,
    /// Their first component in each location.
    pub component: u8,
    /// Whether there is one value for a whole patch.
    pub is_per_patch: bool,
    /// What the earlier stage declares.
    pub output: Endpoint,
    /// What the later stage declares; `None` if it does not read the output.
    pub input: Option<Endpoint>,
}

/// One side of a [`Connection`]. The array that has an element for each vertex is left out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Endpoint {
    /// Its name by OpenGL 4.6, 7.3.1.1, which ends in `[0]` for an array; empty if it has none.
    pub name: String,
    /// Its type, or that of its elements.
    #[serde(rename = "type")]
    pub ty: GlType,
    /// 1 unless it is an array.
    pub array_size: u32,
}
