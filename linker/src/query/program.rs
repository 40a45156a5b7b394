//! A linked program.

use super::*;
use crate::diagnostic::Diagnostics;
use crate::ir::{Name, Names, ShaderIdentity, Variable};
use crate::{PerStage, Stage, Stages};

/// A linked program: its active resources and stage state. It never changes, and borrows nothing.
///
/// Each list is in resource-index order. [`Program::property`] answers the same in GL's terms.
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
    pub(crate) assignments: Vec<Assignment>,
    pub(crate) index: name_index::NameIndex,
}

/// What the linker gave one stage's block or loose uniform.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Assignment {
    pub stage: Stage,
    pub variable: Variable,
    /// Where the stage's module declares the variable.
    pub word_offset: u32,
    pub slot: Slot,
}

/// The place of a variable's first element among a program's resources.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    UniformBlock(u32),
    StorageBlock(u32),
    Location(u32),
}

impl Program {
    pub fn stages(&self) -> Stages {
        self.stages
    }

    /// What may not work as it was meant, or not on every driver. They display as the info log.
    pub fn warnings(&self) -> &Diagnostics {
        &self.warnings
    }

    pub fn is_separable(&self) -> bool {
        self.separable
    }

    pub fn state(&self) -> &StageState {
        &self.state
    }

    /// Loose uniforms by location, then members of uniform blocks, then atomic counters.
    pub fn uniforms(&self) -> &[Uniform] {
        &self.uniforms
    }

    pub fn uniform_blocks(&self) -> &[Buffer] {
        &self.uniform_blocks
    }

    pub fn buffer_variables(&self) -> &[BufferVariable] {
        &self.buffer_variables
    }

    pub fn storage_blocks(&self) -> &[Buffer] {
        &self.storage_blocks
    }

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

    pub fn captured_varyings(&self) -> &[CapturedVarying] {
        &self.captured_varyings
    }

    pub fn capture_buffers(&self) -> &[CaptureBuffer] {
        &self.capture_buffers
    }

    /// The block index or location of each stage's active blocks and loose uniforms.
    pub fn assignments(&self) -> &[Assignment] {
        &self.assignments
    }

    /// The index of the uniform at `location`, and which of its elements is there.
    pub fn uniform_at(&self, location: u32) -> Option<(u32, u32)> {
        let index = self.locations.get(location as usize)?.checked_sub(1)?;
        Some((index, location - self.uniforms[index as usize].location()?))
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

impl std::ops::Index<Name> for Program {
    type Output = str;

    /// The text of one of this program's names; empty for a resource that has none.
    #[inline]
    fn index(&self, name: Name) -> &str {
        &self.names[name]
    }
}
