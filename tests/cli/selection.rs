//! `--entry` and `--spec`.

use crate::folder::Folder;
use crate::support;
use glspv::Stage;
use serde_json::Value;

fn of_uniforms(report: &Value, property: &str) -> Vec<u64> {
    let uniforms = report["resources"]["uniform"].as_array().unwrap();
    uniforms.iter().map(|uniform| uniform[property].as_u64().unwrap()).collect()
}

#[test]
fn a_module_with_several_entry_points_is_named_once_or_twice() {
    let folder = Folder::new();
    folder.write("all.spv", support::assembly(include_str!("../link/entry_points.spvasm")));
    for files in ["all.spv", "all.spv all.spv"] {
        let locations =
            |options| of_uniforms(&folder.json(&format!("link {files} {options}"), 0), "location");
        assert_eq!(locations("--entry fragment=shadow"), [1, 3]);
        assert_eq!(locations("--entry vertex=draw --entry fragment=draw"), [1, 2]);
        folder.fails(
            &format!("link {files}"),
            2,
            "all.spv: has 2 fragment entry points (`draw`, `shadow`)",
        );
    }
    folder.fails(
        "link all.spv --entry fragment=draw --entry vertex=shadow",
        1,
        "error[entry-stage]",
    );
    folder.fails("link all.spv --entry fragment=main", 1, "error[entry-point]");
    folder.fails("link lit.vert.spv --entry geometry=wide", 1, "no geometry entry point `wide`");
}

/// Two stages. Each array's length shows the value of one constant.
fn specializable() -> Folder {
    let folder = Folder::new();
    let vertex = "layout(constant_id = 0) const int SHIFT = 0; layout(constant_id = 1) const bool WIDE = false;
        layout(constant_id = 2) const uint COUNT = 1;
        layout(location = 0) uniform float a[SHIFT + 5]; layout(location = 40) uniform float b[WIDE ? 2 : 1];
        layout(location = 50) uniform float c[COUNT];
        void main() { gl_Position = vec4(a[0], b[0], c[0], 1); }";
    let fragment = "layout(constant_id = 2) const uint COUNT = 1; layout(constant_id = 3) const float GAIN = 1.0;
        layout(location = 70) uniform float d[COUNT]; layout(location = 0) out float level;
        void main() { level = d[0] * GAIN; }";
    folder.compile("v.spv", Stage::Vertex, vertex);
    folder.compile("f.spv", Stage::Fragment, fragment);
    folder
}

#[test]
fn constants_are_set_in_every_stage_that_has_them_or_in_one() {
    let folder = specializable();
    let lengths = |options| {
        of_uniforms(&folder.json(&format!("link v.spv f.spv {options}"), 0), "array_size")
    };
    assert_eq!(lengths(""), [5, 1, 1, 1]);
    assert_eq!(lengths("--spec 0=-2 --spec 1=true --spec 2=0x10 --spec 3=0.5"), [3, 2, 16, 16]);
    assert_eq!(lengths("--spec 0=0xffffffff --spec 2=3 --spec fragment:2=7"), [4, 1, 3, 7]);
    folder.fails(
        "link v.spv f.spv --spec 9=1",
        1,
        "no module has a specialization constant with id 9",
    );
    folder.fails("link v.spv f.spv --spec compute:2=1", 1, "no compute stage");
    folder.fails("link v.spv f.spv --spec 0=-5", 1, "error[invalid-size]: v.spv");
}

#[test]
fn a_value_fits_the_type_of_its_constant() {
    let folder = specializable();
    let misfits = [
        ("0=0.5", "int"),
        ("0=2147483648", "int"),
        ("1=2", "bool"),
        ("2=-1", "uint"),
        ("2=0x100000000", "uint"),
        ("3=1e60", "float"),
        ("3=true", "float"),
    ];
    for (value, ty) in misfits {
        folder.fails(
            &format!("link v.spv f.spv --spec {value}"),
            2,
            &format!("has type {ty}, which cannot hold"),
        );
    }
}

#[test]
fn an_entry_point_picks_its_kind_of_pipeline() {
    let folder = Folder::new();
    let module = r#"OpCapability Shader OpMemoryModel Logical GLSL450
        OpEntryPoint Vertex %main "place" OpEntryPoint Fragment %paint "paint" OpEntryPoint GLCompute %sum "sum"
        OpExecutionMode %paint OriginLowerLeft OpExecutionMode %sum LocalSize 1 1 1
        %void = OpTypeVoid %fn = OpTypeFunction %void
        %main = OpFunction %void None %fn %a = OpLabel OpReturn OpFunctionEnd
        %paint = OpFunction %void None %fn %b = OpLabel OpReturn OpFunctionEnd
        %sum = OpFunction %void None %fn %c = OpLabel OpReturn OpFunctionEnd"#;
    folder.write("all.spv", support::assembly(module));
    let stages = |entry| folder.json(&format!("link all.spv --entry {entry}"), 0)["stages"].clone();
    assert_eq!(stages("fragment=paint"), serde_json::json!(["vertex", "fragment"]));
    assert_eq!(stages("compute=sum"), serde_json::json!(["compute"]));
    folder.fails("link all.spv", 1, "--entry STAGE=NAME picks one kind");
    folder.fails("link all.spv lit.vert.spv --entry compute=sum", 1, "both a compute and a vertex");
}
