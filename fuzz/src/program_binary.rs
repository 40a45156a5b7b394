//! `glProgramBinary`, on any bytes and on the binary of any modules that link.

#[path = "../../tests/service/damage.rs"]
mod damage;

use glspv::service::Service;
use glspv::{Module, Target};

const PROGRAM_SEPARABLE: u32 = 0x8258;

pub fn exercise(bytes: &[u8]) {
    damage::exercise(bytes);
    if let Some(binary) = binary_of(&crate::exercise::modules(bytes)) {
        assert!(damage::exercise(&binary), "a binary that was just saved does not load");
    }
}

/// The binary of the program that has each module's first entry point.
fn binary_of(modules: &[&[u8]]) -> Option<Vec<u8>> {
    let mut service = Service::new(Target::desktop());
    let program = service.create_program();
    service.set_program_parameter(program, PROGRAM_SEPARABLE, 1).ok()?;
    for bytes in modules {
        let module = Module::parse(bytes, service.target()).ok()?;
        let (stage, name) = module.entry_points().next()?;
        let shader = service.create_shader(stage);
        service.shader_binary(&[shader], bytes).ok()?;
        service.specialize_shader(shader, &name, &[]).ok()?;
        service.attach_shader(program, shader).ok()?;
    }
    service.link_program(program).ok()?;
    Some(service.program(program).ok()?.linked()?.binary())
}
