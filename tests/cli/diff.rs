//! `glspv diff`.

use crate::folder::Folder;
use glspv::Stage;

/// A folder with `NAME.spv`, `NAME.json` and `NAME.ron` for three versions of one shader.
fn versions() -> Folder {
    let folder = Folder::new();
    let all = [
        ("old", "vec4 a; float b[2];"),
        ("longer", "vec4 a; float b[2]; int c;"),
        ("moved", "float b[2]; vec4 a;"),
    ];
    for (name, members) in all {
        let source = format!(
            "layout(binding = 0) uniform U {{ {members} }} u; void main() {{ gl_Position = u.a; }}"
        );
        folder.compile(&format!("{name}.spv"), Stage::Vertex, &source);
        for format in ["json", "ron"] {
            let report = folder.run(&format!("link {name}.spv --format {format}"), 0).out;
            folder.write(&format!("{name}.{format}"), report);
        }
    }
    folder
}

#[test]
fn only_a_change_that_breaks_host_code_fails() {
    let folder = versions();
    assert_eq!(folder.run("diff old.json old.ron", 0).out, "no changes\n");
    assert!(
        folder
            .run("diff old.ron longer.json", 0)
            .out
            .starts_with("adds: member `c` of uniform block `U`")
    );
    assert_eq!(folder.run("diff old.ron longer.json --quiet", 0).out, "");
    folder.run("diff old.ron longer.json --strict", 1);
    assert!(
        folder
            .run("diff longer.json old.json", 1)
            .out
            .contains("`c` of uniform block `U` vanished")
    );
    let report = folder.json("diff old.json moved.ron", 1);
    assert_eq!(
        (&report["compatible"], &report["changes"][0]["kind"]),
        (&false.into(), &"moved".into())
    );

    // As a release without typed reflection stored it.
    let mut stored = folder.json("link old.spv", 0);
    stored.as_object_mut().unwrap().remove("reflection");
    folder.write("stored.json", format!("\u{feff}{stored}"));
    assert_eq!(folder.run("diff stored.json old.ron", 0).out, "no changes\n");
    folder.run("diff stored.json longer.ron", 0);
    assert!(
        folder
            .run("diff stored.json moved.json", 1)
            .out
            .contains("moved from offset 0 to offset 32")
    );

    folder.write("failed.json", folder.run("link lit.vert --format json", 1).out);
    assert!(folder.run("diff old.json failed.json", 1).out.contains("does not link"));
    folder.write("empty.json", "{}");
    folder.fails("diff empty.json old.json", 2, "empty.json: not a report");
    folder.fails("diff old.json programs.ron", 2, "programs.ron: not a report");
    let pipeline = folder.run("pipeline lit.vert.spv lit.frag.spv --format json", 0).out;
    folder.write("pipeline.json", pipeline);
    folder.fails("diff old.json pipeline.json", 2, "expected a report of link");
    folder.fails("diff old.json lit.vert", 2, "lit.vert:1:");
    folder.write(
        "future.json",
        String::from_utf8(folder.read("old.json"))
            .unwrap()
            .replace("\"version\": 1", "\"version\": 2"),
    );
    folder.fails("diff old.json future.json", 2, "newer glspv");
}

#[test]
fn batches_are_compared_program_by_program() {
    let folder = versions();
    let report = |file: &str, programs: &[(&str, &str)]| {
        let entry = |(name, module): &(&str, &str)| {
            format!(r#"(name: "{name}", files: ["{module}.spv"]),"#)
        };
        folder.write(
            "all.ron",
            format!("(programs: [{}])", programs.iter().map(entry).collect::<String>()),
        );
        folder.write(file, folder.run(&format!("batch all.ron --format {}", &file[2..]), 0).out);
    };
    report("a.json", &[("sky", "old"), ("sea", "old")]);
    report("b.ron", &[("new", "moved"), ("sea", "longer"), ("sky", "old")]);
    report("c.json", &[("sea", "moved")]);
    assert!(folder.run("diff a.json b.ron", 0).out.contains("new\n  note: the program was added"));
    let out = folder.run("diff a.json c.json", 1).out;
    assert!(
        out.starts_with("sky\n  breaks: the program vanished\nsea\n  breaks: member `a`"),
        "{out}"
    );
    folder.fails("diff a.json old.json", 2, "one report is of a batch");
}

/// Writes `NAME.json` and `NAME.ron` for a shader, and `NAME.flat` as a release did.
fn store(folder: &Folder, name: &str, stage: Stage, source: &str) {
    folder.compile("it.spv", stage, source);
    folder.write(&format!("{name}.ron"), folder.run("link it.spv --format ron", 0).out);
    let mut report = folder.json("link it.spv", 0);
    folder.write(&format!("{name}.json"), report.to_string());
    report.as_object_mut().unwrap().remove("reflection");
    folder.write(&format!("{name}.flat"), report.to_string());
}

#[test]
fn numbers_and_generated_names_are_guarded_and_use_is_not() {
    let source = "struct Light { float r; float g; }; struct S { vec4 a; vec4 b[2]; };
        layout(binding = 4, std430) buffer Lights { Light l[]; } all; /*block*/
        layout(binding = 0) uniform B { vec4 v; } b[2][2];
        layout(location = 0) uniform S s; layout(location = 8) uniform vec4 u[3][2];
        layout(location = 0) in vec4 p; layout(binding = 1) uniform sampler2D t;
        void main() { gl_Position = s.a + p + b[1][0].v + u[1][0] + texture(t, vec2(all.l[1].r)); }";
    let sun = "layout(binding = 9, std140) uniform Sun { Light sun; };";
    let folder = Folder::new();
    store(&folder, "old", Stage::Vertex, source);
    for (from, to, status, expected) in [
        ("b[2][2]", "b[2][3]", 1, "breaks: uniform block `B` changed size"),
        ("u[3][2]", "u[3][3]", 1, "breaks: uniform `u` changed size"),
        ("u[3][2]", "u[4][2]", 0, "adds: uniform `u` changed size"),
        ("/*block*/", sun, 1, "struct `Light` was renamed to `Light_Lights`"),
        ("Light ", "Lamp ", 1, "struct `Light` was renamed to `Lamp`"),
        ("all", "each", 1, "the instance of storage block `Lights` was renamed"),
        ("s.a + p + b[1][0].v +", "", 0, "no changes"),
    ] {
        store(&folder, "new", Stage::Vertex, &source.replace(from, to));
        let out = folder.run("diff old.json new.json", status).out;
        assert!(out.contains(expected), "{to}: {out}");
    }
    assert_eq!(folder.run("diff new.json old.json", 0).out, "no changes\n");
    assert_eq!(folder.run("diff old.flat new.ron", 0).out, "no changes\n");
    assert!(folder.run("diff old.flat new.flat", 1).out.contains("or is no longer used"));
    let header = folder.run("structs it.spv --language c", 0).out;
    assert!(header.contains("T_BINDING 1") && !header.contains(" T_LOCATION"), "{header}");
    store(
        &folder,
        "new",
        Stage::Vertex,
        &source.replace("layout(location = 0) in", "const").replace(" p;", " p = vec4(0);"),
    );
    assert!(folder.run("diff old.flat new.json", 1).out.contains("input `p` vanished\n"));
}

#[test]
fn older_and_other_reports_are_compared_or_explained() {
    let folder = Folder::new();
    store(&folder, "old", Stage::Compute, "layout(local_size_x = 8) in; void main() {}");
    store(&folder, "new", Stage::Compute, "layout(local_size_x = 64) in; void main() {}");
    for new in ["new.flat", "new.ron"] {
        let out = folder.run(&format!("diff old.flat {new}"), 1).out;
        assert!(out.contains("from 8 x 1 x 1 to 64 x 1 x 1"), "{out}");
    }
    folder.write("typed.json", folder.run("reflect it.spv --format json", 0).out);
    folder.fails("diff old.flat typed.json", 2, "typed.json: has no `resources`");
    folder.write("text", folder.run("link it.spv", 0).out);
    folder.fails("diff text new.json", 2, "--format json");
    folder.write("all.ron", r#"(programs: [(files: ["it.spv"]), (files: ["lit.vert"])])"#);
    folder.write("all.json", folder.run("batch all.ron --format json", 1).out);
    assert_eq!(folder.run("diff all.json all.json", 0).out, "no changes\n");
}
