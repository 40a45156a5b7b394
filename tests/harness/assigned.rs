//! Programs without layout qualifiers draw the same pixels from GLSL and from assigned SPIR-V.

use crate::property::{self, fail};
use crate::support::{seeds, shader};
use crate::uniform_copies::{copies, separated};
use crate::unnumbered::{Kind, Resource, Unnumbered};
use glspv::assign::{Number, Pins, assign};
use glspv::ir::{Scalar, Shape};
use glspv::target::Limit;
use glspv::{LinkOptions, Program, ProgramInterface, Shader, Stage, Target};
use glspv_harness::{
    BufferKind, Canvas, Context, Draw, DriverProgram, Input, SpirvStage, Texels, Texture, tools,
};
use std::collections::BTreeMap;
use std::error::Error;

type Outcome<T> = Result<T, Box<dyn Error>>;
type Pixels = Vec<[f32; 4]>;

fn target_of(case: &Unnumbered) -> Target {
    use Limit::*;
    let mut target = Target::desktop();
    let Some(room) = case.room else { return target };
    for limit in [
        VertexOutputComponents,
        TessControlInputComponents,
        TessEvaluationInputComponents,
        GeometryInputComponents,
        FragmentInputComponents,
    ] {
        target.limits[limit] = 4 * room;
    }
    target
}

/// Draws with a different value in every resource, which `place` gives a location or a binding.
fn draw(
    context: &Context,
    case: &Unnumbered,
    program: &DriverProgram<'_>,
    place: impl Fn(u32, &Resource) -> Option<u32>,
    copies: impl Fn(&str, u32) -> Option<Vec<u32>>,
) -> Outcome<Pixels> {
    let mut buffers = Vec::new();
    for (index, resource) in (0..).zip(&case.resources) {
        let place = place(index, resource).ok_or(format!("`{}` is not listed", resource.name))?;
        let first = 1 + 16 * index as u16;
        match resource.kind {
            Kind::Loose(shape) => {
                for copy in copies(&resource.name, place).ok_or("a location is not listed")? {
                    program.set_uniform(copy, shape, first)?;
                }
            }
            Kind::Sampler => {
                // Making a texture binds it too, so no program may have this unit.
                let texture = |value| Texture::new(context, Texels::Colors(1, &[[value; 4]]));
                texture(0.0)?.bind(31, None)?;
                texture(first.into())?.bind(place, None)?;
            }
            Kind::Block(kind) => {
                buffers.push((kind, place, (first..first + 16).map(f32::from).collect::<Vec<_>>()))
            }
        }
    }
    let inputs = buffers.iter().map(|(kind, binding, values)| Input {
        kind: *kind,
        binding: *binding,
        bytes: bytemuck::cast_slice(values),
    });
    let has_patches = case.sources.iter().any(|(stage, _)| *stage == Stage::TessEvaluation);
    let mode = if has_patches { glow::PATCHES } else { glow::POINTS };
    let canvas = Canvas::new(context, [4, 1])?;
    canvas.draw(program, Draw::new(mode, 3), &inputs.collect::<Vec<_>>())?;
    Ok(canvas.colors()?)
}

/// The driver links by name, and the application picks the bindings.
fn from_glsl(context: &Context, case: &Unnumbered) -> Outcome<Pixels> {
    let program = DriverProgram::from_glsl(context, &case.sources, false)?;
    let place = |index, Resource { name, kind }: &Resource| {
        let earlier = case.resources[..index as usize].iter();
        let binding = earlier.filter(|it| !matches!(it.kind, Kind::Loose(_))).count() as u32;
        match *kind {
            Kind::Loose(_) => program.uniform_location(name),
            Kind::Sampler => {
                let unit = Shape { scalar: Scalar::I32, rows: 1, columns: 1 };
                program.set_uniform(program.uniform_location(name)?, unit, binding as u16).ok()?;
                Some(binding)
            }
            Kind::Block(kind) => program.bind_block(kind, name, binding).then_some(binding),
        }
    };
    draw(context, case, &program, place, |_, location| Some(vec![location]))
}

/// The driver links by number, and the application takes the numbers from glspv's link.
fn from_spirv(
    context: &Context,
    case: &Unnumbered,
    shaders: &[Shader<'_>],
    linked: &Program,
) -> Outcome<Pixels> {
    let modules: Vec<_> = shaders.iter().map(|it| (it.stage(), separated(it))).collect();
    let stages =
        modules.iter().map(|(stage, words)| SpirvStage::new(*stage, bytemuck::cast_slice(words)));
    let program = DriverProgram::from_spirv(context, &stages.collect::<Vec<_>>(), false)?;
    let place = |_, Resource { name, kind }: &Resource| {
        let location = || linked.location(ProgramInterface::Uniform, name);
        let (interface, blocks) = match kind {
            Kind::Loose(_) => return location(),
            Kind::Sampler => {
                let (index, element) = linked.uniform_at(location()?)?;
                return linked.uniforms()[index as usize].unit(element);
            }
            Kind::Block(BufferKind::Uniform) => {
                (ProgramInterface::UniformBlock, linked.uniform_blocks())
            }
            Kind::Block(_) => (ProgramInterface::ShaderStorageBlock, linked.storage_blocks()),
        };
        Some(blocks[linked.find(interface, name)? as usize].binding)
    };
    draw(context, case, &program, place, |name, location| copies(linked, name, location))
}

/// Holds the property, and gives the headings under which the case is counted.
fn compare(context: &Context, case: &Unnumbered) -> Outcome<Vec<String>> {
    let expected = from_glsl(context, case)?;
    if expected.iter().filter(|pixel| pixel[3] == 1.0).count() != 3 {
        return Err(format!("GLSL does not draw three points: {expected:?}").into());
    }
    let (target, mut shaders) = (target_of(case), Vec::new());
    for module in tools::compile_apart(&case.sources)? {
        shaders.push(shader(&module?, &target)?);
    }
    let link = |shaders| glspv::link(shaders, &target, LinkOptions::default());

    let assigned = assign(&shaders, &target, &mut Pins::default())?;
    let actual = from_spirv(context, case, &assigned.shaders, &link(&assigned.shaders)?)?;
    if actual != expected {
        return Err(format!("GLSL draws {expected:?}, and SPIR-V {actual:?}").into());
    }

    let plain = link(&shaders).map(|linked| from_spirv(context, case, &shaders, &linked));
    let without = match plain {
        Err(_) => "refused without assign",
        Ok(Ok(pixels)) if pixels == expected => RIGHT,
        Ok(_) => "miswired without assign",
    };
    let is_packed = assigned.moves.iter().any(|it| it.number == Number::Component);
    let headings = [without.into(), format!("{} stages", shaders.len())];
    Ok(headings.into_iter().chain(is_packed.then(|| PACKED.into())).collect())
}

const RIGHT: &str = "right without assign";
const QUICK: u64 = 20;
const PACKED: &str = "packed";

#[test]
fn assigned_programs_draw_what_their_glsl_draws() {
    let (context, mut counts) = (Context::new().unwrap(), BTreeMap::<_, usize>::new());
    property::check(QUICK, Unnumbered::random, |case| {
        for heading in compare(&context, case).map_err(fail)? {
            *counts.entry(heading).or_default() += 1;
        }
        Ok(())
    });
    println!("{counts:#?}");
    let (total, count) = (seeds(QUICK).count(), |heading| counts.get(heading).map_or(0, |&it| it));
    // A run of one failing seed says nothing about the generator.
    if total as u64 >= QUICK {
        assert!(count(RIGHT) < total / 4, "too few programs need `assign`");
        assert!(count(PACKED) > total / 10, "too few programs need packing");
    }
}
