//! Writes blocks as SPIR-V, with layouts that GLSL cannot express: odd strides, gaps and any order.

use crate::property::Choices;
use crate::types::{Block, Type};
use glspv::ir::{Scalar, Shape};
use rspirv::binary::Assemble;
use rspirv::dr::Builder;
use rspirv::spirv::{self, Decoration, StorageClass, Word};
use std::collections::HashMap;

/// A type with its layout, by the alignment rules of OpenGL 4.6, 7.6.2.2.
#[derive(Clone, Copy)]
struct Placed {
    id: Word,
    size: u32,
    alignment: u32,
    /// The stride of the matrix that it is, or is an array of.
    matrix_stride: Option<u32>,
}

struct Writer<'a, 'c> {
    choices: &'a mut Choices<'c>,
    builder: Builder,
    /// The least alignment of an aggregate or matrix: 16 in a uniform block.
    floor: u32,
    /// Array types are shared where they can be, also between matrices of different order.
    arrays: HashMap<(Word, u32, u32), Word>,
}

/// A module so far with only `blocks`, and their variables.
pub fn declare(choices: &mut Choices, blocks: &[Block]) -> (Builder, Vec<Word>) {
    let mut writer = Writer { choices, builder: Builder::new(), floor: 1, arrays: HashMap::new() };
    let variables = blocks.iter().map(|block| writer.block(block)).collect();
    let b = &mut writer.builder;
    b.set_version(1, 0);
    b.capability(spirv::Capability::Shader);
    b.capability(spirv::Capability::Float64);
    b.memory_model(spirv::AddressingModel::Logical, spirv::MemoryModel::GLSL450);
    (writer.builder, variables)
}

/// A fragment shader that reads a scalar of each of `blocks`.
pub fn write(choices: &mut Choices, blocks: &[Block]) -> Vec<u8> {
    let (mut builder, variables) = declare(choices, blocks);
    let b = &mut builder;
    let (void, float, uint) = (b.type_void(), b.type_float(32, None), b.type_int(32, 0));
    let (pointer, signature) =
        (b.type_pointer(None, StorageClass::Output, float), b.type_function(void, []));
    let (output, zero) =
        (b.variable(pointer, None, StorageClass::Output, None), b.constant_bit32(uint, 0));
    b.decorate(output, Decoration::Location, [0u32.into()]);
    let main = b.begin_function(void, None, spirv::FunctionControl::NONE, signature).unwrap();
    b.entry_point(spirv::ExecutionModel::Fragment, main, "main", [output]);
    b.execution_mode(main, spirv::ExecutionMode::OriginLowerLeft, []);
    b.begin_block(None).unwrap();
    let mut sum = b.constant_bit32(float, 0);
    for (block, variable) in blocks.iter().zip(variables) {
        let (path, shape) = block.members[0].values("").swap_remove(0);
        let inside = path.matches(['.', '[']).count()
            + usize::from(shape.rows > 1)
            + usize::from(shape.columns > 1);
        let scalar = scalar_type(b, shape.scalar);
        let pointer = b.type_pointer(None, StorageClass::Uniform, scalar);
        let chain = vec![zero; block.lengths.len() + 1 + inside];
        let pointer = b.access_chain(pointer, None, variable, chain).unwrap();
        let value = b.load(scalar, None, pointer, None, []).unwrap();
        let value = match shape.scalar {
            Scalar::F32 => value,
            Scalar::F64 => b.f_convert(float, None, value).unwrap(),
            _ => b.bitcast(float, None, value).unwrap(),
        };
        sum = b.f_add(float, None, sum, value).unwrap();
    }
    b.store(output, sum, None, []).unwrap();
    b.ret().unwrap();
    b.end_function().unwrap();
    builder.module().assemble().into_iter().flat_map(u32::to_le_bytes).collect()
}

pub fn scalar_type(builder: &mut Builder, scalar: Scalar) -> Word {
    match scalar.is_float() {
        true => builder.type_float(scalar.bits(), None),
        false => builder.type_int(scalar.bits(), scalar.is_signed().into()),
    }
}

impl Writer<'_, '_> {
    fn block(&mut self, block: &Block) -> Word {
        self.floor = if block.is_storage { 1 } else { 16 };
        let mut ty = self.structure(&block.members).id;
        let kind = if block.is_storage { Decoration::BufferBlock } else { Decoration::Block };
        self.builder.decorate(ty, kind, []);
        for &length in &block.lengths {
            ty = self.array_type(ty, length);
        }
        let pointer = self.builder.type_pointer(None, StorageClass::Uniform, ty);
        let variable = self.builder.variable(pointer, None, StorageClass::Uniform, None);
        self.builder.decorate(variable, Decoration::Binding, [block.binding.into()]);
        variable
    }

    /// A multiple of `alignment` from `least` on; often not the first.
    fn padded(&mut self, least: u32, alignment: u32) -> u32 {
        let padding = if self.choices.one_in(3) { self.choices.range(1..=3) } else { 0 };
        least.next_multiple_of(alignment) + padding * alignment
    }

    fn array_type(&mut self, element: Word, length: u32) -> Word {
        let (uint, id) = (self.builder.type_int(32, 0), self.builder.id());
        if length == 0 {
            return self.builder.type_runtime_array_id(Some(id), element);
        }
        let length = self.builder.constant_bit32(uint, length);
        self.builder.type_array_id(Some(id), element, length)
    }

    fn place(&mut self, ty: &Type, row_major: bool) -> Placed {
        match ty {
            Type::Basic(shape) => self.basic(*shape, row_major),
            Type::Struct(members) => self.structure(members),
            Type::Array(element, length) => {
                let element = self.place(element, row_major);
                let alignment = element.alignment.max(self.floor);
                let stride = self.padded(element.size, alignment);
                let key = (element.id, *length, stride);
                if !self.arrays.contains_key(&key) {
                    let id = self.array_type(element.id, *length);
                    self.builder.decorate(id, Decoration::ArrayStride, [stride.into()]);
                    self.arrays.insert(key, id);
                }
                Placed { id: self.arrays[&key], size: stride * length, alignment, ..element }
            }
        }
    }

    fn basic(&mut self, shape: Shape, row_major: bool) -> Placed {
        let (rows, columns, bytes) =
            (u32::from(shape.rows), u32::from(shape.columns), shape.scalar.bytes());
        let mut id = scalar_type(&mut self.builder, shape.scalar);
        if rows > 1 {
            id = self.builder.type_vector(id, rows);
        }
        if columns == 1 {
            return Placed {
                id,
                size: rows * bytes,
                alignment: rows.next_power_of_two() * bytes,
                matrix_stride: None,
            };
        }
        let (vectors, components) = if row_major { (rows, columns) } else { (columns, rows) };
        let alignment = (components.next_power_of_two() * bytes).max(self.floor);
        let (id, stride) =
            (self.builder.type_matrix(id, columns), self.padded(alignment, alignment));
        Placed { id, size: vectors * stride, alignment, matrix_stride: Some(stride) }
    }

    fn structure(&mut self, members: &[Type]) -> Placed {
        let id = self.builder.id();
        let mut order: Vec<_> = (0..members.len()).collect();
        if self.choices.one_in(3) {
            let is_open = matches!(members.last(), Some(Type::Array(_, 0)));
            self.choices.shuffle(&mut order[..members.len() - usize::from(is_open)]);
        }
        let (mut ids, mut end, mut alignment) = (vec![0; members.len()], 0, self.floor);
        for index in order {
            let row_major = self.choices.bool();
            let member = self.place(&members[index], row_major);
            let (offset, b) = (self.padded(end, member.alignment), &mut self.builder);
            b.member_decorate(id, index as u32, Decoration::Offset, [offset.into()]);
            if let Some(stride) = member.matrix_stride {
                b.member_decorate(id, index as u32, Decoration::MatrixStride, [stride.into()]);
                let order = if row_major { Decoration::RowMajor } else { Decoration::ColMajor };
                b.member_decorate(id, index as u32, order, []);
            }
            (ids[index], end, alignment) =
                (member.id, offset + member.size, alignment.max(member.alignment));
        }
        self.builder.type_struct_id(Some(id), ids);
        Placed { id, size: end.next_multiple_of(alignment), alignment, matrix_stride: None }
    }
}
