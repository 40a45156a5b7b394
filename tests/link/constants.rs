//! Specialization: each operation of `OpSpecConstantOp`, seen through a uniform's initializer.

use crate::modules::compute;
use crate::support::assembly;
use glspv::ir::Scalar;
use glspv::{Module, SpecValue, Stage, Target};

/// The module's defaults are all 0 or false; [`VALUES`] sets them.
const CONSTANTS: &str = "
    %short = OpTypeInt 16 1 %long = OpTypeInt 64 1 %ulong = OpTypeInt 64 0 %double = OpTypeFloat 64
    %ivec2 = OpTypeVector %int 2 %bvec2 = OpTypeVector %bool 2 %Block = OpTypeStruct %uint
    %a = OpSpecConstant %int 0 %b = OpSpecConstant %int 0 %yes = OpSpecConstantFalse %bool
    %third = OpSpecConstant %float 0 %wide = OpSpecConstant %long 0 %narrow = OpSpecConstant %short 0
    %no = OpConstantFalse %bool %ab = OpSpecConstantComposite %ivec2 %a %b
    %ba = OpSpecConstantComposite %ivec2 %b %a %no_yes = OpSpecConstantComposite %bvec2 %no %yes
    %ua = OpSpecConstantOp %uint BitwiseOr %a %a %ub = OpSpecConstantOp %uint BitwiseOr %b %b";

const VALUES: [(&str, Scalar, u64); 6] = [
    ("a", Scalar::I32, -7i32 as u32 as u64),
    ("b", Scalar::I32, 3),
    ("yes", Scalar::Bool, 1),
    ("third", Scalar::F32, (1f32 / 3.0).to_bits() as u64),
    ("wide", Scalar::I64, 0x5_0000_0009),
    ("narrow", Scalar::I16, 0xfffe),
];

/// The result's type, the operation, and the words of its value, where a is -7 and b is 3.
const OPERATIONS: &[(&str, &str, &[i32])] = &[
    ("int", "SNegate %a", &[7]),
    ("int", "Not %a", &[6]),
    ("int", "IAdd %a %b", &[-4]),
    ("int", "ISub %a %b", &[-10]),
    ("int", "IMul %a %b", &[-21]),
    ("int", "SDiv %a %b", &[-2]),
    ("int", "SRem %a %b", &[-1]),
    ("int", "SMod %a %b", &[2]),
    ("uint", "UDiv %ua %ub", &[1431655763]),
    ("uint", "UMod %ub %ua", &[3]),
    ("int", "ShiftLeftLogical %a %b", &[-56]),
    ("int", "ShiftRightLogical %a %b", &[0x1fff_ffff]),
    ("int", "ShiftRightArithmetic %a %b", &[-1]),
    ("int", "BitwiseOr %a %b", &[-5]),
    ("int", "BitwiseXor %a %b", &[-6]),
    ("int", "BitwiseAnd %a %b", &[1]),
    ("bool", "LogicalOr %yes %no", &[1]),
    ("bool", "LogicalAnd %yes %no", &[0]),
    ("bool", "LogicalNot %yes", &[0]),
    ("bool", "LogicalEqual %yes %no", &[0]),
    ("bool", "LogicalNotEqual %yes %no", &[1]),
    ("bvec2", "IEqual %ab %ab", &[1, 1]),
    ("bvec2", "INotEqual %ab %ba", &[1, 1]),
    ("bvec2", "ULessThan %ab %ba", &[0, 1]),
    ("bvec2", "SLessThan %ab %ba", &[1, 0]),
    ("bvec2", "UGreaterThan %ab %ba", &[1, 0]),
    ("bvec2", "SGreaterThan %ab %ba", &[0, 1]),
    ("bvec2", "ULessThanEqual %ab %ba", &[0, 1]),
    ("bvec2", "SLessThanEqual %ab %ba", &[1, 0]),
    ("bvec2", "UGreaterThanEqual %ab %ba", &[1, 0]),
    ("bvec2", "SGreaterThanEqual %ab %ba", &[0, 1]),
    ("bool", "SLessThanEqual %a %a", &[1]),
    ("bool", "SLessThan %a %a", &[0]),
    ("int", "Select %yes %a %b", &[-7]),
    ("ivec2", "Select %no_yes %ab %ba", &[3, 3]),
    ("ivec2", "VectorShuffle %ab %ba 1 3", &[3, -7]),
    ("int", "CompositeExtract %ab 1", &[3]),
    ("ivec2", "CompositeInsert %a %ab 1", &[-7, -7]),
    ("long", "SConvert %a", &[-7, -1]),
    ("int", "SConvert %wide", &[9]),
    ("int", "SConvert %narrow", &[-2]),
    ("ulong", "UConvert %a", &[-7, 0]),
    ("long", "IAdd %wide %wide", &[18, 10]),
    ("double", "FConvert %third", &[0x6000_0000, 0x3fd5_5555]),
    ("float", "QuantizeToF16 %third", &[0x3eaa_a000]),
];

#[test]
fn every_operation_is_evaluated_after_specialization() {
    let mut decorations = "OpMemberDecorate %Block 0 Offset 0\n".to_owned();
    decorations.extend(
        VALUES
            .iter()
            .enumerate()
            .map(|(id, (name, ..))| format!("OpDecorate %{name} SpecId {id}\n")),
    );
    let (mut declarations, mut loads) = (CONSTANTS.to_owned(), String::new());
    for (at, (ty, operation, _)) in OPERATIONS.iter().enumerate() {
        decorations += &format!("OpDecorate %u{at} Location {at}\n");
        declarations += &format!(
            "\n%c{at} = OpSpecConstantOp %{ty} {operation} %p{at} = OpTypePointer UniformConstant %{ty}
            %u{at} = OpVariable %p{at} UniformConstant %c{at}"
        );
        loads += &format!("%v{at} = OpLoad %{ty} %u{at}\n");
    }
    let source = compute(
        "OpCapability Int16 OpCapability Int64 OpCapability Float64",
        &decorations,
        &declarations,
    );
    let (bytes, target) =
        (assembly(&source.replace("OpReturn", &(loads + "OpReturn"))), Target::desktop());
    let module = Module::parse(&bytes, &target).unwrap();
    assert!(
        module.spec_constants().map(|constant| constant.scalar).eq(VALUES.map(|value| value.1))
    );

    let values: Vec<_> = (0..).zip(VALUES).map(|(id, (.., bits))| SpecValue { id, bits }).collect();
    let shader = module.specialize(Stage::Compute, "main", &values).unwrap();
    let program = glspv::link([&shader], &target, Default::default()).unwrap();
    assert_eq!(program.uniforms().len(), OPERATIONS.len());
    for (uniform, (_, operation, expected)) in program.uniforms().iter().zip(OPERATIONS) {
        assert_eq!(
            bytemuck::cast_slice::<_, i32>(program.initializer(uniform).unwrap()),
            *expected,
            "{operation}"
        );
    }
}

#[test]
fn one_module_is_specialized_in_several_ways() {
    let source = "layout(constant_id = 5) const int N = 2;
        layout(binding = 0) uniform Curve { float scale; vec4 knots[2 * N + 1]; };
        void main() { gl_Position = knots[0]; }";
    let (bytes, target) = (crate::support::glsl(Stage::Vertex, source), Target::desktop());
    let module = Module::parse(&bytes, &target).unwrap();
    let size = |bits: &[u64]| {
        let values: Vec<_> = bits.iter().map(|&bits| SpecValue { id: 5, bits }).collect();
        let shader = module.specialize(Stage::Vertex, "main", &values).unwrap();
        glspv::link([&shader], &target, Default::default()).unwrap().uniform_blocks()[0].data_size
    };
    assert_eq!([size(&[4]), size(&[]), size(&[9, 0])], [160, 96, 32]);
}

#[test]
fn debug_information_may_name_a_later_constant_when_a_value_is_set() {
    let module = assembly(
        r#"OpCapability Shader
        OpExtension "SPV_KHR_non_semantic_info"
        %set = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 1 1 1
        %file = OpString "a.comp"
        OpDecorate %line SpecId 0
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %uint = OpTypeInt 32 0
        %early = OpExtInst %void %set DebugGlobalVariable %file %file %file %line %line %file %file %file %line
        %line = OpSpecConstant %uint 7
        %main = OpFunction %void None %fn
        %entry = OpLabel
        OpReturn
        OpFunctionEnd"#,
    );
    let module = Module::parse(&module, &Target::desktop()).unwrap();
    let value = SpecValue { id: 0, bits: 9 };
    assert!(module.specialize(Stage::Compute, "main", &[value]).is_ok());
}
