//! Typed reflection and writing by name, from C.

use crate::support::glsl_with;
use crate::tools::{On, PREFIX, build, run, valgrind};
use glspv::Stage;
use glspv::host::Reflection;

const SHADER: &str = "struct Light { vec3 position; float radius; };
    layout(std430, binding = 2) buffer Scene { layout(row_major) mat2x3 turn; Light lights[]; } scene;
    void main() { scene.lights[0].radius = scene.turn[1].x; }";
const PUSH: &str = "layout(push_constant) uniform Push { float first; vec2 pair; };
    layout(set = 3, binding = 1) buffer Out { vec2 result; };
    void main() { result = pair; }";

#[test]
fn a_c_program_reflects_and_writes_by_name() {
    let module = glsl_with(Stage::Compute, SHADER, &["-G"]);
    std::fs::write(PREFIX.join("host.comp.spv"), &module).unwrap();
    std::fs::write(PREFIX.join("push.comp.spv"), glsl_with(Stage::Compute, PUSH, &["-V"])).unwrap();
    let json = run(&mut valgrind(On::Mesa, &build("host")));
    let reflection: Reflection = serde_json::from_str(&json).unwrap();
    assert_eq!(reflection, Reflection::of_modules([module]).unwrap());
    assert_eq!(reflection.blocks[0].members[1].struct_name, "Light");
}
