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
