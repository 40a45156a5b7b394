//! glspv's jobs, from bytes to an answer. Each is done for every entry point of the module.
//!
//! None is inlined, so that a profiler can single it out.

use glspv::convert::{ConvertOptions, Converted};
use glspv::ir::Executable;
use glspv::{Diagnostics, LinkOptions, Module, Program, Shader, Target};

/// How a lone module is linked.
pub const SEPARABLE: LinkOptions = LinkOptions::new().with_separable(true);

type Done = Result<(), Diagnostics>;

/// To a checked, queryable program with names.
#[inline(never)]
pub fn link(bytes: &[u8], target: &Target, mut take: impl FnMut(Program)) -> Done {
    for_each_shader(bytes, target, |shader| glspv::link([shader], target, SEPARABLE).map(&mut take))
}

/// To validated IR.
#[inline(never)]
pub fn ir(bytes: &[u8], target: &Target, mut take: impl FnMut(Executable)) -> Done {
    for_each_shader(bytes, target, |shader| shader.translate().map(&mut take))
}

/// To a GL module.
#[inline(never)]
pub fn convert(bytes: &[u8], target: &Target, mut take: impl FnMut(Converted)) -> Done {
    for_each_shader(bytes, target, |shader| {
        glspv::convert::convert([shader], &ConvertOptions::default()).map(&mut take)
    })
}

/// Drops an answer without letting the compiler skip the work behind it.
pub fn discard<T>(answer: T) {
    std::hint::black_box(&answer);
}

fn for_each_shader(bytes: &[u8], target: &Target, mut job: impl FnMut(&Shader) -> Done) -> Done {
    let module = Module::parse(bytes, target)?;
    module
        .entry_points()
        .try_for_each(|(stage, name)| job(&module.specialize(stage, &name, &[])?))
}
