//! Newer SPIR-V becomes 1.0, and keeps its names and specialization constants.

use crate::converted::*;
use crate::support;
use glspv::{Module, SpecValue, Stage, Target};
use glspv_harness::{Context, Input, tools};
use pretty_assertions::assert_eq;

/// SPIR-V 1.0, 1.3, 1.4, 1.5 and 1.6.
const ENVIRONMENTS: [&str; 5] = ["vulkan1.0", "vulkan1.1", "spirv1.4", "vulkan1.2", "vulkan1.3"];

fn specialized(environment: &str) -> Vec<u8> {
    let source = format!("layout(local_size_x_id = 0, local_size_x = 2) in;
        layout(constant_id = 1) const int LENGTH = 3;
        layout(constant_id = 2) const float SCALE = 1.0;
        layout(constant_id = 3) const bool NEGATES = false;
        struct Pair {{ float x, y; }};
        layout(set = 1, binding = 2) uniform Settings {{ Pair pair; }} settings;
        shared float terms[LENGTH * 2];
        {RESULTS} void main() {{
            Pair pair = settings.pair;
            if (gl_LocalInvocationIndex == 0) for (int i = 0; i < terms.length(); i++) terms[i] = pair.y;
            barrier();
            float sum = gl_LocalInvocationIndex;
            for (int i = 0; i < terms.length(); i++) sum += terms[i] * SCALE;
            results[gl_LocalInvocationIndex] = NEGATES ? -sum : sum;
        }}");
    support::glsl_with(Stage::Compute, &source, &["-V", "--target-env", environment])
}

#[test]
fn specialization_constants_stay_open_from_every_version() {
    let (context, data) = (Context::new().unwrap(), offsets(16));
    let inputs = [Input::uniform(0, &data)];
    let constants = [(0, 3), (1, 5), (2, 0.5f32.to_bits()), (3, 1)];
    for environment in ENVIRONMENTS {
        let gl = convert(&[specialized(environment)]);
        assert_eq!(gl.results(&context, 4, &inputs), [24., 25., -1., -1.], "{environment}");
        let results = gl.specialized_results(&context, &constants, 4, &inputs);
        assert_eq!(results, [-20., -21., -22., -1.], "{environment}");
    }
}

#[test]
fn given_values_become_the_defaults() {
    let module = specialized("vulkan1.2");
    let module = Module::parse(&module, &Target::vulkan()).unwrap();
    let values = [SpecValue { id: 0, bits: 1 }, SpecValue { id: 1, bits: 1 }];
    let shader = module.specialize(Stage::Compute, "main", &values).unwrap();
    let (gl, data) = (convert_shaders(&[shader], &Default::default()).unwrap(), offsets(16));
    let (context, inputs) = (Context::new().unwrap(), [Input::uniform(0, &data)]);
    assert_eq!(gl.results(&context, 2, &inputs), [8., -1.]);
    assert_eq!(gl.specialized_results(&context, &[(1, 2)], 2, &inputs), [16., -1.]);
}

#[test]
fn the_output_is_spirv_1_0_with_buffer_blocks_and_names() {
    for environment in ENVIRONMENTS {
        let text = convert(&[specialized(environment)]).assembly();
        let names = ["Settings", "settings", "pair", "results", "terms", "LENGTH", "SCALE"];
        for wanted in names.map(|name| format!("\"{name}\"")) {
            assert!(text.contains(&wanted), "{environment}: no {wanted} in\n{text}");
        }
        assert!(text.contains("Version: 1.0") && text.contains("%Results BufferBlock"), "{text}");
        for unwanted in ["StorageBuffer", "DescriptorSet", "OpExtension"] {
            assert!(!text.contains(unwanted), "{environment}: {unwanted} in\n{text}");
        }
    }
}

#[test]
fn a_discard_from_spirv_1_6_needs_no_extension() {
    let source = "layout(location = 0) out vec4 color; void main() { if (gl_FragCoord.x > 1) discard; color = vec4(1); }";
    let module = support::glsl_with(Stage::Fragment, source, &["-V", "--target-env", "vulkan1.3"]);
    assert!(convert(&[module]).assembly().contains("OpKill"));
}

/// In the manner of rust-gpu: a named entry point, Vulkan's memory model, and a needless `Int8`.
const VULKAN_MEMORY_MODEL: &str = r#"
    OpCapability Shader
    OpCapability Int8
    OpCapability VulkanMemoryModel
    OpExtension "SPV_KHR_vulkan_memory_model"
    OpMemoryModel Logical Vulkan
    OpEntryPoint GLCompute %main "count::main_cs"
    OpExecutionMode %main LocalSize 8 1 1
    OpDecorate %words ArrayStride 4
    OpDecorate %block Block
    OpMemberDecorate %block 0 Offset 0
    OpDecorate %data DescriptorSet 7
    OpDecorate %data Binding 0
    %void = OpTypeVoid
    %function = OpTypeFunction %void
    %byte = OpTypeInt 8 0
    %uint = OpTypeInt 32 0
    %words = OpTypeRuntimeArray %uint
    %block = OpTypeStruct %words
    %to_block = OpTypePointer StorageBuffer %block
    %to_uint = OpTypePointer StorageBuffer %uint
    %data = OpVariable %to_block StorageBuffer
    %zero = OpConstant %uint 0
    %one = OpConstant %uint 1
    %work_group = OpConstant %uint 2
    %queue_family = OpConstant %uint 5
    %available_and_visible = OpConstant %uint 0x6048
    %main = OpFunction %void None %function
    %start = OpLabel
    %counter = OpInBoundsAccessChain %to_uint %data %zero %zero
    %before = OpAtomicIAdd %uint %counter %queue_family %available_and_visible %one
    OpControlBarrier %work_group %queue_family %available_and_visible
    %total = OpLoad %uint %counter MakePointerVisible|NonPrivatePointer %queue_family
    %copy = OpInBoundsAccessChain %to_uint %data %zero %one
    OpStore %copy %total MakePointerAvailable|NonPrivatePointer %queue_family
    OpReturn
    OpFunctionEnd"#;

#[test]
fn vulkans_memory_model_becomes_glsls() {
    let module = tools::assemble(VULKAN_MEMORY_MODEL, "vulkan1.1").unwrap();
    tools::validate(&module, "vulkan1.1").unwrap();
    let gl = convert(&[module]);
    let text = gl.assembly();
    assert!(text.contains("Logical GLSL450") && text.contains("Coherent"), "{text}");
    assert_eq!(gl.bindings.entry_points[&Stage::Compute], "count::main_cs");
    let context = Context::new().unwrap();
    let outputs = gl.on(&context, &[]).unwrap().run([1; 3], &[Input::storage(0, &[0; 8])]).unwrap();
    assert_eq!(outputs[0], bytemuck::bytes_of(&[8u32, 8]));
}

#[test]
fn coherent_images_stay_coherent_under_vulkans_memory_model() {
    let declarations =
        "#pragma use_vulkan_memory_model\n#extension GL_KHR_memory_scope_semantics : require
        layout(binding = 1, r32ui) coherent uniform uimage2D picture;";
    let values = ["imageLoad(picture, ivec2(0)).x", "imageAtomicAdd(picture, ivec2(0), 1)"];
    let text = convert(&[storing(declarations, &values)]).assembly();
    assert!(text.contains("%picture Coherent") && !text.contains("Vulkan"), "{text}");
}

#[test]
fn variable_pointers_stay_declared_while_a_type_holds_a_pointer() {
    let converted = |code: &str| {
        let source = format!(
            r#"OpCapability Shader
            OpCapability VariablePointers
            OpExtension "SPV_KHR_variable_pointers"
            OpMemoryModel Logical GLSL450
            OpEntryPoint GLCompute %main "main"
            OpExecutionMode %main LocalSize 1 1 1
            OpDecorate %block Block
            OpMemberDecorate %block 0 Offset 0
            OpDecorate %data DescriptorSet 0
            OpDecorate %data Binding 0
            %void = OpTypeVoid
            %action = OpTypeFunction %void
            %uint = OpTypeInt 32 0
            %zero = OpConstant %uint 0
            %block = OpTypeStruct %uint
            %to_block = OpTypePointer StorageBuffer %block
            %at = OpTypePointer StorageBuffer %uint
            %to_pointer = OpTypePointer Private %at
            %null = OpConstantNull %at
            %data = OpVariable %to_block StorageBuffer
            %kept = OpVariable %to_pointer Private
            %main = OpFunction %void None %action
            %start = OpLabel
            %first = OpAccessChain %at %data %zero
            {code}
            OpReturn
            OpFunctionEnd"#
        );
        let module = tools::assemble(&source, "vulkan1.1").unwrap();
        tools::validate(&module, "vulkan1.1").unwrap();
        let gl = try_convert(&[module], &Default::default()).unwrap();
        gl.link(&Target::desktop()).unwrap_or_else(|errors| panic!("{code}: {errors}"));
        gl.assembly()
    };
    assert!(!converted("OpStore %first %zero").contains("VariablePointers"));
    for code in ["OpStore %kept %first", "OpStore %kept %null", "OpStore %null %zero"] {
        assert!(converted(code).contains("VariablePointers"), "{code}");
    }
}
