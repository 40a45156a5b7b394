//! Converts the shaders, binds each resource where the conversion put it, and draws.

use glspv::convert::{Binding, ConvertOptions, Converted, YAxis, convert};
use glspv::{Module, Stage, Target};
use glspv_harness::{
    Canvas, Context, Draw, DriverProgram, Input, Sampling, SpirvStage, Texels, Texture,
};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const STRIPES: u32 = 0;
const TILES: u32 = 1;
const SKY: u32 = 2;

/// Each ball's centre and radius, height, pattern and tint. The floor is a flat ball.
const BALLS: [([f32; 4], f32, u32, [f32; 3]); 6] = [
    ([0., 0., 0., 300.], 1., SKY, [0.16, 0.36, 0.78]),
    ([0., 0., 0., 280.], 1e-6, TILES, [0.2, 0.26, 0.3]),
    ([0., 1., 0., 1.], 1., STRIPES, [0.8, 0.07, 0.04]),
    ([-2.1, 0.6, -0.6, 0.6], 1., STRIPES, [0.02, 0.42, 0.36]),
    ([1.5, 0.4, -1.6, 0.4], 1., STRIPES, [0.95, 0.55, 0.02]),
    ([1.9, 1.2, 4., 1.2], 1., STRIPES, [0.05, 0.14, 0.7]),
];

/// The picture, top row first.
pub fn render(size: [u16; 2]) -> Result<Vec<[u8; 3]>> {
    let Converted { modules, bindings, .. } = converted()?;
    let context = Context::new()?;
    let stages =
        modules.iter().map(|(stage, words)| SpirvStage::new(*stage, bytemuck::cast_slice(words)));
    let program = DriverProgram::from_spirv(&context, &stages.collect::<Vec<_>>(), false)?;

    let patterns = [STRIPES, TILES, SKY]
        .map(|pattern| Texture::new(&context, Texels::Colors(256, &texels(pattern))));
    let smoothly = Sampling {
        minify: glow::LINEAR_MIPMAP_LINEAR,
        magnify: glow::LINEAR,
        wrap: glow::REPEAT,
        compare: None,
    };
    for slot in find(&bindings.textures, 1, 0)?.slots() {
        let pattern = patterns[slot.element as usize].as_ref().map_err(Clone::clone)?;
        pattern.bind(slot.gl_binding, Some(smoothly))?;
    }

    let camera = [0., 2.1, -7.5, f32::from(size[0]) / f32::from(size[1]), -0.7, 0.75, -0.45, 0.];
    let balls = BALLS.map(|ball| ball.0);
    let push_constants = bindings.push_constants.ok_or("the shaders have no push constants")?;
    // Twice the size, to be averaged down.
    let canvas = Canvas::new(&context, size.map(|extent| extent * 2))?;
    for (base_instance, (_, height, pattern, [red, green, blue])) in (0..).zip(BALLS) {
        // Exactly the bytes that `vkCmdPushConstants` would take.
        let pushed = [1., height, 1., f32::from_bits(pattern), red, green, blue, 0.];
        let inputs = [
            Input::uniform(push_constants.gl_binding, bytemuck::bytes_of(&pushed)),
            Input::uniform(
                find(&bindings.uniform_blocks, 0, 0)?.gl_binding,
                bytemuck::bytes_of(&camera),
            ),
            Input::storage(
                find(&bindings.storage_blocks, 2, 0)?.gl_binding,
                bytemuck::bytes_of(&balls),
            ),
        ];
        canvas.draw(
            &program,
            Draw { base_instance, ..Draw::new(glow::TRIANGLES, 64 * 64 * 6) },
            &inputs,
        )?;
    }
    Ok(halved(&canvas.colors()?, size[0].into()))
}

fn converted() -> Result<Converted> {
    let target = Target::vulkan();
    let vertex = Module::parse(include_bytes!("scene.vert.spv"), &target)?;
    let fragment = Module::parse(include_bytes!("scene.frag.spv"), &target)?;
    let shaders = [
        vertex.specialize(Stage::Vertex, "main", &[])?,
        fragment.specialize(Stage::Fragment, "main", &[])?,
    ];
    let options = ConvertOptions { y_axis: YAxis::Flip, map_depth: true, ..Default::default() };
    Ok(convert(&shaders, &options)?)
}

fn find(list: &[Binding], set: u32, binding: u32) -> Result<&Binding> {
    let entry = list.iter().find(|entry| (entry.set, entry.binding) == (set, binding));
    Ok(entry.ok_or(format!("nothing uses set {set} binding {binding}"))?)
}

/// How much of the tint each of 256 by 256 texels takes.
fn texels(pattern: u32) -> Vec<[f32; 4]> {
    let ink = |x: u32, y: u32| match pattern {
        STRIPES => f32::from((x + y * 2) % 256 < 150 && (30..226).contains(&y)),
        TILES => f32::from((x < 128) != (y < 128)),
        _ => (y.saturating_sub(26) as f32 / 180.).min(1.).powf(0.7),
    };
    (0..256 * 256).map(|at| [ink(at % 256, at / 256); 4]).collect()
}

/// Averages each two by two of `colors`, whose first row is GL's bottom one.
fn halved(colors: &[[f32; 4]], width: usize) -> Vec<[u8; 3]> {
    let pixel = |rows: &[[f32; 4]], x: usize| {
        let corners = [0, 1, 2 * width, 2 * width + 1].map(|corner| rows[2 * x + corner]);
        [0, 1, 2].map(|channel| {
            (corners.iter().map(|color| color[channel]).sum::<f32>() * 63.75).round() as u8
        })
    };
    colors.rchunks(4 * width).flat_map(|rows| (0..width).map(move |x| pixel(rows, x))).collect()
}
