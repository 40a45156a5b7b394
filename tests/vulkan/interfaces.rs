//! The rewrites of what passes between stages, to transform feedback and to the rasterizer. The
//! expected values are model-labelled from the specification.

use crate::both::{self, edited, emitted, link, linked};
use crate::rewrites::{assembly, plain};
use crate::stage::words;
use crate::support::{glsl, shader};
use glspv::vulkan::{PushConstant, VulkanCode, VulkanOptions};
use glspv::{LinkOptions, ProgramCode, Stage, Target};
use glspv_harness::Draw;
use glspv_harness::vulkan::{Frame, Outcome, Scene};
use pretty_assertions::assert_eq;

const COVER: &str = "gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1);";
const COLOR: &str = "layout(location = 0) out vec4 color;";
const TRIANGLE: Frame<'_> = Frame::new([2, 2], Draw::new(glow::TRIANGLES, 3));

fn drawn(vulkan: &VulkanCode, frame: &Frame<'_>, is_flipped: bool) -> Outcome {
    let (scene, state) =
        (Scene { capture_size: 64, ..Scene::default() }, both::state_of(frame, is_flipped));
    let run = both::pipeline(vulkan, &scene, Some(frame))
        .and_then(|it| both::draw(&it, &scene, frame, &state));
    run.unwrap_or_else(|error| panic!("{error}"))
}

fn separable(sources: &[(Stage, &str)]) -> ProgramCode {
    let modules: Vec<_> = sources.iter().map(|&(stage, text)| glsl(stage, text)).collect();
    link(&modules, LinkOptions::new().with_separable(true)).unwrap_or_else(|log| panic!("{log}"))
}

/// The first `count` floats of each capture buffer, after a triangle.
fn captured(vertex: &str, count: usize) -> Vec<Vec<f32>> {
    let fragment = format!("{COLOR} void main() {{ color = vec4(1); }}");
    let vulkan = plain(&linked(&[(Stage::Vertex, vertex), (Stage::Fragment, &fragment)]));
    let outcome = drawn(&vulkan, &Frame { captured: Some(glow::TRIANGLES), ..TRIANGLE }, false);
    let floats =
        |bytes: &Vec<u8>| words(bytes).into_iter().take(count).map(f32::from_bits).collect();
    outcome.captured.iter().map(floats).collect()
}

#[test]
fn an_input_gets_all_components_of_its_output() {
    let vertex = format!(
        "layout(location = 0) out vec4 given; void main() {{ {COVER} given = vec4(1, 2, 3, 4); }}"
    );
    let geometry = "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
        in gl_PerVertex { vec4 gl_Position; } gl_in[]; layout(location = 0) in vec3 given[]; layout(location = 0) out vec3 passed;
        void main() { vec3 all[3] = given; for (int i = 0; i < 3; i++) {
            gl_Position = vec4(gl_in[i].gl_Position.x, gl_in[i].gl_Position.yzw); passed = all[i].zyx + given[0].y; EmitVertex(); } }";
    let fragment = format!(
        "layout(location = 0) in float passed; {COLOR} void main() {{ color = vec4(passed, interpolateAtCentroid(passed), 0, 1); }}"
    );
    let vulkan = plain(&linked(&[
        (Stage::Vertex, &vertex),
        (Stage::Geometry, geometry),
        (Stage::Fragment, &fragment),
    ]));
    assert_eq!(drawn(&vulkan, &TRIANGLE, false).colors, [[5., 5., 0., 1.]; 4]);
}

#[test]
fn a_geometry_stage_gets_its_position_back_after_each_vertex() {
    let geometry = "layout(points) in; layout(points, max_vertices = 2) out;
        void main() { gl_Position = vec4(-0.5, -0.5, 0, 1); EmitVertex(); gl_Position.x += 1; EmitVertex(); }";
    let fragment = format!("{COLOR} void main() {{ color = vec4(1); }}");
    let vulkan = plain(&linked(&[
        (Stage::Vertex, "void main() {}"),
        (Stage::Geometry, geometry),
        (Stage::Fragment, &fragment),
    ]));
    let outcome = drawn(&vulkan, &Frame::new([2, 2], Draw::new(glow::POINTS, 1)), true);
    assert_eq!(outcome.depths, [0.5, 0.5, 1., 1.]);
}

#[test]
fn clip_distances_are_captured_as_written_and_clip_only_if_enabled() {
    let vertex = format!(
        "layout(xfb_buffer = 2) out gl_PerVertex {{ vec4 gl_Position; layout(xfb_offset = 0) float gl_ClipDistance[1]; }};
        void main() {{ {COVER} gl_ClipDistance[0] = gl_Position.x; }}"
    );
    let fragment = format!("{COLOR} void main() {{ color = vec4(1); }}");
    let vulkan = plain(&linked(&[(Stage::Vertex, &vertex), (Stage::Fragment, &fragment)]));
    for (clip_distances, left) in [(0, 0.5), (1, 1.)] {
        let outcome = drawn(
            &vulkan,
            &Frame { clip_distances, captured: Some(glow::TRIANGLES), ..TRIANGLE },
            false,
        );
        assert_eq!(outcome.depths, [left, 0.5, left, 0.5]);
        assert_eq!(words(&outcome.captured[0])[..3], [-1f32, 3., -1.].map(f32::to_bits));
    }
}

#[test]
fn a_separable_stage_can_leave_positions_to_a_later_one() {
    let (target, module) =
        (Target::desktop(), glsl(Stage::Vertex, &format!("void main() {{ {COVER} }}")));
    let options = LinkOptions::new().with_separable(true);
    let code = ProgramCode::link([&shader(&module, &target).unwrap()], &target, options).unwrap();
    assert!(plain(&code).layout.push_constants.is_some());
    let early = emitted(&code, &VulkanOptions::default().with_feeds_rasterizer(false));
    assert!(early.layout.push_constants.is_none() && !assembly(&early, 0).contains("PointSize"));
}

#[test]
fn a_made_control_stage_passes_on_patches_of_any_size() {
    let vertex = "void main() { gl_Position = vec4(gl_VertexID % 2 * 2 - 1, gl_VertexID / 2 * 2 - 1, 0, 1); }";
    let evaluation = "layout(quads) in; layout(location = 0) out vec2 seen;
        void main() {
            gl_Position = gl_in[int(gl_TessCoord.x) + 2 * int(gl_TessCoord.y)].gl_Position;
            seen = vec2(gl_PatchVerticesIn, gl_TessLevelInner[1]);
        }";
    let fragment = format!(
        "layout(location = 0) in vec2 seen; {COLOR} void main() {{ color = vec4(seen, gl_FrontFacing, 1); }}"
    );
    let code = linked(&[
        (Stage::Vertex, vertex),
        (Stage::TessEvaluation, evaluation),
        (Stage::Fragment, &fragment),
    ]);
    let vulkan = emitted(&code, &VulkanOptions::default().with_patch_vertices(4));
    assert_eq!((vulkan.modules[1].0, vulkan.layout.patch_vertices), (Stage::TessControl, Some(4)));
    let frame = Frame {
        levels: [1., 1., 1., 1., 1., 0.75],
        ..Frame::new([2, 2], Draw::new(glow::PATCHES, 4))
    };
    assert_eq!(drawn(&vulkan, &frame, true).colors, [[4., 0.75, 1., 1.]; 4]);
}

#[test]
fn a_later_stage_reads_the_cull_distance_that_was_written() {
    // Debian 12's lavapipe gives a fragment stage only the first four distances.
    let vertex = format!(
        "void main() {{ {COVER} gl_ClipDistance[0] = 10; gl_ClipDistance[1] = 11;
            gl_CullDistance[0] = 20; gl_CullDistance[1] = 21; }}"
    );
    for clip in ["0", "gl_ClipDistance[0] - 10"] {
        let fragment =
            format!("{COLOR} void main() {{ color = vec4(gl_CullDistance[1] + {clip}); }}");
        let vulkan = plain(&linked(&[(Stage::Vertex, &vertex), (Stage::Fragment, &fragment)]));
        let frame = Frame { clip_distances: 3, ..TRIANGLE };
        assert_eq!(drawn(&vulkan, &frame, false).colors, [[21.; 4]; 4], "{clip}");

        let geometry = format!(
            "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out; layout(location = 0) out float seen;
            void main() {{ for (int i = 0; i < 3; i++) {{
                gl_Position = gl_in[i].gl_Position; seen = gl_in[i].gl_CullDistance[1] + {}; EmitVertex(); }} }}",
            clip.replace("gl_", "gl_in[i].gl_")
        );
        let fragment = format!(
            "layout(location = 0) in float seen; {COLOR} void main() {{ color = vec4(seen); }}"
        );
        let vulkan = plain(&linked(&[
            (Stage::Vertex, &vertex),
            (Stage::Geometry, &geometry),
            (Stage::Fragment, &fragment),
        ]));
        assert_eq!(drawn(&vulkan, &TRIANGLE, false).colors, [[21.; 4]; 4], "{clip}");
    }
}

#[test]
fn copies_of_captured_built_ins_take_the_lowest_free_locations() {
    let vertex = format!(
        "layout(xfb_buffer = 0) out gl_PerVertex {{ vec4 gl_Position; layout(xfb_offset = 0) float gl_ClipDistance[5]; }};
        layout(location = 0) out vec4 low[26]; layout(location = 28) out vec4 high;
        void main() {{ {COVER} low[25] = high = vec4(0); gl_ClipDistance = float[](1, 2, 3, 4, 5); }}"
    );
    assert_eq!(captured(&vertex, 6), [[1., 2., 3., 4., 5., 1.]]);
    let full = linked(&[(Stage::Vertex, &vertex.replace("low[26]", "low[27]"))]);
    let log = full.emit_vulkan(&VulkanOptions::default()).unwrap_err().to_string();
    assert!(log.contains("no output location is left") && log.contains("gl_ClipDistance"), "{log}");
}

#[test]
fn each_of_an_array_of_blocks_is_captured_in_a_buffer_of_its_own() {
    let vertex = format!(
        "layout(location = 0, xfb_buffer = 0) out Pair {{ layout(xfb_offset = 0) float a; vec3 skipped; layout(xfb_offset = 4) float b; }} pairs[2];
        void main() {{ {COVER} pairs[0].a = 1; pairs[0].b = 2; pairs[1].a = 3; pairs[1].b = 4; }}"
    );
    assert_eq!(captured(&vertex, 3), [[1., 2., 1.], [3., 4., 3.]]);
    // Mesa reads GL's rule into an array as well, so only the text shows that none is captured.
    let text = assembly(&plain(&linked(&[(Stage::Vertex, &vertex)])), 0);
    assert!(text.contains("XfbBuffer 1") && !text.contains("%pairs XfbBuffer"), "{text}");
}

#[test]
fn only_the_last_stage_before_the_rasterizer_captures_and_moves_positions() {
    let vertex = format!(
        "layout(location = 0, xfb_offset = 0) out float kept; void main() {{ {COVER} kept = 1; }}"
    );
    let control = "layout(vertices = 3) out; void main() { gl_out[gl_InvocationID].gl_Position = gl_in[0].gl_Position; }";
    let early = VulkanOptions::default().with_feeds_rasterizer(false);
    for vulkan in [
        emitted(&separable(&[(Stage::Vertex, &vertex)]), &early),
        plain(&separable(&[(Stage::Vertex, &vertex), (Stage::TessControl, control)])),
    ] {
        assert!(vulkan.layout.capture_buffers.is_empty() && vulkan.layout.push_constants.is_none());
        assert!(!vulkan.layout.needs.features.contains(&"transformFeedback"));
        assert!(!assembly(&vulkan, 0).contains("Xfb"));
    }
}

#[test]
fn a_written_point_size_follows_the_draws_state_in_triangles_too() {
    let geometry = "layout(points) in; layout(triangle_strip, max_vertices = 3) out;
        void main() { gl_PointSize = 9; EmitVertex(); }";
    let range = plain(&separable(&[(Stage::Geometry, geometry)])).layout.push_constants.unwrap();
    assert_eq!(range.members, [PushConstant::PointSize, PushConstant::ProgramPointSize]);
}

#[test]
fn a_made_control_stage_has_an_output_for_each_patch_input() {
    let evaluation = "layout(quads) in; layout(location = 3) patch in vec4 corner; void main() { gl_Position = corner; }";
    let text = assembly(&plain(&separable(&[(Stage::TessEvaluation, evaluation)])), 0);
    assert!(text.contains("TessellationControl") && text.contains("%corner Location 3"), "{text}");
}

#[test]
fn a_mirrored_interpolation_offset_stays_within_what_devices_take() {
    let vertex =
        format!("layout(location = 0) out float y; void main() {{ {COVER} y = gl_Position.y; }}");
    let fragment = format!(
        "layout(location = 0) in float y; {COLOR}
        void main() {{ color = vec4(interpolateAtOffset(y, vec2(0, -0.5)) - interpolateAtOffset(y, vec2(0))); }}"
    );
    let vulkan = plain(&linked(&[(Stage::Vertex, &vertex), (Stage::Fragment, &fragment)]));
    for (is_flipped, lowest) in [(false, -0.5), (true, -0.4375)] {
        assert_eq!(drawn(&vulkan, &TRIANGLE, is_flipped).colors, [[lowest; 4]; 4]);
    }
}

#[test]
fn outputs_that_overlap_are_moved_apart_even_if_nothing_is_captured() {
    let vertex =
        "struct Spark { float heat; }; layout(location = 0, xfb_offset = 0) out Spark spark;
        layout(location = 1) out vec4 tint; void main() { spark.heat = 1; tint = vec4(1); }";
    let edits = [("%tint Location 1", "%tint Location 0"), ("OpDecorate %spark Offset 0", "")];
    let code = link(&[edited(Stage::Vertex, vertex, &edits)], LinkOptions::new()).unwrap();
    let vulkan = plain(&code);
    assert!(
        vulkan.layout.capture_buffers.is_empty() && assembly(&vulkan, 0).contains("Location 1")
    );
}
