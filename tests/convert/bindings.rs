//! Sets and bindings become GL bindings.

use crate::converted::*;
use glspv::convert::{Binding, Bindings, ConvertOptions, PushConstants};
use glspv::{Code, Stage};
use glspv_harness::{Context, Input, Sampling, Texels, Texture};
use pretty_assertions::assert_eq;

fn every_kind() -> Vec<u8> {
    let declarations = "layout(set = 1, binding = 0) uniform Late { float value; } late;
        layout(set = 0, binding = 9) uniform Many { float value; } many[3];
        layout(set = 0, binding = 2) uniform Unused { float value; } unused;
        layout(set = 2, binding = 0) buffer Stored { float value; } stored[2];
        layout(set = 3, binding = 1) uniform sampler2D maps[2];
        layout(set = 3, binding = 0, rgba32f) uniform readonly image2D pictures[2];
        layout(push_constant) uniform Push { float value; } push;";
    storing(
        declarations,
        &[
            "late.value",
            "many[0].value",
            "many[gl_NumWorkGroups.x + 1].value",
            "stored[1].value",
            "textureLod(maps[1], vec2(0), 0).x",
            "imageLoad(pictures[1], ivec2(0)).x",
            "push.value",
        ],
    )
}

/// Gives each descriptor the value `100 * set + 10 * binding + element`, and checks what is read.
fn run_every_kind(gl: &Gl) {
    let context = Context::new().unwrap();
    let [uniform, storage, textures, images] = gl.bindings.lists().map(|list| {
        let used = list.iter().filter(|entry| entry.set != 7 && !entry.stages.is_empty());
        let slots = used.flat_map(|entry| entry.slots().map(move |slot| (entry, slot)));
        slots
            .map(|(entry, slot)| {
                (slot.gl_binding, [(100 * entry.set + 10 * entry.binding + slot.element) as f32; 4])
            })
            .collect::<Vec<_>>()
    });
    let texture = |texel| Texture::new(&context, Texels::Colors(1, &[texel])).unwrap();
    images.iter().for_each(|&(unit, texel)| texture(texel).bind_image(unit).unwrap());
    let textures: Vec<_> = textures.iter().map(|&(unit, texel)| (unit, texture(texel))).collect();
    textures
        .iter()
        .for_each(|(unit, texture)| texture.bind(*unit, Some(Sampling::NEAREST)).unwrap());
    let push = bytes(&[0.5; 4]);
    let mut inputs = vec![gl.pushed(&push)];
    inputs
        .extend(uniform.iter().map(|(at, values)| Input::uniform(*at, bytemuck::bytes_of(values))));
    inputs
        .extend(storage.iter().map(|(at, values)| Input::storage(*at, bytemuck::bytes_of(values))));
    assert_eq!(gl.results(&context, 7, &inputs), [100., 90., 92., 201., 311., 301., 0.5]);
}

/// Each entry as its name, first GL binding and count.
fn places(list: &[Binding]) -> Vec<(&str, u32, u32)> {
    list.iter().map(|entry| (entry.name.as_str(), entry.gl_binding, entry.count)).collect()
}

fn pinning(pinned: Bindings) -> ConvertOptions {
    ConvertOptions { pinned, ..ConvertOptions::default() }
}

fn pinning_uniform_blocks(pins: &[Binding]) -> ConvertOptions {
    pinning(Bindings { uniform_blocks: pins.into(), ..Bindings::default() })
}

#[test]
fn each_kind_counts_from_zero_in_order_of_set_and_binding() {
    let gl = convert(&[every_kind()]);
    assert_eq!(places(&gl.bindings.uniform_blocks), [("many", 0, 3), ("late", 3, 1)]);
    assert_eq!(gl.bindings.push_constants, Some(PushConstants { gl_binding: 4, size: 16 }));
    assert_eq!(places(&gl.bindings.storage_blocks), [("stored", 0, 2), ("Results", 2, 1)]);
    assert_eq!(places(&gl.bindings.textures), [("maps", 0, 2)]);
    assert_eq!(places(&gl.bindings.images), [("pictures", 0, 2)]);
    run_every_kind(&gl);
}

#[test]
fn the_rest_goes_around_pins() {
    let gl = convert_with(
        &[every_kind()],
        &pinning(Bindings {
            push_constants: Some(PushConstants { gl_binding: 1, size: 0 }),
            uniform_blocks: vec![Binding::pin(5, 5, 2)],
            storage_blocks: vec![Binding::pin(7, 0, 0)],
            textures: vec![Binding::pin(3, 1, 11)],
            images: vec![Binding::pin(3, 0, 4)],
            ..Bindings::default()
        }),
    );
    assert_eq!(places(&gl.bindings.uniform_blocks), [("many", 3, 3), ("late", 0, 1), ("", 2, 1)]);
    assert_eq!(gl.bindings.push_constants, Some(PushConstants { gl_binding: 1, size: 16 }));
    assert_eq!(places(&gl.bindings.storage_blocks), [("stored", 1, 2), ("Results", 0, 1)]);
    assert_eq!(places(&gl.bindings.textures), [("maps", 11, 2)]);
    assert_eq!(places(&gl.bindings.images), [("pictures", 4, 2)]);
    run_every_kind(&gl);
}

#[test]
fn an_assignment_is_reused_and_grows() {
    let first = convert(&[every_kind()]);
    assert_eq!(convert_with(&[every_kind()], &pinning(first.bindings.clone())), first);
    let other = "layout(binding = 0) uniform Early { float x; }; layout(set = 1, binding = 0) uniform Same { float y; };";
    let second = convert_with(&[storing(other, &["x + y"])], &pinning(first.bindings.clone()));
    assert_eq!(
        places(&second.bindings.uniform_blocks),
        [("Early", 5, 1), ("many", 0, 3), ("late", 3, 1)]
    );
    assert_eq!(second.bindings.uniform_blocks[1].stages, []);
    assert_eq!(convert_with(&[every_kind()], &pinning(second.bindings)).modules, first.modules);
}

#[test]
fn stages_agree_in_whatever_order_they_come() {
    let (a, b) = (
        "layout(set = 1, binding = 1) uniform A { vec4 a; };",
        "layout(binding = 4) uniform B { vec4 b; };",
    );
    let vertex = vulkan(Stage::Vertex, &format!("{a} void main() {{ gl_Position = a; }}"));
    let fragment = vulkan(
        Stage::Fragment,
        &format!("{a}{b} layout(location = 0) out vec4 c; void main() {{ c = a + b; }}"),
    );
    let gl = convert(&[&vertex, &fragment]);
    assert_eq!(convert(&[&fragment, &vertex]), gl);
    assert_eq!(places(&gl.bindings.uniform_blocks), [("B", 0, 1), ("A", 1, 1)]);
    assert_eq!(gl.bindings.uniform_blocks[1].stages, [Stage::Vertex, Stage::Fragment]);
    assert_eq!(gl.link(&glspv::Target::gl46_min()).unwrap().uniform_blocks().len(), 2);
}

#[test]
fn pins_that_meet_or_cannot_be_are_refused() {
    let module = [every_kind()];
    let huge = Binding { count: u32::MAX, ..Binding::pin(0, 9, 0) };
    for (pins, code, cause) in [
        (
            [Binding::pin(0, 9, 4), Binding::pin(1, 0, 6)],
            Code::BindingConflict,
            "set 0 binding 9 and set 1 binding 0 are both pinned to uniform buffer binding 6",
        ),
        (
            [Binding::pin(1, 0, 4), Binding::pin(1, 0, 6)],
            Code::BindingConflict,
            "set 1 binding 0 is pinned twice",
        ),
        ([Binding::pin(1, 0, u32::MAX), huge], Code::TooLarge, "limit"),
    ] {
        let errors = try_convert(&module, &pinning_uniform_blocks(&pins)).unwrap_err();
        assert!(errors.has(code) && errors.to_string().contains(cause), "{errors}");
    }
    // Two programs may share a GL binding between descriptors that neither uses both of.
    let shared = pinning_uniform_blocks(&[Binding::pin(1, 0, 4), Binding::pin(6, 0, 4)]);
    assert_eq!(at(&convert_with(&module, &shared).bindings.uniform_blocks, 1, 0), 4);
}
