//! Each stage's code, for a back end or for people.

use crate::boundary::guard;
use crate::buffer::made_or_explained;
use crate::{GLenum, GlspvBuffer, GlspvLinked};
use glspv::ir::Executable;
use glspv::{Diagnostics, EmitOptions, Stage, passes};
use std::mem::MaybeUninit;
use std::sync::OnceLock;

/// GL SPIR-V: specialized, with assigned locations, and with one entry point called "main".
pub const GLSPV_CODE_SPIRV: GLenum = 0;
/// The same with each block as an array of words, and one block for each binding.
pub const GLSPV_CODE_FLAT_SPIRV: GLenum = 1;
/// The IR, as text.
pub const GLSPV_CODE_IR: GLenum = 2;
/// The IR after the passes for a back end, as text.
pub const GLSPV_CODE_LOWERED_IR: GLenum = 3;
/// The module that was linked: the application's own, with the numbers that glspvAssignByName gave.
pub const GLSPV_CODE_MODULE: GLenum = 4;

type Modules = Result<Vec<(Stage, Vec<u32>)>, Diagnostics>;

/// The SPIR-V of all stages, with plain and with flat blocks, once any stage's has been asked for.
#[derive(Default)]
pub(crate) struct Emitted([OnceLock<Modules>; 2]);

/// Gives one stage's code, which the link has translated, in a GLSPV_CODE_* form. Lowering and
/// emitting can fail, as on code that grows too large. It then returns null, and `*error` gets an
/// info log, in a buffer to destroy. On success `*error` gets null.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetCode(
    linked: Option<&GlspvLinked>,
    shaderType: GLenum,
    form: GLenum,
    error: Option<&mut MaybeUninit<Option<Box<GlspvBuffer>>>>,
) -> Option<Box<GlspvBuffer>> {
    made_or_explained(error, || {
        let GlspvLinked { linked, emitted } = linked.ok_or("the linked program is null")?;
        let code = linked.code();
        let absent = || format!("the program has no stage {shaderType:#06X}");
        let stage = Stage::from_gl_enum(shaderType).ok_or_else(absent)?;
        let executable = code.stage(stage).ok_or_else(absent)?;
        match form {
            GLSPV_CODE_SPIRV | GLSPV_CODE_FLAT_SPIRV => {
                let flat_blocks = form == GLSPV_CODE_FLAT_SPIRV;
                let emit = || code.emit(EmitOptions::default().with_flat_blocks(flat_blocks));
                let modules = emitted.0[usize::from(flat_blocks)].get_or_init(emit);
                let mut modules = modules.as_ref().map_err(Diagnostics::to_string)?.iter();
                let (_, words) = modules.find(|module| module.0 == stage).ok_or_else(absent)?;
                Ok(GlspvBuffer::of_words(words.clone()))
            }
            GLSPV_CODE_MODULE => {
                Ok(GlspvBuffer::of_words(linked.shader(stage).ok_or_else(absent)?.words().to_vec()))
            }
            GLSPV_CODE_IR => text_of(executable),
            GLSPV_CODE_LOWERED_IR => {
                let mut lowered = executable.clone();
                lowered.run(passes::LOWER).map_err(|fault| fault.to_string())?;
                text_of(&lowered)
            }
            _ => Err(format!("{form} is not a form of code")),
        }
    })
}

/// The numbers that glspvAssignByName changed, as the `moves` of `glspv assign --format json`.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetMovesJson(linked: Option<&GlspvLinked>) -> Option<Box<GlspvBuffer>> {
    let json = guard(|| serde_json::to_string_pretty(linked?.linked.moves()).ok())?;
    Some(Box::new(GlspvBuffer::of_text(json)))
}

fn text_of(executable: &Executable) -> Result<GlspvBuffer, String> {
    executable.text().map(GlspvBuffer::of_text).map_err(|fault| fault.to_string())
}
