//! The typed API: properties, look-ups by name, locations, initializers, units and stage state.

use crate::sketch::{Sketch, program};
use glspv::ProgramInterface::{self, *};
use glspv::query::{Answer, AssignedResource, DepthLayout, Primitive, Spacing};
use glspv::{Program, Property, Stage};

/// A program with something in every interface.
const EVERYTHING: &str = "
    [vertex]
    struct Light { vec3 color; float cone[2]; };
    AT(4) uniform Light lights[3];
    BIND(2) uniform Haze { vec3 hue; float depth; } haze;
    BIND(0) buffer Log { uint entries[]; } logs[2];
    BIND(0) uniform atomic_uint drawn;
    AT(2) in mat2 frames[2];
    layout(location = 0, xfb_offset = 0) out vec2 kept;
    void main() { kept = frames[0][0] * lights[0].cone[0] * haze.depth; logs[0].entries[0] = atomicCounter(drawn); }
    [fragment]
    layout(location = 0, index = 1) out vec4 blend[1];
    void main() { blend[0] = vec4(0); }";

fn names(program: &Program, interface: ProgramInterface) -> Vec<&str> {
    (0..program.count(interface)).map(|index| program.name(interface, index).unwrap()).collect()
}

#[test]
fn each_interface_has_the_properties_of_table_7_2() {
    let member =
        "name_length type array_size offset block_index array_stride matrix_stride is_row_major";
    let buffer = "buffer_binding buffer_data_size num_active_variables active_variables";
    let varying = "name_length type array_size location location_component";
    let table = [
        (Uniform, format!("{member} atomic_counter_buffer_index location"), true),
        (UniformBlock, format!("name_length {buffer}"), true),
        (BufferVariable, format!("{member} top_level_array_size top_level_array_stride"), true),
        (ShaderStorageBlock, format!("name_length {buffer}"), true),
        (AtomicCounterBuffer, buffer.to_owned(), true),
        (ProgramInput, format!("{varying} is_per_patch"), true),
        (ProgramOutput, format!("{varying} location_index is_per_patch"), true),
        (
            TransformFeedbackVarying,
            "name_length type array_size offset transform_feedback_buffer_index".into(),
            false,
        ),
        (
            TransformFeedbackBuffer,
            "buffer_binding num_active_variables active_variables transform_feedback_buffer_stride"
                .into(),
            false,
        ),
    ];
    let program = program(EVERYTHING);
    for (interface, expected, has_stages) in table {
        let answered = Property::ALL
            .into_iter()
            .filter(|&property| program.property(interface, 0, property).is_some());
        let (stages, others): (Vec<_>, Vec<_>) =
            answered.partition(|property| property.stage().is_some());
        assert_eq!(
            others.iter().map(|property| property.name()).collect::<Vec<_>>().join(" "),
            expected
        );
        assert_eq!(stages.len(), if has_stages { 6 } else { 0 }, "{interface:?}");
        assert!(program.resource(interface, program.count(interface)).is_none());
    }
}

#[test]
fn answers_become_gl_integers() {
    let program = program(EVERYTHING);
    let ask = |interface, property| {
        program.property(interface, 0, property).unwrap().integers().collect::<Vec<_>>()
    };
    assert_eq!(ask(UniformBlock, Property::ActiveVariables), [6, 7]);
    assert_eq!(ask(UniformBlock, Property::NameLength), [5]);
    assert_eq!(ask(Uniform, Property::Type), [glow::FLOAT_VEC3 as i32]);
    assert_eq!(ask(Uniform, Property::Offset), [-1]);
    assert_eq!(ask(Uniform, Property::referenced_by(Stage::Vertex)), [1]);
    assert_eq!(ask(Uniform, Property::referenced_by(Stage::Fragment)), [0]);
    assert_eq!(program.max_active_variables(UniformBlock), 2);
    assert_eq!(program.max_name_length(Uniform) as usize, "lights[0].cone[0]".len() + 1);
}

#[test]
fn names_are_found_with_or_without_a_final_subscript() {
    let program = program(EVERYTHING);
    assert_eq!(names(&program, ShaderStorageBlock), ["Log[0]", "Log[1]"]);
    assert_eq!(program.find(Uniform, "lights[2].color"), Some(4));
    assert_eq!(program.find(Uniform, "lights[2].cone"), Some(5));
    assert_eq!(program.find(Uniform, "lights[2].cone[0]"), Some(5));
    assert_eq!(program.find(Uniform, "Haze.depth"), Some(7));
    assert_eq!(program.find(ShaderStorageBlock, "Log"), Some(0));
    assert_eq!(program.find(ShaderStorageBlock, "Log[1]"), Some(1));
    assert_eq!(program.find(BufferVariable, "Log.entries"), Some(0));
    for absent in [
        "",
        "lights",
        "lights[2]",
        "lights[2].cone[1]",
        "lights[2].color[0]",
        "haze.depth",
        "depth",
    ] {
        assert_eq!(program.find(Uniform, absent), None, "{absent}");
    }
}

#[test]
fn locations_are_found_by_name() {
    let program = program(EVERYTHING);
    assert_eq!(program.location(Uniform, "lights[1].color"), Some(7));
    assert_eq!(program.location(Uniform, "lights[1].cone[1]"), Some(9));
    assert_eq!(program.location(ProgramInput, "frames[1]"), Some(4));
    assert_eq!(program.location(ProgramInput, "gl_VertexID"), None);
    assert_eq!(program.location_index("blend"), Some(1));
    assert_eq!(program.location_index("blend[1]"), None);
    for subscript in ["[2]", "[01]", "[+1]", "[ 1]", "[]", "[-1]", "[4294967297]"] {
        assert_eq!(
            program.location(Uniform, &format!("lights[1].cone{subscript}")),
            None,
            "{subscript}"
        );
    }
    assert_eq!(program.location(Uniform, "Haze.hue"), None);
    assert_eq!(program.location(Uniform, "drawn"), None);
}

#[test]
fn every_name_of_a_long_list_is_found() {
    let program = program(&EVERYTHING.replace("lights[3]", "lights[300]"));
    assert_eq!(program.count(Uniform), 603);
    for (index, name) in (0..).zip(names(&program, Uniform)) {
        assert_eq!(program.find(Uniform, name), Some(index));
        assert_eq!(program.find(BufferVariable, name), None);
    }
    assert_eq!(program.location(Uniform, "lights[299].cone[1]"), Some(4 + 299 * 3 + 2));
}

#[test]
fn without_names_only_the_names_change() {
    let named = program(EVERYTHING);
    let mut turned_off = Sketch::new(EVERYTHING);
    turned_off.options.names = false;
    let stripped = program(&EVERYTHING.replace("void main", "\n!flags -G -g0\nvoid main"));
    for nameless in [turned_off.link().unwrap(), stripped] {
        for interface in ProgramInterface::ALL {
            assert_eq!(nameless.count(interface), named.count(interface));
            assert!(names(&nameless, interface).iter().all(|name| name.is_empty()));
            assert_eq!(nameless.max_name_length(interface), u32::from(interface.has_names()));
            assert_eq!(nameless.find(interface, ""), None);
            for (index, property) in (0..named.count(interface))
                .flat_map(|index| Property::ALL.map(|property| (index, property)))
            {
                let expected = named.property(interface, index, property);
                let expected = expected.map(|answer| {
                    if property == Property::NameLength { Answer::Integer(1) } else { answer }
                });
                assert_eq!(nameless.property(interface, index, property), expected);
            }
        }
        assert_eq!(nameless.location(Uniform, "lights[0].color"), None);
    }
}

#[test]
fn the_location_table_gives_uniform_and_element() {
    let program = program(EVERYTHING);
    let table: Vec<_> = (3..8).map(|location| program.uniform_at(location)).collect();
    assert_eq!(table, [None, Some((0, 0)), Some((1, 0)), Some((1, 1)), Some((2, 0))]);
    assert_eq!([13, u32::MAX].map(|location| program.uniform_at(location)), [None; 2]);
}

#[test]
fn a_uniform_without_a_location_gets_the_lowest_free_one() {
    let program = program(
        "[fragment]
        AT(1) uniform float gain; AT(2) uniform float unused;
        BIND(0) uniform sampler2D pages[2]; BIND(7) uniform sampler2D noise;
        void main() { READ(gain); textureSize(pages[0], 0); textureSize(noise, 0); }",
    );
    assert_eq!(
        ["noise", "gain", "pages"].map(|name| program.location(Uniform, name)),
        [0, 1, 3].map(Some)
    );
    let slots: Vec<_> =
        program.assignments().iter().map(|assignment| assignment.resource).collect();
    assert_eq!(slots, [0, 1, 3].map(AssignedResource::Location));
}

#[test]
fn initializers_are_split_among_the_leaves() {
    let program = program(
        "[vertex]
        struct Fade { bool on; double rate; ivec2 steps[2]; };
        AT(0) uniform Fade fade = Fade(true, 0.5, ivec2[](ivec2(1, -2), ivec2(3, 4)));
        AT(9) uniform float plain;
        void main() { READ(fade.on); READ(plain); }",
    );
    let values: Vec<_> =
        program.uniforms().iter().map(|uniform| program.initializer(uniform)).collect();
    assert_eq!(
        values,
        [Some(&[1][..]), Some(&[0, 0x3fe0_0000]), Some(&[1, -2i32 as u32, 3, 4]), None]
    );
}

#[test]
fn units_count_on_through_arrays_and_are_0_in_structs() {
    let program = program(
        "[fragment]
        struct Layer { sampler2D color; float weight; samplerCube probes[2]; };
        AT(0) uniform Layer layers[2]; AT(8) BIND(20) uniform sampler2D grid[2][2];
        void main() { READ(layers[0].weight); textureSize(grid[0][0], 0); }
        !patch %layers Binding 0 => %layers Binding 3
        !flags -G --amb",
    );
    let units = |uniform: &glspv::query::Uniform| {
        (0..3).map_while(|element| uniform.unit(element)).collect()
    };
    let units: Vec<Vec<u32>> = program.uniforms().iter().map(units).collect();
    assert_eq!(units, [&[0][..], &[], &[0, 0], &[0], &[], &[0, 0], &[20, 21], &[22, 23]]);
    assert!(program.warnings().has(glspv::Code::IgnoredBinding));
}

#[test]
fn stage_state_follows_the_execution_modes() {
    let program = program(
        "[vertex]
        void main() {}
        [tess_control]
        layout(vertices = 6) out; void main() {}
        [tess_evaluation]
        layout(isolines, fractional_odd_spacing, cw, point_mode) in; void main() {}
        [geometry]
        layout(lines_adjacency, invocations = 3) in; layout(line_strip, max_vertices = 9) out; void main() {}
        [fragment]
        layout(early_fragment_tests) in; layout(origin_upper_left, pixel_center_integer) in vec4 gl_FragCoord;
        layout(depth_greater) out float gl_FragDepth; void main() { gl_FragDepth = gl_FragCoord.z; }",
    );
    let state = program.state();
    assert_eq!((state.tess_control_output_vertices, state.compute), (Some(6), None));
    let modes = state.tessellation.unwrap();
    assert_eq!((modes.primitive, modes.spacing), (Primitive::Isolines, Spacing::FractionalOdd));
    assert!(modes.clockwise && modes.point_mode);
    let modes = state.geometry.unwrap();
    assert_eq!(
        (modes.input as u32, modes.output as u32),
        (glow::LINES_ADJACENCY, glow::LINE_STRIP)
    );
    assert_eq!((modes.vertices_out, modes.invocations), (9, 3));
    let modes = state.fragment.unwrap();
    assert!(modes.early_fragment_tests && modes.origin_upper_left && modes.pixel_center_integer);
    assert_eq!(modes.depth, Some(DepthLayout::Greater));
}

#[test]
fn a_captured_struct_with_a_double_starts_and_ends_at_a_multiple_of_8() {
    let program = crate::sketch::program(
        "[vertex]
        struct Spark { float heat; double age; float size; };
        struct Trail { float width; Spark head; float fade; };
        layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out Trail trail;
        layout(location = 8, xfb_buffer = 1, xfb_offset = 0) out Spark sparks[2];
        void main() { trail.width = sparks[0].heat = 0.0; }",
    );
    let offsets: Vec<_> = program.captured_varyings().iter().map(|leaf| leaf.offset).collect();
    assert_eq!(offsets, [0, 8, 16, 24, 32, 0, 8, 16, 24, 32, 40]);
}

const BUFFERS: &str = "
    [compute]
    layout(binding = 0, std140) uniform Scene { float time; layout(row_major) mat3 turn; };
    layout(binding = 0, std430) buffer Log { uint count; vec2 entries[]; };
    layout(binding = 0, offset = 8) uniform atomic_uint hits[2];
    void main() { READ(time); READ(count); atomicCounter(hits[0]); }";

#[test]
fn each_kind_of_buffer_gives_its_members() {
    let program = program(BUFFERS);
    let buffers = [program.uniform_blocks(), program.storage_blocks(), program.counter_buffers()];
    let members: Vec<_> = (buffers.iter().flat_map(|list| list[0].members(&program)))
        .map(|it| (it.name, it.offset, it.array_stride, it.matrix_stride, it.is_row_major))
        .collect();
    let expected = [
        ("time", 0, 0, 0, false),
        ("turn", 16, 0, 16, true),
        ("count", 0, 0, 0, false),
        ("entries[0]", 8, 8, 0, false),
        ("hits[0]", 8, 4, 0, false),
    ];
    assert_eq!(members, expected);
    assert_eq!(format!("{:>6}", buffers[0][0].name.display(&program)), " Scene");
}

#[test]
fn programs_are_equal_when_their_answers_are() {
    let changed = |old, new| program(&BUFFERS.replace(old, new));
    assert_eq!(program(BUFFERS), changed("READ(time);", "READ(turn); READ(time);"));
    assert_ne!(program(BUFFERS), changed("time", "tide"));
    assert_ne!(program(BUFFERS), changed("offset = 8", "offset = 4"));
}

#[test]
fn samplers_at_one_binding_are_one_uniform_unless_their_names_differ() {
    let stage = |stage: &str, names: &[&str]| {
        let declare = |name| format!("BIND(0) uniform sampler2D {name};");
        let read = |name| format!("textureSize({name}, 0);");
        let layout = "layout(points) in; layout(points, max_vertices = 1) out;";
        format!(
            "[{stage}]\n{} {} void main() {{ {} }}\n",
            if stage == "geometry" { layout } else { "" },
            names.iter().map(declare).collect::<String>(),
            names.iter().map(read).collect::<String>(),
        )
    };
    let users = |text: String| -> Vec<String> {
        let program = program(&text);
        let describe = |it: &glspv::query::Uniform| {
            format!("{} {}", &program[it.name], it.referenced_by.iter().count())
        };
        program.uniforms().iter().map(describe).collect()
    };
    let three = stage("vertex", &["a", "b"]) + &stage("geometry", &["c", "b"]);
    assert_eq!(users(three + &stage("fragment", &["c"])), ["a 1", "b 2", "c 2"]);
    let unnamed = stage("vertex", &["a"]) + &stage("fragment", &["b"]) + "!flags -G -g0";
    assert_eq!(users(unnamed), ["a 2"]);
}

#[test]
fn the_locations_of_unused_uniforms_are_ignored() {
    let program = program(
        "[vertex]
        AT(0) uniform float gain; AT(1) uniform mat2 idle; AT(4) uniform float spare[2];
        void main() { READ(gain); }
        [fragment]
        AT(4) uniform float bias; void main() { READ(bias); }",
    );
    let ignored: Vec<_> = (0..9).filter(|&location| program.ignores_location(location)).collect();
    assert_eq!((ignored, program.location_count()), (vec![1, 5], 6));
}

#[test]
fn shared_memory_is_laid_out_by_std430() {
    for (declaration, bytes) in [
        ("shared vec3 a[2700]; shared bool b;", 2700 * 16 + 4),
        ("shared float a; shared mat3 b;", 16 + 48),
        ("shared vec3 a; shared float b;", 16),
        ("struct S { dvec2 x; float y; }; shared S a[2]; shared float b;", 2 * 32 + 4),
    ] {
        let program =
            program(&format!("[compute]\n{declaration} void main() {{ READ(a); READ(b); }}"));
        assert_eq!(program.state().compute.unwrap().shared_memory_size, bytes, "{declaration}");
    }
}

#[test]
fn an_output_with_an_offset_and_no_buffer_is_not_captured() {
    let program = program(
        "[vertex]
        layout(location = 0, xfb_offset = 0) out float age; layout(location = 1, xfb_offset = 4) out float size;
        void main() { age = size = 0.0; }
        !patch OpDecorate %size XfbBuffer 0 =>",
    );
    let names: Vec<_> = program.captured_varyings().iter().map(|it| &program[it.name]).collect();
    assert_eq!(names, ["age"]);
}
