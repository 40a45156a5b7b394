//! `glspv pipeline`, and the varyings in the report of `glspv link`.

use crate::folder::{Folder, LIT};
use crate::support;
use glspv::Stage;
use serde_json::json;

/// A vertex stage `v.spv`, a geometry stage `g.spv` and a fragment stage `f.spv` that fit together.
fn folder() -> Folder {
    let folder = Folder::new();
    let vertex = "layout(location = 0) uniform vec3 up; layout(location = 1) out vec3 normal;
        layout(location = 1, component = 3) out float spare; void main() { normal = up; }";
    let geometry = "layout(points) in; layout(points, max_vertices = 1) out;
        layout(constant_id = 4) const int TAPS = 2; layout(location = 0) uniform float gain;
        layout(location = 1) in vec2 facing[]; layout(location = 0) out float taps[TAPS];
        void main() { taps[0] = facing[0].x * gain; }";
    let fragment = "layout(location = 0) in float weights[2]; void main() { weights == weights; }";
    folder.compile("v.spv", Stage::Vertex, vertex);
    folder.compile("g.spv", Stage::Geometry, geometry);
    folder.compile("f.spv", Stage::Fragment, fragment);
    folder
}

#[test]
fn programs_that_fit_are_shown_with_their_varyings() {
    let folder = folder();
    folder.fails("link v.spv g.spv f.spv", 1, "error[uniform-clash]");
    let golden = support::repository("tests/cli/golden/pipeline.txt");
    support::assert_golden(&golden, &folder.run("pipeline f.spv,g.spv v.spv", 0).out);

    let report = folder.json("pipeline v.spv g.spv,f.spv", 0);
    assert_eq!(report["validate_status"], true);
    assert_eq!(report["programs"], json!([["vertex"], ["geometry", "fragment"]]));
    let side = |name, ty| json!({"name": name, "type": ty, "array_size": 1});
    let outputs = json!([
        {"location": 1, "component": 0, "is_per_patch": false,
            "output": side("normal", "FLOAT_VEC3"), "input": side("facing", "FLOAT_VEC2")},
        {"location": 1, "component": 3, "is_per_patch": false,
            "output": side("spare", "FLOAT"), "input": null},
    ]);
    assert_eq!(
        report["varyings"][0],
        json!({"from": "vertex", "to": "geometry", "outputs": outputs})
    );
}

#[test]
fn a_link_reports_the_varyings_that_a_pipeline_does() {
    let folder = Folder::new();
    for (options, has_name) in [("", true), ("--no-names", false)] {
        let varyings =
            |command| folder.json(&format!("{command} {LIT} {options}"), 0)["varyings"].take();
        let linked = varyings("link");
        assert_eq!(linked[0]["outputs"][0]["input"]["name"] != "", has_name);
        assert_eq!(linked, varyings("pipeline"));
    }
    assert_eq!(folder.json("link lit.vert", 1)["varyings"], json!([]));
}

#[test]
fn a_rejection_names_its_file_and_is_still_a_report() {
    let folder = folder();
    for (arguments, code, message) in [
        ("v.spv f.spv", "interface-missing", "f.spv: fragment input `weights` is read"),
        ("v.spv g.spv f.spv --spec 4=3", "interface-type", "f.spv: fragment input `weights`"),
        ("v.spv,g.spv f.spv", "uniform-clash", "g.spv: "),
        ("v.spv lit.vert.spv", "stage-combination", "lit.vert.spv: two programs have a vertex"),
        ("v.spv v.spv", "stage-combination", "v.spv: two programs have a vertex"),
        ("v.spv g.spv --spec 9=1", "unknown-constant", "no module has"),
        ("v.spv lit.frag", "not-spirv", "lit.frag: "),
    ] {
        folder.fails(&format!("pipeline {arguments}"), 1, &format!("error[{code}]: {message}"));
        let report = folder.json(&format!("pipeline {arguments}"), 1);
        assert_eq!(report["validate_status"], false);
        assert_eq!(report["diagnostics"][0]["code"], code);
    }
}

#[test]
fn the_target_and_denied_warnings_decide_too() {
    let folder = Folder::new();
    for (name, stage, ty) in [("v.spv", Stage::Vertex, "2D"), ("f.spv", Stage::Fragment, "Cube")] {
        let source =
            "layout(binding = 0) uniform samplerT map; void main() { textureSize(map, 0); }";
        folder.compile(name, stage, &source.replace('T', ty));
    }
    assert!(
        folder.run("pipeline v.spv f.spv", 0).errors.starts_with("warning[shared-unit]: f.spv")
    );
    assert_eq!(folder.json("pipeline v.spv f.spv", 0)["warnings"][0]["code"], "shared-unit");
    folder.fails("pipeline v.spv f.spv --deny-warnings", 1, "error[denied-warning]");
    folder.write("tiny.ron", "(base: \"desktop\", limits: (max_combined_texture_image_units: 1))");
    folder.fails("pipeline v.spv f.spv --target tiny.ron", 1, "the pipeline needs 2 samplers");
}

#[test]
fn arguments_are_lists_of_files() {
    let folder = folder();
    folder.write("a,b.spv", folder.read("v.spv"));
    folder.run("pipeline a,b.spv g.spv", 0);
    folder.fails("pipeline v.spv g.spv, f.spv", 2, "g.spv,: a program is FILE[,FILE...]");
    folder.fails("pipeline v.spv g.spv,absent.spv", 2, "absent.spv: ");

    folder.write("all.spv", support::assembly(include_str!("../link/entry_points.spvasm")));
    folder.fails("pipeline all.spv", 2, "pick one with --entry");
    folder.run("pipeline all.spv --entry fragment=shadow", 0);
    folder.fails("pipeline all.spv all.spv --entry fragment=shadow", 2, "all.spv: gives no stage");
}
