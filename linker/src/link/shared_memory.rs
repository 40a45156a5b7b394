//! The size of a work group's shared variables, which have no layout of their own (OpenGL 4.6, 19.1).

use super::Global;
use crate::ir::{Interface, Mode, Packing, Unit};

/// The bytes that the active shared variables of `stage` would take as the members of a block.
pub(super) fn size(stage: &Interface<'_>) -> u32 {
    let shared = Global::all(stage)
        .filter(|global| global.data.mode == Mode::Shared && global.usage.is_active());
    let (mut packing, mut end) = (Packing::new(Unit::Bytes), 0);
    for global in shared {
        packing.append(global.types(), global.data.ty, &mut end);
    }
    end
}
