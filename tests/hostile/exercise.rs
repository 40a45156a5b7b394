//! Each entry to the library, driven with any bytes. A panic here is a fault. The fuzzer uses these too.
//!
//! Each function says whether the input got all the way through.

#![allow(dead_code, reason = "each fuzz target uses one")]

#[path = "../support/lowered.rs"]
mod lowered;

use super::oracle;
use glspv::convert::{ConvertOptions, YAxis};
use glspv::host::{Language, Reflection, StructOptions};
use glspv::ir::Executable;
use glspv::vulkan::VulkanOptions;
use glspv::{
    Diagnostics, EmitOptions, LinkOptions, Module, Program, ProgramCode, ProgramInterface,
    Property, Shader, SpecValue, Target,
};

use glspv_linker::requirements::Requirements;

const SEPARABLE: LinkOptions = LinkOptions::new().with_separable(true);

/// The modules in `bytes`, each of which starts at a magic number.
pub fn modules(bytes: &[u8]) -> Vec<&[u8]> {
    let is_start = |&at: &usize| at == 0 || bytes[at..].starts_with(&0x0723_0203u32.to_ne_bytes());
    let starts: Vec<usize> =
        (0..bytes.len()).step_by(4).filter(is_start).take(6).chain([bytes.len()]).collect();
    starts.windows(2).map(|pair| &bytes[pair[0]..pair[1]]).collect()
}

/// Lets an error pass if it can be shown, and is the input's fault and not a pass's.
fn refused<T>(result: Result<T, Diagnostics>) -> Option<T> {
    result
        .inspect_err(|errors| {
            let log = errors.to_string();
            assert!(
                !errors.is_empty() && !errors[0].message.starts_with("after the pass"),
                "{log}"
            );
            assert!(!log.chars().any(|c| c != '\n' && glspv::Printable::escapes(c)), "{log:?}");
        })
        .ok()
}

/// The first entry point. The header's reserved word, if it is not 0, sets each constant.
fn shader<'a>(bytes: &'a [u8], target: &Target) -> Option<Shader<'a>> {
    let module = refused(
        Module::parse(bytes, target).inspect_err(|errors| oracle::check_refusal(bytes, errors)),
    )?;
    let bits = u32::from_ne_bytes(bytes[16..20].try_into().unwrap()).checked_sub(1);
    let values: Vec<_> = module
        .spec_constants()
        .filter_map(|c| Some(SpecValue { id: c.id, bits: bits?.into() }))
        .collect();
    let (stage, name) = module.entry_points().next().unwrap();
    refused(module.specialize(stage, &name, &values))
}

/// The IR of `shader`, which is from the module `bytes`.
fn translate(shader: &Shader<'_>, bytes: &[u8]) -> Option<Executable> {
    // A constant that has been set can make invalid what `spirv-val` sees as valid.
    let is_specialized = bytes[16..20] != [0; 4];
    let translated = shader.translate().inspect_err(|errors| {
        if !is_specialized {
            oracle::check_refusal(bytes, errors)
        }
    });
    refused(translated).inspect(revalidate)
}

/// The frontend skips the validator where it has derived the types itself. Debug builds catch a
/// disagreement on their own, and this catches it in any build.
pub fn revalidate(executable: &Executable) {
    if let Err(fault) = executable.validate() {
        panic!("the frontend accepted code that the validator refuses: {fault}");
    }
}

/// Code that gets past the smallest target needs nothing that this lacks, declared or not.
fn stays_within_target(bytes: &[u8]) {
    let target = Target::gl46_min();
    let Some(executable) = shader(bytes, &target).and_then(|shader| shader.translate().ok()) else {
        return;
    };
    for capability in Requirements::of(&executable).capabilities {
        assert!(target.has_capability(capability), "`{capability:?}` got past the target");
    }
}

fn query(program: &Program) {
    for interface in ProgramInterface::ALL {
        for index in 0..program.count(interface).min(64) {
            let name = program.name(interface, index).unwrap();
            assert!(name.len() < program.max_name_length(interface).max(1) as usize);
            program.find(interface, name);
            program.location(interface, name);
            Property::ALL
                .iter()
                .filter_map(|&property| program.property(interface, index, property))
                .for_each(|answer| _ = answer.integers().last());
        }
    }
    for uniform in program.uniforms().iter().take(64) {
        assert!(uniform.location().is_none_or(|location| program.uniform_at(location).is_some()));
        _ = (program.initializer(uniform), uniform.unit(0), uniform.ty.to_string());
    }
}

/// Whatever can be reflected has structs or a refusal, equals itself, and resolves its first member.
fn reflect(bytes: &[u8]) -> Option<()> {
    let reflection = refused(Reflection::of([&shader(bytes, &Target::vulkan())?]))?;
    for language in [Language::C, Language::Rust] {
        let source = refused(reflection.structs(&StructOptions::new(language)));
        assert!(source.is_none_or(|source| source.is_ascii()));
    }
    assert_eq!(glspv::host::diff(&reflection, &reflection), []);
    for block in reflection.blocks.iter().filter(|block| !block.members.is_empty()) {
        let field = block.field("0").unwrap();
        if let Some(shape) = field.shape {
            _ = field.write_packed(&mut [0; 256], 0, shape, &[0; 128][..shape.bytes() as usize]);
        }
    }
    Some(())
}

pub fn link_one(bytes: &[u8]) -> bool {
    reflect(bytes);
    let link = |target: Target| {
        refused(glspv::link([&shader(bytes, &target)?], &target, SEPARABLE)).inspect(query)
    };
    [Target::gl46_min(), Target::desktop(), Target::vulkan()].into_iter().filter_map(link).count()
        > 0
}

pub fn link_many(bytes: &[u8]) -> bool {
    let target = Target::desktop();
    let shaders: Vec<_> =
        modules(bytes).into_iter().filter_map(|module| shader(module, &target)).collect();
    let separate = |shader| refused(ProgramCode::link([shader], &target, SEPARABLE));
    let programs: Vec<_> = shaders.iter().filter_map(separate).collect();
    refused(glspv::check_pipeline(&programs, &target));
    refused(glspv::link(&shaders, &target, LinkOptions::default())).inspect(query).is_some()
}

pub fn ir(bytes: &[u8]) -> bool {
    let target = Target::vulkan();
    let run = || {
        let shader = shader(bytes, &target)?;
        let mut executable = translate(&shader, bytes)?;
        assert!(!executable.to_string().is_empty());
        let program = refused(glspv::link([&shader], &target, SEPARABLE))?;
        refused(glspv::lower(&mut executable, &program))?;
        executable.validate().unwrap();
        assert!(!executable.to_string().is_empty());
        refused(lowered::expand(executable, &program)).map(|expanded| expanded.to_string())
    };
    run().is_some()
}

/// What glspv writes is valid, and glspv reads it.
fn reread(words: &[u32]) {
    oracle::check_output(words);
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_ne_bytes()).collect();
    // Converting changes features, and leaves limits to the link.
    let mut target = Target::desktop();
    target.limits = Target::vulkan().limits;
    let module = Module::parse(&bytes, &target).unwrap_or_else(|errors| panic!("{errors}"));
    let (stage, name) = module.entry_points().next().unwrap();
    module
        .specialize(stage, &name, &[])
        .and_then(|shader| shader.translate())
        .unwrap_or_else(|errors| panic!("{errors}"));
}

/// The plain and the flat module, where they are not refused.
pub fn emitted(bytes: &[u8]) -> Vec<Vec<u32>> {
    let target = Target::desktop();
    let run = || {
        let shader = shader(bytes, &target)?;
        translate(&shader, bytes)?;
        stays_within_target(bytes);
        let program = refused(glspv::link([&shader], &target, SEPARABLE))?;
        let emit = |flat_blocks| {
            refused(glspv::emit(
                &shader,
                &program,
                EmitOptions::default().with_flat_blocks(flat_blocks),
            ))
        };
        Some([false, true].into_iter().filter_map(emit).inspect(|words| reread(words)).collect())
    };
    run().unwrap_or_default()
}

pub fn emit(bytes: &[u8]) -> bool {
    !emitted(bytes).is_empty()
}

/// A program's Vulkan modules are valid for Vulkan.
pub fn vulkan(bytes: &[u8]) -> bool {
    let target = Target::desktop();
    let run = || {
        let shaders: Vec<_> =
            modules(bytes).into_iter().filter_map(|module| shader(module, &target)).collect();
        let code = refused(ProgramCode::link(&shaders, &target, SEPARABLE))?;
        let options = VulkanOptions::default().with_constant_image_indices(bytes.len() % 8 == 4);
        let vulkan = refused(code.emit_vulkan(&options))?;
        vulkan.modules.iter().for_each(|(_, words)| oracle::check_vulkan_output(words));
        Some(())
    };
    run().is_some()
}

/// The stages of a program are valid once they are optimized, and still link together.
pub fn optimize(bytes: &[u8]) -> bool {
    let target = Target::desktop();
    let run = || {
        let shaders: Vec<_> =
            modules(bytes).into_iter().filter_map(|module| shader(module, &target)).collect();
        let mut code = refused(ProgramCode::link(&shaders, &target, SEPARABLE))?;
        refused(code.optimize())?;
        code.stages().iter().for_each(|stage| stage.validate().unwrap());
        let emitted = refused(code.emit(EmitOptions::default()))?;
        emitted.iter().for_each(|(_, words)| reread(words));
        let modules: Vec<Vec<u8>> = emitted
            .iter()
            .map(|it| it.1.iter().flat_map(|word| word.to_ne_bytes()).collect())
            .collect();
        let again: Option<Vec<_>> = modules.iter().map(|module| shader(module, &target)).collect();
        if let Err(errors) = glspv::link(&again?, &target, SEPARABLE) {
            panic!("{errors}");
        }
        Some(())
    };
    run().is_some()
}

/// The converted modules, unless they are refused.
pub fn converted(bytes: &[u8]) -> Vec<Vec<u32>> {
    let shaders: Vec<_> =
        modules(bytes).into_iter().filter_map(|module| shader(module, &Target::vulkan())).collect();
    let is_odd = bytes.len() % 8 == 4;
    let options = ConvertOptions {
        y_axis: if is_odd { YAxis::Flip } else { YAxis::Keep },
        map_depth: is_odd,
        optimize: bytes.len() % 16 >= 8,
        ..Default::default()
    };
    let converted = refused(glspv::convert::convert(&shaders, &options));
    let modules = converted.into_iter().flat_map(|converted| converted.modules);
    modules.map(|(_, words)| words).inspect(|words| reread(words)).collect()
}

pub fn convert(bytes: &[u8]) -> bool {
    !converted(bytes).is_empty()
}
