//! What specialization decides besides the sizes of arrays: which uses are dead, and the work group's size.

use crate::assembly::compute;
use crate::stage::bytes;
use crate::support::{glsl, link, shader};
use glspv::{
    Code, Diagnostics, EmitOptions, LinkOptions, Module, ProgramCode, SpecValue, Stage, Target,
};
use glspv_harness::{Canvas, Context, Draw, DriverProgram, SpirvStage, tools};

const COVER: &str =
    "void main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }";

/// Links a fragment stage that has constant 0 set, and an input `fog` that nothing writes.
fn with_fog(constant: &str, bits: u64, body: &str) -> Result<ProgramCode, Diagnostics> {
    let source = format!(
        "layout(constant_id = 0) const {constant}; layout(location = 2) in float fog; layout(location = 0) out vec4 color;
        void shade(bool is_foggy) {{ if (is_foggy) color *= fog; }}
        void main() {{ color = vec4(3); {body} }}"
    );
    let target = Target::desktop();
    let fragment = Module::parse_owned(&glsl(Stage::Fragment, &source), &target)?;
    let shaders = [
        shader(&glsl(Stage::Vertex, COVER), &target)?,
        fragment.specialize(Stage::Fragment, "main", &[SpecValue { id: 0, bits }])?,
    ];
    ProgramCode::link(&shaders, &target, LinkOptions::default())
}

#[test]
fn a_use_that_specialization_makes_dead_does_not_fail_the_link() {
    let context = Context::new().unwrap();
    for (constant, live, body) in [
        ("bool FOG = true", 1, "if (FOG) color *= fog;"),
        ("bool FOG = true", 1, "shade(FOG);"),
        ("bool FOG = true", 1, "color.x = FOG && fog > 0 ? 1 : 3;"),
        ("bool FOG = true", 1, "color *= FOG ? fog : 1;"),
        ("bool FOG = true", 1, "if (!FOG) return; color *= fog;"),
        ("int COUNT = 1", 1, "for (int i = 0; i < COUNT; i++) color *= fog;"),
        (
            "int KIND = 1",
            1,
            "switch (KIND) { case 1: color *= fog; break; default: if (color.x > 0) break; color.x = 9; }",
        ),
        ("float DENSITY = 1", 1f32.to_bits().into(), "if (DENSITY > 0.5) color *= fog;"),
    ] {
        assert!(with_fog(constant, live, body).unwrap_err().has(Code::InterfaceMissing), "{body}");
        let code = with_fog(constant, 0, body).unwrap_or_else(|log| panic!("{body}\n{log}"));
        let modules: Vec<_> = code
            .emit(EmitOptions::default())
            .unwrap()
            .iter()
            .map(|(stage, words)| (*stage, bytes(words)))
            .collect();
        tools::validate(&modules[1].1, "opengl4.5").unwrap();
        link(&[&modules[0].1, &modules[1].1]).unwrap();
        let stages: Vec<_> =
            modules.iter().map(|(stage, module)| SpirvStage::new(*stage, module)).collect();
        let canvas = Canvas::new(&context, [1, 1]).unwrap();
        canvas
            .draw(
                &DriverProgram::from_spirv(&context, &stages, false).unwrap(),
                Draw::new(glow::TRIANGLES, 3),
                &[],
            )
            .unwrap();
        assert_eq!(canvas.colors().unwrap(), [[3.0; 4]], "{body}");
    }
}

#[test]
fn samplers_behind_a_false_constant_do_not_count_against_a_limit() {
    let source = "layout(constant_id = 0) const bool CUBE = false; layout(location = 0) out vec4 color;
        layout(binding = 0) uniform sampler2D flats[10]; layout(binding = 10) uniform samplerCube cubes[10];
        void main() { if (CUBE) color = texture(cubes[9], vec3(1)); else color = texture(flats[9], vec2(1)); }";
    let (module, options) = (glsl(Stage::Fragment, source), LinkOptions::default());
    let count =
        |target| crate::support::link_with(&[&module], &target, options).unwrap().uniforms().len();
    assert_eq!([Target::desktop(), Target::gl46_min()].map(count), [2, 1]);
}

#[test]
fn a_work_group_size_can_be_computed() {
    for (size, operation) in
        [([8, 1, 1], "CompositeInsert %x %ones 0"), ([9, 9, 9], "IAdd %all %ones")]
    {
        let text = compute(&format!(
            "; ---\nOpDecorate %size BuiltIn WorkgroupSize OpDecorate %x SpecId 0\n; ---
            %triple = OpTypeVector %uint 3 %x = OpSpecConstant %uint 8 %all = OpSpecConstantComposite %triple %x %x %x
            %ones = OpConstantComposite %triple %u1 %u1 %u1 %size = OpSpecConstantOp %triple {operation}
            ; ---
            %main = OpFunction %void None %action %start = OpLabel OpReturn OpFunctionEnd"
        ));
        let (module, target) = (tools::assemble(&text, "spv1.0").unwrap(), Target::desktop());
        assert_eq!(link(&[&module]).unwrap().state().compute.unwrap().work_group_size, size);

        let converted =
            glspv::convert::convert([&shader(&module, &target).unwrap()], &Default::default())
                .unwrap();
        let again = Module::parse_owned(&bytes(&converted.modules[0].1), &target).unwrap();
        let again =
            again.specialize(Stage::Compute, "main", &[SpecValue { id: 0, bits: 4 }]).unwrap();
        let program = glspv::link([&again], &target, LinkOptions::default()).unwrap();
        assert_eq!(program.state().compute.unwrap().work_group_size[0], size[0] - 4);
    }
}
