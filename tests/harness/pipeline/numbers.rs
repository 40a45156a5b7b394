//! Where GLSL puts each number of an input or output, worked out without glspv's layouts.

use crate::types::Type;
use glspv::ir::{Scalar, Shape};

/// One scalar of an input or output.
#[derive(Clone, Copy, Debug)]
pub struct Number {
    pub scalar: Scalar,
    pub location: u32,
    /// Its first 32-bit component in that location.
    pub component: u32,
    pub is_input: bool,
    /// Whether the stage reads it, or writes it if it is an output.
    pub is_used: bool,
    pub is_patch: bool,
    pub is_flat: bool,
    pub is_per_vertex: bool,
    /// The buffer and the offset that transform feedback writes it to.
    pub capture: Option<(u32, u32)>,
}

pub fn words(scalar: Scalar) -> u32 {
    scalar.bytes() / 4
}

/// The numbers of a `ty` in order, where `start` says what holds for the first (GLSL 4.60, 4.4.1).
/// A location holds `room` components. Code reads only the first number of each value.
pub(super) fn numbers(ty: &Type, start: Number, room: u32) -> Vec<Number> {
    let (mut numbers, mut location) = (Vec::new(), start.location);
    let mut offsets = Vec::new();
    if let Some((_, offset)) = start.capture {
        add_offsets(ty, offset, &mut offsets);
    }
    for (_, Shape { scalar, rows, columns }) in ty.values("") {
        for column in 0..columns {
            for row in 0..u32::from(rows) {
                let word = start.component + row * words(scalar);
                numbers.push(Number {
                    scalar,
                    location: location + word / room,
                    component: word % room,
                    is_used: !start.is_input || (column, row) == (0, 0),
                    capture: start.capture.map(|(buffer, _)| (buffer, offsets[numbers.len()])),
                    ..start
                });
            }
            location += (u32::from(rows) * words(scalar)).div_ceil(room);
        }
    }
    numbers
}

/// Adds the offset of each number of a `ty` that is captured from `offset` on, and gives its end.
/// Whatever holds a double starts and ends at a multiple of 8 (GLSL 4.60, 4.4.2.1).
fn add_offsets(ty: &Type, offset: u32, offsets: &mut Vec<u32>) -> u32 {
    let alignment = ty.values("").iter().map(|(_, shape)| shape.scalar.bytes()).max().unwrap();
    let start = offset.next_multiple_of(alignment);
    let end = match ty {
        Type::Basic(Shape { rows, columns, .. }) => (0..rows * columns).fold(start, |at, _| {
            offsets.push(at);
            at + alignment
        }),
        Type::Array(element, length) => {
            (0..*length).fold(start, |at, _| add_offsets(element, at, offsets))
        }
        Type::Struct(members) => members.iter().fold(start, |at, ty| add_offsets(ty, at, offsets)),
    };
    end.next_multiple_of(alignment)
}
