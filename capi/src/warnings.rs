//! A linked program's warnings, as data.

use crate::boundary::guard;
use crate::{GLenum, GLuint, GlspvBuffer, GlspvLinked};
use glspv::Diagnostic;

/// A warning's stable code, such as "not-portable".
pub const GLSPV_WARNING_CODE: GLenum = 0;
/// What it says, in one line.
pub const GLSPV_WARNING_MESSAGE: GLenum = 1;
/// All of it, as it stands in the info log.
pub const GLSPV_WARNING_TEXT: GLenum = 2;

fn warning(linked: Option<&GlspvLinked>, index: GLuint) -> Option<&Diagnostic> {
    linked?.linked.program().warnings().get(index as usize)
}

/// How many warnings the link has described.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetWarningCount(linked: Option<&GlspvLinked>) -> GLuint {
    guard(|| Some(linked?.linked.program().warnings().len() as GLuint)).unwrap_or(0)
}

/// A GLSPV_WARNING_* part of a warning, in a buffer to destroy; null if there is no such warning
/// or part.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetWarning(
    linked: Option<&GlspvLinked>,
    index: GLuint,
    part: GLenum,
) -> Option<Box<GlspvBuffer>> {
    guard(|| {
        let warning = warning(linked, index)?;
        Some(Box::new(match part {
            GLSPV_WARNING_CODE => GlspvBuffer::of_text(warning.code.name()),
            GLSPV_WARNING_MESSAGE => GlspvBuffer::of_text(&warning.message),
            GLSPV_WARNING_TEXT => GlspvBuffer::of_text(warning),
            _ => return None,
        }))
    })
}

/// The shader type that a warning is about; 0 if it is about the whole program, or there is no
/// such warning.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetWarningStage(linked: Option<&GlspvLinked>, index: GLuint) -> GLenum {
    guard(|| Some(warning(linked, index)?.stage?.gl_enum())).unwrap_or(0)
}
