//! What a build asks of the command: products of a batch, globs, matrices, pipes and quiet.

use crate::folder::{Folder, LIT, finish};
use crate::support;
use glspv::Stage;
use serde_json::Value;

fn names(summary: &Value) -> Vec<&str> {
    summary["programs"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()).collect()
}

fn stored(folder: &Folder, name: &str) -> Value {
    serde_json::from_slice(&folder.read(name)).unwrap()
}

#[test]
fn a_batch_writes_what_the_single_commands_do() {
    let folder = Folder::new();
    folder.write("all.ron", r#"(programs: [(name: "lit", files: ["lit.*.spv"], prefix: "Lit"), (name: "bad", files: ["lit.vert"])])"#);
    folder
        .run("batch all.ron --emit out --optimize --structs out --language rust --reports out", 1);
    assert_eq!(
        stored(&folder, "out/lit/report.json"),
        folder.json(&format!("link {LIT} --emit one --optimize"), 0)
    );
    assert_eq!(folder.read("out/lit/fragment.spv"), folder.read("one/fragment.spv"));
    let structs = folder.run(&format!("structs {LIT} --language rust --prefix Lit"), 0).out;
    assert_eq!(folder.read("out/lit/structs.rs"), structs.as_bytes());
    assert_eq!(stored(&folder, "out/bad/report.json")["link_status"], false);
    assert_eq!(folder.path("out/bad").read_dir().unwrap().count(), 1);

    folder.run("batch all.ron --assign numbered --emit vk --vulkan --reports vk --format ron", 1);
    for file in ["numbered/lit/vertex.spv", "vk/lit/layout.json", "vk/lit/report.ron"] {
        assert!(folder.path(file).is_file(), "{file}");
    }
    folder.fails("batch all.ron --assign same --emit ./same", 2, "different folders");
    folder.fails("batch all.ron --structs out", 2, "--language");
    folder.fails("batch all.ron --language c", 2, "--structs");
    folder.fails("batch all.ron --flip-y", 2, "--convert");
    folder.write("up.ron", r#"(programs: [(name: "../up", files: ["lit.vert.spv"])])"#);
    folder.fails("batch up.ron --reports out", 2, "--reports needs a `name`");
}

#[test]
fn converted_programs_have_gl_s_bindings_and_their_own_members() {
    let folder = Folder::new();
    let source = "layout(push_constant) uniform Push { float weights[3]; };
        layout(set = 2, binding = 9) buffer Out { float result; }; void main() { float one = 1; result = weights[2] * one; }";
    folder.write("blur.spv", support::glsl_with(Stage::Compute, source, &["-V"]));
    folder.write("all.ron", r#"(programs: [(for_each: "blur.spv")])"#);
    folder.run("batch all.ron --convert gl --structs gl --language c", 0);
    folder.fails("batch all.ron --optimize", 2, "--emit");
    folder.run("batch all.ron --convert small --optimize", 0);
    folder.run("convert blur.spv -o alone --optimize", 0);
    assert_eq!(folder.read("small/blur/compute.spv"), folder.read("alone/compute.spv"));
    assert!(folder.read("small/blur/compute.spv") != folder.read("gl/blur/compute.spv"));
    let bindings = folder.json("convert blur.spv -o one", 0);
    assert_eq!(stored(&folder, "gl/blur/bindings.json"), bindings);
    assert_eq!(bindings["flat_blocks"][0]["name"], "Push");
    let header = String::from_utf8(folder.read("gl/blur/structs.h")).unwrap();
    let binding = format!("OUT_BINDING {}\n", bindings["storage_blocks"][0]["gl_binding"]);
    assert!(header.contains(&binding) && header.contains("float weights[3];"), "{header}");
}

#[test]
fn globs_and_matrices_stand_for_many_programs() {
    let folder = Folder::new();
    for file in ["a.frag.spv", "a.vert.spv", "deep/b.frag.spv", "deep/b.vert.spv"] {
        let source = if file.contains("frag") { "lit.frag.spv" } else { "lit.vert.spv" };
        folder.write(&format!("[v2]/shaders/{file}"), folder.read(source));
    }
    let run = |programs: &str, status| {
        folder.write("[v2]/all.ron", format!("(programs: [\n{programs}])"));
        folder.run("batch [v2]/all.ron --format json", status)
    };
    let programs = r#"(for_each: "./shaders/**/*.spv"),
        (name: "post", for_each: "shaders/*.frag.spv", files: ["../lit.vert.spv"], matrix: {"fragment:SPECULAR": [true, "false"]})"#;
    let summary: Value = serde_json::from_str(&run(programs, 0).out).unwrap();
    assert_eq!(
        names(&summary),
        ["a", "deep/b", "post/a/fragment.SPECULAR=true", "post/a/fragment.SPECULAR=false"]
    );
    for (at, value) in [(1, "true"), (3, "false")] {
        let reflection = &summary["programs"][at]["reflection"];
        assert_eq!(reflection["specialization_constants"][0]["value"], value);
        assert_eq!(reflection["blocks"][0]["referenced_by"].as_array().unwrap().len(), 2);
    }
    let huge: String = (0..70).map(|id| format!("{id}: [0, 1],")).collect();
    for (program, cause) in [
        (r#"(files: ["*.comp.spv"])"#, "no file matches"),
        (r#"(for_each: "***")"#, "is not a glob"),
        (r#"(files: ["a"], matrix: {"N": []})"#, "cannot be empty"),
        (r#"(files: ["a"], matrix: {"N": [1], "N": [2]})"#, "`N` twice"),
        (&format!(r#"(files: ["a"], matrix: {{{huge}}})"#), "programs of a manifest"),
    ] {
        let errors = run(program, 2).errors;
        assert!(errors.contains("all.ron:2:") && errors.contains(cause), "{errors}");
    }
}

#[test]
fn a_matrix_gives_every_combination() {
    let folder = Folder::new();
    let source =
        "layout(constant_id = 0) const int N = 1; layout(constant_id = 7) const float GAIN = 1;
        layout(binding = 0) buffer B { float x[N]; }; void main() { x[0] = GAIN; }";
    folder.compile("n.spv", Stage::Compute, source);
    folder.write(
        "all.ron",
        r#"(programs: [(name: "n", files: ["n.spv"], matrix: {"N": [2, 8], 7: [-0.5, 1e3]})])"#,
    );
    let summary = folder.json("batch all.ron", 0);
    assert_eq!(names(&summary), ["n/N=2,7=-0.5", "n/N=2,7=1e3", "n/N=8,7=-0.5", "n/N=8,7=1e3"]);
    let third = &summary["programs"][2]["reflection"];
    assert_eq!(
        (&third["blocks"][0]["size"], &third["specialization_constants"][1]["value"]),
        (&32.into(), &"-0.5".into())
    );
    folder.fails("link n.spv --spec M=1", 1, "no module has a specialization constant called `M`");
    folder.fails("link n.spv --spec N=0.5", 2, "constant `N` has type int");
}

#[test]
fn a_group_can_be_held_to_one_layout() {
    let folder = Folder::new();
    for (name, members) in
        [("head", "vec4 a;"), ("whole", "vec4 a; mat4 b;"), ("other", "float c; vec4 a;")]
    {
        let source = format!(
            "layout(binding = 0) uniform U {{ {members} }}; void main() {{ gl_Position = a; }}"
        );
        folder.compile(&format!("u/{name}.spv"), Stage::Vertex, &source);
    }
    folder.write("all.ron", r#"(programs: [(for_each: "u/*.spv", group: "world")])"#);
    folder.run("batch all.ron", 0);
    let out = folder.run("batch all.ron --same-layouts --emit out", 1).out;
    assert!(
        out.starts_with(
            "other\n  error[block-mismatch]: uniform block `U` has another layout in `whole`"
        ),
        "{out}"
    );
    assert!(
        out.ends_with("2 of 3 programs linked, 1 rejected\n") && !folder.path("out/other").exists()
    );
    folder.write(
        "apart.ron",
        r#"(programs: [(for_each: "u/[hw]*.spv", group: "world"), (files: ["u/other.spv"])])"#,
    );
    folder.run("batch apart.ron --same-layouts", 0);
}

#[test]
fn a_dash_is_standard_input() {
    let folder = Folder::new();
    folder.write("lit.json", folder.run(&format!("link {LIT} --format json"), 0).out);
    let run = |arguments: &str, file: &str, status| {
        finish(
            folder.command(arguments).stdin(std::fs::File::open(folder.path(file)).unwrap()),
            status,
        )
    };
    assert_eq!(
        run("link lit.vert.spv - --format json", "lit.frag.spv", 0).out.as_bytes(),
        folder.read("lit.json")
    );
    assert!(run("structs - --language c", "lit.frag.spv", 0).out.contains("} Scene;"));
    assert_eq!(run("diff lit.json -", "lit.json", 0).out, "no changes\n");
    assert_eq!(run("batch -", "programs.ron", 0).out, "4 of 4 programs linked\n");
    assert!(run("link - -", "lit.frag.spv", 2).errors.contains("only once"));
}

#[test]
fn quiet_prints_only_problems() {
    let folder = Folder::new();
    for arguments in [
        "link lit.vert.spv",
        "link lit.vert.spv --format json",
        "batch programs.ron",
        "pipeline lit.vert.spv lit.frag.spv",
        "assign lit.vert.spv -o out",
    ] {
        let printed = folder.run(&format!("{arguments} --quiet"), 0);
        assert_eq!(printed.out + &printed.errors, "", "{arguments}");
    }
    folder.compile(
        "high.spv",
        Stage::Vertex,
        "layout(location = 20) in vec4 p; void main() { gl_Position = p; }",
    );
    folder.fails("link high.spv --quiet --format json", 0, "warning[not-portable]");
    folder.fails("link lit.vert -q", 1, "error[not-spirv]");
    assert_eq!(folder.json("link lit.vert --quiet", 1)["link_status"], false);
    folder.write("all.ron", r#"(programs: [(files: ["high.spv"])])"#);
    assert!(folder.run("batch all.ron --quiet", 0).out.contains("not-portable"));
}
