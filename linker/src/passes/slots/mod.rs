//! Lowering to slots: each kind of variable becomes the offsets, indices or locations of a back end.
//!
//! Each pass needs one function without pointer parameters, as [`SIMPLIFY`](super::SIMPLIFY) leaves,
//! and none needs another. [`crate::slots`] has the tables that go with them.

mod accesses;
mod address;
mod counters;
mod memory;
mod shared_pointers;
mod uniforms;
mod varyings;

pub(super) use accesses::{is_compound, load_parts, store_parts};
pub(super) use uniforms::adopt_uniform_bases;

use super::Pass;

/// Turns each load of a loose uniform's numbers into one at an offset of the default block.
pub const UNIFORMS_TO_OFFSETS: Pass =
    Pass::new("uniforms to offsets", uniforms::to_offsets).with_uniform_bases();

/// Turns each sampler and each image into its index among those of the program.
pub const SAMPLERS_TO_INDICES: Pass =
    Pass::new("samplers to indices", uniforms::to_indices).with_uniform_bases();

/// Turns each atomic counter into the binding of its buffer and a byte offset.
pub const COUNTERS_TO_OFFSETS: Pass = Pass::new("counters to offsets", counters::to_offsets);

/// Lays out the shared variables in one memory, and gives each access a byte offset.
pub const SHARED_TO_OFFSETS: Pass = Pass::new("shared to offsets", memory::shared_to_offsets);

/// The same for private variables, and for the locals that are not SSA values.
pub const PRIVATE_TO_OFFSETS: Pass = Pass::new("private to offsets", memory::private_to_offsets);

/// Turns each access to an input, an output or a system value into a location and a component.
pub const VARYINGS_TO_LOCATIONS: Pass = Pass::new("varyings to locations", varyings::to_locations);

/// After [`LOWER`](super::LOWER), lowers every other kind of variable, so that no deref is left.
pub const TO_SLOTS: &[Pass] = &[
    UNIFORMS_TO_OFFSETS,
    SAMPLERS_TO_INDICES,
    COUNTERS_TO_OFFSETS,
    SHARED_TO_OFFSETS,
    PRIVATE_TO_OFFSETS,
    VARYINGS_TO_LOCATIONS,
];
