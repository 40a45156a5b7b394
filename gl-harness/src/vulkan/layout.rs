//! The part of `layout.json` that a pipeline is made from. A key that is left out is empty.

use crate::BufferKind;
use ash::vk;
use glspv_linker::Stage;
use serde::Deserialize;

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Layout {
    pub needs: Needs,
    pub descriptors: Vec<Descriptor>,
    pub push_constants: Option<PushConstants>,
    pub attributes: Vec<Attribute>,
    pub capture_buffers: Vec<CaptureBuffer>,
    pub patch_vertices: Option<u32>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct Needs {
    pub features: Vec<String>,
    pub extensions: Vec<String>,
}

#[derive(Debug, Deserialize)]
pub(super) struct Descriptor {
    pub resource: Resource,
    pub set: u32,
    pub binding: u32,
    pub descriptor_type: DescriptorType,
    pub stages: Vec<Stage>,
    pub elements: Vec<Element>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Resource {
    DefaultBlock,
    UniformBlock,
    StorageBlock,
    CounterBuffer,
    Sampler,
    Image,
}

impl Resource {
    pub fn buffer_kind(self) -> Option<BufferKind> {
        match self {
            Resource::UniformBlock => Some(BufferKind::Uniform),
            Resource::StorageBlock => Some(BufferKind::Storage),
            Resource::CounterBuffer => Some(BufferKind::Counter),
            _ => None,
        }
    }
}

/// In the order of Vulkan's enum.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub(super) enum DescriptorType {
    Sampler,
    CombinedImageSampler,
    SampledImage,
    StorageImage,
    UniformTexelBuffer,
    StorageTexelBuffer,
    UniformBuffer,
    StorageBuffer,
}

impl From<DescriptorType> for vk::DescriptorType {
    fn from(ty: DescriptorType) -> Self {
        vk::DescriptorType::from_raw(ty as i32)
    }
}

#[derive(Debug, Deserialize)]
pub(super) struct Element {
    pub gl_binding: u32,
    pub location: Option<u32>,
}

#[derive(Debug, Deserialize)]
pub(super) struct PushConstants {
    pub offset: u32,
    pub size: u32,
    pub stages: Vec<Stage>,
}

#[derive(Debug, Deserialize)]
pub(super) struct Attribute {
    pub gl_location: u32,
    pub location: u32,
    pub offset: u32,
    pub words: u8,
}

#[derive(Debug, Deserialize)]
pub(super) struct CaptureBuffer {
    pub binding: u32,
}

/// Vulkan's bits are in pipeline order.
pub(super) fn stage_flags(stages: &[Stage]) -> vk::ShaderStageFlags {
    vk::ShaderStageFlags::from_raw(stages.iter().map(|&stage| 1 << stage as u32).sum())
}
