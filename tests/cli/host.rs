//! `glspv reflect` and `glspv structs`.

use crate::folder::{Folder, LIT};
use crate::support;
use glspv::Stage;

#[test]
fn the_report_of_a_link_has_the_reflection() {
    let folder = Folder::new();
    let reflection = folder.json(&format!("link {LIT}"), 0)["reflection"].take();
    assert_eq!(reflection["blocks"][1]["members"][1]["struct_name"], "Light");
    assert_eq!(folder.json(&format!("reflect {LIT}"), 0)["reflection"], reflection);
    assert_eq!(
        folder.json(&format!("assign {LIT} -o out"), 0)["reflection"]["blocks"],
        reflection["blocks"]
    );
    let nameless = folder.json(&format!("link {LIT} --no-names"), 0);
    assert_eq!(nameless["reflection"]["blocks"][0]["name"], "");
    let text = folder.run(&format!("reflect {LIT}"), 0).out;
    support::assert_golden(&support::repository("tests/cli/golden/reflect.txt"), &text);
}

#[test]
fn structs_are_printed_or_written() {
    let folder = Folder::new();
    let header = folder.run(&format!("structs {LIT} --language c"), 0).out;
    support::assert_golden(&support::repository("tests/cli/golden/lit.h"), &header);
    let date = || {
        assert_eq!(folder.run(&format!("structs {LIT} --language c -o new/lit.h"), 0).out, "");
        folder.path("new/lit.h").metadata().unwrap().modified().unwrap()
    };
    assert_eq!((date(), folder.read("new/lit.h")), (date(), header.into_bytes()));
    let items = folder.run("structs lit.frag.spv --language rust --bytemuck --prefix Lit", 0).out;
    assert!(
        ["struct LitScene", "LIT_TINT_LOCATION", "bytemuck::Pod"]
            .iter()
            .all(|it| items.contains(it))
    );
    folder.fails("structs lit.frag.spv", 2, "--language");
    folder.fails(
        "structs lit.frag.spv --language c -o lit.frag.spv",
        2,
        "would overwrite the input",
    );
}

#[test]
fn a_vulkan_program_is_not_held_to_gl_s_rules_and_a_gl_program_is() {
    let folder = Folder::new();
    let source = "#extension GL_EXT_scalar_block_layout : require
        layout(scalar, set = 0, binding = 900) buffer Tight { float a; vec3 b; }; /*more*/ void main() { a = b.x; }";
    let push = source.replace("/*more*/", "layout(push_constant) uniform Push { int c; };");
    for (source, expected) in [(source, "TIGHT_BINDING 900"), (&push, "} Push;")] {
        folder.write("vulkan.spv", support::glsl_with(Stage::Compute, source, &["-V"]));
        assert!(folder.run("structs vulkan.spv --language c", 0).out.contains(expected));
        folder.run("structs vulkan.spv --language c --target desktop", 1);
    }
    let other = "layout(binding = 0) uniform Scene { vec4 p; }; layout(location = 0) out vec4 c; void main() { c = p; }";
    folder.compile("other.spv", Stage::Fragment, other);
    folder.fails("structs lit.vert.spv other.spv --language c", 1, "block-mismatch");
}
