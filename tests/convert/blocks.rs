//! Push constants and other blocks keep their bytes. Each float of a buffer holds its own offset.

use crate::converted::*;
use glspv::{Stage, Target};
use glspv_harness::{Canvas, Context, Draw, Input};
use pretty_assertions::assert_eq;

const SCALAR: &str = "#extension GL_EXT_scalar_block_layout : require\n";
const MEMBERS: &str =
    "float a; vec2 b; float c[3]; vec3 d; mat2 e; Pair f[2]; layout(row_major) mat2x3 g; float h;";
/// `gl_NumWorkGroups` makes an index that is known only at run time.
const READS: [&str; 8] = [
    "a",
    "b.y",
    "c[gl_NumWorkGroups.x + 1]",
    "d.z",
    "e[1][0]",
    "f[gl_NumWorkGroups.x].y.y",
    "g[gl_NumWorkGroups.x][2]",
    "h",
];
/// Each packing's size and the offsets of [`READS`], worked out from its rules.
const PACKINGS: [(&str, u32, [u8; 8]); 3] = [
    ("std140", 208, [0, 12, 48, 72, 96, 140, 180, 192]),
    ("std430", 128, [0, 12, 24, 40, 56, 92, 116, 120]),
    ("scalar", 112, [0, 8, 20, 32, 44, 72, 96, 100]),
];

#[test]
fn every_packing_of_every_kind_of_block_is_read_where_vulkan_has_it() {
    let context = Context::new().unwrap();
    for (packing, size, expected) in PACKINGS {
        for kind in
            ["push_constant) uniform", "set = 2, binding = 5) uniform", "binding = 3) buffer"]
        {
            let block = format!(
                "{SCALAR}struct Pair {{ float x; vec2 y; }};\nlayout({packing}, {kind} Data {{ {MEMBERS} }};"
            );
            let (gl, data) = (convert(&[storing(&block, &READS)]), offsets(size));
            let input = if let Some(push) = gl.bindings.push_constants {
                assert_eq!(push.size, size, "{packing}");
                gl.pushed(&data)
            } else if kind.ends_with("uniform") {
                Input::uniform(at(&gl.bindings.uniform_blocks, 2, 5), &data)
            } else {
                Input::storage(at(&gl.bindings.storage_blocks, 0, 3), &data)
            };
            assert_eq!(
                gl.results(&context, 8, &[input]),
                expected.map(f32::from),
                "{packing}, {kind}"
            );
        }
    }
}

#[test]
fn hlsl_packing_has_loose_vectors_and_members_in_an_arrays_padding() {
    let source =
        "[[vk::push_constant]] cbuffer Push { float a; float3 b; float c; float2 d; float4 e[1]; };
        [[vk::binding(0, 0)]] cbuffer Tail { float2 list[2]; float last; };
        [[vk::binding(0, 7)]] RWStructuredBuffer<float> results;
        [numthreads(1, 1, 1)] void main() { // no #version
            results[0] = b.x; results[1] = c; results[2] = d.y; results[3] = e[0].w;
            results[4] = list[1].y; results[5] = last;
        }";
    let module = crate::support::glsl_with(Stage::Compute, source, &["-V", "-D", "-e", "main"]);
    // glslang aligns push constants as std430 and pads arrays. These are Direct3D's offsets.
    let moves = [
        ("Push 1", 16, 4),
        ("Push 2", 28, 16),
        ("Push 3", 32, 20),
        ("Push 4", 48, 32),
        ("Tail 1", 32, 24),
    ];
    let gl = convert(&[moves.iter().fold(module, |module, (member, from, to)| {
        edited(&module, &format!("%{member} Offset {from}"), &format!("%{member} Offset {to}"))
    })]);
    let data = offsets(48);
    let inputs = [gl.pushed(&data), Input::uniform(at(&gl.bindings.uniform_blocks, 0, 0), &data)];
    assert_eq!(gl.results(&Context::new().unwrap(), 6, &inputs), [4., 16., 24., 44., 20., 24.]);
}

#[test]
fn stages_see_their_own_ranges_of_the_push_constants() {
    let vertex = COVER.replace("{", "{ passed = vec2(first.y, second);");
    let vertex = format!(
        "layout(push_constant) uniform Early {{ vec2 first; float second; }};
        layout(location = 0) flat out vec2 passed; {vertex}"
    );
    let fragment = "layout(push_constant) uniform Late { layout(offset = 8) float shared_; layout(offset = 80) vec3 last; };
        layout(location = 0) flat in vec2 passed; layout(location = 0) out vec4 color;
        void main() { color = vec4(passed, shared_, last.z); }";
    let gl = convert(&[vulkan(Stage::Vertex, &vertex), vulkan(Stage::Fragment, fragment)]);
    assert_eq!(gl.bindings.push_constants.unwrap().size, 96);
    let context = Context::new().unwrap();
    let (canvas, program) = (Canvas::new(&context, [1, 1]).unwrap(), gl.on(&context, &[]).unwrap());
    canvas.draw(&program, Draw::new(glow::TRIANGLES, 3), &[gl.pushed(&offsets(96))]).unwrap();
    assert_eq!(canvas.colors().unwrap(), [[4., 8., 8., 88.]]);
}

#[test]
fn a_scalar_storage_block_takes_stores_atomics_and_length() {
    let source = format!("{SCALAR}layout(scalar, binding = 0) buffer Points {{ uint count; vec3 points[]; }};
        {RESULTS} void main() {{
            points[1] = points[0].zyx; atomicAdd(count, floatBitsToUint(9.0)); results[0] = points.length();
        }}");
    let gl = convert(&[vulkan(Stage::Compute, &source)]);
    let (context, data) = (Context::new().unwrap(), offsets(40));
    let inputs = [Input::storage(0, &data), Input::storage(1, &[0; 4])];
    let outputs = gl.on(&context, &[]).unwrap().run([1; 3], &inputs).unwrap();
    assert_eq!(floats(&outputs[0]), [9., 4., 8., 12., 12., 8., 4., 28., 32., 36.]);
    assert_eq!(floats(&outputs[1]), [3.]);
}

#[test]
fn whole_structs_doubles_and_two_views_of_one_binding_are_read() {
    let blocks = "struct Run { float values[3]; };
        layout(push_constant) uniform Push { float skipped; Run run; double wide; };
        layout(binding = 0) uniform Vectors { vec4 vectors[2]; };
        layout(binding = 0) uniform Matrix { mat2x4 matrix; };
        float sum(Run run) { return run.values[0] + run.values[1] + run.values[2]; }";
    let gl =
        convert(&[storing(blocks, &["sum(run)", "float(wide)", "vectors[1].x", "matrix[0].w"])]);
    let (push, data) =
        ([offsets(16), 2.5f64.to_ne_bytes().into(), vec![0; 8]].concat(), offsets(32));
    let inputs = [gl.pushed(&push), Input::uniform(at(&gl.bindings.uniform_blocks, 0, 0), &data)];
    assert_eq!(gl.results(&Context::new().unwrap(), 4, &inputs), [24., 2.5, 16., 12.]);
}

#[test]
fn a_legal_block_keeps_its_members_and_a_flat_one_its_name() {
    for (members, expected) in
        [("vec4 tint; float x;", "Push.x"), ("float x, y[2];", "Push.words[0]")]
    {
        let block = format!("layout(push_constant) uniform Push {{ {members} }} push;");
        let program = convert(&[storing(&block, &["push.x"])]).link(&Target::gl46_min()).unwrap();
        assert_eq!(&program[program.uniforms().last().unwrap().name], expected);
    }
}
