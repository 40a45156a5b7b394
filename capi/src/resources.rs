//! Program interface queries.

use crate::boundary::{Output, array, or_invalid_index, or_minus_one, string};
use crate::context::query;
use crate::{GLenum, GLint, GLsizei, GLuint, GlspvContext};
use glspv::service::{GlResult, ProgramObject};
use std::ffi::c_char;

/// Runs a query by name; `None` if it fails or finds nothing.
///
/// # Safety
/// `name` is null or a terminated string.
pub(crate) unsafe fn look_up(
    context: Option<&GlspvContext>,
    program: GLuint,
    name: *const c_char,
    find: impl FnOnce(&ProgramObject, &str) -> GlResult<Option<u32>>,
) -> Option<u32> {
    // SAFETY: the caller vouches for it.
    query(context, program, |program| find(program, &unsafe { string(name) }?)).flatten()
}

/// glGetProgramInterfaceiv.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvGetProgramInterfaceiv(
    context: Option<&GlspvContext>,
    program: GLuint,
    programInterface: GLenum,
    pname: GLenum,
    params: *mut GLint,
) {
    // SAFETY: the crate's contract.
    let out = unsafe { Output::unbounded(params) };
    query(context, program, |program| {
        out.write([program.interface_parameter(programInterface, pname)?])
    });
}

/// glGetProgramResourceIndex.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvGetProgramResourceIndex(
    context: Option<&GlspvContext>,
    program: GLuint,
    programInterface: GLenum,
    name: *const c_char,
) -> GLuint {
    let find = |program: &ProgramObject, name: &str| program.resource_index(programInterface, name);
    // SAFETY: the crate's contract.
    or_invalid_index(unsafe { look_up(context, program, name, find) })
}

/// glGetProgramResourceName.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvGetProgramResourceName(
    context: Option<&GlspvContext>,
    program: GLuint,
    programInterface: GLenum,
    index: GLuint,
    bufSize: GLsizei,
    length: *mut GLsizei,
    name: *mut c_char,
) {
    // SAFETY: the crate's contract.
    let out = unsafe { Output::bounded(name, bufSize, length) };
    query(context, program, |program| {
        out.write_text(program.resource_name(programInterface, index)?)
    });
}

/// glGetProgramResourceiv.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvGetProgramResourceiv(
    context: Option<&GlspvContext>,
    program: GLuint,
    programInterface: GLenum,
    index: GLuint,
    propCount: GLsizei,
    props: *const GLenum,
    count: GLsizei,
    length: *mut GLsizei,
    params: *mut GLint,
) {
    // SAFETY: the crate's contract.
    let (props, out) = unsafe { (array(props, propCount), Output::bounded(params, count, length)) };
    query(context, program, |program| {
        out.write(program.resource_values(programInterface, index, props?)?)
    });
}

/// glGetProgramResourceLocation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvGetProgramResourceLocation(
    context: Option<&GlspvContext>,
    program: GLuint,
    programInterface: GLenum,
    name: *const c_char,
) -> GLint {
    let find =
        |program: &ProgramObject, name: &str| program.resource_location(programInterface, name);
    // SAFETY: the crate's contract.
    or_minus_one(unsafe { look_up(context, program, name, find) })
}

/// glGetProgramResourceLocationIndex.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvGetProgramResourceLocationIndex(
    context: Option<&GlspvContext>,
    program: GLuint,
    programInterface: GLenum,
    name: *const c_char,
) -> GLint {
    let find = |program: &ProgramObject, name: &str| {
        program.resource_location_index(programInterface, name)
    };
    // SAFETY: the crate's contract.
    or_minus_one(unsafe { look_up(context, program, name, find) })
}
