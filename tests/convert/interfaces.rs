//! Interfaces that Vulkan matches or numbers in another way than GL, and what `bindings.json` says.

use crate::converted::{COVER, Gl, at, bytes, convert, edited, storing, try_convert, vulkan};
use crate::support;
use glspv::convert::ConvertOptions;
use glspv::{Code, Stage, Target};
use glspv_harness::{Canvas, Context, Draw, Input};

fn pixel(gl: &Gl) -> [f32; 4] {
    let context = Context::new().unwrap();
    let canvas = Canvas::new(&context, [1, 1]).unwrap();
    canvas.draw(&gl.on(&context, &[]).unwrap(), Draw::new(glow::TRIANGLES, 3), &[]).unwrap();
    canvas.colors().unwrap()[0]
}

fn vertex(declarations: &str, body: &str) -> Vec<u8> {
    vulkan(
        Stage::Vertex,
        &format!("{declarations}\n{}", COVER.replace("main() {", &format!("main() {{ {body}"))),
    )
}

fn fragment(declarations: &str, color: &str) -> Vec<u8> {
    vulkan(
        Stage::Fragment,
        &format!(
            "{declarations} layout(location = 0) out vec4 color; void main() {{ color = {color}; }}"
        ),
    )
}

#[test]
fn a_member_matches_a_variable_at_its_location() {
    let block = vertex(
        "layout(location = 1) out V { mat2 m; vec4 a; } v;",
        "v.m = mat2(1, 2, 3, 4); v.a = vec4(5);",
    );
    let loose = vertex(
        "layout(location = 1) out mat2 m; layout(location = 3) out vec4 a;",
        "m = mat2(1, 2, 3, 4); a = vec4(5);",
    );
    let whole = vertex(
        "struct I { vec4 a; }; struct S { mat2 m; I i; }; layout(location = 1) out S s;",
        "s = S(mat2(1, 2, 3, 4), I(vec4(5)));",
    );
    let readers = [
        fragment(
            "layout(location = 1) in mat2 m; layout(location = 3) in vec2 a;",
            "vec4(m[1], a)",
        ),
        fragment(
            "layout(location = 1) in V { mat2 m; vec2 a; vec4 unread; } v;",
            "vec4(v.m[1], v.a)",
        ),
    ];
    for (writer, reader) in [&block, &loose, &whole]
        .into_iter()
        .flat_map(|writer| readers.iter().map(move |reader| (writer, reader)))
    {
        assert_eq!(pixel(&convert(&[writer, reader])), [3., 4., 5., 5.]);
    }
}

#[test]
fn a_block_for_each_vertex_matches_variables() {
    let geometry = "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
        layout(location = 0) in V { float a; float b; } v[]; layout(location = 0) out float sum;
        void main() { for (int i = 0; i < 3; i++) { gl_Position = gl_in[i].gl_Position; sum = v[i].a + 10 * v[i].b; EmitVertex(); } }";
    let first = vertex(
        "layout(location = 0) out float a; layout(location = 1) out float b;",
        "a = 1; b = 2;",
    );
    let gl = convert(&[
        first,
        vulkan(Stage::Geometry, geometry),
        fragment("layout(location = 0) in float sum;", "vec4(sum)"),
    ]);
    assert_eq!(pixel(&gl), [21.; 4]);
}

#[test]
fn stages_that_do_not_fit_are_not_converted() {
    let modules = [vertex("", ""), fragment("layout(location = 0) in vec4 missing;", "missing")];
    assert!(
        try_convert(&modules, &ConvertOptions::default()).unwrap_err().has(Code::InterfaceMissing)
    );
}

#[test]
fn wide_attributes_keep_their_numbers() {
    let source = "layout(location = 0) in dvec4 p[2]; layout(location = 4) in dmat2x3 m; layout(location = 8) in int i;
        void main() { gl_Position = vec4(p[i] + m[1].xyzz); }";
    let program = convert(&[vulkan(Stage::Vertex, source)]).link(&Target::desktop()).unwrap();
    let mut inputs: Vec<_> = program
        .inputs()
        .iter()
        .map(|input| (input.location.unwrap(), &program[input.name]))
        .collect();
    inputs.sort();
    assert_eq!(inputs, [(0, "p_0"), (2, "p_1"), (4, "m_0"), (6, "m_1"), (8, "i")]);
}

#[test]
fn offsets_of_varyings_that_are_not_captured_are_removed() {
    let source = vertex("struct S { vec4 a; }; layout(location = 0) out S s;", "s.a = vec4(1);");
    let stray = edited(
        &source,
        "OpDecorate %s Location 0",
        "OpDecorate %s Location 0 OpMemberDecorate %S 0 Offset 0",
    );
    assert!(!convert(&[stray]).assembly().contains(" Offset "));
}

#[test]
fn a_scalar_sample_mask_becomes_an_array() {
    let module = |mask: u32| {
        let text = format!(
            r#"OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint Fragment %main "main" %mask
            OpExecutionMode %main OriginUpperLeft OpDecorate %mask BuiltIn SampleMask
            %void = OpTypeVoid %action = OpTypeFunction %void %uint = OpTypeInt 32 0 %value = OpConstant %uint {mask}
            %pointer = OpTypePointer Output %uint %mask = OpVariable %pointer Output
            %main = OpFunction %void None %action %start = OpLabel OpStore %mask %value OpReturn OpFunctionEnd"#
        );
        support::assembly(&text)
    };
    assert!(support::link(&[module(5)]).unwrap_err().has(Code::BuiltIn));
    let text = convert(&[module(5)]).assembly();
    assert!(text.contains("OpAccessChain") && text.contains("%uint_5"), "{text}");
}

#[test]
fn samplers_of_two_types_at_one_descriptor_get_units_of_their_own() {
    let aliases = "layout(binding = 0) uniform sampler2D flats[2]; layout(binding = 0) uniform samplerCube cubes[2];";
    let gl = convert(&[
        vertex("", ""),
        fragment(aliases, "texture(flats[0], vec2(0)) + texture(cubes[1], vec3(1)) + 1"),
    ]);
    let units = gl
        .bindings
        .textures
        .iter()
        .map(|entry| (entry.sampler_type.as_deref().unwrap(), entry.gl_bindings()));
    assert_eq!(Vec::from_iter(units), [("sampler2D", 0..2), ("samplerCube", 2..4)]);
    assert_eq!(pixel(&gl)[0], 1.);
}

#[test]
fn a_constant_that_sizes_a_descriptor_array_cannot_reach_other_bindings() {
    let declarations = "layout(constant_id = 0) const int N = 2; layout(binding = 0) buffer In { float x; } ins[N];";
    let gl = convert(&[storing(declarations, &["N", "ins[N - 1].x"])]);
    let (first, second, start) =
        (bytes(&[10.]), bytes(&[20.]), at(&gl.bindings.storage_blocks, 0, 0));
    let (context, inputs) = (
        Context::new().unwrap(),
        [Input::storage(start, &first), Input::storage(start + 1, &second)],
    );
    for (length, last) in [(1, 10.), (2, 20.), (3, 20.)] {
        assert_eq!(
            gl.specialized_results(&context, &[(0, length)], 2, &inputs),
            [length as f32, last]
        );
    }
}

#[test]
fn blocks_of_one_type_name_are_named_after_their_variables() {
    let module = storing(
        "layout(binding = 0) buffer A { float x; } source; layout(binding = 1) buffer B { float x; } weights;",
        &["source.x * weights.x"],
    );
    let program = convert(&[edited(&module, "\"B\"", "\"A\"")]).link(&Target::desktop()).unwrap();
    assert_eq!(
        Vec::from_iter(program.storage_blocks().iter().map(|block| &program[block.name])),
        ["source", "weights", "Results"]
    );
}

#[test]
fn two_names_for_one_buffer_get_a_warning() {
    let module = storing(
        "layout(binding = 0) buffer A { float x; } items; layout(binding = 0) buffer B { uint n; } count;",
        &["items.x * count.n"],
    );
    let shader = support::shader(&module, &Target::vulkan()).unwrap();
    let warnings = glspv::convert::convert([&shader], &ConvertOptions::default())
        .unwrap()
        .warnings
        .to_string();
    assert!(warnings.starts_with("warning[shared-descriptor]: `items` and `count`"), "{warnings}");
}

#[test]
fn the_bindings_say_what_is_left_to_the_application() {
    let state = |body| {
        let state = convert(&[vertex("out float gl_ClipDistance[3];", body)]).bindings.application;
        (state.clip_distances, state.program_point_size, state.reads_base_vertex)
    };
    assert_eq!(state(""), (0, false, false));
    assert_eq!(state("gl_ClipDistance[2] = gl_BaseVertex;"), (3, false, true));
    assert_eq!(state("gl_PointSize = 2;"), (0, true, false));
}

#[test]
fn the_bindings_list_the_members_of_a_flat_block() {
    let declarations = "struct Light { float range; mat2 turn; };
        layout(push_constant, row_major) uniform Push { float weights[3]; Light lights[2]; };";
    let blocks = convert(&[storing(declarations, &["weights[1]"])]).bindings.flat_blocks;
    let members = blocks[0].members.iter().map(|m| {
        (&*m.name, &*m.ty, m.offset, &m.array_strides[..], m.matrix_stride, m.is_row_major)
    });
    assert_eq!((blocks.len(), &*blocks[0].name), (1, "Push"));
    assert_eq!(
        Vec::from_iter(members),
        [
            ("weights[0]", "float", 0, &[4][..], 0, false),
            ("lights[0].range", "float", 16, &[24], 0, false),
            ("lights[0].turn", "mat2", 24, &[24], 8, true)
        ]
    );
}
