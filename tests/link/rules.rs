//! Each link rule, as a program that keeps it and the same program broken.
//!
//! A file under `rules/` holds cases. Each starts with `== code: part of the message`, and goes on
//! with a [`Sketch`] in which `{{good|bad}}` marks the difference between the two programs. A line
//! `!break OLD => NEW` is a patch for the broken one.

use crate::pipelines::stage_by_stage;
use crate::sketch::Sketch;
use crate::support;
use glspv::Code;

fn variant(case: &str, is_broken: bool) -> String {
    let mut pieces = case.split("{{");
    let mut text = pieces.next().unwrap().to_owned();
    for piece in pieces {
        let (choices, rest) = piece.split_once("}}").unwrap();
        let (good, bad) = choices.split_once('|').unwrap();
        text.extend([if is_broken { bad } else { good }, rest]);
    }
    let kept = text.lines().filter(|line| is_broken || !line.starts_with("!break"));
    kept.map(|line| line.replace("!break", "!patch") + "\n").collect()
}

/// What is wrong with the answers to one case.
fn fault(heading: &str, case: &str) -> Option<String> {
    if let Err(errors) = Sketch::new(&variant(case, false)).link() {
        return Some(format!("the valid program is refused:\n{errors}"));
    }
    let (code, message) = heading.split_once(": ").unwrap();
    match Sketch::new(&variant(case, true)).link() {
        Ok(_) => Some("the broken program links\n".to_owned()),
        Err(errors) => {
            let is_right = errors.iter().all(|error| error.code.name() == code)
                && errors.to_string().contains(message);
            (!is_right).then(|| format!("the errors are others:\n{errors}"))
        }
    }
}

/// Like [`fault`], with each stage as a separable program of a pipeline.
fn pipeline_fault(_: &str, case: &str) -> Option<String> {
    let vertex = if case.contains("[vertex]") { "" } else { "[vertex]\nvoid main() {}\n" };
    [false, true].into_iter().find_map(|is_broken| {
        let sketch = Sketch::new(&(variant(case, is_broken) + vertex));
        let (linked, checked) = (sketch.link().err(), stage_by_stage(&sketch).err());
        // `assign` numbers one program, so it is no cure between two.
        let linked = linked.map(|errors| errors.map(|error| error.advice = None));
        (linked != checked).then(|| format!("the link gives {linked:?}, the pipeline {checked:?}"))
    })
}

fn run(topic: &str, fault: fn(&str, &str) -> Option<String>) {
    let text =
        std::fs::read_to_string(support::repository(&format!("tests/link/rules/{topic}.txt")))
            .unwrap();
    let text = format!("\n{text}");
    let cases: Vec<_> =
        text.split("\n== ").skip(1).map(|case| case.split_once('\n').unwrap()).collect();
    assert!(!cases.is_empty());
    let describe =
        |&(heading, case): &(&str, &str)| Some(format!("== {heading}\n{}", fault(heading, case)?));
    let faults: Vec<_> = cases.iter().filter_map(describe).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

macro_rules! topics {
    ($($topic:ident)*) => {$(
        #[test]
        fn $topic() {
            run(stringify!($topic), fault);
        }
    )*};
}

topics!(blocks built_ins capture environment extensions matching stages uniforms varyings);

#[test]
fn a_pipeline_matches_interfaces_with_the_errors_of_a_link() {
    run("matching", pipeline_fault);
}

#[test]
fn a_program_without_shaders_is_refused() {
    assert!(support::link(&[] as &[&[u8]]).unwrap_err().has(Code::StageCombination));
}

#[test]
fn every_error_of_a_program_is_reported() {
    let sketch = Sketch::new(
        "[vertex]
        AT(0) uniform mat4 camera; BIND(0) uniform Frame { vec4 jitter; }; AT(0) out vec2 uv;
        void main() { gl_Position = camera * jitter; uv = vec2(0); }
        [fragment]
        AT(0) uniform vec3 paint; BIND(0) uniform Frame { int count; }; AT(0) in vec3 uv; AT(1) in float fog;
        void main() { READ(paint); READ(count); READ(uv); READ(fog); }",
    );
    let codes: Vec<_> = sketch.link().unwrap_err().iter().map(|error| error.code).collect();
    assert_eq!(
        codes,
        [Code::UniformClash, Code::BlockMismatch, Code::InterfaceType, Code::InterfaceMissing]
    );
}

#[test]
fn an_error_shows_both_declarations_with_their_source_lines() {
    let sketch = Sketch::new(
        "[vertex]
        !flags -G -g
        #line 11
        AT(1) out vec3 worldNormal;
        void main() { worldNormal = vec3(0); }
        [fragment]
        !flags -G -g
        #line 6
        AT(1) in vec4 normal;
        void main() { READ(normal); }",
    );
    let expected = "\
error[interface-type]: fragment input `normal` does not match the vertex output at location 1
  vertex    shader.vert:12  out vec3 worldNormal
  fragment  shader.frag:7   in  vec4 normal
  an input may have fewer components than its output, never more (OpenGL 4.6, 7.4.2)
";
    pretty_assertions::assert_eq!(sketch.link().unwrap_err().to_string(), expected);
}

#[test]
fn the_manual_lists_every_code() {
    let manual = std::fs::read_to_string(support::repository("docs/link-rules.md")).unwrap();
    for code in Code::ALL {
        assert!(manual.contains(&format!("\n| `{}` | ", code.name())), "{code:?} is not listed");
    }
}
