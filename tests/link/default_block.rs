//! The layout of the default uniform block.

use crate::support::{glsl, shader};
use glspv::ir::Mode;
use glspv::ir::layout::{self, Path, Place};
use glspv::query::DefaultBlock;
use glspv::{LinkOptions, ProgramCode, Stage, Target};

fn linked() -> ProgramCode {
    let source = "
        struct Lamp { float power; sampler2D mask; dvec3 place; vec2 steps[3]; };
        layout(location = 0) uniform bool on = true;
        layout(location = 1) uniform Lamp lamps[2];
        layout(location = 20) uniform mat2x3 turn = mat2x3(1, 2, 3, 4, 5, 6);
        layout(location = 21) uniform double grid[2][2] = {{1, 2}, {3, 4}};
        layout(location = 30, binding = 3) uniform sampler2D pages[2];
        layout(location = 32, binding = 5, r32f) uniform image2D sink;
        void main() {
            float sum = lamps[int(on)].power + turn[0].x + float(grid[1][1]);
            imageStore(sink, ivec2(0), sum * textureLod(pages[1], vec2(0), 0));
        }";
    let target = Target::desktop();
    let shader = shader(&glsl(Stage::Compute, source), &target).unwrap();
    ProgramCode::link(&[shader], &target, LinkOptions::default()).unwrap()
}

#[test]
fn uniforms_lie_in_rows_with_their_initial_values() {
    let block = linked().program().default_block();
    let places: Vec<_> =
        block.slots().iter().map(|slot| (slot.offset, slot.sampler_index)).collect();
    let lamps = [(32, 0), (64, 0), (64, 1), (96, 1), (160, 1), (192, 1), (192, 2), (224, 2)];
    let rest = [(288, 2), (320, 2), (352, 2), (384, 2), (384, 4)];
    assert_eq!(places, [&[(0, 0)][..], &lamps, &rest].concat());
    assert_eq!((block.sampler_units(), block.image_units()), (&[0, 0, 3, 4][..], &[5][..]));

    let mut expected = vec![0; 384];
    expected[..4].copy_from_slice(&1u32.to_ne_bytes());
    for (at, value) in [288, 292, 296, 304, 308, 312].into_iter().zip(1u8..) {
        expected[at..at + 4].copy_from_slice(&f32::from(value).to_ne_bytes());
    }
    for (at, value) in [320, 336, 352, 368].into_iter().zip(1u8..) {
        expected[at..at + 8].copy_from_slice(&f64::from(value).to_ne_bytes());
    }
    assert_eq!(block.initial_bytes(), expected);
}

#[test]
fn a_variables_type_gives_the_offsets_of_the_table() {
    let code = linked();
    let (program, block) = (code.program(), code.program().default_block());
    let mut declarations = code.stages()[0].declarations.clone();
    let (types, mut compared) = (&mut declarations.types, 0);
    for (_, data) in declarations.variables.iter().filter(|(_, data)| data.mode == Mode::Uniform) {
        let ty = DefaultBlock::lay_out(types, data.ty);
        assert_eq!(types.bare(ty), types.bare(data.ty));
        let first = program.uniform_at(data.placement.location.unwrap()).unwrap().0;
        let mut slots = block.slots()[first as usize..].iter();
        let root = Place::root(ty).moved(block.slots()[first as usize].offset);
        layout::walk(types, root, &Path::anonymous(), &mut |leaf| {
            let slot = slots.next().unwrap();
            assert_eq!(leaf.offset, slot.offset);
            assert!(leaf.array.is_none_or(|array| array.stride == slot.array_stride));
            compared += 1;
        });
    }
    assert_eq!(compared, block.slots().len());
}
