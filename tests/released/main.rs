//! Files that users stored with a release open, whole, in today's command.
//!
//! Beside this file are frozen copies of each release's examples, which `scripts/test-installs` runs.

#![cfg(feature = "cli")]

#[path = "../support/mod.rs"]
mod support;

use serde_json::Value;
use std::path::Path;
use std::process::Command;

/// What the command prints when it is run in `folder`. It must succeed.
fn glspv(folder: &Path, arguments: &[&str]) -> String {
    let mut command = Command::new(env!("CARGO_BIN_EXE_glspv"));
    let output = command.args(arguments).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{command:?}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

fn ron(text: &str) -> Value {
    serde_json::to_value(ron::from_str::<ron::Value>(text).unwrap()).unwrap()
}

/// Asserts that `today` says all that `stored` does. It may have more keys.
fn assert_keeps(today: &Value, stored: &Value, path: &str) {
    match (today, stored) {
        (Value::Object(today), Value::Object(stored)) => {
            for (key, stored) in stored {
                let path = format!("{path}.{key}");
                assert_keeps(
                    today.get(key).unwrap_or_else(|| panic!("{path} is gone")),
                    stored,
                    &path,
                );
            }
        }
        (Value::Array(today), Value::Array(stored)) if today.len() == stored.len() => {
            for (at, (today, stored)) in today.iter().zip(stored).enumerate() {
                assert_keeps(today, stored, &format!("{path}[{at}]"));
            }
        }
        _ => assert_eq!(today, stored, "{path}"),
    }
}

fn open_target(folder: &Path, name: &str, mut stored: Value) {
    let today = ron(&glspv(folder, &["target", name]));
    // These keys are spelled out when a target is printed.
    let keys = stored.as_object_mut().unwrap();
    keys.remove("base");
    for list in ["capabilities", "extensions"] {
        let added = keys.remove(&format!("add_{list}")).unwrap_or_default();
        for item in added.as_array().into_iter().flatten() {
            assert!(today[list].as_array().unwrap().contains(item), "{name} loses {item}");
        }
    }
    assert_keeps(&today, &stored, name);
    glspv(folder, &["link", "lit.vert.spv", "lit.frag.spv", "--target", name]);
}

fn open(folder: &Path, name: &str) {
    let stored = || std::fs::read_to_string(folder.join(name)).unwrap();
    let run =
        |arguments: &[&str]| json(&glspv(folder, &[arguments, &["--format", "json"]].concat()));
    match name {
        "report.json" => {
            assert_keeps(&run(&["link", "lit.vert.spv", "lit.frag.spv"]), &json(&stored()), name)
        }
        "bindings.json" => {
            let out = tempfile::tempdir().unwrap();
            let out = out.path().to_str().unwrap();
            let today = run(&[
                "convert",
                "scene.vert.spv",
                "scene.frag.spv",
                "--bindings",
                name,
                "-o",
                out,
            ]);
            assert_keeps(&today, &json(&stored()), name);
        }
        "programs.ron" => {
            let count = ron(&stored())["programs"].as_array().unwrap().len();
            assert_eq!(run(&["batch", name])["linked"], count);
        }
        _ if name.ends_with(".ron") => open_target(folder, name, ron(&stored())),
        _ if name.ends_with(".spv") => assert!(glspv(folder, &["ir", name]).contains("main")),
        _ => panic!("this test does not know how to open {name}"),
    }
}

#[test]
#[ignore = "needs ../shared"]
fn every_stored_file_opens_whole() {
    let mut opened = 0;
    for release in support::shared("released").read_dir().unwrap().map(Result::unwrap) {
        for file in release.path().read_dir().unwrap().map(Result::unwrap) {
            open(&release.path(), file.file_name().to_str().unwrap());
            opened += 1;
        }
    }
    assert!(opened >= 10, "only {opened} files");
}
