//! Warnings where a program goes past `portable`, and the counting that `gl46-min` allows a driver.

use crate::sketch::{Sketch, program};
use glspv::target::Limit;
use glspv::{Code, Target};

const MANY_IMAGES: &str = "
    [fragment]
    layout(binding = 0, r32f) uniform image2D planes[9]; void main() { imageSize(planes[0]); }";

const FULL_OF_VARYINGS: &str = "
    [vertex]
    AT(0) out vec4 given[COUNT]; out float gl_ClipDistance[3];
    void main() { gl_Position = given[0] = vec4(0); gl_ClipDistance[0] = gl_PointSize = 0.0; }
    [fragment]
    AT(0) in vec4 given[COUNT]; void main() { READ(given[0]); }";

fn link_for(text: &str, target: Target) -> Result<glspv::Program, glspv::Diagnostics> {
    Sketch { target, ..Sketch::new(text) }.link()
}

#[test]
fn desktop_warns_of_what_portable_refuses() {
    let wide_group = "[compute]\nlayout(local_size_x = 48, local_size_y = 32) in; void main() {}";
    let late_attribute = "[vertex]\nAT(16) in vec4 place; void main() { gl_Position = place; }";
    for text in [MANY_IMAGES, wide_group, late_attribute] {
        let (program, errors) = (program(text), link_for(text, Target::portable()).unwrap_err());
        let messages = |list: &glspv::Diagnostics| -> Vec<_> {
            list.iter().map(|each| each.message.clone()).collect()
        };
        assert_eq!(messages(program.warnings()), messages(&errors));
        let warnings = program.warnings();
        assert!(warnings.iter().all(|each| each.is_warning() && each.code == Code::NotPortable));
    }
    assert!(program(&MANY_IMAGES.replace("[9]", "[8]")).warnings().is_empty());
}

#[test]
fn each_limit_and_capability_is_named_once() {
    let program = program(
        "[vertex]
        #extension GL_AMD_gpu_shader_half_float : require
        AT(16) in vec4 place; AT(17) in vec4 shift; BIND(0) uniform Scale { float16_t x, y; };
        void main() { gl_Position = (place + shift) * float(x); }",
    );
    let log = program.warnings().to_string();
    assert_eq!(program.warnings().len(), 2, "{log}");
    assert!(log.contains("`SPV_KHR_16bit_storage`") && log.contains("MAX_VERTEX_ATTRIBS is 16"));
}

#[test]
fn a_target_file_warns_only_on_request() {
    for (file, warns) in [("()", false), ("(portability_warnings: true)", true)] {
        let program = link_for(MANY_IMAGES, Target::from_ron(file).unwrap()).unwrap();
        assert_eq!(!program.warnings().is_empty(), warns);
    }
}

#[test]
fn built_ins_count_where_a_driver_may_count_them() {
    let with = |count: u32| FULL_OF_VARYINGS.replace("COUNT", &count.to_string());
    link_for(&with(14), Target::gl46_min()).unwrap();
    let log = link_for(&with(15), Target::gl46_min()).unwrap_err().to_string();
    assert!(log.contains("68 components, with its built-ins, but MAX_VERTEX_OUTPUT"), "{log}");
    assert!(log.contains("64 components of varyings, but MAX_VARYING_COMPONENTS is 60"), "{log}");
    // Mesa counts none of them.
    assert!(program(&with(32)).warnings().has(Code::NotPortable));
    assert!(program(&with(30)).warnings().is_empty());
}

#[test]
fn a_loose_matrix_counts_with_its_padding() {
    let with = |declaration: &str| {
        format!("[vertex]\nAT(0) uniform {declaration}; void main() {{ READ(m[0]); }}")
    };
    for (fits, too_many) in [
        ("mat3 m[85]", "mat3 m[86]"),
        ("mat3x2 m[128]", "mat3x2 m[129]"),
        ("dmat2 m[64]", "dmat2 m[65]"),
    ] {
        link_for(&with(fits), Target::gl46_min()).unwrap();
        assert!(link_for(&with(too_many), Target::gl46_min()).unwrap_err().has(Code::Limit));
    }
    assert!(program(&with("mat3 m[1820]")).warnings().has(Code::NotPortable));
}

#[test]
fn a_file_without_the_limit_on_varyings_takes_that_on_vertex_outputs() {
    for (limits, expected) in [
        ("", 60),
        ("max_vertex_output_components: 128", 128),
        ("max_varying_components: 124, max_vertex_output_components: 128", 124),
    ] {
        let target = Target::from_ron(&format!(r#"(base: "gl46-min", limits: ({limits}))"#));
        assert_eq!(target.unwrap().limits[Limit::VaryingComponents], expected);
    }
}

#[test]
fn a_capability_that_only_code_uses_is_named() {
    let text = "[compute]
        #extension GL_ARB_shader_clock : require
        layout(local_size_x = 1) in; BIND(0) buffer Out { uvec2 time; };
        void main() { time = clock2x32ARB(); }";
    assert!(link_for(text, Target::portable()).unwrap_err().has(Code::Capability));
    let log = program(text).warnings().to_string();
    assert!(log.contains("lacks: `ShaderClockKHR`, `SPV_KHR_shader_clock`"), "{log}");
}
