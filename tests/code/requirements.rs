//! Emitted code declares the version, capabilities and extensions that it needs, and no others.

use crate::stage::Linked;
use crate::support::glsl_with;
use glspv::{Stage, Target};
use glspv_harness::tools;

/// The emitted module's minor version, and what it declares besides `Shader`.
fn needs(module: &[u8], target: &Target) -> (u8, String) {
    let emitted = Linked::new(module, target).emit(false).unwrap();
    // An older `spirv-val` knows nothing of AMD's 16-bit interpolation.
    if tools::validate(module, "spv1.5").is_ok() {
        tools::validate(&emitted, &format!("spv1.{}", emitted[5])).unwrap();
    }
    let text = tools::disassemble(&emitted).unwrap();
    let declared = text.lines().map(str::trim).filter_map(|line| {
        line.strip_prefix("OpCapability ").or(line.strip_prefix("OpExtension "))
    });
    let names: Vec<_> =
        declared.filter(|&name| name != "Shader").map(|name| name.trim_matches('"')).collect();
    (emitted[5], names.join(" "))
}

fn compiled(stage: Stage, extensions: &[&str], source: &str) -> Vec<u8> {
    let lines: String =
        extensions.iter().map(|name| format!("#extension GL_{name} : require\n")).collect();
    glsl_with(stage, &(lines + source), &["-G", "--target-env", "spirv1.5"])
}

#[track_caller]
fn assert_needs(stage: Stage, extensions: &[&str], source: &str, expected: (u8, &str)) {
    let (minor, names) = needs(&compiled(stage, extensions, source), &Target::desktop());
    assert_eq!((minor, &*names), expected);
}

#[test]
fn code_that_is_removed_needs_nothing() {
    let extensions = ["KHR_shader_subgroup_arithmetic", "ARB_gpu_shader_int64"];
    let source = |stored| {
        format!(
            "layout(binding = 0) buffer B {{ uint n; }}; void main() {{ uint sum = subgroupAdd(uint(uint64_t(n) * n)); n = {stored}; }}"
        )
    };
    assert_needs(Stage::Compute, &extensions, &source("1"), (0, ""));
    assert_needs(
        Stage::Compute,
        &extensions,
        &source("sum"),
        (3, "Int64 GroupNonUniformArithmetic"),
    );
}

#[test]
fn only_the_members_of_gl_per_vertex_that_are_used_need_their_capabilities() {
    assert_needs(Stage::Vertex, &[], "void main() { gl_Position = vec4(0); }", (0, ""));
    assert_needs(
        Stage::Vertex,
        &[],
        "void main() { gl_CullDistance[0] = 1; }",
        (0, "CullDistance"),
    );
}

#[test]
fn a_viewport_index_needs_an_extension_only_before_the_geometry_stage() {
    let geometry = "layout(points) in; layout(points, max_vertices = 1) out; void main() { gl_ViewportIndex = 1; }";
    assert_needs(Stage::Geometry, &[], geometry, (0, "Geometry MultiViewport"));
    let expected = (0, "ShaderViewportIndexLayerEXT SPV_EXT_shader_viewport_index_layer");
    assert_needs(
        Stage::Vertex,
        &["ARB_shader_viewport_layer_array"],
        "void main() { gl_ViewportIndex = 1; }",
        expected,
    );
}

#[test]
fn small_types_need_arithmetic_only_if_the_code_computes_with_them() {
    let extensions = ["EXT_shader_explicit_arithmetic_types"];
    let source = |value| {
        format!(
            "layout(binding = 0) buffer B {{ float x; float16_t h; }}; void main() {{ x = float({value}); }}"
        )
    };
    assert_needs(
        Stage::Compute,
        &extensions,
        &source("h"),
        (0, "StorageBuffer16BitAccess SPV_KHR_16bit_storage"),
    );
    assert_needs(
        Stage::Compute,
        &extensions,
        &source("h * h"),
        (0, "Float16 StorageBuffer16BitAccess SPV_KHR_16bit_storage"),
    );
}

#[test]
fn the_functions_that_amd_extends_to_16_bits_keep_their_extensions() {
    let extensions = ["AMD_gpu_shader_half_float", "AMD_gpu_shader_int16"];
    let interpolates = "layout(location = 0) in f16vec4 v; layout(location = 0) out vec4 c; void main() { c = vec4(interpolateAtCentroid(v)); }";
    let splits = "layout(binding = 0) buffer B { float x; }; void main() { int16_t e; frexp(float16_t(x), e); x = e; }";
    let names = |stage, source| needs(&compiled(stage, &extensions, source), &Target::desktop()).1;
    assert!(names(Stage::Fragment, interpolates).contains("SPV_AMD_gpu_shader_half_float"));
    assert_eq!(names(Stage::Compute, splits), "Float16 Int16 SPV_AMD_gpu_shader_int16");
}

#[test]
fn an_implied_capability_keeps_its_extension() {
    let extensions = ["NV_stereo_view_rendering", "NV_viewport_array2"];
    let source = "void main() { gl_SecondaryPositionNV = vec4(1); gl_ViewportMask[0] = 1; }";
    let (_, names) = needs(&compiled(Stage::Vertex, &extensions, source), &Target::desktop());
    assert!(names.contains("SPV_NV_viewport_array2"), "{names}");
}

#[test]
fn a_feature_stays_for_a_driver_that_is_known_to_have_it() {
    let module =
        compiled(Stage::Fragment, &["EXT_demote_to_helper_invocation"], "void main() { demote; }");
    assert_eq!(needs(&module, &Target::desktop()).1, "");
    let driver = Target::from_ron("(describes_driver: true)").unwrap();
    assert_eq!(
        needs(&module, &driver).1,
        "DemoteToHelperInvocation SPV_EXT_demote_to_helper_invocation"
    );
}

#[test]
fn a_captured_target_takes_the_versions_that_its_driver_links() {
    let context = glspv_harness::Context::new().unwrap();
    let target = glspv_harness::capture_target(&context);
    for minor in 0..=6 {
        let version = format!("spirv1.{minor}");
        let module = glsl_with(
            Stage::Compute,
            "layout(binding = 0) buffer B { uint n; }; void main() { n = 1; }",
            &["-G", "--target-env", &version],
        );
        let on_driver = glspv_harness::DriverProgram::from_spirv(
            &context,
            &[glspv_harness::SpirvStage::new(Stage::Compute, &module)],
            false,
        );
        assert_eq!(
            crate::support::shader(&module, &target).is_ok(),
            on_driver.is_ok(),
            "{version}"
        );
    }
}

#[test]
fn an_undefined_initializer_is_left_out() {
    let module = crate::support::assembly(
        r#"OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 1 1 1 OpDecorate %zero SpecId 0 OpDecorate %u Location 0
        OpDecorate %B BufferBlock OpMemberDecorate %B 0 Offset 0 OpDecorate %b Binding 0
        %void = OpTypeVoid %action = OpTypeFunction %void %int = OpTypeInt 32 1 %B = OpTypeStruct %int
        %zero = OpSpecConstant %int 0 %first = OpConstant %int 0 %ratio = OpSpecConstantOp %int SDiv %zero %zero
        %loose = OpTypePointer UniformConstant %int %block = OpTypePointer Uniform %B
        %member = OpTypePointer Uniform %int
        %u = OpVariable %loose UniformConstant %ratio %b = OpVariable %block Uniform
        %main = OpFunction %void None %action %start = OpLabel
        %x = OpLoad %int %u %at = OpAccessChain %member %b %first OpStore %at %x OpReturn OpFunctionEnd"#,
    );
    tools::validate(&module, "spv1.5").unwrap();
    assert_eq!(needs(&module, &Target::desktop()), (0, String::new()));
}
