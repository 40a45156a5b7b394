//! This machine's driver as a [`Target`].

use crate::Context;
use glow::HasContext;
use glspv_linker::target::{Limit, Target};
use rspirv::spirv::Capability::{self, *};

const SPIR_V_EXTENSIONS: u32 = 0x9553;
const NUM_SPIR_V_EXTENSIONS: u32 = 0x9554;

/// The capabilities beyond OpenGL 4.5's, under the GL or SPIR-V extension that brings them.
const OPTIONAL: [(&str, &[Capability]); 16] = [
    ("GL_ARB_gpu_shader_int64", &[Int64]),
    ("GL_ARB_sparse_texture2", &[SparseResidency]),
    ("GL_ARB_sparse_texture_clamp", &[MinLod]),
    ("GL_EXT_shader_image_load_formatted", &[StorageImageReadWithoutFormat]),
    ("GL_NV_shader_atomic_int64", &[Int64Atomics]),
    ("SPV_AMD_gpu_shader_half_float", &[Float16]),
    ("SPV_AMD_gpu_shader_int16", &[Int16]),
    ("SPV_EXT_shader_stencil_export", &[StencilExportEXT]),
    ("SPV_EXT_shader_viewport_index_layer", &[ShaderViewportIndexLayerEXT]),
    (
        "SPV_KHR_16bit_storage",
        &[StorageBuffer16BitAccess, UniformAndStorageBuffer16BitAccess, StorageInputOutput16],
    ),
    ("SPV_KHR_post_depth_coverage", &[SampleMaskPostDepthCoverage]),
    ("SPV_KHR_shader_atomic_counter_ops", &[AtomicStorageOps]),
    ("SPV_KHR_shader_ballot", &[SubgroupBallotKHR]),
    ("SPV_KHR_shader_draw_parameters", &[DrawParameters]),
    ("SPV_KHR_subgroup_vote", &[SubgroupVoteKHR]),
    ("SPV_KHR_variable_pointers", &[VariablePointersStorageBuffer, VariablePointers]),
];

/// The driver's limits, and the capabilities and extensions that it says it has.
///
/// GL has no query for the SPIR-V version, so that is the 1.0 that every driver takes.
pub fn capture_target(context: &Context) -> Target {
    let mut target = Target::gl46_min();
    target.name = context.driver().into();
    // OpenGL 4.6 has some extensions whether or not the driver lists them.
    let version = context.gl().version();
    let mut extensions = if (version.major, version.minor) >= (4, 6) {
        target.extensions.to_vec()
    } else {
        Vec::new()
    };
    extensions.extend(spirv_extensions(context).into_iter().map(Into::into));
    extensions.sort();
    extensions.dedup();
    target.extensions = extensions.into();
    let mut capabilities = target.capabilities.to_vec();
    for (extension, brought) in OPTIONAL {
        capabilities.retain(|capability| !brought.contains(capability));
        if context.has_extension(extension) || target.has_extension(extension) {
            capabilities.extend(brought);
        }
    }
    target.capabilities = capabilities.into();
    // No query tells these either. Compilers emit both, so they are taken as on `desktop`.
    target.bool_uniforms = true;
    target.interpolation_on_any_varying = true;
    for limit in Limit::ALL {
        target.limits[limit] = context.limit(limit);
    }
    target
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
