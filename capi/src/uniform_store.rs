//! What a draw reads of a linked program: its uniform values, units and bindings as they are now.

use crate::boundary::{Output, guard, or_minus_one, put};
use crate::{GLboolean, GLenum, GLint, GLsizei, GLuint, GlspvLinked};
use glspv::ProgramInterface;
use glspv::query::GlType;
use glspv::service::Version;
use std::ffi::c_void;
use std::mem::MaybeUninit;

/// The bytes of the default uniform block.
pub const GLSPV_STORE_BYTES: GLenum = 1;
/// The texture unit of each sampler, by the index that glspvGetUniformSlot gives.
pub const GLSPV_STORE_SAMPLER_UNITS: GLenum = 2;
/// The image unit of each image, likewise.
pub const GLSPV_STORE_IMAGE_UNITS: GLenum = 4;
/// The binding of each uniform block, by its resource index.
pub const GLSPV_STORE_UNIFORM_BLOCK_BINDINGS: GLenum = 8;
/// The binding of each storage block, likewise.
pub const GLSPV_STORE_STORAGE_BLOCK_BINDINGS: GLenum = 16;

/// Where the uniform at `location` is kept: its byte offset in the default block, or a sampler's or
/// image's index; -1 if no uniform is there. Each scalar, vector and column starts a row of 16 bytes,
/// and a bool is a 32-bit 0 or 1. `*matrixStride` gets the bytes between a matrix's columns, or 0.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetUniformSlot(
    linked: Option<&GlspvLinked>,
    location: GLint,
    matrixStride: Option<&mut MaybeUninit<GLint>>,
) -> GLint {
    or_minus_one(guard(|| {
        let linked = &linked?.linked;
        let (index, element) = linked.program().uniform_at(location.try_into().ok()?)?;
        let slot = linked.default_block().slots()[index as usize];
        put(matrixStride, slot.matrix_stride as GLint);
        Some(match linked.program().uniforms()[index as usize].ty {
            GlType::Sampler(_) => slot.sampler_index + element,
            GlType::Image(_) => slot.image_index + element,
            _ => slot.offset + element * slot.array_stride,
        })
    }))
}

/// Which GLSPV_STORE_* parts have changed after `*version`, as bits. `*version` becomes the present
/// one: start it at 0 for each link, and keep it with your copy. `*offset` and `*size` get the bytes
/// from the first changed uniform to the last. If any block is rebound, both bits for bindings are set.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetStoreChanges(
    linked: Option<&GlspvLinked>,
    version: Option<&mut u64>,
    offset: Option<&mut MaybeUninit<GLsizei>>,
    size: Option<&mut MaybeUninit<GLsizei>>,
) -> GLenum {
    let changes = guard(|| {
        let store = linked?.linked.uniforms();
        Some(store.changes_since(Version(std::mem::replace(version?, store.version().0))))
    });
    let changes = changes.unwrap_or_default();
    put(offset, changes.bytes.start as GLsizei);
    put(size, changes.bytes.len() as GLsizei);
    let parts = [
        (!changes.bytes.is_empty(), GLSPV_STORE_BYTES),
        (changes.sampler_units, GLSPV_STORE_SAMPLER_UNITS),
        (changes.image_units, GLSPV_STORE_IMAGE_UNITS),
        (
            changes.block_bindings,
            GLSPV_STORE_UNIFORM_BLOCK_BINDINGS | GLSPV_STORE_STORAGE_BLOCK_BINDINGS,
        ),
    ];
    parts.into_iter().filter(|part| part.0).map(|part| part.1).sum()
}

/// Writes the resource index of each loose uniform whose value or unit has changed after `version`,
/// in rising order and up to `capacity` of them. Returns how many have changed, or -1 for a bad
/// argument. To miss none, first call glspvGetStoreChanges, and give this the version from before.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvGetChangedUniforms(
    linked: Option<&GlspvLinked>,
    version: u64,
    capacity: GLsizei,
    indices: *mut GLuint,
) -> GLsizei {
    // SAFETY: the crate's contract.
    let out = unsafe { Output::bounded(indices, capacity, std::ptr::null_mut()) };
    or_minus_one(guard(|| {
        let store = linked?.linked.uniforms();
        let changed = || store.uniforms_changed_since(Version(version));
        out.write(changed()).ok()?;
        Some(changed().count() as GLuint)
    }))
}

/// Runs `read` on the bytes of one part.
fn with_part<T>(
    linked: Option<&GlspvLinked>,
    part: GLenum,
    read: impl FnOnce(&[u8]) -> Option<T>,
) -> Option<T> {
    guard(|| {
        let store = linked?.linked.uniforms();
        let numbers = match part {
            GLSPV_STORE_BYTES => return read(store.bytes()),
            GLSPV_STORE_SAMPLER_UNITS => store.sampler_units(),
            GLSPV_STORE_IMAGE_UNITS => store.image_units(),
            GLSPV_STORE_UNIFORM_BLOCK_BINDINGS => {
                store.block_bindings(ProgramInterface::UniformBlock)
            }
            GLSPV_STORE_STORAGE_BLOCK_BINDINGS => {
                store.block_bindings(ProgramInterface::ShaderStorageBlock)
            }
            _ => return None,
        };
        read(bytemuck::cast_slice(numbers))
    })
}

/// The size in bytes of a GLSPV_STORE_* part; -1 if there is no such part. Each unit and each
/// binding is a GlspvUint.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetStoreSize(linked: Option<&GlspvLinked>, part: GLenum) -> GLsizei {
    or_minus_one(with_part(linked, part, |bytes| Some(bytes.len() as GLuint)))
}

/// Copies `size` bytes of a GLSPV_STORE_* part, from `offset` on; false if it does not have them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvReadStore(
    linked: Option<&GlspvLinked>,
    part: GLenum,
    offset: GLsizei,
    size: GLsizei,
    data: *mut c_void,
) -> GLboolean {
    // SAFETY: the crate's contract.
    let out = unsafe { Output::bounded(data.cast(), size, std::ptr::null_mut()) };
    let copied = with_part(linked, part, |bytes| {
        let wanted = bytes.get(offset.try_into().ok()?..)?.get(..size.try_into().ok()?)?;
        out.write(wanted.iter().copied()).ok()
    });
    copied.is_some().into()
}
