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
    /// Uniform buffer bindings.
    pub uniform_blocks: Vec<Binding>,
    /// Storage buffer bindings.
    pub storage_blocks: Vec<Binding>,
    /// Texture units: combined samplers, and each pair of a texture and a sampler.
    pub textures: Vec<Binding>,
    /// Image units.
    pub images: Vec<Binding>,
    /// The members of the blocks that became arrays of words, which GL can no longer tell.
    pub flat_blocks: Vec<FlatBlock>,
    /// The GL state that the application must set for this program.
    pub application: ApplicationState,
}

/// What Vulkan does by itself for a program, and GL only on request.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ApplicationState {
    /// Enable this many `CLIP_DISTANCEi`, from 0.
    pub clip_distances: u32,
    /// Enable `PROGRAM_POINT_SIZE`.
    pub program_point_size: bool,
    /// The vertex stage reads `BaseVertex`, which in GL is 0 in a draw without indices. So draw with
    /// indices, or from vertex 0.
    pub reads_base_vertex: bool,
}

/// One declaration of a block that became an array of words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct FlatBlock {
    /// The name of the block's type.
    pub name: String,
    /// The binding space that `gl_binding` is in.
    pub kind: BufferKind,
    /// Its binding, or that of its first element.
    pub gl_binding: u32,
    /// Its scalars, vectors and matrices. An array stands for its first element.
    pub members: Vec<FlatMember>,
}

/// The kind of buffer that backs a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum BufferKind {
    /// A uniform buffer, which is also what push constants become.
    UniformBlock,
    /// A shader storage buffer.
    StorageBlock,
}

/// A scalar, vector or matrix in a [`FlatBlock`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct FlatMember {
    /// Its path, such as `lights[0].color`; empty if the module does not name all of that.
    pub name: String,
    /// Its GLSL type.
    #[serde(rename = "type")]
    pub ty: String,
    /// Bytes from the start of the block.
    pub offset: u32,
    /// The length of each array around it, outermost first; 0 for a runtime array.
    pub array_sizes: Vec<u32>,
    /// The stride of each of those arrays.
    pub array_strides: Vec<u32>,
    /// Bytes between a matrix's columns, or its rows; otherwise 0.
    pub matrix_stride: u32,
    /// Whether it is a matrix that is stored row by row.
    pub is_row_major: bool,
}

/// The uniform buffer that stands in for push constants.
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
    /// The variable's name, or else its block's.
    #[serde(default)]
    pub name: String,
    /// The descriptor set.
    pub set: u32,
    /// The binding in that set.
    pub binding: u32,
    /// The first array element.
    #[serde(default)]
    pub element: u32,
    /// How many array elements.
    #[serde(default = "one")]
    pub count: u32,
    /// The separate sampler that a texture is paired with.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sampler: Option<SamplerBinding>,
    /// The GLSL type, such as `samplerCube`, where samplers of several types alias the descriptor.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sampler_type: Option<String>,
    /// The first binding point or unit.
    pub gl_binding: u32,
    /// The stages that use it; none for an entry that was only pinned.
    #[serde(default)]
    pub stages: Vec<Stage>,
}

/// A sampler descriptor, or a run of array elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SamplerBinding {
    /// The descriptor set.
    pub set: u32,
    /// The binding in that set.
    pub binding: u32,
    /// The first array element.
    #[serde(default)]
    pub element: u32,
    /// How many array elements.
    #[serde(default = "one")]
    pub count: u32,
    /// Whether the pair is used for depth comparisons.
    #[serde(default)]
    pub compares: bool,
}

/// One GL binding, and the array elements that belong there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BoundElement {
    /// The binding point or unit.
    pub gl_binding: u32,
    /// The descriptor's array element.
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
            sampler_type: None,
            gl_binding,
            stages: Vec::new(),
        }
    }

    /// What to bind at each of its GL bindings.
    pub fn slots(&self) -> impl Iterator<Item = BoundElement> + use<> {
        let (first, count) =
            self.sampler.map_or((0, 1), |sampler| (sampler.element, sampler.count));
        let element = self.element;
        self.gl_bindings().zip(0..=u32::MAX).map(move |(gl_binding, index)| BoundElement {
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
