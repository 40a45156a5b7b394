//! Running one program on GL and, through glspv, on Vulkan.

use crate::property::{self, Choices, TestCaseResult};
use crate::support;
use glspv::vulkan::{DrawState, VulkanCode, VulkanOptions};
use glspv::{Diagnostics, LinkOptions, ProgramCode, Stage, Target};
use glspv_harness::tools;
use glspv_harness::vulkan::{Frame, Outcome, Pass, Pipeline, Scene, VulkanError};
use std::collections::HashMap;
use std::fmt::Display;

pub type Sources = Vec<(Stage, String)>;

pub fn link(modules: &[Vec<u8>], options: LinkOptions) -> Result<ProgramCode, Diagnostics> {
    let target = Target::desktop();
    let shaders = modules.iter().map(|module| support::shader(module, &target));
    ProgramCode::link(&shaders.collect::<Result<Vec<_>, _>>()?, &target, options)
}

/// Debian 12's lavapipe cannot index arrays of samplers or images at run time.
pub fn for_lavapipe() -> VulkanOptions {
    VulkanOptions::default().with_constant_image_indices(true)
}

/// Holds each module to `spirv-val`.
pub fn validate(code: &VulkanCode) -> Result<(), String> {
    for (stage, words) in &code.modules {
        for environment in ["vulkan1.1", "vulkan1.3"] {
            tools::validate(bytemuck::cast_slice(words), environment)
                .map_err(|error| format!("{stage}, {environment}: {error}"))?;
        }
    }
    Ok(())
}

pub fn pipeline(
    code: &VulkanCode,
    scene: &Scene<'_>,
    frame: Option<&Frame<'_>>,
) -> Result<Pipeline, VulkanError> {
    Pipeline::new(&code.modules, &serde_json::to_string(&code.layout).unwrap(), scene, frame)
}

/// What a layer would know of GL's state when it draws `frame`.
pub fn state_of(frame: &Frame<'_>, is_flipped: bool) -> DrawState {
    let mut state = DrawState::texture(frame.size[1].into());
    state.is_flipped = is_flipped;
    state.clip_origin_upper_left = frame.draw.clip_control.0 == glow::UPPER_LEFT;
    state.depth_zero_to_one = frame.draw.clip_control.1 == glow::ZERO_TO_ONE;
    state.point_origin_lower_left = frame.draw.point_origin == glow::LOWER_LEFT;
    state.program_point_size = frame.point_size.is_none();
    state.point_size = frame.point_size.unwrap_or(1.0);
    state.clip_distances = frame.clip_distances;
    state.is_indexed = frame.draw.indices.is_some();
    state.outer_levels.copy_from_slice(&frame.levels[..4]);
    state.inner_levels.copy_from_slice(&frame.levels[4..]);
    state
}

/// Draws on Vulkan, and gives the pixels in GL's order.
pub fn draw(
    pipeline: &Pipeline,
    scene: &Scene<'_>,
    frame: &Frame<'_>,
    state: &DrawState,
) -> Result<Outcome, VulkanError> {
    let [_, y, _, height] = frame.viewport;
    let pass = Pass {
        push_constants: &state.push_constants(),
        is_clockwise: state.front_face_is_clockwise(frame.draw.front_face == glow::CW),
        viewport_y: state.rectangle_y(y.into(), height.into()),
    };
    let outcome = pipeline.run(scene, Some(frame), pass)?;
    Ok(if state.is_flipped { upside_down(outcome, frame) } else { outcome })
}

pub fn upside_down(outcome: Outcome, frame: &Frame<'_>) -> Outcome {
    fn reversed<T: Copy>(pixels: &[T], frame: &Frame<'_>) -> Vec<T> {
        pixels.rchunks(frame.size[0].into()).flatten().copied().collect()
    }
    let (colors, depths) = (reversed(&outcome.colors, frame), reversed(&outcome.depths, frame));
    Outcome { colors, depths, ..outcome }
}

/// The first difference. Buffers and images must have the same bytes. What is interpolated may differ
/// by rounding, as the two drivers set up their triangles from other numbers.
pub fn compare(found: &Outcome, expected: &Outcome) -> Result<(), String> {
    let floats = |buffers: &[Vec<u8>]| -> Vec<f32> {
        crate::stage::words(&buffers.concat()).into_iter().map(f32::from_bits).collect()
    };
    let rounded = [
        ("colour component", found.colors.concat(), expected.colors.concat(), 1e-3),
        ("depth", found.depths.clone(), expected.depths.clone(), 1e-5),
        ("captured float", floats(&found.captured), floats(&expected.captured), 1e-4),
    ];
    for (what, found, expected, tolerance) in rounded {
        let is_close = |a: &f32, b: &f32| (a - b).abs() <= tolerance + b.abs() * 1e-5;
        same(what, &found, &expected, is_close)?;
    }
    let words = |buffers: &[Vec<u8>]| crate::stage::words(&buffers.concat());
    same("buffer word", &words(&found.buffers), &words(&expected.buffers), u32::eq)?;
    same("image word", &words(&found.images), &words(&expected.images), u32::eq)
}

fn same<T: Display>(
    what: &str,
    found: &[T],
    expected: &[T],
    agree: impl Fn(&T, &T) -> bool,
) -> Result<(), String> {
    if found.len() != expected.len() {
        return Err(format!("{} of {what}, not {}", found.len(), expected.len()));
    }
    let mut wrong = (0..found.len()).filter(|&at| !agree(&found[at], &expected[at]));
    let Some(at) = wrong.next() else { return Ok(()) };
    Err(format!(
        "{what} {at} is {}, not {}; {} more differ",
        found[at],
        expected[at],
        wrong.count()
    ))
}

/// [`property::check`] for cases that have GLSL sources. One call of the compiler takes those of all
/// seeds, as it is slow to start.
pub fn check_compiled<T: Display>(
    quick: u64,
    generate: impl Fn(&mut Choices<'_>) -> T,
    sources: impl Fn(&T) -> &Sources,
    mut holds: impl FnMut(&T, &[Vec<u8>]) -> TestCaseResult,
) {
    let mut all = Sources::new();
    property::check(quick, &generate, |case| {
        all.extend_from_slice(sources(case));
        Ok(())
    });
    let compile = |sources: &Sources| -> HashMap<_, _> {
        let modules = tools::compile_apart(sources).unwrap().into_iter();
        let modules = modules.map(|module| module.map_err(|error| error.to_string()));
        sources.iter().cloned().zip(modules).collect()
    };
    let mut compiled = compile(&all);
    property::check(quick, &generate, |case| {
        if !sources(case).iter().all(|source| compiled.contains_key(source)) {
            compiled.extend(compile(sources(case)));
        }
        let modules = sources(case).iter().map(|source| compiled[source].clone());
        holds(case, &modules.collect::<Result<Vec<_>, _>>().map_err(property::fail)?)
    });
}

/// Links GLSL sources, each compiled on its own.
#[track_caller]
pub fn linked(sources: &[(Stage, &str)]) -> ProgramCode {
    let modules: Vec<_> = sources.iter().map(|&(stage, text)| support::glsl(stage, text)).collect();
    link(&modules, LinkOptions::new()).unwrap_or_else(|log| panic!("{log}"))
}

/// Emits, and holds the result to `spirv-val`.
#[track_caller]
pub fn emitted(code: &ProgramCode, options: &VulkanOptions) -> VulkanCode {
    let vulkan = code.emit_vulkan(options).unwrap_or_else(|log| panic!("{log}"));
    validate(&vulkan).unwrap_or_else(|log| panic!("{log}"));
    vulkan
}

/// A GLSL source's module, with each pair's first text in its assembly replaced by the second.
#[track_caller]
pub fn edited(stage: Stage, source: &str, edits: &[(&str, &str)]) -> Vec<u8> {
    let mut text = tools::disassemble(&support::glsl(stage, source)).unwrap();
    for (from, to) in edits {
        assert!(text.contains(from), "no `{from}` in\n{text}");
        text = text.replace(from, to);
    }
    support::assembly(&text)
}
