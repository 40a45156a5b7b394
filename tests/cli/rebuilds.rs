//! What a batch finds and leaves when it runs again, and that its products agree with each other.

use crate::folder::Folder;
use crate::support;
use glspv::Stage;

fn manifest(folder: &Folder, programs: &str) {
    folder.write("all.ron", format!("(programs: [{programs}])"));
}

fn text(folder: &Folder, name: &str) -> String {
    String::from_utf8(folder.read(name)).unwrap()
}

#[test]
fn a_program_that_fails_keeps_nothing_of_an_earlier_run() {
    let (folder, all) =
        (Folder::new(), "batch all.ron --assign n --emit o --structs o --language c --reports o");
    let count = |name| folder.path(name).read_dir().unwrap().count();
    let module = folder.read("lit.frag.spv");
    manifest(&folder, r#"(name: "x", files: ["lit.vert.spv", "lit.frag.spv"])"#);
    folder.run(all, 0);
    folder.write("lit.frag.spv", "no module");
    folder.run(all, 1);
    assert_eq!([count("n/x"), count("o/x")], [0, 1]);
    folder.write("lit.frag.spv", module);
    folder.run(all, 0);
    std::fs::remove_file(folder.path("lit.frag.spv")).unwrap();
    folder.run(all, 2);
    assert_eq!([count("n/x"), count("o/x")], [0, 0]);
}

#[test]
fn a_program_that_fails_takes_no_other_file_with_it() {
    let folder = Folder::new();
    manifest(&folder, r#"(name: "x", files: ["lit.vert.spv", "lit.frag.spv"])"#);
    for option in ["--assign", "--convert", "--emit"] {
        folder.write("o/x/compute.spv", folder.read("primes.comp.spv"));
        let printed = folder.run(&format!("batch all.ron {option} o"), 2);
        assert!(printed.out.contains("glspv did not write this"), "{}", printed.out);
        assert_eq!(folder.read("o/x/compute.spv"), folder.read("primes.comp.spv"));
    }
    folder.run("batch all.ron --convert c", 0);
    folder.write("lit.frag.spv", "no module");
    folder.run("batch all.ron --convert c --bindings c/x/bindings.json", 1);
    assert!(folder.path("c/x/bindings.json").exists() && !folder.path("c/x/vertex.spv").exists());
}

#[test]
fn globs_find_each_program_and_each_file_once() {
    let folder = Folder::new();
    for file in
        ["p/blur.h.frag", "p/blur.v.frag", "d/a/frag", "d/a/vert", "d/b/fragment", "d/b/vertex"]
    {
        let source = if file.contains("frag") { "lit.frag.spv" } else { "lit.vert.spv" };
        folder.write(&format!("{file}.spv"), folder.read(source));
    }
    for file in ["c/a/vert", "c/a/frag", "c/a/comp", "c/b/comp"] {
        let stage = file.rsplit('/').next().unwrap();
        let program = if stage == "comp" { "primes" } else { "lit" };
        folder.write(&format!("{file}.spv"), folder.read(&format!("{program}.{stage}.spv")));
    }
    for (program, expected) in [
        (r#"(for_each: "p/*.spv", files: ["lit.vert.spv"])"#, &["blur.h", "blur.v"][..]),
        (r#"(for_each: "d/*")"#, &["a", "b"]),
        (r#"(for_each: "d/*/*.spv")"#, &["a", "b"]),
        (r#"(for_each: "c/*")"#, &["a", "a.comp", "b"]),
        (r#"(for_each: "c/*/*.spv")"#, &["a", "a.comp", "b"]),
        (r#"(name: "x", files: ["./lit.vert.spv", "lit.*.spv"])"#, &["x"]),
        (r#"(name: "x", files: ["d/a/**/*.spv"])"#, &["x"]),
    ] {
        manifest(&folder, program);
        let summary = folder.json("batch all.ron --emit d/a/out", 0);
        let names: Vec<_> = summary["programs"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| it["name"].as_str().unwrap())
            .collect();
        assert_eq!(names, expected);
    }
}

#[test]
fn an_assigned_variant_has_its_values_as_defaults() {
    let folder = Folder::new();
    let source =
        "layout(constant_id = 0) const int N = 1; layout(constant_id = 1) const bool ON = true;
        layout(binding = 0) buffer B { float x[N]; }; void main() { if (ON) x[0] = 1; }";
    folder.compile("n.spv", Stage::Compute, source);
    manifest(&folder, r#"(name: "n", files: ["n.spv"], spec: ["ON=false"], matrix: {"N": [7]})"#);
    let summary = folder.json("batch all.ron --assign o --structs o --language c", 0);
    let reflection = &folder.json("reflect o/n/N=7/compute.spv", 0)["reflection"];
    assert_eq!(reflection, &summary["programs"][0]["reflection"]);
    assert_eq!(reflection["specialization_constants"][1]["default"], "false");
    assert!(text(&folder, "o/n/N=7/structs.h").contains("float x[7];"));

    manifest(&folder, r#"(files: ["n.spv"], matrix: {"N": [1], 0: [2]})"#);
    assert!(folder.run("batch all.ron", 2).out.contains("constant `N` twice"));
    manifest(&folder, r#"(files: ["n.spv"], spec: {"N": 1})"#);
    folder.fails("batch all.ron", 2, r#"`spec: ["COUNT=4""#);
    manifest(&folder, r#"(files: ["n.spv"], matrix: (N: [1]))"#);
    folder.fails("batch all.ron", 2, r#"`matrix: {"COUNT""#);
}

#[test]
fn a_program_with_another_layout_is_rejected_without_names_and_pins_nothing() {
    let folder = Folder::new();
    for (name, members, own) in
        [("a", "vec4 a; mat4 b;", "Kept"), ("b", "float c; vec4 a;", "Lost")]
    {
        let source = format!(
            "layout(binding = 0) uniform U {{ {members} }}; layout(binding = 1) uniform {own} {{ vec4 v; }};
            void main() {{ gl_Position = a + v; }}"
        );
        folder.compile(&format!("{name}.spv"), Stage::Vertex, &source);
    }
    let programs =
        r#"(for_each: "a.spv", group: "g"), (for_each: "b.spv", group: "g", names: false)"#;
    folder.write("all.ron", format!(r#"(pins: {{"g": "pins.ron"}}, programs: [{programs}])"#));
    assert!(folder.run("batch all.ron --same-layouts", 1).out.contains("another layout in `a`"));
    folder.run("batch all.ron --same-layouts --assign o", 1);
    let pins = text(&folder, "pins.ron");
    assert!(pins.contains("Kept") && !pins.contains("Lost"), "{pins}");
}

#[test]
fn vulkan_modules_get_their_own_structs() {
    let folder = Folder::new();
    let source = "layout(push_constant) uniform P { vec4 tint; }; layout(location = 0) out vec4 o;
        layout(set = 1, binding = 0, input_attachment_index = 2) uniform subpassInput before;
        void main() { o = subpassLoad(before) * tint; }";
    folder.write("v.spv", support::glsl_with(Stage::Fragment, source, &["-V"]));
    manifest(&folder, r#"(for_each: "v.spv", target: "vulkan")"#);
    folder.run("batch all.ron --structs o --language c --reports o", 0);
    let header = folder.run("structs v.spv --language c", 0).out;
    assert_eq!(text(&folder, "o/v/structs.h"), header);
    assert!(header.contains("BEFORE_INPUT_ATTACHMENT_INDEX 2"), "{header}");
    let moved = source.replace("index = 2", "index = 3");
    folder.write("v.spv", support::glsl_with(Stage::Fragment, &moved, &["-V"]));
    folder.write("new.json", folder.run("reflect v.spv --format json", 0).out);
    assert!(folder.run("diff o/v/report.json new.json", 1).out.contains("input attachment 3"));

    let high = "layout(location = 20) in vec4 p; void main() { gl_Position = p; }";
    folder.write("high.spv", support::glsl_with(Stage::Vertex, high, &["-V"]));
    assert_eq!(folder.run("structs high.spv --language c", 0).errors, "");
}
