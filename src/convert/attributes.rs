//! Vertex attributes that are arrays, matrices or structs with a `dvec3` or `dvec4`.
//!
//! Such a vector takes two locations in Vulkan, and one attribute in GL. So that each keeps its
//! number, it becomes an input of its own, and the whole becomes a private copy of those.

use crate::{Fault, Stage, dialect};
use glspv_linker::ir::*;
use glspv_linker::passes::varyings::locations;

pub(super) fn keep_numbers(executable: &mut Executable) -> Result<(), Fault> {
    if executable.entry.stage != Stage::Vertex {
        return Ok(());
    }
    let is_copied = |types: &Types, ty: Type| {
        ty.shape().is_none_or(|shape| shape.is_matrix()) && has_wide_vector(types, ty)
    };
    dialect::copy_inputs(executable, is_copied, &|builder, data| {
        let count = locations(&builder.declarations.types, data.ty);
        Ok((dialect::load_new_input(builder, data)?, count))
    })
}

fn has_wide_vector(types: &Types, ty: Type) -> bool {
    let inner = types.without_arrays(ty).0;
    match inner.shape() {
        Some(shape) => shape.locations_per_column() > 1,
        None => types.facts(inner).contains.contains(Contains::BITS_64),
    }
}
