//! The implementation limits that a link can exceed.

use serde::Deserialize;

macro_rules! limits {
    ($($variant:ident $name:literal $gl_enum:literal $minimum:literal $portable:literal $desktop:literal,)*) => {
        /// One of GL's `MAX_*` values.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
        #[serde(field_identifier)]
        #[non_exhaustive]
        pub enum Limit {
            $(
                #[doc = concat!("`", $name, "` in a target file.")]
                #[serde(rename = $name)]
                $variant,
            )*
        }

        const COUNT: usize = [$($name,)*].len();

        impl Limit {
            /// Every limit.
            pub const ALL: [Limit; COUNT] = [$(Limit::$variant,)*];
            pub(super) const NAMES: [&str; COUNT] = [$($name,)*];
            const GL_ENUMS: [u32; COUNT] = [$($gl_enum,)*];
        }

        impl Limits {
            pub(super) const GL46_MINIMUM: Limits = Limits([$($minimum,)*]);
            pub(crate) const PORTABLE: Limits = Limits([$($portable,)*]);
            pub(super) const DESKTOP: Limits = Limits([$($desktop,)*]);
        }
    };
}

// Each row: the key in a target file, GL's enum, and the values of `gl46-min`, `portable` and
// `desktop`. The manual's page on targets gives their sources.
limits! {
    VertexUniformComponents "max_vertex_uniform_components" 0x8B4A 1024 4096 16384,
    TessControlUniformComponents "max_tess_control_uniform_components" 0x8E7F 1024 1024 16384,
    TessEvaluationUniformComponents "max_tess_evaluation_uniform_components" 0x8E80 1024 1024 16384,
    GeometryUniformComponents "max_geometry_uniform_components" 0x8DDF 1024 2048 16384,
    FragmentUniformComponents "max_fragment_uniform_components" 0x8B49 1024 4096 16384,
    ComputeUniformComponents "max_compute_uniform_components" 0x8263 1024 2048 16384,
    VertexUniformBlocks "max_vertex_uniform_blocks" 0x8A2B 14 14 15,
    TessControlUniformBlocks "max_tess_control_uniform_blocks" 0x8E89 14 14 15,
    TessEvaluationUniformBlocks "max_tess_evaluation_uniform_blocks" 0x8E8A 14 14 15,
    GeometryUniformBlocks "max_geometry_uniform_blocks" 0x8A2C 14 14 15,
    FragmentUniformBlocks "max_fragment_uniform_blocks" 0x8A2D 14 14 15,
    ComputeUniformBlocks "max_compute_uniform_blocks" 0x91BB 14 14 15,
    VertexShaderStorageBlocks "max_vertex_shader_storage_blocks" 0x90D6 0 16 64,
    TessControlShaderStorageBlocks "max_tess_control_shader_storage_blocks" 0x90D8 0 16 64,
    TessEvaluationShaderStorageBlocks "max_tess_evaluation_shader_storage_blocks" 0x90D9 0 16 64,
    GeometryShaderStorageBlocks "max_geometry_shader_storage_blocks" 0x90D7 0 16 64,
    FragmentShaderStorageBlocks "max_fragment_shader_storage_blocks" 0x90DA 8 16 64,
    ComputeShaderStorageBlocks "max_compute_shader_storage_blocks" 0x90DB 8 16 64,
    VertexTextureImageUnits "max_vertex_texture_image_units" 0x8B4C 16 32 32,
    TessControlTextureImageUnits "max_tess_control_texture_image_units" 0x8E81 16 16 32,
    TessEvaluationTextureImageUnits "max_tess_evaluation_texture_image_units" 0x8E82 16 16 32,
    GeometryTextureImageUnits "max_geometry_texture_image_units" 0x8C29 16 32 32,
    TextureImageUnits "max_texture_image_units" 0x8872 16 32 32,
    ComputeTextureImageUnits "max_compute_texture_image_units" 0x91BC 16 32 32,
    VertexImageUniforms "max_vertex_image_uniforms" 0x90CA 0 8 32,
    TessControlImageUniforms "max_tess_control_image_uniforms" 0x90CB 0 8 32,
    TessEvaluationImageUniforms "max_tess_evaluation_image_uniforms" 0x90CC 0 8 32,
    GeometryImageUniforms "max_geometry_image_uniforms" 0x90CD 0 8 32,
    FragmentImageUniforms "max_fragment_image_uniforms" 0x90CE 8 8 32,
    ComputeImageUniforms "max_compute_image_uniforms" 0x91BD 8 8 32,
    VertexAtomicCounters "max_vertex_atomic_counters" 0x92D2 0 8 16384,
    TessControlAtomicCounters "max_tess_control_atomic_counters" 0x92D3 0 8 16384,
    TessEvaluationAtomicCounters "max_tess_evaluation_atomic_counters" 0x92D4 0 8 16384,
    GeometryAtomicCounters "max_geometry_atomic_counters" 0x92D5 0 8 16384,
    FragmentAtomicCounters "max_fragment_atomic_counters" 0x92D6 8 8 16384,
    ComputeAtomicCounters "max_compute_atomic_counters" 0x8265 8 8 16384,
    VertexAtomicCounterBuffers "max_vertex_atomic_counter_buffers" 0x92CC 0 8 16,
    TessControlAtomicCounterBuffers "max_tess_control_atomic_counter_buffers" 0x92CD 0 8 16,
    TessEvaluationAtomicCounterBuffers "max_tess_evaluation_atomic_counter_buffers" 0x92CE 0 8 16,
    GeometryAtomicCounterBuffers "max_geometry_atomic_counter_buffers" 0x92CF 0 8 16,
    FragmentAtomicCounterBuffers "max_fragment_atomic_counter_buffers" 0x92D0 1 8 16,
    ComputeAtomicCounterBuffers "max_compute_atomic_counter_buffers" 0x8264 8 8 16,
    CombinedVertexUniformComponents "max_combined_vertex_uniform_components" 0x8A31 58368 233472 2147483389,
    CombinedTessControlUniformComponents "max_combined_tess_control_uniform_components" 0x8E1E 58368 58368 2147483389,
    CombinedTessEvaluationUniformComponents "max_combined_tess_evaluation_uniform_components" 0x8E1F 58368 58368 2147483389,
    CombinedGeometryUniformComponents "max_combined_geometry_uniform_components" 0x8A32 58368 231424 2147483389,
    CombinedFragmentUniformComponents "max_combined_fragment_uniform_components" 0x8A33 58368 233472 2147483389,
    CombinedComputeUniformComponents "max_combined_compute_uniform_components" 0x8266 58368 231424 2147483389,
    CombinedUniformBlocks "max_combined_uniform_blocks" 0x8A2E 70 75 90,
    CombinedShaderStorageBlocks "max_combined_shader_storage_blocks" 0x90DC 8 64 96,
    CombinedTextureImageUnits "max_combined_texture_image_units" 0x8B4D 80 160 192,
    CombinedImageUniforms "max_combined_image_uniforms" 0x90CF 8 48 192,
    CombinedAtomicCounters "max_combined_atomic_counters" 0x92D7 8 8 98304,
    CombinedAtomicCounterBuffers "max_combined_atomic_counter_buffers" 0x92D1 1 48 96,
    CombinedShaderOutputResources "max_combined_shader_output_resources" 0x8F39 8 16 296,
    UniformLocations "max_uniform_locations" 0x826E 1024 4096 98304,
    UniformBufferBindings "max_uniform_buffer_bindings" 0x8A2F 84 84 120,
    UniformBlockSize "max_uniform_block_size" 0x8A30 16384 65536 2147483392,
    ShaderStorageBufferBindings "max_shader_storage_buffer_bindings" 0x90DD 8 64 96,
    ShaderStorageBlockSize "max_shader_storage_block_size" 0x90DE 134217728 134217728 2147483647,
    ImageUnits "max_image_units" 0x8F38 8 8 256,
    AtomicCounterBufferBindings "max_atomic_counter_buffer_bindings" 0x92DC 1 8 16,
    AtomicCounterBufferSize "max_atomic_counter_buffer_size" 0x92D8 32 16384 65536,
    VertexAttribs "max_vertex_attribs" 0x8869 16 16 32,
    VertexOutputComponents "max_vertex_output_components" 0x9122 64 128 128,
    TessControlInputComponents "max_tess_control_input_components" 0x886C 128 128 128,
    TessControlOutputComponents "max_tess_control_output_components" 0x8E83 128 128 128,
    TessControlTotalOutputComponents "max_tess_control_total_output_components" 0x8E85 4096 4096 4216,
    TessPatchComponents "max_tess_patch_components" 0x8E84 120 120 128,
    PatchVertices "max_patch_vertices" 0x8E7D 32 32 32,
    TessEvaluationInputComponents "max_tess_evaluation_input_components" 0x886D 128 128 128,
    TessEvaluationOutputComponents "max_tess_evaluation_output_components" 0x8E86 128 128 128,
    GeometryInputComponents "max_geometry_input_components" 0x9123 64 128 128,
    GeometryOutputComponents "max_geometry_output_components" 0x9124 128 128 128,
    GeometryOutputVertices "max_geometry_output_vertices" 0x8DE0 256 256 1024,
    GeometryTotalOutputComponents "max_geometry_total_output_components" 0x8DE1 1024 1024 4096,
    GeometryShaderInvocations "max_geometry_shader_invocations" 0x8E5A 32 32 127,
    VertexStreams "max_vertex_streams" 0x8E71 4 4 4,
    FragmentInputComponents "max_fragment_input_components" 0x9125 128 128 128,
    DrawBuffers "max_draw_buffers" 0x8824 8 8 8,
    DualSourceDrawBuffers "max_dual_source_draw_buffers" 0x88FC 1 1 1,
    ClipDistances "max_clip_distances" 0x0D32 8 8 8,
    CullDistances "max_cull_distances" 0x82F9 8 8 8,
    CombinedClipAndCullDistances "max_combined_clip_and_cull_distances" 0x82FA 8 8 8,
    TransformFeedbackBuffers "max_transform_feedback_buffers" 0x8E70 4 4 4,
    TransformFeedbackInterleavedComponents "max_transform_feedback_interleaved_components" 0x8C8A 64 64 128,
    ComputeWorkGroupInvocations "max_compute_work_group_invocations" 0x90EB 1024 1024 1536,
    ComputeSharedMemorySize "max_compute_shared_memory_size" 0x8262 32768 32768 65536,
    ComputeWorkGroupSizeX "max_compute_work_group_size_x" 0x91BF 1024 1024 1536,
    ComputeWorkGroupSizeY "max_compute_work_group_size_y" 0x91BF 1024 1024 1024,
    ComputeWorkGroupSizeZ "max_compute_work_group_size_z" 0x91BF 64 64 1024,
    VaryingComponents "max_varying_components" 0x8B4B 60 124 128,
}

impl Limit {
    /// The limits on a work group's size along x, y and z.
    pub const WORK_GROUP_SIZE: [Limit; 3] =
        [Limit::ComputeWorkGroupSizeX, Limit::ComputeWorkGroupSizeY, Limit::ComputeWorkGroupSizeZ];

    /// The key in a target file: GL's name in lower case.
    pub const fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// The enum for `glGetIntegerv`, and the index for a limit that takes `glGetIntegeri_v`.
    pub fn gl_query(self) -> (u32, Option<u32>) {
        let index = Self::WORK_GROUP_SIZE.iter().position(|&limit| limit == self);
        (Self::GL_ENUMS[self as usize], index.map(|index| index as u32))
    }
}

/// A value for every [`Limit`], which indexes it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Limits([u32; COUNT]);

impl Limits {
    /// The most that GL's signed integers can report.
    pub(crate) const UNLIMITED: Limits = Limits([i32::MAX as u32; COUNT]);
}

impl std::ops::Index<Limit> for Limits {
    type Output = u32;

    #[inline]
    fn index(&self, limit: Limit) -> &u32 {
        &self.0[limit as usize]
    }
}

impl std::ops::IndexMut<Limit> for Limits {
    fn index_mut(&mut self, limit: Limit) -> &mut u32 {
        &mut self.0[limit as usize]
    }
}
