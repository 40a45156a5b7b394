//! This machine's driver as a [`Target`].

use crate::rulings::COUNTER_OPERATIONS;
use crate::{Context, DriverProgram, SpirvStage};
use glow::HasContext;
use glspv_linker::Stage;
use glspv_linker::target::{Limit, Target};
use rspirv::binary::Assemble;
use rspirv::dr::Builder;
use rspirv::spirv::Capability::{self, *};
use rspirv::spirv::{AddressingModel, ExecutionMode, ExecutionModel, FunctionControl, MemoryModel};

const SPIR_V_EXTENSIONS: u32 = 0x9553;
const NUM_SPIR_V_EXTENSIONS: u32 = 0x9554;
const SUBGROUP_SUPPORTED_FEATURES: u32 = 0x9534;

/// What is beyond OpenGL 4.5: the GL extensions of which any one brings it, its SPIR-V extension if
/// it has one, and its capabilities (ARB_gl_spirv and ARB_spirv_extensions, appendix A).
const OPTIONAL: [(&[&str], Option<&str>, &[Capability]); 22] = [
    (&["GL_ARB_gpu_shader_int64"], None, &[Int64]),
    (&["GL_ARB_sparse_texture2"], None, &[SparseResidency]),
    (&["GL_ARB_sparse_texture_clamp"], None, &[MinLod]),
    (&["GL_EXT_shader_image_load_formatted"], None, &[StorageImageReadWithoutFormat]),
    (&["GL_NV_shader_atomic_int64"], None, &[Int64Atomics]),
    (&["GL_AMD_gpu_shader_half_float"], Some("SPV_AMD_gpu_shader_half_float"), &[Float16]),
    (&["GL_AMD_gpu_shader_int16"], Some("SPV_AMD_gpu_shader_int16"), &[Int16]),
    (
        &["GL_AMD_shader_explicit_vertex_parameter"],
        Some("SPV_AMD_shader_explicit_vertex_parameter"),
        &[],
    ),
    (&["GL_ARB_shader_stencil_export"], Some("SPV_EXT_shader_stencil_export"), &[StencilExportEXT]),
    (
        &["GL_ARB_shader_viewport_layer_array"],
        Some("SPV_EXT_shader_viewport_index_layer"),
        &[ShaderViewportIndexLayerEXT],
    ),
    (
        &["GL_ARB_shader_viewport_layer_array"],
        Some("SPV_NV_viewport_array2"),
        &[ShaderViewportIndexLayerEXT],
    ),
    (&["GL_NV_viewport_array2"], None, &[ShaderViewportMaskNV]),
    (&["GL_NV_stereo_view_rendering"], Some("SPV_NV_stereo_view_rendering"), &[ShaderStereoViewNV]),
    (
        &["GL_NV_geometry_shader_passthrough"],
        Some("SPV_NV_geometry_shader_passthrough"),
        &[GeometryShaderPassthroughNV],
    ),
    (
        &["GL_NV_sample_mask_override_coverage"],
        Some("SPV_NV_sample_mask_override_coverage"),
        &[SampleMaskOverrideCoverageNV],
    ),
    (
        &["GL_ARB_post_depth_coverage", "GL_EXT_post_depth_coverage"],
        Some("SPV_KHR_post_depth_coverage"),
        &[SampleMaskPostDepthCoverage],
    ),
    (
        &["GL_ARB_shader_atomic_counter_ops"],
        Some("SPV_KHR_shader_atomic_counter_ops"),
        &[AtomicStorageOps],
    ),
    (&["GL_ARB_shader_ballot"], Some("SPV_KHR_shader_ballot"), &[SubgroupBallotKHR]),
    (&["GL_ARB_shader_draw_parameters"], Some("SPV_KHR_shader_draw_parameters"), &[DrawParameters]),
    (&["GL_ARB_shader_group_vote"], Some("SPV_KHR_subgroup_vote"), &[SubgroupVoteKHR]),
    (
        &[],
        Some("SPV_KHR_16bit_storage"),
        &[StorageBuffer16BitAccess, UniformAndStorageBuffer16BitAccess, StorageInputOutput16],
    ),
    (&[], Some("SPV_KHR_variable_pointers"), &[VariablePointersStorageBuffer, VariablePointers]),
];

/// By their bit in `SUBGROUP_SUPPORTED_FEATURES_KHR` (KHR_shader_subgroup).
const SUBGROUP_FEATURES: [Capability; 8] = [
    GroupNonUniform,
    GroupNonUniformVote,
    GroupNonUniformArithmetic,
    GroupNonUniformBallot,
    GroupNonUniformShuffle,
    GroupNonUniformShuffleRelative,
    GroupNonUniformClustered,
    GroupNonUniformQuad,
];

/// Extensions that a driver with a later SPIR-V has as part of that, by its minor version.
const PART_OF_VERSION: [(u8, &str); 7] = [
    (3, "SPV_KHR_storage_buffer_storage_class"),
    (4, "SPV_KHR_no_integer_wrap_decoration"),
    (4, "SPV_GOOGLE_decorate_string"),
    (4, "SPV_GOOGLE_hlsl_functionality1"),
    (4, "SPV_GOOGLE_user_type"),
    (6, "SPV_KHR_non_semantic_info"),
    (6, "SPV_KHR_terminate_invocation"),
];

/// The driver's limits, the capabilities and extensions that it says it has, and the newest SPIR-V
/// that it links.
pub fn capture_target(context: &Context) -> Target {
    let mut target = Target::gl46_min();
    target.name = context.driver().into();
    target.describes_driver = true;
    // GL has no query for the version.
    let minor = (1..=6).rfind(|&minor| links_version(context, minor)).unwrap_or(0);
    target.spirv_version = (1, minor);

    let mut extensions = spirv_extensions(context);
    let included = PART_OF_VERSION.iter().filter(|row| row.0 <= minor);
    extensions.extend(included.map(|row| row.1.to_owned()));
    let mut capabilities = target.capabilities.to_vec();
    capabilities.retain(|capability| !OPTIONAL.iter().any(|row| row.2.contains(capability)));
    for (gl_extensions, extension, brought) in OPTIONAL {
        let is_listed =
            extension.is_some_and(|wanted| extensions.iter().any(|listed| listed == wanted));
        if is_listed || gl_extensions.iter().any(|name| context.has_extension(name)) {
            extensions.extend(extension.map(str::to_owned));
            capabilities.extend(brought);
        }
    }
    if capabilities.contains(&ShaderViewportIndexLayerEXT) && minor >= 5 {
        capabilities.extend([ShaderLayer, ShaderViewportIndex]);
    }
    capabilities.extend(subgroup_capabilities(context));
    if COUNTER_OPERATIONS.applies_to(&target.name) {
        capabilities.retain(|&capability| capability != AtomicStorageOps);
        extensions.retain(|name| name != "SPV_KHR_shader_atomic_counter_ops");
    }
    capabilities.sort();
    capabilities.dedup();
    extensions.sort();
    extensions.dedup();
    target.capabilities = capabilities.into();
    target.extensions = extensions.into_iter().map(Into::into).collect();
    // No query tells these. Compilers emit both, so they are taken as on `desktop`.
    target.bool_uniforms = true;
    target.interpolation_on_any_varying = true;
    // Nor does one tell how the driver counts, so only what every driver counts is refused.
    target.worst_case_counting = false;
    for limit in Limit::ALL {
        target.limits[limit] = context.limit(limit);
    }
    target
}

/// Whether the driver links an empty compute shader of SPIR-V 1.`minor`.
fn links_version(context: &Context, minor: u8) -> bool {
    let mut builder = Builder::new();
    builder.set_version(1, minor);
    builder.capability(Shader);
    builder.memory_model(AddressingModel::Logical, MemoryModel::GLSL450);
    let void = builder.type_void();
    let signature = builder.type_function(void, []);
    let main =
        builder.begin_function(void, None, FunctionControl::NONE, signature).and_then(|main| {
            builder.begin_block(None)?;
            builder.ret()?;
            builder.end_function().map(|()| main)
        });
    let main = main.expect("the function is the module's first, and its block is ended");
    builder.entry_point(ExecutionModel::GLCompute, main, "main", []);
    builder.execution_mode(main, ExecutionMode::LocalSize, [1; 3]);
    let bytes: Vec<u8> =
        builder.module().assemble().into_iter().flat_map(u32::to_ne_bytes).collect();
    DriverProgram::from_spirv(context, &[SpirvStage::new(Stage::Compute, &bytes)], false).is_ok()
}

fn subgroup_capabilities(context: &Context) -> impl Iterator<Item = Capability> {
    // SAFETY: the context is current, and with the extension this enum gives one integer.
    let query = || unsafe { context.gl().get_parameter_i32(SUBGROUP_SUPPORTED_FEATURES) };
    let features = if context.has_extension("GL_KHR_shader_subgroup") { query() } else { 0 };
    (0..).zip(SUBGROUP_FEATURES).filter(move |(bit, _)| features >> bit & 1 != 0).map(|row| row.1)
}

fn spirv_extensions(context: &Context) -> Vec<String> {
    if !context.has_extension("GL_ARB_spirv_extensions") {
        return Vec::new();
    }
    let gl = context.gl();
    // SAFETY: the context is current, and each index is below the driver's count.
    unsafe {
        let count = gl.get_parameter_i32(NUM_SPIR_V_EXTENSIONS) as u32;
        (0..count).map(|index| gl.get_parameter_indexed_string(SPIR_V_EXTENSIONS, index)).collect()
    }
}

impl Context {
    /// The driver's value of `limit`, at most `i32::MAX`.
    pub fn limit(&self, limit: Limit) -> u32 {
        // SAFETY: the context is current, and each of these enums gives one integer.
        let value = unsafe {
            match limit.gl_query() {
                (name, Some(index)) => self.gl().get_parameter_indexed_i64(name, index),
                (name, None) => self.gl().get_parameter_i64(name),
            }
        };
        // Drivers that keep a limit unsigned report the largest ones as negative.
        u64::try_from(value).unwrap_or(u64::MAX).min(i32::MAX as u64) as u32
    }
}
