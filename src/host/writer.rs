//! Storing values in the bytes of a block. A write that is refused changes nothing.

use super::field::check_index;
use super::{Block, Field, FieldError, Value};
use crate::ir::Shape;
use crate::ir::layout::{matrix_steps, numeric_extent};

impl Field {
    /// Stores one value in `buffer`, which holds the whole block. Padding is left as it is.
    #[inline]
    pub fn write<V: Value>(&self, buffer: &mut [u8], value: &V) -> Result<(), FieldError> {
        if self.length.is_some() {
            return Err(FieldError::IsArray);
        }
        self.check_type(V::SHAPE)?;
        let place = self.span(buffer, V::SHAPE, self.offset.into(), self.offset.into())?;
        self.store_value(place, value);
        Ok(())
    }

    /// Stores `values` in a run, from its element `first` on.
    #[inline]
    pub fn write_array<V: Value>(
        &self,
        buffer: &mut [u8],
        first: usize,
        values: &[V],
    ) -> Result<(), FieldError> {
        let places = self.run(buffer, V::SHAPE, first, values.len())?;
        for (index, value) in values.iter().enumerate() {
            let place = &mut places[index * self.array_stride as usize..];
            self.store_value(place, value);
        }
        Ok(())
    }

    /// The same for a type that is known only at run time. `packed` holds values of `shape` without
    /// padding, and matrices column by column.
    #[inline(always)]
    pub fn write_packed(
        &self,
        buffer: &mut [u8],
        first: usize,
        shape: Shape,
        packed: &[u8],
    ) -> Result<(), FieldError> {
        self.check_type(shape)?;
        let values = packed.chunks_exact(shape.bytes() as usize);
        if !values.remainder().is_empty() {
            return Err(FieldError::PartialValue);
        }
        let places = self.run(buffer, shape, first, values.len())?;
        for (index, value) in values.enumerate() {
            let place = &mut places[index * self.array_stride as usize..];
            match self.is_dense(shape) {
                true => place[..value.len()].copy_from_slice(value),
                false => self.scatter(place, shape, value),
            }
        }
        Ok(())
    }

    #[inline]
    fn check_type(&self, given: Shape) -> Result<(), FieldError> {
        let member = self.shape;
        if member == Some(given) { Ok(()) } else { Err(FieldError::Type { member, given }) }
    }

    /// The bytes of `count` elements from `first` on.
    #[inline(always)]
    fn run<'a>(
        &self,
        buffer: &'a mut [u8],
        shape: Shape,
        first: usize,
        count: usize,
    ) -> Result<&'a mut [u8], FieldError> {
        self.check_type(shape)?;
        let Some(later) = count.checked_sub(1) else { return Ok(&mut []) };
        let last = first.saturating_add(later) as u64;
        check_index(last, self.length.unwrap_or(1))?;
        self.span(buffer, shape, self.offset_of(first as u64), self.offset_of(last))
    }

    /// The bytes from offset `start` to the end of the value at offset `last`.
    #[inline]
    fn span<'a>(
        &self,
        buffer: &'a mut [u8],
        shape: Shape,
        start: u64,
        last: u64,
    ) -> Result<&'a mut [u8], FieldError> {
        let end = last.saturating_add(numeric_extent(shape, self.matrix).0.into());
        let size = buffer.len() as u64;
        if end > size {
            return Err(FieldError::Bounds { end, size });
        }
        Ok(&mut buffer[start as usize..end as usize])
    }

    /// Whether a value lies in the block as it does when it is packed.
    #[inline]
    fn is_dense(&self, shape: Shape) -> bool {
        let [across, down] = matrix_steps(shape, self.matrix);
        down == shape.scalar.bytes() && (!shape.is_matrix() || across == shape.column().bytes())
    }

    // Packing in each branch lets the first copy straight from `value`.
    #[inline(always)]
    fn store_value<V: Value>(&self, place: &mut [u8], value: &V) {
        match self.is_dense(V::SHAPE) {
            true => {
                place[..size_of::<V::Packed>()].copy_from_slice(bytemuck::bytes_of(&value.pack()))
            }
            false => self.scatter(place, V::SHAPE, bytemuck::bytes_of(&value.pack())),
        }
    }

    // With a constant `shape`, this becomes a few moves.
    #[inline(always)]
    fn scatter(&self, place: &mut [u8], shape: Shape, packed: &[u8]) {
        let [across, down] = matrix_steps(shape, self.matrix).map(|step| step as usize);
        let (scalar, column) = (shape.scalar.bytes() as usize, shape.column().bytes() as usize);
        for at in 0..usize::from(shape.columns) {
            let (place, packed) = (&mut place[at * across..], &packed[at * column..][..column]);
            if down == scalar {
                place[..column].copy_from_slice(packed);
                continue;
            }
            for row in 0..usize::from(shape.rows) {
                place[row * down..][..scalar].copy_from_slice(&packed[row * scalar..][..scalar]);
            }
        }
    }
}

/// Writes a block's members by their paths. To write one often, keep its [`Field`].
#[derive(Debug)]
pub struct Writer<'a> {
    block: &'a Block,
    buffer: &'a mut [u8],
}

impl<'a> Writer<'a> {
    /// A writer into `buffer`, which holds the whole of `block`, such as a mapped range.
    pub fn new(block: &'a Block, buffer: &'a mut [u8]) -> Self {
        Writer { block, buffer }
    }

    /// Stores one value at `path`, which is as [`Block::field`] takes it.
    pub fn set(&mut self, path: &str, value: &impl Value) -> Result<&mut Self, FieldError> {
        self.block.field(path)?.write(self.buffer, value).map(|()| self)
    }

    /// Stores `values` in the first elements of the run at `path`.
    pub fn set_array(
        &mut self,
        path: &str,
        values: &[impl Value],
    ) -> Result<&mut Self, FieldError> {
        self.block.field(path)?.write_array(self.buffer, 0, values).map(|()| self)
    }
}
