//! A linked program as Vulkan SPIR-V.

mod draw_state;
mod layout;

pub use draw_state::*;
pub use layout::*;

use crate::boundary::{destroy, guard};
use crate::buffer::made_or_explained;
use crate::{GLboolean, GLenum, GLuint, GlspvBuffer, GlspvLinked};
use glspv::vulkan::{Numbering, Pin, Resource, VulkanCode, VulkanOptions};
use std::mem::MaybeUninit;

/// The buffer of the loose uniforms.
pub const GLSPV_RESOURCE_DEFAULT_BLOCK: GLenum = 0;
/// A uniform block, or an array of them.
pub const GLSPV_RESOURCE_UNIFORM_BLOCK: GLenum = 1;
/// A storage block, or an array of them.
pub const GLSPV_RESOURCE_STORAGE_BLOCK: GLenum = 2;
/// An atomic counter buffer.
pub const GLSPV_RESOURCE_COUNTER_BUFFER: GLenum = 3;
/// A sampler uniform, or an array of them.
pub const GLSPV_RESOURCE_SAMPLER: GLenum = 4;
/// An image uniform, or an array of them.
pub const GLSPV_RESOURCE_IMAGE: GLenum = 5;

/// Where glspv's push constants start: a multiple of 16. 0 by default.
pub const GLSPV_VULKAN_PUSH_CONSTANT_OFFSET: GLenum = 0;
/// GL_PATCH_VERTICES, for the control stage that is made if a program lacks one. 3 by default.
pub const GLSPV_VULKAN_PATCH_VERTICES: GLenum = 1;
/// 0 for a separable program that another's tessellation or geometry stage follows. 1 by default.
pub const GLSPV_VULKAN_FEEDS_RASTERIZER: GLenum = 2;
/// 1 branches on each dynamic index into an array of samplers or images.
pub const GLSPV_VULKAN_CONSTANT_IMAGE_INDICES: GLenum = 3;
/// 1 makes each uniform or storage block a plain array of words.
pub const GLSPV_VULKAN_FLAT_BLOCKS: GLenum = 4;

/// How to write programs for Vulkan. While it is being changed, it belongs to one thread.
#[derive(Default)]
pub struct GlspvVulkanOptions(VulkanOptions);

/// A program's Vulkan modules and their layout. It never changes.
pub struct GlspvVulkan(VulkanCode);

/// The default options. Free them with glspvDestroyVulkanOptions.
#[unsafe(no_mangle)]
pub extern "C" fn glspvCreateVulkanOptions() -> Box<GlspvVulkanOptions> {
    Box::default()
}

/// Frees them. Null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn glspvDestroyVulkanOptions(options: Option<Box<GlspvVulkanOptions>>) {
    destroy(options);
}

fn change(
    options: Option<&mut GlspvVulkanOptions>,
    change: impl FnOnce(&mut VulkanOptions) -> Option<()>,
) -> GLboolean {
    guard(|| change(&mut options?.0)).is_some().into()
}

/// Sets a GLSPV_VULKAN_* option. False if there is no such option.
#[unsafe(no_mangle)]
pub extern "C" fn glspvSetVulkanOption(
    options: Option<&mut GlspvVulkanOptions>,
    option: GLenum,
    value: GLuint,
) -> GLboolean {
    change(options, |options| {
        match option {
            GLSPV_VULKAN_PUSH_CONSTANT_OFFSET => options.push_constant_offset = value,
            GLSPV_VULKAN_PATCH_VERTICES => options.patch_vertices = value,
            GLSPV_VULKAN_FEEDS_RASTERIZER => options.feeds_rasterizer = value != 0,
            GLSPV_VULKAN_CONSTANT_IMAGE_INDICES => options.constant_image_indices = value != 0,
            GLSPV_VULKAN_FLAT_BLOCKS => options.flat_blocks = value != 0,
            _ => return None,
        }
        Some(())
    })
}

/// Puts the descriptors of a GLSPV_RESOURCE_* in `set`: at the free bindings from `binding` on, or
/// with `byGlBinding` at `binding` plus their GL binding or unit. False if there is no such kind.
#[unsafe(no_mangle)]
pub extern "C" fn glspvSetVulkanNumbering(
    options: Option<&mut GlspvVulkanOptions>,
    resource: GLenum,
    set: GLuint,
    binding: GLuint,
    byGlBinding: GLboolean,
) -> GLboolean {
    let numbering =
        if byGlBinding != 0 { Numbering::by_gl_binding } else { Numbering::starting_at };
    change(options, |options| {
        options
            .scheme
            .kinds
            .insert(*Resource::ALL.get(resource as usize)?, numbering(set, binding));
        Some(())
    })
}

/// Gives a place to the descriptor of a GLSPV_RESOURCE_* whose first element has this resource
/// `index`. False if there is no such kind.
#[unsafe(no_mangle)]
pub extern "C" fn glspvPinVulkanDescriptor(
    options: Option<&mut GlspvVulkanOptions>,
    resource: GLenum,
    index: GLuint,
    set: GLuint,
    binding: GLuint,
) -> GLboolean {
    change(options, |options| {
        let resource = *Resource::ALL.get(resource as usize)?;
        options.scheme.pins.push(Pin { resource, index, set, binding });
        Some(())
    })
}

/// Writes a program for Vulkan; null `options` are the defaults. On failure it returns null, and
/// `*error` gets an info log, in a buffer to destroy. On success `*error` gets null.
#[unsafe(no_mangle)]
pub extern "C" fn glspvEmitVulkan(
    linked: Option<&GlspvLinked>,
    options: Option<&GlspvVulkanOptions>,
    error: Option<&mut MaybeUninit<Option<Box<GlspvBuffer>>>>,
) -> Option<Box<GlspvVulkan>> {
    made_or_explained(error, || {
        let (code, defaults) =
            (linked.ok_or("the linked program is null")?.linked.code(), Default::default());
        code.emit_vulkan(&options.unwrap_or(&defaults).0)
            .map(GlspvVulkan)
            .map_err(|log| log.to_string())
    })
}

/// Frees it. Null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn glspvDestroyVulkan(vulkan: Option<Box<GlspvVulkan>>) {
    destroy(vulkan);
}

/// One stage's module, whose entry point is "main". Null if there is no such stage.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetVulkanCode(
    vulkan: Option<&GlspvVulkan>,
    shaderType: GLenum,
) -> Option<Box<GlspvBuffer>> {
    let (_, words) = vulkan?.0.modules.iter().find(|(stage, _)| stage.gl_enum() == shaderType)?;
    Some(Box::new(GlspvBuffer::of_words(words.clone())))
}
