//! A reference back end: it runs a compute shader on the processor, through glspv's public API alone.
//!
//!     cargo run --example interpreter [SHADER.spv]
//!
//! It runs one work group on buffers of zeros, and prints what the shader has written.

mod arithmetic;
pub(crate) mod machine;

use glspv::{LinkOptions, Module, ProgramCode, Stage, Target, passes};
use machine::{Binding, Buffers};

fn main() -> machine::Result<()> {
    let bytes = match std::env::args_os().nth(1) {
        Some(path) => std::fs::read(path)?,
        None => include_bytes!("../shaders/primes.comp.spv").to_vec(),
    };
    let target = Target::desktop();
    let shader = Module::parse(&bytes, &target)?.specialize(Stage::Compute, "main", &[])?;
    let mut code = ProgramCode::link([&shader], &target, LinkOptions::default())?;
    code.run(&[passes::LOWER, passes::TO_SLOTS, passes::EXPAND].concat())?;

    let mut buffers = Vec::from_iter(run_on_zeros(&code)?);
    buffers.sort();
    for (binding, bytes) in buffers {
        if let Binding::Storage(_) | Binding::Counters(_) = binding {
            let words = bytes.as_chunks().0.iter().map(|&word| u32::from_ne_bytes(word));
            println!("{binding:?}: {:?}", Vec::from_iter(words));
        }
    }
    Ok(())
}

pub(crate) fn run_on_zeros(code: &ProgramCode) -> machine::Result<Buffers> {
    let program = code.program();
    // A driver would take these bytes from the program's uniform store.
    let uniforms = program.default_block().initial_bytes().to_vec();
    let mut buffers = Buffers::from([(Binding::DefaultBlock, uniforms)]);
    for (list, kind) in [
        (program.uniform_blocks(), Binding::Uniform as fn(u32) -> Binding),
        (program.storage_blocks(), Binding::Storage),
        (program.counter_buffers(), Binding::Counters),
    ] {
        let zeros = list.iter().map(|it| (kind(it.binding), vec![0; it.data_size as usize]));
        buffers.extend(zeros);
    }
    machine::dispatch(code, [1, 1, 1], &mut buffers)?;
    Ok(buffers)
}
