//! Draws a textured scene from Vulkan-style shaders on a GL context, and writes it as a PNG.
//!
//! `cargo run --example textured_scene -- scene.png`
//!
//! The modules are built with `glslangValidator -V scene.vert -o scene.vert.spv`, and likewise.

mod scene;

const SIZE: [u16; 2] = [960, 600];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).unwrap_or("textured_scene.png".into());
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, SIZE[0].into(), SIZE[1].into());
    encoder.set_color(png::ColorType::Rgb);
    encoder.write_header()?.write_image_data(scene::render(SIZE)?.as_flattened())?;
    std::fs::write(&path, file)?;
    println!("wrote {}", path.display());
    Ok(())
}
