//! Structured mutants of the project's own shaders, with `spirv-val` and the driver as judges.

use crate::structured::{Kind, Original};
use crate::{exercise, oracle, support};
use glspv::Stage;
use glspv_harness::tools;
use std::collections::BTreeMap;
use std::panic::catch_unwind;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

const FOLDERS: [&str; 4] = [
    "tests/hostile/shaders",
    "tests/code/translation",
    "tests/code/lowering",
    "tests/code/coverage",
];
const EXTENSIONS: [&str; 6] = ["vert", "tesc", "tese", "geom", "frag", "comp"];

/// The project's shaders, or the small modules under the folder `GLSPV_MODULES`.
static ORIGINALS: LazyLock<Vec<Original>> = LazyLock::new(|| {
    let modules = std::env::var_os("GLSPV_MODULES").map_or_else(own_modules, |folder| {
        let modules = support::files_under(folder.as_ref(), "spv")
            .into_iter()
            .map(|path| std::fs::read(path).unwrap());
        modules
            .filter(|module| {
                module.len() < 6000 && support::shader(module, &glspv::Target::vulkan()).is_ok()
            })
            .collect()
    });
    let valid = modules.into_iter().filter(|module| oracle::validate(module).is_ok());
    valid.inspect(|module| support::keep(module)).map(|module| Original::new(&module)).collect()
});

/// Each shader for GL and for Vulkan where it compiles so, plain and optimized.
fn own_modules() -> Vec<Vec<u8>> {
    let mut modules = Vec::new();
    for (stage, extension) in Stage::ALL.into_iter().zip(EXTENSIONS) {
        for path in FOLDERS
            .iter()
            .flat_map(|folder| support::files_under(&support::repository(folder), extension))
        {
            let source = std::fs::read_to_string(&path).unwrap();
            let version = if source.contains("#version") { "" } else { "#version 460\n" };
            let compile =
                |flags: &[&str]| tools::compile(stage, &format!("{version}{source}"), flags).ok();
            let for_gl = compile(&["-G"]);
            let wants_both = for_gl.is_none() || path.file_stem().unwrap() == "everything";
            let for_vulkan =
                wants_both.then(|| compile(&["-V", "--target-env", "spirv1.5"])).flatten();
            modules.extend(for_gl.into_iter().chain(for_vulkan));
        }
    }
    let optimized: Vec<_> =
        modules.iter().filter_map(|module| tools::optimize(module).ok()).collect();
    [modules, optimized].concat()
}

/// The kind and the mutant of a seed.
fn mutant(seed: u64) -> (Kind, Vec<u8>) {
    let (kind, mut rng) =
        (Kind::ALL[seed as usize % Kind::ALL.len()], fastrand::Rng::with_seed(seed));
    let attempt = || Some((kind, ORIGINALS[rng.usize(..ORIGINALS.len())].mutant(kind, &mut rng)?));
    std::iter::repeat_with(attempt)
        .take(10_000)
        .flatten()
        .next()
        .expect("an original suits the kind")
}

/// All that glspv writes for a module. It panics where `spirv-val` disagrees.
fn outputs(module: &[u8]) -> Vec<Vec<u32>> {
    [exercise::emitted(module), exercise::converted(module)].concat()
}

/// Keeps a mutant for a closer look.
fn save(seed: u64) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("mutant-{seed}.spv"));
    std::fs::write(&path, mutant(seed).1).unwrap();
    path
}

#[test]
fn spirv_val_agrees_on_structured_mutants() {
    let seeds = support::seeds(1500);
    let (mut accepted, mut findings) = (BTreeMap::<Kind, u64>::new(), Vec::new());
    for seed in seeds.clone() {
        let (kind, module) = mutant(seed);
        match catch_unwind(|| outputs(&module)) {
            Ok(outputs) => *accepted.entry(kind).or_default() += u64::from(!outputs.is_empty()),
            Err(_) => {
                eprintln!("that was {kind:?}: {}", save(seed).display());
                findings.push(seed);
            }
        }
    }
    let (count, passed) = (seeds.end - seeds.start, accepted.values().sum::<u64>());
    println!(
        "{} originals, {count} mutants, {passed} accepted, {} modules validated: {accepted:?}",
        ORIGINALS.len(),
        oracle::validated()
    );
    assert!(findings.is_empty(), "{} findings, at the seeds {findings:?}", findings.len());
    assert!((count / 10..count * 9 / 10).contains(&passed));
}

#[test]
fn the_driver_survives_an_accepted_mutant_of_each_kind() {
    let (folder, kinds) = (tempfile::tempdir().unwrap(), Kind::ALL.len() as u64);

    let crashes = |words: &[u32]| {
        let path = folder.path().join("written.spv");
        std::fs::write(&path, bytemuck::cast_slice(words)).unwrap();
        let output = Command::new(env!("CARGO_BIN_EXE_glspv"))
            .args(["check", "--separable"])
            .arg(&path)
            .output()
            .unwrap();
        let log = String::from_utf8_lossy(&output.stderr).into_owned();
        (!matches!(output.status.code(), Some(0 | 1))).then_some(log)
    };
    let mut crashed = Vec::new();
    for round in support::seeds(1) {
        for first in 0..kinds {
            let mut seeds = (0..1000).map(|attempt| (round * 1000 + attempt) * kinds + first);
            let sample = seeds.find_map(|seed| {
                let (kind, module) = mutant(seed);
                let written = outputs(&module).pop()?;
                Some((seed, kind, written))
            });
            let (seed, kind, written) = sample.expect("a mutant of each kind is accepted");
            if let Some(log) = crashes(&written) {
                crashed.push(format!("{kind:?}, {}: {log}", save(seed).display()));
            }
        }
    }
    assert!(crashed.is_empty(), "{}", crashed.join("\n"));
}

/// Every valid module under the folder `GLSPV_MODULES`, or else in the shared corpus.
#[test]
#[ignore = "needs ../shared"]
fn spirv_val_agrees_on_real_modules() {
    let folder =
        std::env::var_os("GLSPV_MODULES").map_or_else(|| support::shared("corpus"), Into::into);
    let (mut written, mut findings) = (0, Vec::new());
    for path in support::files_under(&folder, "spv") {
        let module = std::fs::read(&path).unwrap();
        match catch_unwind(|| outputs(&module)) {
            Ok(outputs) => written += outputs.len(),
            Err(_) => {
                eprintln!("that was {}", path.display());
                findings.push(path);
            }
        }
    }
    println!("{written} modules written");
    assert!(written > 0 && findings.is_empty(), "{findings:#?}");
}
