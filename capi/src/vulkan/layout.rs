//! The content of layout.json, as numbers and names.

use super::GlspvVulkan;
use crate::boundary::{guard, put};
use crate::{GLboolean, GLenum, GLuint, GlspvBuffer};
use glspv::Stages;
use glspv::query::GlType;
use glspv::vulkan::{DefaultBlockMember, Layout, PushConstant};
use std::mem::MaybeUninit;

/// One entry for the whole: STAGES, API_VERSION, and PATCH_VERTICES if glspv made the control stage.
pub const GLSPV_LAYOUT_PROGRAM: GLenum = 0;
/// The descriptors: SET, BINDING, DESCRIPTOR_TYPE, COUNT, STAGES, RESOURCE, and a sampler's or image's
/// TYPE. glspvGetVulkanElement says what belongs in them.
pub const GLSPV_LAYOUT_DESCRIPTORS: GLenum = 1;
/// No entry, or one: SIZE. Its bytes are those of the program's default block.
pub const GLSPV_LAYOUT_DEFAULT_BLOCK: GLenum = 2;
/// No range, or one: OFFSET, SIZE and STAGES.
pub const GLSPV_LAYOUT_PUSH_CONSTANTS: GLenum = 3;
/// The vertex attributes: GL_LOCATION, LOCATION, COMPONENT, OFFSET, WORDS and TYPE.
pub const GLSPV_LAYOUT_ATTRIBUTES: GLenum = 4;
/// The transform feedback buffers: BINDING, STRIDE and STREAM.
pub const GLSPV_LAYOUT_CAPTURE_BUFFERS: GLenum = 5;
/// The device features that the code needs. They have only names.
pub const GLSPV_LAYOUT_FEATURES: GLenum = 6;
/// The device extensions, likewise.
pub const GLSPV_LAYOUT_EXTENSIONS: GLenum = 7;
/// The subgroup operations, likewise.
pub const GLSPV_LAYOUT_SUBGROUP_OPERATIONS: GLenum = 8;
/// The uniforms in the default block: TYPE, LOCATION, COUNT, OFFSET, STRIDE and MATRIX_STRIDE.
pub const GLSPV_LAYOUT_DEFAULT_BLOCK_MEMBERS: GLenum = 9;
/// The default block's first 32-bit words after the link: VALUE. The rest are 0.
pub const GLSPV_LAYOUT_INITIAL_WORDS: GLenum = 10;
/// The push constants that the code reads: TYPE, and OFFSET from the start of their range.
pub const GLSPV_LAYOUT_PUSH_CONSTANT_MEMBERS: GLenum = 11;

/// The keys of layout.json. A descriptor set.
pub const GLSPV_KEY_SET: GLenum = 0;
/// A binding in a set, or a transform feedback binding.
pub const GLSPV_KEY_BINDING: GLenum = 1;
/// A VkDescriptorType.
pub const GLSPV_KEY_DESCRIPTOR_TYPE: GLenum = 2;
/// The number of elements of a descriptor or uniform.
pub const GLSPV_KEY_COUNT: GLenum = 3;
/// VkShaderStageFlags.
pub const GLSPV_KEY_STAGES: GLenum = 4;
/// A GLSPV_RESOURCE_* value.
pub const GLSPV_KEY_RESOURCE: GLenum = 5;
/// GL's enum for a type.
pub const GLSPV_KEY_TYPE: GLenum = 6;
/// An offset in bytes.
pub const GLSPV_KEY_OFFSET: GLenum = 7;
/// A size in bytes.
pub const GLSPV_KEY_SIZE: GLenum = 8;
/// An attribute's index in GL.
pub const GLSPV_KEY_GL_LOCATION: GLenum = 9;
/// An attribute's location in Vulkan, or the location of a uniform.
pub const GLSPV_KEY_LOCATION: GLenum = 10;
/// An attribute's first component.
pub const GLSPV_KEY_COMPONENT: GLenum = 11;
/// The 32-bit words to fetch for a 64-bit attribute, or else 0.
pub const GLSPV_KEY_WORDS: GLenum = 12;
/// Bytes from one captured vertex, or element of a uniform, to the next.
pub const GLSPV_KEY_STRIDE: GLenum = 13;
/// A vertex stream.
pub const GLSPV_KEY_STREAM: GLenum = 14;
/// The oldest Vulkan that takes the modules, as VK_MAKE_API_VERSION packs it.
pub const GLSPV_KEY_API_VERSION: GLenum = 15;
/// The size of the patches that the control stage passes on.
pub const GLSPV_KEY_PATCH_VERTICES: GLenum = 16;
/// An element's resource index in the program.
pub const GLSPV_KEY_INDEX: GLenum = 17;
/// The binding point or unit that an element has after the link.
pub const GLSPV_KEY_GL_BINDING: GLenum = 18;
/// Bytes from one column of a matrix to the next.
pub const GLSPV_KEY_MATRIX_STRIDE: GLenum = 19;
/// The bits of a word.
pub const GLSPV_KEY_VALUE: GLenum = 20;

/// The text of layout.json.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetVulkanLayoutJson(
    vulkan: Option<&GlspvVulkan>,
) -> Option<Box<GlspvBuffer>> {
    let json = guard(|| serde_json::to_string_pretty(&vulkan?.0.layout).ok())?;
    Some(Box::new(GlspvBuffer::of_text(json)))
}

/// How many entries a GLSPV_LAYOUT_* list has.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetVulkanCount(vulkan: Option<&GlspvVulkan>, list: GLenum) -> GLuint {
    let Some(layout) = vulkan.map(|vulkan| &vulkan.0.layout) else { return 0 };
    let count = match list {
        GLSPV_LAYOUT_PROGRAM => 1,
        GLSPV_LAYOUT_DESCRIPTORS => layout.descriptors.len(),
        GLSPV_LAYOUT_DEFAULT_BLOCK => layout.default_block.is_some().into(),
        GLSPV_LAYOUT_PUSH_CONSTANTS => layout.push_constants.is_some().into(),
        GLSPV_LAYOUT_ATTRIBUTES => layout.attributes.len(),
        GLSPV_LAYOUT_CAPTURE_BUFFERS => layout.capture_buffers.len(),
        GLSPV_LAYOUT_DEFAULT_BLOCK_MEMBERS => uniforms(layout).len(),
        GLSPV_LAYOUT_INITIAL_WORDS => initial_words(layout).len(),
        GLSPV_LAYOUT_PUSH_CONSTANT_MEMBERS => push_constants(layout).len(),
        _ => needs(layout, list).len(),
    };
    count as GLuint
}

fn uniforms(layout: &Layout) -> &[DefaultBlockMember] {
    layout.default_block.as_ref().map_or(&[], |block| &block.members)
}

fn initial_words(layout: &Layout) -> &[u32] {
    layout.default_block.as_ref().map_or(&[], |block| &block.initial_words)
}

fn push_constants(layout: &Layout) -> &[PushConstant] {
    layout.push_constants.as_ref().map_or(&[], |range| &range.members)
}

fn needs(layout: &Layout, list: GLenum) -> &[&str] {
    match list {
        GLSPV_LAYOUT_FEATURES => &layout.needs.features,
        GLSPV_LAYOUT_EXTENSIONS => &layout.needs.extensions,
        GLSPV_LAYOUT_SUBGROUP_OPERATIONS => &layout.needs.subgroup_operations,
        _ => &[],
    }
}

/// The name of a descriptor, attribute, member, feature, extension or subgroup operation, or else null.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetVulkanName(
    vulkan: Option<&GlspvVulkan>,
    list: GLenum,
    index: GLuint,
) -> Option<Box<GlspvBuffer>> {
    let (layout, index) = (&vulkan?.0.layout, index as usize);
    let name: &str = match list {
        GLSPV_LAYOUT_DESCRIPTORS => &layout.descriptors.get(index)?.name,
        GLSPV_LAYOUT_ATTRIBUTES => &layout.attributes.get(index)?.name,
        GLSPV_LAYOUT_DEFAULT_BLOCK_MEMBERS => &uniforms(layout).get(index)?.name,
        GLSPV_LAYOUT_PUSH_CONSTANT_MEMBERS => push_constants(layout).get(index)?.name(),
        _ => needs(layout, list).get(index)?,
    };
    Some(Box::new(GlspvBuffer::of_text(name)))
}

/// Writes one GLSPV_KEY_* of an entry. False if there is no such entry, or it lacks the key.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetVulkanValue(
    vulkan: Option<&GlspvVulkan>,
    list: GLenum,
    index: GLuint,
    key: GLenum,
    value: Option<&mut MaybeUninit<GLuint>>,
) -> GLboolean {
    let exists = index < glspvGetVulkanCount(vulkan, list);
    let found =
        vulkan.filter(|_| exists).and_then(|it| value_of(&it.0.layout, list, index as usize, key));
    found.map(|found| put(value, found)).is_some().into()
}

/// Writes the INDEX, GL_BINDING or LOCATION of one array element of a descriptor. False if there is no
/// such element, or it lacks the key.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetVulkanElement(
    vulkan: Option<&GlspvVulkan>,
    descriptor: GLuint,
    element: GLuint,
    key: GLenum,
    value: Option<&mut MaybeUninit<GLuint>>,
) -> GLboolean {
    let found = vulkan.and_then(|vulkan| {
        let element =
            vulkan.0.layout.descriptors.get(descriptor as usize)?.elements.get(element as usize)?;
        match key {
            GLSPV_KEY_INDEX => Some(element.index),
            GLSPV_KEY_GL_BINDING => Some(element.gl_binding),
            GLSPV_KEY_LOCATION => element.location,
            _ => None,
        }
    });
    found.map(|found| put(value, found)).is_some().into()
}

/// Vulkan's bits are in pipeline order.
fn stage_flags(stages: Stages) -> GLuint {
    stages.iter().map(|stage| 1 << stage as u32).sum()
}

fn value_of(layout: &Layout, list: GLenum, index: usize, key: GLenum) -> Option<GLuint> {
    let (descriptor, attribute) = (layout.descriptors.get(index), layout.attributes.get(index));
    let (range, buffer) = (layout.push_constants.as_ref(), layout.capture_buffers.get(index));
    let (uniform, pushed) = (uniforms(layout).get(index), push_constants(layout).get(index));
    let (major, minor) = layout.needs.api_version;
    Some(match (list, key) {
        (GLSPV_LAYOUT_PROGRAM, GLSPV_KEY_STAGES) => stage_flags(layout.stages),
        (GLSPV_LAYOUT_PROGRAM, GLSPV_KEY_API_VERSION) => {
            u32::from(major) << 22 | u32::from(minor) << 12
        }
        (GLSPV_LAYOUT_PROGRAM, GLSPV_KEY_PATCH_VERTICES) => layout.patch_vertices?,
        (GLSPV_LAYOUT_DESCRIPTORS, GLSPV_KEY_SET) => descriptor?.set,
        (GLSPV_LAYOUT_DESCRIPTORS, GLSPV_KEY_BINDING) => descriptor?.binding,
        (GLSPV_LAYOUT_DESCRIPTORS, GLSPV_KEY_DESCRIPTOR_TYPE) => {
            descriptor?.descriptor_type as GLuint
        }
        (GLSPV_LAYOUT_DESCRIPTORS, GLSPV_KEY_COUNT) => descriptor?.elements.len() as GLuint,
        (GLSPV_LAYOUT_DESCRIPTORS, GLSPV_KEY_STAGES) => stage_flags(descriptor?.stages),
        (GLSPV_LAYOUT_DESCRIPTORS, GLSPV_KEY_RESOURCE) => descriptor?.resource as GLuint,
        (GLSPV_LAYOUT_DESCRIPTORS, GLSPV_KEY_TYPE) => descriptor?.ty?.gl_enum(),
        (GLSPV_LAYOUT_DEFAULT_BLOCK, GLSPV_KEY_SIZE) => layout.default_block.as_ref()?.size,
        (GLSPV_LAYOUT_PUSH_CONSTANTS, GLSPV_KEY_OFFSET) => range?.offset,
        (GLSPV_LAYOUT_PUSH_CONSTANTS, GLSPV_KEY_SIZE) => range?.size,
        (GLSPV_LAYOUT_PUSH_CONSTANTS, GLSPV_KEY_STAGES) => stage_flags(range?.stages),
        (GLSPV_LAYOUT_ATTRIBUTES, GLSPV_KEY_GL_LOCATION) => attribute?.gl_location,
        (GLSPV_LAYOUT_ATTRIBUTES, GLSPV_KEY_LOCATION) => attribute?.location,
        (GLSPV_LAYOUT_ATTRIBUTES, GLSPV_KEY_COMPONENT) => attribute?.component.into(),
        (GLSPV_LAYOUT_ATTRIBUTES, GLSPV_KEY_OFFSET) => attribute?.offset,
        (GLSPV_LAYOUT_ATTRIBUTES, GLSPV_KEY_WORDS) => attribute?.words.into(),
        (GLSPV_LAYOUT_ATTRIBUTES, GLSPV_KEY_TYPE) => attribute?.ty.gl_enum(),
        (GLSPV_LAYOUT_CAPTURE_BUFFERS, GLSPV_KEY_BINDING) => buffer?.binding,
        (GLSPV_LAYOUT_CAPTURE_BUFFERS, GLSPV_KEY_STRIDE) => buffer?.stride,
        (GLSPV_LAYOUT_CAPTURE_BUFFERS, GLSPV_KEY_STREAM) => buffer?.stream,
        (GLSPV_LAYOUT_DEFAULT_BLOCK_MEMBERS, GLSPV_KEY_TYPE) => uniform?.ty.gl_enum(),
        (GLSPV_LAYOUT_DEFAULT_BLOCK_MEMBERS, GLSPV_KEY_LOCATION) => uniform?.location,
        (GLSPV_LAYOUT_DEFAULT_BLOCK_MEMBERS, GLSPV_KEY_COUNT) => uniform?.array_size,
        (GLSPV_LAYOUT_DEFAULT_BLOCK_MEMBERS, GLSPV_KEY_OFFSET) => uniform?.offset,
        (GLSPV_LAYOUT_DEFAULT_BLOCK_MEMBERS, GLSPV_KEY_STRIDE) => uniform?.array_stride,
        (GLSPV_LAYOUT_DEFAULT_BLOCK_MEMBERS, GLSPV_KEY_MATRIX_STRIDE) => uniform?.matrix_stride,
        (GLSPV_LAYOUT_INITIAL_WORDS, GLSPV_KEY_VALUE) => *initial_words(layout).get(index)?,
        (GLSPV_LAYOUT_PUSH_CONSTANT_MEMBERS, GLSPV_KEY_TYPE) => {
            GlType::Numeric(pushed?.shape()).gl_enum()
        }
        (GLSPV_LAYOUT_PUSH_CONSTANT_MEMBERS, GLSPV_KEY_OFFSET) => pushed?.offset(),
        _ => return None,
    })
}
