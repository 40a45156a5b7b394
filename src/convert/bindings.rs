//! Where a converted program's resources went: the content of `bindings.json`.

use crate::Stage;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The GL binding of each resource that a program uses. Each list is one of GL's binding spaces.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Bindings {
    /// The name to give `glSpecializeShader` for each stage.
    pub entry_points: BTreeMap<Stage, String>,
    /// The uniform block that the push constants became.
    pub push_constants: Option<PushConstants>,
    pub uniform_blocks: Vec<Binding>,
    pub storage_blocks: Vec<Binding>,
    /// Texture units: combined samplers, and each pair of a texture and a sampler.
    pub textures: Vec<Binding>,
    /// Image units.
    pub images: Vec<Binding>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PushConstants {
    /// A uniform buffer binding. Byte `n` of the buffer is byte `n` of the push constants.
    pub gl_binding: u32,
    /// The size that the buffer must have.
    #[serde(default)]
    pub size: u32,
}

/// A descriptor, or a run of array elements, and its first GL binding.
///
/// Element `element + i` is at `gl_binding + i`. With a `sampler`, that element paired with the
/// sampler's element `sampler.element + j` is at `gl_binding + i * sampler.count + j`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Binding {
    #[serde(default)]
    pub name: String,
    pub set: u32,
    pub binding: u32,
    #[serde(default)]
    pub element: u32,
    #[serde(default = "one")]
    pub count: u32,
    /// The separate sampler that a texture is paired with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sampler: Option<SamplerBinding>,
    pub gl_binding: u32,
    /// The stages that use it; none for an entry that was only pinned.
    #[serde(default)]
    pub stages: Vec<Stage>,
}

/// A sampler descriptor, or a run of array elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SamplerBinding {
    pub set: u32,
    pub binding: u32,
    #[serde(default)]
    pub element: u32,
    #[serde(default = "one")]
    pub count: u32,
    /// Whether the pair is used for depth comparisons.
    #[serde(default)]
    pub compares: bool,
}

/// One GL binding, and the array elements that belong there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slot {
    pub gl_binding: u32,
    pub element: u32,
    /// 0 where there is no sampler.
    pub sampler_element: u32,
}

impl Bindings {
    /// The uniform blocks, storage blocks, textures and images.
    pub fn lists(&self) -> [&[Binding]; 4] {
        [&self.uniform_blocks, &self.storage_blocks, &self.textures, &self.images]
    }
}

fn one() -> u32 {
    1
}

impl Binding {
    /// Pins the descriptor at `set` and `binding` to `gl_binding`.
    pub fn pin(set: u32, binding: u32, gl_binding: u32) -> Binding {
        Binding {
            name: String::new(),
            set,
            binding,
            element: 0,
            count: 1,
            sampler: None,
            gl_binding,
            stages: Vec::new(),
        }
    }

    /// What to bind at each of its GL bindings.
    pub fn slots(&self) -> impl Iterator<Item = Slot> + use<> {
        let (first, count) =
            self.sampler.map_or((0, 1), |sampler| (sampler.element, sampler.count));
        let element = self.element;
        self.gl_bindings().zip(0..=u32::MAX).map(move |(gl_binding, index)| Slot {
            gl_binding: gl_binding as u32,
            element: element.saturating_add(index / count),
            sampler_element: first.saturating_add(index % count),
        })
    }

    /// The GL bindings that it takes.
    pub fn gl_bindings(&self) -> std::ops::Range<u64> {
        let count =
            u64::from(self.count) * u64::from(self.sampler.map_or(1, |sampler| sampler.count));
        self.gl_binding.into()..count.saturating_add(self.gl_binding.into())
    }
}
