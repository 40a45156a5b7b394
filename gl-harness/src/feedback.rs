//! Drawing with transform feedback.

use crate::canvas::{Canvas, Draw};
use crate::compute::Input;
use crate::error::DriverError;
use crate::program::DriverProgram;
use glow::HasContext;

impl Canvas<'_> {
    /// Draws, and returns what transform feedback has put into buffer 0, which starts as `size` zeros.
    /// `primitive` is the kind that the last stage before the rasterizer gives, such as `GL_TRIANGLES`.
    pub fn capture(
        &self,
        program: &DriverProgram<'_>,
        draw: Draw<'_>,
        inputs: &[Input<'_>],
        primitive: u32,
        size: usize,
    ) -> Result<Vec<u8>, DriverError> {
        const TARGET: u32 = glow::TRANSFORM_FEEDBACK_BUFFER;
        let (gl, mut bytes) = (program.context.gl(), vec![0; size]);
        // SAFETY: the context is current, the buffer is its own, and glow passes each slice with
        // its length.
        unsafe {
            let buffer = gl.create_buffer().map_err(DriverError::Create)?;
            gl.bind_buffer_base(TARGET, 0, Some(buffer));
            gl.buffer_data_u8_slice(TARGET, &bytes, glow::DYNAMIC_READ);
            let drawn = self.draw_within(program, draw, inputs, Some(primitive), |_| {});
            gl.get_buffer_sub_data(TARGET, 0, &mut bytes);
            gl.delete_buffer(buffer);
            drawn.and_then(|_| program.context.checked(bytes))
        }
    }
}
