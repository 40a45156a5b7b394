//! Small sources, and the IR that each gives.
//!
//! A source is GLSL, with its stage as its extension, assembly, or a `.compute` file for
//! [`assembly::compute`]. Its comments can hold:
//! - `glslang: FLAGS` for other flags than `-G`. With `-V` it is read under the `vulkan` target.
//! - `spirv-as: ENVIRONMENT` for another than `spv1.0`.
//! - `writes: WORDS` to run the emitted code. Binding 0 of each kind holds the words 0, 1, 2 and so
//!   on, and the storage buffer must start with `WORDS` afterwards.
//! - `writes when flat: WORDS` for a shader that the driver runs only with flat blocks.
//! - `interpreted: WORDS` for one that only the reference back end runs.

use crate::assembly;
use crate::stage::{Linked, bytes, run, words};
use crate::support::{assert_golden, files_under, glsl_with, repository, shader};
use glspv::convert::{ConvertOptions, convert};
use glspv::{Shader, Stage, Target};
use glspv_harness::{Context, Input, tools};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};

const EXTENSIONS: [&str; 8] = ["vert", "tesc", "tese", "geom", "frag", "comp", "compute", "spvasm"];

pub struct Case {
    pub path: PathBuf,
    source: String,
    module: Vec<u8>,
    pub target: Target,
}

fn directive<'a>(source: &'a str, name: &str) -> Option<Vec<&'a str>> {
    let (_, rest) = source.split_once(&format!(" {name}: "))?;
    Some(rest.lines().next()?.split_whitespace().collect())
}

/// What binding 0 of each kind starts with.
pub fn counting() -> Vec<u8> {
    bytes(&Vec::from_iter(0..64))
}

impl Case {
    pub fn all(folder: &str) -> impl Iterator<Item = Case> {
        let folder = repository("tests/code").join(folder);
        let paths: Vec<_> = EXTENSIONS.iter().flat_map(|end| files_under(&folder, end)).collect();
        assert!(!paths.is_empty());
        paths.into_iter().map(|path| Case::read(&path))
    }

    fn read(path: &Path) -> Case {
        println!("{}", path.display());
        let source = std::fs::read_to_string(path).unwrap();
        let flags = directive(&source, "glslang").unwrap_or(vec!["-G"]);
        let kind = EXTENSIONS.iter().position(|end| path.extension().unwrap() == *end).unwrap();
        let module = match Stage::ALL.get(kind) {
            Some(&stage) => glsl_with(stage, &source, &flags),
            None => {
                let is_whole = EXTENSIONS[kind] == "spvasm";
                let whole = if is_whole { source.clone() } else { assembly::compute(&source) };
                let environment = directive(&source, "spirv-as").map_or("spv1.0", |words| words[0]);
                tools::assemble(&whole, environment).unwrap_or_else(|error| panic!("{error}"))
            }
        };
        tools::validate(&module, "spv1.6").unwrap_or_else(|error| panic!("the source: {error}"));
        let target = if flags.contains(&"-V") { Target::vulkan() } else { Target::desktop() };
        Case { path: path.into(), source, module, target }
    }

    pub fn shader(&self) -> Shader<'static> {
        shader(&self.module, &self.target).unwrap_or_else(|log| panic!("{log}"))
    }

    /// Push constants do not link, so a module that has them is converted first.
    pub fn linked(&self) -> Linked {
        if !self.source.contains("push_constant") {
            return Linked::new(&self.module, &self.target);
        }
        let converted = convert([&self.shader()], &ConvertOptions::default()).unwrap();
        Linked::new(&bytes(&converted.modules[0].1), &self.target)
    }

    /// The numbers of the directive `name`.
    pub fn words(&self, name: &str) -> Option<Vec<u32>> {
        let number = |word: &&str| match word.strip_prefix("0x") {
            Some(digits) => u32::from_str_radix(digits, 16).unwrap(),
            None => word.parse().unwrap(),
        };
        Some(directive(&self.source, name)?.iter().map(number).collect())
    }

    fn emit_and_run(&self, context: &Context) {
        let emitted = self.linked().emit_valid(&self.module).unwrap_or_else(|log| panic!("{log}"));
        let counting = counting();
        let inputs = [Input::uniform(0, &counting), Input::storage(0, &counting)];
        for (name, modules) in [("writes", &emitted[..]), ("writes when flat", &emitted[1..])] {
            let Some(expected) = self.words(name) else { continue };
            for module in modules {
                assert_eq!(words(&run(context, module, &inputs)[0])[..expected.len()], expected);
            }
        }
    }
}

#[test]
fn translation() {
    for case in Case::all("translation") {
        let executable = case.shader().translate().unwrap_or_else(|log| panic!("{log}"));
        assert_golden(&case.path.with_extension("ir"), &executable.to_string());
    }
}

#[test]
fn lowering() {
    for case in Case::all("lowering") {
        let executable = case.linked().lower().unwrap_or_else(|log| panic!("{log}"));
        assert_golden(&case.path.with_extension("ir"), &executable.to_string());
    }
}

/// This takes in `coverage`, whose sources have no golden IR.
#[test]
fn each_source_is_emitted_as_valid_code_that_writes_what_it_says() {
    let context = Context::new().unwrap();
    let fails =
        |case: &Case| catch_unwind(AssertUnwindSafe(|| case.emit_and_run(&context))).is_err();
    let failures: Vec<_> = Case::all("").filter(fails).map(|case| case.path).collect();
    assert!(failures.is_empty(), "{failures:#?}");
}
