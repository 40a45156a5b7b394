//! Running a pipeline once on a scene, and reading back.

use super::descriptors::{Bound, Unit};
use super::device::validated;
use super::layout::stage_flags;
use super::memory::{Buffer, Image};
use super::{Frame, Outcome, Picture, Pipeline, Result, Scene, TexelFormat, VulkanError};
use crate::BufferKind;
use ash::vk;
use vk::{BufferUsageFlags as Usage, ImageLayout as Layout};

const GENERAL: Layout = Layout::GENERAL;

/// What a layer works out from GL's state for one draw or dispatch.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pass<'a> {
    /// The bytes of the layout's range of push constants.
    pub push_constants: &'a [u8],
    /// Whether Vulkan's front face is clockwise.
    pub is_clockwise: bool,
    /// The `y` of Vulkan's viewport.
    pub viewport_y: i32,
}

/// One run, while its commands are recorded.
struct Run<'a> {
    pipeline: &'a Pipeline,
    device: &'a ash::Device,
    commands: vk::CommandBuffer,
    scene: &'a Scene<'a>,
    /// The images whose texels are copied out at the end.
    images: Vec<Image>,
}

impl Pipeline {
    /// Draws `frame`, or without one dispatches one work group, on fresh copies of the scene's
    /// resources. Any message of the validation layer is an error.
    pub fn run(
        &self,
        scene: &Scene<'_>,
        frame: Option<&Frame<'_>>,
        pass: Pass<'_>,
    ) -> Result<Outcome> {
        let device = &self.device.functions;
        // SAFETY: all objects are the device's own, and last until it is dropped. Nothing is
        // submitted that the validation layer has objected to, and buffers are read once it is idle.
        let run = || unsafe {
            let created = device.create_command_pool(&Default::default(), None);
            let pool = self.device.own(created, ash::Device::destroy_command_pool)?;
            let info =
                vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let commands = device.allocate_command_buffers(&info)?[0];
            device.begin_command_buffer(commands, &Default::default())?;
            let mut run = Run { pipeline: self, device, commands, scene, images: Vec::new() };
            let point =
                frame.map_or(vk::PipelineBindPoint::COMPUTE, |_| vk::PipelineBindPoint::GRAPHICS);
            let [buffers, images] = run.bind(point, pass)?;
            let (pixels, captured) = match frame {
                Some(frame) => run.draw(frame, pass)?,
                None => run.dispatch(),
            };
            validated(run.finish())?;
            let (queue, commands) = (device.get_device_queue(0, 0), [commands]);
            device.queue_submit(
                queue,
                &[vk::SubmitInfo::default().command_buffers(&commands)],
                Default::default(),
            )?;
            device.queue_wait_idle(queue)?;
            let [buffers, images, pixels, captured] = [buffers, images, pixels, captured]
                .map(|buffers| buffers.into_iter().map(|buffer| buffer.read()).collect::<Vec<_>>());
            let floats = |at| {
                pixels.get(at).map_or(Vec::new(), |bytes: &Vec<u8>| {
                    bytes.as_chunks().0.iter().copied().map(f32::from_ne_bytes).collect()
                })
            };
            Ok(Outcome {
                colors: floats(0).as_chunks().0.to_vec(),
                depths: floats(1),
                buffers,
                images,
                captured,
            })
        };
        validated(run())
    }
}

/// Each method records into the command buffer, so it must be open.
#[allow(unsafe_op_in_unsafe_fn, reason = "the calls of each method have its one condition")]
impl Run<'_> {
    /// Makes all that has been recorded finish before anything that follows.
    unsafe fn barrier(&self, images: &[vk::ImageMemoryBarrier<'_>]) {
        let stages = vk::PipelineStageFlags::ALL_COMMANDS;
        let access = vk::AccessFlags::MEMORY_READ | vk::AccessFlags::MEMORY_WRITE;
        let all = [vk::MemoryBarrier::default().src_access_mask(access).dst_access_mask(access)];
        let later = stages | vk::PipelineStageFlags::HOST;
        self.device.cmd_pipeline_barrier(
            self.commands,
            stages,
            later,
            Default::default(),
            &all,
            &[],
            images,
        );
    }

    unsafe fn transition(&self, image: Image, from: Layout, to: Layout) {
        let barrier =
            vk::ImageMemoryBarrier::default().image(image.handle).subresource_range(image.range);
        self.barrier(&[barrier.old_layout(from).new_layout(to)]);
    }

    /// A new image. One with a single sample has the picture's texels, and is read back.
    unsafe fn image(
        &mut self,
        picture: &Picture,
        usage: vk::ImageUsageFlags,
        samples: u8,
    ) -> Result<Image> {
        let image = self.pipeline.device.image(picture, usage, samples)?;
        self.transition(image, Layout::UNDEFINED, Layout::TRANSFER_DST_OPTIMAL);
        if samples == 1 {
            let (texels, layout) = (image.texels.handle, Layout::TRANSFER_DST_OPTIMAL);
            self.device.cmd_copy_buffer_to_image(
                self.commands,
                texels,
                image.handle,
                layout,
                &[image.region],
            );
            self.images.push(image);
        }
        self.transition(image, Layout::TRANSFER_DST_OPTIMAL, GENERAL);
        Ok(image)
    }

    unsafe fn units(
        &mut self,
        pictures: &[(u32, &Picture)],
        usage: vk::ImageUsageFlags,
    ) -> Result<Vec<Unit>> {
        let device = &self.pipeline.device;
        let unit = |&(number, picture): &(u32, &Picture)| {
            if picture.target == glow::TEXTURE_BUFFER {
                let (texels, view) = device.texel_buffer(picture)?;
                return Ok(Unit { number, texels, image: Default::default(), view });
            }
            let Image { view: image_view, texels, .. } = self.image(picture, usage, 1)?;
            let image = vk::DescriptorImageInfo {
                sampler: device.sampler(picture)?,
                image_view,
                image_layout: GENERAL,
            };
            Ok(Unit { number, texels, image, view: Default::default() })
        };
        pictures.iter().map(unit).collect()
    }

    /// Binds the pipeline and its resources. Gives the buffers and the images that it can write.
    unsafe fn bind(
        &mut self,
        point: vk::PipelineBindPoint,
        pass: Pass<'_>,
    ) -> Result<[Vec<Buffer>; 2]> {
        let (Pipeline { device, layout, pipeline_layout, handle, .. }, scene) =
            (self.pipeline, self.scene);
        let usage = Usage::UNIFORM_BUFFER | Usage::STORAGE_BUFFER;
        let bound = Bound {
            scene,
            default_block: device.buffer(scene.default_block, usage)?,
            buffers: scene
                .buffers
                .iter()
                .map(|it| device.buffer(it.bytes, usage))
                .collect::<Result<_>>()?,
            textures: self.units(&scene.textures, vk::ImageUsageFlags::SAMPLED)?,
            images: self.units(&scene.images, vk::ImageUsageFlags::STORAGE)?,
        };
        self.device.cmd_bind_pipeline(self.commands, point, *handle);
        if !layout.descriptors.is_empty() {
            let sets = self.descriptor_sets()?;
            for descriptor in &layout.descriptors {
                bound.write(self.device, sets[descriptor.set as usize], descriptor)?;
            }
            self.device.cmd_bind_descriptor_sets(
                self.commands,
                point,
                *pipeline_layout,
                0,
                &sets,
                &[],
            );
        }
        if let Some(range) = &layout.push_constants {
            let bytes = pass.push_constants.get(..range.size as usize);
            let bytes = bytes.ok_or(VulkanError::Missing("push constants".into()))?;
            self.device.cmd_push_constants(
                self.commands,
                *pipeline_layout,
                stage_flags(&range.stages),
                range.offset,
                bytes,
            );
        }
        let written =
            scene.buffers.iter().zip(bound.buffers).filter(|it| it.0.kind != BufferKind::Uniform);
        Ok([
            written.map(|it| it.1).collect(),
            bound.images.iter().map(|unit| unit.texels).collect(),
        ])
    }

    unsafe fn descriptor_sets(&self) -> Result<Vec<vk::DescriptorSet>> {
        let Pipeline { device, layout, set_layouts, .. } = self.pipeline;
        let sizes = layout.descriptors.iter().map(|descriptor| vk::DescriptorPoolSize {
            ty: descriptor.descriptor_type.into(),
            descriptor_count: descriptor.elements.len() as u32,
        });
        let sizes: Vec<_> = sizes.collect();
        let info = vk::DescriptorPoolCreateInfo::default()
            .max_sets(set_layouts.len() as u32)
            .pool_sizes(&sizes);
        let pool = device.own(
            self.device.create_descriptor_pool(&info, None),
            ash::Device::destroy_descriptor_pool,
        )?;
        let info =
            vk::DescriptorSetAllocateInfo::default().descriptor_pool(pool).set_layouts(set_layouts);
        Ok(self.device.allocate_descriptor_sets(&info)?)
    }

    unsafe fn dispatch(&self) -> (Vec<Buffer>, Vec<Buffer>) {
        self.barrier(&[]);
        self.device.cmd_dispatch(self.commands, 1, 1, 1);
        Default::default()
    }

    /// Gives the buffers for the colours and depths, and those of transform feedback.
    unsafe fn draw(
        &mut self,
        frame: &Frame<'_>,
        pass: Pass<'_>,
    ) -> Result<(Vec<Buffer>, Vec<Buffer>)> {
        let [width, height] = frame.size.map(u32::from);
        let blank = |format, texel_bytes| Picture {
            target: glow::TEXTURE_2D,
            format,
            size: [width, height, 1],
            is_filtered: false,
            bytes: vec![0; (width * height) as usize * texel_bytes],
        };
        let (pixels, drawn_into) =
            (blank(TexelFormat::Colors, 16), vk::ImageUsageFlags::COLOR_ATTACHMENT);
        let colors = self.image(&pixels, drawn_into, frame.samples)?;
        let tested = vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT;
        let depths = self.image(&blank(TexelFormat::Depths, 4), tested, frame.samples)?;
        let attachment = |image: Image, clear| {
            let info =
                vk::RenderingAttachmentInfo::default().image_view(image.view).image_layout(GENERAL);
            info.load_op(vk::AttachmentLoadOp::CLEAR).clear_value(clear)
        };
        let far =
            vk::ClearValue { depth_stencil: vk::ClearDepthStencilValue { depth: 1.0, stencil: 0 } };
        let (color, depth) = ([attachment(colors, Default::default())], attachment(depths, far));
        let area = vk::Rect2D::default().extent(vk::Extent2D { width, height });
        let info = vk::RenderingInfo::default().render_area(area).layer_count(1);

        let (device, commands) = (self.device, self.commands);
        let [x, _, across, down] = frame.viewport.map(f32::from);
        let viewport =
            vk::Viewport::default().x(x).y(pass.viewport_y as f32).width(across).height(down);
        self.barrier(&[]);
        device.cmd_begin_rendering(
            commands,
            &info.color_attachments(&color).depth_attachment(&depth),
        );
        device.cmd_set_viewport(commands, 0, &[viewport.max_depth(1.0)]);
        device.cmd_set_scissor(commands, 0, &[area]);
        device.cmd_set_front_face(commands, vk::FrontFace::from_raw(pass.is_clockwise.into()));
        let captured = self.draw_capturing(frame)?;
        device.cmd_end_rendering(commands);
        if frame.samples == 1 {
            return Ok((vec![colors.texels, depths.texels], captured));
        }
        let (resolved, layers) =
            (self.image(&pixels, drawn_into, 1)?, colors.region.image_subresource);
        let region = vk::ImageResolve::default().src_subresource(layers).dst_subresource(layers);
        let (from, to) = (Layout::TRANSFER_SRC_OPTIMAL, Layout::TRANSFER_DST_OPTIMAL);
        self.transition(colors, GENERAL, from);
        self.transition(resolved, GENERAL, to);
        let region = [region.extent(colors.region.image_extent)];
        device.cmd_resolve_image(commands, colors.handle, from, resolved.handle, to, &region);
        self.transition(resolved, to, GENERAL);
        Ok((vec![resolved.texels], captured))
    }

    unsafe fn draw_capturing(&self, frame: &Frame<'_>) -> Result<Vec<Buffer>> {
        let (Pipeline { device: owner, layout, .. }, device, commands) =
            (self.pipeline, self.device, self.commands);
        for (binding, data) in (0..).zip(self.pipeline.vertex_data(self.scene)?) {
            let buffer = owner.buffer(&data.bytes, Usage::VERTEX_BUFFER)?;
            device.cmd_bind_vertex_buffers(commands, binding, &[buffer.handle], &[0]);
        }
        let (mut captured, zeros) = (Vec::new(), vec![0; self.scene.capture_size]);
        for wanted in layout.capture_buffers.iter().filter(|_| frame.captured.is_some()) {
            let buffer = owner.buffer(&zeros, Usage::TRANSFORM_FEEDBACK_BUFFER_EXT)?;
            let (bind, size) =
                (owner.capture.cmd_bind_transform_feedback_buffers_ext, zeros.len() as u64);
            bind(commands, wanted.binding, 1, &buffer.handle, &0, &size);
            captured.push(buffer);
        }
        let without_counters = |call: vk::PFN_vkCmdBeginTransformFeedbackEXT| {
            if !captured.is_empty() {
                call(commands, 0, 0, std::ptr::null(), std::ptr::null());
            }
        };
        let (draw, instances) = (frame.draw, frame.draw.instances.into());
        without_counters(owner.capture.cmd_begin_transform_feedback_ext);
        if let Some(indices) = draw.indices {
            let buffer = owner.buffer(bytemuck::cast_slice(indices), Usage::INDEX_BUFFER)?;
            device.cmd_bind_index_buffer(commands, buffer.handle, 0, vk::IndexType::UINT32);
            device.cmd_draw_indexed(
                commands,
                indices.len() as u32,
                instances,
                0,
                draw.first,
                draw.base_instance,
            );
        } else {
            device.cmd_draw(
                commands,
                draw.count.into(),
                instances,
                draw.first as u32,
                draw.base_instance,
            );
        }
        without_counters(owner.capture.cmd_end_transform_feedback_ext);
        Ok(captured)
    }

    unsafe fn finish(self) -> Result<()> {
        for &image in &self.images {
            let (layout, texels) = (Layout::TRANSFER_SRC_OPTIMAL, image.texels.handle);
            self.transition(image, GENERAL, layout);
            self.device.cmd_copy_image_to_buffer(
                self.commands,
                image.handle,
                layout,
                texels,
                &[image.region],
            );
        }
        self.barrier(&[]);
        Ok(self.device.end_command_buffer(self.commands)?)
    }
}
