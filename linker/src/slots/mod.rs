//! The tables that go with code that is lowered to slots.
//!
//! | Pass | Its table |
//! |---|---|
//! | `BLOCKS_TO_OFFSETS` | [`Program::uniform_blocks`] and [`Program::storage_blocks`] |
//! | `UNIFORMS_TO_OFFSETS`, `SAMPLERS_TO_INDICES` | [`Program::default_block`] |
//! | `COUNTERS_TO_OFFSETS` | [`Program::counter_buffers`] |
//! | `SHARED_TO_OFFSETS`, `PRIVATE_TO_OFFSETS` | [`StageTables::shared`] and [`StageTables::private`] |
//! | `VARYINGS_TO_LOCATIONS` | [`StageTables::inputs`], [`StageTables::outputs`], [`StageTables::captures`] and [`StageTables::facts`] |
//!
//! A stage's tables are read from its code, so ask for them after the last pass.

mod capture;
mod facts;
mod memory;
mod pieces;
mod text;
mod varyings;

pub use capture::{Capture, captures};
pub use facts::StageFacts;
pub use memory::{MemoryTable, PlacedVariable};
pub(crate) use pieces::{Piece, pieces};
pub use varyings::{VaryingSlot, VaryingTable};

use crate::diagnostic::Fault;
use crate::ir::{Executable, Mode};
use crate::query::Program;

/// What a back end needs to know of one stage besides its instructions. It displays as comments in
/// the IR's text.
///
/// ```
/// # use glspv_linker as glspv;
/// use glspv::slots::{StageFacts, StageTables};
/// use glspv::{diagnostic::Fault, ir::Executable, query::Program};
///
/// fn can_test_depth_early(fragment: &Executable, program: &Program) -> Result<bool, Fault> {
///     let late = StageFacts::DISCARDS | StageFacts::WRITES_DEPTH | StageFacts::WRITES_MEMORY;
///     Ok(!StageTables::of(fragment, program)?.facts.intersects(late))
/// }
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StageTables {
    /// Its inputs and system values.
    pub inputs: VaryingTable,
    /// Its outputs.
    pub outputs: VaryingTable,
    /// What transform feedback takes from its outputs, by buffer and offset.
    pub captures: Vec<Capture>,
    /// The memory of each work group.
    pub shared: MemoryTable,
    /// The memory of each invocation.
    pub private: MemoryTable,
    /// What its code does that fixed-function state depends on.
    pub facts: StageFacts,
}

impl StageTables {
    /// The tables of `executable`, a stage of `program`, as its code is now.
    pub fn of(executable: &Executable, program: &Program) -> Result<StageTables, Fault> {
        let read = || {
            let captures = captures(executable, program)?;
            let [inputs, outputs] = VaryingTable::of(executable, &captures)?;
            Ok(StageTables {
                facts: StageFacts::of(executable, &outputs),
                inputs,
                outputs,
                captures,
                shared: MemoryTable::of(executable, Mode::Shared),
                private: MemoryTable::of(executable, Mode::Private),
            })
        };
        read().map_err(|fault: Fault| fault.in_stage(executable.entry.stage))
    }
}
