//! Converting Vulkan-flavoured shaders from C.

use crate::support::glsl_with;
use crate::tools::{On, PREFIX, build, command, run, valgrind};
use glspv::Stage;

const SHADER: &str = "layout(constant_id = 3) const int BASE = 0;
    layout(push_constant) uniform Push { float values[4]; };
    layout(set = 1, binding = 2) uniform texture2D maps[4];
    layout(set = 4, binding = 5) uniform sampler how;
    layout(set = 2, binding = 0) buffer Result { float result; };
    void main() {
        float one = 1.0;
        result = BASE + textureLod(sampler2D(maps[3], how), vec2(0.5), 0).x + one * values[2];
    }";

#[test]
fn a_c_program_converts_a_shader_and_runs_it() {
    let module = glsl_with(Stage::Compute, SHADER, &["-V"]);
    std::fs::write(PREFIX.join("vulkan.comp.spv"), module).unwrap();
    let program = build("convert");
    run(&mut valgrind(On::Mesa, &program));
    run(command(On::Mesa, &program).arg("run"));
}
