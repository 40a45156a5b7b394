//! The device features and extensions that a stage's code needs (Vulkan 1.3, appendix A).

use super::{Features, inexpressible};
use crate::{Fault, Stage};
use glspv_linker::ir::*;
use glspv_linker::requirements::Requirements;
use rspirv::spirv::Scope;

/// The features, extensions and subgroup operations that allow `capability`, if Vulkan has it. The
/// form of a name tells which of the three it is.
fn enablers(capability: Capability) -> Option<&'static [&'static str]> {
    use Capability::*;
    const SMALL_TYPES: &str = "VK_KHR_shader_float16_int8";
    const BYTES: &str = "VK_KHR_8bit_storage";
    const CAPTURE: &str = "VK_EXT_transform_feedback";
    const INTERLOCK: &str = "VK_EXT_fragment_shader_interlock";
    const LAYER: &str = "VK_EXT_shader_viewport_index_layer";
    Some(match capability {
        Shader | Matrix | Sampled1D | Image1D | SampledBuffer | ImageBuffer | ImageQuery
        | DerivativeControl => &[],
        // Their features depend on the memory or the scope.
        Int64Atomics | AtomicFloat32AddEXT | AtomicFloat64AddEXT | ShaderClockKHR => &[],
        Geometry => &["geometryShader"],
        Tessellation => &["tessellationShader"],
        GeometryPointSize | TessellationPointSize => &["shaderTessellationAndGeometryPointSize"],
        Float64 => &["shaderFloat64"],
        Float16 => &["shaderFloat16", SMALL_TYPES],
        Int64 => &["shaderInt64"],
        Int16 => &["shaderInt16"],
        Int8 => &["shaderInt8", SMALL_TYPES],
        StorageBuffer16BitAccess => &["storageBuffer16BitAccess"],
        UniformAndStorageBuffer16BitAccess => {
            &["uniformAndStorageBuffer16BitAccess", "storageBuffer16BitAccess"]
        }
        StorageInputOutput16 => &["storageInputOutput16"],
        StorageBuffer8BitAccess => &["storageBuffer8BitAccess", BYTES],
        UniformAndStorageBuffer8BitAccess => {
            &["uniformAndStorageBuffer8BitAccess", "storageBuffer8BitAccess", BYTES]
        }
        VariablePointersStorageBuffer => &["variablePointersStorageBuffer"],
        VariablePointers => &["variablePointers", "variablePointersStorageBuffer"],
        ClipDistance => &["shaderClipDistance"],
        CullDistance => &["shaderCullDistance"],
        DrawParameters => &["shaderDrawParameters"],
        MultiViewport => &["multiViewport"],
        ShaderViewportIndexLayerEXT => &["multiViewport", LAYER],
        ShaderViewportMaskNV => &["multiViewport", LAYER, "VK_NV_viewport_array2"],
        TransformFeedback => &["transformFeedback", CAPTURE],
        GeometryStreams => &["geometryStreams", CAPTURE],
        SampleRateShading | InterpolationFunction => &["sampleRateShading"],
        SampleMaskPostDepthCoverage => &["VK_EXT_post_depth_coverage"],
        SampleMaskOverrideCoverageNV => &["VK_NV_sample_mask_override_coverage"],
        StencilExportEXT => &["VK_EXT_shader_stencil_export"],
        FragmentShaderPixelInterlockEXT => &["fragmentShaderPixelInterlock", INTERLOCK],
        FragmentShaderSampleInterlockEXT => &["fragmentShaderSampleInterlock", INTERLOCK],
        DemoteToHelperInvocation => {
            &["shaderDemoteToHelperInvocation", "VK_EXT_shader_demote_to_helper_invocation"]
        }
        ImageCubeArray | SampledCubeArray => &["imageCubeArray"],
        ImageGatherExtended => &["shaderImageGatherExtended"],
        StorageImageMultisample | ImageMSArray => &["shaderStorageImageMultisample"],
        StorageImageExtendedFormats => &["shaderStorageImageExtendedFormats"],
        StorageImageReadWithoutFormat => &["shaderStorageImageReadWithoutFormat"],
        StorageImageWriteWithoutFormat => &["shaderStorageImageWriteWithoutFormat"],
        SparseResidency => &["shaderResourceResidency"],
        MinLod => &["shaderResourceMinLod"],
        UniformBufferArrayDynamicIndexing => &["shaderUniformBufferArrayDynamicIndexing"],
        StorageBufferArrayDynamicIndexing => &["shaderStorageBufferArrayDynamicIndexing"],
        SampledImageArrayDynamicIndexing => &["shaderSampledImageArrayDynamicIndexing"],
        StorageImageArrayDynamicIndexing => &["shaderStorageImageArrayDynamicIndexing"],
        SubgroupBallotKHR => &["VK_EXT_shader_subgroup_ballot"],
        SubgroupVoteKHR => &["VK_EXT_shader_subgroup_vote"],
        GroupNonUniform => &["VK_SUBGROUP_FEATURE_BASIC_BIT"],
        GroupNonUniformVote => &["VK_SUBGROUP_FEATURE_VOTE_BIT"],
        GroupNonUniformArithmetic => &["VK_SUBGROUP_FEATURE_ARITHMETIC_BIT"],
        GroupNonUniformBallot => &["VK_SUBGROUP_FEATURE_BALLOT_BIT"],
        GroupNonUniformShuffle => &["VK_SUBGROUP_FEATURE_SHUFFLE_BIT"],
        GroupNonUniformShuffleRelative => &["VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT"],
        GroupNonUniformClustered => &["VK_SUBGROUP_FEATURE_CLUSTERED_BIT"],
        GroupNonUniformQuad => &["VK_SUBGROUP_FEATURE_QUAD_BIT"],
        _ => return None,
    })
}

impl Features {
    /// Takes in what one stage needs.
    pub(super) fn add(
        &mut self,
        code: &Executable,
        requirements: &Requirements,
    ) -> Result<(), Fault> {
        for &capability in &requirements.capabilities {
            let lacking = || inexpressible(format_args!("the capability `{capability:?}`"));
            self.need(enablers(capability).ok_or_else(lacking)?);
        }
        for &extension in &requirements.extensions {
            self.need(match extension {
                "SPV_AMD_gpu_shader_half_float" => &["VK_AMD_gpu_shader_half_float"],
                "SPV_AMD_gpu_shader_int16" => &["VK_AMD_gpu_shader_int16"],
                "SPV_AMD_shader_explicit_vertex_parameter" => {
                    &["VK_AMD_shader_explicit_vertex_parameter"]
                }
                // The rest come with a capability, or are part of Vulkan 1.1.
                _ => &[],
            });
        }
        if requirements.minor_version > 3 {
            self.api_version = (1, 2);
        }
        code.entry.uses.iter().for_each(|usage| self.variable(code, usage.variable));
        for function in code.functions.values() {
            let rare = function.instructions.iter().filter(|(_, instruction)| {
                matches!(instruction.op, Op::Atomic(_) | Op::ImageAtomic(_) | Op::Intrinsic(..))
            });
            rare.for_each(|(value, _)| self.instruction(&code.declarations, function, value));
        }
        Ok(())
    }

    fn need(&mut self, names: &[&'static str]) {
        for name in names {
            let list = match name {
                _ if name.starts_with("VK_SUBGROUP") => &mut self.subgroup_operations,
                _ if name.starts_with("VK_") => &mut self.extensions,
                _ => &mut self.features,
            };
            if let Err(at) = list.binary_search(name) {
                list.insert(at, name);
            }
        }
    }

    fn variable(&mut self, code: &Executable, variable: Variable) {
        let (types, data) = (&code.declarations.types, &code.declarations.variables[variable]);
        if data.placement.index == Some(1) {
            self.need(&["dualSrcBlend"]);
        }
        let inner = types.without_arrays(data.ty).0;
        let is_writable = |qualifiers: Qualifiers| !qualifiers.contains(Qualifiers::NON_WRITABLE);
        let is_storage = match data.mode {
            Mode::StorageBlock => {
                types.members_of(inner).iter().any(|it| is_writable(it.qualifiers))
            }
            Mode::Uniform => matches!(types.kind(inner), Kind::Image(image) if image.storage),
            _ => false,
        };
        match code.entry.stage {
            _ if !is_storage || !is_writable(data.qualifiers) => {}
            Stage::Compute => {}
            Stage::Fragment => self.need(&["fragmentStoresAndAtomics"]),
            _ => self.need(&["vertexPipelineStoresAndAtomics"]),
        }
    }

    fn instruction(&mut self, declarations: &Declarations, function: &FunctionData, value: Value) {
        let op = function.instructions[value].op;
        let types = &declarations.types;
        let type_of = |&operand: &Value| function.type_of(declarations, operand);
        match op {
            Op::Atomic(atomic) => {
                if let Some((mode, stored)) = types.pointee(type_of(&function.operands(value)[0])) {
                    self.atomic(atomic, usize::from(mode == Mode::Shared), stored.as_scalar());
                }
            }
            Op::ImageAtomic(atomic) => {
                if let Kind::Image(image) = types.kind(type_of(&function.operands(value)[0])) {
                    self.atomic(atomic, 2, Some(image.texel));
                }
            }
            Op::Intrinsic(Intrinsic::ReadClockKHR, _) => {
                let is_device =
                    declarations.known(function.operands(value)[0]) == Some(Scope::Device as u32);
                let clock = if is_device { "shaderDeviceClock" } else { "shaderSubgroupClock" };
                self.need(&[clock, "VK_KHR_shader_clock"]);
            }
            Op::Intrinsic(..) if op.info().effects.needs_subgroup => {
                let mut shapes =
                    function.operands(value).iter().filter_map(|it| type_of(it).shape());
                if shapes.any(|shape| shape.scalar.bits() != 32 && shape.scalar != Scalar::F64) {
                    self.need(&[
                        "shaderSubgroupExtendedTypes",
                        "VK_KHR_shader_subgroup_extended_types",
                    ]);
                }
            }
            _ => {}
        }
    }

    /// `memory` is 0 for a buffer, 1 for shared memory and 2 for an image.
    fn atomic(&mut self, atomic: Atomic, memory: usize, stored: Option<Scalar>) {
        const FLOATS: &str = "VK_EXT_shader_atomic_float";
        let (features, extension): (&[_], _) = match (stored, atomic == Atomic::AtomicFAddEXT) {
            (Some(Scalar::I64 | Scalar::U64), _) => (
                &["shaderBufferInt64Atomics", "shaderSharedInt64Atomics"],
                "VK_KHR_shader_atomic_int64",
            ),
            (Some(Scalar::F32), true) => (
                &[
                    "shaderBufferFloat32AtomicAdd",
                    "shaderSharedFloat32AtomicAdd",
                    "shaderImageFloat32AtomicAdd",
                ],
                FLOATS,
            ),
            (Some(Scalar::F32), false) => (
                &[
                    "shaderBufferFloat32Atomics",
                    "shaderSharedFloat32Atomics",
                    "shaderImageFloat32Atomics",
                ],
                FLOATS,
            ),
            (Some(Scalar::F64), true) => {
                (&["shaderBufferFloat64AtomicAdd", "shaderSharedFloat64AtomicAdd"], FLOATS)
            }
            (Some(Scalar::F64), false) => {
                (&["shaderBufferFloat64Atomics", "shaderSharedFloat64Atomics"], FLOATS)
            }
            _ => return,
        };
        features.get(memory).into_iter().for_each(|&feature| self.need(&[feature, extension]));
    }
}
