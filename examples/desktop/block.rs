//! The bytes of a block, written member by member where the linked program says they go.

use crate::Result;
use glspv::Program;
use glspv::query::ProgramInterface::{BufferVariable, ShaderStorageBlock, Uniform, UniformBlock};

pub struct Block<'a> {
    program: &'a Program,
    /// `GL_UNIFORM_BUFFER` or `GL_SHADER_STORAGE_BUFFER`.
    pub target: u32,
    pub binding: u32,
    pub bytes: Vec<u8>,
}

impl<'a> Block<'a> {
    /// The uniform or storage block called `name`, filled with zeros.
    pub fn new(program: &'a Program, name: &str) -> Result<Self> {
        let (target, block) =
            match (program.find(UniformBlock, name), program.find(ShaderStorageBlock, name)) {
                (Some(at), _) => (glow::UNIFORM_BUFFER, &program.uniform_blocks()[at as usize]),
                (_, Some(at)) => {
                    (glow::SHADER_STORAGE_BUFFER, &program.storage_blocks()[at as usize])
                }
                _ => return Err(format!("the shaders have no block `{name}`").into()),
            };
        Ok(Block {
            program,
            target,
            binding: block.binding,
            bytes: vec![0; block.data_size as usize],
        })
    }

    /// Writes a scalar or a vector, or the columns of a matrix.
    pub fn set(&mut self, name: &str, columns: &[impl bytemuck::Pod]) -> Result<()> {
        self.set_element(name, 0, columns)
    }

    /// The same in one `element` of a storage block's top-level array. GL names only element 0.
    pub fn set_element(
        &mut self,
        name: &str,
        element: usize,
        columns: &[impl bytemuck::Pod],
    ) -> Result<()> {
        let program = self.program;
        let found = match self.target {
            glow::UNIFORM_BUFFER => (program.find(Uniform, name))
                .and_then(|at| Some((program.uniforms()[at as usize].block_member()?, 0))),
            _ => (program.find(BufferVariable, name))
                .map(|at| &program.buffer_variables()[at as usize])
                .map(|variable| (variable.member, variable.top_level_array_stride)),
        };
        let (member, stride) = found.ok_or(format!("the shaders have no member `{name}`"))?;
        let first = member.offset as usize + element * stride as usize;
        let [across, down] = match member.is_row_major {
            true => [4, member.matrix_stride as usize],
            false => [member.matrix_stride as usize, 4],
        };
        for (column, components) in columns.iter().enumerate() {
            for (row, component) in bytemuck::bytes_of(components).chunks(4).enumerate() {
                let at = first + column * across + row * down;
                // `data_size` has room for one element of a runtime array.
                self.bytes.resize(self.bytes.len().max(at + 4), 0);
                self.bytes[at..at + 4].copy_from_slice(component);
            }
        }
        Ok(())
    }
}
