//! piglit's GLSL tests, compiled stage by stage and run through the example driver.

mod runner;
mod sample;

use crate::support::repository;
use glspv_harness::shader_test::ShaderTest;
use glspv_harness::tools;
use runner::Runner;
use sample::{Counted, Sample};
use std::path::Path;

/// What the runner says when a test sets a block's member by name, which it cannot do for SPIR-V.
const MEMBER_BY_NAME: &str = "you need to provide it when filling the data with";

/// The names of the tests that do not pass with glspv as their linker, each with its log.
fn failures(runner: &Runner, tests: &[Counted]) -> Vec<(String, String)> {
    let files: Vec<_> = tests.iter().map(|test| test.file.clone()).collect();
    let outcomes = tests.iter().zip(runner.run(&files));
    let failed = outcomes.filter(|(_, it)| !it.passed || !it.log.contains("glspv: "));
    failed.map(|(test, outcome)| (test.name.clone(), outcome.log)).collect()
}

/// `GLSPV_PIGLIT=N` counts N tests from all of piglit, or from the set in `GLSPV_PIGLIT_SET`.
/// `GLSPV_PIGLIT_SEED` draws others.
#[test]
fn glsl_tests_pass_once_they_are_assigned() {
    let number = |name| std::env::var(name).ok().map(|text| text.parse::<usize>().unwrap());
    let (set, wanted) = number("GLSPV_PIGLIT").map_or(("small", 100), |count| ("all", count));
    let set = std::env::var("GLSPV_PIGLIT_SET").unwrap_or(set.into());
    let mut sample = Sample::new(&set, number("GLSPV_PIGLIT_SEED").unwrap_or(0) as u64);
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("piglit-{set}"));
    let judged = std::fs::read_to_string(repository("tests/piglit-failures.txt")).unwrap();
    let is_judged = |name: &str| judged.lines().any(|line| line == name);

    let (driver, mut tests) = (Runner::on_driver(true), Vec::new());
    let (mut failed, mut unjudged) = (0, Vec::new());
    while tests.len() < wanted {
        let mut batch = sample.next_batch(&scratch);
        let mut failing = failures(&driver, &batch);
        for (name, _) in failing.extract_if(.., |(_, log)| log.contains(MEMBER_BY_NAME)) {
            println!("not counted: {name}");
            batch.retain(|test| test.name != name);
        }
        batch.truncate(wanted - tests.len());
        failing.retain(|(name, _)| batch.iter().any(|test| test.name == *name));
        for (name, log) in failing {
            failed += 1;
            println!("FAILED {name}\n{log}");
            if !is_judged(&name) {
                unjudged.push(name);
            }
        }
        tests.extend(batch);
        println!("{} of {} pass; {} drawn", tests.len() - failed, tests.len(), sample.drawn);
    }
    assert!(unjudged.is_empty(), "not in tests/piglit-failures.txt: {unjudged:#?}");
    // The rate is that of all piglit. The small set holds every known failure, in a fifth of the tests.
    assert!(set != "all" || failed * 1000 <= wanted * 15, "under 98.5% pass");
}

/// Few of piglit's tests need `assign`, so this one shows that the runs above do use it.
#[test]
fn crossed_varyings_pass_only_once_they_are_assigned() {
    let test = ShaderTest::parse(
        "[require]\nGLSL >= 1.50\n[vertex shader]
        in vec4 piglit_vertex; out float one, zero;
        void main() { gl_Position = piglit_vertex; one = 1; zero = 0; }\n[fragment shader]
        in float zero, one; out vec4 color; void main() { color = vec4(zero, one, 0, 1); }
        \n[test]\ndraw rect -1 -1 2 2\nprobe all rgba 0 1 0 1\n",
    );
    let modules = tools::compile_apart(&test.glsl_sources()).unwrap();
    let modules: Vec<_> = modules.into_iter().map(Result::unwrap).collect();
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join("crossed.shader_test");
    std::fs::write(&file, test.with_modules(&modules).unwrap().to_string()).unwrap();
    let tests = [Counted { name: "crossed".into(), file }];
    assert_eq!(failures(&Runner::on_driver(true), &tests), []);
    assert!(failures(&Runner::on_driver(false), &tests)[0].1.contains("Probe color"));
}
