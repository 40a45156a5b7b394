//! What a driver may leave out or move is excused only where the modules bear glspv out.

use crate::support::glsl;
use crate::tally::link;
use crate::witnesses::{assert_finding, honest, verdict_of};
use glspv::{LinkOptions, Stage};
use glspv_harness::{Context, Judgement, SpirvStage, Verdict, Witness, check};

fn vertex(declarations: &str, value: &str) -> Vec<u8> {
    let source = format!(
        "layout(location = 0) in vec4 at;\n{declarations}\nvoid main() {{ gl_Position = at * float({value}); }}"
    );
    glsl(Stage::Vertex, &source)
}

/// glspv links `shown`, and the witnesses are given `original`.
fn doctored(shown: &[u8], original: &[u8]) -> Verdict {
    verdict_of(SpirvStage::new(Stage::Vertex, shown), SpirvStage::new(Stage::Vertex, original))
}

const RESOURCES: [(&str, &str); 8] = [
    ("layout(location = 5) in mat4 ghost;", "ghost"),
    ("layout(location = 1) in float ghost;", "ghost"),
    ("layout(location = 7) uniform mat4 ghost[10];", "ghost[9]"),
    ("layout(location = 0) uniform sampler2D ghost;", "textureSize(ghost, 0)"),
    ("layout(binding = 0, offset = 0) uniform atomic_uint ghost;", "atomicCounter(ghost)"),
    ("layout(binding = 2) uniform Ghost { float ghost; };", "ghost"),
    ("layout(binding = 2) buffer Ghost { float ghost; };", "ghost"),
    ("", "gl_BaseVertex"),
];

#[test]
fn a_resource_that_the_module_lacks_or_does_not_use_fails() {
    for (declaration, value) in RESOURCES {
        let shown = vertex(declaration, value);
        assert!(honest(Stage::Vertex, &shown).passed(), "{declaration}");
        for original in [vertex("", "1"), vertex(declaration, "1")] {
            // An input is part of the entry point's interface even if no code reads it.
            if declaration.contains(" in ") && original != vertex("", "1") {
                continue;
            }
            let verdict = doctored(&shown, &original);
            let name = if declaration.is_empty() { value } else { "`ghost" };
            assert_finding(&verdict, Judgement::Failure, Witness::Query, name);
        }
    }
}

#[test]
fn a_component_that_the_module_lacks_fails() {
    let with = |component| {
        vertex(&format!("layout(location = 1, component = {component}) in float f;"), "f")
    };
    assert!(doctored(&with(2), &with(2)).passed());
    for component in [0, 1] {
        let verdict = doctored(&with(2), &with(component));
        assert_finding(&verdict, Judgement::Failure, Witness::Query, "location_component is 2");
    }
}

#[test]
fn what_the_driver_finds_dead_is_not_witnessed() {
    let source = "layout(location = 3) uniform float gain;
        void main() { float unused = gain; gl_Position = vec4(1); }";
    let verdict = honest(Stage::Vertex, &glsl(Stage::Vertex, source));
    assert_finding(&verdict, Judgement::Unwitnessed, Witness::Query, "`gain`");
}

#[test]
fn a_check_that_compared_nothing_has_not_passed() {
    let verdict = honest(Stage::Fragment, &glsl(Stage::Fragment, "void main() {}"));
    assert!(!verdict.passed() && !verdict.failed(), "{verdict}");
    assert!(verdict.to_string().contains("\nNOT WITNESSED"), "{verdict}");
}

/// A vertex and a fragment shader, each of which multiplies by the given value.
fn scaled(declaration: &str, [in_vertex, in_fragment]: [&str; 2]) -> [Vec<u8>; 2] {
    let vertex = format!(
        "{declaration} layout(location = 0) in vec2 at; layout(location = 0) out vec2 uv;
        void main() {{ uv = at; gl_Position = vec4(at * {in_vertex}, 0, 1); }}"
    );
    let fragment = format!(
        "{declaration} layout(location = 0) in vec2 uv; layout(location = 0) out vec4 color;
        void main() {{ color = vec4(uv * {in_fragment}, 0, 1); }}"
    );
    [glsl(Stage::Vertex, &vertex), glsl(Stage::Fragment, &fragment)]
}

#[test]
fn a_stage_s_use_of_a_uniform_may_move_but_not_be_made_up_or_missed() {
    let context = Context::new().unwrap();
    for declaration in [
        "layout(location = 0) uniform vec2 scale;",
        "layout(binding = 0) uniform U { vec2 scale; };",
    ] {
        let verdict = |shown, original| {
            let modules = [shown, original].map(|uses| scaled(declaration, uses));
            let [shown, original] = modules.each_ref().map(|[vertex, fragment]| {
                [SpirvStage::new(Stage::Vertex, vertex), SpirvStage::new(Stage::Fragment, fragment)]
            });
            check(&context, &link(&shown, LinkOptions::default()).unwrap(), &original)
        };
        // Mesa 26 moves the fragment shader's product into the vertex shader.
        let (once, twice) = (["1", "scale"], ["scale", "scale"]);
        assert!(verdict(once, once).passed(), "{}", verdict(once, once));
        let (made_up, missed) = (["scale", "1"], verdict(once, twice));
        assert_finding(&missed, Judgement::Failure, Witness::Query, "vertex_shader is 0");
        assert_finding(
            &verdict(twice, made_up),
            Judgement::Failure,
            Witness::Query,
            "fragment_shader is 1",
        );
    }
}

#[test]
fn a_moved_input_is_excused_only_at_the_place_where_it_was_seen() {
    let with = |location| {
        let inputs = format!(
            "layout(location = 1) in dvec4 wide; layout(location = {location}) in float f;"
        );
        vertex(&inputs, "wide.x + f")
    };
    assert!(doctored(&with(5), &with(5)).passed());
    for location in [3, 4, 6, 9] {
        assert!(doctored(&with(5), &with(location)).failed(), "{location}");
    }
}

#[test]
fn a_member_outside_its_aggregate_fails() {
    let with = |members: &str| {
        let block = format!("layout(location = 0) out Block {{ {members} }};");
        vertex(&block, "first = 1")
    };
    let (short, long) = (with("float first;"), with("float first; float second;"));
    assert!(doctored(&long, &long).passed());
    assert_finding(&doctored(&long, &short), Judgement::Failure, Witness::Query, "second");
}
