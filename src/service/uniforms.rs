//! `glUniform*` and `glGetUniform*` (OpenGL 4.6, 7.6.1 and 7.14).

use super::GlError::{self, InvalidOperation, InvalidValue};
use super::components::{queried, sets, stored};
use super::{GlResult, Linked, UniformComponent};
use crate::ir::layout::{self, Path, Place};
use crate::ir::{Scalar, Shape};
use crate::query::{AssignedResource, GlType, UniformSlot};
use crate::target::Limit;
use arrayvec::ArrayVec;

/// What the name and the arguments of a `glUniform*` call say, apart from the type of its numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UniformCall {
    columns: u8,
    rows: u8,
    count: i32,
    transpose: bool,
}

impl UniformCall {
    /// `glUniform{size}*v` with `count`. The forms without `v` have a count of 1.
    pub const fn vectors(size: u8, count: i32) -> UniformCall {
        UniformCall::matrices(1, size, count, false)
    }

    /// `glUniformMatrix{columns}x{rows}*v`.
    pub const fn matrices(columns: u8, rows: u8, count: i32, transpose: bool) -> UniformCall {
        UniformCall { columns, rows, count, transpose }
    }
}

/// The answer of `glGetUniform*`, as a slice. A matrix goes column by column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UniformValue<T>(ArrayVec<T, 16>);

impl<T> std::ops::Deref for UniformValue<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

/// A sampler or an image is set and read as one `int`.
const UNIT: Shape = Shape::vector(Scalar::I32, 1);

impl Linked {
    /// `glUniform*` and `glProgramUniform*`. It allocates nothing, and an error changes nothing.
    ///
    /// Elements past the end of the array are ignored, and `values` need not hold them.
    ///
    /// ```
    /// use glspv::service::{GlResult, Handle, Service, UniformCall};
    ///
    /// fn program_uniform_3f(gl: &Service, program: Handle, location: i32, v: [f32; 3]) -> GlResult {
    ///     gl.program(program)?.require_linked()?.set_uniform(location, UniformCall::vectors(3, 1), &v)
    /// }
    /// ```
    #[inline]
    pub fn set_uniform<T: UniformComponent>(
        &self,
        location: i32,
        call: UniformCall,
        values: &[T],
    ) -> GlResult {
        self.set_uniform_with(location, call, |_| Ok(values))
    }

    /// Like [`Linked::set_uniform`], for a caller with only a pointer: once the call has been checked,
    /// `fetch` is told how many numbers will be read.
    #[inline]
    pub fn set_uniform_with<'v, T: UniformComponent>(
        &self,
        location: i32,
        call: UniformCall,
        fetch: impl FnOnce(usize) -> GlResult<&'v [T]>,
    ) -> GlResult {
        let count =
            u32::try_from(call.count).map_err(|_| InvalidValue.because("the count is negative"))?;
        let Some((index, element)) = self.uniform_to_set(location)? else { return Ok(()) };
        let uniform = &self.program().uniforms()[index as usize];
        let shape = uniform.ty.shape().unwrap_or(UNIT);
        if (call.columns, call.rows) != (shape.columns, shape.rows)
            || !sets(T::SCALAR, shape.scalar)
        {
            return Err(mismatch(location, uniform.ty, call, T::SCALAR));
        }
        if count > 1 && uniform.array_size == 1 {
            self.require_array(index, count)?;
        }
        let needed = (count.min(uniform.array_size - element) * shape.components()) as usize;
        let values = fetch(needed)?.get(..needed);
        let values = values.ok_or_else(|| InvalidValue.because("there are too few values"))?;
        let slot = self.default_block().slots()[index as usize];
        let GlType::Numeric(shape) = uniform.ty else {
            return self.set_units(index, element, bytemuck::cast_slice(values));
        };
        let mut store = self.uniforms();
        let bytes = &mut store.bytes[(slot.offset + element * slot.array_stride) as usize..];
        let is_changed = match shape.scalar == T::SCALAR && !call.transpose {
            true => copy_columns(bytes, column_stride(slot), call.rows.into(), values),
            false => convert_components(bytes, slot, shape, call.transpose, values),
        };
        if is_changed {
            store.note_change(index, uniform.ty);
        }
        Ok(())
    }

    /// `glGetUniform*`. It is empty at the location of an unused uniform, which has no value.
    pub fn uniform_value<T: UniformComponent>(&self, location: i32) -> GlResult<UniformValue<T>> {
        if location == -1 {
            return Err(no_uniform(location));
        }
        let mut value = ArrayVec::new();
        let Some((index, element)) = self.uniform_to_set(location)? else {
            return Ok(UniformValue(value));
        };
        let (slot, store) = (self.default_block().slots()[index as usize], self.uniforms());
        let unit =
            |units: &[u32], first: u32| T::from_integer(units[(first + element) as usize].into());
        match self.program().uniforms()[index as usize].ty {
            GlType::Numeric(shape) => {
                let bytes = &store.bytes[(slot.offset + element * slot.array_stride) as usize..];
                value.extend(
                    places(slot, shape).map(|(at, ..)| queried::<T>(&bytes[at..], shape.scalar)),
                );
            }
            GlType::Sampler(_) => value.push(unit(&store.sampler_units, slot.sampler_index)),
            _ => value.push(unit(&store.image_units, slot.image_index)),
        }
        Ok(UniformValue(value))
    }

    /// `glGetnUniform*`, for a buffer of `size` bytes.
    pub fn bounded_uniform_value<T: UniformComponent>(
        &self,
        location: i32,
        size: i32,
    ) -> GlResult<UniformValue<T>> {
        let size =
            usize::try_from(size).map_err(|_| InvalidValue.because("the size is negative"))?;
        let value = self.uniform_value(location)?;
        let needed = size_of_val::<[T]>(&value);
        InvalidOperation
            .require(needed <= size, format_args!("the value takes {needed} bytes, not {size}"))?;
        Ok(value)
    }

    #[inline]
    pub(super) fn uniform_to_set(&self, location: i32) -> GlResult<Option<(u32, u32)>> {
        // A negative location becomes one that is far past the last.
        let (program, unsigned) = (self.program(), location as u32);
        match program.uniform_at(unsigned) {
            None if location != -1 && !program.ignores_location(unsigned) => {
                Err(no_uniform(location))
            }
            found => Ok(found),
        }
    }

    fn set_units(&self, index: u32, element: u32, units: &[u32]) -> GlResult {
        let (ty, slot) = (
            self.program().uniforms()[index as usize].ty,
            self.default_block().slots()[index as usize],
        );
        let store = &mut *self.uniforms();
        let (table, first, limit) = match ty {
            GlType::Sampler(_) => {
                (&mut store.sampler_units, slot.sampler_index, Limit::CombinedTextureImageUnits)
            }
            _ => (&mut store.image_units, slot.image_index, Limit::ImageUnits),
        };
        let count = self.target.limits[limit].min(i32::MAX as u32);
        if let Some(&unit) = units.iter().find(|&&unit| unit >= count) {
            let (unit, limit) = (unit as i32, limit.name());
            return Err(
                InvalidValue.because(format_args!("there is no unit {unit}: `{limit}` is {count}"))
            );
        }
        if replace(&mut table[(first + element) as usize..][..units.len()], units) {
            store.note_change(index, ty);
        }
        Ok(())
    }

    /// Tells an array of one element from no array, which the list of uniforms does not.
    #[cold]
    fn require_array(&self, index: u32, count: u32) -> GlResult {
        let program = self.program();
        let variables = program.assignments().iter().filter_map(|assignment| {
            let AssignedResource::Location(location) = assignment.resource else { return None };
            Some((program.uniform_at(location)?.0, assignment))
        });
        let holder = variables.filter(|&(first, _)| first <= index).max_by_key(|&(first, _)| first);
        let mut is_array = false;
        if let Some((mut next, assignment)) = holder
            && let Some(shader) = self.shader(assignment.stage)
        {
            let declarations = shader.interface().declarations;
            let root = Place::root(declarations.variables[assignment.variable].ty);
            layout::walk(&declarations.types, root, &Path::anonymous(), &mut |leaf| {
                is_array |= next == index && leaf.array.is_some();
                next += 1;
            });
        }
        InvalidOperation.require(
            is_array,
            format_args!("the count is {count}, and the uniform is not an array"),
        )
    }
}

fn no_uniform(location: i32) -> GlError {
    InvalidOperation.because(format_args!("the program has no uniform at location {location}"))
}

#[cold]
fn mismatch(location: i32, ty: GlType, call: UniformCall, given: Scalar) -> GlError {
    let given = Shape { scalar: given, rows: call.rows, columns: call.columns };
    InvalidOperation.because(format_args!(
        "the uniform at location {location} is a GL_{ty}, and the call gives `{given}`"
    ))
}

/// Bytes from one column to the next, also across the elements of an array.
#[inline]
fn column_stride(slot: UniformSlot) -> usize {
    (if slot.matrix_stride == 0 { slot.array_stride } else { slot.matrix_stride }) as usize
}

/// The offset, column and row of each component of one element, column by column.
fn places(slot: UniformSlot, shape: Shape) -> impl Iterator<Item = (usize, usize, usize)> {
    let (stride, width) = (column_stride(slot), shape.scalar.bytes() as usize);
    (0..usize::from(shape.columns)).flat_map(move |column| {
        (0..usize::from(shape.rows)).map(move |row| (column * stride + row * width, column, row))
    })
}

/// Writes values that need no conversion, and says whether any differs from what was there.
#[inline]
fn copy_columns<T: UniformComponent>(
    bytes: &mut [u8],
    stride: usize,
    rows: usize,
    values: &[T],
) -> bool {
    let values: &[u8] = bytemuck::cast_slice(values);
    match rows * size_of::<T>() {
        // Columns that fill their rows lie as they are given.
        whole if whole == stride => replace(&mut bytes[..values.len()], values),
        length => (values.chunks_exact(length).zip(bytes.chunks_mut(stride)))
            .fold(false, |is_changed, (column, kept)| {
                replace(&mut kept[..length], column) | is_changed
            }),
    }
}

/// Copies `new` over `kept`, and says whether they differed.
#[inline]
fn replace<T: Copy + Eq>(kept: &mut [T], new: &[T]) -> bool {
    let differs = kept != new;
    if differs {
        kept.copy_from_slice(new);
    }
    differs
}

/// Like [`copy_columns`], for values of another type or in row-major order.
fn convert_components<T: UniformComponent>(
    bytes: &mut [u8],
    slot: UniformSlot,
    shape: Shape,
    transpose: bool,
    values: &[T],
) -> bool {
    let (columns, rows) = (usize::from(shape.columns), usize::from(shape.rows));
    let mut is_changed = false;
    let elements = bytes.chunks_mut(slot.array_stride as usize);
    for (bytes, values) in elements.zip(values.chunks_exact(columns * rows)) {
        for (at, column, row) in places(slot, shape) {
            let source = if transpose { row * columns + column } else { column * rows + row };
            let bits = stored(values[source], shape.scalar);
            is_changed |= shape.scalar.read_bits(&bytes[at..]) != bits;
            shape.scalar.write_bits(bits, &mut bytes[at..]);
        }
    }
    is_changed
}
