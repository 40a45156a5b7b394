//! `glspv assign` and `glspv batch --assign`.

use crate::folder::Folder;
use glspv::Stage;

/// Two programs whose stages are each numbered from 0.
fn folder() -> Folder {
    let folder = Folder::new();
    let block =
        |name: &str, member: &str| format!("layout(binding = 0) uniform {name} {{ {member} x; }};");
    let vertex = "void main() { gl_Position = vec4(x); }";
    let fragment = "layout(location = 0) out vec4 c; void main() { c = vec4(x); }";
    folder.compile("camera.v", Stage::Vertex, &(block("Camera", "vec4") + vertex));
    folder.compile("paint.f", Stage::Fragment, &(block("Paint", "float") + fragment));
    folder.compile("sky.v", Stage::Vertex, &(block("Sky", "float") + vertex));
    folder.compile("camera.f", Stage::Fragment, &(block("Camera", "vec4") + fragment));
    folder
}

fn bindings(folder: &Folder, program: &str) -> Vec<(String, u64)> {
    let report = folder.json(&format!("link {program}/vertex.spv {program}/fragment.spv"), 0);
    let blocks = report["resources"]["uniform_block"].as_array().unwrap().iter();
    blocks
        .map(|it| (it["name"].as_str().unwrap().into(), it["buffer_binding"].as_u64().unwrap()))
        .collect()
}

#[test]
fn it_reports_what_moved_and_writes_what_links() {
    let folder = folder();
    folder.fails("link camera.v paint.f", 1, "`glspv assign` mends this");
    let text = folder.run("assign camera.v paint.f -o out", 0).out;
    assert!(text.contains("fragment  uniform block Paint  binding     0   1"), "{text}");
    assert_eq!(folder.read("out/vertex.spv"), folder.read("camera.v"));
    assert_eq!(bindings(&folder, "out"), [("Camera".into(), 0), ("Paint".into(), 1)]);
    let again = folder.json("assign out/vertex.spv out/fragment.spv -o again", 0);
    assert_eq!(again["moves"], serde_json::json!([]));
    folder.fails("assign out/vertex.spv out/fragment.spv -o out", 2, "overwrite the input");
}

#[test]
fn nothing_is_written_for_a_program_that_still_does_not_link() {
    let folder = folder();
    let source =
        "layout(location = 0) in vec4 v; layout(location = 0) out vec4 c; void main() { c = v; }";
    folder.compile("reads.f", Stage::Fragment, source);
    folder.fails("assign camera.v reads.f -o out --pins pins.ron", 1, "interface-missing");
    assert!(!folder.path("out").exists() && !folder.path("pins.ron").exists());
}

#[test]
fn a_file_of_pins_is_kept_and_grows() {
    let folder = folder();
    folder.write("pins.ron", "\u{feff}(uniform_blocks: {\"Paint\": 0})\r\n");
    folder.run("assign camera.v paint.f -o a --pins pins.ron", 0);
    folder.run("assign sky.v camera.f -o b --pins pins.ron", 0);
    assert_eq!(bindings(&folder, "b"), [("Camera".into(), 1), ("Sky".into(), 2)]);
    let complete = [b"// mine\n".to_vec(), folder.read("pins.ron")].concat();
    folder.write("pins.ron", &complete);
    folder.run("assign camera.v paint.f -o a --pins pins.ron", 0);
    assert_eq!(folder.read("pins.ron"), complete);
    folder.write("pins.ron", "(blocks: {})");
    folder.fails("assign camera.v paint.f -o a --pins pins.ron", 2, "pins.ron:1");
}

#[test]
fn a_group_shares_its_bindings() {
    let folder = folder();
    let manifest = r#"(pins: {"scene": "scene.ron"}, programs: [
        (name: "a", group: "scene", files: ["camera.v", "paint.f"]),
        (name: "b", group: "scene", files: ["sky.v", "camera.f"]),
        (name: "lost", group: "scene", files: ["absent.v"]),
        (name: "alone", files: ["sky.v", "camera.f"]),
    ])"#;
    folder.write("all.ron", manifest);
    let summary = folder.json("batch all.ron --assign out", 2);
    assert_eq!(
        (&summary["linked"], &summary["programs"][0]["moves"][0]["name"]),
        (&3.into(), &"Paint".into())
    );
    assert_eq!(bindings(&folder, "out/b"), [("Camera".into(), 0), ("Sky".into(), 2)]);
    assert_eq!(bindings(&folder, "out/alone"), [("Sky".into(), 0), ("Camera".into(), 1)]);
    assert!(String::from_utf8(folder.read("scene.ron")).unwrap().contains("\"Sky\": 2"));

    for (old, new, cause) in [
        ("\"alone\"", "\"../alone\"", "relative path"),
        ("\"alone\"", "\"a\"", "no other program's"),
        ("{\"scene\"", "{\"scenery\"", "no program has the group"),
    ] {
        folder.write("bad.ron", manifest.replace(old, new));
        folder.fails("batch bad.ron --assign other", 2, cause);
        assert!(!folder.path("other").exists());
    }
}
