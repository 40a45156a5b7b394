//! Setting a program's loose uniforms and block bindings.

use crate::compute::BufferKind;
use crate::error::DriverError;
use crate::program::DriverProgram;
use glow::HasContext;
use glspv_linker::ir::{Scalar, Shape};

impl DriverProgram<'_> {
    /// `glGetUniformLocation`. A driver need not answer it from SPIR-V.
    pub fn uniform_location(&self, name: &str) -> Option<u32> {
        // SAFETY: the context is current, and the program is its own.
        unsafe { self.context.gl().get_uniform_location(self.handle(), name) }.map(|it| it.0)
    }

    /// Gives the block called `name` a binding. False if the driver lists no such block.
    pub fn bind_block(&self, kind: BufferKind, name: &str, binding: u32) -> bool {
        let (gl, program) = (self.context.gl(), self.handle());
        // SAFETY: the context is current, and the program is its own.
        let bound = unsafe {
            match kind {
                BufferKind::Uniform => (gl.get_uniform_block_index(program, name))
                    .map(|index| gl.uniform_block_binding(program, index, binding)),
                BufferKind::Storage => (gl.get_shader_storage_block_index(program, name))
                    .map(|index| gl.shader_storage_block_binding(program, index, binding)),
            }
        };
        bound.is_some()
    }

    /// Sets a 32-bit scalar, vector or square matrix to `first`, `first + 1` and so on, column by column.
    pub fn set_uniform(&self, location: u32, shape: Shape, first: u16) -> Result<(), DriverError> {
        let (gl, program) = (self.context.gl(), self.handle());
        let at = Some(&glow::NativeUniformLocation(location));
        let values = (first..).take(usize::from(shape.columns * shape.rows));
        let f: Vec<_> = values.clone().map(f32::from).collect();
        let i: Vec<_> = values.clone().map(i32::from).collect();
        let u: Vec<_> = values.map(u32::from).collect();
        // SAFETY: the context is current, the program is its own, and glow passes each slice with
        // its length.
        unsafe {
            match (shape.scalar, shape.columns, shape.rows) {
                (Scalar::I32, 1, 1) => gl.program_uniform_1_i32_slice(program, at, &i),
                (Scalar::I32, 1, 2) => gl.program_uniform_2_i32_slice(program, at, &i),
                (Scalar::I32, 1, 3) => gl.program_uniform_3_i32_slice(program, at, &i),
                (Scalar::I32, 1, 4) => gl.program_uniform_4_i32_slice(program, at, &i),
                (Scalar::U32, 1, 1) => gl.program_uniform_1_u32_slice(program, at, &u),
                (Scalar::U32, 1, 2) => gl.program_uniform_2_u32_slice(program, at, &u),
                (Scalar::U32, 1, 3) => gl.program_uniform_3_u32_slice(program, at, &u),
                (Scalar::U32, 1, 4) => gl.program_uniform_4_u32_slice(program, at, &u),
                (Scalar::F32, 1, 1) => gl.program_uniform_1_f32_slice(program, at, &f),
                (Scalar::F32, 1, 2) => gl.program_uniform_2_f32_slice(program, at, &f),
                (Scalar::F32, 1, 3) => gl.program_uniform_3_f32_slice(program, at, &f),
                (Scalar::F32, 1, 4) => gl.program_uniform_4_f32_slice(program, at, &f),
                (Scalar::F32, 2, 2) => {
                    gl.program_uniform_matrix_2_f32_slice(program, at, false, &f)
                }
                (Scalar::F32, 3, 3) => {
                    gl.program_uniform_matrix_3_f32_slice(program, at, false, &f)
                }
                (Scalar::F32, 4, 4) => {
                    gl.program_uniform_matrix_4_f32_slice(program, at, false, &f)
                }
                _ => return Err(DriverError::Create(format!("a uniform of type {shape}"))),
            }
        }
        self.context.checked(())
    }
}
