//! What fuzzing has found, each reduced to its kind.

use crate::modules::Compute;
use crate::support;
use glspv::{Code, Target};

#[test]
fn a_vertex_index_outside_the_vertex_stage_is_not_converted() {
    let index =
        Compute { annotations: "OpDecorate %v BuiltIn VertexIndex".into(), ..Compute::default() };
    let module = index.with_variable("Input", "%int", true).assemble();
    let shader = support::shader(&module, &Target::vulkan()).unwrap();
    assert!(
        glspv::convert::convert([&shader], &Default::default()).unwrap_err().has(Code::BuiltIn)
    );
}

#[test]
fn no_separate_sampler_is_left_in_converted_code() {
    let convert = |class: &str, main: &str| {
        let sampler =
            Compute { declarations: "%sampler = OpTypeSampler".into(), ..Compute::default() };
        let mut module = sampler.with_variable(class, "%sampler", false);
        module.main = main.into();
        let shader = support::shader(&module.assemble(), &Target::vulkan()).unwrap();
        glspv::convert::convert([&shader], &Default::default())
            .map(drop)
            .map_err(|errors| errors[0].code)
    };
    assert_eq!(convert("UniformConstant", "%x = OpLoad %sampler %v Volatile"), Ok(()));
    assert_eq!(
        convert("Private", "%x = OpLoad %sampler %v\nOpStore %v %x"),
        Err(Code::InvalidType)
    );
}

#[test]
fn a_struct_that_loses_a_stray_offset_keeps_its_initializer_and_whole_loads() {
    let module = support::assembly(
        r#"OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint Vertex %main "main" %out
        OpDecorate %out Location 0
        OpMemberDecorate %Pair 0 Offset 0
        %void = OpTypeVoid
        %action = OpTypeFunction %void
        %float = OpTypeFloat 32
        %Pair = OpTypeStruct %float %float
        %zero = OpConstantNull %Pair
        %to_pair = OpTypePointer Output %Pair
        %out = OpVariable %to_pair Output %zero
        %main = OpFunction %void None %action
        %start = OpLabel
        %whole = OpLoad %Pair %out
        OpStore %out %whole
        OpReturn
        OpFunctionEnd"#,
    );
    assert_eq!(crate::exercise::emitted(&module).len(), 2);
}
