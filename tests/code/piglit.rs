//! piglit's draws and probes, from glspv's code.

use crate::stage::{FORMS, bytes, validate_like};
use crate::support::{files_under, repository, shared};
use glspv::{Diagnostics, EmitOptions, LinkOptions, Module, SpecValue, Target};
use glspv_harness::shader_test::{Section, ShaderTest, TestShader, section_name};
use glspv_harness::tools;
use std::process::Command;

/// Runs `test` from SPIR-V with Debian's `shader_runner`. If it does not pass, gives the output.
fn draw(test: &ShaderTest) -> Result<(), String> {
    let file = tempfile::Builder::new().suffix(".shader_test").tempfile().unwrap();
    std::fs::write(&file, test.to_string()).unwrap();
    let mut runner = Command::new(repository("scripts/piglit-runner"));
    let output = runner.arg(file.path()).output().unwrap();
    let log = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let signs = ["Running on SPIR-V mode", r#"{"result": "pass" }"#];
    if signs.iter().all(|sign| log.contains(sign)) { Ok(()) } else { Err(log) }
}

fn emit(
    test: &ShaderTest,
    shaders: &[TestShader],
    flat_blocks: bool,
) -> Result<Vec<Vec<u8>>, Diagnostics> {
    let (target, separable) = (Target::desktop(), test.is_separable());
    let specialize = |shader: &TestShader| {
        let value = |&(id, bits): &(u32, u32)| SpecValue { id, bits: bits.into() };
        let values: Vec<_> = shader.constants.iter().map(value).collect();
        Module::parse_owned(&shader.bytes, &target)?.specialize(shader.stage, "main", &values)
    };
    let shaders: Vec<_> = shaders.iter().map(specialize).collect::<Result<_, _>>()?;
    let mut modules = Vec::new();
    for stages in shaders.chunks(if separable { 1 } else { shaders.len() }) {
        let program = glspv::link(stages, &target, LinkOptions::new().with_separable(separable))?;
        for shader in stages {
            modules.push(bytes(&glspv::emit(
                shader,
                &program,
                EmitOptions::default().with_flat_blocks(flat_blocks),
            )?));
        }
    }
    Ok(modules)
}

/// `test` with `modules` as its only code. They have no constants left to specialize.
fn with_code(test: &ShaderTest, shaders: &[TestShader], modules: &[Vec<u8>]) -> ShaderTest {
    let mut test = test.clone();
    test.sections.retain(|section| !section.name.contains(" shader"));
    let sections = shaders.iter().zip(modules).map(|(shader, module)| Section {
        name: format!("{} spirv", section_name(shader.stage)),
        body: tools::disassemble(module).unwrap(),
    });
    test.sections.splice(1..1, sections);
    test
}

/// Drops the lines that ask the driver about the members of blocks, and counts them.
/// A flat block has one member, its words.
fn drop_member_queries(test: &mut ShaderTest) -> usize {
    const ABOUT_MEMBERS: [&str; 5] = [
        "GL_ACTIVE_UNIFORMS",
        "GL_UNIFORM",
        "GL_BUFFER_VARIABLE",
        "GL_NUM_ACTIVE_VARIABLES",
        "GL_ACTIVE_VARIABLES",
    ];
    let is_about_members = |line: &&str| {
        line.starts_with("verify program_")
            && line.split_whitespace().any(|word| ABOUT_MEMBERS.contains(&word))
    };
    let section = test.sections.iter_mut().find(|section| section.name == "test").unwrap();
    let (dropped, kept): (Vec<_>, Vec<_>) = section.body.lines().partition(is_about_members);
    let count = dropped.len();
    section.body = kept.join("\n") + "\n";
    count
}

/// Runs `test` from glspv's code, and gives the number of lines that it had to drop.
fn draw_ours(test: &ShaderTest, flat_blocks: bool) -> Result<usize, String> {
    let shaders = test.shaders().unwrap();
    let modules = match emit(test, &shaders, flat_blocks) {
        Err(_) if test.lines("test").any(|line| line == "link error") => return Ok(0),
        modules => modules.map_err(|log| log.to_string())?,
    };
    for (shader, module) in shaders.iter().zip(&modules) {
        if tools::validate(&shader.bytes, "spv1.0").is_ok() {
            validate_like(&shader.bytes, module).map_err(|error| error.to_string())?;
        }
    }
    let mut ours = with_code(test, &shaders, &modules);
    let has_flat_block = flat_blocks && ours.to_string().contains(r#"0 "words""#);
    let dropped = if has_flat_block { drop_member_queries(&mut ours) } else { 0 };
    draw(&ours).map(|()| dropped)
}

#[test]
#[ignore = "needs ../shared"]
fn what_passes_from_its_own_code_passes_from_ours() {
    let files = files_under(&shared("corpus/piglit"), "shader_test");
    let (mut originals, mut passed, mut dropped, mut failures) = (0, [0; 2], 0, 0);
    for path in &files {
        let test = ShaderTest::parse(&std::fs::read_to_string(path).unwrap());
        if draw(&test).is_err() {
            continue;
        }
        originals += 1;
        for (flat_blocks, form) in FORMS {
            match draw_ours(&test, flat_blocks) {
                Ok(lines) => {
                    passed[usize::from(flat_blocks)] += 1;
                    dropped += lines;
                }
                Err(log) => {
                    println!("{} ({form}):\n{log}", path.display());
                    failures += 1;
                }
            }
        }
    }
    println!(
        "{originals} of {} pass from their own code; from ours, plain and flat: {passed:?}; \
         {dropped} queries about members dropped",
        files.len()
    );
    assert!(originals >= 120 && failures == 0);
}
