//! The queries that are older than program interfaces.

use crate::boundary::{Output, array, or_invalid_index, or_minus_one, put, string};
use crate::context::query;
use crate::resources::look_up;
use crate::{GLenum, GLint, GLsizei, GLuint, GlspvContext};
use glspv::service::{ActiveVariable, GlError, GlResult, ProgramObject};
use std::ffi::c_char;
use std::mem::MaybeUninit;

fn describe(
    variable: ActiveVariable<'_>,
    name: Output<c_char>,
    size: Option<&mut MaybeUninit<GLint>>,
    ty: Option<&mut MaybeUninit<GLenum>>,
) -> GlResult {
    name.write_text(variable.name)?;
    put(size, variable.size);
    put(ty, variable.ty);
    Ok(())
}

/// glGetUniformLocation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvGetUniformLocation(
    context: Option<&GlspvContext>,
    program: GLuint,
    name: *const c_char,
) -> GLint {
    // SAFETY: the crate's contract.
    or_minus_one(unsafe { look_up(context, program, name, ProgramObject::uniform_location) })
}

/// glGetUniformIndices.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvGetUniformIndices(
    context: Option<&GlspvContext>,
    program: GLuint,
    count: GLsizei,
    names: *const *const c_char,
    indices: *mut GLuint,
) {
    // SAFETY: the crate's contract.
    let (names, out) = unsafe { (array(names, count), Output::unbounded(indices)) };
    query(context, program, |program| {
        let names = names?;
        GlError::InvalidValue
            .require(!names.iter().any(|name| name.is_null()), "a name is null")?;
        // SAFETY: the crate's contract.
        let find = |&name| program.uniform_index(&unsafe { string(name) }?);
        out.write(names.iter().flat_map(find).map(or_invalid_index))
    });
}

/// glGetActiveUniform.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvGetActiveUniform(
    context: Option<&GlspvContext>,
    program: GLuint,
    index: GLuint,
    bufSize: GLsizei,
    length: *mut GLsizei,
    size: Option<&mut MaybeUninit<GLint>>,
    r#type: Option<&mut MaybeUninit<GLenum>>,
    name: *mut c_char,
) {
    // SAFETY: the crate's contract.
    let out = unsafe { Output::bounded(name, bufSize, length) };
    query(context, program, |program| describe(program.active_uniform(index)?, out, size, r#type));
}

/// glGetActiveUniformName.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvGetActiveUniformName(
    context: Option<&GlspvContext>,
    program: GLuint,
    index: GLuint,
    bufSize: GLsizei,
    length: *mut GLsizei,
    name: *mut c_char,
) {
    // SAFETY: the crate's contract.
    let out = unsafe { Output::bounded(name, bufSize, length) };
    query(context, program, |program| out.write_text(program.active_uniform(index)?.name));
}

/// glGetActiveUniformsiv.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvGetActiveUniformsiv(
    context: Option<&GlspvContext>,
    program: GLuint,
    count: GLsizei,
    indices: *const GLuint,
    pname: GLenum,
    params: *mut GLint,
) {
    // SAFETY: the crate's contract.
    let (indices, out) = unsafe { (array(indices, count), Output::unbounded(params)) };
    query(context, program, |program| out.write(program.active_uniform_values(indices?, pname)?));
}

/// glGetUniformBlockIndex.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvGetUniformBlockIndex(
    context: Option<&GlspvContext>,
    program: GLuint,
    name: *const c_char,
) -> GLuint {
    // SAFETY: the crate's contract.
    or_invalid_index(unsafe { look_up(context, program, name, ProgramObject::uniform_block_index) })
}

/// glGetActiveUniformBlockName.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvGetActiveUniformBlockName(
    context: Option<&GlspvContext>,
    program: GLuint,
    index: GLuint,
    bufSize: GLsizei,
    length: *mut GLsizei,
    name: *mut c_char,
) {
    // SAFETY: the crate's contract.
    let out = unsafe { Output::bounded(name, bufSize, length) };
    query(context, program, |program| out.write_text(program.active_uniform_block_name(index)?));
}

/// glGetActiveUniformBlockiv.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvGetActiveUniformBlockiv(
    context: Option<&GlspvContext>,
    program: GLuint,
    index: GLuint,
    pname: GLenum,
    params: *mut GLint,
) {
    // SAFETY: the crate's contract.
    let out = unsafe { Output::unbounded(params) };
    query(context, program, |program| {
        out.write(program.active_uniform_block(index, pname)?.integers())
    });
}

/// glGetActiveAtomicCounterBufferiv.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvGetActiveAtomicCounterBufferiv(
    context: Option<&GlspvContext>,
    program: GLuint,
    index: GLuint,
    pname: GLenum,
    params: *mut GLint,
) {
    // SAFETY: the crate's contract.
    let out = unsafe { Output::unbounded(params) };
    query(context, program, |program| {
        out.write(program.active_counter_buffer(index, pname)?.integers())
    });
}

/// glGetActiveAttrib.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvGetActiveAttrib(
    context: Option<&GlspvContext>,
    program: GLuint,
    index: GLuint,
    bufSize: GLsizei,
    length: *mut GLsizei,
    size: Option<&mut MaybeUninit<GLint>>,
    r#type: Option<&mut MaybeUninit<GLenum>>,
    name: *mut c_char,
) {
    // SAFETY: the crate's contract.
    let out = unsafe { Output::bounded(name, bufSize, length) };
    query(context, program, |program| describe(program.active_attrib(index)?, out, size, r#type));
}

/// glGetAttribLocation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvGetAttribLocation(
    context: Option<&GlspvContext>,
    program: GLuint,
    name: *const c_char,
) -> GLint {
    // SAFETY: the crate's contract.
    or_minus_one(unsafe { look_up(context, program, name, ProgramObject::attrib_location) })
}

/// glGetFragDataLocation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvGetFragDataLocation(
    context: Option<&GlspvContext>,
    program: GLuint,
    name: *const c_char,
) -> GLint {
    // SAFETY: the crate's contract.
    or_minus_one(unsafe { look_up(context, program, name, ProgramObject::frag_data_location) })
}

/// glGetFragDataIndex.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvGetFragDataIndex(
    context: Option<&GlspvContext>,
    program: GLuint,
    name: *const c_char,
) -> GLint {
    // SAFETY: the crate's contract.
    or_minus_one(unsafe { look_up(context, program, name, ProgramObject::frag_data_index) })
}

/// glGetTransformFeedbackVarying.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvGetTransformFeedbackVarying(
    context: Option<&GlspvContext>,
    program: GLuint,
    index: GLuint,
    bufSize: GLsizei,
    length: *mut GLsizei,
    size: Option<&mut MaybeUninit<GLint>>,
    r#type: Option<&mut MaybeUninit<GLenum>>,
    name: *mut c_char,
) {
    // SAFETY: the crate's contract.
    let out = unsafe { Output::bounded(name, bufSize, length) };
    query(context, program, |program| {
        describe(program.transform_feedback_varying(index)?, out, size, r#type)
    });
}
