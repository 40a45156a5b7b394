//! Separable programs that are checked together, and the varyings between stages.

use crate::sketch::Sketch;
use glspv::query::{Endpoint, StagePair};
use glspv::target::Limit;
use glspv::{Code, Diagnostics, LinkOptions, Pipeline, ProgramCode, check_pipeline, passes};
use pretty_assertions::assert_eq;

const VERTEX: &str = "[vertex]\nvoid main() {}\n";
const CONTROL: &str = "[tess_control]\nlayout(vertices = 3) out; void main() {}\n";
const EVALUATION: &str = "[tess_evaluation]\nlayout(quads) in; void main() {}\n";
const GEOMETRY: &str =
    "[geometry]\nlayout(triangles) in; layout(points, max_vertices = 1) out; void main() {}\n";
const FRAGMENT: &str = "[fragment]\nvoid main() {}\n";
const COMPUTE: &str = "[compute]\nlayout(local_size_x = 1) in; void main() {}\n";

/// Links each stage of `sketch` as a program of its own, and checks them together.
pub fn stage_by_stage(sketch: &Sketch) -> Result<Pipeline, Diagnostics> {
    let options = sketch.options.with_separable(true);
    let link = |shader| ProgramCode::link([shader], &sketch.target, options);
    let programs: Vec<_> = sketch.shaders()?.iter().map(link).collect::<Result<_, _>>()?;
    check_pipeline(&programs, &sketch.target)
}

fn separable(text: &str) -> ProgramCode {
    let sketch = Sketch::new(text);
    let options = LinkOptions::new().with_separable(true);
    ProgramCode::link(&sketch.shaders().unwrap(), &sketch.target, options).unwrap()
}

/// Checks programs that are each given as their stages.
fn check(programs: &[&[&str]]) -> Result<Pipeline, Diagnostics> {
    let programs: Vec<_> = programs.iter().map(|stages| separable(&stages.concat())).collect();
    check_pipeline(&programs, &Default::default())
}

#[track_caller]
fn assert_only(log: &Diagnostics, code: Code, message: &str) {
    let found: Vec<_> = log.iter().map(|each| (each.code, each.message.as_str())).collect();
    assert_eq!(found, [(code, message)]);
}

/// A line for each output.
fn lines(pairs: &[StagePair]) -> Vec<String> {
    let spell = |side: &Endpoint| format!("{} {} x{}", side.ty.glsl(), side.name, side.array_size);
    let outputs = pairs.iter().flat_map(|pair| pair.outputs.iter().map(move |it| (pair.from, it)));
    let lines = outputs.map(|(from, it)| {
        let (output, input) = (spell(&it.output), it.input.as_ref().map_or("-".into(), spell));
        let patch = if it.is_per_patch { " patch" } else { "" };
        format!("{from} {}.{}{patch}: {output} > {input}", it.location, it.component)
    });
    lines.collect()
}

#[test]
fn programs_come_in_any_order_and_compute_stands_beside_them() {
    let pipeline = check(&[&[COMPUTE], &[GEOMETRY, FRAGMENT], &[EVALUATION], &[VERTEX, CONTROL]]);
    let Pipeline { programs, varyings, warnings, .. } = pipeline.unwrap();
    let sizes: Vec<_> = programs.iter().map(|stages| stages.iter().count()).collect();
    assert_eq!((sizes, varyings.len(), warnings.len()), (vec![2, 1, 2, 1], 4, 0));
    for alone in [VERTEX, FRAGMENT, COMPUTE] {
        assert_eq!(check(&[&[alone]]).unwrap().varyings, []);
    }
}

#[test]
fn stages_out_of_order_are_refused() {
    let cases: [(&[&[&str]], &str); 6] = [
        (&[], "the pipeline has no programs"),
        (&[&[VERTEX], &[VERTEX]], "two programs have a vertex stage"),
        (
            &[&[VERTEX, FRAGMENT], &[FRAGMENT]],
            "the vertex + fragment program and the fragment program both have a fragment stage",
        ),
        (
            &[&[VERTEX, FRAGMENT], &[GEOMETRY]],
            "the geometry stage of the geometry program lies between two stages of the vertex + fragment program",
        ),
        (&[&[GEOMETRY], &[FRAGMENT]], "the pipeline has a geometry stage but no vertex stage"),
        (
            &[&[VERTEX], &[CONTROL]],
            "the pipeline has a tess_control stage but no tess_evaluation stage",
        ),
    ];
    for (programs, message) in cases {
        assert_only(&check(programs).unwrap_err(), Code::StageCombination, message);
    }
}

#[test]
fn every_program_is_separable() {
    let sketch = Sketch::new(VERTEX);
    let plain = ProgramCode::link(&sketch.shaders().unwrap(), &sketch.target, sketch.options);
    let errors = check_pipeline(&[plain.unwrap(), separable(FRAGMENT)], &sketch.target);
    assert_only(
        &errors.unwrap_err(),
        Code::StageCombination,
        "the vertex program is not separable",
    );
}

#[test]
fn the_stages_agree_on_their_primitives() {
    for (mode, made) in [("isolines", "lines"), ("triangles, point_mode", "points")] {
        let evaluation = EVALUATION.replace("quads", mode);
        let message = format!(
            "the geometry stage takes `triangles`, but the tess_evaluation stage makes `{made}`"
        );
        let errors = check(&[&[VERTEX, &evaluation], &[GEOMETRY]]).unwrap_err();
        assert_only(&errors, Code::StageMode, &message);
        check(&[&[VERTEX, &evaluation], &[&GEOMETRY.replace("triangles", made)]]).unwrap();
    }
    let control =
        |mode| format!("{CONTROL}!patch Vertices 3 => Vertices 3 OpExecutionMode %main {mode}");
    check(&[&[VERTEX, &control("Quads")], &[EVALUATION]]).unwrap();
    assert_only(
        &check(&[&[VERTEX, &control("Isolines")], &[EVALUATION]]).unwrap_err(),
        Code::StageMode,
        "the tess_evaluation stage declares `quads`, but the tess_control stage `isolines`",
    );
}

#[test]
fn each_program_keeps_its_own_uniforms_and_blocks() {
    let sketch = Sketch::new(
        "[vertex]
        AT(0) uniform mat4 camera; BIND(0) uniform Frame { vec4 jitter; };
        void main() { gl_Position = camera * jitter; }
        [fragment]
        AT(0) uniform vec3 paint; BIND(0) uniform Frame { int count; };
        void main() { READ(paint); READ(count); }",
    );
    assert!(sketch.link().unwrap_err().has(Code::UniformClash));
    assert!(stage_by_stage(&sketch).unwrap().warnings.is_empty());
}

#[test]
fn combined_limits_count_as_in_a_link() {
    let resources = "BIND(0) uniform U { int u; } us[2]; BIND(0) buffer S { int s; } ss[3];
        BIND(0) uniform sampler2D maps[2][2]; layout(binding = 0, r32f) uniform image2D images[5];
        BIND(0) uniform atomic_uint counters[7];
        void main() {
            READ(us[0].u); READ(ss[0].s); textureSize(maps[0][0], 0); imageSize(images[0]);
            atomicCounter(counters[0]);";
    let text = format!(
        "[vertex]\n{resources} }}\n[fragment]\nAT(0) out vec4 color;\n{resources} color = vec4(0); }}"
    );
    for (limit, needed) in [
        (Limit::CombinedUniformBlocks, 4),
        (Limit::CombinedShaderStorageBlocks, 6),
        (Limit::CombinedTextureImageUnits, 8),
        (Limit::CombinedImageUniforms, 10),
        (Limit::CombinedAtomicCounters, 14),
        (Limit::CombinedAtomicCounterBuffers, 2),
        (Limit::CombinedShaderOutputResources, 17),
    ] {
        let mut sketch = Sketch::new(&text);
        sketch.target.limits[limit] = needed;
        stage_by_stage(&sketch).unwrap();
        sketch.target.limits[limit] = needed - 1;
        let message = sketch.link().unwrap_err()[0].message.replace("program", "pipeline");
        assert_only(&stage_by_stage(&sketch).unwrap_err(), Code::Limit, &message);
    }
}

#[test]
fn samplers_of_two_types_on_one_unit_get_a_warning() {
    let vertex =
        "[vertex]\nBIND(1) uniform sampler2D maps[2]; void main() { textureSize(maps[0], 0); }";
    let warnings = |declaration: &str| {
        let fragment =
            format!("[fragment]\n{declaration} sky; void main() {{ textureSize(sky, 0); }}");
        check(&[&[vertex], &[&fragment]]).unwrap().warnings
    };
    assert_only(
        &warnings("BIND(2) uniform samplerCube"),
        Code::SharedUnit,
        "fragment uniform `sky` starts on texture unit 2, as does vertex uniform `maps` of another type",
    );
    assert!(warnings("BIND(2) uniform sampler2D").is_empty());
    assert!(warnings("BIND(3) uniform samplerCube").is_empty());
}

#[test]
fn unread_built_ins_that_differ_get_a_warning_only_between_programs() {
    let vertex = "[vertex]
        out gl_PerVertex { vec4 gl_Position; float gl_PointSize; }; void main() { gl_Position = vec4(0); }\n";
    let geometry = |more: &str| {
        let block = format!("in gl_PerVertex {{ vec4 gl_Position; {more} }} gl_in[];");
        GEOMETRY.replace("void main() {}", &(block + "void main() { READ(gl_in[0].gl_Position); }"))
    };
    assert_only(
        &check(&[&[vertex], &[&geometry("")]]).unwrap().warnings,
        Code::InexactBuiltIns,
        "geometry input `gl_PerVertex` has nothing as member 1, where the vertex stage's block has `float PointSize`",
    );
    assert!(check(&[&[vertex, &geometry("")]]).unwrap().warnings.is_empty());
    assert!(check(&[&[vertex], &[&geometry("float gl_PointSize;")]]).unwrap().warnings.is_empty());
}

#[test]
fn a_read_that_specialization_makes_dead_needs_no_output() {
    let fragment = |value| {
        format!(
            "[fragment]\n!spec 0={value}
            layout(constant_id = 0) const bool FOG = true; AT(0) in float fog; AT(0) out float color;
            void main() {{ if (FOG) color = fog; }}"
        )
    };
    check(&[&[VERTEX], &[&fragment(0)]]).unwrap();
    assert!(check(&[&[VERTEX], &[&fragment(1)]]).unwrap_err().has(Code::InterfaceMissing));
}

const WIRED: &str = "[vertex]
    AT(1) out vec3 normal; layout(location = 1, component = 3) out float spare; AT(0) out vec2 uvs[1];
    void main() { normal = vec3(0); }
    [tess_control]
    layout(vertices = 3) out; AT(1) in vec2 facing[]; layout(location = 1, component = 3) in float idle[];
    struct Edge { float width; vec2 ends[2]; }; AT(0) patch out Edge edges[2]; AT(6) out Shade { mat2 turn; } shades[];
    void main() { READ(facing[0]); }
    [tess_evaluation]
    layout(quads) in; struct Side { float size; vec2 at[2]; }; AT(0) patch in Side sides[2];
    AT(6) in Tone { mat2 spin; } tones[]; void main() { READ(sides[0].size); READ(tones[0].spin); }";

#[test]
fn varyings_are_named_on_both_sides_in_a_program_and_in_a_pipeline() {
    let expected = [
        "vertex 0.0: vec2 uvs[0] x1 > -",
        "vertex 1.0: vec3 normal x1 > vec2 facing x1",
        "vertex 1.3: float spare x1 > -",
        "tess_control 0.0 patch: float edges[0].width x1 > float sides[0].size x1",
        "tess_control 1.0 patch: vec2 edges[0].ends[0] x2 > vec2 sides[0].at[0] x2",
        "tess_control 3.0 patch: float edges[1].width x1 > float sides[1].size x1",
        "tess_control 4.0 patch: vec2 edges[1].ends[0] x2 > vec2 sides[1].at[0] x2",
        "tess_control 6.0: mat2 Shade.turn x1 > mat2 Tone.spin x1",
    ];
    let mut code = separable(WIRED);
    assert_eq!(lines(&code.varyings().unwrap()), expected);
    assert_eq!(lines(&stage_by_stage(&Sketch::new(WIRED)).unwrap().varyings), expected);
    code.run(passes::LOWER).unwrap();
    assert_eq!(lines(&code.varyings().unwrap()), expected);
    assert_eq!(lines(&check_pipeline([&code], &Default::default()).unwrap().varyings), expected);
}

#[test]
fn a_passthrough_stage_hands_on_only_the_members_that_it_marks() {
    let sketch = Sketch::new(
        "!allow GeometryShaderPassthroughNV
        !allow SPV_NV_geometry_shader_passthrough
        [vertex]
        AT(0) out Shade { vec4 kept; vec2 uv; }; void main() { uv = vec2(0); }
        [geometry]
        #extension GL_NV_geometry_shader_passthrough : require
        layout(triangles) in; AT(0) in Shade { vec4 kept; layout(passthrough) vec2 uv; } shades[];
        void main() { gl_Layer = 1; }
        [fragment]
        AT(1) in Shade { vec2 place; }; void main() { READ(place); }",
    );
    let varyings = stage_by_stage(&sketch).unwrap().varyings;
    assert_eq!(lines(&varyings[1..]), ["geometry 1.0: vec2 Shade.uv x1 > vec2 place x1"]);
}
