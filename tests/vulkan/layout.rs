//! The layout data, and the caller's schemes.

use crate::both::{emitted, linked};
use crate::support::{assert_golden, repository};
use glspv::vulkan::{Layout, Numbering, Pin, Resource, Scheme, VulkanOptions};
use glspv::{Code, ProgramCode, Stage};
use pretty_assertions::assert_eq;

const VERTEX: &str = "layout(location = 0) in dvec3 wide; layout(location = 1) in vec2 uv;
    layout(location = 0, xfb_buffer = 1, xfb_offset = 4) out vec2 at;
    layout(binding = 3, std140) uniform Camera { mat4 view; } cameras[2];
    void main() { at = uv; gl_Position = cameras[gl_InstanceID % 2].view * vec4(wide, 1); }";

const FRAGMENT: &str = "layout(location = 0) in vec2 at; layout(location = 0) out vec4 color;
    struct Layer { sampler2DRect map; bool on; }; layout(location = 0) uniform Layer layers[2];
    layout(location = 4) uniform vec2 scale = vec2(0, 1);
    layout(location = 5, binding = 2) uniform samplerBuffer list;
    layout(location = 6, binding = 1) writeonly uniform image2D picture;
    layout(binding = 0, offset = 8) uniform atomic_uint hits;
    layout(binding = 4) readonly buffer Data { vec4 data; };
    void main() {
        color = layers[1].on ? texture(layers[1].map, at * scale) : texelFetch(list, 0);
        imageStore(picture, ivec2(gl_FragCoord.xy), vec4(atomicCounterIncrement(hits)));
        if (false) color = data;
    }";

fn program() -> ProgramCode {
    linked(&[(Stage::Vertex, VERTEX), (Stage::Fragment, FRAGMENT)])
}

fn places(layout: &Layout) -> Vec<(&str, u32, u32)> {
    layout.descriptors.iter().map(|it| (it.name.as_str(), it.set, it.binding)).collect()
}

#[test]
fn a_program_with_every_kind_of_resource_has_this_layout() {
    let mut code = program();
    let layout = emitted(&code, &VulkanOptions::default()).layout;
    let json = serde_json::to_string_pretty(&layout).unwrap() + "\n";
    assert_golden(&repository("tests/vulkan/layout.json"), &json);
    // The optimizer removes the only use of `Data`.
    code.optimize().unwrap();
    assert_eq!(emitted(&code, &VulkanOptions::default()).layout, layout);
}

#[test]
fn a_scheme_numbers_each_kind_around_its_pins() {
    let scheme = Scheme::default()
        .with_kind(Resource::Sampler, Numbering::by_gl_binding(1, 10))
        .with_kind(Resource::Image, Numbering::starting_at(1, 10))
        .with_pin(Pin { resource: Resource::StorageBlock, index: 0, set: 0, binding: 1 });
    let layout = emitted(&program(), &VulkanOptions::default().with_scheme(scheme)).layout;
    let expected = [
        ("", 0, 0),
        ("Data", 0, 1),
        ("Camera[0]", 0, 2),
        ("", 0, 3),
        ("layers[0].map", 1, 10),
        ("picture", 1, 11),
        ("list", 1, 12),
    ];
    assert_eq!(places(&layout), expected);
}

#[test]
fn a_scheme_that_cannot_hold_says_why() {
    let (code, empty) = (program(), Scheme::default);
    let pin = |resource, index| Pin { resource, index, set: 0, binding: 2 };
    let cases = [
        (
            empty()
                .with_pin(pin(Resource::StorageBlock, 0))
                .with_kind(Resource::Sampler, Numbering::by_gl_binding(0, 0)),
            "both storage block `Data` and sampler `list` at set 0 binding 2",
        ),
        (
            empty().with_pin(pin(Resource::UniformBlock, 1)),
            "uniform block 1, which starts no descriptor",
        ),
        (
            empty()
                .with_pin(pin(Resource::DefaultBlock, 0))
                .with_pin(pin(Resource::DefaultBlock, 0)),
            "twice",
        ),
        (
            empty().with_kind(Resource::Sampler, Numbering::starting_at(1, u32::MAX)),
            "no binding for sampler `list`",
        ),
        (
            empty().with_kind(Resource::Image, Numbering::by_gl_binding(1, u32::MAX)),
            "no binding for image `picture`",
        ),
    ];
    for (scheme, cause) in cases {
        let errors = code.emit_vulkan(&VulkanOptions::default().with_scheme(scheme)).unwrap_err();
        assert!(
            errors.has(Code::BindingConflict) && errors.to_string().contains(cause),
            "{errors}"
        );
    }
}

#[test]
fn a_block_shares_the_descriptor_of_an_array_that_starts_with_it() {
    let block = "layout(binding = 0) readonly buffer S { vec4 v; }";
    let color = "layout(location = 0) out vec4 color;";
    let code = linked(&[
        (Stage::Vertex, &format!("{block} s; void main() {{ gl_Position = s.v; }}")),
        (Stage::Fragment, &format!("{block} s[2]; {color} void main() {{ color = s[1].v; }}")),
    ]);
    let scheme =
        Scheme::default().with_kind(Resource::StorageBlock, Numbering::by_gl_binding(1, 4));
    let layout = emitted(&code, &VulkanOptions::default().with_scheme(scheme)).layout;
    let [only] = &layout.descriptors[..] else { panic!("{:?}", layout.descriptors) };
    assert_eq!((only.binding, only.elements.len(), only.stages), (4, 2, code.program().stages()));
}
