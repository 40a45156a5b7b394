//! The first frame as a PNG, drawn on an EGL device without a display.

use crate::Result;
use crate::renderer::Renderer;
use glspv_harness::{Canvas, Context};

pub fn png(size: [u32; 2]) -> Result<Vec<u8>> {
    let context = Context::new()?;
    // A new canvas is the bound framebuffer.
    let canvas = Canvas::new(&context, size.map(|extent| extent as u16))?;
    // SAFETY: the context is current, and outlives the renderer.
    unsafe { Renderer::new(|name| context.proc_address(name)) }?.draw(size, 0.)?;

    let colors = canvas.colors()?;
    let top_row_first = colors.rchunks(size[0] as usize).flatten();
    let bytes: Vec<_> = top_row_first
        .flat_map(|color| &color[..3])
        .map(|value| (value * 255.).round() as u8)
        .collect();
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, size[0], size[1]);
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(&bytes)?;
    Ok(file)
}
