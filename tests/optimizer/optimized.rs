//! Linking, optimizing and emitting a program.

use crate::support;
use glspv::{EmitOptions, LinkOptions, ProgramCode, Target};
use glspv_harness::tools;

pub fn link(modules: &[Vec<u8>]) -> ProgramCode {
    let target = Target::desktop();
    let shaders: Vec<_> = modules.iter().map(|it| support::shader(it, &target).unwrap()).collect();
    ProgramCode::link(&shaders, &target, LinkOptions::default()).unwrap()
}

/// The optimized stages, each held to `spirv-val`.
pub fn optimized(modules: &[Vec<u8>]) -> Result<Vec<Vec<u8>>, String> {
    let mut code = link(modules);
    let emitted = code.optimize().and_then(|()| code.emit(EmitOptions::default()));
    let valid = |(_, words): &(_, Vec<u32>)| {
        let bytes = bytemuck::cast_slice(words).to_vec();
        tools::validate(&bytes, "opengl4.5").map(|()| bytes).map_err(|error| error.to_string())
    };
    emitted.map_err(|log| log.to_string())?.iter().map(valid).collect()
}

pub fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect()
}
