//! Links two shaders and prints where each member of their uniform blocks lies.
//!
//! `cargo run --example link`

use glspv::{LinkOptions, Module, ProgramInterface, Stage, Target};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let target = Target::desktop();
    let vertex = Module::parse(include_bytes!("shaders/lit.vert.spv"), &target)?;
    let fragment = Module::parse(include_bytes!("shaders/lit.frag.spv"), &target)?;
    let shaders = [
        vertex.specialize(Stage::Vertex, "main", &[])?,
        fragment.specialize(Stage::Fragment, "main", &[])?,
    ];
    let program = glspv::link(&shaders, &target, LinkOptions::default())?;

    for block in program.uniform_blocks() {
        println!("{}: binding {}, {} bytes", &program[block.name], block.binding, block.data_size);
        for index in block.variables.clone() {
            let uniform = &program.uniforms()[index as usize];
            let member = uniform.block_member().ok_or("a block holds only its members")?;
            let order = if member.is_row_major { " (row-major)" } else { "" };
            println!(
                "{:5}  {} {}{order}",
                member.offset,
                uniform.ty.glsl(),
                &program[uniform.name]
            );
        }
    }
    let tint = program.location(ProgramInterface::Uniform, "tint").ok_or("`tint` is not active")?;
    println!("tint: location {tint}");
    Ok(())
}
