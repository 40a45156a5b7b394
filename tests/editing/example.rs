//! The example pass, on a real context.

#[allow(dead_code, reason = "its `main` is not run")]
#[path = "../../examples/pass.rs"]
mod pass;

use glspv::{EmitOptions, ProgramCode};
use glspv_harness::{Canvas, Context, Draw, DriverProgram, SpirvStage, tools};

const SIDE: u16 = 8;

fn draw(context: &Context, code: &ProgramCode) -> Vec<[f32; 4]> {
    let modules = code.emit(EmitOptions::default()).unwrap();
    let stages: Vec<_> = modules
        .iter()
        .map(|(stage, words)| {
            tools::validate(bytemuck::cast_slice(words), "opengl4.5").unwrap();
            SpirvStage::new(*stage, bytemuck::cast_slice(words))
        })
        .collect();
    let program = DriverProgram::from_spirv(context, &stages, false).unwrap();
    let canvas = Canvas::new(context, [SIDE; 2]).unwrap();
    canvas.draw(&program, Draw::new(glow::TRIANGLES, 3), &[]).unwrap();
    canvas.colors().unwrap()
}

#[test]
fn the_pass_paints_the_nans_and_nothing_else() {
    let context = Context::new().unwrap();
    let mut code = pass::link_dome().unwrap();
    let before = draw(&context, &code);
    code.edit("paint NaNs", pass::paint_nans).unwrap();
    let after = draw(&context, &code);

    let centre = |pixel: u16| (f32::from(pixel) + 0.5) / f32::from(SIDE) * 2.0 - 1.0;
    let mut painted = 0;
    for (pixel, (before, after)) in (0..).zip(before.into_iter().zip(after)) {
        let (x, y) = (centre(pixel % SIDE), centre(pixel / SIDE));
        let height = (1.0 - x * x - y * y).sqrt();
        if height.is_nan() {
            assert!(before[1].is_nan(), "{before:?} at {x}, {y}");
            assert_eq!(after, [1.0, 0.0, 1.0, 1.0], "at {x}, {y}");
            painted += 1;
        } else {
            assert!((before[1] - height).abs() < 1e-3, "{before:?} at {x}, {y}");
            assert_eq!(after, before, "at {x}, {y}");
        }
    }
    assert_eq!(painted, 12, "three pixels in each corner, so both returns are covered");
}
