//! Making a pipeline from modules and their layout.

use super::device::{Device, validated};
use super::layout::{Layout, stage_flags};
use super::{Frame, Result, Scene, TexelFormat, VertexData, VulkanError};
use ash::vk;
use glspv_linker::Stage;
use glspv_linker::ir::{Scalar, Shape};

/// A graphics or compute pipeline, on a device of its own. Its viewport and front face are dynamic.
pub struct Pipeline {
    pub(super) device: Device,
    pub(super) layout: Layout,
    pub(super) set_layouts: Vec<vk::DescriptorSetLayout>,
    pub(super) pipeline_layout: vk::PipelineLayout,
    pub(super) handle: vk::Pipeline,
}

impl Pipeline {
    /// A graphics pipeline for `frame` and the scene's attributes, or without a frame a compute one.
    /// `layout` is the text of `layout.json`. Any message of the validation layer is an error.
    pub fn new(
        modules: &[(Stage, Vec<u32>)],
        layout: &str,
        scene: &Scene<'_>,
        frame: Option<&Frame<'_>>,
    ) -> Result<Pipeline> {
        let make = |more: Option<&str>| {
            let mut layout: Layout = serde_json::from_str(layout)?;
            layout.needs.features.extend(more.map(str::to_owned));
            validated(Self::unchecked(modules, layout, scene, frame))
        };
        // An output that no stage reads is legal, but the layer remarks on it unless `maintenance4` is
        // on. That feature also allows what should be caught, so the first try goes without.
        let is_remark = |message: &String| message.contains("Shader-OutputNotConsumed");
        match make(None) {
            Err(VulkanError::Validation(all)) if all.iter().all(is_remark) => {
                make(Some("maintenance4"))
            }
            made => made,
        }
    }

    fn unchecked(
        modules: &[(Stage, Vec<u32>)],
        mut layout: Layout,
        scene: &Scene<'_>,
        frame: Option<&Frame<'_>>,
    ) -> Result<Pipeline> {
        // The last component's entry has the most words.
        layout.attributes.reverse();
        layout.attributes.dedup_by_key(|attribute| attribute.location);
        let device = Device::new(&layout.needs)?;
        let sets = layout.descriptors.iter().map(|it| it.set + 1).max().unwrap_or(0);
        let set_layouts: Vec<_> =
            (0..sets).map(|set| set_layout(&device, &layout, set)).collect::<Result<_>>()?;
        let ranges = layout.push_constants.as_ref().map(|range| vk::PushConstantRange {
            stage_flags: stage_flags(&range.stages),
            offset: range.offset,
            size: range.size,
        });
        let info = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(&set_layouts)
            .push_constant_ranges(ranges.as_slice());
        // SAFETY: the set layouts are the device's own.
        let created = unsafe { device.functions.create_pipeline_layout(&info, None) };
        let pipeline_layout = device.own(created, ash::Device::destroy_pipeline_layout)?;
        let stage_info = |(stage, words): &(Stage, Vec<u32>)| {
            let info = vk::ShaderModuleCreateInfo::default().code(words);
            // SAFETY: the driver compiles nothing yet, and is given no module that the layer refuses.
            let created = unsafe { device.functions.create_shader_module(&info, None) };
            let module = validated(device.own(created, ash::Device::destroy_shader_module))?;
            let info = vk::PipelineShaderStageCreateInfo::default();
            Ok(info.stage(stage_flags(&[*stage])).module(module).name(c"main"))
        };
        let stages: Vec<_> = modules.iter().map(stage_info).collect::<Result<_>>()?;
        let mut pipeline =
            Pipeline { device, layout, set_layouts, pipeline_layout, handle: Default::default() };
        let created = match frame {
            Some(frame) => pipeline.graphics(&stages, scene, frame)?,
            None => pipeline.compute(stages[0]),
        };
        pipeline.handle = pipeline.device.own(created, ash::Device::destroy_pipeline)?;
        Ok(pipeline)
    }

    fn compute(
        &self,
        stage: vk::PipelineShaderStageCreateInfo<'_>,
    ) -> ash::prelude::VkResult<vk::Pipeline> {
        let info =
            vk::ComputePipelineCreateInfo::default().stage(stage).layout(self.pipeline_layout);
        // SAFETY: the module and the layout are the device's own.
        let created = unsafe {
            self.device.functions.create_compute_pipelines(Default::default(), &[info], None)
        };
        created.map(|pipelines| pipelines[0]).map_err(|(_, error)| error)
    }

    /// The data of each attribute that the code reads. Each has a vertex buffer binding of its own.
    pub(super) fn vertex_data<'a>(&self, scene: &'a Scene<'_>) -> Result<Vec<&'a VertexData>> {
        let data = self.layout.attributes.iter().map(|attribute| {
            let found = scene.attributes.iter().find(|it| it.gl_location == attribute.gl_location);
            found
                .ok_or_else(|| VulkanError::Missing(format!("attribute {}", attribute.gl_location)))
        });
        data.collect()
    }

    fn graphics(
        &self,
        stages: &[vk::PipelineShaderStageCreateInfo<'_>],
        scene: &Scene<'_>,
        frame: &Frame<'_>,
    ) -> Result<ash::prelude::VkResult<vk::Pipeline>> {
        let (mut bindings, mut attributes) = (Vec::new(), Vec::new());
        for ((binding, attribute), data) in
            (0..).zip(&self.layout.attributes).zip(self.vertex_data(scene)?)
        {
            bindings.push(
                vk::VertexInputBindingDescription::default()
                    .binding(binding)
                    .stride(data.shape.bytes()),
            );
            let description = vk::VertexInputAttributeDescription::default().binding(binding);
            let shape = match attribute.words {
                0 => data.shape,
                words => Shape::vector(Scalar::U32, words),
            };
            attributes.push(
                description
                    .location(attribute.location)
                    .offset(attribute.offset)
                    .format(vertex_format(shape)),
            );
        }
        let input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&bindings)
            .vertex_attribute_descriptions(&attributes);
        let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
            .topology(topology(frame.draw.mode)?);
        let tessellation = vk::PipelineTessellationStateCreateInfo::default()
            .patch_control_points(self.layout.patch_vertices.unwrap_or(frame.patch_vertices));
        let viewport =
            vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let culled = if frame.culls { vk::CullModeFlags::BACK } else { vk::CullModeFlags::NONE };
        let rasterization =
            vk::PipelineRasterizationStateCreateInfo::default().cull_mode(culled).line_width(1.0);
        let multisample = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::from_raw(frame.samples.into()));
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(true)
            .depth_write_enable(true)
            .depth_compare_op(vk::CompareOp::LESS);
        let written = [vk::PipelineColorBlendAttachmentState::default()
            .color_write_mask(vk::ColorComponentFlags::RGBA)];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&written);
        let states =
            [vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR, vk::DynamicState::FRONT_FACE];
        let dynamic = vk::PipelineDynamicStateCreateInfo::default().dynamic_states(&states);
        let colors = [TexelFormat::Colors.in_vulkan()];
        let mut rendering = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(&colors)
            .depth_attachment_format(TexelFormat::Depths.in_vulkan());
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(stages)
            .vertex_input_state(&input)
            .input_assembly_state(&assembly)
            .tessellation_state(&tessellation)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&multisample)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .dynamic_state(&dynamic)
            .layout(self.pipeline_layout)
            .push_next(&mut rendering);
        // SAFETY: the modules and the layout are the device's own, and each state outlives the call.
        let created = unsafe {
            self.device.functions.create_graphics_pipelines(Default::default(), &[info], None)
        };
        Ok(created.map(|pipelines| pipelines[0]).map_err(|(_, error)| error))
    }
}

fn set_layout(device: &Device, layout: &Layout, set: u32) -> Result<vk::DescriptorSetLayout> {
    let bindings = layout.descriptors.iter().filter(|it| it.set == set).map(|descriptor| {
        vk::DescriptorSetLayoutBinding::default()
            .binding(descriptor.binding)
            .descriptor_type(descriptor.descriptor_type.into())
            .descriptor_count(descriptor.elements.len() as u32)
            .stage_flags(stage_flags(&descriptor.stages))
    });
    let bindings: Vec<_> = bindings.collect();
    let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
    // SAFETY: the info holds no handle.
    let created = unsafe { device.functions.create_descriptor_set_layout(&info, None) };
    device.own(created, ash::Device::destroy_descriptor_set_layout)
}

fn topology(mode: u32) -> Result<vk::PrimitiveTopology> {
    Ok(match mode {
        glow::POINTS => vk::PrimitiveTopology::POINT_LIST,
        glow::LINES => vk::PrimitiveTopology::LINE_LIST,
        glow::TRIANGLES => vk::PrimitiveTopology::TRIANGLE_LIST,
        glow::PATCHES => vk::PrimitiveTopology::PATCH_LIST,
        _ => return Err(VulkanError::Missing(format!("a topology for mode {mode:#x}"))),
    })
}

/// Vulkan lists these formats by length, and within each as unsigned, signed and floating-point.
fn vertex_format(shape: Shape) -> vk::Format {
    let first = match shape.scalar {
        Scalar::U32 => vk::Format::R32_UINT,
        Scalar::I32 => vk::Format::R32_SINT,
        _ => vk::Format::R32_SFLOAT,
    };
    vk::Format::from_raw(first.as_raw() + 3 * (i32::from(shape.rows) - 1))
}
