//! `cargo run --example vulkan` draws the picture that the desktop example draws on GL.

use std::process::Command;

fn picture_of(example: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut command) = (folder.path().join("frame.png"), Command::new(env!("CARGO")));
    command.args(["run", "--quiet", "--locked", "--example", example]).arg(&path);
    assert!(
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").status().unwrap().success()
    );
    let file = std::io::Cursor::new(std::fs::read(path).unwrap());
    let mut file = png::Decoder::new(file).read_info().unwrap();
    let mut bytes = vec![0; file.output_buffer_size().unwrap()];
    file.next_frame(&mut bytes).unwrap();
    bytes
}

#[test]
fn it_draws_the_desktop_examples_picture() {
    let [on_vulkan, on_gl] = ["vulkan", "desktop"].map(picture_of);
    assert_eq!(on_vulkan.len(), on_gl.len());
    let differences: Vec<_> = on_vulkan.iter().zip(&on_gl).map(|(a, b)| a.abs_diff(*b)).collect();
    let count = |least| differences.iter().filter(|&&difference| difference >= least).count();
    println!("of {} bytes, {} differ, and {} by more than 1", on_gl.len(), count(1), count(2));
    // Rounding can decide whether a ray hits the rim of a ball.
    assert!(count(2) < on_gl.len() / 10_000);
}
