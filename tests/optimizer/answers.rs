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

fn compute(source: &str) -> String {
    texts(&[glsl(Stage::Compute, source)]).remove(0)
}

#[test]
fn numbers_that_are_only_stored_gain_no_capability() {
    let text = compute(
        "#extension GL_EXT_shader_16bit_storage : require
        layout(binding = 0) buffer Data { float16_t narrow; };
        void main() { float wide = 1.5; narrow = float16_t(wide); }",
    );
    assert!(text.contains("OpFConvert") && !text.contains("Capability Float16"), "{text}");
}

#[test]
fn a_loop_that_waits_on_shared_memory_stays() {
    assert!(
        compute("shared int flag; void main() { while (flag == 0) {} }").contains("OpLoopMerge")
    );
}

#[test]
fn a_merged_operation_has_full_precision() {
    let text = compute(
        "layout(binding = 0) buffer Data { highp int i, j; };
        void main() { mediump int k = i - 100000; j = k + 1; }",
    );
    assert!(text.contains("%int_99999") && !text.contains("RelaxedPrecision"), "{text}");
}

#[test]
fn code_does_not_grow_with_variables_times_branches() {
    let each = |line: fn(usize) -> String| (0..150).map(line).collect::<String>();
    let privates = format!(
        "{} void main() {{ while (true) {{ {} }} {} }}",
        each(|n| format!("int v{n};")),
        each(|n| format!("v{n} += o[0]; if (v{n} > i) break;")),
        each(|n| format!("o[{n}] = v{n};")),
    );
    let copies = format!(
        "float x[64], y[64]; void main() {{ x[1] = o[0]; {} o[0] = int(x[3] + y[5]); }}",
        each(|n| format!("if (i == {n}) {{ y = x; y[{}] = o[1]; }} else x = y;", n % 64)),
    );
    for source in [privates, copies] {
        let module = [glsl(
            Stage::Compute,
            &format!("layout(binding = 0) buffer Data {{ int i, o[]; }}; {source}"),
        )];
        let size = optimized(&module).unwrap()[0].len();
        assert!(size < 3 * module[0].len() / 2, "{size} bytes from {}", module[0].len());
    }
}
