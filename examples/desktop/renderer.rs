//! Reflects the shaders with glspv, links them with the driver, and draws frames.

use crate::{Result, scene};
use glow::HasContext;
use glspv::Stage;
use glspv::host::Reflection;
use std::ffi::{CStr, c_char, c_void};
use std::mem::transmute;
use std::ptr::null;

const MODULES: [(Stage, &[u8]); 2] = [
    (Stage::Vertex, include_bytes!("scene.vert.spv")),
    (Stage::Fragment, include_bytes!("scene.frag.spv")),
];

const SHADER_BINARY_FORMAT_SPIR_V: u32 = 0x9551;

// glow lacks these two.
type ShaderBinary = unsafe extern "system" fn(i32, *const u32, u32, *const u8, i32);
type SpecializeShader = unsafe extern "system" fn(u32, *const c_char, u32, *const u32, *const u32);

pub struct Renderer {
    gl: glow::Context,
    /// The driver is never asked for an offset, a stride, a size or a binding.
    reflection: Reflection,
    buffers: [glow::Buffer; 2],
}

impl Renderer {
    /// # Safety
    /// `load` must give the functions of a GL context that stays current while the renderer is used.
    pub unsafe fn new(load: impl Fn(&CStr) -> *const c_void) -> Result<Renderer> {
        let reflection = Reflection::of_modules(MODULES.map(|(_, bytes)| bytes))?;

        // SAFETY: the context is current, and with the extension it has both functions.
        unsafe {
            let gl = glow::Context::from_loader_function_cstr(&load);
            if !gl.supported_extensions().contains("GL_ARB_gl_spirv") {
                return Err("the GL driver lacks GL_ARB_gl_spirv".into());
            }
            let binary = transmute::<*const c_void, ShaderBinary>(load(c"glShaderBinary"));
            let specialize =
                transmute::<*const c_void, SpecializeShader>(load(c"glSpecializeShaderARB"));
            let handle = gl.create_program()?;
            for (stage, bytes) in MODULES {
                let shader = gl.create_shader(stage.gl_enum())?;
                let name = shader.0.get();
                binary(1, &name, SHADER_BINARY_FORMAT_SPIR_V, bytes.as_ptr(), bytes.len() as i32);
                specialize(name, c"main".as_ptr(), 0, null(), null());
                gl.attach_shader(handle, shader);
            }
            gl.link_program(handle);
            if !gl.get_program_link_status(handle) {
                return Err(gl.get_program_info_log(handle).into());
            }
            gl.use_program(Some(handle));
            gl.bind_vertex_array(Some(gl.create_vertex_array()?));
            let buffers = [gl.create_buffer()?, gl.create_buffer()?];
            Ok(Renderer { gl, reflection, buffers })
        }
    }

    /// Draws the scene as it is after `seconds` into the bound framebuffer.
    pub fn draw(&self, size: [u32; 2], seconds: f32) -> Result<()> {
        let (gl, blocks) = (&self.gl, scene::blocks(&self.reflection, size, seconds)?);
        // SAFETY: the context is current, and the buffers are its own.
        unsafe {
            for (block, buffer) in blocks.iter().zip(self.buffers) {
                gl.bind_buffer_base(block.target, block.binding, Some(buffer));
                gl.buffer_data_u8_slice(block.target, &block.bytes, glow::STREAM_DRAW);
            }
            gl.viewport(0, 0, size[0] as i32, size[1] as i32);
            gl.draw_arrays(glow::TRIANGLES, 0, 3);
        }
        Ok(())
    }
}
