//! What a program is run on, in GL's terms, and what it leaves behind.

use crate::{Draw, Input};
use glspv_linker::ir::Shape;

/// All that is bound when a program runs.
#[derive(Clone, Debug, Default)]
pub struct Scene<'a> {
    /// The uniform, storage and counter buffers.
    pub buffers: Vec<Input<'a>>,
    /// The values of the loose uniforms, as the default block lays them out.
    pub default_block: &'a [u8],
    /// The locations of the samplers and images that `glUniform1i` has given another unit.
    pub units: Vec<(u32, u32)>,
    /// The texture at each unit.
    pub textures: Vec<(u32, &'a Picture)>,
    /// The texture at each image unit.
    pub images: Vec<(u32, &'a Picture)>,
    /// The enabled vertex attributes.
    pub attributes: Vec<VertexData>,
    /// The bytes of each transform feedback buffer, which start as zeros.
    pub capture_size: usize,
}

/// A texture with one level, which is clamped to its edge.
#[derive(Clone, Debug)]
pub struct Picture {
    /// `GL_TEXTURE_2D`, `_RECTANGLE`, `_2D_ARRAY`, `_3D` or `_BUFFER`.
    pub target: u32,
    /// What each texel holds.
    pub format: TexelFormat,
    /// Its width, height, and depth or layers.
    pub size: [u32; 3],
    /// Whether it is filtered linearly, and not by the nearest texel.
    pub is_filtered: bool,
    /// Its texels, row 0 first.
    pub bytes: Vec<u8>,
}

/// The format of a [`Picture`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TexelFormat {
    /// `RGBA32F`.
    Colors,
    /// `R32UI`.
    Words,
    /// `DEPTH_COMPONENT32F`, compared with `LEQUAL`.
    Depths,
}

/// The values of one attribute, for each vertex in turn.
#[derive(Clone, Debug)]
pub struct VertexData {
    /// GL's index for it.
    pub gl_location: u32,
    /// A scalar or vector of `float`, `int`, `uint` or `double`.
    pub shape: Shape,
    /// Its values, without padding.
    pub bytes: Vec<u8>,
}

/// A draw into a new `RGBA32F` framebuffer with a depth test. Colours start at 0, and depths at 1.
#[derive(Clone, Copy, Debug)]
pub struct Frame<'a> {
    /// Its width and height.
    pub size: [u16; 2],
    /// 1, or how many samples each pixel has.
    pub samples: u8,
    /// The viewport's `x`, `y`, width and height.
    pub viewport: [u16; 4],
    /// The draw call.
    pub draw: Draw<'a>,
    /// Whether faces that are not at the front are culled.
    pub culls: bool,
    /// `GL_PATCH_VERTICES`.
    pub patch_vertices: u32,
    /// The default outer levels, and then the inner ones.
    pub levels: [f32; 6],
    /// The size of `glPointSize`; with none, `GL_PROGRAM_POINT_SIZE` is enabled.
    pub point_size: Option<f32>,
    /// Bit `i` enables `GL_CLIP_DISTANCEi`.
    pub clip_distances: u32,
    /// The kind of primitive that transform feedback captures, if it is active.
    pub captured: Option<u32>,
}

impl<'a> Frame<'a> {
    /// `draw` over a whole framebuffer of `size`, with the shader's own point size.
    pub const fn new(size: [u16; 2], draw: Draw<'a>) -> Self {
        Frame {
            size,
            samples: 1,
            viewport: [0, 0, size[0], size[1]],
            draw,
            culls: false,
            patch_vertices: 3,
            levels: [1.0; 6],
            point_size: None,
            clip_distances: 0,
            captured: None,
        }
    }
}

/// What a draw or a dispatch has written.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outcome {
    /// The pixels, the API's row 0 first. Several samples are averaged.
    pub colors: Vec<[f32; 4]>,
    /// The depths in the same order, if each pixel has one sample.
    pub depths: Vec<f32>,
    /// The storage and counter buffers, in the scene's order.
    pub buffers: Vec<Vec<u8>>,
    /// The images, in the scene's order.
    pub images: Vec<Vec<u8>>,
    /// The program's transform feedback buffers, by binding.
    pub captured: Vec<Vec<u8>>,
}
