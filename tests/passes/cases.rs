//! Each `cases/NAME.ir` starts with `; passes: FIRST, SECOND`, and `NAME.out` is what those leave:
//! the IR, or the error. `GLSPV_BLESS=1` writes the `.out` files.

use crate::samples::{self, assert_round_trip, parse};
use crate::support::assert_golden;
use glspv::passes::{ALL, Pass};

const FOLDER: &str = "tests/passes/cases";

fn passes_of(text: &str) -> Vec<Pass> {
    let names = text.lines().next().and_then(|line| line.strip_prefix("; passes:"));
    let find = |name: &str| {
        let pass = ALL.iter().find(|pass| pass.name() == name.trim());
        *pass.unwrap_or_else(|| panic!("there is no pass `{}`", name.trim()))
    };
    names.expect("a case starts with `; passes:`").split(',').map(find).collect()
}

#[test]
fn each_case_gives_the_output_beside_it() {
    for (path, text) in samples::read(FOLDER) {
        println!("{}", path.display());
        let mut executable = parse(&text);
        let output = match executable.run(&passes_of(&text)) {
            Ok(()) => {
                assert_round_trip(&executable);
                executable.to_string()
            }
            // The place of an error would move with each edit of a comment.
            Err(fault) => format!("error[{}]: {}\n", fault.code.name(), fault.message),
        };
        assert_golden(&path.with_extension("out"), &output);
    }
}

#[test]
fn each_pass_changes_the_code_of_some_case() {
    let mut idle: Vec<_> = ALL.iter().map(|pass| pass.name()).collect();
    for (_, text) in samples::read(FOLDER) {
        let mut executable = parse(&text);
        for pass in passes_of(&text) {
            let before = executable.to_string();
            if executable.run(&[pass]).is_err() {
                break;
            }
            idle.retain(|&name| name != pass.name() || executable.to_string() == before);
        }
    }
    assert!(idle.is_empty(), "add a case to {FOLDER} for each of {idle:?}");
}
