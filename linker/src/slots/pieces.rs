//! Cutting inputs and outputs into pieces that each lie within one location.

use crate::ceiling;
use crate::diagnostic::Fault;
use crate::ir::{Shape, Unit, invalid};
use crate::link::column_components;
use crate::query::InterfaceSlot;
use smallvec::{SmallVec, smallvec};

/// A scalar or vector within one location.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece {
    pub location: u32,
    /// Its first 32-bit component in that location.
    pub component: u32,
    /// Which row of the whole vector it starts with.
    pub first: u8,
    pub shape: Shape,
}

/// The pieces of a scalar or vector that starts `component` words into location 0. Only one of three
/// or four 64-bit numbers has two.
pub(crate) fn pieces(
    shape: Shape,
    component: u32,
    unit: Unit,
) -> Result<SmallVec<[Piece; 2]>, Fault> {
    let words = if unit == Unit::Attributes { 8 } else { 4 };
    let whole =
        Piece { location: component / words, component: component % words, first: 0, shape };
    if whole.component + column_components(shape) <= words {
        return Ok(smallvec![whole]);
    }
    if component > 0 {
        return Err(invalid(format!("a `{shape}` cannot start at component {component}")));
    }
    let rows = |rows| Shape { rows, ..shape };
    let rest = Piece { location: 1, first: 2, shape: rows(shape.rows - 2), ..whole };
    Ok(smallvec![Piece { shape: rows(2), ..whole }, rest])
}

/// Visits the pieces of `slot` in order. The location of a built-in is its element.
pub(super) fn each_piece(
    slot: &InterfaceSlot,
    unit: Unit,
    mut visit: impl FnMut(Piece) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let columns = u64::from(slot.array_size) * u64::from(slot.shape.columns);
    ceiling::VARYING_LOCATIONS.check(columns.max(slot.locations.end.into()))?;
    let of_column = pieces(slot.shape.column(), slot.component.into(), unit)?;
    for column in 0..columns as u32 {
        let start = slot.locations.start + column * of_column.len() as u32;
        let moved = |piece: &Piece| Piece { location: start + piece.location, ..*piece };
        of_column.iter().map(moved).try_for_each(&mut visit)?;
    }
    Ok(())
}
