//! Where the camera and the balls are at each moment.

use crate::Result;
use glspv::host::{Reflection, Writer};
use std::f32::consts::TAU;
use structs::{Ball, CAMERA_BINDING, SCENE_BINDING, Scene};

/// From `glspv structs scene.vert.spv scene.frag.spv --language rust --bytemuck`.
mod structs {
    include!("structs.rs");
}

/// The contents of a buffer, and where to bind it.
pub struct Block {
    /// `GL_UNIFORM_BUFFER` or `GL_SHADER_STORAGE_BUFFER`.
    pub target: u32,
    pub binding: u32,
    pub bytes: Vec<u8>,
}

/// Both of the shader's blocks: one written by name, and one made of generated structs.
pub fn blocks(reflection: &Reflection, size: [u32; 2], seconds: f32) -> Result<[Block; 2]> {
    // The camera circles the middle, looking a little down at it.
    let ((x, z), (down, level)) = ((0.15 * seconds).sin_cos(), 0.2f32.sin_cos());
    let (right, up) = ([z, 0., -x], [-x * down, level, -z * down]);
    let forward = [-x * level, -down, -z * level];
    let layout = reflection.block("Camera").ok_or("the shaders have no block `Camera`")?;
    let mut camera = vec![0; layout.size_with(0)];
    Writer::new(layout, &mut camera)
        .set("resolution", &size.map(|extent| extent as f32))?
        .set("eye", &[7.4 * x, 2.4, 7.4 * z])?
        .set("orientation", &[right, up, forward])?;

    let balls = balls(seconds);
    let head = Scene { count: balls.len() as u32, ..Scene::ZERO };
    let scene = [bytemuck::bytes_of(&head), bytemuck::cast_slice(&balls)].concat();
    Ok([
        Block { target: glow::UNIFORM_BUFFER, binding: CAMERA_BINDING, bytes: camera },
        Block { target: glow::SHADER_STORAGE_BUFFER, binding: SCENE_BINDING, bytes: scene },
    ])
}

/// A mirror ball, a ring of coloured ones that bounce, and two lamps that fly between them.
fn balls(seconds: f32) -> Vec<Ball> {
    let around =
        |angle: f32, reach: f32, height| [reach * angle.sin(), height, reach * angle.cos()];
    let mirror =
        Ball { center: [0., 1.2, 0.], radius: 1.2, color: [0.9; 3], gloss: 0.8, ..Ball::ZERO };
    let ring = (0..9).map(|at| {
        let angle = TAU * at as f32 / 9.;
        let center = around(angle, 3., 0.42 + 0.8 * (1.6 * seconds + angle).sin().max(0.).powi(2));
        let color =
            [0., 1., 2.].map(|third| (0.5 + 0.45 * (angle - TAU * third / 3.).cos()).powi(3));
        Ball { center, radius: 0.42, color, gloss: 0.05, ..Ball::ZERO }
    });
    let lamps = [(1.1, [1., 0.3, 0.05]), (4.9, [0.05, 0.35, 1.])].map(|(start, color)| {
        let center = around(start - 0.9 * seconds, 1.9, 0.45);
        Ball { center, radius: 0.14, color, glow: 110., ..Ball::ZERO }
    });
    ring.chain(lamps).chain([mirror]).collect()
}
