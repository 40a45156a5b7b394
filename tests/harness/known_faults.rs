//! Each fault that is excused shows on exactly the Mesa releases that `docs/drivers.md` lists.

use crate::support::{assembly, glsl};
use crate::tally::link;
use crate::witnesses::{assert_finding, verdict_of};
use glspv::LinkOptions;
use glspv::Stage::{self, *};
use glspv_harness::Judgement::{Failure, Unwitnessed};
use glspv_harness::Witness::Query;
use glspv_harness::{Context, SpirvStage, check, check_glsl, tools};

const BOTH: &[&str] = &["22.3", "26.2"];

const TWO_BUFFERS: &str = "layout(location = 0, xfb_buffer = 1, xfb_offset = 0) out float f;
    layout(location = 1, xfb_buffer = 0, xfb_offset = 8) out float g;";

/// A part of the fault's reason, its releases, and a stage's declarations and code that show it.
const FROM_SPIRV: &[(&str, &[&str], Stage, &str, &str)] = &[
    (
        "two views",
        BOTH,
        Vertex,
        "layout(binding = 1) buffer F { float f; }; layout(binding = 1) buffer W { uvec4 w; };",
        "f = w.y;",
    ),
    (
        "memory agrees",
        BOTH,
        Vertex,
        "struct S { vec4 a; float b; }; layout(binding = 0) uniform U { S s[2]; };",
        "gl_Position = s[1].a;",
    ),
    ("a location or an index", &["22.3"], Vertex, "", "gl_Position = vec4(gl_VertexID);"),
    (
        "number of vertices",
        BOTH,
        Geometry,
        "layout(triangles) in; layout(points, max_vertices = 1) out;",
        "gl_Position = gl_in[1].gl_Position; EmitVertex();",
    ),
    (
        "levels as a vector",
        &["26.2"],
        TessControl,
        "layout(vertices = 3) out;",
        "gl_TessLevelOuter[0] = 1; gl_TessLevelInner[0] = 1;",
    ),
    (
        "`Component`",
        BOTH,
        Vertex,
        "layout(location = 0, component = 1) in float f;",
        "gl_Position = vec4(f);",
    ),
    (
        "member by member",
        BOTH,
        Vertex,
        "struct S { int a; float b; }; layout(location = 0) out S s;",
        "s = S(1, 2);",
    ),
    (
        "without a location",
        &["26.2"],
        Vertex,
        "layout(location = 0) out B { ivec2 a; float b; };",
        "a = ivec2(1); b = 2;",
    ),
    (
        "after a dvec3",
        &["22.3"],
        Vertex,
        "layout(location = 0) in dvec4 d; layout(location = 2) in float f;",
        "gl_Position = vec4(d) * f;",
    ),
    (
        "shadow sampler",
        BOTH,
        Vertex,
        "layout(location = 0) uniform sampler2DShadow s;",
        "gl_Position = vec4(texture(s, vec3(0)));",
    ),
    (
        "16-bit float",
        &["22.3"],
        Vertex,
        "#extension GL_AMD_gpu_shader_half_float : require\nlayout(binding = 0) buffer B { float f; float16_t h; };",
        "f = 1;",
    ),
    (
        "inner arrays of counters",
        BOTH,
        Fragment,
        "layout(binding = 0) uniform atomic_uint c[2][3];",
        "atomicCounterIncrement(c[1][2]);",
    ),
    ("the next buffer", BOTH, Vertex, TWO_BUFFERS, "f = g = 1;"),
    ("list follows", BOTH, Vertex, TWO_BUFFERS, "f = g = 1;"),
    (
        "array of matrices",
        BOTH,
        Vertex,
        "layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out mat2 m[2];",
        "m[0] = m[1] = mat2(1);",
    ),
    (
        "does not pad",
        BOTH,
        Vertex,
        "struct I { double d; float f; }; struct O { I i; float g; }; layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out O o;",
        "o = O(I(1, 2), 3);",
    ),
];

const FROM_GLSL: &[(&str, &[&str], Stage, &str, &str)] = &[(
    "without its padding",
    BOTH,
    Fragment,
    "struct S { dvec4 a; double b; }; layout(std430, binding = 0) buffer B { S rest[]; };",
    "rest[0].b = 1;",
)];

#[test]
fn wrong_tessellation_defaults_are_excused_only_where_the_stage_states_none() {
    let with = |modes: &str| {
        let source = "layout(triangles) in; void main() {}";
        let text = tools::disassemble(&glsl(TessEvaluation, source)).unwrap();
        let is_kept = |line: &&str| !line.contains("Spacing") && !line.contains("VertexOrder");
        let text: String = text.split_inclusive('\n').filter(is_kept).collect();
        assembly(&text.replace(" Triangles\n", &format!(" Triangles\n{modes}\n")))
    };
    let (open, clockwise) = (with(""), with("OpExecutionMode %main VertexOrderCw"));
    let [open, clockwise] = [&open, &clockwise].map(|bytes| SpirvStage::new(TessEvaluation, bytes));
    assert_finding(&verdict_of(open, open), Unwitnessed, Query, "tessellation defaults");
    assert_finding(&verdict_of(open, clockwise), Failure, Query, "TESS_GEN_VERTEX_ORDER");
}

#[test]
fn each_fault_shows_where_it_is_excused_and_nowhere_else() {
    let (context, mut wrong) = (Context::new().unwrap(), String::new());
    for (cases, is_glsl) in [(FROM_SPIRV, false), (FROM_GLSL, true)] {
        for &(reason, releases, stage, declarations, code) in cases {
            let source = format!("#version 450\n{declarations}\nvoid main() {{ {code} }}");
            let module = glsl(stage, &source);
            let stages = [SpirvStage::new(stage, &module)];
            let program = link(&stages, LinkOptions::new().with_separable(true)).unwrap();
            let verdict = match is_glsl {
                true => check_glsl(&context, &program, &stages, &[(stage, &source)]),
                false => check(&context, &program, &stages),
            };
            let shows = verdict.findings.iter().any(|finding| finding.reason.contains(reason));
            let is_listed =
                releases.iter().any(|release| verdict.driver.contains(&format!("Mesa {release}.")));
            if verdict.failed() || shows != is_listed {
                wrong += &format!("`{reason}` shows: {shows}\n{source}\n{verdict}\n");
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn an_initializer_that_only_an_idle_stage_has_is_not_witnessed() {
    let vertex = glsl(Vertex, "layout(location = 0) uniform float gain = 2; void main() {}");
    let fragment = glsl(
        Fragment,
        "layout(location = 0) uniform float gain; layout(location = 0) out float o;
        void main() { o = gain; }",
    );
    let stages = [SpirvStage::new(Vertex, &vertex), SpirvStage::new(Fragment, &fragment)];
    let program = link(&stages, LinkOptions::default()).unwrap();
    let verdict = check(&Context::new().unwrap(), &program, &stages);
    assert!(!verdict.failed(), "{verdict}");
    assert!(verdict.findings.iter().any(|it| it.reason.contains("initializer")), "{verdict}");
}
