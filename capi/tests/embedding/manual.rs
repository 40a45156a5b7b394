//! The code of `docs/embedding.md`, and the installation that it describes.

#[path = "../../../examples/embed.rs"]
#[allow(dead_code, reason = "its `main` is not called")]
mod embed;

use crate::support::repository;
use crate::tools::{On, PREFIX, build_with, install, run, valgrind};
use std::fs::{read, read_to_string};
use std::path::Path;
use std::process::Command;

#[test]
fn shows_the_examples_as_they_are() {
    let manual = read_to_string(repository("../docs/embedding.md")).unwrap();
    for example in ["../examples/embed.rs", "examples/embed.c"] {
        assert!(manual.contains(&read_to_string(repository(example)).unwrap()), "{example}");
    }
}

#[test]
fn the_examples_print_the_same_in_rust_and_with_either_library() {
    let modules = ["screen.vert.spv", "scene.frag.spv"].map(|name| PREFIX.join(name));
    let expected =
        embed::describe(&read(&modules[0]).unwrap(), &read(&modules[1]).unwrap()).unwrap();
    assert!(expected.starts_with("red is at location 2\n") && expected.contains("color"));

    let source = [repository("examples/embed.c")];
    let shared = build_with("cc -std=c99", "--libs glspv", "embed", &source);
    assert_eq!(run(valgrind(On::Mesa, &shared).args(&modules)), expected);
    let standalone = build_with("cc -static", "--static --libs glspv", "embed-static", &source);
    assert_eq!(run(Command::new(standalone).args(&modules)), expected);
}

#[test]
fn a_staged_installation_names_its_final_place() {
    let stage = tempfile::tempdir_in(&*PREFIX).unwrap();
    install(&[("DESTDIR", stage.path()), ("PREFIX", Path::new("/opt/my driver"))]);
    let prefix = stage.path().join("opt/my driver");
    for file in ["include/glspv.h", "lib/libglspv.a", "lib/libglspv.so", "lib/libglspv.so.0"] {
        assert!(prefix.join(file).is_file(), "{file}");
    }
    let flags = run(Command::new("pkg-config")
        .args(["--cflags", "--libs", "glspv"])
        .env("PKG_CONFIG_PATH", prefix.join("lib/pkgconfig")));
    assert_eq!(flags.trim(), r"-I/opt/my\ driver/include -L/opt/my\ driver/lib -lglspv");
}
