//! Nothing is dropped silently: a decoration, mode or operand is kept, is a listed hint, or is refused by name.

use crate::assembly::compute;
use crate::stage::{Linked, bytes, words};
use crate::support::{glsl, link, repository, shader};
use glspv::{Code, EmitOptions, Stage, Target};
use glspv_harness::tools;
use rspirv::dr::Operand;
use rspirv::spirv::{Decoration, ExecutionMode, Op};

fn emitted(module: &[u8], target: &Target) -> String {
    let emitted = Linked::new(module, target).emit(false).unwrap();
    tools::validate(&emitted, &format!("spv1.{}", emitted[5])).unwrap();
    tools::disassemble(&emitted).unwrap()
}

fn assembled(text: &str, version: &str) -> Vec<u8> {
    tools::assemble(&compute(text), version).unwrap_or_else(|error| panic!("{error}"))
}

/// `module` with one more instruction before its first `before`, on what that one is about.
fn with_inserted(module: &[u8], before: Op, operand: u32, extra: usize) -> Vec<u8> {
    let (mut words, mut at) = (words(module), 5);
    while words[at] as u16 != before as u16 {
        at += words[at] as usize >> 16;
    }
    let start = [(3 + extra as u32) << 16 | before as u32, words[at + 1], operand];
    words.splice(at..at, start.into_iter().chain(std::iter::repeat_n(0, extra)));
    bytes(&words)
}

fn fate(module: &[u8]) -> Result<Vec<u32>, String> {
    let linked = shader(module, &Target::desktop())
        .and_then(|shader| Linked::of(shader, &Target::desktop()));
    linked
        .and_then(|linked| linked.emit(false))
        .map(|module| words(&module))
        .map_err(|log| log.to_string())
}

fn has(module: &[u32], op: Op, operand: u32) -> bool {
    module
        .windows(3)
        .any(|words| words[0] as u16 == op as u16 && words[0] >> 16 >= 3 && words[2] == operand)
}

const READS_INPUT: &str =
    "layout(location = 0) out float y; layout(location = 0) in float x; void main() { y = x; }";

#[test]
fn every_decoration_is_kept_or_refused_or_named_in_the_manual() {
    let manual = std::fs::read_to_string(repository("docs/ir.md")).unwrap();
    let module = glsl(Stage::Fragment, READS_INPUT);
    // These have a meaning only on types, constants or instructions, where other tests follow them.
    let elsewhere = "SpecId Block BufferBlock RowMajor ColMajor ArrayStride MatrixStride DescriptorSet Offset FPRoundingMode NonUniform";
    for decoration in (0..8000).filter_map(Decoration::from_u32) {
        let (name, extra) = (
            format!("{decoration:?}"),
            Operand::Decoration(decoration).additional_operands().len(),
        );
        let is_known = elsewhere.split(' ').any(|known| known == name);
        match fate(&with_inserted(&module, Op::Decorate, decoration as u32, extra)) {
            Ok(module) => assert!(
                is_known
                    || has(&module, Op::Decorate, decoration as u32)
                    || manual.contains(&format!("`{name}`")),
                "{name}"
            ),
            Err(log) => {
                assert!(log.contains(&name) || !log.contains("unsupported"), "{name}: {log}")
            }
        }
    }
}

#[test]
fn every_execution_mode_is_kept_or_refused_by_name() {
    let module = glsl(Stage::Fragment, READS_INPUT);
    for mode in (0..8000).filter_map(ExecutionMode::from_u32) {
        let extra = Operand::ExecutionMode(mode).additional_operands().len();
        match fate(&with_inserted(&module, Op::ExecutionMode, mode as u32, extra)) {
            Ok(module) => assert!(has(&module, Op::ExecutionMode, mode as u32), "{mode:?}"),
            Err(log) => {
                assert!(log.contains(&format!("{mode:?}")) || log.contains("origin"), "{log}")
            }
        }
    }
}

#[test]
fn the_extensions_of_gl_link_and_keep_their_decorations() {
    let cases: [(Stage, &str, &str, &[&str]); 5] = [
        (Stage::Geometry, "GL_NV_geometry_shader_passthrough",
            "layout(triangles) in; layout(location = 0, passthrough) in vec4 c[]; void main() { gl_Layer = 1; }",
            &["PassthroughNV", "SPV_NV_geometry_shader_passthrough"]),
        (Stage::Fragment, "GL_NV_sample_mask_override_coverage",
            "layout(override_coverage) out int gl_SampleMask[]; void main() { gl_SampleMask[0] = 15; }",
            &["OverrideCoverageNV", "SPV_NV_sample_mask_override_coverage"]),
        (Stage::Vertex, "GL_NV_viewport_array2",
            "layout(viewport_relative) out int gl_Layer; void main() { gl_Layer = 1; gl_ViewportMask[0] = 3; }",
            &["ViewportRelativeNV", "ViewportMaskNV", "SPV_NV_viewport_array2"]),
        (Stage::Vertex, "GL_NV_stereo_view_rendering",
            "#extension GL_NV_viewport_array2 : require\nlayout(secondary_view_offset = 2) out int gl_Layer;
            void main() { gl_Layer = 1; gl_SecondaryPositionNV = vec4(1); gl_SecondaryViewportMaskNV[0] = 1; }",
            &["SecondaryViewportRelativeNV 2", "SecondaryPositionNV", "SPV_NV_stereo_view_rendering"]),
        (Stage::Fragment, "GL_AMD_shader_explicit_vertex_parameter",
            "layout(location = 0) __explicitInterpAMD in vec2 v; layout(location = 0) out vec2 c;
            void main() { c = interpolateAtVertexAMD(v, 1) * gl_BaryCoordSmoothAMD; }",
            &["ExplicitInterpAMD", "InterpolateAtVertexAMD", "BaryCoordSmoothAMD", "OpExtension \"SPV_AMD_shader_explicit"]),
    ];
    for (stage, extension, source, kept) in cases {
        let text = emitted(
            &glsl(stage, &format!("#extension {extension} : require\n{source}")),
            &Target::desktop(),
        );
        kept.iter().for_each(|kept| assert!(text.contains(kept), "no {kept} in\n{text}"));
    }
}

#[test]
fn a_rounding_mode_is_kept() {
    let module = assembled(
        r#"OpCapability StorageBuffer16BitAccess OpExtension "SPV_KHR_16bit_storage"
        ; ---
        OpDecorate %Half Block OpMemberDecorate %Half 0 Offset 0 OpDecorate %out Binding 1 OpDecorate %narrow FPRoundingMode RTN
        ; ---
        %half = OpTypeFloat 16 %float = OpTypeFloat 32 %Half = OpTypeStruct %half %x = OpConstant %float 0.1
        %to_block = OpTypePointer StorageBuffer %Half %to_half = OpTypePointer StorageBuffer %half
        %out = OpVariable %to_block StorageBuffer
        ; ---
        %main = OpFunction %void None %action %start = OpLabel %narrow = OpFConvert %half %x
        %p = OpAccessChain %to_half %out %u0 OpStore %p %narrow OpReturn OpFunctionEnd"#,
        "spv1.0",
    );
    assert!(emitted(&module, &Target::desktop()).contains("FPRoundingMode RTN"));
    let flat = Linked::new(&module, &Target::desktop()).emit(true);
    assert!(flat.unwrap_err().to_string().contains("FPRoundingMode"));
}

#[test]
fn each_side_of_a_copy_has_its_own_memory_operands() {
    for (operands, volatile) in [
        ("None Volatile", [true, false]),
        ("Volatile|Aligned 4 None", [false, true]),
        ("Volatile", [true, true]),
    ] {
        let text = format!(
            "; spirv-as: spv1.4\n; ---\n; ---\n; ---
            %main = OpFunction %void None %action %start = OpLabel %a = OpAccessChain %at %data %u0 %u0
            %b = OpAccessChain %at %data %u0 %u1 OpCopyMemory %a %b {operands} OpReturn OpFunctionEnd"
        );
        let text = emitted(&assembled(&text, "spv1.4"), &Target::desktop());
        let is_volatile =
            |op| text.lines().any(|line| line.contains(op) && line.ends_with("Volatile"));
        assert_eq!(["OpLoad", "OpStore"].map(is_volatile), volatile, "{operands}");
    }
}

#[test]
fn the_qualifiers_of_a_parameter_reach_the_access() {
    let source = "#extension GL_EXT_shader_image_load_formatted : require
        layout(binding = 0) uniform uimage2D flag; layout(binding = 0) buffer Out { uint n; };
        uint peek(coherent volatile uimage2D image) { return imageLoad(image, ivec2(0)).x; }
        void main() { n = peek(flag); }";
    let module = glsl(Stage::Compute, source);
    let lowered = Linked::new(&module, &Target::desktop()).lower().unwrap().to_string();
    assert!(
        lowered
            .lines()
            .any(|line| line.contains("image_load") && line.ends_with("coherent volatile")),
        "{lowered}"
    );
    let text = emitted(&module, &Target::desktop());
    assert!(text.contains("%flag Coherent") && text.contains("%flag Volatile"), "{text}");
}

#[test]
fn a_fragment_stage_gets_the_origin_that_the_link_decided() {
    let text = tools::disassemble(&glsl(Stage::Fragment, "void main() {}")).unwrap();
    let without: String =
        text.split_inclusive('\n').filter(|line| !line.contains("Origin")).collect();
    assert!(
        emitted(&tools::assemble(&without, "spv1.0").unwrap(), &Target::desktop())
            .contains("OriginLowerLeft")
    );
}

#[test]
fn a_copied_texel_pointer_serves_an_atomic() {
    let module = assembled(
        "; ---\nOpDecorate %image Binding 0\n; ---
        %pair = OpTypeVector %uint 2 %origin = OpConstantNull %pair %Image = OpTypeImage %uint 2D 0 0 0 2 R32ui
        %to_image = OpTypePointer UniformConstant %Image %to_texel = OpTypePointer Image %uint
        %image = OpVariable %to_image UniformConstant
        ; ---
        %main = OpFunction %void None %action %start = OpLabel %texel = OpImageTexelPointer %to_texel %image %origin %u0
        %copy = OpCopyObject %to_texel %texel %old = OpAtomicIAdd %uint %copy %u1 %u0 %u1 OpReturn OpFunctionEnd",
        "spv1.0",
    );
    assert!(emitted(&module, &Target::desktop()).contains("OpAtomicIAdd"));
}

#[test]
fn debug_information_with_forward_references_may_follow_the_functions() {
    let text = r#"OpCapability Shader OpExtension "SPV_KHR_non_semantic_info" %set = OpExtInstImport "NonSemantic.Notes"
        OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main "main" OpExecutionMode %main LocalSize 1 1 1
        %void = OpTypeVoid %action = OpTypeFunction %void
        %main = OpFunction %void None %action %start = OpLabel OpReturn OpFunctionEnd %note = OpExtInst %void %set 1"#;
    // Older assemblers do not know the opcode.
    let mut module = words(&tools::assemble(text, "spv1.0").unwrap());
    let last = module.len() - 5;
    module[last] = 5 << 16 | Op::ExtInstWithForwardRefsKHR as u32;
    link(&[bytes(&module)]).unwrap();
}

#[test]
fn errors_give_the_line_of_a_declaration_from_debug_information() {
    // Older compilers give a variable the line of its first use, so this is written by hand.
    let text = r#"OpCapability Shader OpExtension "SPV_KHR_non_semantic_info"
        %set = OpExtInstImport "NonSemantic.Shader.DebugInfo.100" OpMemoryModel Logical GLSL450
        OpEntryPoint Fragment %main "main" %x %file = OpString "a.frag" %name = OpString "x"
        %void = OpTypeVoid %action = OpTypeFunction %void %uint = OpTypeInt 32 0 %n0 = OpConstant %uint 0 %n7 = OpConstant %uint 7
        %pointer = OpTypePointer Input %uint %x = OpVariable %pointer Input
        %none = OpExtInst %void %set DebugInfoNone %source = OpExtInst %void %set DebugSource %file
        %about = OpExtInst %void %set DebugGlobalVariable %name %none %source %n7 %n0 %none %name %x %n0
        %main = OpFunction %void None %action %start = OpLabel OpLine %file 20 1 %value = OpLoad %uint %x OpReturn OpFunctionEnd"#;
    let errors = link(&[tools::assemble(text, "spv1.0").unwrap()]).unwrap_err();
    assert_eq!(errors[0].subjects[0].source, Some(("a.frag".to_owned(), 7)), "{errors}");
}

#[test]
fn a_shader_is_not_emitted_with_the_program_of_another() {
    let [a, b] = [3, 9].map(|location| {
        let source = format!("layout(location = {location}) uniform vec4 tint; layout(location = 0) out vec4 c; void main() {{ c = tint; }}");
        glsl(Stage::Fragment, &source)
    });
    let program = link(&[&a]).unwrap();
    let emit = |module| {
        glspv::emit(&shader(module, &Target::desktop()).unwrap(), &program, EmitOptions::default())
    };
    emit(&a).unwrap();
    assert!(emit(&b).unwrap_err().has(Code::StageCombination));
}

#[test]
fn a_passthrough_stage_gets_the_output_that_its_input_implies() {
    let source = "#extension GL_NV_geometry_shader_passthrough : require
        layout(lines) in; layout(location = 0, passthrough) in vec4 c[]; void main() {}";
    let text = tools::disassemble(&glsl(Stage::Geometry, source)).unwrap();
    let is_of_output = |line: &&str| line.contains("OpExecutionMode") && line.contains(" Output");
    let bare: Vec<_> = text.lines().filter(|line| !is_of_output(line)).collect();
    let text = emitted(&crate::support::assembly(&bare.join("\n")), &Target::desktop());
    assert!(text.contains("OutputLineStrip") && text.contains("OutputVertices 2"), "{text}");
}
