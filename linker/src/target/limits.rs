//! The implementation limits that a link can exceed.

use serde::Deserialize;

macro_rules! limits {
    ($($variant:ident $name:literal $gl_enum:literal $minimum:literal $desktop:literal,)*) => {
        /// One of GL's `MAX_*` values.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
        #[serde(field_identifier)]
        #[non_exhaustive]
        pub enum Limit {
            $(#[serde(rename = $name)] $variant,)*
        }

        const COUNT: usize = [$($name,)*].len();

        impl Limit {
            pub const ALL: [Limit; COUNT] = [$(Limit::$variant,)*];
            pub(super) const NAMES: [&str; COUNT] = [$($name,)*];
            const GL_ENUMS: [u32; COUNT] = [$($gl_enum,)*];
        }

        impl Limits {
            pub(super) const GL46_MINIMUM: Limits = Limits([$($minimum,)*]);
            pub(super) const DESKTOP: Limits = Limits([$($desktop,)*]);
        }
    };
}

// Each row: the key in a target file, GL's enum, OpenGL 4.6's minimum, and the `desktop` value.
limits! {
    VertexUniformComponents "max_vertex_uniform_components" 0x8B4A 1024 16384,
    TessControlUniformComponents "max_tess_control_uniform_components" 0x8E7F 1024 16384,
    TessEvaluationUniformComponents "max_tess_evaluation_uniform_components" 0x8E80 1024 16384,
    GeometryUniformComponents "max_geometry_uniform_components" 0x8DDF 1024 16384,
    FragmentUniformComponents "max_fragment_uniform_components" 0x8B49 1024 16384,
    ComputeUniformComponents "max_compute_uniform_components" 0x8263 1024 16384,
    VertexUniformBlocks "max_vertex_uniform_blocks" 0x8A2B 14 15,
    TessControlUniformBlocks "max_tess_control_uniform_blocks" 0x8E89 14 15,
    TessEvaluationUniformBlocks "max_tess_evaluation_uniform_blocks" 0x8E8A 14 15,
    GeometryUniformBlocks "max_geometry_uniform_blocks" 0x8A2C 14 15,
    FragmentUniformBlocks "max_fragment_uniform_blocks" 0x8A2D 14 15,
    ComputeUniformBlocks "max_compute_uniform_blocks" 0x91BB 14 15,
    VertexShaderStorageBlocks "max_vertex_shader_storage_blocks" 0x90D6 0 32,
    TessControlShaderStorageBlocks "max_tess_control_shader_storage_blocks" 0x90D8 0 32,
    TessEvaluationShaderStorageBlocks "max_tess_evaluation_shader_storage_blocks" 0x90D9 0 32,
    GeometryShaderStorageBlocks "max_geometry_shader_storage_blocks" 0x90D7 0 32,
    FragmentShaderStorageBlocks "max_fragment_shader_storage_blocks" 0x90DA 8 32,
    ComputeShaderStorageBlocks "max_compute_shader_storage_blocks" 0x90DB 8 32,
    VertexTextureImageUnits "max_vertex_texture_image_units" 0x8B4C 16 32,
    TessControlTextureImageUnits "max_tess_control_texture_image_units" 0x8E81 16 32,
    TessEvaluationTextureImageUnits "max_tess_evaluation_texture_image_units" 0x8E82 16 32,
    GeometryTextureImageUnits "max_geometry_texture_image_units" 0x8C29 16 32,
    TextureImageUnits "max_texture_image_units" 0x8872 16 32,
    ComputeTextureImageUnits "max_compute_texture_image_units" 0x91BC 16 32,
    VertexImageUniforms "max_vertex_image_uniforms" 0x90CA 0 32,
    TessControlImageUniforms "max_tess_control_image_uniforms" 0x90CB 0 32,
    TessEvaluationImageUniforms "max_tess_evaluation_image_uniforms" 0x90CC 0 32,
    GeometryImageUniforms "max_geometry_image_uniforms" 0x90CD 0 32,
    FragmentImageUniforms "max_fragment_image_uniforms" 0x90CE 8 32,
    ComputeImageUniforms "max_compute_image_uniforms" 0x91BD 8 32,
    VertexAtomicCounters "max_vertex_atomic_counters" 0x92D2 0 16384,
    TessControlAtomicCounters "max_tess_control_atomic_counters" 0x92D3 0 16384,
    TessEvaluationAtomicCounters "max_tess_evaluation_atomic_counters" 0x92D4 0 16384,
    GeometryAtomicCounters "max_geometry_atomic_counters" 0x92D5 0 16384,
    FragmentAtomicCounters "max_fragment_atomic_counters" 0x92D6 8 16384,
    ComputeAtomicCounters "max_compute_atomic_counters" 0x8265 8 16384,
    VertexAtomicCounterBuffers "max_vertex_atomic_counter_buffers" 0x92CC 0 16,
    TessControlAtomicCounterBuffers "max_tess_control_atomic_counter_buffers" 0x92CD 0 16,
    TessEvaluationAtomicCounterBuffers "max_tess_evaluation_atomic_counter_buffers" 0x92CE 0 16,
    GeometryAtomicCounterBuffers "max_geometry_atomic_counter_buffers" 0x92CF 0 16,
    FragmentAtomicCounterBuffers "max_fragment_atomic_counter_buffers" 0x92D0 1 16,
    ComputeAtomicCounterBuffers "max_compute_atomic_counter_buffers" 0x8264 8 16,
    CombinedVertexUniformComponents "max_combined_vertex_uniform_components" 0x8A31 58368 262144,
    CombinedTessControlUniformComponents "max_combined_tess_control_uniform_components" 0x8E1E 58368 262144,
    CombinedTessEvaluationUniformComponents "max_combined_tess_evaluation_uniform_components" 0x8E1F 58368 262144,
    CombinedGeometryUniformComponents "max_combined_geometry_uniform_components" 0x8A32 58368 262144,
    CombinedFragmentUniformComponents "max_combined_fragment_uniform_components" 0x8A33 58368 262144,
    CombinedComputeUniformComponents "max_combined_compute_uniform_components" 0x8266 58368 262144,
    CombinedUniformBlocks "max_combined_uniform_blocks" 0x8A2E 70 90,
    CombinedShaderStorageBlocks "max_combined_shader_storage_blocks" 0x90DC 8 96,
    CombinedTextureImageUnits "max_combined_texture_image_units" 0x8B4D 80 192,
    CombinedImageUniforms "max_combined_image_uniforms" 0x90CF 8 192,
    CombinedAtomicCounters "max_combined_atomic_counters" 0x92D7 8 98304,
    CombinedAtomicCounterBuffers "max_combined_atomic_counter_buffers" 0x92D1 1 96,
    CombinedShaderOutputResources "max_combined_shader_output_resources" 0x8F39 8 296,
    UniformLocations "max_uniform_locations" 0x826E 1024 98304,
    UniformBufferBindings "max_uniform_buffer_bindings" 0x8A2F 84 90,
    UniformBlockSize "max_uniform_block_size" 0x8A30 16384 65536,
    ShaderStorageBufferBindings "max_shader_storage_buffer_bindings" 0x90DD 8 96,
    ShaderStorageBlockSize "max_shader_storage_block_size" 0x90DE 134217728 2147483647,
    ImageUnits "max_image_units" 0x8F38 8 192,
    AtomicCounterBufferBindings "max_atomic_counter_buffer_bindings" 0x92DC 1 16,
    AtomicCounterBufferSize "max_atomic_counter_buffer_size" 0x92D8 32 65536,
    VertexAttribs "max_vertex_attribs" 0x8869 16 32,
    VertexOutputComponents "max_vertex_output_components" 0x9122 64 128,
    TessControlInputComponents "max_tess_control_input_components" 0x886C 128 128,
    TessControlOutputComponents "max_tess_control_output_components" 0x8E83 128 128,
    TessControlTotalOutputComponents "max_tess_control_total_output_components" 0x8E85 4096 4216,
    TessPatchComponents "max_tess_patch_components" 0x8E84 120 120,
    PatchVertices "max_patch_vertices" 0x8E7D 32 32,
    TessEvaluationInputComponents "max_tess_evaluation_input_components" 0x886D 128 128,
    TessEvaluationOutputComponents "max_tess_evaluation_output_components" 0x8E86 128 128,
    GeometryInputComponents "max_geometry_input_components" 0x9123 64 128,
    GeometryOutputComponents "max_geometry_output_components" 0x9124 128 128,
    GeometryOutputVertices "max_geometry_output_vertices" 0x8DE0 256 1024,
    GeometryTotalOutputComponents "max_geometry_total_output_components" 0x8DE1 1024 4096,
    GeometryShaderInvocations "max_geometry_shader_invocations" 0x8E5A 32 32,
    VertexStreams "max_vertex_streams" 0x8E71 4 4,
    FragmentInputComponents "max_fragment_input_components" 0x9125 128 128,
    DrawBuffers "max_draw_buffers" 0x8824 8 8,
    DualSourceDrawBuffers "max_dual_source_draw_buffers" 0x88FC 1 1,
    ClipDistances "max_clip_distances" 0x0D32 8 8,
    CullDistances "max_cull_distances" 0x82F9 8 8,
    CombinedClipAndCullDistances "max_combined_clip_and_cull_distances" 0x82FA 8 8,
    TransformFeedbackBuffers "max_transform_feedback_buffers" 0x8E70 4 4,
    TransformFeedbackInterleavedComponents "max_transform_feedback_interleaved_components" 0x8C8A 64 128,
    ComputeWorkGroupInvocations "max_compute_work_group_invocations" 0x90EB 1024 1024,
    ComputeSharedMemorySize "max_compute_shared_memory_size" 0x8262 32768 65536,
    ComputeWorkGroupSizeX "max_compute_work_group_size_x" 0x91BF 1024 1024,
    ComputeWorkGroupSizeY "max_compute_work_group_size_y" 0x91BF 1024 1024,
    ComputeWorkGroupSizeZ "max_compute_work_group_size_z" 0x91BF 64 1024,
}

/// The limits that each stage has one of, in the order of [`Stage::ALL`](crate::Stage::ALL).
impl Limit {
    pub const UNIFORM_COMPONENTS: [Limit; 6] = [
        Limit::VertexUniformComponents,
        Limit::TessControlUniformComponents,
        Limit::TessEvaluationUniformComponents,
        Limit::GeometryUniformComponents,
        Limit::FragmentUniformComponents,
        Limit::ComputeUniformComponents,
    ];
    pub const UNIFORM_BLOCKS: [Limit; 6] = [
        Limit::VertexUniformBlocks,
        Limit::TessControlUniformBlocks,
        Limit::TessEvaluationUniformBlocks,
        Limit::GeometryUniformBlocks,
        Limit::FragmentUniformBlocks,
        Limit::ComputeUniformBlocks,
    ];
    pub const SHADER_STORAGE_BLOCKS: [Limit; 6] = [
        Limit::VertexShaderStorageBlocks,
        Limit::TessControlShaderStorageBlocks,
        Limit::TessEvaluationShaderStorageBlocks,
        Limit::GeometryShaderStorageBlocks,
        Limit::FragmentShaderStorageBlocks,
        Limit::ComputeShaderStorageBlocks,
    ];
    pub const TEXTURE_IMAGE_UNITS: [Limit; 6] = [
        Limit::VertexTextureImageUnits,
        Limit::TessControlTextureImageUnits,
        Limit::TessEvaluationTextureImageUnits,
        Limit::GeometryTextureImageUnits,
        Limit::TextureImageUnits,
        Limit::ComputeTextureImageUnits,
    ];
    pub const IMAGE_UNIFORMS: [Limit; 6] = [
        Limit::VertexImageUniforms,
        Limit::TessControlImageUniforms,
        Limit::TessEvaluationImageUniforms,
        Limit::GeometryImageUniforms,
        Limit::FragmentImageUniforms,
        Limit::ComputeImageUniforms,
    ];
    pub const ATOMIC_COUNTERS: [Limit; 6] = [
        Limit::VertexAtomicCounters,
        Limit::TessControlAtomicCounters,
        Limit::TessEvaluationAtomicCounters,
        Limit::GeometryAtomicCounters,
        Limit::FragmentAtomicCounters,
        Limit::ComputeAtomicCounters,
    ];
    pub const ATOMIC_COUNTER_BUFFERS: [Limit; 6] = [
        Limit::VertexAtomicCounterBuffers,
        Limit::TessControlAtomicCounterBuffers,
        Limit::TessEvaluationAtomicCounterBuffers,
        Limit::GeometryAtomicCounterBuffers,
        Limit::FragmentAtomicCounterBuffers,
        Limit::ComputeAtomicCounterBuffers,
    ];
    pub const TOTAL_UNIFORM_COMPONENTS: [Limit; 6] = [
        Limit::CombinedVertexUniformComponents,
        Limit::CombinedTessControlUniformComponents,
        Limit::CombinedTessEvaluationUniformComponents,
        Limit::CombinedGeometryUniformComponents,
        Limit::CombinedFragmentUniformComponents,
        Limit::CombinedComputeUniformComponents,
    ];
    pub const WORK_GROUP_SIZE: [Limit; 3] =
        [Limit::ComputeWorkGroupSizeX, Limit::ComputeWorkGroupSizeY, Limit::ComputeWorkGroupSizeZ];
}

impl Limit {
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
    pub(super) const UNLIMITED: Limits = Limits([i32::MAX as u32; COUNT]);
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
