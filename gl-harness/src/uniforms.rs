//! Setting a program's loose uniforms and block bindings.

use crate::compute::BufferKind;
use crate::error::DriverError;
use crate::program::DriverProgram;
use glow::HasContext;
use glspv_linker::ir::{Scalar, Shape};
use glspv_linker::query::Program;
use std::ffi::{CString, c_void};
use std::mem::transmute;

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
                BufferKind::Counter => None,
            }
        };
        bound.is_some()
    }

    /// Sets a scalar, vector or matrix to `first`, `first + 1` and so on, column by column.
    pub fn set_uniform(&self, location: u32, shape: Shape, first: u16) -> Result<(), DriverError> {
        let bits = |number: u16| match shape.scalar.is_float() {
            true => shape.scalar.float_bits(number.into()),
            false => number.into(),
        };
        self.set_uniform_bits(location, shape, (first..).map(bits))
    }

    /// Gives each loose uniform that is a number its value in `bytes`, the default block of `program`.
    /// It passes over those that the driver has found dead, and so has no location for.
    pub fn set_default_block(&self, program: &Program, bytes: &[u8]) -> Result<(), DriverError> {
        for (uniform, slot) in program.uniforms().iter().zip(program.default_block().slots()) {
            let (Some(shape), Some(location)) = (uniform.ty.shape(), uniform.location()) else {
                continue;
            };
            for element in 0..uniform.array_size {
                let (start, rows) =
                    (slot.offset + element * slot.array_stride, u32::from(shape.rows));
                let offset =
                    |at| start + at / rows * slot.matrix_stride + at % rows * shape.scalar.bytes();
                let bits = (0..).map(|at| shape.scalar.read_bits(&bytes[offset(at) as usize..]));
                match self.set_uniform_bits(location + element, shape, bits) {
                    Err(DriverError::Call(glow::INVALID_OPERATION)) => {}
                    result => result?,
                }
            }
        }
        Ok(())
    }

    /// Sets one location to the first of `bits`, column by column.
    fn set_uniform_bits(
        &self,
        location: u32,
        shape: Shape,
        bits: impl Iterator<Item = u64>,
    ) -> Result<(), DriverError> {
        /// Room for a `dmat4`, aligned as its components are.
        #[repr(align(8))]
        struct Values([u8; 128]);
        type SetVector = unsafe extern "system" fn(u32, i32, i32, *const Values);
        type SetMatrix = unsafe extern "system" fn(u32, i32, i32, u8, *const Values);

        let refusal = || DriverError::Create(format!("a uniform of type {shape}"));
        let suffix = match shape.scalar {
            Scalar::I32 => "i",
            Scalar::U32 | Scalar::Bool => "ui",
            Scalar::F32 => "f",
            Scalar::F64 => "d",
            _ => return Err(refusal()),
        };
        let size = match (shape.columns, shape.rows) {
            (1, rows) => rows.to_string(),
            (columns, rows) if columns == rows => format!("Matrix{rows}"),
            (columns, rows) => format!("Matrix{columns}x{rows}"),
        };
        let name =
            CString::new(format!("glProgramUniform{size}{suffix}v")).map_err(|_| refusal())?;
        let mut values = Values([0; 128]);
        let places = values.0[..shape.bytes() as usize].chunks_mut(shape.scalar.bytes() as usize);
        places.zip(bits).for_each(|(place, bits)| shape.scalar.write_bits(bits, place));
        let (function, program) = (self.context.proc_address(&name), self.handle().0.get());
        self.context.gl();
        // SAFETY: the context is current and the program is its own. These are the signatures in
        // gl.xml, null is `None`, and `values` has room for any one uniform.
        unsafe {
            if shape.is_matrix() {
                let set = transmute::<*const c_void, Option<SetMatrix>>(function);
                set.ok_or_else(refusal)?(program, location as i32, 1, 0, &values);
            } else {
                let set = transmute::<*const c_void, Option<SetVector>>(function);
                set.ok_or_else(refusal)?(program, location as i32, 1, &values);
            }
        }
        self.context.checked(())
    }
}
