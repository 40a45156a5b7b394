//! Writing to each descriptor what GL has at its binding point or unit.

use super::layout::{Descriptor, Element, Resource};
use super::memory::Buffer;
use super::{Result, Scene, VulkanError};
use ash::vk;

/// A texture or image at one unit.
#[derive(Clone, Copy)]
pub(super) struct Unit {
    pub number: u32,
    pub texels: Buffer,
    pub image: vk::DescriptorImageInfo,
    pub view: vk::BufferView,
}

/// The copies of a scene's resources.
pub(super) struct Bound<'a> {
    pub scene: &'a Scene<'a>,
    pub default_block: Buffer,
    pub buffers: Vec<Buffer>,
    pub textures: Vec<Unit>,
    pub images: Vec<Unit>,
}

impl Bound<'_> {
    fn buffer(&self, resource: Resource, element: &Element) -> Option<Buffer> {
        let Some(kind) = resource.buffer_kind() else {
            return (resource == Resource::DefaultBlock).then_some(self.default_block);
        };
        let mut inputs = self.scene.buffers.iter();
        Some(
            self.buffers
                [inputs.position(|it| (it.kind, it.binding) == (kind, element.gl_binding))?],
        )
    }

    fn unit(&self, resource: Resource, element: &Element) -> Option<Unit> {
        let units = match resource {
            Resource::Sampler => &self.textures,
            Resource::Image => &self.images,
            _ => return None,
        };
        let set = self.scene.units.iter().find(|it| Some(it.0) == element.location);
        let number = set.map_or(element.gl_binding, |it| it.1);
        units.iter().find(|unit| unit.number == number).copied()
    }

    /// # Safety
    /// `set` must be one of `device`'s, and hold `descriptor`.
    pub unsafe fn write(
        &self,
        device: &ash::Device,
        set: vk::DescriptorSet,
        descriptor: &Descriptor,
    ) -> Result<()> {
        for (at, element) in (0..).zip(&descriptor.elements) {
            let write = vk::WriteDescriptorSet::default()
                .dst_set(set)
                .dst_binding(descriptor.binding)
                .dst_array_element(at)
                .descriptor_type(descriptor.descriptor_type.into());
            let (whole, unit);
            let write = if let Some(buffer) = self.buffer(descriptor.resource, element) {
                whole = [vk::DescriptorBufferInfo::default()
                    .buffer(buffer.handle)
                    .range(vk::WHOLE_SIZE)];
                write.buffer_info(&whole)
            } else {
                let missing =
                    || VulkanError::Missing(format!("{:?} {element:?}", descriptor.resource));
                let found = self.unit(descriptor.resource, element).ok_or_else(missing)?;
                unit = ([found.image], [found.view]);
                // Vulkan reads the one that the descriptor's type takes.
                write.image_info(&unit.0).texel_buffer_view(&unit.1)
            };
            // SAFETY: the resources are the device's own, and each info outlives the call.
            unsafe { device.update_descriptor_sets(&[write], &[]) };
        }
        Ok(())
    }
}
