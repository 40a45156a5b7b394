//! Random pipelines draw and capture the same values once they are optimized.

use crate::optimized::{optimized, words};
use crate::pipeline::Pipeline;
use crate::property::{self, fail};
use crate::support::glsl;
use glspv::Stage;
use glspv_harness::{Canvas, Context, Draw, DriverProgram, SpirvStage};

/// How many locations the outputs of `modules` take, counting an array as one.
fn locations(modules: &[Vec<u8>]) -> usize {
    let program = crate::optimized::link(modules).program().clone();
    let slots = program.slot_map().slots().iter().filter(|slot| slot.built_in.is_none());
    let outputs = slots.filter(|slot| slot.direction == glspv::query::Direction::Output);
    outputs
        .map(|slot| (slot.stage, slot.locations.start))
        .collect::<std::collections::BTreeSet<_>>()
        .len()
}

#[test]
fn random_pipelines_draw_and_capture_the_same() {
    let context = Context::new().unwrap();
    let mut totals = [0; 2];
    property::check(12, Pipeline::random, |Pipeline { sources }| {
        let run = |modules: &[Vec<u8>]| {
            let stages: Vec<_> = sources
                .iter()
                .zip(modules)
                .map(|(source, bytes)| SpirvStage::new(source.0, bytes))
                .collect();
            let has_patches = sources.iter().any(|source| source.0 == Stage::TessEvaluation);
            let draw = Draw::new(if has_patches { glow::PATCHES } else { glow::TRIANGLES }, 3);
            let (canvas, program) = (
                Canvas::new(&context, [4, 4])?,
                DriverProgram::from_spirv(&context, &stages, false)?,
            );
            let captured = words(&canvas.capture(&program, draw, &[], glow::TRIANGLES, 1024)?);
            // GLSL does not keep the sign of a zero.
            let captured: Vec<_> =
                captured.iter().map(|&word| if word << 1 == 0 { 0 } else { word }).collect();
            canvas.colors().map(|colors| (colors, captured))
        };
        let original: Vec<_> = sources.iter().map(|(stage, source)| glsl(*stage, source)).collect();
        let ours = optimized(&original).map_err(fail)?;
        let (expected, found) = (run(&original).map_err(fail)?, run(&ours).map_err(fail)?);
        if expected.0.iter().any(|color| color[3] != 1.0)
            || expected.1.iter().all(|&word| word == 0)
        {
            return Err(fail("the original has not drawn or has not captured"));
        }
        totals = [totals[0] + locations(&original), totals[1] + locations(&ours)];
        if found == expected {
            Ok(())
        } else {
            Err(fail(format!("found {found:x?}, not {expected:x?}")))
        }
    });
    println!("locations before and after: {totals:?}");
    assert!(totals[1] < totals[0]);
}
