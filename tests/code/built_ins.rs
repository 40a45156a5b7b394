//! Each of GLSL's built-in functions, in each stage that has it, comes out as valid code.

use crate::stage::Linked;
use crate::support::{glsl_with, repository};
use glspv::{Stage, Target};
use glspv_harness::tools;
use std::collections::BTreeSet;

/// The instructions of `module` that do work: those that inlining and promotion must leave.
fn operations(module: &[u8]) -> BTreeSet<String> {
    const CHANGED: [&str; 11] = [
        "OpType",
        "OpConstant",
        "OpSource",
        "OpModuleProcessed",
        "OpFunction",
        "OpComposite",
        "OpVectorShuffle",
        "OpExt",
        "OpReturn",
        "Modf",
        "Frexp",
    ];
    let text = tools::disassemble(module).unwrap();
    let name = |line: &str| {
        let words: Vec<_> =
            line.split_whitespace().skip_while(|word| !word.starts_with("Op")).collect();
        Some(if *words.first()? == "OpExtInst" { words[3] } else { words[0] }.to_owned())
    };
    let names = text.lines().filter_map(name);
    names.filter(|name| !CHANGED.iter().any(|start| name.starts_with(start))).collect()
}

fn check(file: &str, flags: &[&str]) {
    let read =
        |name| std::fs::read_to_string(repository("tests/code/built_ins").join(name)).unwrap();
    // For one driver, nothing is rewritten into core GL.
    let driver = Target::from_ron("(describes_driver: true)").unwrap();
    for stage in Stage::ALL {
        let source =
            format!("#define STAGE {}\n{}{}", stage as u32, read("common.glsl"), read(file));
        let module = glsl_with(stage, &source, flags);
        tools::validate(&module, "spv1.6").unwrap_or_else(|error| panic!("the source: {error}"));
        let emitted = Linked::new(&module, &driver).emit_valid(&module);
        let (given, kept) = (operations(&module), operations(&emitted.unwrap()[0]));
        assert_eq!(Vec::from_iter(given.difference(&kept)), [""; 0], "{stage}");
    }
}

#[test]
fn arithmetic() {
    check("arithmetic.glsl", &["-G"]);
}

#[test]
fn textures_and_images() {
    check("textures.glsl", &["-G"]);
}

#[test]
fn atomics_barriers_and_stages() {
    check("machine.glsl", &["-G"]);
}

#[test]
fn subgroups() {
    check("subgroups.glsl", &["-G", "--target-env", "spirv1.3"]);
}
