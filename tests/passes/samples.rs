//! The IR that the repository holds as text.

use crate::support::{files_under, repository};
use glspv::ir::Executable;
use std::path::PathBuf;

/// The path and text of each `.ir` file under `folder`.
pub fn read(folder: &str) -> Vec<(PathBuf, String)> {
    let paths = files_under(&repository(folder), "ir");
    assert!(!paths.is_empty());
    paths.into_iter().map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

/// The text of each golden file and each hand-written case.
pub fn all() -> Vec<String> {
    ["tests/code", "tests/passes"].into_iter().flat_map(read).map(|(_, text)| text).collect()
}

#[track_caller]
pub fn parse(text: &str) -> Executable {
    text.parse().unwrap_or_else(|error| panic!("{error}\n{text}"))
}

/// Holds valid IR to the promise that its text parses, and prints the same again.
#[track_caller]
pub fn assert_round_trip(executable: &Executable) {
    let text = executable.to_string();
    pretty_assertions::assert_eq!(text, parse(&text).to_string());
}
