//! What core GL lacks but can express. Each program is both converted and emitted, and then run.

use crate::converted::{bytes, convert, floats};
use crate::support::{self, glsl_with};
use glspv::{EmitOptions, LinkOptions, ProgramCode, Stage, Target};
use glspv_harness::{
    Canvas, Context, Draw, DriverProgram, Input, Sampling, SpirvStage, Texels, Texture, tools,
};

type Modules = Vec<(Stage, Vec<u8>)>;

/// The modules' bindings start at 0 and have no gaps, so that converting keeps them.
fn both_ways(modules: &[Vec<u8>]) -> [Modules; 2] {
    let target = Target::vulkan();
    let shaders: Vec<_> =
        modules.iter().map(|module| support::shader(module, &target).unwrap()).collect();
    let code = ProgramCode::link(&shaders, &target, LinkOptions::default()).unwrap();
    let emitted = code.emit(EmitOptions::default()).unwrap().into_iter();
    let emitted: Modules =
        emitted.map(|(stage, words)| (stage, bytemuck::cast_slice(&words).to_vec())).collect();
    emitted.iter().for_each(|(_, module)| tools::validate(module, "opengl4.5").unwrap());
    let alone: Vec<_> = emitted.iter().map(|(_, module)| module).collect();
    support::link_with(&alone, &Target::gl46_min(), LinkOptions::default()).unwrap();
    [emitted, convert(modules).modules]
}

fn on<'c>(context: &'c Context, modules: &Modules, constants: &[(u32, u32)]) -> DriverProgram<'c> {
    let stages = modules
        .iter()
        .map(|(stage, bytes)| SpirvStage { constants, ..SpirvStage::new(*stage, bytes) });
    DriverProgram::from_spirv(context, &stages.collect::<Vec<_>>(), false).unwrap()
}

fn vulkan(stage: Stage, extension: &str, source: &str) -> Vec<u8> {
    let source = format!("#extension {extension} : require\n{source}");
    glsl_with(stage, &source, &["--target-env", "vulkan1.3"])
}

fn cover() -> Vec<u8> {
    support::glsl(
        Stage::Vertex,
        "void main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1); }",
    )
}

/// Draws 2 by 2 pixels each way, and holds the first row's red and the first floats of buffer 0.
fn assert_draws(fragment: Vec<u8>, red: [f32; 2], stored: &[f32]) {
    for modules in both_ways(&[cover(), fragment]) {
        let context = Context::new().unwrap();
        let textures =
            [1., 2., 3.].map(|red| Texture::new(&context, Texels::Colors(1, &[[red; 4]])).unwrap());
        (0..)
            .zip(&textures)
            .for_each(|(unit, texture)| texture.bind(unit, Some(Sampling::NEAREST)).unwrap());
        let (canvas, zeros) = (Canvas::new(&context, [2, 2]).unwrap(), bytes(&[0.0; 4]));
        let buffers = canvas
            .draw(
                &on(&context, &modules, &[]),
                Draw::new(glow::TRIANGLES, 3),
                &[Input::storage(0, &zeros)],
            )
            .unwrap();
        let colors = canvas.colors().unwrap();
        assert_eq!([colors[0][0], colors[1][0]], red);
        assert_eq!(&floats(&buffers[0])[..stored.len()], stored);
    }
}

fn demoting(body: &str) -> Vec<u8> {
    let source = format!(
        "layout(binding = 0) buffer Log {{ float before[2]; float after[1]; uint count; }};
        layout(location = 0) out vec4 color;
        void leave_first(int x) {{ if (x == 0) demote; }}
        void main() {{ int x = int(gl_FragCoord.x); before[x] = 1; {body} }}"
    );
    vulkan(Stage::Fragment, "GL_EXT_demote_to_helper_invocation", &source)
}

#[test]
fn a_demoted_pixel_is_not_drawn_and_stores_nothing_more() {
    assert_draws(
        demoting("leave_first(x); if (x == 0) after[0] = 1; color = vec4(5);"),
        [0., 5.],
        &[1., 1., 0.],
    );
}

#[test]
fn a_demoted_pixel_still_gives_derivatives() {
    let body = "leave_first(x);
        float y = 3 + 4 * x;
        if (x == 0) { after[0] = 1; y += 0 * atomicAdd(count, 0x3F800000u); }
        color = vec4(dFdx(y) + dFdx(helperInvocationEXT() ? 10 : 0));";
    assert_draws(demoting(body), [0., -6.], &[1., 1., 0., 0.]);
}

#[test]
fn a_demote_in_a_loop_holds_back_the_stores_of_later_rounds() {
    let body = "for (int i = 0; i < 2; leave_first(x), i++) { if (x == 0) after[0] = i + 7; }
        color = vec4(dFdx(2. * x));";
    assert_draws(demoting(body), [0., 2.], &[1., 1., 7.]);
}

#[test]
fn a_demoted_pixel_does_not_wait_for_an_atomic() {
    let add_one = "uint seen; do { seen = count; }
        while (atomicCompSwap(count, seen, floatBitsToUint(uintBitsToFloat(seen) + 1)) != seen);";
    let through_local = "bool done = false;
        while (!done) { done = atomicExchange(count, 0x3F800000u) != 0; }";
    for waiting in [add_one, through_local] {
        let body = format!(
            "leave_first(x); color = vec4(dFdx(2. * x)); if (gl_FragCoord.y < 1) {{ {waiting} }}"
        );
        assert_draws(demoting(&body), [0., 2.], &[1., 1., 0., 1.]);
    }
}

#[test]
fn the_helper_built_in_can_be_read_with_or_without_a_demote() {
    let read = "color = vec4(gl_HelperInvocation ? 2 : 3);";
    assert_draws(demoting(read), [3., 3.], &[]);
    assert_draws(demoting(&format!("leave_first(x); {read}")), [0., 3.], &[]);
}

#[test]
fn each_pixel_gets_the_texture_of_its_own_index() {
    for look_up in [
        "texture(maps[nonuniformEXT(2 * x)], vec2(0))",
        "texelFetch(maps[nonuniformEXT(2 * x)], ivec2(0), 0)",
        "fetch(maps[nonuniformEXT(2 * x)])",
    ] {
        let source = format!(
            "layout(binding = 0) uniform sampler2D maps[3]; layout(location = 0) out vec4 color;
            vec4 fetch(sampler2D map) {{ return textureLod(map, vec2(0), 0); }}
            void main() {{ int x = int(gl_FragCoord.x); color = {look_up}; }}"
        );
        assert_draws(
            vulkan(Stage::Fragment, "GL_EXT_nonuniform_qualifier", &source),
            [1., 3.],
            &[],
        );
    }
}

#[test]
fn a_non_uniform_pair_of_texture_and_sampler_gets_a_unit_for_each_texture() {
    let source = "layout(binding = 0) uniform texture2D maps[3]; layout(binding = 1) uniform sampler how;
        layout(location = 0) out vec4 color;
        void main() { color = texture(nonuniformEXT(sampler2D(maps[int(gl_FragCoord.x)], how)), vec2(0)); }";
    let gl = convert(&[vulkan(Stage::Fragment, "GL_EXT_nonuniform_qualifier", source)]);
    assert_eq!(Vec::from_iter(gl.bindings.textures.iter().map(|entry| entry.element)), [0, 1, 2]);
    assert_eq!(gl.assembly().matches("OpImageSampleImplicitLod").count(), 3);
}

fn words(values: &[u32]) -> Vec<u8> {
    bytemuck::cast_slice(values).to_vec()
}

#[test]
fn each_invocation_gets_the_buffer_of_its_own_index() {
    let source = "layout(local_size_x = 2) in; layout(binding = 0) buffer Pair { uint a, b; } pairs[2];
        void main() { uint i = gl_LocalInvocationIndex; pairs[nonuniformEXT(i)].b = atomicAdd(pairs[nonuniformEXT(i)].a, 1); }";
    for modules in both_ways(&[vulkan(Stage::Compute, "GL_EXT_nonuniform_qualifier", source)]) {
        let (context, first, second) = (Context::new().unwrap(), words(&[10, 0]), words(&[20, 0]));
        let written = on(&context, &modules, &[])
            .run([1; 3], &[Input::storage(0, &first), Input::storage(1, &second)]);
        assert_eq!(written.unwrap(), [words(&[11, 10]), words(&[21, 20])]);
    }
}

const INITIALIZED: &str = "layout(local_size_x = 4) in; layout(constant_id = 0) const int N = 7;
    struct Cell { uint counts[3]; uint sum; };
    shared uint total = {}; shared uint slots[N] = {}; shared Cell cells[2] = {}; shared Cell cell = {};
    layout(binding = 0) buffer Out { uint sums[]; };
    void main() {
        atomicAdd(total, 1); atomicAdd(slots[N - 1], 10); atomicAdd(cells[1].counts[2], 100); atomicAdd(cell.sum, 1000);
        barrier();
        sums[gl_WorkGroupID.x] = total + slots[N - 1] + cells[1].counts[2] + cell.sum;
    }";

#[test]
fn shared_variables_start_at_zero_in_every_work_group() {
    let module = vulkan(Stage::Compute, "GL_EXT_null_initializer", INITIALIZED);
    let [emitted, converted] = both_ways(&[module]);
    for (modules, constants) in [(&emitted, &[][..]), (&converted, &[]), (&converted, &[(0, 33)])] {
        let (context, zeros) = (Context::new().unwrap(), words(&[0; 64]));
        let sums =
            on(&context, modules, constants).run([64, 1, 1], &[Input::storage(0, &zeros)]).unwrap();
        assert_eq!(sums[0], words(&[4444; 64]));
    }
}

#[test]
fn a_target_without_shared_initializers_refuses_them() {
    let module = vulkan(Stage::Compute, "GL_EXT_null_initializer", INITIALIZED);
    let target = Target::from_ron(r#"(base: "gl46-min", spirv_version: (1, 6))"#).unwrap();
    assert!(
        support::shader(&module, &target).unwrap_err().to_string().contains("has an initializer")
    );
}

/// Stores the result of `operation`, which can use two vectors and two words that come from a buffer.
fn dot_product(operation: &str, [a, b]: [[i32; 2]; 2]) -> i32 {
    let text = format!(
        r#"OpCapability Shader OpCapability DotProduct OpCapability DotProductInputAll
        OpCapability DotProductInput4x8BitPacked OpCapability ExpectAssumeKHR OpExtension "SPV_KHR_expect_assume"
        OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main "main" %data
        OpExecutionMode %main LocalSize 1 1 1 OpDecorate %Data Block OpDecorate %data Binding 0
        OpMemberDecorate %Data 0 Offset 0 OpMemberDecorate %Data 1 Offset 8 OpMemberDecorate %Data 2 Offset 16
        %void = OpTypeVoid %action = OpTypeFunction %void %bool = OpTypeBool %true = OpConstantTrue %bool
        %uint = OpTypeInt 32 0 %pair = OpTypeVector %uint 2 %Data = OpTypeStruct %pair %pair %uint
        %two = OpConstant %uint 2 %high = OpConstant %uint 0x7FFFFFF0 %low = OpConstant %uint 0x80000005
        %to_data = OpTypePointer StorageBuffer %Data %to_uint = OpTypePointer StorageBuffer %uint
        %data = OpVariable %to_data StorageBuffer
        %main = OpFunction %void None %action %start = OpLabel %all = OpLoad %Data %data
        %a = OpCompositeExtract %pair %all 0 %b = OpCompositeExtract %pair %all 1
        %x = OpCompositeExtract %uint %a 0 %y = OpCompositeExtract %uint %b 0
        OpAssumeTrueKHR %true %result = {operation} %expected = OpExpectKHR %uint %result %two
        %at = OpAccessChain %to_uint %data %two OpStore %at %expected OpReturn OpFunctionEnd"#
    );
    let (context, input) =
        (Context::new().unwrap(), words(&[a[0], a[1], b[0], b[1], 0].map(|n| n as u32)));
    let [emitted, converted] =
        both_ways(&[tools::assemble(&text, "spv1.6").unwrap()]).map(|modules| {
            let written =
                on(&context, &modules, &[]).run([1; 3], &[Input::storage(0, &input)]).unwrap();
            i32::from_ne_bytes(written[0][16..].try_into().unwrap())
        });
    assert_eq!(emitted, converted);
    emitted
}

#[test]
fn integer_dot_products_are_multiplications_and_additions() {
    let vectors = [[2, -3], [5, 7]];
    // The bytes are 1, 2, -1 or 255, 0; and 3, -2 or 254, 4, 9.
    let packed = [[0x00FF_0201, 0], [0x0904_FE03, 0]];
    for (operation, input, expected) in [
        ("OpSDot %uint %a %b", vectors, -11),
        ("OpSDot %uint %x %y PackedVectorFormat4x8Bit", packed, 3 - 4 - 4),
        ("OpUDot %uint %x %y PackedVectorFormat4x8Bit", packed, 3 + 508 + 1020),
        ("OpSUDot %uint %x %y PackedVectorFormat4x8Bit", packed, 3 + 508 - 4),
        ("OpSDotAccSat %uint %a %b %high", vectors, 0x7FFF_FFF0 - 11),
        ("OpSDotAccSat %uint %a %b %low", vectors, i32::MIN),
        ("OpSDotAccSat %uint %b %b %high", vectors, i32::MAX),
        ("OpUDotAccSat %uint %b %b %high", vectors, (0x7FFF_FFF0_u32 + 74) as i32),
        ("OpUDotAccSat %uint %a %b %low", [[i32::MAX, 0], [1, 0]], -1),
    ] {
        assert_eq!(dot_product(operation, input), expected, "{operation}");
    }
}
