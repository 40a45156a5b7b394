//! A linked program.

use super::*;
use crate::diagnostic::{Diagnostics, Fault};
use crate::ir::{Names, ShaderIdentity};
use crate::{PerStage, Stages};
use std::ops::Range;

/// A linked program: its active resources and stage state. It never changes, and borrows nothing.
///
/// Each list is in resource-index order. [`Program::property`] answers the same in GL's terms.
/// Two programs are equal if they give the same answer to every query of GL's.
///
/// ```
/// # use glspv_linker as glspv;
/// use glspv::query::{Program, ProgramInterface};
///
/// fn describe(program: &Program) {
///     for block in program.uniform_blocks() {
///         println!("{}: binding {}", block.name.display(program), block.binding);
///         for member in block.members(program) {
///             println!("{:5}  {} {}", member.offset, member.ty.glsl(), member.name);
///         }
///     }
///     println!("tint: {:?}", program.location(ProgramInterface::Uniform, "tint"));
/// }
/// ```
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub(crate) stages: Stages,
    pub(crate) separable: bool,
    pub(crate) sources: PerStage<ShaderIdentity>,
    pub(crate) warnings: Diagnostics,
    pub(crate) state: StageState,
    pub(crate) names: Names,
    pub(crate) uniforms: Vec<Uniform>,
    pub(crate) uniform_blocks: Vec<Buffer>,
    pub(crate) buffer_variables: Vec<BufferVariable>,
    pub(crate) storage_blocks: Vec<Buffer>,
    pub(crate) counter_buffers: Vec<Buffer>,
    /// The inputs, then the outputs.
    pub(crate) varyings: Vec<Varying>,
    pub(crate) input_count: usize,
    pub(crate) captured_varyings: Vec<CapturedVarying>,
    pub(crate) capture_buffers: Vec<CaptureBuffer>,
    pub(crate) initializers: Vec<u32>,
    /// For each location, one more than the index of its uniform, or 0.
    pub(crate) locations: Vec<u32>,
    /// The locations that unused uniforms declare, sorted and disjoint.
    pub(crate) unused_locations: Vec<Range<u32>>,
    pub(crate) slot_map: SlotMap,
    pub(crate) index: name_index::NameIndex,
}

impl Program {
    /// The stages that it has.
    pub fn stages(&self) -> Stages {
        self.stages
    }

    /// Whether the shader with this `entry` point is one of those that it was linked from.
    pub fn was_linked_from(&self, entry: &crate::ir::EntryPoint) -> bool {
        self.stages.contains(entry.stage)
            && self.sources[entry.stage].fingerprint == entry.source.fingerprint
    }

    /// What may not work as it was meant, or not on every driver. They display as the info log.
    pub fn warnings(&self) -> &Diagnostics {
        &self.warnings
    }

    /// Adds `fault` to the [warnings](Self::warnings).
    #[cold]
    pub fn warn(&mut self, fault: Fault) {
        self.warnings.push(fault.into_warning());
    }

    /// Whether it was linked with `PROGRAM_SEPARABLE`.
    pub fn is_separable(&self) -> bool {
        self.separable
    }

    /// What its stages' execution modes declare.
    pub fn state(&self) -> &StageState {
        &self.state
    }

    /// Loose uniforms by location, then members of uniform blocks, then atomic counters.
    pub fn uniforms(&self) -> &[Uniform] {
        &self.uniforms
    }

    /// The uniform blocks; an array has one for each element.
    pub fn uniform_blocks(&self) -> &[Buffer] {
        &self.uniform_blocks
    }

    /// The members of storage blocks.
    pub fn buffer_variables(&self) -> &[BufferVariable] {
        &self.buffer_variables
    }

    /// The storage blocks; an array has one for each element.
    pub fn storage_blocks(&self) -> &[Buffer] {
        &self.storage_blocks
    }

    /// The atomic counter buffers, by binding.
    pub fn counter_buffers(&self) -> &[Buffer] {
        &self.counter_buffers
    }

    /// The inputs of the first stage.
    pub fn inputs(&self) -> &[Varying] {
        &self.varyings[..self.input_count]
    }

    /// The outputs of the last stage.
    pub fn outputs(&self) -> &[Varying] {
        &self.varyings[self.input_count..]
    }

    /// The outputs that transform feedback captures, by buffer and offset.
    pub fn captured_varyings(&self) -> &[CapturedVarying] {
        &self.captured_varyings
    }

    /// The transform feedback buffers, by binding.
    pub fn capture_buffers(&self) -> &[CaptureBuffer] {
        &self.capture_buffers
    }

    /// The index of the uniform at `location`, and which of its elements is there.
    pub fn uniform_at(&self, location: u32) -> Option<(u32, u32)> {
        let index = self.locations.get(location as usize)?.checked_sub(1)?;
        Some((index, location - self.uniforms[index as usize].location()?))
    }

    /// Whether only an unused uniform declares `location`, so that setting it does nothing and is
    /// no error (OpenGL 4.6, 7.6.1).
    pub fn ignores_location(&self, location: u32) -> bool {
        let unused = &self.unused_locations;
        let next = unused.get(unused.partition_point(|range| range.end <= location));
        next.is_some_and(|range| range.contains(&location)) && self.uniform_at(location).is_none()
    }

    /// One more than the highest location that has a uniform or is
    /// [ignored](Program::ignores_location).
    pub fn location_count(&self) -> u32 {
        self.unused_locations.last().map_or(0, |last| last.end).max(self.locations.len() as u32)
    }

    /// The initial value of a loose uniform that declares one.
    ///
    /// Elements follow one another without padding, and matrices go column by column. A 64-bit
    /// component takes two words, low word first; any other takes one. A `bool` is 0 or 1.
    pub fn initializer(&self, uniform: &Uniform) -> Option<&[u32]> {
        match uniform.storage {
            UniformStorage::Loose { initializer, .. } if initializer.len > 0 => {
                self.initializers.get(initializer.range())
            }
            _ => None,
        }
    }
}

impl std::ops::Index<ResourceName> for Program {
    type Output = str;

    /// The text of one of this program's names; empty for a resource that has none.
    #[inline]
    fn index(&self, name: ResourceName) -> &str {
        &self.names[name.0]
    }
}

impl PartialEq for Program {
    fn eq(&self, other: &Program) -> bool {
        (self.stages, self.separable, self.state) == (other.stages, other.separable, other.state)
            && self.names.0 == other.names.0
            && self.uniforms == other.uniforms
            && self.uniform_blocks == other.uniform_blocks
            && self.buffer_variables == other.buffer_variables
            && self.storage_blocks == other.storage_blocks
            && self.counter_buffers == other.counter_buffers
            && self.inputs() == other.inputs()
            && self.outputs() == other.outputs()
            && self.captured_varyings == other.captured_varyings
            && self.capture_buffers == other.capture_buffers
            && self.unused_locations == other.unused_locations
            && self.initializers == other.initializers
    }
}

impl Eq for Program {}
