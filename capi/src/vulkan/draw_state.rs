//! The GL state that reaches Vulkan modules through push constants.

use crate::boundary::{Output, destroy};
use crate::{GLboolean, GLenum, GLint, GLsizei, GLuint};
use glspv::vulkan::DrawState;
use std::ffi::c_void;

/// 1 if the first row of the Vulkan image is GL's top row, as a window needs.
pub const GLSPV_DRAW_FLIPPED: GLenum = 0;
/// The framebuffer's height in pixels.
pub const GLSPV_DRAW_HEIGHT: GLenum = 1;
/// 1 if glClipControl's origin is GL_UPPER_LEFT.
pub const GLSPV_DRAW_CLIP_ORIGIN_UPPER_LEFT: GLenum = 2;
/// 1 if glClipControl's depth is GL_ZERO_TO_ONE.
pub const GLSPV_DRAW_DEPTH_ZERO_TO_ONE: GLenum = 3;
/// 1 if GL_POINT_SPRITE_COORD_ORIGIN is GL_LOWER_LEFT.
pub const GLSPV_DRAW_POINT_ORIGIN_LOWER_LEFT: GLenum = 4;
/// 1 if GL_PROGRAM_POINT_SIZE is enabled.
pub const GLSPV_DRAW_PROGRAM_POINT_SIZE: GLenum = 5;
/// The size of glPointSize.
pub const GLSPV_DRAW_POINT_SIZE: GLenum = 6;
/// Bit i is set if GL_CLIP_DISTANCEi is enabled.
pub const GLSPV_DRAW_CLIP_DISTANCES: GLenum = 7;
/// 1 if the draw has indices.
pub const GLSPV_DRAW_INDEXED: GLenum = 8;
/// For counter buffer `index`, below 16: the words from its descriptor's offset to GL's, below 256.
pub const GLSPV_DRAW_COUNTER_OFFSET: GLenum = 9;
/// Element `index` of GL_PATCH_DEFAULT_OUTER_LEVEL.
pub const GLSPV_DRAW_OUTER_LEVEL: GLenum = 10;
/// Element `index` of GL_PATCH_DEFAULT_INNER_LEVEL.
pub const GLSPV_DRAW_INNER_LEVEL: GLenum = 11;

/// The state of one GL context. It belongs to one thread at a time.
pub struct GlspvDrawState(DrawState);

/// GL's initial state, with a framebuffer of height 0 that is not flipped.
#[unsafe(no_mangle)]
pub extern "C" fn glspvCreateDrawState() -> Box<GlspvDrawState> {
    Box::new(GlspvDrawState(DrawState::texture(0)))
}

/// Frees it. Null is ignored.
#[unsafe(no_mangle)]
pub extern "C" fn glspvDestroyDrawState(state: Option<Box<GlspvDrawState>>) {
    destroy(state);
}

/// Sets a GLSPV_DRAW_* field; only arrays read `index`. False if there is no such field or element,
/// or it cannot hold `value`.
#[unsafe(no_mangle)]
pub extern "C" fn glspvSetDrawState(
    state: Option<&mut GlspvDrawState>,
    field: GLenum,
    index: GLuint,
    value: f64,
) -> GLboolean {
    state.and_then(|state| set(&mut state.0, field, index as usize, value)).is_some().into()
}

fn set(state: &mut DrawState, field: GLenum, index: usize, value: f64) -> Option<()> {
    let (is_set, whole) = (value != 0.0, Some(value as u32).filter(|&it| f64::from(it) == value));
    match field {
        GLSPV_DRAW_FLIPPED => state.is_flipped = is_set,
        GLSPV_DRAW_HEIGHT => state.height = whole?,
        GLSPV_DRAW_CLIP_ORIGIN_UPPER_LEFT => state.clip_origin_upper_left = is_set,
        GLSPV_DRAW_DEPTH_ZERO_TO_ONE => state.depth_zero_to_one = is_set,
        GLSPV_DRAW_POINT_ORIGIN_LOWER_LEFT => state.point_origin_lower_left = is_set,
        GLSPV_DRAW_PROGRAM_POINT_SIZE => state.program_point_size = is_set,
        GLSPV_DRAW_POINT_SIZE => state.point_size = value as f32,
        GLSPV_DRAW_CLIP_DISTANCES => state.clip_distances = whole?,
        GLSPV_DRAW_INDEXED => state.is_indexed = is_set,
        GLSPV_DRAW_COUNTER_OFFSET => {
            *state.counter_offsets.get_mut(index)? = whole?.try_into().ok()?
        }
        GLSPV_DRAW_OUTER_LEVEL => *state.outer_levels.get_mut(index)? = value as f32,
        GLSPV_DRAW_INNER_LEVEL => *state.inner_levels.get_mut(index)? = value as f32,
        _ => return None,
    }
    Some(())
}

/// Writes the bytes for vkCmdPushConstants. False, with nothing written, if `bufSize` is less than the
/// layout's range.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glspvGetPushConstants(
    state: Option<&GlspvDrawState>,
    bufSize: GLsizei,
    bytes: *mut c_void,
) -> GLboolean {
    // SAFETY: the crate's contract.
    let output = unsafe { Output::bounded(bytes.cast::<u8>(), bufSize, std::ptr::null_mut()) };
    let state = state.filter(|_| bufSize >= DrawState::SIZE as GLsizei);
    state.is_some_and(|state| output.write(state.0.push_constants()).is_ok()).into()
}

/// Whether Vulkan's front face is VK_FRONT_FACE_CLOCKWISE, given whether glFrontFace is GL_CW.
#[unsafe(no_mangle)]
pub extern "C" fn glspvIsFrontFaceClockwise(
    state: Option<&GlspvDrawState>,
    glIsClockwise: GLboolean,
) -> GLboolean {
    state.is_some_and(|state| state.0.front_face_is_clockwise(glIsClockwise != 0)).into()
}

/// Vulkan's `y` for a GL viewport or scissor box.
#[unsafe(no_mangle)]
pub extern "C" fn glspvGetRectangleY(
    state: Option<&GlspvDrawState>,
    y: GLint,
    height: GLuint,
) -> GLint {
    state.map_or(y, |state| state.0.rectangle_y(y, height))
}
