//! The Y axis, depth and winding. The expected values are Vulkan's, for a viewport of 2 by 4.

use crate::converted::*;
use glspv::Stage;
use glspv::convert::{ConvertOptions, YAxis};
use glspv_harness::{Canvas, Context, Draw};
use pretty_assertions::assert_eq;

const AXES: [YAxis; 3] = [YAxis::Keep, YAxis::Flip, YAxis::ClipControl];
const TRIANGLE: Draw<'_> = Draw::new(glow::TRIANGLES, 3);

/// [`COVER`], which also passes on its position.
fn vertex() -> Vec<u8> {
    let body = COVER.replace("}", "place = gl_Position.xy / 2; }");
    vulkan(Stage::Vertex, &format!("layout(location = 0) out vec2 place; {body}"))
}

fn fragment(color: &str) -> Vec<u8> {
    let declarations = "layout(location = 0) in vec2 place; layout(location = 0) out vec4 color;";
    vulkan(Stage::Fragment, &format!("{declarations} void main() {{ color = vec4({color}); }}"))
}

/// The left pixel and depth of each row in Vulkan's order, under the state that the manual gives.
fn rows(
    modules: &[Vec<u8>],
    y_axis: YAxis,
    map_depth: bool,
    draw: Draw<'_>,
) -> Vec<([f32; 4], f32)> {
    let gl = convert_with(modules, &ConvertOptions { y_axis, map_depth, ..Default::default() });
    let origin = if y_axis == YAxis::ClipControl { glow::UPPER_LEFT } else { glow::LOWER_LEFT };
    let draw = Draw {
        clip_control: (
            origin,
            if map_depth { glow::NEGATIVE_ONE_TO_ONE } else { glow::ZERO_TO_ONE },
        ),
        front_face: if y_axis == YAxis::Flip { glow::CCW } else { glow::CW },
        point_origin: if y_axis == YAxis::Keep { glow::LOWER_LEFT } else { glow::UPPER_LEFT },
        ..draw
    };
    let context = Context::new().unwrap();
    let canvas = Canvas::new(&context, [2, 4]).unwrap();
    canvas.draw(&gl.on(&context, &[]).unwrap(), draw, &[]).unwrap();
    let pixels = canvas.colors().unwrap().into_iter().zip(canvas.depths().unwrap());
    let mut rows: Vec<_> = pixels.step_by(2).collect();
    if y_axis != YAxis::Keep {
        rows.reverse();
    }
    rows
}

/// What [`SEEN`] is in each row, and the depth.
fn expected() -> Vec<([f32; 4], f32)> {
    [0.5, 1.5, 2.5, 3.5].map(|y| ([y / 2. - 1., y, 0.25, 0.5], 0.25)).into()
}

const SEEN: &str = "place.y, gl_FragCoord.yz, dFdy(place.y)";

#[test]
fn every_option_gives_vulkans_picture_coordinates_and_depth() {
    let modules = [vertex(), fragment(SEEN)];
    for y_axis in AXES {
        for map_depth in [false, true] {
            assert_eq!(
                rows(&modules, y_axis, map_depth, TRIANGLE),
                expected(),
                "{y_axis:?} {map_depth}"
            );
        }
    }
}

#[test]
fn only_the_last_stage_before_the_rasterizer_moves_vertices() {
    let geometry = "layout(triangles) in; layout(triangle_strip, max_vertices = 3) out;
        layout(location = 0) in vec2 given[]; layout(location = 0) out vec2 place;
        void main() { for (int i = 0; i < 3; i++) { gl_Position = gl_in[i].gl_Position; place = given[i]; EmitVertex(); } }";
    let modules = [vertex(), vulkan(Stage::Geometry, geometry), fragment(SEEN)];
    assert_eq!(rows(&modules, YAxis::Flip, true, TRIANGLE), expected());
}

#[test]
fn an_early_return_moves_its_vertex_too() {
    let body = COVER.replace(
        "}",
        "place = gl_Position.xy / 2; if (gl_VertexIndex == 2) return; gl_PointSize = 1; }",
    );
    let vertex = vulkan(Stage::Vertex, &format!("layout(location = 0) out vec2 place; {body}"));
    assert_eq!(rows(&[vertex, fragment(SEEN)], YAxis::Flip, true, TRIANGLE), expected());
}

#[test]
fn offsets_and_fine_derivatives_run_down() {
    let color = "interpolateAtOffset(place, vec2(0, 0.25)).y, dFdyFine(place.y), dFdyCoarse(gl_FragCoord.y), dFdx(place.x)";
    for y_axis in AXES {
        let first = rows(&[vertex(), fragment(color)], y_axis, false, TRIANGLE)[0].0;
        assert_eq!(first, [-0.625, 0.5, 1., 1.], "{y_axis:?}");
    }
}

#[test]
fn a_flip_mirrors_sample_positions() {
    let modules = [vertex(), fragment("gl_SamplePosition, gl_SamplePosition.y, 0")];
    let mirrors = AXES.map(|y_axis| {
        let gl = convert_with(&modules[1..], &ConvertOptions { y_axis, ..Default::default() });
        gl.assembly().matches("OpFSub %float %float_1 ").count()
    });
    assert_eq!(mirrors, [0, 2, 2]);
    assert_eq!(rows(&modules, YAxis::Flip, false, TRIANGLE)[0].0, [0.5, 0.5, 0.5, 0.]);
}

#[test]
fn the_manuals_front_face_gives_vulkans_counter_clockwise() {
    let modules = [vertex(), fragment("gl_FrontFacing")];
    for y_axis in AXES {
        // With Y down, top left to top right to bottom left is clockwise.
        for (indices, is_front) in [([0, 1, 2], 0.), ([0, 2, 1], 1.)] {
            let draw = Draw { indices: Some(&indices), ..TRIANGLE };
            assert_eq!(rows(&modules, y_axis, false, draw)[0], ([is_front; 4], 0.25), "{y_axis:?}");
        }
    }
}

#[test]
fn the_manuals_point_origin_gives_vulkans_point_coordinates() {
    let vertex =
        vulkan(Stage::Vertex, "void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 4; }");
    let modules = [vertex, fragment("gl_PointCoord.y")];
    for y_axis in AXES {
        let rows = rows(&modules, y_axis, false, Draw::new(glow::POINTS, 1));
        let found: Vec<_> = rows.iter().map(|row| row.0[0]).collect();
        assert_eq!(found, [0.125, 0.375, 0.625, 0.875], "{y_axis:?}");
    }
}

#[test]
fn tessellated_triangles_wind_as_in_vulkan() {
    let control = vulkan(Stage::TessControl, "layout(vertices = 1) out;
        void main() { gl_TessLevelOuter = float[](1, 1, 1, 1); gl_TessLevelInner = float[](1, 1); }");
    // The domain is laid over the picture as Vulkan draws it, with u to the right and v down.
    for (order, is_front) in [("ccw", 1.), ("cw", 0.)] {
        let evaluation = vulkan(
            Stage::TessEvaluation,
            &format!(
                "layout(quads, {order}) in;
            void main() {{ gl_Position = vec4(gl_TessCoord.xy * 2 - 1, 0.25, 1); }}"
            ),
        );
        // As in HLSL, the control stage may be the one that has the order.
        let mode = format!("OpExecutionMode %main VertexOrderC{}", &order[1..]);
        let size = "OpExecutionMode %main OutputVertices 1";
        let moved =
            [edited(&control, size, &format!("{size}\n{mode}")), edited(&evaluation, &mode, "")];
        for pair in [[control.clone(), evaluation], moved] {
            let ends = [vulkan(Stage::Vertex, "void main() {}"), fragment("gl_FrontFacing")];
            for y_axis in AXES {
                let first =
                    rows(&[&pair[..], &ends].concat(), y_axis, true, Draw::new(glow::PATCHES, 3))
                        [0];
                assert_eq!(first, ([is_front; 4], 0.25), "{order} {y_axis:?}");
            }
        }
    }
}
