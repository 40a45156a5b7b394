//! The one layout of the default uniform block, which holds a program's loose uniforms.

use super::{AssignedResource, GlType, Program, Uniform};
use crate::ir::{Array, Kind, MatrixLayout, Shape, Type, Types};

/// Where a program's loose uniforms lie, and what they start as. [`Program::default_block`] works
/// it out.
///
/// It is a std140 block whose members are declared with `align = 16`, in order of location: each
/// scalar, vector, array element and matrix column starts a row of 16 bytes. A column of three or
/// four 64-bit numbers takes two rows, and a variable that holds one has `align = 32` throughout.
/// Matrices are column-major, and a `bool` is a 32-bit 0 or 1. Samplers and images take no bytes:
/// each kind is numbered from 0, in order of location.
///
/// ```
/// # use glspv_linker as glspv;
/// use glspv::query::{DefaultBlock, Program};
///
/// fn offset_of(program: &Program, block: &DefaultBlock, location: u32) -> Option<u32> {
///     let (index, element) = program.uniform_at(location)?;
///     let slot = block.slots()[index as usize];
///     Some(slot.offset + element * slot.array_stride)
/// }
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct DefaultBlock {
    slots: Vec<UniformSlot>,
    bytes: Vec<u8>,
    sampler_units: Vec<u32>,
    image_units: Vec<u32>,
}

/// Where a loose uniform lies in the [`DefaultBlock`].
///
/// Its offset and both indices say what comes before it, whatever its type. So the slot at a
/// struct's first location tells where the struct's numbers, samplers and images all begin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct UniformSlot {
    /// Bytes from the start of the block.
    pub offset: u32,
    /// Bytes from one location to the next, also if it is no array; 0 for a sampler or image.
    pub array_stride: u32,
    /// Bytes between columns; 0 unless it is a matrix.
    pub matrix_stride: u32,
    /// How many samplers lie at lower locations: the index of a sampler's first element.
    pub sampler_index: u32,
    /// How many images lie at lower locations: the index of an image's first element.
    pub image_index: u32,
}

const ROW_BYTES: u32 = 16;

/// The bytes that one column of `shape` takes, which is its alignment too.
fn column_stride(shape: Shape) -> u32 {
    shape.column().bytes().next_multiple_of(ROW_BYTES)
}

fn element_stride(shape: Shape) -> u32 {
    column_stride(shape) * u32::from(shape.columns)
}

fn matrix_stride(shape: Shape) -> u32 {
    if shape.is_matrix() { column_stride(shape) } else { 0 }
}

impl DefaultBlock {
    /// One for each loose uniform, under its index in [`Program::uniforms`].
    pub fn slots(&self) -> &[UniformSlot] {
        &self.slots
    }

    /// The size in bytes, a multiple of 16.
    pub fn size(&self) -> u32 {
        self.bytes.len() as u32
    }

    /// The block as a link leaves it: the initializers in the host's byte order, and zeros elsewhere.
    pub fn initial_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The texture unit that each sampler starts with, by index.
    pub fn sampler_units(&self) -> &[u32] {
        &self.sampler_units
    }

    /// The image unit that each image starts with, by index.
    pub fn image_units(&self) -> &[u32] {
        &self.image_units
    }

    /// `ty`, the type of a whole loose uniform variable, with the offsets and strides that it has in
    /// the block. They count from the offset of the slot at the variable's first location.
    ///
    /// Its [bare](Types::bare) form stays the same. Samplers and images remain members, of size 0.
    pub fn lay_out(types: &mut Types, ty: Type) -> Type {
        let alignment = alignment_of(types, ty);
        laid_out(types, ty, alignment).0
    }

    fn add_variable(&mut self, program: &Program, uniforms: &[Uniform]) {
        let shapes = uniforms.iter().filter_map(|uniform| uniform.ty.shape());
        let alignment = shapes.map(column_stride).max().unwrap_or(ROW_BYTES);
        self.pad_to(alignment);
        for uniform in uniforms {
            self.add_uniform(program, uniform);
            self.pad_to(alignment);
        }
    }

    fn pad_to(&mut self, alignment: u32) {
        self.bytes.resize(self.size().next_multiple_of(alignment) as usize, 0);
    }

    fn add_uniform(&mut self, program: &Program, uniform: &Uniform) {
        let shape = uniform.ty.shape();
        let slot = UniformSlot {
            offset: self.size(),
            array_stride: shape.map_or(0, element_stride),
            matrix_stride: shape.map_or(0, matrix_stride),
            sampler_index: self.sampler_units.len() as u32,
            image_index: self.image_units.len() as u32,
        };
        self.slots.push(slot);
        let units = (0..uniform.array_size).filter_map(|element| uniform.unit(element));
        match uniform.ty {
            GlType::Sampler(_) => self.sampler_units.extend(units),
            GlType::Image(_) => self.image_units.extend(units),
            GlType::Numeric(shape) => {
                let start = slot.offset as usize;
                self.bytes.resize(start + (slot.array_stride * uniform.array_size) as usize, 0);
                let words = program.initializer(uniform).unwrap_or_default();
                write_initializer(&mut self.bytes[start..], shape, words);
            }
            GlType::AtomicCounter => {}
        }
    }
}

fn write_initializer(bytes: &mut [u8], shape: Shape, words: &[u32]) {
    let width = shape.scalar.bytes() as usize;
    let mut components = words.chunks(width.div_ceil(4));
    for column in bytes.chunks_mut(column_stride(shape) as usize) {
        for (place, words) in column.chunks_mut(width).take(shape.rows.into()).zip(&mut components)
        {
            let bits = words.iter().rfold(0, |bits, &word| bits << 32 | u64::from(word));
            shape.scalar.write_bits(bits, place);
        }
    }
}

fn alignment_of(types: &Types, ty: Type) -> u32 {
    u32::from(types.facts(ty).alignment).max(ROW_BYTES)
}

/// The type with its layout, and the bytes that it takes. Those of a variable are at most 128 for
/// each of its locations, so nothing saturates in a program that has linked.
fn laid_out(types: &mut Types, ty: Type, alignment: u32) -> (Type, u32) {
    let padded = |bytes: u32| bytes.checked_next_multiple_of(alignment).unwrap_or(u32::MAX);
    match types.kind(ty) {
        Kind::Numeric(shape, _) => {
            let layout = MatrixLayout { stride: matrix_stride(shape), row_major: false };
            (types.intern(Kind::Numeric(shape, layout)), padded(element_stride(shape)))
        }
        Kind::Array(array) => {
            let (element, size) = laid_out(types, array.element, alignment);
            let stride = match types.kind(element) {
                Kind::Numeric(shape, _) => element_stride(shape),
                _ => size,
            };
            let ty = types.intern(Kind::Array(Array { element, stride, ..array }));
            (ty, padded(stride.saturating_mul(array.length)))
        }
        Kind::Struct(_) => {
            let mut end = 0u32;
            let ty = types.map_members(ty, |types, member| {
                let (ty, size) = laid_out(types, member.ty, alignment);
                (member.ty, member.offset) = (ty, Some(end));
                end = end.saturating_add(size);
            });
            (ty, end)
        }
        _ => (ty, 0),
    }
}

impl Program {
    /// Works out the layout of the default uniform block. Keep it: each call does the work again.
    pub fn default_block(&self) -> DefaultBlock {
        let mut firsts: Vec<usize> = (self.assignments().iter())
            .filter_map(|assignment| match assignment.resource {
                AssignedResource::Location(location) => Some(self.uniform_at(location)?.0 as usize),
                _ => None,
            })
            .chain([self.uniforms.partition_point(|uniform| uniform.location().is_some())])
            .collect();
        firsts.sort_unstable();
        firsts.dedup();
        let mut block = DefaultBlock::default();
        for variable in firsts.windows(2) {
            block.add_variable(self, &self.uniforms[variable[0]..variable[1]]);
        }
        block
    }
}
