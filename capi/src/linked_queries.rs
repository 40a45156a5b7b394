//! The queries of a program, asked of what one link has made. They need no context, so they work
//! while the link is in flight, and after the program has been linked again or deleted.

use crate::boundary::{
    NO_ERROR, OUT_OF_MEMORY, Output, array, guard, or_invalid_index, or_minus_one, string,
};
use crate::{GLenum, GLint, GLsizei, GLuint, GlspvLinked};
use glspv::service::{GlError, GlResult, ProgramObject};
use std::ffi::c_char;

/// Runs a query, and gives its GL error.
fn ask(linked: Option<&GlspvLinked>, query: impl FnOnce(&ProgramObject) -> GlResult) -> GLenum {
    let Some(linked) = linked else { return GlError::InvalidValue as GLenum };
    let outcome = guard(|| Some(query(&linked.linked.clone().into())));
    outcome.map_or(OUT_OF_MEMORY, |outcome| outcome.err().map_or(NO_ERROR, |error| error as GLenum))
}

/// Runs a query by name; `None` if it fails or finds nothing.
///
/// # Safety
/// `name` is null or a terminated string.
unsafe fn look_up(
    linked: Option<&GlspvLinked>,
    interface: GLenum,
    name: *const c_char,
    find: fn(&ProgramObject, GLenum, &str) -> GlResult<Option<u32>>,
) -> Option<u32> {
    // SAFETY: the caller vouches for it.
    let name = unsafe { string(name) }.ok()?;
    guard(|| find(&linked?.linked.clone().into(), interface, &name).ok()?)
}

/// glGetProgramiv of a link's resources, stage state, GL_PROGRAM_SEPARABLE or
/// GL_PROGRAM_BINARY_LENGTH. Like the next three, it returns the GL error, and records it nowhere.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvGetLinkediv(
    linked: Option<&GlspvLinked>,
    pname: GLenum,
    params: *mut GLint,
) -> GLenum {
    // SAFETY: the crate's contract.
    let out = unsafe { Output::unbounded(params) };
    ask(linked, |program| out.write(program.parameter(pname)?.iter().copied()))
}

/// glGetProgramInterfaceiv.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvGetLinkedInterfaceiv(
    linked: Option<&GlspvLinked>,
    programInterface: GLenum,
    pname: GLenum,
    params: *mut GLint,
) -> GLenum {
    // SAFETY: the crate's contract.
    let out = unsafe { Output::unbounded(params) };
    ask(linked, |program| out.write([program.interface_parameter(programInterface, pname)?]))
}

/// glGetProgramResourceName.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvGetLinkedResourceName(
    linked: Option<&GlspvLinked>,
    programInterface: GLenum,
    index: GLuint,
    bufSize: GLsizei,
    length: *mut GLsizei,
    name: *mut c_char,
) -> GLenum {
    // SAFETY: the crate's contract.
    let out = unsafe { Output::bounded(name, bufSize, length) };
    ask(linked, |program| out.write_text(program.resource_name(programInterface, index)?))
}

/// glGetProgramResourceiv. A block's GL_BUFFER_BINDING is the one that it has now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvGetLinkedResourceiv(
    linked: Option<&GlspvLinked>,
    programInterface: GLenum,
    index: GLuint,
    propCount: GLsizei,
    props: *const GLenum,
    count: GLsizei,
    length: *mut GLsizei,
    params: *mut GLint,
) -> GLenum {
    // SAFETY: the crate's contract.
    let (props, out) = unsafe { (array(props, propCount), Output::bounded(params, count, length)) };
    ask(linked, |program| out.write(program.resource_values(programInterface, index, props?)?))
}

/// glGetProgramResourceIndex; GL_INVALID_INDEX also where GL has an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvGetLinkedResourceIndex(
    linked: Option<&GlspvLinked>,
    programInterface: GLenum,
    name: *const c_char,
) -> GLuint {
    // SAFETY: the crate's contract.
    or_invalid_index(unsafe {
        look_up(linked, programInterface, name, ProgramObject::resource_index)
    })
}

/// glGetProgramResourceLocation; -1 also where GL has an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvGetLinkedResourceLocation(
    linked: Option<&GlspvLinked>,
    programInterface: GLenum,
    name: *const c_char,
) -> GLint {
    // SAFETY: the crate's contract.
    or_minus_one(unsafe {
        look_up(linked, programInterface, name, ProgramObject::resource_location)
    })
}

/// glGetProgramResourceLocationIndex; -1 also where GL has an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvGetLinkedResourceLocationIndex(
    linked: Option<&GlspvLinked>,
    programInterface: GLenum,
    name: *const c_char,
) -> GLint {
    // SAFETY: the crate's contract.
    or_minus_one(unsafe {
        look_up(linked, programInterface, name, ProgramObject::resource_location_index)
    })
}
