//! What the test binaries share: building shaders, linking them, golden files and seeds.

#![allow(dead_code, reason = "each test binary uses a part")]

use glspv::{Diagnostics, LinkOptions, Module, Program, Shader, Stage, Target};
use glspv_harness::tools;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};

/// Compiles GLSL for GL. Without a `#version` line it is GLSL 4.60.
pub fn glsl(stage: Stage, source: &str) -> Vec<u8> {
    glsl_with(stage, source, &["-G"])
}

pub fn glsl_with(stage: Stage, source: &str, flags: &[&str]) -> Vec<u8> {
    let version = if source.contains("#version") { "" } else { "#version 460\n" };
    built(tools::compile(stage, &format!("{version}{source}"), flags), source)
}

/// Assembles SPIR-V 1.0.
pub fn assembly(source: &str) -> Vec<u8> {
    built(tools::assemble(source, "opengl4.5"), source)
}

fn built(module: Result<Vec<u8>, tools::ToolError>, source: &str) -> Vec<u8> {
    let module = module.unwrap_or_else(|error| panic!("{error}\n{source}"));
    keep(&module);
    module
}

/// Saves a copy in the folder that `GLSPV_KEEP_MODULES` names, to seed the fuzzer.
pub fn keep(bytes: &[u8]) {
    if let Some(folder) = std::env::var_os("GLSPV_KEEP_MODULES") {
        let name = BuildHasherDefault::<DefaultHasher>::new().hash_one(bytes);
        std::fs::write(Path::new(&folder).join(format!("{name:016x}.spv")), bytes).unwrap();
    }
}

/// The module's first entry point, with no constant set.
pub fn shader(module: &[u8], target: &Target) -> Result<Shader<'static>, Diagnostics> {
    let module = Module::parse_owned(module, target)?;
    let (stage, name) = module.entry_points().next().unwrap();
    module.specialize(stage, &name, &[])
}

pub fn link_with(
    modules: &[impl AsRef<[u8]>],
    target: &Target,
    options: LinkOptions,
) -> Result<Program, Diagnostics> {
    keep(&modules.iter().map(AsRef::as_ref).collect::<Vec<_>>().concat());
    let shaders: Vec<_> =
        modules.iter().map(|module| shader(module.as_ref(), target)).collect::<Result<_, _>>()?;
    glspv::link(&shaders, target, options)
}

/// Links for `desktop` with the default options.
pub fn link(modules: &[impl AsRef<[u8]>]) -> Result<Program, Diagnostics> {
    link_with(modules, &Target::desktop(), LinkOptions::default())
}

/// A path from the repository's root.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// A path under `../shared`. Tests that use it are `#[ignore]`d, and CI runs them.
pub fn shared(path: &str) -> PathBuf {
    let path = repository("../shared").join(path);
    assert!(path.exists(), "{} is missing", path.display());
    path
}

/// The files under `folder` that end in `.extension`, sorted.
pub fn files_under(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            files.extend(files_under(&path, extension));
        } else if path.extension().is_some_and(|found| found == extension) {
            files.push(path);
        }
    }
    files.sort();
    files
}

/// Compares `actual` with the golden file at `path`. `GLSPV_BLESS=1` rewrites the file first.
pub fn assert_golden(path: &Path, actual: &str) {
    if std::env::var_os("GLSPV_BLESS").is_some() {
        std::fs::write(path, actual).unwrap();
    }
    let expected =
        std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    pretty_assertions::assert_eq!(expected, actual, "{}", path.display());
}

/// The seeds of a generated test: `quick` of them, or what `GLSPV_SEEDS` says: `N` or `FIRST..END`.
pub fn seeds(quick: u64) -> std::ops::Range<u64> {
    let Ok(wanted) = std::env::var("GLSPV_SEEDS") else { return 0..quick };
    let (start, end) = wanted.split_once("..").unwrap_or(("0", &wanted));
    start.parse().unwrap()..end.parse().unwrap()
}
