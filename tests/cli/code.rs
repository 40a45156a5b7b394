//! `glspv ir`, `glspv link --emit`, and the translation that every link includes.

use crate::folder::{Folder, LIT};
use crate::support;
use glspv::{Stage, Target};
use glspv_harness::tools;

fn printed(module: &[u8], target: &Target) -> String {
    support::shader(module, target).unwrap().translate().unwrap().to_string()
}

#[test]
fn ir_prints_every_entry_point_without_linking() {
    let folder = Folder::new();
    let out = folder.run("ir lit.vert.spv", 0).out;
    assert_eq!(out, printed(&folder.read("lit.vert.spv"), &Target::desktop()));
    assert_eq!(folder.run("ir lit.vert.spv lit.vert.spv", 0).out.matches(&out).count(), 2);

    folder.write("all.spv", support::assembly(include_str!("../link/entry_points.spvasm")));
    let count =
        |options| folder.run(&format!("ir all.spv {options}"), 0).out.matches("all.spv: ").count();
    assert_eq!([count(""), count("--entry fragment=shadow")], [3, 2]);
}

#[test]
fn ir_reads_vulkan_modules_unless_it_links() {
    let folder = Folder::new();
    let source =
        "layout(push_constant) uniform Draw { vec4 place; }; void main() { gl_Position = place; }";
    folder.write("push.spv", support::glsl_with(Stage::Vertex, source, &["-V"]));
    assert!(folder.run("ir push.spv", 0).out.contains("push_constant"));
    folder.fails("ir push.spv --target desktop", 1, "error[vulkan-feature]");
    folder.fails("ir push.spv --lower", 1, "error[vulkan-feature]");
    folder.fails("ir absent.spv", 2, "absent.spv");
}

#[test]
fn ir_lowers_for_the_linked_program() {
    let folder = Folder::new();
    let shader = support::shader(&folder.read("lit.frag.spv"), &Target::desktop()).unwrap();
    let mut code = shader.translate().unwrap();
    glspv::lower(&mut code, &support::link(&[folder.read("lit.frag.spv")]).unwrap()).unwrap();
    assert_eq!(folder.run("ir lit.frag.spv --lower", 0).out, code.to_string());
}

#[test]
fn ir_lowers_the_chosen_kinds_to_slots_and_prints_their_tables() {
    let folder = Folder::new();
    let ir = |options| folder.run(&format!("ir --lower {options} lit.vert.spv"), 0).out;
    let (all, uniforms) = (ir("--slots --expand"), ir("--slots=counters,uniforms"));
    assert!(all.contains("output_store(Position)") && !all.contains("= variable"));
    assert!(all.contains("; output Position 0: float xyzw read(-) written(xyzw)"));
    assert!(!uniforms.contains("output_store"));
    let fragment = folder.run("ir --lower --slots=counters,uniforms lit.frag.spv", 0).out;
    assert!(fragment.contains("uniform_load") && !fragment.contains("sampler_at"));
    all.parse::<glspv::ir::Executable>().unwrap();

    let matrices = ir("--expand=matrices");
    assert!(uniforms.contains("matrix_times") && !matrices.contains("matrix_times"));
    assert!(matrices.contains("vec4 = f_add") && !all.contains("vec4 = f_add"));
    assert!(!matrices.contains("; output"));
    folder.fails("ir lit.vert.spv --slots", 2, "--lower");
    folder.fails("ir lit.vert.spv --lower --slots=blocks", 2, "varyings");
}

#[test]
fn invalid_code_fails_every_command() {
    let folder = Folder::new();
    let valid = include_str!("../link/entry_points.spvasm");
    folder.write(
        "bad.spv",
        support::assembly(&valid.replace(
            "%2 = OpLoad %float %scale",
            "%2 = OpLoad %float %scale %9 = OpIAdd %float %2 %2",
        )),
    );
    for command in ["link", "link --emit out", "check", "ir"] {
        folder.fails(
            &format!("{command} bad.spv --entry fragment=draw"),
            1,
            "error[invalid-code]: bad.spv: ",
        );
    }
    assert!(!folder.path("out").exists());
    folder.write("bad.ron", r#"(programs: [(files: ["bad.spv"], entry: ["fragment=draw"])])"#);
    assert!(folder.run("batch bad.ron", 1).out.contains("error[invalid-code]"));
}

#[test]
fn emit_writes_a_valid_module_for_each_stage() {
    let folder = Folder::new();
    let original = folder.json(&format!("link {LIT} --emit out/plain"), 0);
    folder.run(&format!("link {LIT} --emit out/flat --flat-blocks"), 0);
    let permissions = |name: &str| folder.path(name).metadata().unwrap().permissions();
    folder.write("ordinary", "");
    for kind in ["plain", "flat"] {
        assert_eq!(folder.path(&format!("out/{kind}")).read_dir().unwrap().count(), 2);
        for name in ["vertex", "fragment"].map(|stage| format!("out/{kind}/{stage}.spv")) {
            tools::validate(&folder.read(&name), "opengl4.5").unwrap();
            assert_eq!(permissions(&name), permissions("ordinary"));
        }
    }
    let relinked =
        |kind| folder.json(&format!("link out/{kind}/vertex.spv out/{kind}/fragment.spv"), 0);
    let uniforms = |report: &serde_json::Value| report["resources"]["uniform"].clone();
    assert_eq!(uniforms(&relinked("plain")), uniforms(&original));
    assert_ne!(uniforms(&relinked("flat")), uniforms(&original));
}

#[test]
fn a_failed_emit_leaves_no_stray_file() {
    let folder = Folder::new();
    folder.fails(&format!("link {LIT} --flat-blocks"), 2, "--emit");
    folder.fails(&format!("link {LIT} --emit lit.vert"), 2, "lit.vert: ");
    folder.write("out/vertex.spv/in the way", "");
    folder.fails(&format!("link {LIT} --emit out"), 2, "vertex.spv: ");
    assert_eq!(folder.path("out").read_dir().unwrap().count(), 1);
}
