//! piglit's tests, run by Debian's unmodified `shader_runner`.

use crate::support::{files_under, repository};
use crate::tools::{On, command};
use std::path::Path;

/// Whether the test passes, and all that was printed.
fn run(on: On, test: &Path, settings: &[(&str, &str)]) -> (bool, String) {
    let mut runner = command(on, repository("../scripts/piglit-runner"));
    let output = runner.arg(test).envs(settings.iter().copied()).output().unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    (output.status.success() && text.contains(r#"{"result": "pass" }"#), text)
}

#[test]
#[ignore = "needs ../shared"]
fn what_passes_on_mesa_passes_through_the_driver() {
    let tests = files_under(&repository("../../shared/corpus/piglit"), "shader_test");
    let passing: Vec<_> = tests.iter().filter(|test| run(On::Mesa, test, &[]).0).collect();
    println!("{} of {} pass on Mesa", passing.len(), tests.len());
    assert!(passing.len() >= 120, "only {} pass on Mesa", passing.len());

    let failures_with = |flat_blocks| {
        let settings = [("GLSPV_LOG", "1"), ("GLSPV_FLAT_BLOCKS", flat_blocks)];
        let failure = |test: &&std::path::PathBuf| {
            let (passed, text) = run(On::Driver, test, &settings);
            let is_ours = text.contains("glspv: linked program");
            (!passed || !is_ours).then(|| format!("{}, {settings:?}:\n{text}", test.display()))
        };
        passing.iter().filter_map(failure).collect::<String>()
    };
    let failures = std::thread::scope(|scope| {
        let flat = scope.spawn(|| failures_with("1"));
        failures_with("0") + &flat.join().unwrap()
    });
    assert!(failures.is_empty(), "{failures}");
}
