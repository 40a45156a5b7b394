//! Random pipelines draw the same pixels on Vulkan, both ways up, as GL does from their GLSL.

mod shaders;

use crate::both::{self, Sources, check_compiled};
use crate::property::{Choices, TestCaseResult, fail};
use crate::resources::{self, Contents};
use glspv::LinkOptions;
use glspv::ir::{Scalar, Shape};
use glspv_harness::vulkan::{Frame, VertexData};
use glspv_harness::{Context, Draw, DriverProgram};
use shaders::{Plan, VIEWPORT};
use std::fmt;

/// How many vertices the attributes have: a draw's first, and then its three.
const VERTICES: u32 = 8;

#[derive(Debug)]
struct Settings {
    contents: u64,
    is_optimized: bool,
    has_own_scheme: bool,
    plan: Plan,
    frame: Frame<'static>,
    /// Each corner in pixels from the viewport's, and its depth.
    corners: [[f32; 3]; 3],
}

struct Case(Settings, Sources);

impl Case {
    fn random(choices: &mut Choices) -> Case {
        let plan = Plan::random(choices);
        let (frame, corners) = (frame(choices, &plan), corners(choices, &plan));
        let (contents, is_optimized, has_own_scheme) =
            (choices.range(..).into(), choices.bool(), choices.bool());
        let sources = plan.sources(choices);
        Case(Settings { contents, is_optimized, has_own_scheme, plan, frame, corners }, sources)
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{:?}", self.0)?;
        self.1.iter().try_for_each(|(stage, source)| writeln!(f, "// {stage}\n{source}"))
    }
}

fn frame(choices: &mut Choices, plan: &Plan) -> Frame<'static> {
    let made = if plan.makes_points { glow::POINTS } else { glow::TRIANGLES };
    let draw = Draw {
        first: choices.range(0..=VERTICES - 3) as i32,
        indices: choices.pick(&[None, Some(&[0, 1, 2][..]), Some(&[2, 1, 0])]),
        instances: choices.range(1..=3) as u16,
        base_instance: choices.range(0..4),
        clip_control: (
            choices.pick(&[glow::LOWER_LEFT, glow::UPPER_LEFT]),
            choices.pick(&[glow::NEGATIVE_ONE_TO_ONE, glow::ZERO_TO_ONE]),
        ),
        front_face: choices.pick(&[glow::CCW, glow::CW]),
        point_origin: choices.pick(&[glow::UPPER_LEFT, glow::LOWER_LEFT]),
        ..Draw::new(if plan.tessellates { glow::PATCHES } else { made }, 3)
    };
    let [x, y, right, above] = [(); 4].map(|()| choices.range(0..4) as u16);
    let level = if plan.makes_points { 1.0 } else { choices.range(1..4) as f32 };
    Frame {
        samples: if plan.is_multisampled { 4 } else { 1 },
        viewport: [x, y, VIEWPORT, VIEWPORT],
        culls: choices.one_in(6),
        levels: [level, 1.0, level, 1.0, level, 1.0],
        point_size: (!plan.writes_point_size || choices.bool()).then(|| choices.pick(&[2.0, 4.0])),
        // With none enabled, llvmpipe clips by all that are written.
        clip_distances: if plan.clips { choices.range(1..4) } else { 0 },
        captured: plan.captures.then_some(made),
        ..Frame::new([x + VIEWPORT + right, y + VIEWPORT + above], draw)
    }
}

/// No edge may pass through a pixel's centre, where each API may decide as it likes. None does if each
/// X is a whole number and a quarter, one edge is level, and the height is odd.
fn corners(choices: &mut Choices, plan: &Plan) -> [[f32; 3]; 3] {
    if plan.is_multisampled {
        // Flipping mirrors the pattern of samples, so no edge is in the picture.
        return [[-8.0, -8.0, 0.125], [56.0, -8.0, 0.25], [-8.0, 56.0, 0.1875]];
    }
    let [left, right, tip] = [2..5, 8..12, 2..12].map(|range| choices.range(range) as f32 + 0.25);
    let (low, high) = (choices.pick(&[2.0, 4.0]), choices.pick(&[9.0, 11.0]));
    let (base, top) = if choices.bool() { (low, high) } else { (high, low) };
    [[left, base, 0.125], [right, base, 0.25], [tip, top, 0.1875]]
}

/// `double` is the type in which those of that type are given.
fn attributes(settings: &Settings, double: Scalar) -> Vec<VertexData> {
    let rng = &mut fastrand::Rng::with_seed(settings.contents);
    let mut corners = vec![[0.0; 3]; VERTICES as usize];
    corners[settings.frame.draw.first as usize..][..3].copy_from_slice(&settings.corners);
    let shape = Shape::vector(Scalar::F32, 3);
    let mut all =
        vec![VertexData { gl_location: 0, shape, bytes: bytemuck::cast_slice(&corners).to_vec() }];
    for (gl_location, mut shape) in (1..).zip(settings.plan.attribute_shapes()) {
        if shape.scalar == Scalar::F64 {
            shape.scalar = double;
        }
        let mut bytes = vec![0; (VERTICES * shape.bytes()) as usize];
        for component in bytes.chunks_mut(shape.scalar.bytes() as usize) {
            let number = rng.u8(0..4);
            let is_float = shape.scalar.is_float();
            shape.scalar.write_bits(
                if is_float { shape.scalar.float_bits(number.into()) } else { number.into() },
                component,
            );
        }
        all.push(VertexData { gl_location, shape, bytes });
    }
    all
}

/// Gives whether GL has drawn anything.
fn check(Case(settings, sources): &Case, modules: &[Vec<u8>]) -> Result<bool, String> {
    let text = |error: &dyn fmt::Display| error.to_string();
    let mut code = both::link(modules, LinkOptions::new()).map_err(|it| text(&it))?;
    if settings.is_optimized {
        code.optimize().map_err(|it| text(&it))?;
    }
    let options = both::for_lavapipe()
        .with_scheme(resources::scheme(settings.has_own_scheme))
        .with_push_constant_offset(if settings.has_own_scheme { 32 } else { 0 });
    let vulkan = code.emit_vulkan(&options).map_err(|it| text(&it))?;
    let contents = Contents::new(settings.contents, code.program(), &vulkan.layout);
    let (mut scene, frame) = (contents.scene(), &settings.frame);
    (scene.attributes, scene.capture_size) = (attributes(settings, Scalar::F32), 8192);

    let context = Context::new().unwrap();
    // llvmpipe fetches some 64-bit attributes wrongly, so GL gets the same numbers as floats.
    let for_gl = |(stage, source): &(_, String)| {
        (
            *stage,
            resources::with_constant_bits(source, settings.contents).replace(") in d", ") in "),
        )
    };
    let sources: Sources = sources.iter().map(for_gl).collect();
    let driver = DriverProgram::from_glsl(&context, &sources, false).map_err(|it| text(&it))?;
    let expected = scene.run_on_gl(&driver, code.program(), Some(frame)).map_err(|it| text(&it))?;
    scene.attributes = attributes(settings, Scalar::F64);
    let pipeline = both::pipeline(&vulkan, &scene, Some(frame)).map_err(|it| text(&it))?;
    for is_flipped in [false, true] {
        let found = both::draw(&pipeline, &scene, frame, &both::state_of(frame, is_flipped));
        both::compare(&found.map_err(|it| text(&it))?, &expected)
            .map_err(|difference| format!("flipped: {is_flipped}: {difference}"))?;
    }
    Ok(expected.colors.iter().any(|color| *color != [0.0; 4]))
}

#[test]
fn random_pipelines_draw_the_same_pixels_as_on_gl_both_ways_up() {
    let (mut by_stages, mut blank) = ([0; 4], 0);
    let holds = |case: &Case, modules: &[Vec<u8>]| -> TestCaseResult {
        blank += u32::from(!check(case, modules).map_err(fail)?);
        by_stages[modules.len() - 2] += 1;
        Ok(())
    };
    check_compiled(16, Case::random, |case| &case.1, holds);
    println!("pipelines of two to five stages: {by_stages:?}; {blank} are culled or clipped away");
    assert!(blank <= 1 + by_stages.iter().sum::<u32>() / 4);
}
