//! The slot map: where the link has put each variable of each stage.

use super::Program;
use crate::Stage;
use crate::ir::{BuiltIn, Qualifiers, Shape, Variable};
use std::ops::Range;

/// Where the link has put each variable of each stage. [`Program::slot_map`] gives it.
///
/// | To find | Read |
/// |---|---|
/// | A block's index, and from that its binding and offsets | [`SlotMap::assignments`] |
/// | A loose uniform's location, and from that a sampler's unit | [`SlotMap::assignments`] |
/// | A counter's buffer and offset | [`SlotMap::assignments`] |
/// | The locations and components of inputs and outputs | [`SlotMap::interface`] |
/// | The output that feeds an input | [`InterfaceSlot::source`] |
/// | Where transform feedback puts an output | [`InterfaceSlot::capture`] |
///
/// ```
/// # use glspv_linker as glspv;
/// use glspv::Stage;
/// use glspv::query::{Direction, Program};
///
/// fn print_varyings(program: &Program) {
///     let map = program.slot_map();
///     for input in map.interface(Stage::Fragment, Direction::Input) {
///         if let Some(output) = input.source.map(|index| &map.slots()[index as usize]) {
///             println!("{:?} come from the {} stage", input.locations, output.stage);
///         }
///     }
/// }
/// ```
#[derive(Clone, Debug, Default)]
pub struct SlotMap {
    pub(crate) assignments: Vec<Assignment>,
    pub(crate) slots: Vec<InterfaceSlot>,
}

/// What the linker made of one stage's block, loose uniform or atomic counter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Assignment {
    /// The stage that uses the variable.
    pub stage: Stage,
    /// The variable, among that stage's declarations.
    pub variable: Variable,
    /// Where the stage's module declares the variable.
    pub word_offset: u32,
    /// What it became.
    pub resource: AssignedResource,
}

/// The place of a variable's first element among a program's resources.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum AssignedResource {
    /// An index into [`Program::uniform_blocks`].
    UniformBlock(u32),
    /// An index into [`Program::storage_blocks`].
    StorageBlock(u32),
    /// The location of a loose uniform, for [`Program::uniform_at`].
    Location(u32),
    /// An index into [`Program::uniforms`].
    AtomicCounter(u32),
}

/// Which of a stage's two interfaces is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Direction {
    /// What it reads.
    Input,
    /// What it writes.
    Output,
}

/// A scalar, vector or matrix in a stage's inputs or outputs, or an array of them.
///
/// A struct has one for each of its members at any depth, in order of declaration. The array of an
/// interface that has an element for each vertex is left out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InterfaceSlot {
    /// The stage that declares it.
    pub stage: Stage,
    /// Whether it is an input or an output. An input that is passed through has a slot as both.
    pub direction: Direction,
    /// Its variable, among that stage's declarations.
    pub variable: Variable,
    /// Which element it is in, if the variable is an array of structs or blocks; otherwise 0.
    pub element: u32,
    /// Which member of the variable's outermost struct or block it is in.
    pub member: Option<u32>,
    /// Its type, or that of its elements.
    pub shape: Shape,
    /// 1 unless it is an array.
    pub array_size: u32,
    /// The locations that it takes; none for a built-in.
    pub locations: Range<u32>,
    /// Its first component in each of those.
    pub component: u8,
    /// The dual-source index of a fragment output; otherwise 0.
    pub index: u8,
    /// The vertex stream of a geometry output; otherwise 0.
    pub stream: u8,
    /// Which built-in it is, if any.
    pub built_in: Option<BuiltIn>,
    /// Its interpolation and other qualifiers, with those of its variable.
    pub qualifiers: Qualifiers,
    /// Whether there is one value for a whole patch.
    pub is_per_patch: bool,
    /// Whether the stage uses it.
    pub is_active: bool,
    /// For an active input that is not built in, the index in [`SlotMap::slots`] of the output of
    /// the stage before that feeds it.
    pub source: Option<u32>,
    /// For a captured output, its index in [`Program::captured_varyings`].
    pub capture: Option<u32>,
}

impl SlotMap {
    /// What became of each stage's active blocks, loose uniforms and atomic counters.
    pub fn assignments(&self) -> &[Assignment] {
        &self.assignments
    }

    /// The inputs and then the outputs of each stage, in pipeline order.
    ///
    /// System values such as `gl_VertexID` take no slot. Nor do unused built-ins, unless their
    /// stage has transform feedback.
    pub fn slots(&self) -> &[InterfaceSlot] {
        &self.slots
    }

    /// The part of [`SlotMap::slots`] that holds the inputs or the outputs of `stage`.
    pub fn interface(&self, stage: Stage, direction: Direction) -> &[InterfaceSlot] {
        let key = |slot: &InterfaceSlot| (slot.stage, slot.direction);
        let rest = &self.slots[self.slots.partition_point(|slot| key(slot) < (stage, direction))..];
        &rest[..rest.partition_point(|slot| key(slot) == (stage, direction))]
    }
}

impl Program {
    /// Where the link has put each variable of each stage, between the stages too.
    pub fn slot_map(&self) -> &SlotMap {
        &self.slot_map
    }

    /// Short for the [`SlotMap::assignments`] of its slot map.
    pub fn assignments(&self) -> &[Assignment] {
        self.slot_map.assignments()
    }
}
