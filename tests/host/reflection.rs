//! What a reflection holds.

use crate::{reflect, support};
use glspv::host::{BlockKind, MemoryQualifier, Reflection, VariableKind};
use glspv::{Code, LinkOptions, Module, SpecValue, Stage, Target};
use serde_json::json;

#[test]
fn a_vulkan_module_keeps_its_sets_push_constants_and_qualifiers() {
    let reflection = reflect(
        "layout(constant_id = 4) const int COUNT = 2;
        layout(local_size_x_id = 5, local_size_y = 3) in;
        struct Light { vec3 color; mat2 turns[COUNT]; };
        layout(set = 2, binding = 1) restrict readonly buffer Lights { Light all[]; } lights[4];
        layout(set = 3, binding = 1) uniform Unused { float unused; };
        layout(push_constant) uniform Push { layout(offset = 8) float gain; } push;
        layout(set = 1, binding = 7, rgb10_a2) writeonly uniform image2D picture;
        void main() { imageStore(picture, ivec2(0), lights[1].all[0].color.xyzz * push.gain); }",
    );
    let stored = serde_json::to_value(&reflection).unwrap();
    let turns = json!({"name": "turns", "type": "mat2", "offset": 16, "size": 32, "alignment": 8, "matrix_stride": 8,
        "arrays": [{"length": 2, "stride": 16, "is_specialized": true, "constant_id": 4}]});
    let lights = json!({"kind": "storage", "name": "Lights", "instance_name": "lights", "set": 2, "binding": 1,
        "arrays": [{"length": 4}], "size": 48, "qualifiers": ["readonly", "restrict"], "referenced_by": ["compute"],
        "members": [{"name": "all", "type": "struct", "struct_name": "Light", "offset": 0, "size": 48, "alignment": 16,
            "arrays": [{"length": 0, "stride": 48}], "qualifiers": ["readonly", "restrict"],
            "members": [{"name": "color", "type": "vec3", "offset": 0, "size": 12, "alignment": 16}, turns]}]});
    pretty_assertions::assert_eq!(stored["blocks"][1], lights);
    assert!(reflection.block("Unused").unwrap().referenced_by.is_empty());
    let push = reflection.block("push").unwrap();
    assert_eq!((push.kind, push.binding, push.size_with(0)), (BlockKind::PushConstant, None, 12));
    let picture = &reflection.variables[0];
    assert_eq!((picture.kind, picture.set, picture.binding), (VariableKind::Image, 1, Some(7)));
    assert_eq!(picture.format.as_deref(), Some("rgb10_a2"));
    assert_eq!(picture.qualifiers, [MemoryQualifier::WriteOnly]);
    assert_eq!(stored["work_group_size"][0]["constant_id"], 5);
    assert_eq!(stored["work_group_size"][1], json!({"length": 3}));

    assert_eq!(serde_json::from_value::<Reflection>(stored).unwrap(), reflection);
    assert_eq!(
        ron::from_str::<Reflection>(&ron::to_string(&reflection).unwrap()).unwrap(),
        reflection
    );
    let nameless = serde_json::to_string(&reflection.without_names()).unwrap();
    assert!(
        ["Light", "turns", "picture", "COUNT", "push\""]
            .iter()
            .all(|name| !nameless.contains(name))
    );
}

#[test]
fn a_link_adds_locations_struct_members_and_captures() {
    let shared = "layout(binding = 0) buffer Data { float x; };";
    let vertex = format!(
        "layout(constant_id = 1) const float GAIN = 0.1; {}
        struct Fog {{ vec3 color; float ranges[2]; }}; layout(location = 3) uniform Fog fog;
        layout(location = 0, xfb_buffer = 1, xfb_offset = 4, xfb_stride = 32) out vec3 tint;
        void main() {{ tint = fog.color * GAIN * x; }}",
        shared.replace("buffer", "readonly buffer")
    );
    let fragment =
        format!("{shared} layout(location = 0) out float depth; void main() {{ depth = x++; }}");
    let (vertex, fragment) =
        (support::glsl(Stage::Vertex, &vertex), support::glsl(Stage::Fragment, &fragment));
    let (target, gain) = (Target::desktop(), SpecValue { id: 1, bits: 2f32.to_bits().into() });
    let vertex = Module::parse(&vertex, &target)
        .unwrap()
        .specialize(Stage::Vertex, "main", &[gain])
        .unwrap();
    let shaders = [support::shader(&fragment, &target).unwrap(), vertex];
    let program = glspv::link(&shaders, &target, LinkOptions::default()).unwrap();
    let reflection = Reflection::of_program(&program, &shaders).unwrap();

    let [data] = &reflection.blocks[..] else { panic!("{:?}", reflection.blocks) };
    assert_eq!(
        (&data.referenced_by[..], data.qualifiers.len()),
        (&[Stage::Vertex, Stage::Fragment][..], 0)
    );
    let listed: Vec<_> = reflection
        .variables
        .iter()
        .map(|it| (&*it.name, it.location, it.offset, it.stride))
        .collect();
    let expected = [
        ("fog.color", Some(3), None, None),
        ("fog.ranges", Some(4), None, None),
        ("depth", Some(0), None, None),
        ("tint", None, Some(4), Some(32)),
    ];
    assert_eq!(listed, expected);
    let gain = &reflection.specialization_constants[0];
    assert_eq!([&gain.name, &gain.ty, &gain.default, &gain.value], ["GAIN", "float", "0.1", "2.0"]);
    assert!(
        Reflection::of_program(&program, &shaders[1..]).unwrap_err().has(Code::StageCombination)
    );
}

/// A compute shader that uses a storage block `%B`, which `types` declare.
pub fn module(decorations: &str, types: &str) -> Vec<u8> {
    support::assembly(&format!(
        r#"OpCapability Shader
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 1 1 1
        {decorations}
        OpDecorate %B BufferBlock
        OpDecorate %b Binding 0
        %void = OpTypeVoid
        %f = OpTypeFloat 32
        %u = OpTypeInt 32 0
        %three = OpConstant %u 3
        {types}
        %p = OpTypePointer Uniform %B
        %b = OpVariable %p Uniform
        %fn = OpTypeFunction %void
        %main = OpFunction %void None %fn
        %start = OpLabel
        %copy = OpCopyObject %p %b
        OpReturn
        OpFunctionEnd"#
    ))
}

#[test]
fn a_layout_that_is_incomplete_or_huge_is_refused() {
    let code = |module| Reflection::of_modules([module]).unwrap_err()[0].code;
    assert_eq!(code(module("", "%B = OpTypeStruct %f")), Code::LayoutIncomplete);
    let far = "OpMemberDecorate %B 0 Offset 0\nOpDecorate %a ArrayStride 4000000000";
    assert_eq!(
        code(module(far, "%a = OpTypeArray %f %three\n%B = OpTypeStruct %a")),
        Code::InvalidSize
    );
    let doubling: String =
        (1..50).map(|at| format!("%s{at} = OpTypeStruct %s{0} %s{0}\n", at - 1)).collect();
    let types = format!("%s0 = OpTypeStruct %f\n{doubling}%B = OpTypeStruct %s49");
    assert_eq!(code(module("", &types)), Code::TooLarge);
}
