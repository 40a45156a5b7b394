//! Whether separable programs fit together.

use crate::boundary::{array, guard, put};
use crate::context::call;
use crate::{GLboolean, GLsizei, GLuint, GlspvBuffer, GlspvContext, GlspvLinked};
use glspv::service::{ActiveStages, GlResult};
use glspv::{PerStage, Stage};
use std::collections::HashSet;
use std::mem::MaybeUninit;

/// Whether `count` linked programs, each with all its stages, make a pipeline: their stages are in
/// order, their interfaces match, and they keep to the combined limits. A name that is 0 or is
/// repeated is skipped, so `programs` can hold the program of each stage. `*infoLog` gets the errors
/// or else any warnings, in a buffer to destroy, or null after a GL error. A program that is not
/// linked is GL_INVALID_OPERATION. No lock is held while it checks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvCheckPipeline(
    context: Option<&GlspvContext>,
    count: GLsizei,
    programs: *const GLuint,
    infoLog: Option<&mut MaybeUninit<Option<Box<GlspvBuffer>>>>,
) -> GLboolean {
    let verdict = call(context, |context| {
        // SAFETY: the crate's contract.
        let names = unsafe { array(programs, count) }?;
        let (service, mut seen) = (context.read(), HashSet::from([0]));
        let linked = (names.iter().filter(|&&name| seen.insert(name)))
            .map(|&name| service.program(service.handle(name))?.require_linked().cloned());
        let (linked, target) = (linked.collect::<GlResult<Vec<_>>>()?, service.target().clone());
        drop(service);
        let outcome =
            glspv::check_pipeline(linked.iter().map(|linked| linked.pipeline_code()), &target);
        let log = outcome.as_ref().map_or_else(|errors| errors, |pipeline| &pipeline.warnings);
        Ok((outcome.is_ok(), Box::new(GlspvBuffer::of_text(log))))
    });
    let (fits, log) = verdict.unzip();
    put(infoLog, log);
    fits.unwrap_or(false).into()
}

/// glValidateProgramPipeline, for a driver that keeps pipelines itself. `stages` has six programs, or
/// null for none: those of the vertex, control, evaluation, geometry, fragment and compute stage.
/// `*infoLog` gets the errors or else any warnings, in a buffer to destroy.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvValidateStages(
    stages: *const Option<&GlspvLinked>,
    infoLog: Option<&mut MaybeUninit<Option<Box<GlspvBuffer>>>>,
) -> GLboolean {
    // SAFETY: the crate's contract.
    let stages = unsafe { array(stages, Stage::ALL.len()) };
    let verdict = guard(|| {
        let mut programs = PerStage::default();
        for (stage, linked) in Stage::ALL.into_iter().zip(stages.ok()?) {
            programs[stage] = linked.map(|linked| &linked.linked);
        }
        let outcome = ActiveStages::of_pipeline(|stage| programs[stage]).validate();
        Some((
            outcome.is_ok(),
            Box::new(GlspvBuffer::of_text(outcome.unwrap_or_else(|errors| errors))),
        ))
    });
    let (is_valid, log) = verdict.unzip();
    put(infoLog, log);
    is_valid.unwrap_or(false).into()
}
