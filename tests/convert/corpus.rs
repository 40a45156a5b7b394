//! Real modules either convert and link on the driver, or are refused for what GL lacks.
//!
//! `GLSPV_CONVERT_CORPUS` names another folder of `.spv` files.

use crate::converted::{Gl, convert_shaders};
use crate::support;
use glspv::{Code, Diagnostics, LinkOptions, Module, Shader, Stage, Target};
use glspv_harness::{Context, tools};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::process::Command;

/// What a refusal may name. The first that it does is the one counted.
const LACKED: &[&str] = &[
    "GL has no",
    "ray tracing",
    "buffer device addresses",
    "input attachments",
    "unbounded descriptor arrays",
    "descriptor heaps",
    "multiview",
    "FragmentBarycentricKHR",
    "FragmentShadingRateKHR",
    "TextureSampleWeightedQCOM",
];

const NO_PROGRAM: &str = "no program, even before conversion";

/// What to count a job as, or why it is a failure.
type Outcome = Result<String, String>;

fn modules() -> Vec<PathBuf> {
    let folder = std::env::var_os("GLSPV_CONVERT_CORPUS").map(PathBuf::from);
    support::files_under(&folder.unwrap_or_else(|| support::shared("corpus/spirv-reflect")), "spv")
}

#[test]
#[ignore = "needs ../shared"]
fn each_module_links_on_the_driver_or_is_refused_by_name() {
    let jobs: Vec<_> = modules().into_iter().map(|file| vec![file]).collect();
    tally("each_module_links_on_the_driver_or_is_refused_by_name", &jobs);
}

#[test]
#[ignore = "needs ../shared"]
fn files_that_share_a_stem_link_as_one_program() {
    let mut programs = BTreeMap::<_, Vec<_>>::new();
    for file in modules().into_iter().filter(|file| !file.to_string_lossy().ends_with(".comp.spv"))
    {
        programs.entry(file.with_extension("").with_extension("")).or_default().push(file);
    }
    let jobs: Vec<_> = programs.into_values().filter(|files| files.len() > 1).collect();
    tally("files_that_share_a_stem_link_as_one_program", &jobs);
}

/// Has a child that runs `test` work through `jobs`. If the driver kills it, another goes on.
fn tally(test: &str, jobs: &[Vec<PathBuf>]) {
    const MARK: &str = "outcome: ";
    if let Ok(first) = std::env::var("GLSPV_CONVERT_CHILD") {
        let context = Context::new().unwrap();
        for files in &jobs[first.parse().unwrap()..] {
            println!("\n{MARK}{}", serde_json::to_string(&outcome(&context, files)).unwrap());
        }
        return;
    }
    let mut outcomes: Vec<Outcome> = Vec::new();
    while outcomes.len() < jobs.len() {
        let mut child = Command::new(std::env::current_exe().unwrap());
        child.args([&format!("corpus::{test}"), "--exact", "--ignored", "--nocapture"]);
        let output = child.env("GLSPV_CONVERT_CHILD", outcomes.len().to_string()).output().unwrap();
        let [printed, log] =
            [&output.stdout, &output.stderr].map(|out| String::from_utf8_lossy(out));
        let lines = printed.lines().filter_map(|line| line.strip_prefix(MARK));
        outcomes.extend(lines.map(|line| serde_json::from_str(line).unwrap()));
        outcomes.extend(
            (outcomes.len() < jobs.len()).then(|| Err(format!("{}: {log}", output.status))),
        );
    }
    let (mut counts, mut failures) = (BTreeMap::<_, u32>::new(), Vec::new());
    for (files, outcome) in jobs.iter().zip(outcomes) {
        match outcome {
            Ok(outcome) => *counts.entry(outcome).or_default() += 1,
            Err(cause) => failures.push(format!("{files:?}: {cause}")),
        }
    }
    println!("{test}, of {}: {counts:#?}", jobs.len());
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), failures.join("\n"));
}

/// Several files are one program. Each entry point of a single file is a program of its own.
fn outcome(context: &Context, files: &[PathBuf]) -> Outcome {
    let modules: Vec<_> = files.iter().map(|file| std::fs::read(file).unwrap()).collect();
    let attempt = || -> Result<Outcome, Diagnostics> {
        let mut shaders = Vec::new();
        for bytes in &modules {
            let module = Module::parse(bytes, &Target::vulkan())?;
            for (stage, name) in module.entry_points() {
                shaders.push(module.specialize(stage, &name, &[])?);
            }
        }
        let mut outcomes = Vec::new();
        for program in shaders.chunks(if files.len() == 1 { 1 } else { shaders.len() }) {
            outcomes.push(match convert_shaders(program, &Default::default()) {
                Err(errors) if program.len() > 1 && has_same_faults(program, &errors) => {
                    Ok(NO_PROGRAM.into())
                }
                converted => judge(context, &converted?),
            });
        }
        // An error is the greatest.
        Ok(outcomes.into_iter().max().unwrap())
    };
    attempt().unwrap_or_else(|errors| {
        let log = errors.to_string();
        let is_invalid =
            |bytes: &Vec<u8>| bytes[5] <= 3 && tools::validate(bytes, "vulkan1.1").is_err();
        match LACKED.iter().find(|&feature| log.contains(feature)) {
            Some(&"GL has no") => Ok("of a stage that GL lacks".into()),
            Some(feature) => Ok(format!("refused: {feature}")),
            None if errors.has(Code::MissingDecoration) && modules.iter().any(is_invalid) => {
                Ok("refused: invalid, and spirv-val agrees".into())
            }
            None => Err(log),
        }
    })
}

fn judge(context: &Context, gl: &Gl) -> Outcome {
    gl.validate().map_err(|error| error.to_string())?;
    let needs = match (gl.link(&Target::gl46_min()), gl.link(&Target::desktop())) {
        (Ok(_), _) => "only gl46-min",
        (_, Ok(_)) => "desktop",
        (_, Err(errors)) if errors.iter().all(|error| error.code == Code::Limit) => {
            "more than desktop's limits"
        }
        (_, Err(errors)) => return Err(errors.to_string()),
    };
    gl.on(context, &[]).map_err(|error| error.to_string())?;
    Ok(format!("linked, needing {needs}"))
}

/// Whether the stages disagreed in the same way to begin with, as when one between them is missing.
fn has_same_faults(originals: &[Shader<'_>], errors: &Diagnostics) -> bool {
    let separable = originals.iter().all(|shader| shader.stage() != Stage::Vertex);
    let options = LinkOptions::new().with_separable(separable);
    glspv::link(originals, &Target::vulkan(), options).is_err_and(|before| {
        errors.iter().all(|error| before.iter().any(|old| old.message == error.message))
    })
}
