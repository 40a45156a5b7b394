//! The one layout walker: every offset, stride and size in glspv is worked out here.

pub use super::path::Path;
use super::{Array, Kind, MatrixLayout, Member, Shape, Type, Types};

/// The columns of a column-major matrix or the rows of a row-major one: how many, and their shape.
#[inline]
pub const fn major_vectors(shape: Shape, matrix: MatrixLayout) -> (u32, Shape) {
    match matrix.row_major {
        true => (shape.rows as u32, Shape::vector(shape.scalar, shape.columns)),
        false => (shape.columns as u32, shape.column()),
    }
}

/// The bytes from one column of a matrix to the next, and from one row to the next.
#[inline]
pub const fn matrix_steps(shape: Shape, matrix: MatrixLayout) -> [u32; 2] {
    let (major, minor) = (matrix.stride, shape.scalar.bytes());
    if matrix.row_major { [minor, major] } else { [major, minor] }
}

/// The size and base alignment of a scalar, vector or matrix (OpenGL 4.6, 7.6.2.3).
#[inline]
pub const fn numeric_extent(shape: Shape, matrix: MatrixLayout) -> (u32, u8) {
    let (count, vector) = major_vectors(shape, matrix);
    let size = matrix.stride.saturating_mul(count - 1).saturating_add(vector.bytes());
    let aligned_rows = if vector.rows == 3 { 4 } else { vector.rows };
    (size, aligned_rows * shape.scalar.bytes() as u8)
}

pub(super) fn array_size(array: Array, element_size: u32) -> u32 {
    match array.length {
        0 => array.stride.max(element_size),
        length => array.stride.saturating_mul(length - 1).saturating_add(element_size),
    }
}

/// A typed position within a block. Offsets wrap; a checked layout has none that do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// The type of what lies here, with its layout.
    pub ty: Type,
    /// Bytes from the start of the block.
    pub offset: u32,
    /// Bytes between the components of a row-major matrix's column; otherwise 0.
    component_stride: u32,
}

impl Place {
    /// The whole of a block of type `ty`, at offset 0.
    pub fn root(ty: Type) -> Place {
        Place { ty, offset: 0, component_stride: 0 }
    }

    /// The place of `member`, which belongs to the struct that lies here.
    #[inline]
    pub fn member(self, member: &Member) -> Place {
        Place::root(member.ty).moved(self.offset).moved(member.offset.unwrap_or(0))
    }

    /// The same type, `bytes` further on.
    #[inline]
    pub fn moved(self, bytes: u32) -> Place {
        Place { offset: self.offset.wrapping_add(bytes), ..self }
    }

    /// The first element, column or component, and the bytes from one to the next.
    #[inline]
    pub fn elements(self, types: &Types) -> Option<(Place, u32)> {
        let (stride, component_stride) = match types.kind(self.ty) {
            Kind::Array(array) => (array.stride, 0),
            Kind::Numeric(shape, matrix) if shape.is_matrix() => {
                let [across, down] = matrix_steps(shape, matrix);
                (across, if matrix.row_major { down } else { 0 })
            }
            Kind::Numeric(shape, _) => (self.component_stride.max(shape.scalar.bytes()), 0),
            _ => return None,
        };
        Some((Place { ty: types.element(self.ty)?, offset: self.offset, component_stride }, stride))
    }

    /// Member, element, column or component `index`.
    pub fn child(self, types: &Types, index: u32) -> Option<Place> {
        match types.members_of(self.ty).get(index as usize) {
            Some(member) => Some(self.member(member)),
            None => {
                self.elements(types).map(|(first, stride)| first.moved(stride.wrapping_mul(index)))
            }
        }
    }

    /// Whether this is a column of a row-major matrix, whose components lie apart.
    pub fn is_scattered(self) -> bool {
        self.component_stride != 0
    }

    /// Bytes from `offset` to just past the furthest one.
    pub fn size(self, types: &Types) -> u32 {
        match self.ty.shape() {
            Some(column) if self.is_scattered() => {
                let spread = self.component_stride.saturating_mul(u32::from(column.rows) - 1);
                spread.saturating_add(column.scalar.bytes())
            }
            _ => types.facts(self.ty).size,
        }
    }
}

/// What GL lists as one resource: a value of a basic type, or an array of them.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Leaf<'a> {
    /// The path, ending in `[0]` for an array.
    pub path: &'a Path<'a>,
    /// The basic type.
    pub kind: Kind,
    /// Bytes from the start of the block to the value, or to the array's first element.
    pub offset: u32,
    /// The innermost array, if the leaf is one.
    pub array: Option<Array>,
}

impl Leaf<'_> {
    /// GL's `ARRAY_SIZE`: 1 for no array, and 0 for a runtime array.
    pub fn array_size(&self) -> u32 {
        self.array.map_or(1, |array| array.length)
    }
}

/// Visits the leaves under `place` in the order, and with the names, of OpenGL 4.6, 7.3.1.1.
///
/// It visits [`Facts::leaves`](super::Facts::leaves) of them at most: check that number first.
#[inline]
pub fn walk(types: &Types, place: Place, path: &Path<'_>, visit: &mut impl FnMut(Leaf<'_>)) {
    match types.kind(place.ty) {
        Kind::Struct(_) | Kind::Array(_) => walk_aggregate(types, place, path, visit),
        kind => visit(Leaf { path, kind, offset: place.offset, array: None }),
    }
}

fn walk_aggregate(types: &Types, place: Place, path: &Path<'_>, visit: &mut impl FnMut(Leaf<'_>)) {
    let Some(array) = types.as_array(place.ty) else {
        for member in types.members_of(place.ty) {
            walk(types, place.member(member), &path.field(member.name), visit);
        }
        return;
    };
    match types.kind(array.element) {
        Kind::Struct(_) | Kind::Array(_) => {
            let Some((first, stride)) = place.elements(types) else { return };
            for at in 0..array.length.max(1) {
                walk_aggregate(types, first.moved(stride.wrapping_mul(at)), &path.index(at), visit);
            }
        }
        kind => {
            visit(Leaf { path: &path.index(0), kind, offset: place.offset, array: Some(array) })
        }
    }
}
