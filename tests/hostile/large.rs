//! Honest large shaders go through, and what they take grows no faster than they do.

use crate::materials::{Style, materials};
use crate::support;
use glspv::convert::{ConvertOptions, convert};
use glspv::{EmitOptions, LinkOptions, ProgramCode, Stage, Target, passes};
use glspv_harness::tools;

/// Lowers, optimizes, emits and converts a shader. Gives the peak of the heap, and the written modules.
fn process(style: Style, count: usize) -> (u64, Vec<Vec<u32>>) {
    let module = support::glsl(Stage::Fragment, &materials(style, count));
    let (target, mut written) = (Target::desktop(), Vec::new());
    let shader = support::shader(&module, &target).unwrap();
    let heap = allocation_counter::measure(|| {
        let mut code =
            ProgramCode::link([&shader], &target, LinkOptions::new().with_separable(true)).unwrap();
        for is_flat in [false, true] {
            written.extend(code.emit(EmitOptions::default().with_flat_blocks(is_flat)).unwrap());
        }
        let mut optimized = code.clone();
        written.extend(
            optimized.optimize().and_then(|()| optimized.emit(EmitOptions::default())).unwrap(),
        );
        drop(optimized);
        code.run(&[passes::LOWER, passes::TO_SLOTS, passes::EXPAND].concat()).unwrap();
        written.extend(convert([&shader], &ConvertOptions::default()).unwrap().modules);
    });
    (heap.bytes_max, written.into_iter().map(|(_, words)| words).collect())
}

#[test]
fn material_shaders_take_memory_in_proportion() {
    for style in Style::ALL {
        let ((small, written), (large, _)) = (process(style, 8), process(style, 64));
        assert!(
            large <= 10 * small,
            "{style:?}: {small} bytes, and {large} for eight times as much"
        );
        for words in written {
            tools::validate(bytemuck::cast_slice(&words), "opengl4.5").unwrap();
        }
    }
}

#[test]
#[ignore = "slow in a debug build"]
fn material_shaders_past_the_fixed_part_of_the_budget_go_through() {
    for (style, count) in [(Style::Switch, 3000), (Style::Chain, 1000)] {
        assert_eq!(process(style, count).1.len(), 4);
    }
}
