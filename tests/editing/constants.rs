//! Equal constants have one handle.

use crate::support::{assembly, shader};
use glspv::Target;
use glspv::ir::{Executable, Literal, Op, Type, Value};

/// It stores 7, another 7, a specialization constant of 7, 0 and a null; then a vector of each 7.
const MODULE: &str = r#"
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    OpDecorate %open SpecId 0
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %uvec2 = OpTypeVector %uint 2
    %to_uint = OpTypePointer Private %uint
    %to_uvec2 = OpTypePointer Private %uvec2
    %first = OpConstant %uint 7
    %second = OpConstant %uint 7
    %open = OpSpecConstant %uint 7
    %zero = OpConstant %uint 0
    %null = OpConstantNull %uint
    %firsts = OpConstantComposite %uvec2 %first %first
    %seconds = OpConstantComposite %uvec2 %second %second
    %opens = OpSpecConstantComposite %uvec2 %open %open
    %scalar = OpVariable %to_uint Private %second
    %vector = OpVariable %to_uvec2 Private %opens
    %main = OpFunction %void None %signature
    %entry = OpLabel
    OpStore %scalar %first
    OpStore %scalar %second
    OpStore %scalar %open
    OpStore %scalar %zero
    OpStore %scalar %null
    OpStore %vector %firsts
    OpStore %vector %seconds
    OpStore %vector %opens
    OpReturn
    OpFunctionEnd"#;

fn translated() -> Executable {
    shader(&assembly(MODULE), &Target::desktop()).unwrap().translate().unwrap()
}

/// The stored values, then the initializers.
fn constants(stage: &Executable) -> Vec<Value> {
    let function = &stage.functions[stage.entry_function()];
    let stores = function.scheduled().filter(|&value| function.op(value) == Some(Op::Store));
    let variables = stage.declarations.variables.values().iter();
    let initializers = variables.map(|variable| variable.initializer.unwrap().into());
    stores.map(|store| function.operands(store)[1]).chain(initializers).collect()
}

/// For each of those, the position of the first with the same handle.
fn first_equals(stage: &Executable) -> Vec<usize> {
    let all = constants(stage);
    all.iter().map(|value| all.iter().position(|other| other == value).unwrap()).collect()
}

#[test]
fn translation_merges_all_but_specialization_constants() {
    assert_eq!(first_equals(&translated()), [0, 0, 2, 3, 3, 5, 5, 7, 0, 7]);
}

#[test]
fn fixing_specialization_merges_the_rest() {
    let mut stage = translated();
    stage.fix_specialization();
    stage.validate().unwrap();
    assert_eq!(first_equals(&stage), [0, 0, 0, 3, 3, 5, 5, 5, 0, 5]);
}

#[test]
fn a_new_constant_gets_the_handle_of_an_equal_one() {
    let mut stage = translated();
    let old = constants(&stage);
    let mut editor = stage.entry_editor();
    let seven = editor.u32(7);
    let (uvec2, parts) = (editor.type_of(old[5]), [seven.as_constant().unwrap(); 2]);
    assert_eq!(seven, old[0]);
    assert_eq!(editor.constant(uvec2, Literal::Composite(&parts)), old[5]);
    assert_ne!(editor.constant(Type::I32, Literal::Scalar(7)), seven);
}
