//! Running a scene on GL, to hold Vulkan's outcome against.

use super::{Frame, Outcome, Picture, Scene, TexelFormat, VertexData};
use crate::{Canvas, DriverError, DriverProgram};
use glow::{HasContext, PixelPackData, PixelUnpackData};
use glspv_linker::ir::Scalar;
use glspv_linker::query::Program;
use std::ffi::c_void;

impl TexelFormat {
    /// The internal format, and the format and type of its bytes.
    fn in_gl(self) -> [u32; 3] {
        match self {
            TexelFormat::Colors => [glow::RGBA32F, glow::RGBA, glow::FLOAT],
            TexelFormat::Words => [glow::R32UI, glow::RED_INTEGER, glow::UNSIGNED_INT],
            TexelFormat::Depths => [glow::DEPTH_COMPONENT32F, glow::DEPTH_COMPONENT, glow::FLOAT],
        }
    }
}

/// A texture, and the buffer behind it if it has one.
type Uploaded = (glow::Texture, Option<glow::Buffer>);

impl Scene<'_> {
    /// Draws `frame`, or without one dispatches one work group. `program` is glspv's link of the same
    /// shaders. What this makes and sets stays in the driver's context, so give each scene its own.
    pub fn run_on_gl(
        &self,
        driver: &DriverProgram<'_>,
        program: &Program,
        frame: Option<&Frame<'_>>,
    ) -> Result<Outcome, DriverError> {
        let context = driver.context;
        driver.set_default_block(program, self.default_block)?;
        let gl = context.gl();
        // SAFETY: the context is current.
        let images =
            unsafe { self.bind_units(gl, driver.handle()) }.map_err(DriverError::Create)?;
        let mut outcome = match frame {
            Some(frame) => self.draw(driver, program, frame)?,
            None => Outcome { buffers: driver.run([1; 3], &self.buffers)?, ..Outcome::default() },
        };
        let images = self.images.iter().zip(images);
        // SAFETY: the context is current, and each texture was made from its picture.
        outcome.images =
            images.map(|(&(_, picture), it)| unsafe { download(gl, picture, it) }).collect();
        context.checked(outcome)
    }

    /// Gives the images. The context must be current.
    unsafe fn bind_units(
        &self,
        gl: &glow::Context,
        program: glow::Program,
    ) -> Result<Vec<Uploaded>, String> {
        // SAFETY: the objects are the context's own.
        unsafe {
            let mut images = Vec::new();
            for &(unit, picture) in &self.images {
                let (uploaded, [format, ..]) = (upload(gl, picture)?, picture.format.in_gl());
                gl.bind_image_texture(unit, Some(uploaded.0), 0, true, 0, glow::READ_WRITE, format);
                images.push(uploaded);
            }
            for &(unit, picture) in &self.textures {
                gl.active_texture(glow::TEXTURE0 + unit);
                upload(gl, picture)?;
            }
            if gl.get_error() != glow::NO_ERROR {
                return Err("one of the scene's textures".into());
            }
            for &(location, unit) in &self.units {
                let location = glow::NativeUniformLocation(location);
                gl.program_uniform_1_i32(program, Some(&location), unit as i32);
            }
            // The driver has no location for an element that it has found dead.
            gl.get_error();
            Ok(images)
        }
    }

    fn draw(
        &self,
        driver: &DriverProgram<'_>,
        program: &Program,
        frame: &Frame<'_>,
    ) -> Result<Outcome, DriverError> {
        const CAPTURE: u32 = glow::TRANSFORM_FEEDBACK_BUFFER;
        let (context, zeros) = (driver.context, vec![0; self.capture_size]);
        let canvas = Canvas::with_samples(context, frame.size, frame.samples)?;
        let set_levels = context.proc_address(c"glPatchParameterfv");
        let gl = context.gl();
        // SAFETY: the context is current, the objects are its own, and glow passes each slice with its
        // length. The functions have their signatures in gl.xml, and read four levels or two.
        unsafe {
            let new_buffer = || gl.create_buffer().map_err(DriverError::Create);
            let (mut captured, mut attributes) = (Vec::new(), Vec::new());
            for wanted in program.capture_buffers().iter().filter(|_| frame.captured.is_some()) {
                let buffer = new_buffer()?;
                gl.bind_buffer_base(CAPTURE, wanted.binding, Some(buffer));
                gl.buffer_data_u8_slice(CAPTURE, &zeros, glow::DYNAMIC_READ);
                captured.push(buffer);
            }
            for data in &self.attributes {
                attributes.push((data, new_buffer()?));
            }
            type SetLevels = Option<unsafe extern "system" fn(u32, *const f32)>;
            let set_levels = std::mem::transmute::<*const c_void, SetLevels>(set_levels);
            let set_levels = set_levels.ok_or(DriverError::Create("default levels".into()))?;
            set_levels(glow::PATCH_DEFAULT_OUTER_LEVEL, frame.levels.as_ptr());
            set_levels(glow::PATCH_DEFAULT_INNER_LEVEL, frame.levels[4..].as_ptr());
            type SetSize = Option<unsafe extern "system" fn(f32)>;
            let set_size =
                std::mem::transmute::<*const c_void, SetSize>(context.proc_address(c"glPointSize"));
            set_size.ok_or(DriverError::Create("a point size".into()))?(
                frame.point_size.unwrap_or(1.0),
            );
            let prepare = |gl: &glow::Context| {
                attributes.iter().for_each(|&(data, buffer)| enable_attribute(gl, data, buffer));
                set_state(driver, frame);
            };
            let buffers =
                canvas.draw_within(driver, frame.draw, &self.buffers, frame.captured, prepare)?;
            let captured =
                captured.into_iter().map(|buffer| read(gl, buffer, zeros.len())).collect();
            let (colors, depths) = match frame.samples {
                1 => (canvas.colors()?, canvas.depths()?),
                _ => (canvas.resolved()?.colors()?, Vec::new()),
            };
            Ok(Outcome { colors, depths, buffers, images: Vec::new(), captured })
        }
    }
}

fn set_state(driver: &DriverProgram<'_>, frame: &Frame<'_>) {
    let (gl, [x, y, width, height]) = (driver.context.gl(), frame.viewport.map(i32::from));
    // SAFETY: the context is current, and no pointer is passed.
    unsafe {
        gl.viewport(x, y, width, height);
        gl.patch_parameter_i32(glow::PATCH_VERTICES, frame.patch_vertices as i32);
        let enabled = (0..8).filter(|at| frame.clip_distances >> at & 1 != 0);
        enabled.for_each(|at| gl.enable(glow::CLIP_DISTANCE0 + at));
        if frame.culls {
            gl.enable(glow::CULL_FACE);
        }
        if frame.point_size.is_some() {
            gl.disable(glow::PROGRAM_POINT_SIZE);
        }
    }
}

/// The context must be current, and `buffer` its own.
unsafe fn enable_attribute(gl: &glow::Context, data: &VertexData, buffer: glow::Buffer) {
    let (index, size) = (data.gl_location, data.shape.rows.into());
    // SAFETY: each attribute starts at byte 0 of its buffer.
    unsafe {
        gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffer));
        gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, &data.bytes, glow::STATIC_DRAW);
        gl.enable_vertex_attrib_array(index);
        match data.shape.scalar {
            Scalar::I32 => gl.vertex_attrib_pointer_i32(index, size, glow::INT, 0, 0),
            Scalar::U32 => gl.vertex_attrib_pointer_i32(index, size, glow::UNSIGNED_INT, 0, 0),
            Scalar::F64 => gl.vertex_attrib_pointer_f64(index, size, glow::DOUBLE, 0, 0),
            _ => gl.vertex_attrib_pointer_f32(index, size, glow::FLOAT, false, 0, 0),
        }
    }
}

/// Leaves the texture bound to the active unit. The context must be current.
unsafe fn upload(gl: &glow::Context, picture: &Picture) -> Result<Uploaded, String> {
    let (target, [stored, given, ty]) = (picture.target, picture.format.in_gl());
    let [width, height, depth] = picture.size.map(|extent| extent as i32);
    let texel_bytes = if picture.format == TexelFormat::Colors { 16 } else { 4 };
    if picture.bytes.len() != picture.size.iter().product::<u32>() as usize * texel_bytes {
        return Err("a texture whose texels do not fill it".into());
    }
    // SAFETY: the objects are the context's own, and the bytes fill the texture.
    unsafe {
        let texture = gl.create_texture()?;
        gl.bind_texture(target, Some(texture));
        let data = PixelUnpackData::Slice(Some(&picture.bytes));
        match target {
            glow::TEXTURE_BUFFER => {
                let buffer = gl.create_buffer()?;
                gl.bind_buffer(target, Some(buffer));
                gl.buffer_data_u8_slice(target, &picture.bytes, glow::DYNAMIC_READ);
                gl.tex_buffer(target, stored, Some(buffer));
                return Ok((texture, Some(buffer)));
            }
            glow::TEXTURE_3D | glow::TEXTURE_2D_ARRAY => {
                gl.tex_image_3d(target, 0, stored as i32, width, height, depth, 0, given, ty, data)
            }
            _ => gl.tex_image_2d(target, 0, stored as i32, width, height, 0, given, ty, data),
        }
        let filter = if picture.is_filtered { glow::LINEAR } else { glow::NEAREST };
        let compares = picture.format == TexelFormat::Depths;
        for (name, value) in [
            (glow::TEXTURE_MIN_FILTER, filter),
            (glow::TEXTURE_MAG_FILTER, filter),
            (glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE),
            (glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE),
            (glow::TEXTURE_WRAP_R, glow::CLAMP_TO_EDGE),
            (
                glow::TEXTURE_COMPARE_MODE,
                if compares { glow::COMPARE_REF_TO_TEXTURE } else { glow::NONE },
            ),
        ] {
            gl.tex_parameter_i32(target, name, value as i32);
        }
        Ok((texture, None))
    }
}

/// The context must be current, and the texture uploaded from `picture`.
unsafe fn download(gl: &glow::Context, picture: &Picture, (texture, buffer): Uploaded) -> Vec<u8> {
    let (mut bytes, [_, given, ty]) = (vec![0; picture.bytes.len()], picture.format.in_gl());
    // SAFETY: the objects are the context's own, and the texture has as many bytes as its picture.
    unsafe {
        gl.memory_barrier(glow::ALL_BARRIER_BITS);
        if let Some(buffer) = buffer {
            return read(gl, buffer, bytes.len());
        }
        gl.bind_texture(picture.target, Some(texture));
        gl.get_tex_image(picture.target, 0, given, ty, PixelPackData::Slice(Some(&mut bytes)));
    }
    bytes
}

/// The context must be current, and `buffer` its own.
unsafe fn read(gl: &glow::Context, buffer: glow::Buffer, size: usize) -> Vec<u8> {
    let mut bytes = vec![0; size];
    // SAFETY: glow passes the slice with its length.
    unsafe {
        gl.bind_buffer(glow::COPY_READ_BUFFER, Some(buffer));
        gl.get_buffer_sub_data(glow::COPY_READ_BUFFER, 0, &mut bytes);
    }
    bytes
}
