//! Bytes that the caller owns: code, printed IR and messages.

use crate::boundary::{destroy, guard, put};
use std::ffi::c_void;
use std::mem::MaybeUninit;

/// Code or text. Its bytes are aligned for 32-bit words, and a terminator follows them.
pub struct GlspvBuffer {
    words: Vec<u32>,
    size: usize,
}

impl GlspvBuffer {
    pub(crate) fn of_words(mut words: Vec<u32>) -> GlspvBuffer {
        let size = size_of_val(words.as_slice());
        words.push(0);
        GlspvBuffer { words, size }
    }

    pub(crate) fn of_text(text: impl ToString) -> GlspvBuffer {
        let text = text.to_string();
        let mut words = vec![0; text.len() / 4 + 1];
        bytemuck::cast_slice_mut(&mut words)[..text.len()].copy_from_slice(text.as_bytes());
        GlspvBuffer { words, size: text.len() }
    }
}

/// Gives C what `make` makes; or else null, and the reason through `error`.
pub(crate) fn made_or_explained<T>(
    error: Option<&mut MaybeUninit<Option<Box<GlspvBuffer>>>>,
    make: impl FnOnce() -> Result<T, String>,
) -> Option<Box<T>> {
    let made = guard(|| Some(make())).unwrap_or_else(|| Err("a fault inside glspv".into()));
    put(error, made.as_ref().err().map(|reason| Box::new(GlspvBuffer::of_text(reason))));
    made.ok().map(Box::new)
}

/// The bytes, which last until the buffer is destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetBufferData(buffer: Option<&GlspvBuffer>) -> *const c_void {
    buffer.map_or(std::ptr::null(), |buffer| buffer.words.as_ptr().cast())
}

/// The number of bytes, without the terminator.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetBufferSize(buffer: Option<&GlspvBuffer>) -> usize {
    buffer.map_or(0, |buffer| buffer.size)
}

/// Frees it. Null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn glspvDestroyBuffer(buffer: Option<Box<GlspvBuffer>>) {
    destroy(buffer);
}
