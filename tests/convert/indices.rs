//! `VertexIndex` and `InstanceIndex` keep Vulkan's values.

use crate::converted::*;
use glspv::Stage;
use glspv_harness::{Canvas, Context, Draw};
use pretty_assertions::assert_eq;

const FRAGMENT: &str =
    "layout(location = 0) flat in ivec4 passed; layout(location = 0) out vec4 color;
    void main() { color = passed; }";

/// Draws two vertices of two instances as points, and gives `values` for each.
fn drawn(values: &str, draw: Draw<'_>) -> Vec<[f32; 4]> {
    let vertex = format!(
        "layout(location = 0) flat out ivec4 passed;
        int instance() {{ return gl_InstanceIndex; }}
        void main() {{
            passed = ivec4({values});
            gl_PointSize = 1;
            gl_Position = vec4(gl_VertexIndex % 2 - 0.5, instance() % 2 - 0.5, 0, 1);
        }}"
    );
    let gl = convert(&[vulkan(Stage::Vertex, &vertex), vulkan(Stage::Fragment, FRAGMENT)]);
    let context = Context::new().unwrap();
    let canvas = Canvas::new(&context, [2, 2]).unwrap();
    canvas.draw(&gl.on(&context, &[]).unwrap(), Draw { instances: 2, ..draw }, &[]).unwrap();
    canvas.colors().unwrap()
}

const POINTS: Draw<'_> = Draw::new(glow::POINTS, 2);
const INDICES: &str = "gl_VertexIndex, gl_InstanceIndex, 0, 0";

#[test]
fn they_count_from_the_first_vertex_and_the_base_instance() {
    let expected = [[10., 7.], [11., 7.], [10., 8.], [11., 8.]].map(|[v, i]| [v, i, 0., 0.]);
    // An odd instance is in the upper row.
    let [a, b, c, d] = expected;
    assert_eq!(drawn(INDICES, Draw { first: 10, base_instance: 7, ..POINTS }), [c, d, a, b]);
}

#[test]
fn an_indexed_draw_adds_its_base_vertex() {
    let draw = Draw { indices: Some(&[4, 9]), first: 100, base_instance: 20, ..POINTS };
    let expected = [[104., 20.], [109., 20.], [104., 21.], [109., 21.]];
    assert_eq!(drawn(INDICES, draw), expected.map(|[v, i]| [v, i, 0., 0.]));
    let with_bases = drawn("gl_VertexIndex, instance(), gl_BaseVertex, gl_BaseInstance", draw);
    assert_eq!(with_bases, expected.map(|[v, i]| [v, i, 100., 20.]));
}

#[test]
fn base_vertex_is_zero_without_indices_as_the_manual_warns() {
    let values = drawn("gl_VertexIndex, gl_BaseVertex, 0, 0", Draw { first: 10, ..POINTS });
    assert_eq!(values[0], [10., 0., 0., 0.]);
}
