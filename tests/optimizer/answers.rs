//! Optimizing changes no answer about a program, and keeps what its shaders promise.

use crate::optimized::{link, optimized};
use crate::support::glsl;
use glspv::Stage;
use glspv_harness::tools::disassemble;

const VERTEX: &str = "
    layout(location = 0) in vec4 position;
    layout(location = 0) uniform mat4 model;
    layout(location = 0) out Data { vec3 normal; vec2 uv; float fog; } data;
    void main() {
        data.normal = (inverse(model) * position).xyz;
        data.uv = position.xy;
        data.fog = position.z;
        gl_Position = position;
    }";

fn program(fragment: &str) -> [Vec<u8>; 2] {
    let inputs = "layout(location = 0) in Data { vec3 normal; vec2 uv; float fog; } data; layout(location = 0) out vec4 color;";
    [
        glsl(Stage::Vertex, VERTEX),
        glsl(Stage::Fragment, &format!("{inputs} void main() {{ {fragment} }}")),
    ]
}

fn texts(modules: &[Vec<u8>]) -> Vec<String> {
    optimized(modules).unwrap().iter().map(|module| disassemble(module).unwrap()).collect()
}

#[test]
fn varyings_are_reported_as_they_were_linked() {
    let modules = program("color = vec4(data.uv, data.fog, 1);");
    let mut code = link(&modules);
    let before = (code.program().clone(), code.varyings().unwrap());
    for _ in 0..2 {
        code.optimize().unwrap();
        assert_eq!((code.program(), &code.varyings().unwrap()), (&before.0, &before.1));
    }
    let [vertex, fragment] = &texts(&modules)[..] else { panic!() };
    assert!(
        !vertex.contains("MatrixInverse") && fragment.contains("Component 2"),
        "{vertex}{fragment}"
    );
    assert!(vertex.contains("\"model\""), "an active uniform stays declared");
}

#[test]
fn a_use_of_the_sample_in_dead_code_still_forces_sample_shading() {
    let fragment = &texts(&program("int never = 0; color = vec4(never > 0 ? gl_SampleID : 1);"))[1];
    assert!(fragment.contains("OpLoad %int %gl_SampleID"), "{fragment}");
}

#[test]
fn precise_arithmetic_stays_as_it_is() {
    let with = |qualifier| {
        texts(&program(&format!(
            "{qualifier} float x = data.fog * 3.0 * 5.0 + 0.0; color = vec4(x);"
        )))
    };
    let count = |texts: Vec<String>| {
        texts[1].matches("OpFMul").count() + texts[1].matches("OpFAdd").count()
    };
    assert_eq!((count(with("precise")), count(with(""))), (3, 1));
}

#[test]
fn a_converted_shader_keeps_its_constants_open() {
    let source = "
        layout(constant_id = 3) const bool shaded = false;
        layout(location = 0) in vec4 tint;
        layout(location = 0) out vec4 color;
        void main() { float one = 1.0; color = tint * one; if (shaded) color = sqrt(color); }";
    let module = crate::support::glsl_with(Stage::Fragment, source, &["-V"]);
    let shader = crate::support::shader(&module, &glspv::Target::vulkan()).unwrap();
    let converted = glspv::convert::convert(
        [&shader],
        &glspv::convert::ConvertOptions { optimize: true, ..Default::default() },
    )
    .unwrap();
    let text = disassemble(bytemuck::cast_slice(&converted.modules[0].1)).unwrap();
    assert!(
        text.contains("SpecId 3") && text.contains("Sqrt") && !text.contains("TimesScalar"),
        "{text}"
    );
}
