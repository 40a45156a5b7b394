//! Programs that nobody here wrote are valid for Vulkan, plain and optimized.

use crate::both::{link, validate};
use crate::support::{files_under, shared};
use glspv::vulkan::VulkanOptions;
use glspv::{Diagnostics, LinkOptions, Module, ProgramCode, SpecValue, Target};
use glspv_harness::shader_test::{ShaderTest, TestShader};
use std::path::{Path, PathBuf};
use std::process::Command;

/// Debian 12's `spirv-val` refuses a `Component` on an array that a stage has for each vertex. Vulkan
/// allows it, and so do later releases.
fn excuse_old_validator(log: String) -> Result<(), String> {
    let version = Command::new("spirv-val").arg("--version").output().unwrap().stdout;
    let is_that_fault = version.starts_with(b"SPIRV-Tools v2023.1 ")
        && log.contains("Component-04924")
        && log.contains("OpVariable %_ptr_Input__arr__arr_float_");
    if is_that_fault { Ok(()) } else { Err(log) }
}

fn check(mut code: ProgramCode) -> Result<(), String> {
    let emit = |code: &ProgramCode, form| {
        let vulkan =
            code.emit_vulkan(&VulkanOptions::default()).map_err(|log| format!("{form}: {log}"))?;
        validate(&vulkan).or_else(excuse_old_validator).map_err(|log| format!("{form}: {log}"))?;
        Ok::<_, String>(vulkan.layout)
    };
    let plain = emit(&code, "plain")?;
    code.optimize().map_err(|log| log.to_string())?;
    let optimized = emit(&code, "optimized")?;
    let is_same = (plain.descriptors, plain.default_block)
        == (optimized.descriptors, optimized.default_block);
    is_same.then_some(()).ok_or("optimizing changes the descriptors".into())
}

/// Gives how many of `paths` are valid, and how many do not link. Any other is a failure.
fn tally(
    paths: &[PathBuf],
    programs: impl Fn(&Path) -> Result<Vec<ProgramCode>, Diagnostics>,
) -> [usize; 2] {
    let (mut valid, mut unlinked) = (0, 0);
    for path in paths {
        match programs(path).map(|programs| programs.into_iter().try_for_each(check)) {
            Ok(Ok(())) => valid += 1,
            Ok(Err(log)) => println!("{}: {log}", path.display()),
            Err(log) => {
                println!("{} does not link: {log}", path.display());
                unlinked += 1;
            }
        }
    }
    println!("of {}, {valid} are valid and {unlinked} do not link", paths.len());
    assert_eq!(valid + unlinked, paths.len());
    [valid, unlinked]
}

fn programs_of(path: &Path) -> Result<Vec<ProgramCode>, Diagnostics> {
    let test = ShaderTest::parse(&std::fs::read_to_string(path).unwrap());
    let (target, separable) = (Target::desktop(), test.is_separable());
    let specialize = |shader: &TestShader| {
        let value = |&(id, bits): &(u32, u32)| SpecValue { id, bits: bits.into() };
        let values: Vec<_> = shader.constants.iter().map(value).collect();
        Module::parse_owned(&shader.bytes, &target)?.specialize(shader.stage, "main", &values)
    };
    let shaders: Vec<_> =
        test.shaders().unwrap().iter().map(specialize).collect::<Result<_, _>>()?;
    let options = LinkOptions::new().with_separable(separable);
    let programs = shaders.chunks(if separable { 1 } else { shaders.len() });
    programs.map(|stages| ProgramCode::link(stages, &target, options)).collect()
}

#[test]
#[ignore = "needs ../shared"]
fn piglits_programs_are_valid() {
    let files = files_under(&shared("corpus/piglit"), "shader_test");
    assert_eq!(tally(&files, programs_of), [132, 0]);
}

/// `GLSPV_PROGRAMS` names a folder with a folder of modules for each program.
#[test]
fn the_programs_in_a_folder_are_valid() {
    let Some(folder) = std::env::var_os("GLSPV_PROGRAMS") else {
        let shaders = crate::support::repository("examples/shaders");
        let pair = |stem: &Path| ["vert.spv", "frag.spv"].map(|end| stem.with_extension(end));
        let stems = ["lit", "dome"].map(|stem| shaders.join(stem));
        return assert_eq!(tally(&stems, |stem| linked(&pair(stem))), [2, 0]);
    };
    let mut folders: Vec<_> =
        Path::new(&folder).read_dir().unwrap().map(|it| it.unwrap().path()).collect();
    folders.sort();
    assert!(tally(&folders, |folder| linked(&files_under(folder, "spv")))[0] > 0);
}

fn linked(files: &[PathBuf]) -> Result<Vec<ProgramCode>, Diagnostics> {
    let modules: Vec<_> = files.iter().map(|path| std::fs::read(path).unwrap()).collect();
    Ok(vec![link(&modules, LinkOptions::new())?])
}
