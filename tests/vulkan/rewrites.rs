//! The rewrites that random GLSL does not reach, or on which Mesa's GL is no witness. The expected
//! values are model-labelled from the specification.

use crate::both::{self, edited, emitted, link, linked};
use crate::stage::words;
use crate::support::glsl;
use glspv::service::{Service, UniformCall};
use glspv::vulkan::{DrawState, VulkanCode, VulkanOptions};
use glspv::{LinkOptions, ProgramCode, Stage, Target};
use glspv_harness::vulkan::{Outcome, Pass, Picture, Scene, TexelFormat, VulkanError};
use glspv_harness::{BufferKind, Input, tools};
use pretty_assertions::assert_eq;

const RESULTS: &str =
    "layout(local_size_x = 1) in; layout(binding = 0) buffer Results { float results[4]; };";

pub fn plain(code: &ProgramCode) -> VulkanCode {
    emitted(code, &VulkanOptions::default())
}

fn of_module(module: Vec<u8>) -> ProgramCode {
    link(&[module], LinkOptions::new()).unwrap_or_else(|log| panic!("{log}"))
}

pub fn assembly(vulkan: &VulkanCode, module: usize) -> String {
    tools::disassemble(bytemuck::cast_slice(&vulkan.modules[module].1)).unwrap()
}

/// Runs a shader that has [`RESULTS`], which come first among the outcome's buffers.
fn dispatch(vulkan: &VulkanCode, mut scene: Scene<'_>, state: DrawState) -> Outcome {
    scene.buffers.insert(0, Input::storage(0, &[0; 16]));
    let pass = Pass { push_constants: &state.push_constants(), ..Pass::default() };
    let run = both::pipeline(vulkan, &scene, None).and_then(|it| it.run(&scene, None, pass));
    run.unwrap_or_else(|error| panic!("{error}"))
}

fn results(vulkan: &VulkanCode, scene: Scene<'_>) -> Vec<f32> {
    let outcome = dispatch(vulkan, scene, DrawState::texture(0));
    words(&outcome.buffers[0]).into_iter().map(f32::from_bits).collect()
}

/// A texture of 4 by 2 whose texel number `n` is `n` in each component.
fn counting(target: u32) -> Picture {
    let bytes = (0..32u8).flat_map(|at| f32::from(at / 4).to_ne_bytes()).collect();
    Picture { target, format: TexelFormat::Colors, size: [4, 2, 1], is_filtered: true, bytes }
}

#[test]
fn the_runner_hears_of_a_feature_that_the_layout_leaves_out() {
    let source = format!("{RESULTS} void main() {{ results[0] = float(double(results[1]) / 3); }}");
    let mut vulkan = plain(&linked(&[(Stage::Compute, &source)]));
    assert_eq!(std::mem::take(&mut vulkan.layout.needs.features), ["shaderFloat64"]);
    let refusal = both::pipeline(&vulkan, &Scene::default(), None).err().unwrap();
    assert!(
        matches!(&refusal, VulkanError::Validation(all) if all[0].contains("Float64")),
        "{refusal}"
    );
}

#[test]
fn the_default_block_is_the_uniform_stores_bytes() {
    let source = format!(
        "{RESULTS} struct Light {{ sampler2D map; bool on; vec3 color[2]; }};
        layout(location = 0) uniform Light lights[2];
        layout(location = 8) uniform mat2 turn = mat2(1, 2, 3, 4);
        void main() {{ results = float[](float(lights[1].on), lights[1].color[1].z, turn[1].x, textureLod(lights[1].map, vec2(1), 0).x); }}"
    );
    let mut service = Service::new(Target::desktop());
    let (program, object) = (service.create_program(), service.create_shader(Stage::Compute));
    service.shader_binary(&[object], &glsl(Stage::Compute, &source)).unwrap();
    service.specialize_shader(object, "main", &[]).unwrap();
    service.attach_shader(program, object).unwrap();
    service.link_program(program).unwrap();
    let linked = service.program(program).unwrap().linked().unwrap().clone();
    let vulkan = plain(linked.code());
    let initial = vulkan.layout.default_block.clone().unwrap();
    let mut expected = initial.initial_words;
    expected.resize(initial.size as usize / 4, 0);
    assert_eq!(words(linked.uniforms().bytes()), expected);

    linked.set_uniform(5, UniformCall::vectors(1, 1), &[7]).unwrap();
    linked.set_uniform(7, UniformCall::vectors(3, 1), &[0.0, 0.0, 2.5f32]).unwrap();
    let (bytes, texture) = (linked.uniforms().bytes().to_vec(), counting(glow::TEXTURE_2D));
    let scene = Scene { default_block: &bytes, textures: vec![(0, &texture)], ..Scene::default() };
    assert_eq!(results(&vulkan, scene), [1.0, 2.5, 3.0, 7.0]);
}

#[test]
fn a_struct_with_a_sampler_can_be_loaded_whole() {
    let source = format!(
        "{RESULTS} struct Layer {{ sampler2D map; float weight; }}; layout(location = 0) uniform Layer layer;
        void main() {{ results[0] = textureLod(layer.map, vec2(1), 0).x * layer.weight; }}"
    );
    let text = tools::disassemble(&glsl(Stage::Compute, &source)).unwrap();
    // Each load of a member becomes a load of the whole, and an extraction.
    let (mut lines, mut member) = (Vec::new(), None);
    for line in text.lines() {
        match (line.split_once(" %layer %int_"), member.take()) {
            (Some((_, index)), _) => member = Some(index),
            (_, Some(index)) => {
                let (result, ty) = (
                    line.split_whitespace().next().unwrap(),
                    line.split_whitespace().nth(3).unwrap(),
                );
                lines.push(format!("%all{index} = OpLoad %Layer %layer\n{result} = OpCompositeExtract {ty} %all{index} {index}"));
            }
            _ => lines.push(line.to_owned()),
        }
    }
    assert_eq!(lines.iter().filter(|line| line.starts_with("%all")).count(), 2);
    let (vulkan, texture) = (
        plain(&of_module(crate::support::assembly(&lines.join("\n")))),
        counting(glow::TEXTURE_2D),
    );
    let weight = bytemuck::cast_slice(&[0.5f32; 4]);
    let scene = Scene { default_block: weight, textures: vec![(0, &texture)], ..Scene::default() };
    assert_eq!(results(&vulkan, scene)[0], 3.5);
}

#[test]
fn a_rectangle_texture_is_filtered_and_offset_in_texels() {
    let source = format!(
        "{RESULTS} layout(binding = 2) uniform sampler2DRect rect;
        void main() {{ results = float[](texture(rect, vec2(1, 0.5)).x, textureOffset(rect, vec2(0.5), ivec2(2, 1)).x,
            texture(rect, vec2(0.5, 1.25)).x, textureGatherOffset(rect, vec2(1), ivec2(1, 0)).y); }}"
    );
    let texture = counting(glow::TEXTURE_RECTANGLE);
    let scene = Scene { textures: vec![(2, &texture)], ..Scene::default() };
    assert_eq!(results(&plain(&linked(&[(Stage::Compute, &source)])), scene), [0.5, 6.0, 3.0, 6.0]);
}

#[test]
fn dynamic_indices_into_samplers_stay_unless_they_are_to_be_constant() {
    let source = format!(
        "{RESULTS} layout(binding = 0) uniform sampler2D maps[2][3]; layout(location = 9) uniform ivec2 at;
        void main() {{ results[0] = textureLod(maps[at.x][at.y], vec2(0), 0).x; }}"
    );
    let code = linked(&[(Stage::Compute, &source)]);
    let dynamic = plain(&code);
    assert_eq!(dynamic.layout.needs.features, ["shaderSampledImageArrayDynamicIndexing"]);
    assert!(
        assembly(&dynamic, 0).contains("%uint_3") && !assembly(&dynamic, 0).contains("OpSwitch")
    );
    assert_eq!(emitted(&code, &both::for_lavapipe()).layout.needs.features, [""; 0]);
}

#[test]
fn a_uniform_block_that_core_vulkan_cannot_lay_out_keeps_its_bytes() {
    let source = format!(
        "{RESULTS} layout(binding = 1, std140) uniform Tight {{ mat2 turn; }};
        void main() {{ results = float[](turn[0].x, turn[0].y, turn[1].x, turn[1].y); }}"
    );
    let code = of_module(edited(Stage::Compute, &source, &[("MatrixStride 16", "MatrixStride 8")]));
    let bytes = bytemuck::cast_slice(&[1f32, 2., 3., 4., 5., 6., 7., 8.]);
    for flat_blocks in [false, true] {
        let vulkan = emitted(&code, &VulkanOptions::default().with_flat_blocks(flat_blocks));
        assert_eq!(assembly(&vulkan, 0).contains("\"results\""), !flat_blocks);
        let scene = Scene { buffers: vec![Input::uniform(1, bytes)], ..Scene::default() };
        assert_eq!(results(&vulkan, scene), [1., 2., 3., 4.]);
    }
}

#[test]
fn each_counter_buffer_has_its_own_descriptor_and_offset() {
    let source = format!(
        "{RESULTS} layout(binding = 0, offset = 4) uniform atomic_uint grid[2][3];
        layout(binding = 0, offset = 28) uniform atomic_uint other;
        void main() {{
            int one = int(results[3]) + 1;
            results[0] = atomicCounterAdd(grid[one][one], 100); results[1] = atomicCounterDecrement(other);
        }}"
    );
    let vulkan = plain(&of_module(edited(
        Stage::Compute,
        &source,
        &[("%other Binding 0", "%other Binding 5")],
    )));
    let numbers: Vec<u32> = (0..12).collect();
    let counters = |binding| Input {
        kind: BufferKind::Counter,
        binding,
        bytes: bytemuck::cast_slice(&numbers),
    };
    let mut state = DrawState::texture(0);
    state.counter_offsets[..2].copy_from_slice(&[1, 3]);
    let outcome = dispatch(
        &vulkan,
        Scene { buffers: vec![counters(0), counters(5)], ..Scene::default() },
        state,
    );
    let [results, first, second] = [0, 1, 2].map(|at| words(&outcome.buffers[at]));
    assert_eq!((results[0], results[1]), (6f32.to_bits(), 9f32.to_bits()));
    assert_eq!((first[6], second[10]), (106, 9));
}

#[test]
fn barriers_and_atomics_get_semantics_that_vulkan_has() {
    // The scope and the semantics of a memory barrier, and what is left of them.
    let cases = [
        ((1, 0x410), Some("%uint_1 %uint_72")),
        ((1, 0xFC0), Some("%uint_1 %uint_2376")),
        ((2, 0x108), Some("%uint_2 %uint_264")),
        ((1, 0x8), None),
        ((4, 0x48), None),
    ];
    for ((scope, semantics), expected) in cases {
        let source = format!("{RESULTS} void main() {{ memoryBarrierImage(); }}");
        let constants = format!(
            "%scope = OpConstant %uint {scope}\n%given = OpConstant %uint {semantics}\n%main = OpFunction"
        );
        let edits = [
            ("%main = OpFunction", &*constants),
            ("Barrier %uint_1 %uint_2056", "Barrier %scope %given"),
        ];
        let text = assembly(&plain(&of_module(edited(Stage::Compute, &source, &edits))), 0);
        assert_eq!(
            text.lines().find_map(|line| line.trim().strip_prefix("OpMemoryBarrier ")),
            expected
        );
    }
    let source = format!(
        "{RESULTS} shared uint n; void main() {{ results[0] = atomicCompSwap(n, 1, 16); barrier(); }}"
    );
    let edits = [
        ("%uint_1 %uint_0 %uint_0", "%uint_1 %uint_16 %uint_16"),
        ("%uint_2 %uint_2 %uint_264", "%uint_2 %uint_1 %uint_0"),
    ];
    let text = assembly(&plain(&of_module(edited(Stage::Compute, &source, &edits))), 0);
    assert!(
        text.contains("%n %uint_1 %uint_0 %uint_0") && text.contains("%uint_2 %uint_1 %uint_264"),
        "{text}"
    );
}

#[test]
fn small_types_in_the_default_block_ask_for_their_storage_features() {
    for (ty, feature) in [
        ("float16_t", "uniformAndStorageBuffer16BitAccess"),
        ("int8_t", "uniformAndStorageBuffer8BitAccess"),
    ] {
        let source = format!(
            "#extension GL_EXT_shader_explicit_arithmetic_types : require
            {RESULTS} layout(location = 0) uniform {ty} small; void main() {{ results[0] = float(small * small); }}"
        );
        let vulkan = plain(&linked(&[(Stage::Compute, &source)]));
        assert!(vulkan.layout.needs.features.contains(&feature), "{:?}", vulkan.layout.needs);
        assert_eq!(results(&vulkan, Scene { default_block: &[0; 16], ..Scene::default() })[0], 0.0);
    }
}

#[test]
fn a_long_loose_array_is_copied_by_a_loop() {
    let source = format!(
        "{RESULTS} layout(location = 0) uniform bool flags[20][20];
        float pick(bool all[20][20], int at) {{ all[0][0] = false; return float(all[at][19 - at]); }}
        void main() {{ for (int i = 0; i < 4; i++) results[i] = pick(flags, i * 6); }}"
    );
    let vulkan = plain(&linked(&[(Stage::Compute, &source)]));
    assert!(vulkan.modules[0].1.len() < 1000, "{}", assembly(&vulkan, 0));
    let mut block = [[[0u32; 4]; 20]; 20];
    (block[6][13][0], block[18][1][0]) = (1, 1);
    let default_block = bytemuck::cast_slice(block.as_flattened());
    assert_eq!(results(&vulkan, Scene { default_block, ..Scene::default() }), [0., 1., 0., 1.]);
}
