//! The locations, units and components that a loose uniform takes.

use crate::ir::layout::{self, Path, Place};
use crate::ir::{Type, Types};
use crate::query::GlType;

/// What the leaves of a uniform add up to.
#[derive(Default)]
pub(super) struct Needs {
    pub locations: u64,
    pub samplers: u64,
    pub images: u64,
    pub components: u64,
    /// How many more components GL lets a driver count for its matrices (OpenGL 4.6, 7.6).
    pub matrix_padding: u64,
    pub has_foreign_type: bool,
}

impl Needs {
    pub fn of(types: &Types, ty: Type) -> Needs {
        let mut needs = Needs::default();
        layout::walk(types, Place::root(ty), &Path::anonymous(), &mut |leaf| {
            let count = u64::from(leaf.array_size());
            needs.locations += count;
            match GlType::of(leaf.kind) {
                Some(GlType::Numeric(shape)) => {
                    let words = count * u64::from(shape.scalar.bytes().div_ceil(4));
                    needs.components += words * u64::from(shape.components());
                    if shape.is_matrix() {
                        let padded = 4 * u32::from(shape.rows.min(shape.columns));
                        needs.matrix_padding += words * u64::from(padded - shape.components());
                    }
                }
                Some(GlType::Sampler(_)) => needs.samplers += count,
                Some(GlType::Image(_)) => needs.images += count,
                _ => needs.has_foreign_type = true,
            }
        });
        needs
    }
}
