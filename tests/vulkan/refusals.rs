//! What Vulkan cannot express is refused by name.

use crate::both::{edited, link, linked};
use crate::support::{assembly, glsl};
use glspv::ir::{Mode, Op, Type, VariableData};
use glspv::vulkan::VulkanOptions;
use glspv::{LinkOptions, ProgramCode, Stage, passes};

const RESULT: &str =
    "layout(local_size_x = 1) in; layout(binding = 0) buffer Result { int result; };";

#[track_caller]
fn refuses(code: &ProgramCode, options: VulkanOptions, cause: &str) {
    let log = code.emit_vulkan(&options).unwrap_err().to_string();
    assert!(log.contains(cause), "no `{cause}` in\n{log}");
}

#[test]
fn each_feature_that_vulkan_lacks_is_named() {
    let compute =
        |text: &str, edits: &[_]| edited(Stage::Compute, &format!("{RESULT} {text}"), edits);
    let cases = [
        (
            compute(
                "layout(binding = 0) uniform isampler2D map; void main() { result = texelFetchOffset(map, ivec2(0), 0, ivec2(1)).x; }",
                &[("ConstOffset", "Offset"), ("OpCapability Shader", "OpCapability Shader\nOpCapability ImageGatherExtended")],
            ),
            "a texel offset that is not constant",
        ),
        (
            compute("layout(binding = 0, r32i) uniform iimage2D it; void main() { result = imageAtomicAdd(it, ivec2(0), 1); }", &[("R32i", "Unknown")]),
            "an atomic on an image whose format",
        ),
        (
            glsl(Stage::Compute, &format!("#extension GL_ARB_gpu_shader_int64 : require\n{RESULT} void main() {{ result = int(bitCount(int64_t(result))); }}")),
            "does not have 32 bits",
        ),
        (
            glsl(
                Stage::Geometry,
                "#extension GL_NV_geometry_shader_passthrough : require
                layout(triangles) in; layout(passthrough) in gl_PerVertex { vec4 gl_Position; } gl_in[]; void main() {}",
            ),
            "`GeometryShaderPassthroughNV`",
        ),
    ];
    for (module, cause) in cases {
        let code = link(&[module], LinkOptions::new().with_separable(true));
        refuses(
            &code.unwrap_or_else(|log| panic!("{cause}: {log}")),
            VulkanOptions::default(),
            cause,
        );
    }
}

#[test]
fn resources_that_are_not_reached_by_indices_are_refused() {
    let module = |variable: &str, body: &str| {
        assembly(&format!(
            "OpCapability Shader\nOpCapability ImageQuery\nOpMemoryModel Logical GLSL450
            OpEntryPoint GLCompute %main \"main\"\nOpExecutionMode %main LocalSize 1 1 1
            OpDecorate %maps Location 0\nOpDecorate %flag Location 9
            %void = OpTypeVoid\n%fn = OpTypeFunction %void\n%bool = OpTypeBool\n%int = OpTypeInt 32 1
            %float = OpTypeFloat 32\n%zero = OpConstant %int 0\n%one = OpConstant %int 1\n%two = OpConstant %int 2
            %image = OpTypeImage %float 2D 0 0 0 1 Unknown\n%array = OpTypeArray %image %two
            %to_image = OpTypePointer UniformConstant %image\n%to_array = OpTypePointer UniformConstant %array
            %to_bool = OpTypePointer UniformConstant %bool\n%to_int = OpTypePointer Workgroup %int
            %to_local = OpTypePointer Function %array\n%to_part = OpTypePointer Function %image
            %maps = OpVariable %to_array UniformConstant\n%flag = OpVariable %to_bool UniformConstant
            %result = OpVariable %to_int Workgroup
            %main = OpFunction %void None %fn\n%entry = OpLabel\n{variable}
            %is_set = OpLoad %bool %flag\n{body}
            %levels = OpImageQueryLevels %int %chosen\nOpStore %result %levels\nOpReturn\nOpFunctionEnd"
        ))
    };
    let selected = "%first = OpAccessChain %to_image %maps %zero\n%second = OpAccessChain %to_image %maps %one
        %a = OpLoad %image %first\n%b = OpLoad %image %second\n%chosen = OpSelect %image %is_set %a %b";
    let copied =
        "%all = OpLoad %array %maps\nOpStore %copy %all\n%at = OpSelect %int %is_set %zero %one
        %part = OpAccessChain %to_part %copy %at\n%chosen = OpLoad %image %part";
    for (variable, body, cause) in [
        ("", selected, "chosen at run time"),
        ("%copy = OpVariable %to_local Function", copied, "a copy of a whole array"),
    ] {
        let code = link(&[module(variable, body)], LinkOptions::new());
        refuses(
            &code.unwrap_or_else(|log| panic!("{cause}: {log}")),
            VulkanOptions::default(),
            cause,
        );
    }
}

#[test]
fn a_block_that_is_captured_in_two_buffers_is_refused() {
    let source = "layout(location = 0, xfb_buffer = 0) out Block { layout(xfb_offset = 0) vec4 a; layout(xfb_offset = 16) vec4 b; };
        void main() { a = b = vec4(1); }";
    let edits = [(
        "OpDecorate %Block Block",
        "OpDecorate %Block Block\nOpMemberDecorate %Block 1 XfbBuffer 1",
    )];
    let code = link(&[edited(Stage::Vertex, source, &edits)], LinkOptions::new()).unwrap();
    refuses(&code, VulkanOptions::default(), "captured in several buffers");
}

#[test]
fn options_that_cannot_hold_are_refused() {
    let code = linked(&[
        (Stage::Vertex, "void main() {}"),
        (Stage::TessEvaluation, "layout(quads) in; void main() {}"),
    ]);
    refuses(
        &code,
        VulkanOptions::default().with_patch_vertices(0),
        "a patch has 1 to 64 vertices, not 0",
    );
    for offset in [4, u32::MAX - 15] {
        refuses(
            &code,
            VulkanOptions::default().with_push_constant_offset(offset),
            "cannot start at byte",
        );
    }
}

#[test]
fn code_that_no_longer_fits_its_program_is_refused() {
    let mut code = linked(&[(Stage::Compute, &format!("{RESULT} void main() {{ result = 1; }}"))]);
    let mut lowered = code.clone();
    lowered.run(passes::LOWER).unwrap();
    refuses(&lowered, VulkanOptions::default(), "cannot be emitted");
    let add_uniform = |_: &_, stages: &mut [glspv::ir::Executable]| {
        let name = stages[0].declarations.names.add("added");
        let added = stages[0].add_variable(VariableData::new(name, Mode::Uniform, Type::I32));
        stages[0].entry_editor().rewrite(|editor, value| {
            if editor.function.op(value) == Some(Op::Store) {
                let pointer = editor.variable(added);
                let loaded = editor.load(pointer)?;
                editor.set_operand(value, 1, loaded);
            }
            Ok(glspv::ir::Edit::Keep)
        })
    };
    code.edit("add a uniform", add_uniform).unwrap();
    refuses(
        &code,
        VulkanOptions::default(),
        "that the linked program does not have: `uniform int added`",
    );
}

#[test]
fn a_control_stage_needs_an_evaluation_stage() {
    let code = linked(&[
        (Stage::Vertex, "void main() {}"),
        (Stage::TessControl, "layout(vertices = 3) out; void main() {}"),
    ]);
    refuses(&code, VulkanOptions::default(), "a control stage without an evaluation stage");
}
