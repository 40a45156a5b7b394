//! All that is needed to make and fill a pipeline layout: the content of `layout.json`.

use super::PushConstant;
use crate::query::{CaptureBuffer, DefaultBlock, GlType};
use crate::{Program, Stages};
use serde::{Deserialize, Serialize, Serializer};

/// What a program's Vulkan modules need of the device, the pipeline and each draw.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Layout {
    /// The version of this format: [`Layout::VERSION`].
    pub version: u32,
    /// The stages that have a module.
    #[serde(serialize_with = "stage_names")]
    pub stages: Stages,
    /// What the device must have, and have enabled.
    pub needs: Features,
    /// Every descriptor, by set and binding.
    pub descriptors: Vec<Descriptor>,
    /// The buffer of the loose uniforms, unless none of them holds numbers.
    pub default_block: Option<DefaultBlockLayout>,
    /// The push constants, unless no stage reads any.
    pub push_constants: Option<PushConstantRange>,
    /// The vertex attributes that the code reads, by location.
    pub attributes: Vec<Attribute>,
    /// The transform feedback buffers, whose bindings are GL's.
    pub capture_buffers: Vec<CaptureBinding>,
    /// If glspv made the control stage, the size of the patches that it passes on.
    pub patch_vertices: Option<u32>,
}

/// What a device must have. All names are those of the Vulkan specification, and each list is sorted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Features {
    /// The oldest Vulkan that takes the modules, as major and minor version.
    pub api_version: (u8, u8),
    /// Members of the `VkPhysicalDevice*Features` structs, such as `geometryShader`.
    pub features: Vec<&'static str>,
    /// Device extensions. Some are part of a later Vulkan than `api_version`.
    pub extensions: Vec<&'static str>,
    /// The `VkSubgroupFeatureFlagBits` that `supportedOperations` must hold.
    pub subgroup_operations: Vec<&'static str>,
}

/// The kind of GL resource that a descriptor stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Resource {
    /// The buffer of the loose uniforms.
    DefaultBlock,
    /// A uniform block, or an array of them.
    UniformBlock,
    /// A storage block, or an array of them.
    StorageBlock,
    /// An atomic counter buffer.
    CounterBuffer,
    /// A sampler uniform, or an array of them.
    Sampler,
    /// An image uniform, or an array of them.
    Image,
}

impl Resource {
    /// Every kind, indexed by its discriminant.
    pub const ALL: [Resource; 6] = {
        use Resource::*;
        [DefaultBlock, UniformBlock, StorageBlock, CounterBuffer, Sampler, Image]
    };
}

/// A `VkDescriptorType`. Its discriminant is Vulkan's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[non_exhaustive]
pub enum DescriptorType {
    /// A texture with its sampler.
    CombinedImageSampler = 1,
    /// A texture that the module declares without a sampler.
    SampledImage = 2,
    /// An image.
    StorageImage = 3,
    /// A buffer texture.
    UniformTexelBuffer = 4,
    /// A buffer image.
    StorageTexelBuffer = 5,
    /// A uniform block, or the default block.
    UniformBuffer = 6,
    /// A storage block, or a counter buffer.
    StorageBuffer = 7,
}

/// One `VkDescriptorSetLayoutBinding`, and what belongs in it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Descriptor {
    /// The program's name for its first element; empty if that has none.
    pub name: String,
    /// What it is in GL.
    pub resource: Resource,
    /// Its descriptor set.
    pub set: u32,
    /// Its binding in that set.
    pub binding: u32,
    /// What it is in Vulkan.
    pub descriptor_type: DescriptorType,
    /// The GL type of a sampler or image, which says what target of its unit is meant.
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub ty: Option<GlType>,
    /// The stages that use it.
    #[serde(serialize_with = "stage_names")]
    pub stages: Stages,
    /// One for each array element, so as many as its `descriptorCount`.
    pub elements: Vec<DescriptorElement>,
}

/// What to write to one array element of a [`Descriptor`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct DescriptorElement {
    /// Its resource index in the program: that of a block, a counter buffer or a uniform.
    pub index: u32,
    /// The binding point or unit that it has after the link.
    pub gl_binding: u32,
    /// The location at which `glUniform1i` gives a sampler or image another unit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<u32>,
}

/// The uniform buffer that holds the loose uniforms, as [`DefaultBlock`] lays it out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct DefaultBlockLayout {
    /// Its size in bytes.
    pub size: u32,
    /// The uniforms that hold numbers, by location.
    pub members: Vec<DefaultBlockMember>,
    /// Its first words after the link. The rest are 0.
    pub initial_words: Vec<u32>,
}

/// A loose uniform in the default block. A `bool` is a 32-bit 0 or 1, and matrices are column-major.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct DefaultBlockMember {
    /// The program's name for it.
    pub name: String,
    /// Its type, or that of its elements.
    #[serde(rename = "type")]
    pub ty: GlType,
    /// The location of its first element.
    pub location: u32,
    /// 1 unless it is an array.
    pub array_size: u32,
    /// Bytes from the start of the block.
    pub offset: u32,
    /// Bytes from one location to the next.
    pub array_stride: u32,
    /// Bytes between columns; 0 unless it is a matrix.
    pub matrix_stride: u32,
}

/// A `VkPushConstantRange`, to fill with [`DrawState::push_constants`](super::DrawState::push_constants).
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PushConstantRange {
    /// Its first byte.
    pub offset: u32,
    /// Its size in bytes, which is the same for every program.
    pub size: u32,
    /// The stages that read it.
    #[serde(serialize_with = "stage_names")]
    pub stages: Stages,
    /// The members that they read, by offset.
    pub members: Vec<PushConstant>,
}

/// One of GL's vertex attributes: a scalar or vector, or a column or element of a larger input. A
/// `dvec3` or `dvec4` has two of these.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Attribute {
    /// The name of its variable.
    pub name: String,
    /// Its type.
    #[serde(rename = "type")]
    pub ty: GlType,
    /// The index that `glVertexAttribPointer` takes.
    pub gl_location: u32,
    /// The location of its `VkVertexInputAttributeDescription`.
    pub location: u32,
    /// Its first component. Attributes that share a location share that description.
    pub component: u8,
    /// Bytes from the start of GL's attribute: 16 for the second half of a `dvec3` or `dvec4`, or else 0.
    pub offset: u32,
    /// 0 if GL's attribute pointer decides the format. For 64-bit numbers the shader takes their bits:
    /// fetch 2 words as `R32G32_UINT`, or 4 as `R32G32B32A32_UINT`.
    pub words: u8,
}

/// A transform feedback buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CaptureBinding {
    /// Its binding, in GL and for `vkCmdBindTransformFeedbackBuffersEXT`.
    pub binding: u32,
    /// Bytes from one vertex to the next.
    pub stride: u32,
    /// The vertex stream that it captures.
    pub stream: u32,
}

fn stage_names<S: Serializer>(stages: &Stages, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(stages.iter())
}

impl Layout {
    /// The version of the format. Keys may be added within one.
    pub const VERSION: u32 = 1;

    /// The layout before any stage has added to it.
    pub(super) fn new(capture_buffers: &[CaptureBuffer]) -> Layout {
        let buffers = capture_buffers.iter().map(|buffer| CaptureBinding {
            binding: buffer.binding,
            stride: buffer.stride,
            stream: buffer.stream,
        });
        Layout {
            version: Layout::VERSION,
            stages: Stages::default(),
            needs: Features {
                api_version: (1, 1),
                features: Vec::new(),
                extensions: Vec::new(),
                subgroup_operations: Vec::new(),
            },
            descriptors: Vec::new(),
            default_block: None,
            push_constants: None,
            attributes: Vec::new(),
            capture_buffers: buffers.collect(),
            patch_vertices: None,
        }
    }
}

impl DefaultBlockLayout {
    pub(super) fn of(program: &Program, block: &DefaultBlock) -> Option<DefaultBlockLayout> {
        let uniforms = program.uniforms().iter().zip(block.slots());
        let members = uniforms.filter(|(uniform, _)| uniform.ty.shape().is_some());
        let members = members.map(|(uniform, slot)| DefaultBlockMember {
            name: program[uniform.name].to_owned(),
            ty: uniform.ty,
            location: uniform.location().unwrap_or(0),
            array_size: uniform.array_size,
            offset: slot.offset,
            array_stride: slot.array_stride,
            matrix_stride: slot.matrix_stride,
        });
        let (words, _) = block.initial_bytes().as_chunks();
        let end = words.iter().rposition(|word| *word != [0; 4]).map_or(0, |last| last + 1);
        (block.size() > 0).then(|| DefaultBlockLayout {
            size: block.size(),
            members: members.collect(),
            initial_words: words[..end].iter().copied().map(u32::from_ne_bytes).collect(),
        })
    }
}
