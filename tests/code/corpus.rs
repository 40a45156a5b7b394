//! Real modules translate, or are refused for a feature that the manual lists.

use crate::stage::{Linked, validate_like};
use crate::support::{files_under, repository, shared};
use glspv::{Diagnostics, Module, Target};
use glspv_harness::tools;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// The names in backticks in the manual's table of features outside the targets.
pub fn features_outside_the_targets() -> Vec<String> {
    let manual = std::fs::read_to_string(repository("docs/ir.md")).unwrap();
    let section = manual.split("\n## ").find(|text| text.starts_with("Features outside")).unwrap();
    let rows = section.lines().filter(|line| line.starts_with('|'));
    rows.flat_map(|row| row.split('`').skip(1).step_by(2)).map(str::to_owned).collect()
}

/// What became of a module that nothing is wrong with.
fn outcome(bytes: &[u8], features: &[String]) -> Result<String, String> {
    let target = Target::vulkan();
    let translate = || -> Result<Vec<_>, Diagnostics> {
        let module = Module::parse_owned(bytes, &target)?;
        let shaders = module.entry_points().map(|(stage, name)| {
            let shader = module.specialize(stage, &name, &[])?;
            shader.translate()?.validate()?;
            Ok(shader)
        });
        shaders.collect()
    };
    let shaders = match translate().map_err(|log| log.to_string()) {
        Ok(shaders) => shaders,
        Err(log) if log.contains("GL has no `") && log.contains("` stage") => {
            return Ok("for a stage that GL lacks".into());
        }
        Err(log) => {
            let named = features.iter().find(|feature| log.contains(&format!("`{feature}`")));
            return named.map(|feature| format!("refused for {feature}")).ok_or(log);
        }
    };
    for shader in shaders {
        let Ok(linked) = Linked::of(shader, &target) else {
            return Ok("translated; does not link as it is".into());
        };
        let lowered = linked.lower();
        lowered
            .and_then(|it| crate::lowered::expand(it, &linked.program))
            .map_err(|log| log.to_string())?;
        let optimized = linked.emit_optimized(&target).map_err(|log| log.to_string())?;
        let is_valid =
            |_| validate_like(bytes, &optimized).map_err(|log| format!("optimized: {log}"));
        if let Err(log) = linked.emit_valid(bytes).and_then(is_valid) {
            let excuse = tools::validate(bytes, "spv1.6").err().ok_or(log);
            return excuse.map(|_| "translated and lowered; not valid before or after".into());
        }
    }
    Ok("translated, lowered, emitted and valid".into())
}

/// `GLSPV_MODULES=FOLDER` reads that folder instead.
fn check_folder(prepare: fn(Vec<u8>) -> Option<Vec<u8>>) {
    let folder = std::env::var_os("GLSPV_MODULES").map_or_else(|| shared("corpus"), PathBuf::from);
    let (features, files) = (features_outside_the_targets(), files_under(&folder, "spv"));
    let mut counts = BTreeMap::<String, usize>::new();
    for path in &files {
        let outcome = match prepare(std::fs::read(path).unwrap()) {
            Some(bytes) => outcome(&bytes, &features),
            None => Ok("spirv-opt refuses the input".into()),
        };
        let failure = |log| {
            println!("{}: {log}", path.display());
            "failed".into()
        };
        *counts.entry(outcome.unwrap_or_else(failure)).or_default() += 1;
    }
    println!("{} modules: {counts:#?}", files.len());
    assert!(!counts.contains_key("failed") && counts.keys().any(|key| key.contains("emitted")));
}

#[test]
#[ignore = "needs ../shared"]
fn as_compiled() {
    check_folder(Some);
}

#[test]
#[ignore = "needs ../shared"]
fn optimized() {
    check_folder(|bytes| tools::optimize(&bytes).ok());
}
