//! Textures, and binding them to texture and image units.

use crate::context::Context;
use crate::error::DriverError;
use glow::{HasContext, PixelUnpackData};

/// What a texture holds. Row 0 comes first.
#[derive(Clone, Copy, Debug)]
pub enum Texels<'a> {
    /// A 2D `RGBA32F` texture with mipmaps, in rows of the given width.
    Colors(u16, &'a [[f32; 4]]),
    /// A 2D depth texture with one level, in rows of the given width.
    Depths(u16, &'a [f32]),
    /// An `RGBA32F` buffer texture.
    Buffer(&'a [[f32; 4]]),
}

/// A sampler object's parameters, as GL's enums.
#[derive(Clone, Copy, Debug)]
pub struct Sampling {
    /// `GL_TEXTURE_MIN_FILTER`.
    pub minify: u32,
    /// `GL_TEXTURE_MAG_FILTER`.
    pub magnify: u32,
    /// `GL_TEXTURE_WRAP_S` and `_T`.
    pub wrap: u32,
    /// `GL_TEXTURE_COMPARE_FUNC`, for a sampler that compares depths.
    pub compare: Option<u32>,
}

impl Sampling {
    /// No filtering, wrapping or comparison.
    pub const NEAREST: Sampling = Sampling {
        minify: glow::NEAREST,
        magnify: glow::NEAREST,
        wrap: glow::CLAMP_TO_EDGE,
        compare: None,
    };
}

/// A texture, which lasts as long as its context.
#[derive(Debug)]
pub struct Texture<'c> {
    context: &'c Context,
    target: u32,
    handle: glow::Texture,
}

impl<'c> Texture<'c> {
    /// Leaves the texture bound to the active unit.
    pub fn new(context: &'c Context, texels: Texels<'_>) -> Result<Self, DriverError> {
        let is_buffer = matches!(texels, Texels::Buffer(_));
        let target = if is_buffer { glow::TEXTURE_BUFFER } else { glow::TEXTURE_2D };
        let gl = context.gl();
        // SAFETY: the context is current, the objects are its own, and `upload` is given no more
        // rows than there are texels for.
        let handle = unsafe {
            let upload = |width: u16, count: usize, formats: [u32; 2], data: &[f32]| {
                let height = count.checked_div(width.into()).unwrap_or(0).min(u16::MAX.into());
                let data = PixelUnpackData::Slice(Some(bytemuck::cast_slice(data)));
                let ([stored, given], width, height) = (formats, width.into(), height as i32);
                gl.tex_image_2d(
                    target,
                    0,
                    stored as i32,
                    width,
                    height,
                    0,
                    given,
                    glow::FLOAT,
                    data,
                );
            };
            let handle = gl.create_texture().map_err(DriverError::Create)?;
            gl.bind_texture(target, Some(handle));
            match texels {
                Texels::Colors(width, colors) => {
                    upload(width, colors.len(), [glow::RGBA32F, glow::RGBA], colors.as_flattened());
                    gl.generate_mipmap(target);
                }
                Texels::Depths(width, depths) => {
                    upload(
                        width,
                        depths.len(),
                        [glow::DEPTH_COMPONENT32F, glow::DEPTH_COMPONENT],
                        depths,
                    );
                    gl.tex_parameter_i32(target, glow::TEXTURE_MAX_LEVEL, 0);
                }
                Texels::Buffer(colors) => {
                    let buffer = gl.create_buffer().map_err(DriverError::Create)?;
                    gl.bind_buffer(target, Some(buffer));
                    gl.buffer_data_u8_slice(
                        target,
                        bytemuck::cast_slice(colors),
                        glow::STATIC_DRAW,
                    );
                    gl.tex_buffer(target, glow::RGBA32F, Some(buffer));
                }
            }
            handle
        };
        context.checked(Texture { context, target, handle })
    }

    /// Binds the texture to a texture unit, with a sampler object or with none.
    pub fn bind(&self, unit: u32, sampling: Option<Sampling>) -> Result<(), DriverError> {
        let gl = self.context.gl();
        // SAFETY: the context is current, and the objects are its own.
        unsafe {
            gl.active_texture(glow::TEXTURE0.wrapping_add(unit));
            gl.bind_texture(self.target, Some(self.handle));
            gl.bind_sampler(unit, None);
            if let Some(Sampling { minify, magnify, wrap, compare }) = sampling {
                let sampler = gl.create_sampler().map_err(DriverError::Create)?;
                for (name, value) in [
                    (glow::TEXTURE_MIN_FILTER, minify),
                    (glow::TEXTURE_MAG_FILTER, magnify),
                    (glow::TEXTURE_WRAP_S, wrap),
                    (glow::TEXTURE_WRAP_T, wrap),
                    (
                        glow::TEXTURE_COMPARE_MODE,
                        compare.map_or(glow::NONE, |_| glow::COMPARE_REF_TO_TEXTURE),
                    ),
                    (glow::TEXTURE_COMPARE_FUNC, compare.unwrap_or(glow::LEQUAL)),
                ] {
                    gl.sampler_parameter_i32(sampler, name, value as i32);
                }
                gl.bind_sampler(unit, Some(sampler));
            }
        }
        self.context.checked(())
    }

    /// Binds a texture of colours to an image unit.
    pub fn bind_image(&self, unit: u32) -> Result<(), DriverError> {
        let (gl, handle) = (self.context.gl(), Some(self.handle));
        // SAFETY: the context is current, and the texture is its own.
        unsafe {
            gl.bind_image_texture(unit, handle, 0, false, 0, glow::READ_WRITE, glow::RGBA32F)
        };
        self.context.checked(())
    }
}
