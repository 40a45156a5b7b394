//! Drawing into a framebuffer, and reading it back.

use crate::compute::Input;
use crate::context::Context;
use crate::error::DriverError;
use crate::program::DriverProgram;
use glow::HasContext;

/// One draw call and the state for it. Vertices have no attributes.
#[derive(Clone, Copy, Debug)]
pub struct Draw<'a> {
    /// `GL_TRIANGLES` or the like.
    pub mode: u32,
    /// The first vertex, or with `indices` the base vertex.
    pub first: i32,
    /// How many vertices there are, unless there are `indices`.
    pub count: u16,
    /// The element buffer of an indexed draw.
    pub indices: Option<&'a [u32]>,
    /// How many instances are drawn.
    pub instances: u16,
    /// The number of the first instance.
    pub base_instance: u32,
    /// The arguments of `glClipControl`.
    pub clip_control: (u32, u32),
    /// `GL_CCW` or `GL_CW`.
    pub front_face: u32,
    /// `GL_POINT_SPRITE_COORD_ORIGIN`.
    pub point_origin: u32,
}

impl Draw<'_> {
    /// One instance of `count` vertices, under GL's initial state.
    pub const fn new(mode: u32, count: u16) -> Self {
        Draw {
            mode,
            first: 0,
            count,
            indices: None,
            instances: 1,
            base_instance: 0,
            clip_control: (glow::LOWER_LEFT, glow::NEGATIVE_ONE_TO_ONE),
            front_face: glow::CCW,
            point_origin: glow::UPPER_LEFT,
        }
    }
}

/// An `RGBA32F` framebuffer with a depth test, which lasts as long as its context.
#[derive(Debug)]
pub struct Canvas<'c> {
    context: &'c Context,
    framebuffer: glow::Framebuffer,
    vertex_array: glow::VertexArray,
    indices: glow::Buffer,
    size: [i32; 2],
}

impl<'c> Canvas<'c> {
    /// Its colours start at 0, and its depths at 1.
    pub fn new(context: &'c Context, size: [u16; 2]) -> Result<Self, DriverError> {
        Self::with_samples(context, size, 1)
    }

    /// With more than one sample for each pixel, it must be resolved before it is read.
    pub(crate) fn with_samples(
        context: &'c Context,
        size: [u16; 2],
        samples: u8,
    ) -> Result<Self, DriverError> {
        let (gl, size) = (context.gl(), size.map(i32::from));
        let samples = if samples > 1 { samples.into() } else { 0 };
        // SAFETY: the context is current, the objects are its own, and no pointer is passed.
        let make = || unsafe {
            let framebuffer = gl.create_framebuffer()?;
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(framebuffer));
            for (attachment, format) in [
                (glow::COLOR_ATTACHMENT0, glow::RGBA32F),
                (glow::DEPTH_ATTACHMENT, glow::DEPTH_COMPONENT32F),
            ] {
                let storage = Some(gl.create_renderbuffer()?);
                gl.bind_renderbuffer(glow::RENDERBUFFER, storage);
                gl.renderbuffer_storage_multisample(
                    glow::RENDERBUFFER,
                    samples,
                    format,
                    size[0],
                    size[1],
                );
                gl.framebuffer_renderbuffer(
                    glow::FRAMEBUFFER,
                    attachment,
                    glow::RENDERBUFFER,
                    storage,
                );
            }
            gl.clear(glow::COLOR_BUFFER_BIT | glow::DEPTH_BUFFER_BIT);
            let (vertex_array, indices) = (gl.create_vertex_array()?, gl.create_buffer()?);
            Ok(Canvas { context, framebuffer, vertex_array, indices, size })
        };
        context.checked(make().map_err(DriverError::Create)?)
    }

    /// Draws with a program of the same context, and returns the storage buffers in the order of `inputs`.
    pub fn draw(
        &self,
        program: &DriverProgram<'_>,
        draw: Draw<'_>,
        inputs: &[Input<'_>],
    ) -> Result<Vec<Vec<u8>>, DriverError> {
        self.draw_within(program, draw, inputs, None, |_| {})
    }

    /// Draws within transform feedback, if the `captured` kind of primitive is given. `prepare` can
    /// change the state just before.
    pub(crate) fn draw_within(
        &self,
        program: &DriverProgram<'_>,
        draw: Draw<'_>,
        inputs: &[Input<'_>],
        captured: Option<u32>,
        prepare: impl Fn(&glow::Context),
    ) -> Result<Vec<Vec<u8>>, DriverError> {
        assert!(std::ptr::eq(self.context, program.context), "the program is of another context");
        let Draw { mode, first, base_instance: base, .. } = draw;
        let (functions, instances) = (self.context.functions(), draw.instances.into());
        // SAFETY: the context is current, the objects are its own, only `prepare` enables
        // attributes, and the element buffer holds as many indices as are drawn.
        let issue = |gl: &glow::Context| unsafe {
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.framebuffer));
            gl.bind_vertex_array(Some(self.vertex_array));
            gl.viewport(0, 0, self.size[0], self.size[1]);
            gl.enable(glow::DEPTH_TEST);
            gl.enable(glow::PROGRAM_POINT_SIZE);
            gl.front_face(draw.front_face);
            (functions.clip_control)(draw.clip_control.0, draw.clip_control.1);
            (functions.point_parameter)(glow::POINT_SPRITE_COORD_ORIGIN, draw.point_origin as i32);
            prepare(gl);
            let Some(indices) = draw.indices else {
                return gl.draw_arrays_instanced_base_instance(
                    mode,
                    first,
                    draw.count.into(),
                    instances,
                    base,
                );
            };
            let (target, count) = (glow::ELEMENT_ARRAY_BUFFER, indices.len() as i32);
            gl.bind_buffer(target, Some(self.indices));
            gl.buffer_data_u8_slice(target, bytemuck::cast_slice(indices), glow::STREAM_DRAW);
            gl.draw_elements_instanced_base_vertex_base_instance(
                mode,
                count,
                glow::UNSIGNED_INT,
                0,
                instances,
                first,
                base,
            );
        };
        // SAFETY: the context is current, and the program is in use until the feedback ends.
        program.with_inputs(inputs, |gl| unsafe {
            captured.inspect(|&primitive| gl.begin_transform_feedback(primitive));
            issue(gl);
            captured.inspect(|_| gl.end_transform_feedback());
        })
    }

    /// A canvas with the average of each pixel's samples.
    #[cfg(feature = "vulkan")]
    pub(crate) fn resolved(&self) -> Result<Self, DriverError> {
        let resolved = Self::new(self.context, self.size.map(|extent| extent as u16))?;
        let (gl, [x, y]) = (self.context.gl(), self.size);
        // SAFETY: the context is current, and the new canvas is its draw framebuffer.
        unsafe {
            gl.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(self.framebuffer));
            gl.blit_framebuffer(0, 0, x, y, 0, 0, x, y, glow::COLOR_BUFFER_BIT, glow::NEAREST);
        }
        self.context.checked(resolved)
    }

    /// Row 0, which GL shows at the bottom, comes first.
    pub fn colors(&self) -> Result<Vec<[f32; 4]>, DriverError> {
        self.read(glow::RGBA)
    }

    /// The depth buffer, in the order of [`Self::colors`].
    pub fn depths(&self) -> Result<Vec<f32>, DriverError> {
        self.read(glow::DEPTH_COMPONENT)
    }

    fn read<Pixel: bytemuck::Pod>(&self, format: u32) -> Result<Vec<Pixel>, DriverError> {
        let (gl, [width, height]) = (self.context.gl(), self.size);
        let mut pixels = vec![Pixel::zeroed(); width as usize * height as usize];
        let data = glow::PixelPackData::Slice(Some(bytemuck::cast_slice_mut(&mut pixels)));
        // SAFETY: the context is current, and both callers' `Pixel` has the floats of their `format`.
        unsafe {
            gl.bind_framebuffer(glow::FRAMEBUFFER, Some(self.framebuffer));
            gl.read_pixels(0, 0, width, height, format, glow::FLOAT, data);
        }
        self.context.checked(pixels)
    }
}
