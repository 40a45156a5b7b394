//! Running a compute program over buffers.

use crate::error::DriverError;
use crate::program::DriverProgram;
use glow::HasContext;

/// The kinds of buffer that a shader reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BufferKind {
    /// A uniform buffer.
    Uniform,
    /// A shader storage buffer.
    Storage,
    /// An atomic counter buffer.
    Counter,
}

/// The bytes that one binding point holds when a program starts.
#[derive(Clone, Copy, Debug)]
pub struct Input<'a> {
    /// Which kind of binding point it is.
    pub kind: BufferKind,
    /// The index of the binding point.
    pub binding: u32,
    /// The contents of the buffer.
    pub bytes: &'a [u8],
}

impl<'a> Input<'a> {
    /// A uniform buffer at `binding`.
    pub fn uniform(binding: u32, bytes: &'a [u8]) -> Self {
        Input { kind: BufferKind::Uniform, binding, bytes }
    }

    /// A storage buffer at `binding`.
    pub fn storage(binding: u32, bytes: &'a [u8]) -> Self {
        Input { kind: BufferKind::Storage, binding, bytes }
    }
}

impl DriverProgram<'_> {
    /// Dispatches `groups` work groups, and returns the storage and counter buffers in the order
    /// of `inputs`.
    pub fn run(&self, groups: [u32; 3], inputs: &[Input<'_>]) -> Result<Vec<Vec<u8>>, DriverError> {
        // SAFETY: the context is current.
        self.with_inputs(inputs, |gl| unsafe {
            gl.dispatch_compute(groups[0], groups[1], groups[2])
        })
    }

    /// Does `work` with the program in use and `inputs` bound, and returns the buffers that it can write.
    pub(crate) fn with_inputs(
        &self,
        inputs: &[Input<'_>],
        work: impl FnOnce(&glow::Context),
    ) -> Result<Vec<Vec<u8>>, DriverError> {
        let gl = self.context.gl();
        // SAFETY: the context is current, the objects are its own, and glow passes each slice
        // with its length.
        let outputs = unsafe {
            let buffers: Result<Vec<_>, _> = inputs.iter().map(|_| gl.create_buffer()).collect();
            let buffers = buffers.map_err(DriverError::Create)?;
            for (input, &buffer) in inputs.iter().zip(&buffers) {
                let target = match input.kind {
                    BufferKind::Uniform => glow::UNIFORM_BUFFER,
                    BufferKind::Storage => glow::SHADER_STORAGE_BUFFER,
                    BufferKind::Counter => glow::ATOMIC_COUNTER_BUFFER,
                };
                gl.bind_buffer(target, Some(buffer));
                gl.buffer_data_u8_slice(target, input.bytes, glow::DYNAMIC_READ);
                gl.bind_buffer_base(target, input.binding, Some(buffer));
            }
            gl.use_program(Some(self.handle()));
            work(gl);
            gl.use_program(None);
            gl.memory_barrier(glow::BUFFER_UPDATE_BARRIER_BIT);
            let mut outputs = Vec::new();
            for (input, buffer) in inputs.iter().zip(buffers) {
                if input.kind != BufferKind::Uniform {
                    let mut bytes = vec![0; input.bytes.len()];
                    gl.bind_buffer(glow::COPY_READ_BUFFER, Some(buffer));
                    gl.get_buffer_sub_data(glow::COPY_READ_BUFFER, 0, &mut bytes);
                    outputs.push(bytes);
                }
                gl.delete_buffer(buffer);
            }
            outputs
        };
        self.context.checked(outputs)
    }
}
