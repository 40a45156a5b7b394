//! Compute shaders that copy every number of random blocks to a buffer of floats.

use crate::block_module::{declare, scalar_type};
use crate::property::Choices;
use crate::types::{Block, Type};
use glspv::ir::{Scalar, Shape};
use rspirv::binary::Assemble;
use rspirv::spirv::{self, Decoration, StorageClass};

/// The binding of the storage buffer that gets the numbers.
pub const OUTPUT: u32 = 12;
/// The elements of each runtime array.
pub const RUNTIME_LENGTH: u32 = 3;

/// A scalar, vector or matrix of a block.
pub struct Leaf {
    /// As GLSL writes it, such as `m1[2].m0`.
    pub path: String,
    pub shape: Shape,
}

impl Leaf {
    /// The index of each member and element on the way to it.
    pub fn indices(&self) -> Vec<u32> {
        self.path.split(['m', '.', '[', ']']).filter_map(|part| part.parse().ok()).collect()
    }

    /// For each component, column by column: its column if it is a matrix, and its row if it has any.
    pub fn components(&self) -> Vec<Vec<u32>> {
        let Shape { rows, columns, .. } = self.shape;
        let (rows, columns) = (u32::from(rows), u32::from(columns));
        let skipped = usize::from(columns == 1) + usize::from(rows == 1);
        (0..columns * rows).map(|at| [at / rows, at % rows][skipped..].to_vec()).collect()
    }
}

pub fn random_blocks(choices: &mut Choices) -> Vec<Block> {
    let count = choices.range(1..=2);
    (0..count)
        .map(|index| Block { lengths: Vec::new(), ..Block::random(choices, index, 4) })
        .collect()
}

pub fn leaves(block: &Block) -> Vec<Leaf> {
    let mut members = block.members.clone();
    if let Some(Type::Array(_, length @ 0)) = members.last_mut() {
        *length = RUNTIME_LENGTH;
    }
    let values = Type::Struct(members).values("").into_iter();
    values.map(|(path, shape)| Leaf { path: path[1..].to_owned(), shape }).collect()
}

/// The reader as GLSL, with std140 and std430.
pub fn glsl(choices: &mut Choices, blocks: &[Block]) -> String {
    let mut text = "#version 450\n".to_owned();
    text.extend(blocks.iter().map(|block| block.glsl(choices).0));
    text += &format!("layout(std430, binding = {OUTPUT}) buffer Output {{ float numbers[]; }};\n");
    text += "void main() {\n";
    let mut at = 0..;
    for block in blocks {
        for leaf in leaves(block) {
            for (component, at) in leaf.components().into_iter().zip(&mut at) {
                let indices: String = component.iter().map(|index| format!("[{index}]")).collect();
                text +=
                    &format!("numbers[{at}] = float(b{}.{}{indices});\n", block.binding, leaf.path);
            }
        }
    }
    text + "}\n"
}

/// The reader as a module without names, and with odd strides, gaps and members out of order.
pub fn odd_module(choices: &mut Choices, blocks: &[Block]) -> Vec<u8> {
    let (mut b, variables) = declare(choices, blocks);
    let (void, float, uint) = (b.type_void(), b.type_float(32, None), b.type_int(32, 0));
    let (array, block) = (b.id(), b.id());
    b.type_runtime_array_id(Some(array), float);
    b.type_struct_id(Some(block), [array]);
    let pointer = b.type_pointer(None, StorageClass::Uniform, block);
    let output = b.variable(pointer, None, StorageClass::Uniform, None);
    b.decorate(array, Decoration::ArrayStride, [4u32.into()]);
    b.member_decorate(block, 0, Decoration::Offset, [0u32.into()]);
    b.decorate(block, Decoration::BufferBlock, []);
    b.decorate(output, Decoration::Binding, [OUTPUT.into()]);

    let signature = b.type_function(void, []);
    let main = b.begin_function(void, None, spirv::FunctionControl::NONE, signature).unwrap();
    b.entry_point(spirv::ExecutionModel::GLCompute, main, "main", []);
    b.execution_mode(main, spirv::ExecutionMode::LocalSize, [1, 1, 1]);
    b.begin_block(None).unwrap();
    let (mut at, mut constants) = (0.., Vec::new());
    let mut chain = |b: &mut rspirv::dr::Builder, ty, variable, indices: &[u32]| {
        let most = *indices.iter().max().unwrap();
        (constants.len() as u32..=most)
            .for_each(|index| constants.push(b.constant_bit32(uint, index)));
        let pointer = b.type_pointer(None, StorageClass::Uniform, ty);
        let indices = indices.iter().map(|&index| constants[index as usize]);
        b.access_chain(pointer, None, variable, indices).unwrap()
    };
    for (block, variable) in blocks.iter().zip(variables) {
        for leaf in leaves(block) {
            for (component, at) in leaf.components().into_iter().zip(&mut at) {
                let ty = scalar_type(&mut b, leaf.shape.scalar);
                let from = chain(&mut b, ty, variable, &[leaf.indices(), component].concat());
                let value = b.load(ty, None, from, None, []).unwrap();
                let value = match leaf.shape.scalar {
                    Scalar::F64 => b.f_convert(float, None, value).unwrap(),
                    Scalar::I32 => b.convert_s_to_f(float, None, value).unwrap(),
                    Scalar::U32 => b.convert_u_to_f(float, None, value).unwrap(),
                    _ => value,
                };
                let to = chain(&mut b, float, output, &[0, at]);
                b.store(to, value, None, []).unwrap();
            }
        }
    }
    b.ret().unwrap();
    b.end_function().unwrap();
    b.module().assemble().into_iter().flat_map(u32::to_le_bytes).collect()
}
