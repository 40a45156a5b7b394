//! Buffers, images and samplers.

use super::device::Device;
use super::{Picture, Result, TexelFormat, VulkanError};
use ash::vk;

/// A buffer that the host sees.
#[derive(Clone, Copy)]
pub(super) struct Buffer {
    pub handle: vk::Buffer,
    start: *mut u8,
    size: usize,
}

impl Buffer {
    /// # Safety
    /// Its device must be alive and idle.
    pub unsafe fn read(self) -> Vec<u8> {
        // SAFETY: this many bytes are mapped, and nothing writes them.
        unsafe { std::slice::from_raw_parts(self.start, self.size) }.to_vec()
    }
}

/// An image with a view of all of it, and a buffer through which its texels go in and out.
#[derive(Clone, Copy)]
pub(super) struct Image {
    pub handle: vk::Image,
    pub view: vk::ImageView,
    pub region: vk::BufferImageCopy,
    pub range: vk::ImageSubresourceRange,
    pub texels: Buffer,
}

impl TexelFormat {
    pub(super) fn in_vulkan(self) -> vk::Format {
        match self {
            TexelFormat::Colors => vk::Format::R32G32B32A32_SFLOAT,
            TexelFormat::Words => vk::Format::R32_UINT,
            TexelFormat::Depths => vk::Format::D32_SFLOAT,
        }
    }
}

impl Device {
    fn allocate(
        &self,
        needed: vk::MemoryRequirements,
        flags: vk::MemoryPropertyFlags,
    ) -> Result<vk::DeviceMemory> {
        let mut types = (0..).zip(self.memory.memory_types_as_slice());
        let (index, _) = types
            .find(|(at, ty)| {
                needed.memory_type_bits >> at & 1 != 0 && ty.property_flags.contains(flags)
            })
            .ok_or(VulkanError::Missing("a type of memory".into()))?;
        let info =
            vk::MemoryAllocateInfo::default().allocation_size(needed.size).memory_type_index(index);
        // SAFETY: the type is one of the device's.
        self.own(unsafe { self.functions.allocate_memory(&info, None) }, ash::Device::free_memory)
    }

    pub fn buffer(&self, bytes: &[u8], usage: vk::BufferUsageFlags) -> Result<Buffer> {
        let (device, size) = (&self.functions, bytes.len());
        let info = vk::BufferCreateInfo::default().size(size.max(1) as u64).usage(usage);
        let visible =
            vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        // SAFETY: the objects are the device's own, and the mapped memory has room for `bytes`.
        unsafe {
            let handle =
                self.own(device.create_buffer(&info, None), ash::Device::destroy_buffer)?;
            let memory = self.allocate(device.get_buffer_memory_requirements(handle), visible)?;
            device.bind_buffer_memory(handle, memory, 0)?;
            let start =
                device.map_memory(memory, 0, vk::WHOLE_SIZE, Default::default())?.cast::<u8>();
            start.copy_from_nonoverlapping(bytes.as_ptr(), size);
            Ok(Buffer { handle, start, size })
        }
    }

    pub fn texel_buffer(&self, picture: &Picture) -> Result<(Buffer, vk::BufferView)> {
        let usage =
            vk::BufferUsageFlags::UNIFORM_TEXEL_BUFFER | vk::BufferUsageFlags::STORAGE_TEXEL_BUFFER;
        let buffer = self.buffer(&picture.bytes, usage)?;
        let info = vk::BufferViewCreateInfo::default()
            .buffer(buffer.handle)
            .format(picture.format.in_vulkan())
            .range(vk::WHOLE_SIZE);
        // SAFETY: the buffer is the device's own.
        let view = unsafe { self.functions.create_buffer_view(&info, None) };
        Ok((buffer, self.own(view, ash::Device::destroy_buffer_view)?))
    }

    pub fn image(
        &self,
        picture: &Picture,
        usage: vk::ImageUsageFlags,
        samples: u8,
    ) -> Result<Image> {
        let ([width, height, third], format) = (picture.size, picture.format.in_vulkan());
        let (ty, view_type, depth, layers) = match picture.target {
            glow::TEXTURE_3D => (vk::ImageType::TYPE_3D, vk::ImageViewType::TYPE_3D, third, 1),
            glow::TEXTURE_2D_ARRAY => {
                (vk::ImageType::TYPE_2D, vk::ImageViewType::TYPE_2D_ARRAY, 1, third)
            }
            _ => (vk::ImageType::TYPE_2D, vk::ImageViewType::TYPE_2D, 1, 1),
        };
        let aspect = match picture.format {
            TexelFormat::Depths => vk::ImageAspectFlags::DEPTH,
            _ => vk::ImageAspectFlags::COLOR,
        };
        let extent = vk::Extent3D { width, height, depth };
        let info = vk::ImageCreateInfo::default()
            .image_type(ty)
            .format(format)
            .extent(extent)
            .mip_levels(1)
            .array_layers(layers)
            .samples(vk::SampleCountFlags::from_raw(samples.into()))
            .usage(usage | vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST);
        let range = vk::ImageSubresourceRange::default()
            .aspect_mask(aspect)
            .level_count(1)
            .layer_count(layers);
        let all_layers =
            vk::ImageSubresourceLayers::default().aspect_mask(aspect).layer_count(layers);
        let region =
            vk::BufferImageCopy::default().image_subresource(all_layers).image_extent(extent);
        let both_ways = vk::BufferUsageFlags::TRANSFER_SRC | vk::BufferUsageFlags::TRANSFER_DST;
        let (device, texels) = (&self.functions, self.buffer(&picture.bytes, both_ways)?);
        // SAFETY: the objects are the device's own.
        unsafe {
            let handle = self.own(device.create_image(&info, None), ash::Device::destroy_image)?;
            let memory =
                self.allocate(device.get_image_memory_requirements(handle), Default::default())?;
            device.bind_image_memory(handle, memory, 0)?;
            let info = vk::ImageViewCreateInfo::default()
                .image(handle)
                .view_type(view_type)
                .format(format)
                .subresource_range(range);
            let view =
                self.own(device.create_image_view(&info, None), ash::Device::destroy_image_view)?;
            Ok(Image { handle, view, region, range, texels })
        }
    }

    pub fn sampler(&self, picture: &Picture) -> Result<vk::Sampler> {
        let filter = if picture.is_filtered { vk::Filter::LINEAR } else { vk::Filter::NEAREST };
        let clamp = vk::SamplerAddressMode::CLAMP_TO_EDGE;
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(filter)
            .min_filter(filter)
            .address_mode_u(clamp)
            .address_mode_v(clamp)
            .address_mode_w(clamp)
            .compare_enable(picture.format == TexelFormat::Depths)
            .compare_op(vk::CompareOp::LESS_OR_EQUAL);
        // SAFETY: the info holds no handle.
        self.own(
            unsafe { self.functions.create_sampler(&info, None) },
            ash::Device::destroy_sampler,
        )
    }
}
