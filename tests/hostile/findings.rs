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
        Err(Code::Unconvertible)
    );
}
