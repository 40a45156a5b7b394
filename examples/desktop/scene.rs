//! Where the camera and the balls are at each moment.

use crate::Result;
use crate::block::Block;
use glspv::Program;
use std::f32::consts::TAU;

struct Ball {
    center: [f32; 3],
    radius: f32,
    color: [f32; 3],
    gloss: f32,
    glow: f32,
}

/// The contents of both of the shader's blocks.
pub fn blocks(program: &Program, size: [u32; 2], seconds: f32) -> Result<[Block<'_>; 2]> {
    // The camera circles the middle, looking a little down at it.
    let ((x, z), (down, level)) = ((0.15 * seconds).sin_cos(), 0.2f32.sin_cos());
    let (right, up) = ([z, 0., -x], [-x * down, level, -z * down]);
    let forward = [-x * level, -down, -z * level];
    let mut camera = Block::new(program, "Camera")?;
    camera.set("Camera.resolution", &[size.map(|extent| extent as f32)])?;
    camera.set("Camera.eye", &[[7.4 * x, 2.4, 7.4 * z]])?;
    camera.set("Camera.orientation", &[right, up, forward])?;

    let (mut scene, balls) = (Block::new(program, "Scene")?, balls(seconds));
    scene.set("count", &[balls.len() as u32])?;
    for (element, ball) in balls.iter().enumerate() {
        scene.set_element("balls[0].center", element, &[ball.center])?;
        scene.set_element("balls[0].radius", element, &[ball.radius])?;
        scene.set_element("balls[0].color", element, &[ball.color])?;
        scene.set_element("balls[0].gloss", element, &[ball.gloss])?;
        scene.set_element("balls[0].glow", element, &[ball.glow])?;
    }
    Ok([camera, scene])
}

/// A mirror ball, a ring of coloured ones that bounce, and two lamps that fly between them.
fn balls(seconds: f32) -> Vec<Ball> {
    let around =
        |angle: f32, reach: f32, height| [reach * angle.sin(), height, reach * angle.cos()];
    let mirror = Ball { center: [0., 1.2, 0.], radius: 1.2, color: [0.9; 3], gloss: 0.8, glow: 0. };
    let ring = (0..9).map(|at| {
        let angle = TAU * at as f32 / 9.;
        let center = around(angle, 3., 0.42 + 0.8 * (1.6 * seconds + angle).sin().max(0.).powi(2));
        let color =
            [0., 1., 2.].map(|third| (0.5 + 0.45 * (angle - TAU * third / 3.).cos()).powi(3));
        Ball { center, radius: 0.42, color, gloss: 0.05, glow: 0. }
    });
    let lamps = [(1.1, [1., 0.3, 0.05]), (4.9, [0.05, 0.35, 1.])].map(|(start, color)| {
        let center = around(start - 0.9 * seconds, 1.9, 0.45);
        Ball { center, radius: 0.14, color, gloss: 0., glow: 110. }
    });
    ring.chain(lamps).chain([mirror]).collect()
}
