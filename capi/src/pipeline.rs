//! Whether separable programs fit together.

use crate::boundary::{array, put};
use crate::context::call;
use crate::{GLboolean, GLsizei, GLuint, GlspvBuffer, GlspvContext};
use glspv::service::{GlError, GlResult};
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
        let linked = names.iter().filter(|&&name| seen.insert(name)).map(|&name| {
            let program = service.program(service.handle(name))?;
            program.linked().cloned().ok_or(GlError::InvalidOperation)
        });
        let (linked, target) = (linked.collect::<GlResult<Vec<_>>>()?, service.target().clone());
        drop(service);
        let outcome = glspv::check_pipeline(linked.iter().map(|linked| linked.code()), &target);
        let log = outcome.as_ref().map_or_else(|errors| errors, |pipeline| &pipeline.warnings);
        Ok((outcome.is_ok(), Box::new(GlspvBuffer::of_text(log))))
    });
    let (fits, log) = verdict.unzip();
    put(infoLog, log);
    fits.unwrap_or(false).into()
}
