//! Program objects.

use crate::boundary::{Output, string};
use crate::context::{call, change, inspect, is, query};
use crate::{GLboolean, GLenum, GLint, GLsizei, GLuint, GlspvContext};
use glspv::service::Service;
use std::ffi::c_char;

/// glCreateProgram.
#[unsafe(no_mangle)]
pub extern "C" fn glspvCreateProgram(context: Option<&GlspvContext>) -> GLuint {
    let name = call(context, |context| {
        let mut service = context.write();
        let program = service.create_program();
        Ok(service.name(program))
    });
    name.unwrap_or(0)
}

/// For a driver that picks names itself. A name that is 0 or in use is GL_INVALID_VALUE.
#[unsafe(no_mangle)]
pub extern "C" fn glspvCreateNamedProgram(context: Option<&GlspvContext>, name: GLuint) {
    call(context, |context| context.write().create_named_program(name));
}

/// glDeleteProgram.
#[unsafe(no_mangle)]
pub extern "C" fn glspvDeleteProgram(context: Option<&GlspvContext>, program: GLuint) {
    if program != 0 {
        change(context, program, Service::delete_program);
    }
}

/// Defers the program's deletion, as a pipeline of the driver's own must.
#[unsafe(no_mangle)]
pub extern "C" fn glspvRetainProgram(context: Option<&GlspvContext>, program: GLuint) {
    change(context, program, Service::retain_program);
}

/// Undoes one glspvRetainProgram.
#[unsafe(no_mangle)]
pub extern "C" fn glspvReleaseProgram(context: Option<&GlspvContext>, program: GLuint) {
    change(context, program, Service::release_program);
}

/// glIsProgram.
#[unsafe(no_mangle)]
pub extern "C" fn glspvIsProgram(context: Option<&GlspvContext>, program: GLuint) -> GLboolean {
    is(context, program, |service, program| service.program(program).is_ok())
}

/// glAttachShader.
#[unsafe(no_mangle)]
pub extern "C" fn glspvAttachShader(
    context: Option<&GlspvContext>,
    program: GLuint,
    shader: GLuint,
) {
    change(context, program, |service, program| {
        service.attach_shader(program, service.handle(shader))
    });
}

/// glDetachShader.
#[unsafe(no_mangle)]
pub extern "C" fn glspvDetachShader(
    context: Option<&GlspvContext>,
    program: GLuint,
    shader: GLuint,
) {
    change(context, program, |service, program| {
        service.detach_shader(program, service.handle(shader))
    });
}

/// glProgramParameteri.
#[unsafe(no_mangle)]
pub extern "C" fn glspvProgramParameteri(
    context: Option<&GlspvContext>,
    program: GLuint,
    pname: GLenum,
    value: GLint,
) {
    change(context, program, |service, program| {
        service.set_program_parameter(program, pname, value)
    });
}

/// glValidateProgram.
#[unsafe(no_mangle)]
pub extern "C" fn glspvValidateProgram(context: Option<&GlspvContext>, program: GLuint) {
    change(context, program, Service::validate_program);
}

/// Records the outcome of glValidateProgram, for a driver that has checks of its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvSetValidation(
    context: Option<&GlspvContext>,
    program: GLuint,
    isValid: GLboolean,
    infoLog: *const c_char,
) {
    // SAFETY: the crate's contract.
    let log = unsafe { string(infoLog) };
    change(context, program, |service, program| {
        service.set_validation(program, isValid != 0, &log?)
    });
}

/// glUniformBlockBinding.
#[unsafe(no_mangle)]
pub extern "C" fn glspvUniformBlockBinding(
    context: Option<&GlspvContext>,
    program: GLuint,
    index: GLuint,
    binding: GLuint,
) {
    change(context, program, |service, program| {
        service.uniform_block_binding(program, index, binding)
    });
}

/// glShaderStorageBlockBinding.
#[unsafe(no_mangle)]
pub extern "C" fn glspvShaderStorageBlockBinding(
    context: Option<&GlspvContext>,
    program: GLuint,
    index: GLuint,
    binding: GLuint,
) {
    change(context, program, |service, program| {
        service.shader_storage_block_binding(program, index, binding)
    });
}

/// glGetProgramiv.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvGetProgramiv(
    context: Option<&GlspvContext>,
    program: GLuint,
    pname: GLenum,
    params: *mut GLint,
) {
    // SAFETY: the crate's contract.
    let out = unsafe { Output::unbounded(params) };
    query(context, program, |program| out.write(program.parameter(pname)?.iter().copied()));
}

/// glGetProgramInfoLog.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvGetProgramInfoLog(
    context: Option<&GlspvContext>,
    program: GLuint,
    bufSize: GLsizei,
    length: *mut GLsizei,
    infoLog: *mut c_char,
) {
    // SAFETY: the crate's contract.
    let out = unsafe { Output::bounded(infoLog, bufSize, length) };
    query(context, program, |program| out.write_text(program.info_log()));
}

/// glGetAttachedShaders.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvGetAttachedShaders(
    context: Option<&GlspvContext>,
    program: GLuint,
    maxCount: GLsizei,
    count: *mut GLsizei,
    shaders: *mut GLuint,
) {
    // SAFETY: the crate's contract.
    let out = unsafe { Output::bounded(shaders, maxCount, count) };
    inspect(context, program, |service, program| {
        let attached = service.program(program)?.attached_shaders();
        out.write(attached.iter().map(|&shader| service.name(shader)))
    });
}
