//! Vulkan shaders on lavapipe, and what `convert` makes of them on GL, draw the same pixels.

use crate::both::{compare, upside_down};
use crate::support::shader;
use glspv::convert::{ConvertOptions, YAxis, convert};
use glspv::{LinkOptions, Stage, Target};
use glspv_harness::vulkan::{Frame, Outcome, Pass, Picture, Pipeline, Scene, TexelFormat};
use glspv_harness::{Context, Draw, DriverProgram, Input, SpirvStage};

const PUSHED: [f32; 4] = [0.25, 0.5, 2.0, 0.0];

/// The fragment stage's texture and push constants.
const LAYOUT: &str = r#"{
    "needs": {"features": ["geometryShader", "tessellationShader", "sampleRateShading", "shaderDrawParameters"]},
    "descriptors": [{"resource": "sampler", "set": 1, "binding": 3, "descriptor_type": "COMBINED_IMAGE_SAMPLER",
                     "stages": ["fragment"], "elements": [{"gl_binding": 0}]}],
    "push_constants": {"offset": 0, "size": 16, "stages": ["fragment"]}
}"#;

/// `place` is in pixels from the top left. No edge passes through a pixel's centre.
const VERTEX: &str = "layout(location = 0) out vec4 place;
    const vec2 CORNERS[3] = {{1.25, 1}, {6.25, 1}, {2.25, 6}};
    void main() {
        vec2 corner = (CORNERS[gl_VertexIndex % 3] + gl_InstanceIndex - 1) * SCALE;
        place = vec4(corner, gl_VertexIndex, gl_InstanceIndex);
        gl_Position = 2 * vec4(corner / 4 - 1, 0.75 - gl_InstanceIndex / 4.0 + gl_VertexIndex / 64.0, 1);
        gl_PointSize = 2;
    }";
const CONTROL: &str = "layout(vertices = 3) out; layout(location = 0) in vec4 given[]; layout(location = 0) out vec4 place[];
    void main() {
        gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position; place[gl_InvocationID] = given[gl_InvocationID];
        gl_TessLevelOuter = float[](2, 1, 1, 1); gl_TessLevelInner = float[](1, 1);
    }";
const EVALUATION: &str = "layout(triangles, ccw) in; layout(location = 0) in vec4 given[]; layout(location = 0) out vec4 place;
    void main() {
        gl_Position = mat3x4(gl_in[0].gl_Position, gl_in[1].gl_Position, gl_in[2].gl_Position) * gl_TessCoord;
        place = mat3x4(given[0], given[1], given[2]) * gl_TessCoord;
    }";
const GEOMETRY: &str = "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
    layout(location = 0) in vec4 given[]; layout(location = 0) out vec4 place;
    void main() { for (int i = 2; i >= 0; i--) { gl_Position = gl_in[i].gl_Position; place = given[i]; EmitVertex(); } }";

const OF_TRIANGLES: &str = "gl_FragCoord.x + 8 * gl_FragCoord.y + gl_FragCoord.z, dot(place, pushed) + 32 * float(gl_FrontFacing),
    dFdy(place.y) + 4 * dFdyFine(place.z) + dFdx(place.x) / 4 + interpolateAtOffset(place.y, vec2(0.125, 0.25)),
    texture(map, gl_FragCoord.xy / 8).x";

fn sources(middle: &[(Stage, &str)], scale: &str, color: &str) -> Vec<(Stage, Vec<u8>)> {
    let fragment = format!(
        "layout(location = 0) in vec4 place; layout(location = 0) out vec4 color;
        layout(push_constant) uniform Push {{ vec4 pushed; }}; layout(set = 1, binding = 3) uniform sampler2D map;
        void main() {{ color = vec4({color}) + pushed.w * texture(map, vec2(0)); }}"
    );
    let vertex = VERTEX.replace("* SCALE", scale);
    let all = [&[(Stage::Vertex, &*vertex)], middle, &[(Stage::Fragment, &*fragment)]].concat();
    all.into_iter()
        .map(|(stage, text)| (stage, crate::support::glsl_with(stage, text, &["-V"])))
        .collect()
}

/// Under the state that the manual gives for the options, with the rows in Vulkan's order.
fn on_gl(
    modules: &[(Stage, Vec<u8>)],
    options: &ConvertOptions,
    mut scene: Scene<'_>,
    mut frame: Frame<'_>,
) -> Outcome {
    let shaders: Vec<_> =
        modules.iter().map(|it| shader(&it.1, &Target::vulkan()).unwrap()).collect();
    let converted = convert(&shaders, options).unwrap();
    let y_axis = options.y_axis;
    frame.draw.clip_control = (
        if y_axis == YAxis::ClipControl { glow::UPPER_LEFT } else { glow::LOWER_LEFT },
        if options.map_depth { glow::NEGATIVE_ONE_TO_ONE } else { glow::ZERO_TO_ONE },
    );
    frame.draw.front_face = if y_axis == YAxis::Flip { glow::CCW } else { glow::CW };
    frame.draw.point_origin =
        if y_axis == YAxis::Keep { glow::LOWER_LEFT } else { glow::UPPER_LEFT };
    if y_axis != YAxis::Keep {
        frame.viewport[1] = frame.size[1] - frame.viewport[3] - frame.viewport[1];
    }
    let pushed = converted.bindings.push_constants.unwrap().gl_binding;
    scene.buffers.push(Input::uniform(pushed, bytemuck::cast_slice(&PUSHED)));
    scene.textures[0].0 = converted.bindings.textures[0].gl_binding;

    let bytes =
        converted.modules.iter().map(|(stage, words)| (*stage, bytemuck::cast_slice(words)));
    let stages: Vec<_> = bytes.map(|(stage, bytes)| SpirvStage::new(stage, bytes)).collect();
    let modules: Vec<_> = stages.iter().map(|stage| stage.bytes).collect();
    let program =
        crate::support::link_with(&modules, &Target::desktop(), LinkOptions::new()).unwrap();
    let context = Context::new().unwrap();
    let driver = DriverProgram::from_spirv(&context, &stages, false).unwrap();
    let outcome = scene.run_on_gl(&driver, &program, Some(&frame)).unwrap();
    if y_axis == YAxis::Keep { outcome } else { upside_down(outcome, &frame) }
}

fn holds(modules: &[(Stage, Vec<u8>)], mode: u32, samples: u8) {
    let bytes = (0..64u8).flat_map(|at| f32::from(at / 4).to_ne_bytes()).collect();
    let texture = Picture {
        target: glow::TEXTURE_2D,
        format: TexelFormat::Colors,
        size: [4, 4, 1],
        is_filtered: false,
        bytes,
    };
    let scene = Scene { textures: vec![(0, &texture)], ..Scene::default() };
    let draw = Draw { first: 3, instances: 2, base_instance: 1, ..Draw::new(mode, 3) };
    let frame = Frame { samples, viewport: [1, 1, 8, 8], ..Frame::new([10, 13], draw) };

    let words: Vec<_> =
        modules.iter().map(|(stage, bytes)| (*stage, crate::stage::words(bytes))).collect();
    let pass =
        Pass { push_constants: bytemuck::cast_slice(&PUSHED), is_clockwise: false, viewport_y: 1 };
    let expected = Pipeline::new(&words, LAYOUT, &scene, Some(&frame))
        .and_then(|pipeline| pipeline.run(&scene, Some(&frame), pass))
        .unwrap_or_else(|error| panic!("{error}"));
    assert!(expected.colors.iter().filter(|&&color| color != [0.0; 4]).count() > 10);
    for y_axis in [YAxis::Keep, YAxis::Flip, YAxis::ClipControl] {
        for map_depth in [false, true] {
            let options = ConvertOptions { y_axis, map_depth, ..ConvertOptions::default() };
            let found = on_gl(modules, &options, scene.clone(), frame);
            compare(&found, &expected).unwrap_or_else(|it| panic!("{y_axis:?}, {map_depth}: {it}"));
        }
    }
}

#[test]
fn triangles() {
    holds(&sources(&[], "", OF_TRIANGLES), glow::TRIANGLES, 1);
}

#[test]
fn points() {
    holds(&sources(&[], "", "gl_PointCoord, gl_FragCoord.y, place.z"), glow::POINTS, 1);
}

#[test]
fn triangles_from_a_geometry_stage() {
    holds(&sources(&[(Stage::Geometry, GEOMETRY)], "", OF_TRIANGLES), glow::TRIANGLES, 1);
}

#[test]
fn tessellated_triangles() {
    let middle = [(Stage::TessControl, CONTROL), (Stage::TessEvaluation, EVALUATION)];
    holds(&sources(&middle, "", OF_TRIANGLES), glow::PATCHES, 1);
}

/// A flip mirrors the pattern of samples, so the triangles cover the picture, and each sample is held
/// to the position that it reports.
#[test]
fn samples() {
    let color = "distance(fract(interpolateAtSample(place.xy, gl_SampleID)), gl_SamplePosition), gl_SamplePosition.x, gl_SampleID, 1";
    holds(&sources(&[], "* 32 - 80", color), glow::TRIANGLES, 4);
}
