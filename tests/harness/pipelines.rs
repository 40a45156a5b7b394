//! Random matching programs link and agree with the driver; with one mismatch they do not link.

use crate::pipeline::Pipeline;
use crate::support::{glsl_with, seeds};
use crate::tally::{Tally, link};
use fastrand::Rng;
use glspv::{LinkOptions, Stage};
use glspv_harness::{Context, Judgement, SpirvStage, check, check_glsl};
use std::collections::BTreeMap;
use std::process::Command;

/// The compiler's own limits allow one counter binding. This file of limits allows more.
fn compiler_limits() -> tempfile::TempPath {
    let defaults = Command::new("glslangValidator").arg("-c").output().unwrap().stdout;
    let path = tempfile::NamedTempFile::with_suffix(".conf").unwrap().into_temp_path();
    std::fs::write(&path, [&defaults[..], b"\nMaxAtomicCounterBindings 8\n"].concat()).unwrap();
    path
}

#[test]
fn matching_programs_link_and_mismatched_ones_do_not() {
    let (context, mut caught) = (Context::new().unwrap(), BTreeMap::<_, u32>::new());
    let (mut from_glsl, mut from_spirv) = (Tally::default(), Tally::default());
    let limits = compiler_limits();
    let glsl = |stage, source: &str| glsl_with(stage, source, &["-G", limits.to_str().unwrap()]);
    for seed in seeds(10) {
        let (rng, label) = (&mut Rng::with_seed(seed), format!("seed {seed}"));
        let pipeline = Pipeline::random(rng);
        let options = LinkOptions::new().with_separable(pipeline.separable);
        let sources: Vec<(Stage, String)> = (0..)
            .zip(&pipeline.stages)
            .map(|(shader, &stage)| (stage, pipeline.source(shader)))
            .collect();
        let modules: Vec<_> = sources.iter().map(|(stage, source)| glsl(*stage, source)).collect();
        let mut stages: Vec<_> = pipeline
            .stages
            .iter()
            .zip(&modules)
            .map(|(&stage, bytes)| SpirvStage::new(stage, bytes))
            .collect();
        match link(&stages, options) {
            Ok(program) => {
                let verdict = check_glsl(&context, &program, &stages, &sources);
                // Every resource feeds an output, so nothing may pass as dead or unused.
                if verdict
                    .judged(Judgement::Allowed)
                    .any(|finding| !finding.reason.contains("`[0]`"))
                {
                    from_glsl.fail(&label, &verdict);
                }
                from_glsl.add(&label, &verdict);
                from_spirv.add(&label, &check(&context, &program, &stages));
            }
            Err(log) => from_glsl.fail(&label, log),
        }

        let mismatch = pipeline.mismatch(rng);
        let module = glsl(pipeline.stages[mismatch.shader], &pipeline.source_with(&mismatch));
        stages[mismatch.shader].bytes = &module;
        match link(&stages, options).err() {
            Some(errors) if errors.iter().any(|error| error.code == mismatch.code) => {
                *caught.entry(mismatch.kind).or_default() += 1
            }
            errors => {
                from_glsl.fail(&label, format!("{} is not caught: {errors:?}", mismatch.kind))
            }
        }
    }
    println!("mismatches caught: {caught:?}");
    from_glsl.finish("pipelines, from GLSL");
    from_spirv.finish("pipelines, from SPIR-V");
}
