#![forbid(unsafe_code)]
#![deny(warnings)]

mod lit {
    include!(concat!(env!("OUT_DIR"), "/lit.rs"));
}

fn main() {
    let scene = lit::Scene { eye: [1.0, 2.0, 3.0], exposure: 0.5, ..Default::default() };
    let bytes = bytemuck::bytes_of(&scene);
    println!("Scene: {} bytes for binding {}", bytes.len(), lit::SCENE_BINDING);
}
