//! Each of a target's limits: a program links at exactly what it needs, and not at one less.

use crate::sketch::Sketch;
use crate::support::{assembly, glsl, shader};
use glspv::target::Limit::{self, *};
use glspv::{Code, LinkOptions, PipelineKind, Stage, Target};

/// The same uniforms for each stage: 9 loose components, 2 uniform blocks of 32 bytes, 3 storage
/// blocks of 48, 4 samplers, 5 images, and 6 counters in 2 buffers.
const RESOURCES: &str = "
    AT(20) uniform mat3 spin;
    BIND(3) uniform Tile { vec4 corners[2]; } tiles[2];
    BIND(4) buffer Bin { vec4 sums[3]; } bins[3];
    layout(location = 0, binding = 6) uniform sampler2D pages[4];
    layout(location = 4, binding = 8, r32f) uniform image2D planes[5];
    layout(binding = 0, offset = 8) uniform atomic_uint hits[5];
    BIND(0) uniform atomic_uint misses;
    !patch %misses Binding 0 => %misses Binding 2
    !patch %misses Offset 28 => %misses Offset 0
    void touch() {
        READ(spin); READ(tiles[0].corners[0]); READ(bins[0].sums[0]); textureSize(pages[0], 0);
        imageSize(planes[0]); atomicCounter(hits[0]); atomicCounter(misses);
    }";

/// The stages leave more locations unused as they go, so that no two limits share a value.
const PIPELINE: &str = "
    [vertex]
    RESOURCES
    AT(6) in vec4 place; AT(0) out vec4 given; AT(1) out vec4 spare; out float gl_ClipDistance[3], gl_CullDistance[2];
    void main() { touch(); given = spare = place; gl_ClipDistance[0] = gl_CullDistance[0] = 0.0; }
    [tess_control]
    RESOURCES
    layout(vertices = 5) out; AT(0) in vec4 taken[]; AT(2) out vec4 given[]; AT(0) patch out vec3 level;
    void main() { touch(); given[gl_InvocationID] = taken[0]; level = vec3(0); }
    [tess_evaluation]
    RESOURCES
    layout(triangles) in; AT(2) in vec4 taken[]; AT(3) out vec4 given;
    void main() { touch(); given = taken[0]; }
    [geometry]
    RESOURCES
    layout(triangles, invocations = 7) in; layout(points, max_vertices = 11) out;
    AT(3) in vec4 taken[]; AT(4) out vec4 given;
    layout(location = 5, stream = 2, xfb_buffer = 1, xfb_offset = 0, xfb_stride = 36) out float kept;
    void main() { touch(); given = taken[0]; kept = 0.0; }
    [fragment]
    RESOURCES
    AT(4) in vec4 taken; AT(2) out vec4 color;
    void main() { touch(); color = taken; }";

const COMPUTE: &str = "
    [compute]
    RESOURCES
    layout(local_size_x = 2, local_size_y = 3, local_size_z = 5) in; shared vec4 lanes[7];
    void main() { touch(); lanes[0] = vec4(0); }";

const TWO_STAGES: &str = "
    [vertex]
    AT(3) out vec4 given; AT(5) out vec2 spare;
    void main() { gl_Position = given = vec4(0); spare = vec2(0); }
    [fragment]
    AT(3) in vec4 taken; void main() { READ(taken); }";

const DUAL_SOURCE: &str = "
    [fragment]
    layout(location = 0, index = 1) out vec4 coverage; void main() { coverage = vec4(0); }";

const WIDE_ATTRIBUTES: &str = "
    [vertex]
    AT(0) in dvec4 far[2]; void main() { READ(far[0]); }";

fn stage_needs(stage: Stage) -> [(Limit, u32); 8] {
    let limits = &stage.properties().limits;
    [
        (limits.uniform_components, 9),
        (limits.combined_uniform_components, 25),
        (limits.uniform_blocks, 2),
        (limits.storage_blocks, 3),
        (limits.texture_units, 4),
        (limits.images, 5),
        (limits.counters, 6),
        (limits.counter_buffers, 2),
    ]
}

const PIPELINE_NEEDS: &[(Limit, u32)] = &[
    (CombinedUniformBlocks, 10),
    (CombinedShaderStorageBlocks, 15),
    (CombinedTextureImageUnits, 20),
    (CombinedImageUniforms, 25),
    (CombinedAtomicCounters, 30),
    (CombinedAtomicCounterBuffers, 10),
    (CombinedShaderOutputResources, 15 + 25 + 1),
    (UniformLocations, 21),
    (UniformBufferBindings, 5),
    (UniformBlockSize, 32),
    (ShaderStorageBufferBindings, 7),
    (ShaderStorageBlockSize, 48),
    (ImageUnits, 13),
    (AtomicCounterBufferBindings, 3),
    (AtomicCounterBufferSize, 28),
    (VertexAttribs, 7),
    (VertexOutputComponents, 8),
    (TessControlInputComponents, 4),
    (TessControlOutputComponents, 12),
    (TessControlTotalOutputComponents, 5 * 4 + 3),
    (TessPatchComponents, 3),
    (PatchVertices, 5),
    (TessEvaluationInputComponents, 12),
    (TessEvaluationOutputComponents, 16),
    (GeometryInputComponents, 16),
    (GeometryOutputComponents, 24),
    (GeometryOutputVertices, 11),
    (GeometryTotalOutputComponents, 11 * 5),
    (GeometryShaderInvocations, 7),
    (VertexStreams, 3),
    (FragmentInputComponents, 20),
    (DrawBuffers, 3),
    (ClipDistances, 3),
    (CullDistances, 2),
    (CombinedClipAndCullDistances, 5),
    (TransformFeedbackBuffers, 2),
    (TransformFeedbackInterleavedComponents, 9),
];

const COMPUTE_NEEDS: &[(Limit, u32)] = &[
    (ComputeWorkGroupSizeX, 2),
    (ComputeWorkGroupSizeY, 3),
    (ComputeWorkGroupSizeZ, 5),
    (ComputeWorkGroupInvocations, 30),
    (ComputeSharedMemorySize, 112),
    // The last unit, where the count of samplers is less.
    (CombinedTextureImageUnits, 10),
];

#[test]
fn each_limit_is_exact() {
    let of_stages = |kind| {
        let stages = Stage::ALL.into_iter().filter(|stage| stage.properties().pipeline == kind);
        stages.flat_map(stage_needs).collect::<Vec<_>>()
    };
    let programs = [
        (PIPELINE, [PIPELINE_NEEDS, &of_stages(PipelineKind::Graphics)].concat()),
        (COMPUTE, [COMPUTE_NEEDS, &of_stages(PipelineKind::Compute)].concat()),
        (TWO_STAGES, vec![(VaryingComponents, 4 + 2)]),
        (DUAL_SOURCE, vec![(DualSourceDrawBuffers, 1)]),
        (WIDE_ATTRIBUTES, vec![(VertexAttribs, 4)]),
    ];
    for limit in Limit::ALL {
        assert!(
            programs.iter().flat_map(|program| &program.1).any(|need| need.0 == limit),
            "{limit:?} has no test"
        );
    }
    for (text, needs) in programs {
        let mut sketch = Sketch::new(&text.replace("RESOURCES", RESOURCES));
        for (limit, needed) in needs {
            sketch.target.limits[limit] = needed - 1;
            let errors = sketch.link().err().unwrap_or_else(|| panic!("{limit:?} is not enforced"));
            let named = format!("{} is {}", limit.name().to_uppercase(), needed - 1);
            assert!(
                errors
                    .iter()
                    .all(|error| error.code == Code::Limit && error.message.contains(&named)),
                "{errors}"
            );
            sketch.target.limits[limit] = needed;
            sketch.link().unwrap_or_else(|errors| panic!("{errors}"));
        }
    }
}

#[test]
fn a_position_that_is_marked_per_patch_is_not_taken_off_the_varyings() {
    let vertex = glsl(Stage::Vertex, "void main() { gl_Position = vec4(1); }");
    let text = glspv_harness::tools::disassemble(&vertex).unwrap();
    let patch = "BuiltIn Position\nOpMemberDecorate %gl_PerVertex 0 Patch";
    let modules = [
        assembly(&text.replace("BuiltIn Position", patch)),
        glsl(Stage::Fragment, "void main() {}"),
    ];
    let target = Target::gl46_min();
    let shaders = modules.each_ref().map(|module| shader(module, &target).unwrap());
    let program = glspv::link(&shaders, &target, LinkOptions::new()).unwrap();
    assert!(program.warnings().is_empty());
}
