//! Shader objects.

use crate::boundary::{Output, array, stage, string};
use crate::context::{call, change, inspect, is};
use crate::{GLboolean, GLenum, GLint, GLsizei, GLuint, GlspvContext};
use glspv::SpecValue;
use glspv::service::{GlError, Service};
use std::ffi::{c_char, c_void};

const SHADER_BINARY_FORMAT_SPIR_V: GLenum = 0x9551;

/// glCreateShader.
#[unsafe(no_mangle)]
pub extern "C" fn glspvCreateShader(context: Option<&GlspvContext>, shaderType: GLenum) -> GLuint {
    let name = call(context, |context| {
        let mut service = context.write();
        let shader = service.create_shader(stage(shaderType)?);
        Ok(service.name(shader))
    });
    name.unwrap_or(0)
}

/// For a driver that picks names itself. A name that is 0 or in use is GL_INVALID_VALUE.
#[unsafe(no_mangle)]
pub extern "C" fn glspvCreateNamedShader(
    context: Option<&GlspvContext>,
    name: GLuint,
    shaderType: GLenum,
) {
    call(context, |context| context.write().create_named_shader(name, stage(shaderType)?));
}

/// glDeleteShader.
#[unsafe(no_mangle)]
pub extern "C" fn glspvDeleteShader(context: Option<&GlspvContext>, shader: GLuint) {
    if shader != 0 {
        change(context, shader, Service::delete_shader);
    }
}

/// glIsShader.
#[unsafe(no_mangle)]
pub extern "C" fn glspvIsShader(context: Option<&GlspvContext>, shader: GLuint) -> GLboolean {
    is(context, shader, |service, shader| service.shader(shader).is_ok())
}

/// Malformed SPIR-V is GL_INVALID_VALUE, and the shaders' info logs say why. No lock is held while
/// it is parsed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvShaderBinary(
    context: Option<&GlspvContext>,
    count: GLsizei,
    shaders: *const GLuint,
    binaryFormat: GLenum,
    binary: *const c_void,
    length: GLsizei,
) {
    // SAFETY: the crate's contract.
    let (names, bytes) = unsafe { (array(shaders, count), array(binary.cast::<u8>(), length)) };
    call(context, |context| {
        let (names, bytes) = (names?, bytes?);
        GlError::InvalidEnum.require(
            binaryFormat == SHADER_BINARY_FORMAT_SPIR_V,
            "the format is not GL_SHADER_BINARY_FORMAT_SPIR_V",
        )?;
        let parser = context.read().binary_parser();
        let parsed = parser.parse(bytes);
        let mut service = context.write();
        let shaders: Vec<_> = names.iter().map(|&name| service.handle(name)).collect();
        service.load_binary(&shaders, &parsed)
    });
}

/// A module that the target refuses leaves GL_COMPILE_STATUS false, and the info log says why.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvSpecializeShader(
    context: Option<&GlspvContext>,
    shader: GLuint,
    entryPoint: *const c_char,
    count: GLuint,
    constantIndices: *const GLuint,
    constantValues: *const GLuint,
) {
    // SAFETY: the crate's contract.
    let (entry_point, ids, bits) = unsafe {
        (string(entryPoint), array(constantIndices, count), array(constantValues, count))
    };
    change(context, shader, |service, shader| {
        let value = |(&id, &bits): (_, &u32)| SpecValue { id, bits: bits.into() };
        let values: Vec<_> = ids?.iter().zip(bits?).map(value).collect();
        service.specialize_shader(shader, &entry_point?, &values)
    });
}

/// glGetShaderiv.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvGetShaderiv(
    context: Option<&GlspvContext>,
    shader: GLuint,
    pname: GLenum,
    params: *mut GLint,
) {
    // SAFETY: the crate's contract.
    let out = unsafe { Output::unbounded(params) };
    inspect(context, shader, |service, shader| {
        out.write([service.shader(shader)?.parameter(pname)?])
    });
}

/// glGetShaderInfoLog.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvGetShaderInfoLog(
    context: Option<&GlspvContext>,
    shader: GLuint,
    bufSize: GLsizei,
    length: *mut GLsizei,
    infoLog: *mut c_char,
) {
    // SAFETY: the crate's contract.
    let out = unsafe { Output::bounded(infoLog, bufSize, length) };
    inspect(context, shader, |service, shader| out.write_text(service.shader(shader)?.info_log()));
}
