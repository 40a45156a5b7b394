//! From a path such as `lights[3].position` to its place in a block.

use super::{Block, Dimension, Member, type_names};
use crate::Printable;
use crate::ir::layout::matrix_steps;
use crate::ir::{MatrixLayout, Shape};

/// A resolved path: one value, or a run of them at a stride. [`Block::field`] gives it.
///
/// It borrows nothing, so it can be kept, and written through any number of times.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Field {
    /// Bytes from the start of the block to the value, or to the first of the run.
    pub offset: u32,
    /// The type of each value. `None` for a struct or an inner array, which is written part by part.
    pub shape: Option<Shape>,
    /// The length of the run, with 0 for a runtime array; `None` for a single value.
    pub length: Option<u32>,
    /// Bytes between the values of a run; otherwise 0.
    pub array_stride: u32,
    /// The stride and order of a matrix. A column of a row-major matrix keeps them.
    pub matrix: MatrixLayout,
}

/// Why a path does not resolve, or a value is not written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FieldError {
    /// The path, which this holds, is not made of names, dots and indices.
    #[error("`{}` is not a path such as `lights[3].position`, with at most one `[]`", Printable(.0))]
    Syntax(String),
    /// Nothing lies at this beginning of the path.
    #[error("the block has no `{}`", Printable(.0))]
    NoMember(String),
    /// The path goes on to a member of this array, without picking an element.
    #[error("`{path}` is an array and needs an index: `{path}[0]` is one element, and `{path}[]` all", path = Printable(.0))]
    NoIndex(String),
    /// An element past the end of an array, a matrix or a vector.
    #[error("index {index} is past the last of {length} elements")]
    Index {
        /// The element that was asked for.
        index: u64,
        /// How many there are.
        length: u32,
    },
    /// The value is of another type than the member.
    #[error("a {given} cannot be written to a {}", type_names::name(*.member))]
    Type {
        /// The member's type; `None` for a struct or an inner array.
        member: Option<Shape>,
        /// The value's.
        given: Shape,
    },
    /// One value was given for a run of them.
    #[error("the member is an array: give an index, or write an array")]
    IsArray,
    /// The bytes are not a whole number of values.
    #[error("the data ends in the middle of a value")]
    PartialValue,
    /// The member lies past the end of the buffer, or past 4 GiB.
    #[error("the member ends at byte {end}, and the buffer at {size}")]
    Bounds {
        /// One past the last byte that would be written.
        end: u64,
        /// The size of the buffer.
        size: u64,
    },
}

impl Block {
    /// Resolves a `path` such as `lights[3].position`, `view[2]` (a column) or `weights` (a run).
    ///
    /// One empty pair of brackets makes a run across an array: `lights[].position`. A member can be
    /// given by its number, as in `1[3].0`, and the block's or its instance's name can stand first.
    pub fn field(&self, path: &str) -> Result<Field, FieldError> {
        let is_own = |name: &str| {
            let rest = path.strip_prefix(name)?.strip_prefix('.')?;
            (!name.is_empty() && find(&self.members, name).is_none()).then_some(rest)
        };
        let mut rest = is_own(&self.name).or_else(|| is_own(&self.instance_name)).unwrap_or(path);
        let syntax = || FieldError::Syntax(path.to_owned());
        let missing = |rest: &str| FieldError::NoMember(path[..path.len() - rest.len()].to_owned());
        let mut cursor = Cursor::at_start(&self.members);
        loop {
            let name;
            (name, rest) = rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len()));
            if name.is_empty() {
                return Err(syntax());
            }
            if !cursor.arrays.is_empty() {
                let array = &path[..path.len() - rest.len() - name.len() - ".".len()];
                return Err(FieldError::NoIndex(array.to_owned()));
            }
            cursor.enter(name).ok_or_else(|| missing(rest))?;
            while let Some(bracketed) = rest.strip_prefix('[') {
                let index;
                (index, rest) = bracketed.split_once(']').ok_or_else(syntax)?;
                if index.is_empty() {
                    cursor.run_across().ok_or_else(syntax)?;
                } else {
                    cursor
                        .index(number(index).ok_or_else(syntax)?)
                        .ok_or_else(|| missing(rest))??;
                }
            }
            if rest.is_empty() {
                return cursor.finish();
            }
            rest = rest.strip_prefix('.').ok_or_else(syntax)?;
        }
    }
}

fn number(text: &str) -> Option<u64> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}

fn find<'a>(members: &'a [Member], name: &str) -> Option<&'a Member> {
    let by_number = || members.get(usize::try_from(number(name)?).ok()?);
    members.iter().find(|member| member.name == name).or_else(by_number)
}

/// The place that a beginning of a path leads to.
struct Cursor<'a> {
    offset: u64,
    /// The arrays that have yet to be indexed.
    arrays: &'a [Dimension],
    shape: Option<Shape>,
    matrix: MatrixLayout,
    members: &'a [Member],
    run: Option<Dimension>,
}

impl<'a> Cursor<'a> {
    fn at_start(members: &'a [Member]) -> Self {
        Cursor {
            offset: 0,
            arrays: &[],
            shape: None,
            matrix: MatrixLayout::NONE,
            members,
            run: None,
        }
    }

    fn enter(&mut self, name: &str) -> Option<()> {
        let member = find(self.members, name)?;
        self.offset = self.offset.saturating_add(member.offset.into());
        (self.arrays, self.members) = (&member.arrays, &member.members);
        (self.shape, self.matrix) = (member.shape, member.matrix());
        Some(())
    }

    fn run_across(&mut self) -> Option<()> {
        let (array, inner) = self.arrays.split_first().filter(|_| self.run.is_none())?;
        (self.run, self.arrays) = (Some(*array), inner);
        Some(())
    }

    /// Steps to an element, a column or a component. `None` if what lies here has none.
    fn index(&mut self, index: u64) -> Option<Result<(), FieldError>> {
        let (length, stride) = if let Some((array, inner)) = self.arrays.split_first() {
            self.arrays = inner;
            (array.length, array.stride)
        } else {
            let shape = self.shape.filter(|shape| !shape.is_scalar())?;
            let [across, down] = matrix_steps(shape, self.matrix);
            if !(shape.is_matrix() && self.matrix.row_major) {
                self.matrix = MatrixLayout::NONE;
            }
            let (part, count, stride) = match shape.is_matrix() {
                true => (shape.column(), shape.columns, across),
                false => (Shape::vector(shape.scalar, 1), shape.rows, down),
            };
            self.shape = Some(part);
            (count.into(), stride)
        };
        self.offset = self.offset.saturating_add(index.saturating_mul(stride.into()));
        Some(check_index(index, length))
    }

    /// The arrays that are left make a run. Inner ones join it while its stride stays even.
    fn finish(mut self) -> Result<Field, FieldError> {
        self.run_across();
        while let (Some(run), [array, inner @ ..]) = (&mut self.run, self.arrays)
            && array.length.checked_mul(array.stride) == Some(run.stride)
        {
            (run.length, run.stride) = (run.length.saturating_mul(array.length), array.stride);
            self.arrays = inner;
        }
        Ok(Field {
            offset: narrow(self.offset)?,
            shape: self.shape.filter(|_| self.arrays.is_empty()),
            length: self.run.map(|run| run.length),
            array_stride: self.run.map_or(0, |run| run.stride),
            matrix: self.matrix,
        })
    }
}

/// A `length` of 0 is that of a runtime array, which only the buffer bounds.
#[inline]
pub(super) fn check_index(index: u64, length: u32) -> Result<(), FieldError> {
    if length == 0 || index < length.into() {
        Ok(())
    } else {
        Err(FieldError::Index { index, length })
    }
}

#[inline]
fn narrow(offset: u64) -> Result<u32, FieldError> {
    offset.try_into().map_err(|_| FieldError::Bounds { end: offset, size: u32::MAX.into() })
}

impl Field {
    /// One value of a run. A single value counts as a run of one.
    #[inline]
    pub fn element(&self, index: usize) -> Result<Field, FieldError> {
        check_index(index as u64, self.length.unwrap_or(1))?;
        let offset = narrow(self.offset_of(index as u64))?;
        Ok(Field { offset, length: None, array_stride: 0, ..*self })
    }

    #[inline]
    pub(super) fn offset_of(&self, index: u64) -> u64 {
        index.saturating_mul(self.array_stride.into()).saturating_add(self.offset.into())
    }
}
