//! Building and running generated C and Rust.

use std::process::Command;

const STRICT: &str = "-Wall -Wextra -Werror -pedantic";

/// Builds `source`, which goes into `file`, with the command in `words`. Gives what it prints.
fn build_and_run(words: &str, file: &str, source: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(file), source).unwrap();
    let mut words = words.split_whitespace();
    let mut build = Command::new(words.next().unwrap());
    let built =
        build.args(words).args([file, "-o", "program"]).current_dir(&folder).output().unwrap();
    assert!(built.status.success(), "{build:?}: {}", String::from_utf8_lossy(&built.stderr));
    let ran = Command::new(folder.path().join("program")).output().unwrap();
    assert!(ran.status.success(), "{ran:?}");
    ran.stdout
}

pub fn c(standard: &str, source: &str) -> Vec<u8> {
    let (compiler, file) =
        if standard.contains("++") { ("c++", "main.cpp") } else { ("cc", "main.c") };
    build_and_run(&format!("{compiler} -std={standard} {STRICT}"), file, source)
}

pub fn rust(source: &str) -> Vec<u8> {
    build_and_run("rustc --edition 2024 -D warnings -C debug-assertions=no", "main.rs", source)
}
