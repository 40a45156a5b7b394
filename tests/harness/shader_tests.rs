//! The `.shader_test` runner, and glspv under it.

use crate::support::{files_under, shared};
use crate::tally::{Tally, link};
use glspv_harness::shader_test::{Outcome, ShaderTest};
use glspv_harness::{Context, Judgement, check};
use std::path::Path;

const SHADERS: &str = "# A comment.
[vertex shader passthrough]
[fragment shader specializations]
uint 4 3
[fragment shader]
#version 450
layout(constant_id = 4) const int N = 1;
layout(std140, binding = 2) uniform Lights { float gain; vec4 tints[N]; };
layout(location = 0) out vec4 color;
void main() { color = gain * tints[0]; }
";

fn run(shaders: &str, lines: &str) -> Outcome {
    ShaderTest::parse(&format!("{shaders}[test]\n{lines}")).run(link).unwrap()
}

#[test]
fn true_lines_hold() {
    let lines = "link success
        verify program_query GL_ACTIVE_ATTRIBUTES 3
        verify program_interface_query resourceByData GL_UNIFORM (2 16) GL_TYPE GL_FLOAT_VEC4
        verify program_interface_query resourceByData GL_UNIFORM (2 16) GL_NAME_LENGTH 1
        verify program_interface_query resourceIndex GL_UNIFORM \"gain\" GL_INVALID_INDEX
        block binding 2
        verify program_interface_query GL_UNIFORM_BLOCK Lights GL_BUFFER_DATA_SIZE 64
        draw rect -1 -1 2 2";
    let outcome = run(SHADERS, lines);
    assert_eq!(
        (outcome.passed(), outcome.held, outcome.drawing),
        (true, 6, 1),
        "{:?}",
        outcome.failures
    );
}

#[test]
fn false_lines_fail() {
    let lines = "link error
        verify program_query GL_ACTIVE_UNIFORMS 3
        verify program_interface_query interface GL_UNIFORM_BLOCK GL_ACTIVE_RESOURCES 0
        verify program_interface_query resourceByData GL_UNIFORM (2 16) GL_TYPE GL_FLOAT
        verify program_interface_query resourceByData GL_UNIFORM (2 4) GL_ARRAY_SIZE 1
        verify program_interface_query resourceName GL_UNIFORM (2 0) 4 \"gain\"
        verify program_interface_query GL_UNIFORM_BLOCK Lights GL_BUFFER_DATA_SIZE 64";
    let outcome = run(SHADERS, lines);
    assert_eq!((outcome.passed(), outcome.held, outcome.failures.len()), (false, 0, 7));
}

#[test]
fn unknown_lines_do_not_pass() {
    let outcome = run(SHADERS, "verify program_query GL_NOVELTY 0\nverify\nwhistle twice");
    assert_eq!((outcome.passed(), outcome.held, outcome.not_understood.len()), (false, 0, 3));
}

#[test]
fn a_failed_link_passes_only_where_it_is_expected() {
    let shaders = SHADERS.replace(
        "void main() { color =",
        "layout(location = 1) in vec4 v;\nvoid main() { color = v *",
    );
    assert!(!run(&shaders, "clear").passed());
    assert!(run(&shaders, "link error").passed());
    let separate = run(&format!("{shaders}[require]\nSSO ENABLED\n"), "link success");
    assert_eq!((separate.passed(), separate.programs.len()), (true, 2));
}

#[test]
fn a_test_displays_as_its_text() {
    assert_eq!(ShaderTest::parse(SHADERS).to_string(), SHADERS);
}

/// Runs every test under `folder`, checks its programs on the driver, and returns their number.
fn run_folder(folder: &Path) -> usize {
    let (context, files) = (Context::new().unwrap(), files_under(folder, "shader_test"));
    let (mut tally, mut held, mut drawing, mut not_understood) = (Tally::default(), 0, 0, 0);
    let mut failures = Vec::new();
    for path in &files {
        let (label, text) = (path.display(), std::fs::read_to_string(path).unwrap());
        let mut fail = |reason: String| failures.push(format!("{label}: {reason}"));
        let outcome = ShaderTest::parse(&text).run(link).unwrap_or_else(|error| {
            fail(error.to_string());
            Outcome::default()
        });
        (held, drawing) = (held + outcome.held, drawing + outcome.drawing);
        not_understood += outcome.not_understood.len();
        outcome.failures.iter().for_each(|failure| fail(failure.clone()));
        outcome.not_understood.iter().for_each(|line| fail(format!("not understood: {line}")));
        for linked in &outcome.programs {
            let verdict = check(&context, &linked.program, &linked.stages());
            // A driver that refuses a valid program leaves no queries to witness.
            match verdict
                .judged(Judgement::DriverFault)
                .find(|fault| fault.subject == "the program")
            {
                Some(refusal) if !verdict.failed() => println!("{label}: {refusal}"),
                _ => tally.add(&verdict).unwrap_or_else(|error| fail(error.to_string())),
            }
        }
    }
    println!(
        "{} tests: {held} lines hold, {not_understood} not understood, {drawing} for drawing",
        files.len()
    );
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    tally.finish(&folder.display().to_string());
    files.len()
}

/// `GLSPV_SHADER_TESTS=FOLDER` runs that folder instead.
#[test]
#[ignore = "needs ../shared"]
fn piglit() {
    match std::env::var_os("GLSPV_SHADER_TESTS") {
        Some(folder) => assert_ne!(run_folder(folder.as_ref()), 0),
        None => assert_eq!(run_folder(&shared("corpus/piglit")), 132),
    }
}

#[test]
#[ignore = "needs ../shared"]
fn link_cases() {
    assert_ne!(run_folder(&shared("cases/link")), 0);
}
