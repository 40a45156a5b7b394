//! glspv's jobs, from bytes to an answer. Each is done for every entry point.
//!
//! None is inlined, so that a profiler can single it out.

use glspv::convert::{ConvertOptions, Converted};
use glspv::ir::Executable;
use glspv::{
    Diagnostics, EmitOptions, LinkOptions, Module, Program, ProgramCode, Shader, Stage, Target,
};

/// How a lone module is linked.
pub const SEPARABLE: LinkOptions = LinkOptions::new().with_separable(true);

type Done = Result<(), Diagnostics>;

/// To a checked, queryable program with names.
#[inline(never)]
pub fn link(bytes: &[u8], target: &Target, mut take: impl FnMut(Program)) -> Done {
    for_each_shader(bytes, target, |shader| {
        glspv::link([&shader], target, SEPARABLE).map(&mut take)
    })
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
        glspv::convert::convert([&shader], &ConvertOptions::default()).map(&mut take)
    })
}

/// To a program whose code has been checked too, as the service links.
#[inline(never)]
pub fn checked_link<'a>(
    modules: impl Iterator<Item = &'a [u32]>,
    target: &Target,
    take: impl FnOnce(ProgramCode),
) -> Done {
    let mut shaders = Vec::new();
    for words in modules {
        for_each_shader(bytemuck::cast_slice(words), target, |shader| {
            shaders.push(shader);
            Ok(())
        })?;
    }
    let options = LinkOptions::new().with_separable(shaders.len() == 1);
    ProgramCode::link(&shaders, target, options).map(take)
}

/// To the GL modules of a program that is optimized as a whole.
#[inline(never)]
pub fn optimize<'a>(
    modules: impl Iterator<Item = &'a [u32]>,
    target: &Target,
    take: impl FnOnce(Vec<(Stage, Vec<u32>)>),
) -> Done {
    let mut done = Ok(());
    checked_link(modules, target, |mut code| {
        done = code.optimize().and_then(|()| code.into_modules(EmitOptions::default())).map(take);
    })?;
    done
}

/// Drops an answer without letting the compiler skip the work behind it.
pub fn discard<T>(answer: T) {
    std::hint::black_box(&answer);
}

fn for_each_shader<'a>(
    bytes: &'a [u8],
    target: &Target,
    mut job: impl FnMut(Shader<'a>) -> Done,
) -> Done {
    let module = Module::parse(bytes, target)?;
    module.entry_points().try_for_each(|(stage, name)| job(module.specialize(stage, &name, &[])?))
}
