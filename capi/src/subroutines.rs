//! The commands for subroutines, of which SPIR-V has none.

use crate::boundary::{Output, or_invalid_index, or_minus_one, stage};
use crate::context::{query, with_state};
use crate::resources::look_up;
use crate::{GLenum, GLint, GLsizei, GLuint, GlspvContext};
use glspv::service::ProgramObject;
use std::ffi::c_char;

fn refuse_index(
    context: Option<&GlspvContext>,
    program: GLuint,
    shader_type: GLenum,
    index: GLuint,
) {
    query(context, program, |program| {
        stage(shader_type).and_then(|_| program.active_subroutine(index))
    });
}

/// glGetProgramStageiv. Every answer is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvGetProgramStageiv(
    context: Option<&GlspvContext>,
    program: GLuint,
    shaderType: GLenum,
    pname: GLenum,
    values: *mut GLint,
) {
    // SAFETY: the crate's contract.
    let out = unsafe { Output::unbounded(values) };
    query(context, program, |program| {
        stage(shaderType)?;
        out.write([program.subroutine_parameter(pname)?])
    });
}

/// glGetSubroutineIndex. No name is found.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvGetSubroutineIndex(
    context: Option<&GlspvContext>,
    program: GLuint,
    shaderType: GLenum,
    name: *const c_char,
) -> GLuint {
    let find = |program: &ProgramObject, name: &str| {
        stage(shaderType).and_then(|_| program.subroutine_index(name))
    };
    // SAFETY: the crate's contract.
    or_invalid_index(unsafe { look_up(context, program, name, find) })
}

/// glGetSubroutineUniformLocation. No name is found.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvGetSubroutineUniformLocation(
    context: Option<&GlspvContext>,
    program: GLuint,
    shaderType: GLenum,
    name: *const c_char,
) -> GLint {
    let find = |program: &ProgramObject, name: &str| {
        stage(shaderType).and_then(|_| program.subroutine_uniform_location(name))
    };
    // SAFETY: the crate's contract.
    or_minus_one(unsafe { look_up(context, program, name, find) })
}

/// glGetActiveSubroutineName. No index is valid.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetActiveSubroutineName(
    context: Option<&GlspvContext>,
    program: GLuint,
    shaderType: GLenum,
    index: GLuint,
    _bufSize: GLsizei,
    _length: *mut GLsizei,
    _name: *mut c_char,
) {
    refuse_index(context, program, shaderType, index);
}

/// glGetActiveSubroutineUniformName. No index is valid.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetActiveSubroutineUniformName(
    context: Option<&GlspvContext>,
    program: GLuint,
    shaderType: GLenum,
    index: GLuint,
    _bufSize: GLsizei,
    _length: *mut GLsizei,
    _name: *mut c_char,
) {
    refuse_index(context, program, shaderType, index);
}

/// glGetActiveSubroutineUniformiv. No index is valid.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetActiveSubroutineUniformiv(
    context: Option<&GlspvContext>,
    program: GLuint,
    shaderType: GLenum,
    index: GLuint,
    _pname: GLenum,
    _values: *mut GLint,
) {
    refuse_index(context, program, shaderType, index);
}

/// glUniformSubroutinesuiv. Only a count of 0 is valid.
#[unsafe(no_mangle)]
pub extern "C" fn glspvUniformSubroutinesuiv(
    context: Option<&GlspvContext>,
    shaderType: GLenum,
    count: GLsizei,
    _indices: *const GLuint,
) {
    with_state(context, |state, service| state.set_subroutines(service, stage(shaderType)?, count));
}

/// glGetUniformSubroutineuiv. No location is valid.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetUniformSubroutineuiv(
    context: Option<&GlspvContext>,
    shaderType: GLenum,
    location: GLint,
    _params: *mut GLuint,
) {
    with_state(context, |state, service| {
        state.subroutine_at(service, stage(shaderType)?, location)
    });
}
