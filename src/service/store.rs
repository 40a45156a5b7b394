//! The uniform store: all that an application can change in a linked program.

use crate::query::{DefaultBlock, GlType};
use crate::{Program, ProgramInterface};
use std::ops::Range;

/// A moment in the life of one [`UniformStore`]. The default lies before its start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version(pub u64);

/// What a link leaves.
const FIRST: Version = Version(1);

/// The present values of a program's loose uniforms, its units, and its blocks' bindings.
/// [`Linked::uniforms`](super::Linked::uniforms) gives it.
///
/// Whoever keeps a copy also keeps the [`Version`] of that copy, so any number of contexts can follow
/// one program. Setting what is there already changes nothing.
///
/// ```
/// use glspv::service::{Linked, Version};
///
/// fn before_draw(linked: &Linked, buffer: &mut [u8], uploaded: &mut Version) {
///     let store = linked.uniforms();
///     let changes = store.changes_since(*uploaded);
///     buffer[changes.bytes.clone()].copy_from_slice(&store.bytes()[changes.bytes]);
///     if changes.sampler_units {
///         println!("the samplers now read units {:?}", store.sampler_units());
///     }
///     *uploaded = store.version();
/// }
/// ```
#[derive(Debug)]
pub struct UniformStore {
    pub(super) bytes: Vec<u8>,
    pub(super) sampler_units: Vec<u32>,
    pub(super) image_units: Vec<u32>,
    /// Those of uniform blocks, then those of storage blocks.
    bindings: Vec<u32>,
    uniform_block_count: usize,
    version: Version,
    /// For each loose uniform, where it starts and when it last changed.
    uniforms: Vec<(u32, Version)>,
    samplers_changed: Version,
    images_changed: Version,
    bindings_changed: Version,
}

/// What has changed in a [`UniformStore`] since some [`Version`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Changes {
    /// The part of [`UniformStore::bytes`] from the first changed uniform to the last; empty if none.
    pub bytes: Range<usize>,
    /// Whether a sampler has another unit.
    pub sampler_units: bool,
    /// Whether an image has another unit.
    pub image_units: bool,
    /// Whether a uniform or storage block has another binding.
    pub block_bindings: bool,
}

impl UniformStore {
    pub(super) fn new(program: &Program, block: &DefaultBlock) -> UniformStore {
        let blocks = program.uniform_blocks().iter().chain(program.storage_blocks());
        UniformStore {
            bytes: block.initial_bytes().to_vec(),
            sampler_units: block.sampler_units().to_vec(),
            image_units: block.image_units().to_vec(),
            bindings: blocks.map(|block| block.binding).collect(),
            uniform_block_count: program.uniform_blocks().len(),
            version: FIRST,
            uniforms: block.slots().iter().map(|slot| (slot.offset, FIRST)).collect(),
            samplers_changed: FIRST,
            images_changed: FIRST,
            bindings_changed: FIRST,
        }
    }

    /// The default uniform block, laid out as [`DefaultBlock`] says.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The texture unit of each sampler, by its index in the [`DefaultBlock`].
    pub fn sampler_units(&self) -> &[u32] {
        &self.sampler_units
    }

    /// The image unit of each image, likewise.
    pub fn image_units(&self) -> &[u32] {
        &self.image_units
    }

    /// The binding of each uniform block or of each storage block, by its index. No other interface
    /// has bindings that change, so it is empty for those.
    pub fn block_bindings(&self, interface: ProgramInterface) -> &[u32] {
        &self.bindings[self.blocks(interface)]
    }

    fn blocks(&self, interface: ProgramInterface) -> Range<usize> {
        match interface {
            ProgramInterface::UniformBlock => 0..self.uniform_block_count,
            ProgramInterface::ShaderStorageBlock => self.uniform_block_count..self.bindings.len(),
            _ => 0..0,
        }
    }

    /// The present moment. It grows with each call that changes something.
    pub fn version(&self) -> Version {
        self.version
    }

    /// What has changed after `version`. If nothing has, this takes constant time.
    pub fn changes_since(&self, version: Version) -> Changes {
        let start =
            |index: usize| self.uniforms.get(index).map_or(self.bytes.len(), |it| it.0 as usize);
        let mut ranges = (self.uniforms_changed_since(version))
            .map(|index| start(index as usize)..start(index as usize + 1))
            .filter(|range| !range.is_empty());
        let first = ranges.next().unwrap_or_default();
        Changes {
            bytes: first.start..ranges.next_back().map_or(first.end, |last| last.end),
            sampler_units: self.samplers_changed > version,
            image_units: self.images_changed > version,
            block_bindings: self.bindings_changed > version,
        }
    }

    /// The index of each loose uniform whose value or unit has changed after `version`.
    pub fn uniforms_changed_since(&self, version: Version) -> impl DoubleEndedIterator<Item = u32> {
        let count = if self.version > version { self.uniforms.len() as u32 } else { 0 };
        (0..count).filter(move |&index| self.uniforms[index as usize].1 > version)
    }

    #[inline]
    pub(super) fn note_change(&mut self, index: u32, ty: GlType) {
        self.version.0 += 1;
        self.uniforms[index as usize].1 = self.version;
        match ty {
            GlType::Sampler(_) => self.samplers_changed = self.version,
            GlType::Image(_) => self.images_changed = self.version,
            _ => {}
        }
    }

    pub(super) fn bind_block(&mut self, interface: ProgramInterface, index: u32, binding: u32) {
        let at = self.blocks(interface).start + index as usize;
        if std::mem::replace(&mut self.bindings[at], binding) != binding {
            self.version.0 += 1;
            self.bindings_changed = self.version;
        }
    }
}
