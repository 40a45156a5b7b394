//! Draws an animated scene in a window, from buffers that are filled through glspv's structs and writer.
//!
//! `cargo run --example desktop [PNG]`
//!
//! It runs until the window is closed. With no display it writes one frame to `desktop.png`, or to
//! the given path. The modules are built with `glslangValidator -G scene.vert -o scene.vert.spv`,
//! and likewise.

#![allow(unsafe_code, reason = "it calls GL")]

mod picture;
mod renderer;
mod scene;
mod window;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const SIZE: [u32; 2] = [960, 600];

fn main() -> Result<()> {
    let path = std::env::args_os().nth(1).unwrap_or("desktop.png".into());
    if path.as_encoded_bytes().starts_with(b"-") {
        return Err("usage: desktop [PNG to write if there is no display]".into());
    }
    match winit::event_loop::EventLoop::new() {
        Ok(events) => window::run(events, SIZE),
        Err(_) => {
            std::fs::write(&path, picture::png(SIZE)?)?;
            println!("there is no display; wrote {}", path.display());
            Ok(())
        }
    }
}
