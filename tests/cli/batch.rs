//! `glspv batch` and its manifests.

use crate::folder::{Folder, finish};
use crate::support;
use glspv::Stage;
use serde_json::json;
use std::io::Write;

#[test]
fn the_example_manifest_links() {
    let printed = Folder::new().run("batch programs.ron", 0);
    assert_eq!((&*printed.out, &*printed.errors), ("4 of 4 programs linked\n", ""));
}

#[test]
fn the_status_is_the_worst_and_every_program_is_tried() {
    let folder = Folder::new();
    let manifest = |more| {
        format!(
            r#"(programs: [(name: "source", files: ["lit.vert"]), {more} (files: ["lit.vert.spv"])])"#
        )
    };
    folder.write("bad.ron", manifest(""));
    let out = folder.run("batch bad.ron", 1).out;
    assert!(out.starts_with("source\n  error[not-spirv]: lit.vert: "), "{out}");
    assert!(out.ends_with("\n1 of 2 programs linked, 1 rejected\n"), "{out}");
    assert!(folder.run("batch bad.ron --format ron", 1).out.contains("rejected: 1,"));

    folder.write("worse.ron", manifest(r#"(files: ["lit.vert.spv", "absent.spv"]),"#));
    let summary = folder.json("batch worse.ron", 2);
    assert_eq!(["linked", "rejected", "not_tried"].map(|count| &summary[count]), [1; 3]);
    assert_eq!(summary["programs"][0]["diagnostics"][0]["code"], "not-spirv");
    assert_eq!(summary["programs"][1]["name"], "lit.vert.spv + absent.spv");
    let reflection = folder.json("link lit.vert.spv", 0)["reflection"].take();
    assert_eq!(reflection["blocks"][0]["name"], "Scene");
    assert_eq!(
        summary["programs"][2],
        json!({"name": "lit.vert.spv", "link_status": true, "info_log": "", "diagnostics": [], "warnings": [], "reflection": reflection})
    );
}

#[test]
fn a_program_s_options_beat_the_command_line_s_which_beat_the_manifest_s() {
    let folder = Folder::new();
    folder.write("all.spv", support::assembly(include_str!("../link/entry_points.spvasm")));
    folder.write("tiny.ron", "(limits: (max_uniform_locations: 3))");
    let manifest = r#"(target: "tiny.ron", programs: [
        (files: ["all.spv"], entry: ["fragment=draw"]),
        (files: ["all.spv"], entry: ["fragment=shadow"]),
        (files: ["all.spv"], entry: ["fragment=shadow"], target: "tiny.ron"),
        (files: ["lit.frag.spv"], spec: ["7=1"]),
    ])"#;
    folder.write("options.ron", manifest);
    for (option, expected) in
        [("", [true, false, false, false]), ("--target desktop", [true, true, false, false])]
    {
        let summary = folder.json(&format!("batch options.ron {option}"), 1);
        assert_eq!([0, 1, 2, 3].map(|at| &summary["programs"][at]["link_status"]), expected);
    }
}

#[test]
fn paths_are_relative_to_the_manifest_as_an_editor_saved_it() {
    let folder = Folder::new();
    folder.write("Büro/my shaders/glänzend.spv", folder.read("lit.frag.spv"));
    let manifest = "\u{feff}// Alle\r\n(programs: [\r\n\t(files: [\"my shaders/glänzend.spv\", \"../lit.vert.spv\"], target: \"../laptop.ron\"),\r\n])\r\n";
    folder.write("Büro/all.ron", manifest);
    assert_eq!(folder.json("batch Büro/all.ron", 0)["linked"], 1);
}

#[test]
fn a_mistake_is_reported_with_its_line() {
    let folder = Folder::new();
    let mistakes: [(&[u8], _); 6] = [
        (br#"(file: ["a"])"#, "`file`"),
        (br#"(name: "a")"#, "`files`"),
        (b"(files: [])", "cannot be empty"),
        (br#"(files: ["a"], spec: ["N"])"#, "[STAGE:]ID=VALUE"),
        (br#"(files: ["a"], entry: ["pixel=main"])"#, "`pixel` is not a stage"),
        (b"(files: [\"gl\xe4nzend\"])", "not UTF-8"),
    ];
    for (line, cause) in mistakes {
        folder.write("wrong.ron", [b"(\n  programs: [\n", line, b",\n  ],\n)\n"].concat());
        folder.fails("batch wrong.ron", 2, "wrong.ron:3:");
        folder.fails("batch wrong.ron", 2, cause);
    }
    folder.write("empty.ron", "\n");
    folder.fails("batch empty.ron", 2, "the file is empty");
    folder.fails("batch absent.ron", 2, "absent.ron: ");
}

#[test]
fn a_missing_file_is_reported_with_its_line() {
    let folder = Folder::new();
    let files = "(programs: [\n(files: [\n\"lit.vert.spv\",\n// Next:\n\"absent.spv\"\n])])";
    folder.write("files.ron", format!("\u{feff}{files}"));
    let out = folder.run("batch files.ron", 2).out;
    assert!(out.contains("error: files.ron:5: absent.spv: "), "{out}");

    folder.write("value.ron", "(programs: [\n(files: [\"lit.frag.spv\"], spec: [\"0=x\"])])");
    assert!(folder.run("batch value.ron", 2).out.contains("value.ron:2: lit.frag.spv: constant 0"));
    folder.write("target.ron", "(programs: [(files: [\"lit.vert.spv\"],\ntarget: \"phone\")])");
    folder.fails("batch target.ron", 2, "target.ron:2: phone: neither a file");
    folder.write("number.ron", "(programs: [(files: [\n7])])");
    folder.fails("batch number.ron", 2, "number.ron:2:");
}

#[test]
fn settings_hold_wherever_they_stand_and_programs_keep_their_order() {
    let folder = Folder::new();
    folder.write("tiny.ron", "(limits: (max_vertex_attribs: 1))");
    let list: String =
        (0..200).map(|at| format!(r#"(name: "{at}", files: ["lit.vert.spv"]),"#)).collect();
    let (programs, target) = (format!("programs: [{list}]"), r#"target: "tiny.ron""#);
    folder.write("before.ron", format!("({target}, {programs})"));
    folder.write("after.ron", format!("({programs}, {target})"));
    let summary = folder.json("batch before.ron", 1);
    assert_eq!(summary["rejected"], 200);
    assert!((0..200).all(|at| summary["programs"][at]["name"] == json!(at.to_string())));
    assert_eq!(folder.json("batch after.ron", 1), summary);

    for (text, cause) in [
        (format!("({programs}, target: \"phone\")"), "phone: neither a file"),
        (format!("({programs}, {programs})"), "`programs`"),
        (format!("({programs}, seperable: true)"), "`seperable`"),
        (format!("({target})"), "`programs`"),
        ("(programs: [])".to_owned(), "cannot be empty"),
    ] {
        folder.write("wrong.ron", text);
        folder.fails("batch wrong.ron", 2, cause);
    }
}

#[test]
fn a_module_can_come_from_a_pipe() {
    let folder = Folder::new();
    let more = r#"(files: ["lit.vert.spv"]),"#.repeat(500);
    folder.write(
        "late.ron",
        format!(r#"(programs: [(files: ["/dev/stdin"]), {more}], separable: true)"#),
    );
    let (reader, mut writer) = std::io::pipe().unwrap();
    writer.write_all(&folder.read("lit.vert.spv")).unwrap();
    drop(writer);
    let printed = finish(folder.command("batch late.ron").stdin(reader), 0);
    assert_eq!(printed.out, "501 of 501 programs linked\n");
}

#[test]
fn warnings_are_shown_in_every_format_and_can_be_denied() {
    let folder = Folder::new();
    let high = "layout(location = 20) in vec4 p; void main() { gl_Position = p; }";
    folder.compile("high.spv", Stage::Vertex, high);
    folder.write(
        "all.ron",
        r#"(programs: [(name: "high", files: ["high.spv"]), (files: ["lit.vert.spv"])])"#,
    );
    let out = folder.run("batch all.ron", 0).out;
    assert!(out.starts_with("high\n  warning[not-portable]: high.spv: "), "{out}");
    assert!(out.ends_with("\n2 of 2 programs linked, 1 with warnings\n"), "{out}");
    assert!(folder.run("batch all.ron --format ron", 0).out.contains("not-portable"));
    for (option, status) in [("", 0), ("--deny-warnings", 1)] {
        let summary = folder.json(&format!("batch all.ron {option}"), status);
        let (high, plain) = (&summary["programs"][0], &summary["programs"][1]);
        assert_eq!(summary["rejected"], status);
        assert_eq!(high["warnings"][0]["code"], "not-portable");
        assert_eq!(high["diagnostics"].as_array().unwrap().len(), status as usize);
        assert_eq!([&plain["link_status"], &plain["warnings"]], [&json!(true), &json!([])]);
    }
}
