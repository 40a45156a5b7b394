//! `glspv convert`, and the advice of `glspv link`.

#[allow(dead_code, reason = "the command's own tests use the rest")]
#[path = "../cli/folder.rs"]
mod folder;

use crate::converted::{COVER, storing, vulkan};
use folder::Folder;
use glspv::Stage;
use pretty_assertions::assert_eq;
use serde_json::{Value, json};

const CONVERT: &str = "convert a.vert a.frag -o out";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("a.vert", vulkan(Stage::Vertex, COVER));
    folder.write("a.frag", vulkan(Stage::Fragment, "layout(constant_id = 4) const int COUNT = 2;
        layout(set = 1, binding = 2) uniform texture2D maps[COUNT]; layout(binding = 3) uniform sampler smooth_;
        layout(push_constant) uniform Push { int index; }; layout(location = 0) out vec4 color;
        void main() { color = texture(sampler2D(maps[index], smooth_), vec2(0)); }"));
    folder
}

#[test]
fn writes_modules_that_link_and_their_bindings() {
    let folder = folder();
    let printed = folder.json(&format!("{CONVERT} --spec 4=3"), 0);
    let expected = json!({
        "entry_points": {"vertex": "main", "fragment": "main"},
        "push_constants": {"gl_binding": 0, "size": 16},
        "uniform_blocks": [], "storage_blocks": [], "images": [], "flat_blocks": [],
        "application": {"clip_distances": 0, "program_point_size": false, "reads_base_vertex": false},
        "textures": [{
            "name": "maps_smooth_", "set": 1, "binding": 2, "element": 0, "count": 3,
            "sampler": {"set": 0, "binding": 3, "element": 0, "count": 1, "compares": false},
            "gl_binding": 0, "stages": ["fragment"],
        }],
    });
    assert_eq!(printed, expected);
    assert_eq!(
        serde_json::from_slice::<Value>(&folder.read("out/bindings.json")).unwrap(),
        expected
    );
    folder.run("link out/vertex.spv out/fragment.spv --target gl46-min", 0);
    let text = folder.run(CONVERT, 0).out;
    assert!(text.contains("0-1  1.2[0-1]     0.3      maps_smooth_  fragment"), "{text}");
}

#[test]
fn each_coordinate_option_changes_the_stages_that_it_should() {
    let folder = folder();
    let modules = |options| {
        folder.run(&format!("{CONVERT} {options}"), 0);
        ["out/vertex.spv", "out/fragment.spv"].map(|name| folder.read(name))
    };
    let plain = modules("");
    for (option, changes) in [
        ("--flip-y", [true, true]),
        ("--clip-control", [false, true]),
        ("--map-depth", [true, false]),
    ] {
        let changed = modules(option);
        assert_eq!([0, 1].map(|at| changed[at] != plain[at]), changes, "{option}");
    }
    folder.fails(&format!("{CONVERT} --flip-y --clip-control"), 2, "cannot be used with");
}

#[test]
fn bindings_are_pinned_and_reused() {
    let folder = folder();
    folder.write("pins.json", "\u{feff}{\"push_constants\": {\"gl_binding\": 9}}");
    let pinned = folder.json(&format!("{CONVERT} --bindings pins.json"), 0);
    assert_eq!(pinned["push_constants"], json!({"gl_binding": 9, "size": 16}));
    assert_eq!(folder.json(&format!("{CONVERT} --bindings out/bindings.json"), 0), pinned);
}

#[test]
fn a_failure_names_its_place_and_writes_nothing() {
    let folder = folder();
    for (text, cause) in [
        (
            "{\n\"textures\": [\n{\"set\": 1, \"bindin\": 2}]}",
            "pins.json:3:19: unknown field `bindin`",
        ),
        (
            "{\n\"images\": [{\"set\": 1, \"binding\": 2}]}",
            "pins.json:2:35: missing field `gl_binding`\n",
        ),
        ("", "pins.json:1:0: EOF"),
    ] {
        folder.write("pins.json", text);
        folder.fails(&format!("{CONVERT} --bindings pins.json"), 2, cause);
    }
    folder.fails(&format!("{CONVERT} --bindings absent.json"), 2, "absent.json");
    folder.write("a.frag", attachment());
    folder.fails(CONVERT, 1, "a.frag: GL cannot do input attachments");
    assert_eq!(folder.json(CONVERT, 1)["diagnostics"][0]["code"], "unconvertible");
    assert!(!folder.path("out").exists());
}

#[test]
fn a_result_past_common_limits_is_written_with_a_warning() {
    let folder = folder();
    let log = folder.run(CONVERT, 0).errors;
    assert!(log.starts_with("warning[fixed-length]: a.frag: `uniform texture2D maps[2]`"), "{log}");
    folder.write(
        "wide",
        vulkan(Stage::Compute, "layout(local_size_x = 64, local_size_y = 32) in; void main() {}"),
    );
    let log = folder.run("convert wide -o out", 0).errors;
    assert!(log.starts_with("warning[limit]") && log.contains("2048 invocations"), "{log}");
    assert!(folder.path("out/compute.spv").exists());
}

fn attachment() -> Vec<u8> {
    vulkan(
        Stage::Fragment,
        "layout(input_attachment_index = 0, set = 1, binding = 0) uniform subpassInput before;
        layout(location = 0) out vec4 color; void main() { color = subpassLoad(before); }",
    )
}

#[test]
fn link_points_to_convert_exactly_when_that_mends_it() {
    let folder = folder();
    let scalar = "#extension GL_EXT_scalar_block_layout : require
        layout(scalar, binding = 0) buffer Packed { float x; vec3 y; }; void main() { y.x = x; }";
    let unbounded = "#extension GL_EXT_nonuniform_qualifier : require
        layout(set = 1, binding = 0) buffer Each { float x; } each[];";
    folder.write("scalar", vulkan(Stage::Compute, scalar));
    folder.write("unbounded", storing(unbounded, &["each[gl_WorkGroupID.x].x"]));
    folder.write("attachment", attachment());
    folder.write(
        "unfed",
        vulkan(
            Stage::Fragment,
            "layout(location = 5) in float x; void main() { gl_FragDepth = x; }",
        ),
    );
    for (files, is_mended) in [
        ("a.vert a.frag", true),
        ("scalar", true),
        ("unbounded", false),
        ("a.vert attachment", false),
        ("lit.vert.spv unfed", false),
    ] {
        let log = folder.run(&format!("link {files}"), 1).errors;
        assert_eq!(log.contains("`glspv convert`"), is_mended, "{files}: {log}");
    }
}
