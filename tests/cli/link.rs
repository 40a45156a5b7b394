//! `glspv link` and `glspv target`: reports, options and wrong calls.

use crate::folder::{Folder, LIT};
use crate::support;
use glspv::{Stage, Target};
use serde_json::json;

#[test]
fn the_json_report_has_gl_s_properties() {
    let report = Folder::new().json(&format!("link {LIT}"), 0);
    assert_eq!((&report["link_status"], &report["info_log"]), (&json!(true), &json!("")));
    let resources = &report["resources"];
    assert_eq!(resources.as_object().unwrap().len(), 9);
    let block = json!({"name": "Scene", "buffer_binding": 0, "buffer_data_size": 160,
        "active_variables": [3, 4, 5, 6, 7, 8], "referenced_by": ["vertex", "fragment"]});
    assert_eq!(resources["uniform_block"], json!([block]));
    let model = json!({"name": "Scene.model", "type": "FLOAT_MAT4x3", "array_size": 1, "offset": 80,
        "block_index": 0, "array_stride": 0, "matrix_stride": 16, "is_row_major": true,
        "atomic_counter_buffer_index": -1, "location": -1, "referenced_by": ["vertex", "fragment"]});
    assert_eq!(resources["uniform"][5], model);
}

#[test]
fn the_ron_report_is_ron() {
    #[derive(serde::Deserialize)]
    struct Report {
        link_status: bool,
        stages: Vec<Stage>,
    }
    let folder = Folder::new();
    let read = |files, status| -> Report {
        glspv_linker::ron_file::parse(
            &folder.run(&format!("link {files} --format ron"), status).out,
        )
        .unwrap()
    };
    assert_eq!(read("lit.frag.spv lit.vert.spv", 0).stages, [Stage::Vertex, Stage::Fragment]);
    assert!(!read("lit.vert", 1).link_status);
}

#[test]
fn a_rejection_names_its_file_and_is_still_a_report() {
    let folder = Folder::new();
    folder.compile(
        "wide.spv",
        Stage::Fragment,
        "layout(location = 2) in vec4 uv; void main() { uv == uv; }",
    );
    folder.write("cut.spv", &folder.read("lit.frag.spv")[..400]);
    let rejections = [
        ("lit.vert.spv wide.spv", "interface-type", "wide.spv: fragment input `uv`"),
        ("lit.vert.spv cut.spv", "malformed", "cut.spv: "),
        ("lit.vert cut.spv", "not-spirv", "lit.vert: this is GLSL source"),
        ("lit.vert.spv --spec vertex:0=1", "unknown-constant", "lit.vert.spv: "),
        (
            "lit.vert.spv lit.vert.spv",
            "stage-combination",
            "the program has more than one vertex shader",
        ),
    ];
    for (arguments, code, message) in rejections {
        let log = format!("error[{code}]: {message}");
        folder.fails(&format!("link {arguments}"), 1, &log);
        let report = folder.json(&format!("link {arguments}"), 1);
        assert!(report["info_log"].as_str().unwrap().starts_with(&log), "{report}");
        assert_eq!(
            (&report["link_status"], &report["diagnostics"][0]["code"]),
            (&json!(false), &json!(code))
        );
        assert_eq!(report["resources"]["uniform"], json!([]));
    }
}

#[test]
fn options_reach_the_linker() {
    let folder = Folder::new();
    folder.compile(
        "points.spv",
        Stage::Geometry,
        "layout(points) in; layout(points, max_vertices = 1) out; void main() {}",
    );
    folder.fails("link points.spv", 1, "no vertex shader");
    folder.run("link points.spv --separable", 0);
    assert_eq!(
        folder.json(&format!("link {LIT} --no-names"), 0)["resources"]["uniform"][0]["name"],
        ""
    );

    folder.write("small.ron", "(limits: (max_uniform_block_size: 128))");
    folder.fails(&format!("link {LIT} --target small.ron"), 1, "MAX_UNIFORM_BLOCK_SIZE is 128");
    folder.compile(
        "high.spv",
        Stage::Vertex,
        "layout(location = 20) in vec4 p; void main() { gl_Position = p; }",
    );
    folder.run("link high.spv", 0);
    folder.fails("link high.spv --target gl46-min", 1, "MAX_VERTEX_ATTRIBS is 16");
}

#[test]
fn a_wrong_call_is_status_2() {
    let folder = Folder::new();
    folder.write("typo.ron", "(\n  limits: (\n    max_draw_bufers: 4))");
    let calls = [
        ("", "Usage"),
        ("link", "FILE"),
        ("link lit.vert.spv --format xml", "xml"),
        ("link lit.vert.spv absent.spv --format json", "absent.spv: "),
        ("link .", ".: "),
        ("link lit.vert.spv --entry pixel=main", "`pixel` is not a stage"),
        ("link lit.vert.spv --spec 1st=1", "numeric id"),
        ("link lit.vert.spv --target mobile", "neither a file nor a built-in target"),
        ("link lit.vert.spv --target typo.ron", "typo.ron:3:"),
        ("target typo.ron", "max_draw_bufers"),
    ];
    for (arguments, cause) in calls {
        folder.fails(arguments, 2, cause);
    }
}

#[test]
fn target_prints_a_file_that_reads_back() {
    let folder = Folder::new();
    for name in Target::BUILT_IN {
        assert_eq!(
            Target::from_ron(&folder.run(&format!("target {name}"), 0).out).ok(),
            Target::built_in(name)
        );
    }
    assert!(
        folder.run("target laptop.ron", 0).out.contains("max_vertex_shader_storage_blocks: 8,")
    );
}

#[test]
fn the_example_modules_have_the_interface_of_their_sources() {
    let folder = Folder::new();
    for (name, stage) in [("lit.vert", Stage::Vertex), ("lit.frag", Stage::Fragment)] {
        folder
            .write("fresh.spv", support::glsl(stage, str::from_utf8(&folder.read(name)).unwrap()));
        assert_eq!(folder.json("link fresh.spv", 0), folder.json(&format!("link {name}.spv"), 0));
    }
}

#[test]
fn only_points_are_emitted_to_a_later_stream() {
    let folder = Folder::new();
    let compile = |primitive: &str, emit: &str| {
        let source = format!(
            "layout(points) in; layout({primitive}, max_vertices = 2) out;
            layout(location = 0, stream = 1) out float side;
            void main() {{ side = 0.0; {emit}; }}"
        );
        folder.compile("streams.spv", Stage::Geometry, &source);
    };
    for (primitive, emit) in [("points", "EmitStreamVertex(1)"), ("line_strip", "EmitVertex()")] {
        compile(primitive, emit);
        folder.run("link streams.spv --separable", 0);
    }
    compile("line_strip", "EmitStreamVertex(1)");
    let report = folder.json("link streams.spv --separable", 1);
    assert_eq!(report["diagnostics"][0]["code"], "stage-mode");
}

#[test]
fn warnings_leave_the_status_0_unless_they_are_denied() {
    let folder = Folder::new();
    let source = "layout(location = 20) in vec4 p; void main() { gl_Position = p; }";
    folder.compile("high.spv", Stage::Vertex, source);
    let warning = "warning[not-portable]: high.spv: vertex input `p`";
    assert!(folder.run("link high.spv", 0).errors.starts_with(warning));
    folder.fails("link high.spv --deny-warnings --emit out", 1, warning);
    assert!(!folder.path("out").exists());
    folder.run(&format!("link {LIT} --deny-warnings"), 0);

    for (option, status, errors) in [("", 0, 0), ("--deny-warnings", 1, 1)] {
        let report = folder.json(&format!("link high.spv {option}"), status);
        assert_eq!(report["warnings"][0]["code"], "not-portable");
        assert_eq!(report["diagnostics"].as_array().unwrap().len(), errors);
    }
}

#[test]
fn the_warnings_of_convert_can_be_denied_too() {
    let folder = Folder::new();
    let source =
        "layout(constant_id = 0) const int N = 2; layout(binding = 0) uniform sampler2D s[N];
        void main() { gl_Position = texture(s[1], vec2(0)); }";
    folder.compile("sized.spv", Stage::Vertex, source);
    folder.fails("convert sized.spv -o out --deny-warnings", 1, "warning[fixed-length]");
    assert!(!folder.path("out").exists());
    folder.run("convert sized.spv -o out", 0);
}

#[test]
fn a_target_file_is_not_overwritten() {
    let folder = Folder::new();
    folder.write("out/vertex.spv", "()");
    folder.fails(
        &format!("link {LIT} --target out/vertex.spv --emit out"),
        2,
        "overwrite the input",
    );
}

#[test]
fn gl_modules_are_told_the_cause_and_not_to_convert() {
    let folder = Folder::new();
    for (vertex, fragment, cause) in [
        (
            "uniform Camera { mat4 a; };",
            "uniform Paint { vec4 b; };",
            "`--amb`, which numbers each stage",
        ),
        ("uniform mat4 a;", "uniform vec4 b;", "`--aml`, which numbers each stage"),
    ] {
        for (file, stage, declaration, name) in
            [("v", Stage::Vertex, vertex, "a"), ("f", Stage::Fragment, fragment, "b")]
        {
            let source = format!("{declaration} void main() {{ {name} == {name}; }}");
            folder.write(file, support::glsl_with(stage, &source, &["-G", "--aml", "--amb"]));
        }
        let log = folder.run("link v f", 1).errors;
        assert!(log.contains(cause) && !log.contains("convert"), "{log}");
    }
    let flags = ["-G", "--target-env", "spirv1.3"];
    folder.write("new", support::glsl_with(Stage::Fragment, "void main() {}", &flags));
    let log = folder.run("link new --target gl46-min", 1).errors;
    assert!(log.contains("error[version]") && !log.contains("glspv convert"), "{log}");
}
