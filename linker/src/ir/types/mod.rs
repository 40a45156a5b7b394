//! Types. They carry their own layout, are interned and never change.
//!
//! Two handles are equal exactly when their types are, except that a struct is identified by its
//! declaration, as in GLSL. Numbers without layout and plain pointers are spelled out in the handle
//! itself, so most shaders intern next to nothing and passes can name such types without a table.

mod draft;

pub use draft::StructDraft;

use super::arena::handle;
use super::{
    Arena, Constant, Facts, Image, Mode, Name, Placement, Qualifiers, Scalar, Shape, Span,
};
use crate::ir::assembling::DeclaringTypes;
use foldhash::fast::FixedState;
use hashbrown::HashTable;
use std::hash::BuildHasher;
use std::ops::RangeInclusive;

/// A handle to a type in [`Types`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type(u32);

/// A numeric type's handle is its scalar, then these fields, which hold one less than each count.
const COLUMNS: u32 = 0b1100;
const ROWS: u32 = 0b11;
const NUMERIC_END: u32 = 16 * Scalar::ALL.len() as u32;
const FIRST_INTERNED: u32 = NUMERIC_END + 2;
const MODE_SHIFT: u32 = 28;

static NUMERIC_FACTS: [Facts; NUMERIC_END as usize] = {
    let mut table = [Facts::of_leaf(Kind::Void); NUMERIC_END as usize];
    let mut handle = 0;
    while let Some(shape) = Type(handle).shape() {
        table[handle as usize] = Facts::of_leaf(Kind::Numeric(shape, MatrixLayout::NONE));
        handle += 1;
    }
    table
};

impl MatrixLayout {
    /// No layout, as values have, and everything that is not a matrix.
    pub const NONE: MatrixLayout = MatrixLayout { stride: 0, row_major: false };
}

impl Type {
    /// The type of an instruction or function that gives nothing.
    pub const VOID: Type = Type(NUMERIC_END);
    /// A sampler without a texture, as Vulkan has.
    pub const SAMPLER: Type = Type(NUMERIC_END + 1);
    /// GLSL's `bool`.
    pub const BOOL: Type = Type::vector(Scalar::Bool, 1);
    /// GLSL's `int`.
    pub const I32: Type = Type::vector(Scalar::I32, 1);
    /// GLSL's `uint`.
    pub const U32: Type = Type::vector(Scalar::U32, 1);
    /// GLSL's `float`.
    pub const F32: Type = Type::vector(Scalar::F32, 1);

    /// The type of `shape`, whose rows and columns are 1 to 4, without layout.
    #[inline]
    pub const fn numeric(shape: Shape) -> Type {
        Type((shape.scalar as u32) << 4 | (shape.columns as u32 - 1) << 2 | (shape.rows as u32 - 1))
    }

    /// A vector, or with one row a scalar.
    #[inline]
    pub const fn vector(scalar: Scalar, rows: u8) -> Type {
        Type::numeric(Shape::vector(scalar, rows))
    }

    /// The shape of a scalar, vector or matrix without layout, as the type of every such value is.
    #[inline]
    pub const fn shape(self) -> Option<Shape> {
        if self.0 >= NUMERIC_END {
            return None;
        }
        let scalar = Scalar::ALL[self.0 as usize >> 4];
        let (rows, columns) = (self.0 & ROWS, (self.0 & COLUMNS) >> 2);
        Some(Shape { scalar, rows: rows as u8 + 1, columns: columns as u8 + 1 })
    }

    /// Whether it is a scalar or vector of one of `scalars`. This needs no look-up.
    #[inline]
    pub(super) fn is_vector_of(self, scalars: RangeInclusive<Scalar>) -> bool {
        let (first, last) = (*scalars.start() as u32, *scalars.end() as u32);
        ((self.0 >> 4).wrapping_sub(first) <= last - first) & (self.0 & COLUMNS == 0)
    }

    /// The scalar that it is; `None` for a vector and any other type.
    #[inline]
    pub fn as_scalar(self) -> Option<Scalar> {
        self.shape().filter(|_| self.0 & (COLUMNS | ROWS) == 0).map(|shape| shape.scalar)
    }

    /// The column of a matrix or the component of a vector, and how many it has.
    #[inline]
    fn numeric_elements(self) -> Option<(Type, u32)> {
        let is_matrix = self.0 & COLUMNS != 0;
        let (field, last) =
            if is_matrix { (COLUMNS, (self.0 & COLUMNS) >> 2) } else { (ROWS, self.0 & ROWS) };
        (self.0 < NUMERIC_END && last > 0).then_some((Type(self.0 & !field), last + 1))
    }

    /// Its place in the table of types, or one past any table if it is spelled out.
    #[inline]
    fn entry_index(self) -> usize {
        self.0.wrapping_sub(FIRST_INTERNED) as usize
    }
}

/// What a type is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// No value.
    Void,
    /// A scalar, vector or matrix. Only a matrix has a layout other than the default.
    Numeric(Shape, MatrixLayout),
    /// An array of a fixed length, or a runtime array.
    Array(Array),
    /// A struct or an interface block.
    Struct(Struct),
    /// A storage image, or a texture without a sampler.
    Image(Image),
    /// A texture with its sampler.
    SampledImage(Image),
    /// A sampler without a texture.
    Sampler,
    /// A pointer into memory of this mode, to a value of this type.
    Pointer(Mode, Type),
}

/// How a matrix lies in the memory of a block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct MatrixLayout {
    /// Bytes between columns, or between rows if `row_major`; 0 without layout.
    pub stride: u32,
    /// Whether the components of each row lie together, and not those of each column.
    pub row_major: bool,
}

/// An array type. Arrays that differ in any field are different types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    /// The type of each element, with its own layout.
    pub element: Type,
    /// The length after specialization; 0 for a runtime array.
    pub length: u32,
    /// Bytes between elements; 0 without layout.
    pub stride: u32,
    /// The specialization constant that gave the length.
    pub sized_by: Option<Constant>,
}

/// A struct type. [`Types::members`] gives its members.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Struct {
    /// The name of the type, and not of a variable; empty if the module gives none.
    pub name: Name,
    /// Whether it is an interface block.
    pub is_block: bool,
    members: Span,
}

/// A member of a struct.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Member {
    /// The name that the module gives it; empty if there is none.
    pub name: Name,
    /// Its type, with every stride and matrix order.
    pub ty: Type,
    /// Bytes from the start of the struct, or for an output into its transform feedback buffer.
    pub offset: Option<u32>,
    /// Its decorations that take no operand. [`Types::placement`] gives its location or built-in.
    pub qualifiers: Qualifiers,
    placement: Option<PlacementHandle>,
}

impl Member {
    /// A member without an offset or any other decoration.
    pub fn new(name: Name, ty: Type) -> Member {
        Member { name, ty, offset: None, qualifiers: Qualifiers::empty(), placement: None }
    }

    /// Whether the member says nothing about memory or the interface.
    pub(super) fn is_bare(&self) -> bool {
        self.offset.is_none()
            && self.placement.is_none()
            && (self.qualifiers - Qualifiers::RELAXED_PRECISION).is_empty()
    }
}

handle!(PlacementHandle);

#[derive(Clone, Copy, Debug)]
struct Entry {
    kind: Kind,
    facts: Facts,
}

/// The types of one module.
#[derive(Clone, Debug, Default)]
pub struct Types {
    entries: Vec<Entry>,
    members: Vec<Member>,
    placements: Arena<PlacementHandle, Placement>,
    interned: HashTable<u32>,
    /// The bare form of each entry, where one has been asked for.
    bare: Vec<Option<Type>>,
}

impl Types {
    /// What `ty` stands for, to match on.
    #[inline]
    pub fn kind(&self, ty: Type) -> Kind {
        if let Some(shape) = ty.shape() {
            Kind::Numeric(shape, MatrixLayout::default())
        } else if let Some((mode, pointee)) = Self::plain_pointer(ty) {
            Kind::Pointer(mode, pointee)
        } else if let Some(entry) = self.entry(ty) {
            entry.kind
        } else if ty == Type::VOID {
            Kind::Void
        } else {
            Kind::Sampler
        }
    }

    /// Sizes and counts, which are worked out once when the type is made.
    #[inline]
    pub fn facts(&self, ty: Type) -> Facts {
        match NUMERIC_FACTS.get(ty.0 as usize).or_else(|| Some(&self.entry(ty)?.facts)) {
            Some(&facts) => facts,
            None => self.rare_facts(ty),
        }
    }

    #[cold]
    fn rare_facts(&self, ty: Type) -> Facts {
        Facts::of(self, self.kind(ty))
    }

    #[inline]
    fn plain_pointer(ty: Type) -> Option<(Mode, Type)> {
        let mode = Mode::ALL.get(((ty.0 >> MODE_SHIFT) as usize).wrapping_sub(1))?;
        Some((*mode, Type(ty.0 & ((1 << MODE_SHIFT) - 1))))
    }

    /// The mode and pointee of a pointer type.
    #[inline]
    pub fn pointee(&self, ty: Type) -> Option<(Mode, Type)> {
        Self::plain_pointer(ty).or_else(|| match self.entry(ty)?.kind {
            Kind::Pointer(mode, pointee) => Some((mode, pointee)),
            _ => None,
        })
    }

    /// The type of a pointer to `pointee` in memory of `mode`.
    #[inline]
    pub fn pointer(&mut self, mode: Mode, pointee: Type) -> Type {
        match Self::plain_pointer(pointee) {
            None => Type((mode as u32 + 1) << MODE_SHIFT | pointee.0),
            Some(_) => self.intern_entry(Kind::Pointer(mode, pointee)),
        }
    }

    /// The one handle for `kind`. Structs are made by [`Types::add_struct`].
    pub fn intern(&mut self, kind: Kind) -> Type {
        match kind {
            Kind::Void => Type::VOID,
            Kind::Sampler => Type::SAMPLER,
            Kind::Numeric(shape, layout) if layout == MatrixLayout::default() => {
                Type::numeric(shape)
            }
            Kind::Pointer(mode, pointee) => self.pointer(mode, pointee),
            _ => self.intern_entry(kind),
        }
    }

    /// An array of fixed length (or with 0 a runtime array), with `stride` (or with 0 none).
    pub fn array(&mut self, element: Type, length: u32, stride: u32) -> Type {
        self.intern(Kind::Array(Array { element, length, stride, sized_by: None }))
    }

    fn intern_entry(&mut self, kind: Kind) -> Type {
        /// Searching this many entries is quicker than hashing, so the table holds only the rest.
        const SEARCHED: usize = 16;
        let found = |index: usize| Type(FIRST_INTERNED + index as u32);
        let is_same = |entry: &Entry| match (&entry.kind, &kind) {
            (Kind::Numeric(a, a_layout), Kind::Numeric(b, b_layout)) => {
                a == b && a_layout == b_layout
            }
            (Kind::Array(a), Kind::Array(b)) => a == b,
            (Kind::Struct(_) | Kind::Numeric(..) | Kind::Array(_), _) => false,
            (other, _) => *other == kind,
        };
        if let Some(index) = self.entries.iter().take(SEARCHED).position(is_same) {
            return found(index);
        }
        if self.entries.len() >= SEARCHED {
            let hash = |kind: &Kind| FixedState::default().hash_one(kind);
            let kind_of = |index: &u32| &self.entries[*index as usize].kind;
            let entry =
                self.interned.entry(hash(&kind), |i| *kind_of(i) == kind, |i| hash(kind_of(i)));
            let index = *entry.or_insert(self.entries.len() as u32).get() as usize;
            if index < self.entries.len() {
                return found(index);
            }
        }
        self.push(kind)
    }

    fn push(&mut self, kind: Kind) -> Type {
        let facts = Facts::of(self, kind);
        self.entries.push(Entry { kind, facts });
        Type(FIRST_INTERNED + self.entries.len() as u32 - 1)
    }

    /// Declares a struct.
    pub fn add_struct(&mut self, name: Name, is_block: bool, members: &[Member]) -> Type {
        let mut draft = self.draft_struct();
        members.iter().for_each(|&member| draft.push(member));
        draft.finish(name, is_block)
    }

    /// The members of `structure`, in order of declaration.
    #[inline]
    pub fn members(&self, structure: Struct) -> &[Member] {
        &self.members[structure.members.range()]
    }

    /// The members of `ty`; none unless it is a struct.
    #[inline]
    pub fn members_of(&self, ty: Type) -> &[Member] {
        self.as_struct(ty).map_or(&[], |structure| self.members(structure))
    }

    /// The struct or block that `ty` is. An array of them gives `None`.
    #[inline]
    pub fn as_struct(&self, ty: Type) -> Option<Struct> {
        match self.entry(ty)?.kind {
            Kind::Struct(structure) => Some(structure),
            _ => None,
        }
    }

    /// One comparison tells whether `ty` is in the table, and checks the index.
    #[inline]
    fn entry(&self, ty: Type) -> Option<&Entry> {
        self.entries.get(ty.entry_index())
    }

    /// The types that are not spelled out in their handles, in the order that they were made.
    pub(crate) fn table(&self) -> impl ExactSizeIterator<Item = Type> + use<> {
        (FIRST_INTERNED..FIRST_INTERNED + self.entries.len() as u32).map(Type)
    }

    /// Where in [`Types::table`] `ty` claims to be, or its pointee if it is a plain pointer.
    pub(crate) fn position(&self, ty: Type) -> Option<usize> {
        let ty = Self::plain_pointer(ty).map_or(ty, |(_, pointee)| pointee);
        (ty.0 >= FIRST_INTERNED).then(|| ty.entry_index())
    }

    /// Whether [`Types::placement`] can answer for `member`, which may be from another table.
    pub(super) fn holds_placement_of(&self, member: &Member) -> bool {
        member.placement.is_none_or(|handle| self.placements.get(handle).is_some())
    }

    /// The location, built-in and other interface decorations of `member`.
    #[inline]
    pub fn placement(&self, member: &Member) -> &Placement {
        member.placement.map_or(&Placement::NONE, |handle| &self.placements[handle])
    }

    /// The outermost array level of `ty`, if it is an array.
    #[inline]
    pub fn as_array(&self, ty: Type) -> Option<Array> {
        match self.entry(ty)?.kind {
            Kind::Array(array) => Some(array),
            _ => None,
        }
    }

    /// The array levels around `ty`, outermost first.
    pub fn array_levels(&self, ty: Type) -> impl Iterator<Item = Array> + '_ {
        std::iter::successors(self.as_array(ty), |array| self.as_array(array.element))
    }

    /// `ty` without the arrays around it, and how many elements those have (saturating).
    #[inline]
    pub fn without_arrays(&self, ty: Type) -> (Type, u32) {
        let (mut inner, mut count) = (ty, 1);
        while let Some(array) = self.as_array(inner) {
            (inner, count) = (array.element, array.length.saturating_mul(count));
        }
        (inner, count)
    }

    /// Whether `ty` is an array of blocks, or of anything that holds textures, samplers or images.
    pub fn is_descriptor_array(&self, ty: Type) -> bool {
        let is_block =
            self.as_struct(self.without_arrays(ty).0).is_some_and(|inner| inner.is_block);
        self.as_array(ty).is_some()
            && (is_block || self.facts(ty).contains.contains(super::Contains::OPAQUE))
    }

    /// `ty` with the type inside all of its arrays replaced.
    pub fn with_innermost(&mut self, ty: Type, innermost: Type) -> Type {
        let Some(array) = self.as_array(ty) else { return innermost };
        let element = self.with_innermost(array.element, innermost);
        self.intern(Kind::Array(Array { element, ..array }))
    }

    /// The type of every element of an array, matrix or vector, and how many there are.
    #[inline]
    pub fn elements(&self, ty: Type) -> Option<(Type, u32)> {
        let numeric = match self.entry(ty).map(|entry| &entry.kind) {
            Some(Kind::Array(array)) => return Some((array.element, array.length)),
            Some(&Kind::Numeric(shape, _)) => Type::numeric(shape),
            _ => ty,
        };
        numeric.numeric_elements()
    }

    /// How many members, elements, columns or components `ty` has.
    pub fn child_count(&self, ty: Type) -> u32 {
        self.elements(ty).map_or(self.members_of(ty).len() as u32, |(_, count)| count)
    }

    /// The type of every element of an array, matrix or vector.
    #[inline]
    pub fn element(&self, ty: Type) -> Option<Type> {
        self.elements(ty).map(|(element, _)| element)
    }

    /// The type of member or element `index`, if there is one.
    #[inline]
    pub fn child(&self, ty: Type, index: u32) -> Option<Type> {
        match self.elements(ty) {
            Some((element, count)) => (index < count).then_some(element),
            None => self.members_of(ty).get(index as usize).map(|member| member.ty),
        }
    }

    /// `ty` without layout or interface decorations: the type of a value or local variable.
    #[inline]
    pub fn bare(&mut self, ty: Type) -> Type {
        if self.entry(ty).is_none() { ty } else { self.bare_entry(ty) }
    }

    /// What [`Types::bare`] returns, unless that type has yet to be made.
    #[inline]
    pub(crate) fn known_bare(&self, ty: Type) -> Option<Type> {
        let Some(entry) = self.entry(ty) else { return Some(ty) };
        match entry {
            entry if !entry.facts.contains.has_layout() => Some(ty),
            Entry { kind: Kind::Numeric(shape, _), .. } => Some(Type::numeric(*shape)),
            _ => *self.bare.get(ty.entry_index())?,
        }
    }

    fn bare_entry(&mut self, ty: Type) -> Type {
        if let Some(bare) = self.known_bare(ty) {
            return bare;
        }
        let bare = match self.kind(ty) {
            Kind::Array(array) => {
                let element = self.bare(array.element);
                self.intern(Kind::Array(Array { element, stride: 0, ..array }))
            }
            Kind::Struct(structure) => {
                let mut members = self.members(structure).to_vec();
                for member in &mut members {
                    *member = Member::new(member.name, self.bare(member.ty));
                }
                self.add_struct(structure.name, false, &members)
            }
            _ => ty,
        };
        self.set_bare(ty, bare);
        bare
    }

    /// Records the bare form of a type of the table.
    pub(super) fn set_bare(&mut self, ty: Type, bare: Type) {
        self.bare.resize(self.entries.len(), None);
        self.bare[ty.entry_index()] = Some(bare);
    }
}
