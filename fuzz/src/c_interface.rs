//! The C interface, driven as an application would: the modules, then calls with any arguments.

use fastrand::Rng;
use glspv::{ProgramInterface, Property, Stage};
use glspv_capi::*;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem::MaybeUninit;
use std::ptr::null_mut;

const SPIR_V: GLenum = 0x9551;
const PROGRAM_SEPARABLE: GLenum = 0x8258;

// Macros define these, so the crate has no Rust names for them.
#[allow(improper_ctypes, reason = "the context is opaque, and only its address is passed")]
unsafe extern "C" {
    fn glspvProgramUniform1iv(
        context: Option<&GlspvContext>,
        program: GLuint,
        location: GLint,
        count: GLsizei,
        values: *const GLint,
    );
    fn glspvGetnUniformiv(
        context: Option<&GlspvContext>,
        program: GLuint,
        location: GLint,
        size: GLsizei,
        values: *mut GLint,
    );
}

pub fn exercise(bytes: &[u8]) {
    let mut hasher = DefaultHasher::new();
    bytes.hash(&mut hasher);
    let rng = &mut Rng::with_seed(hasher.finish());
    // SAFETY: each pointer is null, or valid for the length that goes with it.
    unsafe {
        let owned = glspvCreateContext(glspvCreateTarget(c"desktop".as_ptr()).as_deref());
        let context = owned.as_deref();
        let program = glspvCreateProgram(context);
        glspvProgramParameteri(context, program, PROGRAM_SEPARABLE, 1);
        for module in crate::exercise::modules(bytes) {
            let shaders = Stage::ALL.map(|stage| glspvCreateShader(context, stage.gl_enum()));
            glspvShaderBinary(
                context,
                6,
                shaders.as_ptr(),
                SPIR_V,
                module.as_ptr().cast(),
                module.len() as GLsizei,
            );
            for shader in shaders {
                let (count, id, value) = (u32::from(rng.u8(..8) == 0), rng.u32(..4), rng.u32(..5));
                glspvGetError(context);
                glspvSpecializeShader(context, shader, c"main".as_ptr(), count, &id, &value);
                if glspvGetError(context) == 0 {
                    glspvAttachShader(context, program, shader);
                }
            }
        }
        glspvLinkProgram(context, program);
        for _ in 0..48 {
            let name = if rng.u8(..8) == 0 { rng.u32(..program + 8) } else { program };
            call(context, name, rng);
        }
    }
}

/// Makes one call, with buffers of exactly the size that it states, for the sanitizer to watch.
unsafe fn call(context: Option<&GlspvContext>, name: GLuint, rng: &mut Rng) {
    let interface = ProgramInterface::ALL[rng.usize(..ProgramInterface::ALL.len())].gl_enum();
    let properties: Vec<GLenum> = (0..rng.usize(..4))
        .map(|_| Property::ALL[rng.usize(..Property::ALL.len())].gl_enum())
        .collect();
    let (index, size) = (rng.u32(..6), rng.i32(-1..24));
    let (mut text, mut numbers) = (vec![0; size.max(0) as usize], vec![0; size.max(0) as usize]);
    let (mut length, mut count, mut ty) = (0, MaybeUninit::uninit(), MaybeUninit::uninit());
    let length = if rng.bool() { &raw mut length } else { null_mut() };
    let out = if rng.u8(..16) == 0 { null_mut() } else { text.as_mut_ptr() };
    // SAFETY: as above. `text` starts as zeros, and whatever is written to it is terminated.
    unsafe {
        match rng.u8(..48) {
            0..8 => {
                let wanted = properties.len() as GLsizei;
                glspvGetProgramResourceiv(
                    context,
                    name,
                    interface,
                    index,
                    wanted,
                    properties.as_ptr(),
                    size,
                    length,
                    numbers.as_mut_ptr(),
                );
            }
            8..16 => {
                glspvGetProgramResourceName(context, name, interface, index, size, length, out)
            }
            16..19 => glspvGetActiveUniform(
                context,
                name,
                index,
                size,
                length,
                Some(&mut count),
                Some(&mut ty),
                out,
            ),
            19..22 => glspvGetActiveAttrib(
                context,
                name,
                index,
                size,
                length,
                Some(&mut count),
                Some(&mut ty),
                out,
            ),
            22..25 => glspvGetTransformFeedbackVarying(
                context,
                name,
                index,
                size,
                length,
                Some(&mut count),
                Some(&mut ty),
                out,
            ),
            25 | 26 => glspvGetProgramInfoLog(context, name, size, length, out),
            27 | 28 => glspvGetShaderInfoLog(context, name, size, length, out),
            29 => glspvGetAttachedShaders(context, name, size, length, numbers.as_mut_ptr().cast()),
            30 => glspvUniformBlockBinding(context, name, index, rng.u32(..100)),
            31 => glspvDetachShader(context, name, name + index),
            32 => glspvDeleteShader(context, name + index),
            33 => glspvLinkProgram(context, name),
            34 if index == 0 => glspvDeleteProgram(context, name),
            40..43 => glspvProgramUniform1iv(context, name, index as GLint, size, numbers.as_ptr()),
            43..46 => {
                glspvGetnUniformiv(context, name, index as GLint, 4 * size, numbers.as_mut_ptr())
            }
            46 => glspvValidateProgram(context, name),
            47 => glspvGetProgramBinary(context, name, size, length, None, out.cast()),
            _ => {
                let linked = glspvGetLinked(context, name);
                glspvGetUniformUnit(linked.as_deref(), size);
                let steps = GLSPV_LOWER_SLOTS
                    | GLSPV_EXPAND_ALL
                    | GLSPV_LOWER_TO_CORE
                    | GLSPV_LOWER_OPTIMIZED;
                let lowered = glspvLower(linked.as_deref(), rng.u32(..) & steps, None);
                glspvGetStageTables(lowered.as_deref(), Stage::ALL[index as usize].gl_enum());
                glspvGetCode(
                    linked.as_deref(),
                    Stage::ALL[index as usize].gl_enum(),
                    rng.u32(..5),
                    None,
                );
            }
        }
        if size > 0 {
            glspvGetProgramResourceIndex(context, name, interface, text.as_ptr());
            glspvGetProgramResourceLocation(context, name, interface, text.as_ptr());
        }
    }
}
