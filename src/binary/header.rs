//! Recognizing a module, and its header.

use glspv_linker::ceiling;
use glspv_linker::diagnostic::{Code, Fault};
use rspirv::spirv::MAGIC_NUMBER;
use std::borrow::Cow;

pub(crate) const HEADER_WORDS: usize = 5;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Header {
    pub version: (u8, u8),
    /// One more than the largest id.
    pub bound: u32,
}

impl Header {
    #[inline]
    pub fn admits(self, id: u32) -> bool {
        id != 0 && id < self.bound
    }

    /// The header of what [`words`] has returned.
    pub fn of(words: &[u32]) -> Header {
        let [_, minor, major, _] = words[1].to_le_bytes();
        Header { version: (major, minor), bound: words[3] }
    }
}

/// The words of a module. They are copied only if they are unaligned or in the other byte order.
pub(crate) fn words(bytes: &[u8]) -> Result<Cow<'_, [u32]>, Fault> {
    let magic = bytes.first_chunk().copied().map(u32::from_ne_bytes);
    let is_swapped = magic == Some(MAGIC_NUMBER.swap_bytes());
    if magic != Some(MAGIC_NUMBER) && !is_swapped {
        return Err(not_spirv(bytes).at(0));
    }
    ceiling::MODULE_BYTES.check(bytes.len() as u64)?;
    let (whole, rest) = bytes.as_chunks::<4>();
    if !rest.is_empty() || whole.len() < HEADER_WORDS {
        let place = if whole.len() < HEADER_WORDS { "its header" } else { "a word" };
        let message =
            format!("the module is truncated: its {} bytes end inside {place}", bytes.len());
        return Err(Code::Malformed.error(message).at(whole.len() as u32));
    }
    Ok(match bytemuck::try_cast_slice(bytes) {
        Ok(words) if !is_swapped => Cow::Borrowed(words),
        _ if is_swapped => {
            whole.iter().map(|&word| u32::from_ne_bytes(word).swap_bytes()).collect()
        }
        _ => whole.iter().map(|&word| u32::from_ne_bytes(word)).collect(),
    })
}

/// Says what the file seems to be, and how to make SPIR-V of it.
#[cold]
fn not_spirv(bytes: &[u8]) -> Fault {
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(16 << 10)]);
    let has_any = |marks: &[&str]| marks.iter().any(|mark| start.contains(mark));
    Code::NotSpirv.error(if bytes.is_empty() {
        "the file is empty, not SPIR-V"
    } else if has_any(&["OpCapability", "OpMemoryModel", "; SPIR-V"]) {
        "this is SPIR-V assembly; assemble it with `spirv-as --target-env opengl4.5 FILE -o FILE.spv`"
    } else if has_any(&["#version", "void main"]) {
        "this is GLSL source; compile it with `glslangValidator -G FILE -o FILE.spv`"
    } else {
        "this is not SPIR-V: it does not start with the magic number 0x07230203"
    })
}
