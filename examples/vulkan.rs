//! Draws the desktop example's GL shaders on Vulkan, and writes the picture as a PNG.
//!
//! `cargo run --example vulkan [PNG]`
//!
//! The buffers are bound as for GL. `glspv_harness::vulkan` makes the Vulkan calls, from the layout alone.

#[path = "desktop/scene.rs"]
mod scene;

use glspv::host::Reflection;
use glspv::vulkan::{DrawState, VulkanOptions};
use glspv::{LinkOptions, Module, ProgramCode, Stage, Target};
use glspv_harness::vulkan::{Frame, Pass, Pipeline, Scene};
use glspv_harness::{Draw, Input};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const SIZE: [u16; 2] = [960, 600];
const VERTEX: &[u8] = include_bytes!("desktop/scene.vert.spv");
const FRAGMENT: &[u8] = include_bytes!("desktop/scene.frag.spv");

fn main() -> Result<()> {
    let path = std::env::args_os().nth(1).unwrap_or("vulkan.png".into());
    if path.as_encoded_bytes().starts_with(b"-") {
        return Err("usage: vulkan [PNG to write]".into());
    }
    let target = Target::desktop();
    let shaders = [
        Module::parse(VERTEX, &target)?.specialize(Stage::Vertex, "main", &[])?,
        Module::parse(FRAGMENT, &target)?.specialize(Stage::Fragment, "main", &[])?,
    ];
    let mut code = ProgramCode::link(&shaders, &target, LinkOptions::default())?;
    code.optimize()?;
    let vulkan = code.emit_vulkan(&VulkanOptions::default())?;

    let blocks =
        scene::blocks(&Reflection::of_modules([VERTEX, FRAGMENT])?, SIZE.map(u32::from), 0.)?;
    let buffers = blocks.iter().map(|block| match block.target {
        glow::UNIFORM_BUFFER => Input::uniform(block.binding, &block.bytes),
        _ => Input::storage(block.binding, &block.bytes),
    });
    let scene = Scene { buffers: buffers.collect(), ..Scene::default() };
    let frame = Frame::new(SIZE, Draw::new(glow::TRIANGLES, 3));
    let layout = serde_json::to_string(&vulkan.layout)?;
    let pipeline = Pipeline::new(&vulkan.modules, &layout, &scene, Some(&frame))?;

    // Like a window, a PNG has its top row first.
    let state = DrawState::window(SIZE[1].into());
    let pass = Pass {
        push_constants: &state.push_constants(),
        is_clockwise: state.front_face_is_clockwise(false),
        viewport_y: state.rectangle_y(0, SIZE[1].into()),
    };
    let colors = pipeline.run(&scene, Some(&frame), pass)?.colors;

    let values = colors.iter().flat_map(|color| &color[..3]);
    let bytes: Vec<_> = values.map(|value| (value * 255.).round() as u8).collect();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, SIZE[0].into(), SIZE[1].into());
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(&bytes)?;
    std::fs::write(&path, file)?;
    println!("wrote {}", path.display());
    Ok(())
}
