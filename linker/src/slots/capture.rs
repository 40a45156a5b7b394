//! Transform feedback as a table from outputs to buffers (OpenGL 4.6, 11.1.2.1).

use super::pieces::each_piece;
use crate::diagnostic::Fault;
use crate::ir::{BuiltIn, Executable, Scalar, Unit, Variable, invalid};
use crate::link::{WalkCost, code_ports};
use crate::passes::check_is_stage_of;
use crate::query::{Direction, InterfaceSlot, Program};
use hashbrown::HashMap;

/// Some numbers of one output location, and where each vertex's go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Capture {
    /// The output variable.
    pub variable: Variable,
    /// Which built-in it is, if any.
    pub built_in: Option<BuiltIn>,
    /// The location; for a built-in its element, or 0 if it is no array.
    pub location: u32,
    /// The first 32-bit component.
    pub component: u8,
    /// The type of the numbers.
    pub scalar: Scalar,
    /// How many numbers there are. In the buffer they lie without gaps.
    pub count: u8,
    /// The transform feedback binding point.
    pub buffer: u32,
    /// Bytes from the start of a vertex's record.
    pub offset: u32,
    /// Bytes from one vertex's record to the next.
    pub stride: u32,
    /// The vertex stream.
    pub stream: u8,
}

/// What transform feedback captures of `executable`, a stage of `program`, by buffer and offset.
/// The locations are those that its variables have now. It needs no pass.
pub fn captures(executable: &Executable, program: &Program) -> Result<Vec<Capture>, Fault> {
    check_is_stage_of(executable, program)?;
    let linked = program.slot_map().interface(executable.entry.stage, Direction::Output);
    let is_captured = |slots: &&[InterfaceSlot]| slots.iter().any(|slot| slot.capture.is_some());
    let by_variable = linked.chunk_by(|a, b| a.variable == b.variable).filter(is_captured);
    let mut pending: HashMap<_, _> = by_variable.map(|slots| (slots[0].variable, slots)).collect();
    let changed = || invalid("a pass has removed a captured output, or changed its type");
    let (mut captures, mut cost) = (Vec::new(), WalkCost::default());
    for port in code_ports(&executable.interface()) {
        let Some(linked) = pending.remove(&port.variable()) else { continue };
        let slots = port.slots(&mut cost)?;
        let size = |slot: &InterfaceSlot| (slot.shape, slot.array_size);
        if !slots.iter().map(size).eq(linked.iter().map(size)) {
            return Err(changed());
        }
        for (slot, index) in
            slots.iter().zip(linked).filter_map(|(now, then)| Some((now, then.capture?)))
        {
            let varying = &program.captured_varyings()[index as usize];
            let buffer = &program.capture_buffers()[varying.buffer_index as usize];
            let mut offset = varying.offset;
            each_piece(slot, Unit::Locations, |piece| {
                captures.push(Capture {
                    variable: slot.variable,
                    built_in: slot.built_in,
                    location: piece.location,
                    component: piece.component as u8,
                    scalar: piece.shape.scalar,
                    count: piece.shape.rows,
                    buffer: buffer.binding,
                    offset,
                    stride: buffer.stride,
                    stream: slot.stream,
                });
                offset += piece.shape.bytes();
                Ok(())
            })?;
        }
    }
    captures.sort_by_key(|capture| (capture.buffer, capture.offset));
    if pending.is_empty() { Ok(captures) } else { Err(changed()) }
}
