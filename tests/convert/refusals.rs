//! What GL cannot do is refused by name.

use crate::converted::*;
use crate::support;
use glspv::Stage;
use glspv_harness::tools;

#[track_caller]
fn assert_refused(modules: &[Vec<u8>], cause: &str) {
    let log = try_convert(modules, &Default::default()).map(drop).expect_err(cause).to_string();
    assert!(log.contains(cause), "no `{cause}` in\n{log}");
}

#[test]
fn each_missing_feature_is_named() {
    let cases = [
        (
            "GL_EXT_buffer_reference",
            "layout(buffer_reference) buffer Far { float x; }; layout(push_constant) uniform Push { Far far; };",
            "far.x",
            "buffer device addresses",
        ),
        (
            "",
            "layout(input_attachment_index = 0, binding = 0) uniform subpassInput before;",
            "subpassLoad(before)",
            "input attachments: `uniform subpassInput before`",
        ),
        (
            "GL_EXT_nonuniform_qualifier",
            "layout(binding = 0) uniform sampler2D all_[];",
            "texture(all_[index], vec2(0))",
            "unbounded descriptor arrays",
        ),
        (
            "GL_EXT_nonuniform_qualifier",
            "layout(binding = 0) buffer Each { float x; } each[];",
            "each[index].x",
            "unbounded descriptor arrays",
        ),
        (
            "GL_EXT_ray_query",
            "layout(binding = 0) uniform accelerationStructureEXT scene; rayQueryEXT query;",
            "rayQueryProceedEXT(query)",
            "ray tracing",
        ),
        ("GL_EXT_multiview", "", "gl_ViewIndex", "multiview"),
        ("GL_EXT_device_group", "", "gl_DeviceIndex", "device groups"),
        (
            "",
            "layout(constant_id = 0) const int N = 2; layout(push_constant) uniform Push { float list[N]; };",
            "list[index]",
            "sized by a specialization constant",
        ),
    ];
    for (extension, declarations, value, cause) in cases {
        let enable = if extension.is_empty() {
            String::new()
        } else {
            format!("#extension {extension} : require\n")
        };
        let source = format!(
            "{enable}{declarations}
            layout(location = 0) flat in int index; layout(location = 0) out vec4 color;
            void main() {{ color = vec4({value}); }}"
        );
        let flags = ["-V", "--target-env", "vulkan1.2"];
        assert_refused(&[support::glsl_with(Stage::Fragment, &source, &flags)], cause);
    }
}

#[test]
fn stages_that_gl_lacks_are_named() {
    for (capability, model, cause) in [
        ("RayTracingKHR", "RayGenerationKHR", "ray tracing"),
        ("MeshShadingEXT", "MeshEXT", "mesh shaders"),
    ] {
        let source = format!(
            "OpCapability {capability}\nOpMemoryModel Logical GLSL450\nOpEntryPoint {model} %main \"main\""
        );
        assert_refused(&[tools::assemble(&source, "vulkan1.2").unwrap()], cause);
    }
}

#[test]
fn a_feature_that_is_declared_but_not_used_is_no_obstacle() {
    let source = "#extension GL_EXT_multiview : require
        layout(input_attachment_index = 0, binding = 0) uniform subpassInput unused;
        layout(location = 0) out vec4 color; void main() { color = vec4(1); }";
    assert!(convert(&[vulkan(Stage::Fragment, source)]).bindings.images.is_empty());
}

#[test]
fn a_program_has_one_shader_for_each_of_its_stages() {
    let vertex = vulkan(Stage::Vertex, COVER);
    assert_refused(&[vertex.clone(), vertex], "more than one vertex shader");
    assert_refused(&[], "no shaders");
}

#[test]
fn a_layout_is_never_guessed() {
    let module = storing("layout(push_constant) uniform Push { float x; } push;", &["push.x"]);
    assert_refused(
        &[edited(&module, "OpDecorate %Push Block", "")],
        "push` is not a struct that is decorated `Block`",
    );
    assert_refused(&[edited(&module, "OpMemberDecorate %Push 0 Offset 0", "")], "has no `Offset`");
}

#[test]
fn tessellation_stages_that_disagree_are_refused() {
    let size = "OpExecutionMode %main OutputVertices 3";
    let control = vulkan(Stage::TessControl, "layout(vertices = 3) out; void main() {}");
    let evaluation =
        vulkan(Stage::TessEvaluation, "layout(quads, equal_spacing, ccw) in; void main() {}");
    for (mode, cause) in [
        ("SpacingFractionalOdd", "spacing"),
        ("VertexOrderCw", "vertex order"),
        ("Triangles", "primitive mode"),
    ] {
        let control = edited(&control, size, &format!("{size}\nOpExecutionMode %main {mode}"));
        assert_refused(
            &[control, evaluation.clone()],
            &format!("conflicting execution modes for its {cause}"),
        );
    }
}
