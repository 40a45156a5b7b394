//! Links two modules as a driver does: `cargo run --example embed VERTEX.spv FRAGMENT.spv`

use glspv::service::Service;
use glspv::{Stage, Target};
use std::error::Error;

/// Links the two stages, and reports a uniform's location and one stage's lowered IR.
pub fn describe(vertex: &[u8], fragment: &[u8]) -> Result<String, Box<dyn Error>> {
    let mut service = Service::new(Target::desktop());
    let program = service.create_program();
    for (stage, module) in [(Stage::Vertex, vertex), (Stage::Fragment, fragment)] {
        let shader = service.create_shader(stage);
        let outcome = service
            .shader_binary(&[shader], module)
            .and_then(|()| service.specialize_shader(shader, "main", &[]));
        eprint!("{}", service.shader(shader)?.info_log());
        outcome?;
        service.attach_shader(program, shader)?;
    }
    service.link_program(program)?;

    let program = service.program(program)?;
    let linked = program.linked().ok_or(program.info_log())?;
    let location = program.uniform_location("red")?.map_or(-1, i64::from);

    let mut ir = linked.shader(Stage::Fragment).ok_or("no fragment stage")?.translate()?;
    glspv::lower(&mut ir, linked.program())?;
    Ok(format!("red is at location {location}\n{ir}"))
}

fn main() -> Result<(), Box<dyn Error>> {
    let modules: Vec<_> =
        std::env::args_os().skip(1).map(std::fs::read).collect::<Result<_, _>>()?;
    let [vertex, fragment] = &modules[..] else { return Err("give two modules".into()) };
    print!("{}", describe(vertex, fragment)?);
    Ok(())
}
