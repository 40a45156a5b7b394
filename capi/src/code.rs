//! Each stage's code, for a back end or for people.

use crate::buffer::made_or_explained;
use crate::{GLenum, GlspvBuffer, GlspvLinked};
use glspv::{Diagnostics, EmitOptions, Stage};
use std::mem::MaybeUninit;

/// GL SPIR-V: specialized, with assigned locations, and with one entry point called "main".
pub const GLSPV_CODE_SPIRV: GLenum = 0;
/// The same with each block as an array of words, and one block for each binding.
pub const GLSPV_CODE_FLAT_SPIRV: GLenum = 1;
/// The IR, as text.
pub const GLSPV_CODE_IR: GLenum = 2;
/// The IR after the passes for a back end, as text.
pub const GLSPV_CODE_LOWERED_IR: GLenum = 3;

/// Translates one stage into a GLSPV_CODE_* form. This is where function bodies are checked, so it
/// can fail after a successful link. It then returns null, and `*error` gets an info log, in a
/// buffer to destroy. On success `*error` gets null.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetCode(
    linked: Option<&GlspvLinked>,
    shaderType: GLenum,
    form: GLenum,
    error: Option<&mut MaybeUninit<Option<Box<GlspvBuffer>>>>,
) -> Option<Box<GlspvBuffer>> {
    made_or_explained(error, || {
        let linked = &linked.ok_or("the linked program is null")?.0;
        let shader = Stage::from_gl_enum(shaderType).and_then(|stage| linked.shader(stage));
        let shader = shader.ok_or_else(|| format!("the program has no stage {shaderType:#06X}"))?;
        let emit = |flat_blocks| glspv::emit(shader, linked.program(), EmitOptions { flat_blocks });
        let lower = |mut ir| glspv::lower(&mut ir, linked.program()).map(|()| ir);
        let code: Result<_, Diagnostics> = match form {
            GLSPV_CODE_SPIRV => emit(false).map(GlspvBuffer::of_words),
            GLSPV_CODE_FLAT_SPIRV => emit(true).map(GlspvBuffer::of_words),
            GLSPV_CODE_IR => shader.translate().map(GlspvBuffer::of_text),
            GLSPV_CODE_LOWERED_IR => shader.translate().and_then(lower).map(GlspvBuffer::of_text),
            _ => return Err(format!("{form} is not a form of code")),
        };
        code.map_err(|errors| errors.to_string())
    })
}
