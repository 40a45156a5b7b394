//! Saving and loading linked programs.

use crate::boundary::{Output, array, put};
use crate::context::{call, query};
use crate::link::begin;
use crate::{GLenum, GLsizei, GLuint, GlspvContext, GlspvLink, glspvFinishLink};
use glspv::service::GlError::{InvalidOperation, InvalidValue};
use std::ffi::c_void;
use std::mem::MaybeUninit;

/// The `binaryFormat` of glspv's program binaries. It lies outside the range of GL's own enums.
pub const GLSPV_PROGRAM_BINARY_FORMAT: GLenum = 0x47535056;
const _: () = assert!(GLSPV_PROGRAM_BINARY_FORMAT == glspv::service::PROGRAM_BINARY_FORMAT);

/// glGetProgramBinary.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvGetProgramBinary(
    context: Option<&GlspvContext>,
    program: GLuint,
    bufSize: GLsizei,
    length: *mut GLsizei,
    binaryFormat: Option<&mut MaybeUninit<GLenum>>,
    binary: *mut c_void,
) {
    // SAFETY: the crate's contract.
    let out = unsafe { Output::bounded(binary.cast(), bufSize, length) };
    let linked = query(context, program, |program| {
        InvalidValue.require(bufSize >= 0, "the size is negative")?;
        program.require_linked().cloned()
    });
    let Some(linked) = linked else { return };
    call(context, |_| {
        let needed = linked.binary_length();
        InvalidOperation.require(
            needed <= bufSize as usize,
            format_args!("the binary takes {needed} bytes, not {bufSize}"),
        )?;
        out.write(linked.binary())?;
        put(binaryFormat, GLSPV_PROGRAM_BINARY_FORMAT);
        Ok(())
    });
}

/// A binary that is damaged, or comes from another version of glspv or another target, is no GL
/// error: it fails the link, and the info log says why. No lock is held while it is linked.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvProgramBinary(
    context: Option<&GlspvContext>,
    program: GLuint,
    binaryFormat: GLenum,
    binary: *const c_void,
    length: GLsizei,
) {
    // SAFETY: the crate's contract.
    let link = unsafe { glspvBeginProgramBinary(context, program, binaryFormat, binary, length) };
    if link.is_some() {
        glspvFinishLink(context, link);
    }
}

/// The first step of glspvProgramBinary, which the steps after glspvBeginLink follow. It copies the
/// bytes. Null after a GL error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvBeginProgramBinary(
    context: Option<&GlspvContext>,
    program: GLuint,
    binaryFormat: GLenum,
    binary: *const c_void,
    length: GLsizei,
) -> Option<Box<GlspvLink>> {
    begin(context, program, |service, program| {
        service.program(program)?;
        // SAFETY: the crate's contract.
        service
            .begin_program_binary(program, binaryFormat, unsafe { array(binary.cast(), length) }?)
    })
}
