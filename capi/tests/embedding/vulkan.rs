//! The Vulkan output from C.

use crate::support::glsl;
use crate::tools::{On, PREFIX, build, run, valgrind};
use glspv::Stage;
use glspv_harness::tools;

const VERTEX: &str = "layout(location = 0) in dvec3 wide; layout(location = 1) in vec2 uv;
    layout(location = 0, xfb_offset = 0) out vec2 at;
    void main() { at = uv; gl_Position = vec4(wide, 1); }";
const FRAGMENT: &str = "layout(location = 0) in vec2 at; layout(location = 0) out vec4 color;
    layout(location = 0) uniform bool is_lit = true;
    layout(location = 1, binding = 3) uniform sampler2DRect maps[2][2];
    void main() { color = is_lit ? texture(maps[1][0], at) : gl_FragCoord; }";

#[test]
fn a_c_program_emits_for_vulkan_and_reads_the_layout() {
    std::fs::write(PREFIX.join("layered.vert.spv"), glsl(Stage::Vertex, VERTEX)).unwrap();
    std::fs::write(PREFIX.join("layered.frag.spv"), glsl(Stage::Fragment, FRAGMENT)).unwrap();
    run(&mut valgrind(On::Mesa, &build("vulkan")));
    tools::validate(&std::fs::read(PREFIX.join("layered.vulkan.spv")).unwrap(), "vulkan1.1")
        .unwrap();
}
