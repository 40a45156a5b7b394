//! Describing the driver.

use crate::boundary::{destroy, guard, or_minus_one, put, string};
use crate::buffer::made_or_explained;
use crate::{GLboolean, GLenum, GLint, GLuint, GlspvBuffer};
use glspv::Target;
use glspv::target::Limit;
use std::ffi::c_char;
use std::mem::MaybeUninit;

/// What a driver accepts: SPIR-V versions, capabilities, extensions and limits.
pub struct GlspvTarget(pub(crate) Target);

/// The built-in target "desktop", "portable", "gl46-min" or "vulkan"; null for any other name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvCreateTarget(name: *const c_char) -> Option<Box<GlspvTarget>> {
    // SAFETY: the crate's contract.
    let name = unsafe { string(name) };
    guard(|| Some(Box::new(GlspvTarget(Target::built_in(&name.ok()?)?))))
}

/// Reads the text of a target file. On failure it returns null, and `*error` gets the line and the
/// cause, in a buffer to destroy. On success `*error` gets null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvParseTarget(
    text: *const c_char,
    error: Option<&mut MaybeUninit<Option<Box<GlspvBuffer>>>>,
) -> Option<Box<GlspvTarget>> {
    // SAFETY: the crate's contract.
    let text = unsafe { string(text) };
    made_or_explained(error, || {
        let target = Target::from_ron(&text.map_err(|_| "the text is null")?);
        target.map(GlspvTarget).map_err(|error| error.to_string())
    })
}

/// Frees it. Null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn glspvDestroyTarget(target: Option<Box<GlspvTarget>>) {
    destroy(target);
}

/// Names the `n`th limit that a target has; false past the last. `*index` gets the index for
/// glGetIntegeri_v, or -1 for a limit that glGetIntegerv answers.
#[unsafe(no_mangle)]
pub extern "C" fn glspvEnumerateLimits(
    n: GLuint,
    pname: Option<&mut MaybeUninit<GLenum>>,
    index: Option<&mut MaybeUninit<GLint>>,
) -> GLboolean {
    let found = Limit::ALL.get(n as usize).map(|limit| {
        put(pname, limit.gl_query().0);
        put(index, or_minus_one(limit.gl_query().1));
    });
    found.is_some().into()
}

fn limit(pname: GLenum, index: GLint) -> Option<Limit> {
    Limit::ALL.into_iter().find(|limit| limit.gl_query() == (pname, index.try_into().ok()))
}

/// The value of a GL_MAX_* limit, or -1 if targets have no such limit. `index` is -1 for a limit
/// that has none.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetLimit(
    target: Option<&GlspvTarget>,
    pname: GLenum,
    index: GLint,
) -> GLint {
    or_minus_one(guard(|| Some(target?.0.limits[limit(pname, index)?].min(GLint::MAX as u32))))
}

/// Sets a limit; false if targets have no such limit, or if `value` is negative.
#[unsafe(no_mangle)]
pub extern "C" fn glspvSetLimit(
    target: Option<&mut GlspvTarget>,
    pname: GLenum,
    index: GLint,
    value: GLint,
) -> GLboolean {
    let set = guard(|| {
        target?.0.limits[limit(pname, index)?] = value.try_into().ok()?;
        Some(())
    });
    set.is_some().into()
}
