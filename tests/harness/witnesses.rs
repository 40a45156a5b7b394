//! The witnesses catch wrong answers: glspv links a doctored module, and they see the original.

use crate::support::{assembly, glsl, glsl_with};
use crate::tally::link;
use glspv::{LinkOptions, Stage};
use glspv_harness::{Context, Judgement, SpirvStage, Verdict, Witness, check, check_glsl, tools};

const BLOCKS: &str = "#version 450
    layout(local_size_x = 2) in;
    struct Pair { vec4 a; float b; };
    layout(std140, binding = 1) uniform U { layout(offset = 48) mat2 turn; } u[2];
    layout(std430, binding = 0) buffer S {
        float list[3];
        layout(offset = 64) Pair pairs[2];
        layout(offset = 256) float gap;
        dvec3 rest[];
    };
    layout(location = 3) uniform float gain = 0.5;
    layout(location = 4, binding = 7) uniform sampler2D map;
    layout(binding = 0, offset = 20) uniform atomic_uint count;
    void main() {
        list[atomicCounter(count)] = u[0].turn[0].x * u[1].turn[0].x * gain * texture(map, vec2(0)).x;
    }";

pub fn verdict_of(linked: SpirvStage<'_>, witnessed: SpirvStage<'_>) -> Verdict {
    let program = link(&[linked], LinkOptions::new().with_separable(true)).unwrap();
    check(&Context::new().unwrap(), &program, &[witnessed])
}

pub fn honest(stage: Stage, module: &[u8]) -> Verdict {
    verdict_of(SpirvStage::new(stage, module), SpirvStage::new(stage, module))
}

pub fn assert_finding(verdict: &Verdict, judgement: Judgement, witness: Witness, text: &str) {
    let mut findings = verdict.judged(judgement).filter(|finding| finding.witness == witness);
    assert!(findings.any(|finding| finding.to_string().contains(text)), "no `{text}` in {verdict}");
    assert_eq!(verdict.failed(), judgement == Judgement::Failure, "{verdict}");
}

/// Asserts that `witness` says `complaint` once glspv has been shown `to` in place of `from`.
fn assert_caught(witness: Witness, changes: &[(&str, &str, &str)]) {
    let text = tools::disassemble(&glsl(Stage::Compute, BLOCKS)).unwrap();
    let original = assembly(&text);
    for (from, to, complaint) in changes {
        assert!(text.contains(from), "no `{from}` in {text}");
        let doctored = assembly(&text.replace(from, to));
        let [doctored, original] =
            [&doctored, &original].map(|bytes| SpirvStage::new(Stage::Compute, bytes));
        assert_finding(&verdict_of(doctored, original), Judgement::Failure, witness, complaint);
    }
}

#[test]
fn memory_reads_every_component() {
    let verdict = honest(Stage::Compute, &glsl(Stage::Compute, BLOCKS));
    assert!(verdict.passed(), "{verdict}");
    assert_eq!(verdict.confirmed_components, 2 * 4 + 3 + 2 * 5 + 1 + 3 * 3);
}

#[test]
fn memory_catches_a_wrong_offset() {
    assert_caught(Witness::Memory, &[("Offset 48", "Offset 32", "byte 32, but read from byte 48")]);
}

#[test]
fn memory_catches_wrong_strides() {
    assert_caught(
        Witness::Memory,
        &[
            (
                "ArrayStride 4\n",
                "ArrayStride 8\n",
                "(element 1, component 0) is predicted at byte 8",
            ),
            ("ArrayStride 32", "ArrayStride 64", "(top-level element 1, component 0)"),
            ("ArrayStride 32", "ArrayStride 64", "`rest[0]` (element 1, component 0)"),
            (
                "MatrixStride 16",
                "MatrixStride 32",
                "(column 1, component 0) is predicted at byte 80",
            ),
        ],
    );
}

#[test]
fn memory_catches_a_flipped_matrix_order() {
    assert_caught(Witness::Memory, &[("ColMajor", "RowMajor", "byte 52, but read from byte 64")]);
}

#[test]
fn memory_catches_a_wrong_binding_or_length() {
    assert_caught(
        Witness::Memory,
        &[
            ("Binding 1", "Binding 2", "the module declares bindings 1..3"),
            ("OpConstant %uint 3", "OpConstant %uint 4", "with array size 3"),
        ],
    );
}

#[test]
fn queries_catch_what_memory_cannot_see() {
    assert_caught(
        Witness::Query,
        &[
            ("Location 3", "Location 9", "only the driver lists it"),
            ("Binding 7", "Binding 6", "[6.0] for glspv, [7.0] for the driver"),
            ("%float 0.5", "%float 0.25", "[0.25] for glspv"),
            ("Offset 20", "Offset 24", "buffer_data_size is 28"),
            ("2D", "Rect", "type is"),
        ],
    );
}

#[test]
fn glsl_catches_a_wrong_name_or_size() {
    let (context, module) = (Context::new().unwrap(), glsl(Stage::Compute, BLOCKS));
    let stages = [SpirvStage::new(Stage::Compute, &module)];
    let program = link(&stages, LinkOptions::default()).unwrap();
    let against =
        |source: &str| check_glsl(&context, &program, &stages, &[(Stage::Compute, source)]);
    assert!(against(BLOCKS).passed(), "{}", against(BLOCKS));
    for (from, to, complaint) in [
        ("gain", "loss", "`loss`"),
        ("turn", "spin", "`U.spin`"),
        ("x = 2", "x = 4", "WORK_GROUP_SIZE"),
    ] {
        assert_finding(
            &against(&BLOCKS.replace(from, to)),
            Judgement::Failure,
            Witness::Glsl,
            complaint,
        );
    }
}

fn compute(declarations: &str, body: &str) -> String {
    format!("layout(local_size_x = 1) in;\n{declarations}\nvoid main() {{ {body} }}")
}

#[test]
fn memory_keeps_specialization() {
    let block = "layout(constant_id = 7) const int N = 2;\nlayout(binding = 0) buffer B { float f[N * 2 + 1]; };";
    let module = glsl(Stage::Compute, &compute(block, "f[0] = 1;"));
    let plain = SpirvStage::new(Stage::Compute, &module);
    let specialized = SpirvStage { constants: &[(7, 5)], ..plain };
    let verdict = verdict_of(specialized, specialized);
    assert_eq!((verdict.passed(), verdict.confirmed_components), (true, 11), "{verdict}");
    assert_finding(
        &verdict_of(plain, specialized),
        Judgement::Failure,
        Witness::Memory,
        "array size 11",
    );
}

#[test]
fn a_huge_array_is_sampled_and_a_larger_one_is_said_to_be_unwitnessed() {
    let with_length = |length: u32| {
        let block = format!("layout(binding = 0) buffer B {{ float f[{length}]; }};");
        honest(Stage::Compute, &glsl(Stage::Compute, &compute(&block, "f[0] = 1;")))
    };
    let sampled = with_length(5_000_000);
    assert!(
        sampled.passed() && (8_192..=16_384).contains(&sampled.confirmed_components),
        "{sampled}"
    );
    assert_finding(&with_length((1 << 25) - 4), Judgement::Unwitnessed, Witness::Memory, "MiB");
}

#[test]
fn memory_reads_narrow_and_wide_scalars() {
    let block = "layout(std430, binding = 0) buffer B { float f; u8vec3 a[2]; int16_t b; f16vec2 c; int64_t d; };";
    let source = format!(
        "#extension GL_EXT_shader_explicit_arithmetic_types : require\n{}",
        compute(block, "f = 1;")
    );
    let verdict = honest(Stage::Compute, &glsl_with(Stage::Compute, &source, &["-G"]));
    assert_eq!((verdict.passed(), verdict.confirmed_components), (true, 11), "{verdict}");
}

#[test]
fn memory_reads_groups_and_either_byte_order() {
    let text = tools::disassemble(&glsl(Stage::Compute, BLOCKS)).unwrap();
    let group =
        "OpDecorate %g MatrixStride 16\n%g = OpDecorationGroup\nOpGroupMemberDecorate %g %U 0";
    let mut module = assembly(&text.replace("OpMemberDecorate %U 0 MatrixStride 16", group));
    module.chunks_mut(4).for_each(<[u8]>::reverse);
    let verdict = honest(Stage::Compute, &module);
    assert_eq!((verdict.passed(), verdict.confirmed_components), (true, 31), "{verdict}");
}

#[test]
fn two_views_of_one_binding_are_both_read() {
    let blocks =
        "layout(binding = 1) buffer F { float f; };\nlayout(binding = 1) buffer W { uvec4 w; };";
    let verdict = honest(Stage::Compute, &glsl(Stage::Compute, &compute(blocks, "f = w.y;")));
    assert_eq!(verdict.confirmed_components, 5, "{verdict}");
    // Mesa refuses the program, so it answers no query.
    assert_finding(&verdict, Judgement::Unwitnessed, Witness::Query, "every resource");
    assert!(!verdict.passed() && !verdict.to_string().contains("passed"), "{verdict}");
}

#[test]
fn names_are_escaped_for_the_terminal() {
    let text = tools::disassemble(&glsl(Stage::Compute, BLOCKS))
        .unwrap()
        .replace("\"turn\"", "\"\x1b[2J\"");
    let [doctored, original] = [assembly(&text.replace("ColMajor", "RowMajor")), assembly(&text)];
    let verdict = verdict_of(
        SpirvStage::new(Stage::Compute, &doctored),
        SpirvStage::new(Stage::Compute, &original),
    );
    assert!(
        verdict.to_string().contains("\\u{1b}[2J") && !verdict.to_string().contains('\x1b'),
        "{verdict}"
    );
    assert_eq!(serde_json::to_value(&verdict).unwrap()["passed"], false);
}

#[test]
fn what_glsl_may_do_otherwise_is_allowed() {
    let declarations = "layout(std140, binding = 1) uniform Unused { float unused; };
        layout(std430, binding = 0) buffer B { bool flag; float f; };
        layout(location = 0) uniform float list[8];
        layout(location = 8) uniform float dead;";
    let source = format!("#version 450\n{}", compute(declarations, "float x = dead; f = list[1];"));
    let module = glsl(Stage::Compute, &source);
    let stages = [SpirvStage::new(Stage::Compute, &module)];
    let program = link(&stages, LinkOptions::default()).unwrap();
    let verdict =
        check_glsl(&Context::new().unwrap(), &program, &stages, &[(Stage::Compute, source)]);
    for reason in ["keeps unused blocks", "bool member"] {
        assert_finding(&verdict, Judgement::Allowed, Witness::Glsl, reason);
    }
    for subject in ["`list[0]`", "`dead`"] {
        assert_finding(&verdict, Judgement::Unwitnessed, Witness::Glsl, subject);
    }
}

#[test]
fn queries_catch_wrong_inputs_outputs_and_captures() {
    let source = "layout(location = 1) in vec3 at;
        layout(location = 2, xfb_buffer = 0, xfb_offset = 12) out vec3 moved;
        void main() { moved = at; }";
    let original = glsl(Stage::Vertex, source);
    assert!(honest(Stage::Vertex, &original).passed());
    for (from, to, complaint) in [
        ("location = 1", "location = 5", "program input (location 1"),
        ("location = 2", "location = 5", "program output `moved` (location 5"),
        ("offset = 12", "offset = 16", "transform feedback varying `moved`"),
        ("buffer = 0", "buffer = 1", "transform feedback buffer (binding 1)"),
        ("vec3", "vec2", "type is"),
    ] {
        let doctored = glsl(Stage::Vertex, &source.replace(from, to));
        let [doctored, original] =
            [&doctored, &original].map(|bytes| SpirvStage::new(Stage::Vertex, bytes));
        assert_finding(
            &verdict_of(doctored, original),
            Judgement::Failure,
            Witness::Query,
            complaint,
        );
    }
}

#[test]
fn samplers_without_a_location_pair_by_unit() {
    let samplers = "layout(location = 5, binding = 4) uniform sampler2D a;
        layout(location = 6, binding = 2) uniform sampler2D b;
        layout(binding = 0) buffer B { vec4 v; };";
    let source = compute(samplers, "v = texture(b, vec2(0)) + texture(a, vec2(0));");
    let text = tools::disassemble(&glsl(Stage::Compute, &source)).unwrap();
    let text: String =
        text.split_inclusive('\n').filter(|line| !line.contains("Location")).collect();
    let [original, doctored] = [assembly(&text), assembly(&text.replace("Binding 4", "Binding 3"))];
    let [original, doctored] =
        [&original, &doctored].map(|bytes| SpirvStage::new(Stage::Compute, bytes));
    assert!(verdict_of(original, original).passed(), "{}", verdict_of(original, original));
    assert_finding(
        &verdict_of(doctored, original),
        Judgement::Failure,
        Witness::Query,
        "[3.0] for glspv",
    );
}

#[test]
fn missing_padding_excuses_only_its_own_buffer() {
    let module = |offset: u32| {
        let source = format!(
            "struct Inner {{ double wide; float narrow; }};
            struct Outer {{ Inner inner; float after; }};
            layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out Outer padded;
            layout(location = 8, xfb_buffer = 1, xfb_offset = {offset}, xfb_stride = 64) out int other;
            void main() {{ padded = Outer(Inner(1, 2), 3); other = 4; }}"
        );
        glsl(Stage::Vertex, &source)
    };
    let (ours, theirs) = (module(32), module(28));
    assert_finding(
        &honest(Stage::Vertex, &ours),
        Judgement::Unwitnessed,
        Witness::Query,
        "does not pad",
    );
    let [ours, theirs] = [&ours, &theirs].map(|bytes| SpirvStage::new(Stage::Vertex, bytes));
    assert_finding(&verdict_of(ours, theirs), Judgement::Failure, Witness::Query, "`other`");
}
