//! Program pipeline objects, and what a draw runs.

use crate::boundary::{Output, array, stage};
use crate::context::{change_state, optional_program, with_state};
use crate::{GLboolean, GLenum, GLint, GLsizei, GLuint, GlspvContext, GlspvLinked};
use glspv::service::ContextState;
use std::ffi::c_char;

fn add_pipelines(
    context: Option<&GlspvContext>,
    out: Output<GLuint>,
    n: GLsizei,
    add: fn(&mut ContextState) -> GLuint,
) {
    with_state(context, |state, _| out.write((0..n).map(|_| add(state))));
}

/// glGenProgramPipelines.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvGenProgramPipelines(
    context: Option<&GlspvContext>,
    n: GLsizei,
    pipelines: *mut GLuint,
) {
    // SAFETY: the crate's contract.
    let out = unsafe { Output::bounded(pipelines, n, std::ptr::null_mut()) };
    add_pipelines(context, out, n, ContextState::gen_pipeline);
}

/// glCreateProgramPipelines.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvCreateProgramPipelines(
    context: Option<&GlspvContext>,
    n: GLsizei,
    pipelines: *mut GLuint,
) {
    // SAFETY: the crate's contract.
    let out = unsafe { Output::bounded(pipelines, n, std::ptr::null_mut()) };
    add_pipelines(context, out, n, ContextState::create_pipeline);
}

/// glDeleteProgramPipelines.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvDeleteProgramPipelines(
    context: Option<&GlspvContext>,
    n: GLsizei,
    pipelines: *const GLuint,
) {
    // SAFETY: the crate's contract.
    let names = unsafe { array(pipelines, n) };
    change_state(context, |state, service| {
        names?.iter().try_for_each(|&name| state.delete_pipeline(service, name))
    });
}

/// glIsProgramPipeline.
#[unsafe(no_mangle)]
pub extern "C" fn glspvIsProgramPipeline(
    context: Option<&GlspvContext>,
    pipeline: GLuint,
) -> GLboolean {
    with_state(context, |state, _| Ok(state.is_pipeline(pipeline))).unwrap_or(false).into()
}

/// glBindProgramPipeline.
#[unsafe(no_mangle)]
pub extern "C" fn glspvBindProgramPipeline(context: Option<&GlspvContext>, pipeline: GLuint) {
    change_state(context, |state, _| state.bind_pipeline(pipeline));
}

/// glUseProgramStages.
#[unsafe(no_mangle)]
pub extern "C" fn glspvUseProgramStages(
    context: Option<&GlspvContext>,
    pipeline: GLuint,
    stages: GLuint,
    program: GLuint,
) {
    change_state(context, |state, service| {
        let program = optional_program(service, program);
        state.use_program_stages(service, pipeline, stages, program)
    });
}

/// glActiveShaderProgram.
#[unsafe(no_mangle)]
pub extern "C" fn glspvActiveShaderProgram(
    context: Option<&GlspvContext>,
    pipeline: GLuint,
    program: GLuint,
) {
    change_state(context, |state, service| {
        let program = optional_program(service, program);
        state.active_shader_program(service, pipeline, program)
    });
}

/// glValidateProgramPipeline. It also fails where the interfaces of two programs do not match.
#[unsafe(no_mangle)]
pub extern "C" fn glspvValidateProgramPipeline(context: Option<&GlspvContext>, pipeline: GLuint) {
    with_state(context, |state, service| state.validate_pipeline(service, pipeline));
}

/// glGetProgramPipelineiv.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvGetProgramPipelineiv(
    context: Option<&GlspvContext>,
    pipeline: GLuint,
    pname: GLenum,
    params: *mut GLint,
) {
    // SAFETY: the crate's contract.
    let out = unsafe { Output::unbounded(params) };
    with_state(context, |state, service| {
        out.write([state.pipeline_parameter(service, pipeline, pname)?])
    });
}

/// glGetProgramPipelineInfoLog.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvGetProgramPipelineInfoLog(
    context: Option<&GlspvContext>,
    pipeline: GLuint,
    bufSize: GLsizei,
    length: *mut GLsizei,
    infoLog: *mut c_char,
) {
    // SAFETY: the crate's contract.
    let out = unsafe { Output::bounded(infoLog, bufSize, length) };
    with_state(context, |state, _| out.write_text(state.pipeline_info_log(pipeline)?));
}

/// Whether the current program or the bound pipeline can draw. If not, a draw is
/// GL_INVALID_OPERATION, which this records. Interfaces that do not match are no error here.
#[unsafe(no_mangle)]
pub extern "C" fn glspvValidateDraw(context: Option<&GlspvContext>) -> GLboolean {
    with_state(context, |state, service| state.validate_draw(service).map(drop)).is_some().into()
}

/// Likewise for a dispatch. It needs a compute stage, and does not mind graphics stages that disagree
/// on their primitives or have too many varyings.
#[unsafe(no_mangle)]
pub extern "C" fn glspvValidateDispatch(context: Option<&GlspvContext>) -> GLboolean {
    with_state(context, |state, service| state.validate_dispatch(service).map(drop))
        .is_some()
        .into()
}

/// What runs the stage of that type now, from the current program or else the bound pipeline; null
/// if nothing does. A link that has failed since does not change it.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetActiveLinked(
    context: Option<&GlspvContext>,
    shaderType: GLenum,
) -> Option<Box<GlspvLinked>> {
    with_state(context, |state, service| {
        Ok(state.active_stages(service).get(stage(shaderType)?).map(GlspvLinked::of))
    })?
}
