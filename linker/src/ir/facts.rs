//! Sizes and counts of a type, found once so that no walk has to expand a huge type to know them.

use super::{Kind, Scalar, Type, Types, layout};

bitflags::bitflags! {
    /// What a type holds, at any depth.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Contains: u16 {
        /// Offsets, strides or interface decorations.
        const LAYOUT = 1;
        /// A `bool`.
        const BOOL = 1 << 1;
        /// 64-bit numbers.
        const BITS_64 = 1 << 2;
        /// Integers of any width.
        const INTEGER = 1 << 3;
        /// Textures, samplers or images.
        const OPAQUE = 1 << 4;
        /// An array whose length is that of the buffer bound to it.
        const RUNTIME_ARRAY = 1 << 5;
        /// Pointers or `void`, which no interface can hold.
        const ABSTRACT = 1 << 6;
        /// An array whose length is a specialization constant.
        const SPECIALIZED_LENGTH = 1 << 7;
        /// 16-bit floating-point numbers.
        const FLOAT_16 = 1 << 8;
        /// 16-bit integers.
        const INTEGER_16 = 1 << 9;
        /// 8-bit integers.
        const INTEGER_8 = 1 << 10;
    }
}

impl Contains {
    /// Numbers of fewer than 32 bits.
    pub const SMALL: Contains = Self::FLOAT_16.union(Self::INTEGER_16).union(Self::INTEGER_8);

    const fn when(self, condition: bool) -> Contains {
        if condition { self } else { Contains::empty() }
    }

    /// Whether the type differs from its [bare](Types::bare) form.
    pub fn has_layout(self) -> bool {
        self.contains(Contains::LAYOUT)
    }
}

/// What is known about a type. All counts saturate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Facts {
    /// One past the furthest byte under the type's layout. A runtime array counts as one stride.
    pub size: u32,
    /// The size of its numbers without any padding.
    pub packed_size: u32,
    /// How many entries GL lists for it, when every array of aggregates is spelled out.
    pub leaves: u32,
    /// Its base alignment in a storage block.
    pub alignment: u8,
    /// How deeply arrays and structs nest in it.
    pub depth: u8,
    /// The kinds of thing that it holds.
    pub contains: Contains,
}

impl Types {
    /// Whether `ty` holds only numbers, and no pointer, texture, sampler or image.
    #[inline]
    pub fn is_data(&self, ty: Type) -> bool {
        ty.shape().is_some()
            || !self.facts(ty).contains.intersects(Contains::ABSTRACT | Contains::OPAQUE)
    }
}

impl Facts {
    pub(super) const fn of_leaf(kind: Kind) -> Facts {
        let leaf = Facts {
            size: 0,
            packed_size: 0,
            leaves: 1,
            alignment: 1,
            depth: 0,
            contains: Contains::OPAQUE,
        };
        match kind {
            Kind::Numeric(shape, matrix) => {
                let contains = Contains::LAYOUT
                    .when(matrix.stride != 0 || matrix.row_major)
                    .union(Contains::BOOL.when(matches!(shape.scalar, Scalar::Bool)))
                    .union(Contains::BITS_64.when(shape.scalar.bytes() == 8))
                    .union(Contains::INTEGER.when(shape.scalar.is_integer()))
                    .union(match shape.scalar {
                        Scalar::F16 => Contains::FLOAT_16,
                        Scalar::I16 | Scalar::U16 => Contains::INTEGER_16,
                        Scalar::I8 | Scalar::U8 => Contains::INTEGER_8,
                        _ => Contains::empty(),
                    });
                let (size, alignment) = layout::numeric_extent(shape, matrix);
                Facts { size, alignment, packed_size: shape.bytes(), contains, ..leaf }
            }
            Kind::Void | Kind::Pointer(..) => Facts { contains: Contains::ABSTRACT, ..leaf },
            _ => leaf,
        }
    }

    pub(super) fn of(types: &Types, kind: Kind) -> Facts {
        match kind {
            Kind::Array(array) => {
                let element = types.facts(array.element);
                let mut contains = Contains::empty();
                contains.set(Contains::LAYOUT, array.stride != 0);
                contains.set(Contains::RUNTIME_ARRAY, array.length == 0);
                contains.set(Contains::SPECIALIZED_LENGTH, array.sized_by.is_some());
                let listed = if element.depth == 0 { 1 } else { array.length.max(1) };
                Facts {
                    size: layout::array_size(array, element.size),
                    packed_size: element.packed_size.saturating_mul(array.length),
                    leaves: element.leaves.saturating_mul(listed),
                    alignment: element.alignment,
                    depth: element.depth.saturating_add(1),
                    contains: contains | element.contains,
                }
            }
            Kind::Struct(structure) => {
                let mut all = Facts { alignment: 1, ..Facts::default() };
                all.contains.set(Contains::LAYOUT, structure.is_block);
                for member in types.members(structure) {
                    let facts = types.facts(member.ty);
                    all.size = all.size.max(member.offset.unwrap_or(0).saturating_add(facts.size));
                    all.packed_size = all.packed_size.saturating_add(facts.packed_size);
                    all.leaves = all.leaves.saturating_add(facts.leaves);
                    all.alignment = all.alignment.max(facts.alignment);
                    all.depth = all.depth.max(facts.depth);
                    all.contains |= facts.contains;
                    if !member.is_bare() {
                        all.contains |= Contains::LAYOUT;
                    }
                }
                // An empty struct counts as a leaf, so that `leaves` bounds the cost of any walk.
                Facts { depth: all.depth.saturating_add(1), leaves: all.leaves.max(1), ..all }
            }
            Kind::Pointer(_, pointee) => Facts {
                depth: types.facts(pointee).depth.saturating_add(1),
                ..Facts::of_leaf(kind)
            },
            leaf => Facts::of_leaf(leaf),
        }
    }
}
