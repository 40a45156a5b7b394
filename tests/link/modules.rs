//! Reading modules: byte orders, versions, decorations, gating, and damage.

use crate::support::{self, assembly, link};
use glspv::ir::Capability;
use glspv::query::Report;
use glspv::{Code, Module, Stage, Target};
use glspv_harness::tools;

fn example() -> Vec<u8> {
    std::fs::read(support::repository("examples/shaders/lit.frag.spv")).unwrap()
}

fn report(module: &[u8]) -> serde_json::Value {
    let target = Target::desktop();
    let shader =
        Module::parse(module, &target).unwrap().specialize(Stage::Fragment, "main", &[]).unwrap();
    serde_json::to_value(Report(Ok(&glspv::link([&shader], &target, Default::default()).unwrap())))
        .unwrap()
}

/// A compute shader that names `%buffer`.
pub fn compute(capabilities: &str, decorations: &str, declarations: &str) -> String {
    format!(
        r#"OpCapability Shader {capabilities}
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 1 1 1
        OpDecorate %buffer Binding 0 OpDecorate %Block BufferBlock
        {decorations}
        %void = OpTypeVoid %procedure = OpTypeFunction %void %bool = OpTypeBool
        %int = OpTypeInt 32 1 %uint = OpTypeInt 32 0 %float = OpTypeFloat 32
        {declarations}
        %pointer = OpTypePointer Uniform %Block %buffer = OpVariable %pointer Uniform
        %main = OpFunction %void None %procedure %start = OpLabel
        %whole = OpAccessChain %pointer %buffer
        OpReturn OpFunctionEnd"#
    )
}

fn one_word(capabilities: &str) -> String {
    compute(capabilities, "OpMemberDecorate %Block 0 Offset 12", "%Block = OpTypeStruct %uint")
}

#[test]
fn byte_order_and_alignment_do_not_matter() {
    let module = example();
    let swapped: Vec<u8> = module.chunks(4).flat_map(|word| word.iter().rev()).copied().collect();
    for (bytes, shift) in
        [&module, &swapped].into_iter().flat_map(|bytes| (0..4).map(move |shift| (bytes, shift)))
    {
        let shifted = [&[0; 3][..shift], bytes].concat();
        assert_eq!(report(&shifted[shift..]), report(&module));
    }
}

#[test]
fn every_version_gives_the_same_storage_block() {
    let source = "layout(binding = 3) buffer Totals { uvec4 totals; }; layout(local_size_x = 4) in;
        void main() { totals = uvec4(1); }";
    for minor in 0..=6 {
        let module = support::glsl_with(
            Stage::Compute,
            source,
            &["-V", "--target-env", &format!("spirv1.{minor}")],
        );
        assert_eq!(module[5], minor);
        let program = link(&[&module]).unwrap();
        let [block] = program.storage_blocks() else { panic!("1.{minor}") };
        assert_eq!((block.binding, block.data_size, program.uniform_blocks().len()), (3, 16, 0));
        assert_eq!(program.state().compute.unwrap().work_group_size, [4, 1, 1]);
        let strict = Module::parse(&module, &Target::gl46_min());
        assert_eq!(strict.is_err_and(|errors| errors.has(Code::Version)), minor > 0);
    }
    let mut future = example();
    future[5] = 7;
    assert!(link(&[future]).unwrap_err().has(Code::Version));
}

#[test]
fn decorations_arrive_through_groups() {
    let decorations = "
        OpDecorate %rows RowMajor OpDecorate %rows MatrixStride 32 OpDecorate %spaced ArrayStride 12
        %rows = OpDecorationGroup %spaced = OpDecorationGroup
        OpGroupMemberDecorate %rows %Block 0 %Block 1 OpGroupDecorate %spaced %floats
        OpMemberDecorate %Block 0 Offset 0 OpMemberDecorate %Block 1 Offset 64 OpMemberDecorate %Block 2 Offset 128";
    let types = "%vec2 = OpTypeVector %float 2 %mat2 = OpTypeMatrix %vec2 2
        %floats = OpTypeRuntimeArray %float %Block = OpTypeStruct %mat2 %mat2 %floats";
    assert_eq!(
        strides(&compute("", decorations, types)),
        [(0, 32, true), (0, 32, true), (12, 0, false)]
    );
}

#[test]
fn a_matrix_s_decorations_can_stand_apart() {
    let decorations = "OpMemberDecorate %Block 0 RowMajor OpMemberDecorate %Block 1 MatrixStride 16
        OpMemberDecorate %Block 0 MatrixStride 32 OpMemberDecorate %Block 1 RowMajor
        OpMemberDecorate %Block 0 Offset 0 OpMemberDecorate %Block 1 Offset 64";
    let types = "%vec2 = OpTypeVector %float 2 %mat2 = OpTypeMatrix %vec2 2 %Block = OpTypeStruct %mat2 %mat2";
    assert_eq!(strides(&compute("", decorations, types)), [(0, 32, true), (0, 16, true)]);
}

#[test]
fn names_of_every_length_arrive_whole() {
    for length in (1..70).step_by(3).chain([31, 32, 33]) {
        let [outer, inner] = ["é", "n"].map(|letter| letter.repeat(length / letter.len() + 1));
        let names = format!(
            r#"OpMemberName %Block 0 "{outer}" OpMemberName %Pair 0 "{inner}" OpMemberName %Pair 1 "z""#
        );
        let decorations = "OpMemberDecorate %Block 0 Offset 0 OpMemberDecorate %Pair 0 Offset 0 OpMemberDecorate %Pair 1 Offset 4";
        let types = "%Pair = OpTypeStruct %int %int %Block = OpTypeStruct %Pair";
        let program =
            support::link(&[assembly(&compute("", &format!("{names} {decorations}"), types))])
                .unwrap();
        let listed: Vec<_> =
            program.buffer_variables().iter().map(|variable| &program[variable.name]).collect();
        assert_eq!(listed, [format!("{outer}.{inner}"), format!("{outer}.z")]);
    }
}

#[test]
fn matrix_layout_reaches_through_arrays_and_stays_with_its_member() {
    let decorations = "OpDecorate %pair ArrayStride 64 OpDecorate %grid ArrayStride 128
        OpMemberDecorate %Block 0 Offset 0 OpMemberDecorate %Block 0 RowMajor OpMemberDecorate %Block 0 MatrixStride 32
        OpMemberDecorate %Block 1 Offset 256 OpMemberDecorate %Block 1 ColMajor OpMemberDecorate %Block 1 MatrixStride 8";
    let types = "%vec2 = OpTypeVector %float 2 %mat2 = OpTypeMatrix %vec2 2 %two = OpConstant %uint 2
        %pair = OpTypeArray %mat2 %two %grid = OpTypeArray %pair %two %Block = OpTypeStruct %grid %grid";
    assert_eq!(strides(&compute("", decorations, types)), [(64, 32, true), (64, 8, false)]);
}

/// Each buffer variable's array stride, matrix stride and whether it is row-major.
fn strides(source: &str) -> Vec<(u32, u32, bool)> {
    let program = link(&[assembly(source)]).unwrap();
    let members = program.buffer_variables().iter().map(|variable| variable.member);
    members.map(|member| (member.array_stride, member.matrix_stride, member.is_row_major)).collect()
}

#[test]
fn ids_can_be_sparse_and_out_of_order() {
    let module = assembly(&one_word("").replace("%Block", "%4194000").replace("%buffer", "%7000"));
    assert_eq!(link(&[module]).unwrap().buffer_variables()[0].member.offset, 12);
}

#[test]
fn a_refusal_names_every_missing_capability() {
    let module = assembly(&one_word("OpCapability Int16 OpCapability Float64 OpCapability Int8"));
    let errors = Module::parse(&module, &Target::gl46_min()).unwrap_err();
    let messages: Vec<_> = errors.iter().map(|error| error.message.as_str()).collect();
    assert_eq!(
        messages,
        ["Int16", "Int8"].map(|name| format!("target `gl46-min` lacks the capability `{name}`"))
    );
    assert!(link(&[module]).is_ok());
}

#[test]
fn descriptor_indexing_is_gated_in_groups() {
    let groups = [
        ("non_uniform", Capability::ShaderNonUniform),
        ("dynamic_indexing", Capability::UniformTexelBufferArrayDynamicIndexing),
        ("non_uniform_indexing", Capability::SampledImageArrayNonUniformIndexing),
        ("runtime_arrays", Capability::RuntimeDescriptorArray),
    ];
    for (needed, capability) in groups {
        let source = one_word(&format!(
            r#"OpCapability {capability:?} OpExtension "SPV_EXT_descriptor_indexing""#
        ));
        let module = tools::assemble(&source, "spv1.5").unwrap();
        assert!(Module::parse(&module, &Target::portable()).unwrap_err().has(Code::Capability));
        assert_eq!(Module::parse(&module, &Target::desktop()).is_ok(), needed != "runtime_arrays");
        assert!(Module::parse(&module, &Target::vulkan()).is_ok());
        for (given, _) in groups {
            let target = Target::from_ron(&format!(
                r#"(base: "portable", spirv_version: (1, 5), descriptor_indexing: ({given}: true))"#
            ))
            .unwrap();
            assert_eq!(
                Module::parse(&module, &target).is_ok(),
                given == needed,
                "{given} for {needed}"
            );
        }
    }
}

#[test]
fn a_module_cut_anywhere_is_refused_with_a_word_offset() {
    let module = example();
    for length in (0..module.len()).step_by(4).chain([1, 21, module.len() - 1]) {
        let errors =
            link(&[&module[..length]]).err().unwrap_or_else(|| panic!("{length} bytes link"));
        let offset = errors[0].word_offset.unwrap_or_else(|| panic!("{length} bytes: {errors}"));
        assert!(matches!(errors[0].code, Code::Malformed | Code::NotSpirv), "{errors}");
        assert!(offset as usize <= length / 4, "{length} bytes: {errors}");
    }
}

#[test]
fn source_text_is_answered_with_the_command_that_builds_it() {
    for (text, tool) in
        [("#version 450\nvoid main() {}", "glslangValidator -G"), (&one_word(""), "spirv-as")]
    {
        let errors = link(&[text]).unwrap_err();
        assert!(errors.has(Code::NotSpirv) && errors[0].message.contains(tool), "{errors}");
    }
}
