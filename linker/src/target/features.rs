//! The capabilities and extensions of the built-in targets.

use spirv::Capability::{self, *};
use std::borrow::Cow;

/// Declares one list, and the lengths of the prefixes that `gl46-min` and `desktop` take.
macro_rules! tiers {
    ($list:ident $lengths:ident: $ty:ty = $wrap:path,
     [$($minimum:expr),*], [$($desktop:expr),*], [$($vulkan:expr),*]) => {
        pub(super) static $list: &[$ty] = &[$($wrap($minimum),)* $($wrap($desktop),)* $($wrap($vulkan),)*];
        pub(super) const $lengths: [usize; 2] = [[$($minimum),*].len(), [$($minimum,)* $($desktop),*].len()];
    };
}

tiers!(CAPABILITIES CAPABILITY_COUNTS: Capability = std::convert::identity,
    // OpenGL 4.6, table C.2.
    [
        Shader, Matrix, Geometry, Tessellation, Float64, AtomicStorage, AtomicStorageOps,
        ClipDistance, CullDistance, DerivativeControl, DrawParameters, GeometryPointSize,
        GeometryStreams, Image1D, ImageBuffer, ImageCubeArray, ImageGatherExtended, ImageMSArray,
        ImageQuery, ImageRect, InterpolationFunction, MultiViewport, SampleRateShading, Sampled1D,
        SampledBuffer, SampledCubeArray, SampledImageArrayDynamicIndexing, SampledRect,
        StorageBufferArrayDynamicIndexing, StorageImageArrayDynamicIndexing,
        StorageImageExtendedFormats, StorageImageMultisample, StorageImageWriteWithoutFormat,
        SubgroupVoteKHR, TessellationPointSize, TransformFeedback, UniformBufferArrayDynamicIndexing
    ],
    [
        Int64, Int64Atomics, Int16, Int8, Float16, StorageBuffer16BitAccess,
        UniformAndStorageBuffer16BitAccess, StorageInputOutput16, StorageBuffer8BitAccess,
        UniformAndStorageBuffer8BitAccess, SparseResidency, MinLod, StorageImageReadWithoutFormat,
        SubgroupBallotKHR, GroupNonUniform, GroupNonUniformVote, GroupNonUniformArithmetic,
        GroupNonUniformBallot, GroupNonUniformShuffle, GroupNonUniformShuffleRelative,
        GroupNonUniformClustered, GroupNonUniformQuad, ShaderViewportIndexLayerEXT, ShaderLayer,
        ShaderViewportIndex, StencilExportEXT, SampleMaskPostDepthCoverage,
        DemoteToHelperInvocation, FragmentShaderSampleInterlockEXT, FragmentShaderPixelInterlockEXT,
        ShaderClockKHR, VariablePointersStorageBuffer, VariablePointers, AtomicFloat32AddEXT,
        ShaderViewportMaskNV, ShaderStereoViewNV, GeometryShaderPassthroughNV,
        SampleMaskOverrideCoverageNV, DotProduct, DotProductInputAll, DotProductInput4x8Bit,
        DotProductInput4x8BitPacked, ExpectAssumeKHR
    ],
    [
        InputAttachment, MultiView, DeviceGroup, VulkanMemoryModel, VulkanMemoryModelDeviceScope,
        StoragePushConstant16, StoragePushConstant8
    ]
);

tiers!(EXTENSIONS EXTENSION_COUNTS: Cow<'static, str> = Cow::Borrowed,
    ["SPV_KHR_shader_draw_parameters", "SPV_KHR_subgroup_vote", "SPV_KHR_shader_atomic_counter_ops"],
    [
        "SPV_KHR_storage_buffer_storage_class", "SPV_KHR_shader_ballot", "SPV_KHR_16bit_storage",
        "SPV_KHR_8bit_storage", "SPV_KHR_post_depth_coverage", "SPV_KHR_variable_pointers",
        "SPV_KHR_shader_clock", "SPV_KHR_terminate_invocation", "SPV_KHR_non_semantic_info",
        "SPV_KHR_relaxed_extended_instruction", "SPV_KHR_no_integer_wrap_decoration",
        "SPV_EXT_shader_viewport_index_layer", "SPV_EXT_shader_stencil_export",
        "SPV_EXT_demote_to_helper_invocation", "SPV_EXT_fragment_shader_interlock",
        "SPV_EXT_shader_atomic_float_add", "SPV_AMD_gpu_shader_half_float",
        "SPV_AMD_gpu_shader_int16", "SPV_GOOGLE_decorate_string", "SPV_GOOGLE_hlsl_functionality1",
        "SPV_GOOGLE_user_type", "SPV_NV_viewport_array2", "SPV_NV_stereo_view_rendering",
        "SPV_NV_geometry_shader_passthrough", "SPV_NV_sample_mask_override_coverage",
        "SPV_AMD_shader_explicit_vertex_parameter", "SPV_KHR_integer_dot_product",
        "SPV_KHR_expect_assume"
    ],
    ["SPV_KHR_multiview", "SPV_KHR_device_group", "SPV_KHR_vulkan_memory_model"]
);
