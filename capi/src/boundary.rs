//! The one place where pointers are checked and followed, and panics are caught.

use crate::{GLenum, GLint, GLsizei, GLuint};
use glspv::Stage;
use glspv::service::GlError::{InvalidEnum, InvalidValue};
use glspv::service::GlResult;
use std::borrow::Cow;
use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

pub(crate) const NO_ERROR: GLenum = 0;
/// The one error after which GL's state is undefined, as it is after a panic.
pub(crate) const OUT_OF_MEMORY: GLenum = 0x0505;

/// What `body` gives, or `None` if it panics.
pub fn guard<T>(body: impl FnOnce() -> Option<T>) -> Option<T> {
    catch_unwind(AssertUnwindSafe(body)).ok().flatten()
}

/// Frees an object that C owned.
pub fn destroy<T>(object: Option<Box<T>>) {
    guard(|| object.map(drop));
}

/// A location, a unit or the like, or GL's -1.
pub fn or_minus_one(value: Option<u32>) -> GLint {
    value.map_or(-1, |value| value as GLint)
}

/// An index, or `GL_INVALID_INDEX`.
pub fn or_invalid_index(index: Option<u32>) -> GLuint {
    index.unwrap_or(GLuint::MAX)
}

/// The stage of a shader type.
pub fn stage(shader_type: GLenum) -> GlResult<Stage> {
    Stage::from_gl_enum(shader_type)
        .ok_or_else(|| InvalidEnum.because(format_args!("{shader_type:#06X} is not a shader type")))
}

/// A negative count is refused, and so is a null pointer to more than nothing.
fn checked_len(is_null: bool, count: impl TryInto<usize>) -> GlResult<usize> {
    let len = count.try_into().map_err(|_| InvalidValue.because("a count or size is negative"))?;
    InvalidValue.require(len == 0 || !is_null, "a pointer is null").map(|()| len)
}

/// # Safety
/// `start` is null or points to `count` values that last for `'a`.
pub unsafe fn array<'a, T>(start: *const T, count: impl TryInto<usize>) -> GlResult<&'a [T]> {
    Ok(match checked_len(start.is_null(), count)? {
        0 => &[],
        // SAFETY: it is not null, and the caller vouches for the rest.
        len => unsafe { std::slice::from_raw_parts(start, len) },
    })
}

/// Invalid UTF-8 is replaced, as it is in the names that are read from a module.
///
/// # Safety
/// `start` is null or points to a terminated string that lasts for `'a`.
pub unsafe fn string<'a>(start: *const c_char) -> GlResult<Cow<'a, str>> {
    InvalidValue.require(!start.is_null(), "a string is null")?;
    // SAFETY: it is not null, and the caller vouches for the rest.
    Ok(unsafe { CStr::from_ptr(start) }.to_string_lossy())
}

/// Writes a result that the caller need not ask for.
pub fn put<T>(place: Option<&mut MaybeUninit<T>>, value: T) {
    if let Some(place) = place {
        place.write(value);
    }
}

/// Where a query writes its values.
pub struct Output<T> {
    start: *mut T,
    /// `None` where GL leaves it to the caller to have room for the whole answer.
    capacity: Option<GLsizei>,
    written: *mut GLsizei,
}

impl<T> Output<T> {
    /// # Safety
    /// `start` is null or has room for `capacity` values, and `written` is null or has room for one.
    pub unsafe fn bounded(start: *mut T, capacity: GLsizei, written: *mut GLsizei) -> Self {
        Output { start, capacity: Some(capacity), written }
    }

    /// # Safety
    /// `start` is null or has room for all that will be written.
    pub unsafe fn unbounded(start: *mut T) -> Self {
        Output { start, capacity: None, written: std::ptr::null_mut() }
    }

    /// Writes as many of `values` as fit, and how many that is.
    pub fn write(self, values: impl IntoIterator<Item = T>) -> GlResult {
        let count = self.fill(values)?;
        self.report(count);
        Ok(())
    }

    fn fill(&self, values: impl IntoIterator<Item = T>) -> GlResult<usize> {
        let mut values = values.into_iter().peekable();
        // Taking a value can create an object, so a stated capacity is checked before any is taken.
        let unstated = || if values.peek().is_some() { GLsizei::MAX } else { 0 };
        let room = checked_len(self.start.is_null(), self.capacity.unwrap_or_else(unstated))?;
        let mut count = 0;
        for value in values.take(room) {
            // SAFETY: it is not null, and within the room that the constructor was promised.
            unsafe { self.start.add(count).write(value) };
            count += 1;
        }
        Ok(count)
    }

    fn report(self, count: usize) {
        if !self.written.is_null() {
            // SAFETY: the constructor was promised that it is null or writable.
            unsafe { self.written.write(count as GLsizei) };
        }
    }
}

impl Output<c_char> {
    /// Writes as much of `text` as fits before a terminator, which is not counted.
    pub fn write_text(self, text: &str) -> GlResult {
        let room = self.capacity.map_or(usize::MAX, |capacity| capacity.max(1) as usize - 1);
        let count = self.fill(text.bytes().take(room).chain([0]).map(|byte| byte as c_char))?;
        self.report(count.saturating_sub(1));
        Ok(())
    }
}
