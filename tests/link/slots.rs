//! The slot map.

use crate::sketch::program;
use glspv::Stage;
use glspv::ir::BuiltIn;
use glspv::query::{AssignedResource, Direction, InterfaceSlot};

const THREE_STAGES: &str = "
    [vertex]
    struct Frame { mat2 turn; dvec3 far; };
    AT(0) in dvec4 place; AT(2) out Frame frames[2]; layout(location = 0, component = 2) out vec2 uv;
    AT(20) out float spare;
    void main() { READ(place); frames[0].turn = mat2(0); uv = vec2(0); gl_Position = vec4(0); }
    [geometry]
    struct Frame { mat2 turn; dvec3 far; };
    layout(points) in; layout(points, max_vertices = 1) out;
    layout(location = 0, component = 2) in vec2 uv[]; AT(2) in Frame frames[][2];
    AT(1) out Shade { vec4 base; layout(xfb_offset = 16) float glow; layout(xfb_offset = 4) float age; };
    void main() { READ(uv[0]); READ(frames[0][0].turn); base = vec4(0); }
    [fragment]
    AT(1) in Shade { vec4 base; float glow; float age; }; layout(location = 0, index = 1) out vec4 color;
    void main() { color = base; }";

fn places(slots: &[InterfaceSlot]) -> Vec<(u32, u32, u8)> {
    let located = slots.iter().filter(|slot| slot.built_in.is_none());
    let mut places: Vec<_> =
        located.map(|slot| (slot.locations.start, slot.locations.end, slot.component)).collect();
    places.sort();
    places
}

#[test]
fn inner_interfaces_keep_their_locations() {
    let program = program(THREE_STAGES);
    let of = |stage, direction| program.slot_map().interface(stage, direction);
    assert_eq!(places(of(Stage::Vertex, Direction::Input)), [(0, 1, 0)]);
    let taken = [(0, 1, 2), (2, 4, 0), (4, 6, 0), (6, 8, 0), (8, 10, 0)];
    assert_eq!(places(of(Stage::Geometry, Direction::Input)), taken);
    let given = of(Stage::Vertex, Direction::Output);
    assert_eq!(places(given), [&taken[..], &[(20, 21, 0)]].concat());
    let built_ins: Vec<_> = given.iter().filter_map(|slot| slot.built_in).collect();
    assert_eq!(built_ins, [BuiltIn::Position]);
    assert!(given.iter().all(|slot| slot.is_active == (slot.locations.start != 20)));
    assert_eq!(of(Stage::Fragment, Direction::Output)[0].index, 1);
    assert!(of(Stage::TessControl, Direction::Input).is_empty());
}

#[test]
fn each_input_knows_its_output() {
    let program = program(THREE_STAGES);
    let map = program.slot_map();
    for (from, to, count) in
        [(Stage::Vertex, Stage::Geometry, 5), (Stage::Geometry, Stage::Fragment, 3)]
    {
        let inputs = map.interface(to, Direction::Input);
        assert_eq!(inputs.len(), count);
        for input in inputs {
            let output = &map.slots()[input.source.unwrap() as usize];
            assert_eq!((output.stage, output.direction), (from, Direction::Output));
            assert_eq!((&output.locations, output.shape), (&input.locations, input.shape));
        }
    }
}

#[test]
fn a_captured_output_knows_its_offset() {
    let program = program(THREE_STAGES);
    let offset = |slot: &InterfaceSlot| {
        Some((slot.locations.start, program.captured_varyings()[slot.capture? as usize].offset))
    };
    let captured: Vec<_> = program.slot_map().slots().iter().filter_map(offset).collect();
    assert_eq!(captured, [(2, 16), (3, 4)]);
}

#[test]
fn a_counter_is_assigned_its_uniform() {
    let program = program(
        "[fragment]
        AT(0) uniform float gain; layout(binding = 0, offset = 4) uniform atomic_uint hits;
        void main() { READ(gain); atomicCounter(hits); }",
    );
    let resources: Vec<_> = program.assignments().iter().map(|it| it.resource).collect();
    assert_eq!(resources, [AssignedResource::Location(0), AssignedResource::AtomicCounter(1)]);
    assert_eq!(&program[program.uniforms()[1].name], "hits");
}
