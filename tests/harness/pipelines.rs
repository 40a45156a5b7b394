//! Random matching programs link and agree with the driver; with one mismatch they do not link.

use crate::pipeline::{Mismatch, Pipeline};
use crate::property::{self, Choices, fail};
use crate::support::glsl_with;
use crate::tally::{Tally, link};
use glspv::{LinkOptions, Stage};
use glspv_harness::{Context, Finding, Judgement, SpirvStage, check, check_glsl};
use std::collections::BTreeMap;
use std::fmt;
use std::process::Command;

/// Compiles the generator's shaders. The compiler's own limits allow one counter binding, so it gets
/// a file of limits that allows more.
pub fn compiler() -> impl Fn(Stage, &str) -> Vec<u8> {
    let defaults = Command::new("glslangValidator").arg("-c").output().unwrap().stdout;
    let path = tempfile::NamedTempFile::with_suffix(".conf").unwrap().into_temp_path();
    std::fs::write(&path, [&defaults[..], b"\nMaxAtomicCounterBindings 8\n"].concat()).unwrap();
    move |stage, source| glsl_with(stage, source, &["-G", path.to_str().unwrap()])
}

/// A pipeline, and a mismatch to put into it afterwards.
struct Case {
    pipeline: Pipeline,
    mismatch: Mismatch,
}

impl Case {
    fn random(choices: &mut Choices) -> Case {
        let pipeline = Pipeline::random(choices);
        Case { mismatch: pipeline.mismatch(choices), pipeline }
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}// the mismatch\n{}", self.pipeline, self.pipeline.source_with(&self.mismatch))
    }
}

#[test]
fn matching_programs_link_and_mismatched_ones_do_not() {
    let (context, mut caught) = (Context::new().unwrap(), BTreeMap::<_, u32>::new());
    let (mut from_glsl, mut from_spirv) = (Tally::default(), Tally::default());
    let glsl = compiler();
    property::check(10, Case::random, |Case { pipeline, mismatch }| {
        let options = LinkOptions::new().with_separable(pipeline.separable);
        let sources = pipeline.sources();
        let modules: Vec<_> = sources.iter().map(|(stage, source)| glsl(*stage, source)).collect();
        let stages = pipeline.stages.iter().zip(&modules);
        let mut stages: Vec<_> =
            stages.map(|(&stage, bytes)| SpirvStage::new(stage, bytes)).collect();
        let program = link(&stages, options).map_err(fail)?;
        let verdict = check_glsl(&context, &program, &stages, &sources);
        // Every resource feeds an output, so nothing may pass as dead, unused or shortened. Only the
        // two faults in padding may leave an answer unwitnessed.
        let is_lenient = |finding: &Finding| match finding.judgement {
            Judgement::Allowed => !finding.reason.contains("`[0]`"),
            Judgement::Unwitnessed => !finding.reason.contains("pad"),
            _ => false,
        };
        if verdict.findings.iter().any(is_lenient) {
            return Err(fail(verdict));
        }
        from_glsl.add(&verdict)?;
        from_spirv.add(&check(&context, &program, &stages))?;

        let module = glsl(pipeline.stages[mismatch.shader], &pipeline.source_with(mismatch));
        stages[mismatch.shader].bytes = &module;
        let errors = link(&stages, options).err().unwrap_or_default();
        if !errors.iter().any(|error| error.code == mismatch.code) {
            return Err(fail(format!("{} is not caught: {errors}", mismatch.kind)));
        }
        *caught.entry(mismatch.kind).or_default() += 1;
        Ok(())
    });
    println!("mismatches caught: {caught:?}");
    from_glsl.finish("pipelines, from GLSL");
    from_spirv.finish("pipelines, from SPIR-V");
}
