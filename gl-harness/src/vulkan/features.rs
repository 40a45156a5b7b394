//! Enabling a device's features by the names that the specification gives them.

use super::{Result, VulkanError};
use ash::vk;

/// The structs of features that the runner can enable.
#[derive(Default)]
pub(super) struct Features {
    pub core: vk::PhysicalDeviceFeatures,
    pub v1_1: vk::PhysicalDeviceVulkan11Features<'static>,
    pub v1_2: vk::PhysicalDeviceVulkan12Features<'static>,
    pub v1_3: vk::PhysicalDeviceVulkan13Features<'static>,
    pub capture: vk::PhysicalDeviceTransformFeedbackFeaturesEXT<'static>,
}

impl Features {
    pub fn enable(&mut self, name: &str) -> Result<()> {
        let is_named = |field: &str| field.replace('_', "").eq_ignore_ascii_case(name);
        macro_rules! among {
            ($($group:ident: $($field:ident)*;)*) => {
                $($(if is_named(stringify!($field)) {
                    self.$group.$field = vk::TRUE;
                    return Ok(());
                })*)*
            };
        }
        among! {
            core: geometry_shader tessellation_shader sample_rate_shading dual_src_blend
                multi_viewport image_cube_array large_points vertex_pipeline_stores_and_atomics
                fragment_stores_and_atomics shader_tessellation_and_geometry_point_size
                shader_image_gather_extended shader_storage_image_extended_formats
                shader_storage_image_multisample shader_storage_image_read_without_format
                shader_storage_image_write_without_format shader_clip_distance shader_cull_distance
                shader_uniform_buffer_array_dynamic_indexing shader_float64 shader_int64 shader_int16
                shader_storage_buffer_array_dynamic_indexing shader_resource_min_lod
                shader_sampled_image_array_dynamic_indexing shader_resource_residency
                shader_storage_image_array_dynamic_indexing;
            v1_1: shader_draw_parameters storage_buffer16_bit_access storage_input_output16
                uniform_and_storage_buffer16_bit_access variable_pointers
                variable_pointers_storage_buffer;
            v1_2: shader_float16 shader_int8 storage_buffer8_bit_access shader_shared_int64_atomics
                uniform_and_storage_buffer8_bit_access shader_buffer_int64_atomics
                shader_subgroup_extended_types;
            v1_3: dynamic_rendering maintenance4 shader_demote_to_helper_invocation;
            capture: transform_feedback geometry_streams;
        }
        Err(VulkanError::Missing(format!("the feature `{name}`")))
    }
}
