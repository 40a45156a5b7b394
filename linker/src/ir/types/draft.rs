//! Building a struct where its members will stay.

use super::{Kind, MatrixLayout, Member, Struct, Type, Types};
use crate::ir::assembling::DeclaringTypes;
use crate::ir::{Name, Placement, Span};

/// A struct whose members can still change.
#[derive(Debug)]
pub struct StructDraft<'a> {
    pub(super) types: &'a mut Types,
    /// The index of its first member among those of all structs.
    pub(super) start: usize,
}

impl StructDraft<'_> {
    /// Adds a member after the others.
    #[inline]
    pub fn push(&mut self, member: Member) {
        self.types.members.push(member);
    }

    /// The members so far, to be decorated in place.
    #[inline]
    pub fn members(&mut self) -> &mut [Member] {
        &mut self.types.members[self.start..]
    }

    /// The placement of member `index`.
    #[inline]
    pub fn placement(&mut self, index: usize) -> &mut Placement {
        let Types { members, placements, .. } = self.types;
        let handle = &mut members[self.start + index].placement;
        let handle = *handle.get_or_insert_with(|| placements.push(Placement::NONE));
        &mut placements[handle]
    }

    /// Adds what `layout` says to the layout of member `index`, if that is a matrix or arrays of one.
    #[inline]
    pub fn lay_out_matrix(&mut self, index: usize, layout: MatrixLayout) {
        if layout != MatrixLayout::NONE {
            let ty = self.members()[index].ty;
            self.members()[index].ty = self.types.with_matrix_layout(ty, layout);
        }
    }

    /// Declares the struct, as an interface block if `is_block`.
    #[inline]
    pub fn finish(self, name: Name, is_block: bool) -> Type {
        let members = Span::between(self.start, self.types.members.len());
        self.types.push(Kind::Struct(Struct { name, is_block, members }))
    }
}

#[doc(hidden)]
impl DeclaringTypes for Types {
    #[inline]
    fn reserve(&mut self, aggregates: usize, members: usize) {
        (self.entries, self.members) =
            (Vec::with_capacity(aggregates), Vec::with_capacity(members));
    }

    #[inline]
    fn draft_struct(&mut self) -> StructDraft<'_> {
        StructDraft { start: self.members.len(), types: self }
    }
}

impl Types {
    fn with_matrix_layout(&mut self, ty: Type, added: MatrixLayout) -> Type {
        match self.kind(self.without_arrays(ty).0) {
            Kind::Numeric(shape, old) if shape.is_matrix() => {
                let stride = if added.stride == 0 { old.stride } else { added.stride };
                let layout = MatrixLayout { stride, row_major: old.row_major | added.row_major };
                let matrix = self.intern_entry(Kind::Numeric(shape, layout));
                self.with_innermost(ty, matrix)
            }
            _ => ty,
        }
    }
}
