//! The committed header.

use crate::support::{assert_golden, repository};
use crate::tools::{WARNINGS, run};
use std::process::Command;

#[test]
fn is_what_the_source_generates() {
    let config = cbindgen::Config::from_file(repository("cbindgen.toml")).unwrap();
    let source = cbindgen::Builder::new().with_config(config).with_src(repository("src/lib.rs"));
    let mut header = Vec::new();
    source.generate().unwrap().write(&mut header);
    assert_golden(&repository("include/glspv.h"), &String::from_utf8(header).unwrap());
}

#[test]
fn compiles_as_c99_and_as_cpp() {
    for (compiler, language, standard) in [("cc", "c", "-std=c99"), ("c++", "c++", "-std=c++11")] {
        run(Command::new(compiler)
            .args(["-x", language, standard, "-pedantic", "-fsyntax-only"])
            .args(WARNINGS)
            .arg(repository("include/glspv.h")));
    }
}
