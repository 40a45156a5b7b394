//! The rules for a block's offsets and strides (OpenGL 4.6, 7.6.2.3).

use crate::diagnostic::Code;
use crate::ir::layout::{Path, major_vectors};
use crate::ir::{
    Array, Contains, Declarations, Facts, Kind, MatrixLayout, Member, Scalar, Shape, Type,
};
use std::fmt::Arguments;

const EXPLICIT: &str =
    "a block is laid out with `Offset`, `ArrayStride` and `MatrixStride` (OpenGL 4.6, 7.6.2.3)";
const ALIGNED: &str =
    "offsets and strides are multiples of the base alignment (OpenGL 4.6, 7.6.2.3)";
const DISJOINT: &str = "members do not overlap, and offsets do not move when an array is \
    specialized (OpenGL 4.6, 7.6.2.3)";
const PADDED: &str = "nothing starts between the end of a struct or array and the next multiple \
    of its base alignment (OpenGL 4.6, 7.6.2.3)";
const NUMERIC: &str = "a block holds integers and floating-point numbers (OpenGL 4.6, 7.6.2.1)";
pub(super) const RUNTIME_ARRAYS: &str =
    "only the last member of a storage block can be a runtime array (OpenGL 4.6, C.4)";

/// Which alignments a block is held to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alignments {
    /// Arrays and structs are aligned to 16 bytes.
    UniformBlock,
    /// As a uniform block, and matrices are aligned and padded as arrays are, which `spirv-val` demands.
    PortableUniformBlock,
    /// Everything is aligned to its largest component or vector.
    StorageBlock,
}

/// One broken rule.
#[derive(Debug)]
pub struct Violation<'a> {
    /// Which kind of rule it is.
    pub code: Code,
    /// The member at fault.
    pub path: &'a Path<'a>,
    /// The index of that member in its struct, for when it has no name.
    pub member: usize,
    /// What is wrong, to follow the member's name.
    pub complaint: Arguments<'a>,
    /// The rule, with its place in the specification.
    pub rule: &'static str,
}

/// An upper bound on the members that [`check`] visits, to hold against a limit first.
pub fn cost(types: &crate::ir::Types, block: Type) -> u64 {
    let leaves = |member: &Member| types.facts(types.without_arrays(member.ty).0).leaves;
    types.members_of(block).iter().map(|member| u64::from(leaves(member))).sum()
}

/// Reports each rule that `block` breaks. The cost is that of walking one element of each array.
pub fn check(
    declarations: &Declarations,
    block: Type,
    alignments: Alignments,
    report: &mut dyn FnMut(Violation<'_>),
) {
    Checker { types: &declarations.types, alignments, report }.members(
        block,
        &Path::anonymous(),
        true,
    );
}

struct Checker<'a> {
    types: &'a crate::ir::Types,
    alignments: Alignments,
    report: &'a mut dyn FnMut(Violation<'_>),
}

/// A member, or an element inside one.
#[derive(Clone, Copy)]
struct Site<'a> {
    path: &'a Path<'a>,
    member: usize,
}

impl Checker<'_> {
    #[cold]
    fn broken(&mut self, site: Site<'_>, code: Code, rule: &'static str, complaint: Arguments<'_>) {
        (self.report)(Violation { code, path: site.path, member: site.member, complaint, rule });
    }

    /// The base alignment of `ty`, and whether the bytes up to its next multiple belong to it.
    #[inline]
    fn alignment(&self, ty: Type, facts: Facts) -> (u32, bool) {
        let as_array = self.alignments == Alignments::PortableUniformBlock && ty.shape().is_none();
        let padded = facts.depth > 0 || as_array;
        let least = if padded && self.alignments != Alignments::StorageBlock { 16 } else { 1 };
        (u32::from(facts.alignment).max(least), padded)
    }

    fn members(&mut self, structure: Type, path: &Path<'_>, is_block: bool) {
        let members = self.types.members_of(structure);
        let (mut end, mut is_ordered) = (0, true);
        for (index, member) in members.iter().enumerate() {
            let site = Site { path: &path.field(member.name), member: index };
            let facts = self.types.facts(member.ty);
            let (alignment, is_padded) = self.alignment(member.ty, facts);
            match member.offset {
                None => self.broken(
                    site,
                    Code::LayoutIncomplete,
                    EXPLICIT,
                    format_args!("has no `Offset`"),
                ),
                Some(offset) => {
                    self.aligned(site, "offset", offset, alignment);
                    is_ordered &= u64::from(offset) >= end;
                    end = padded_end(offset, facts, if is_padded { alignment } else { 1 });
                }
            }
            let is_tail = is_block
                && index + 1 == members.len()
                && self.alignments == Alignments::StorageBlock;
            self.contents(member.ty, site, is_tail);
        }
        if !is_ordered {
            self.overlaps(members, path);
        }
    }

    #[inline]
    fn aligned(&mut self, site: Site<'_>, what: &str, bytes: u32, alignment: u32) {
        if bytes & (alignment - 1) != 0 {
            let complaint =
                format_args!("has {what} {bytes}, which is not a multiple of {alignment}");
            self.broken(site, Code::LayoutAlignment, ALIGNED, complaint);
        }
    }

    #[inline]
    fn contents(&mut self, ty: Type, site: Site<'_>, may_be_unsized: bool) {
        match self.types.kind(ty) {
            Kind::Numeric(shape, matrix) if shape.is_matrix() => {
                self.matrix(ty, shape, matrix, site)
            }
            Kind::Numeric(shape, _) if shape.scalar != Scalar::Bool => {}
            Kind::Array(array) => self.array(ty, array, site, may_be_unsized),
            Kind::Struct(_) => self.members(ty, site.path, false),
            _ => {
                let complaint = format_args!("is a `bool`, an opaque type or a pointer");
                self.broken(site, Code::InvalidType, NUMERIC, complaint);
            }
        }
    }

    fn matrix(&mut self, ty: Type, shape: Shape, matrix: MatrixLayout, site: Site<'_>) {
        self.stride(
            ty,
            site,
            "`MatrixStride`",
            matrix.stride,
            major_vectors(shape, matrix).1.bytes(),
        );
    }

    fn array(&mut self, ty: Type, array: Array, site: Site<'_>, may_be_unsized: bool) {
        if array.length == 0 && !may_be_unsized {
            self.broken(site, Code::InvalidType, RUNTIME_ARRAYS, format_args!("has no length"));
        }
        self.stride(ty, site, "`ArrayStride`", array.stride, self.types.facts(array.element).size);
        self.contents(array.element, Site { path: &site.path.index(0), ..site }, false);
    }

    fn stride(&mut self, ty: Type, site: Site<'_>, what: &str, stride: u32, element_size: u32) {
        if stride == 0 {
            return self.broken(
                site,
                Code::LayoutIncomplete,
                EXPLICIT,
                format_args!("has no {what}"),
            );
        }
        self.aligned(site, what, stride, self.alignment(ty, self.types.facts(ty)).0);
        if stride < element_size {
            let complaint =
                format_args!("has {what} {stride}, but each element takes {element_size} bytes");
            self.broken(site, Code::LayoutOverlap, DISJOINT, complaint);
        }
    }

    /// Checks members that are not declared in rising order, which is legal, or that collide.
    #[cold]
    fn overlaps(&mut self, members: &[Member], path: &Path<'_>) {
        let mut order: Vec<(u32, u32)> = (0..)
            .zip(members)
            .filter_map(|(index, member)| Some((member.offset?, index)))
            .collect();
        order.sort_unstable();
        let (mut start, mut end, mut padding_end) = (0, 0, 0);
        for (offset, index) in order {
            let member = &members[index as usize];
            let site = Site { path: &path.field(member.name), member: index as usize };
            if u64::from(offset) < end {
                let complaint =
                    format_args!("at offset {offset} lies inside the member at offset {start}");
                self.broken(site, Code::LayoutOverlap, DISJOINT, complaint);
            } else if u64::from(offset) < padding_end {
                let complaint = format_args!(
                    "at offset {offset} lies in the padding of the member at offset {start}"
                );
                self.broken(site, Code::LayoutOverlap, PADDED, complaint);
            }
            let facts = self.types.facts(member.ty);
            let (alignment, is_padded) = self.alignment(member.ty, facts);
            if padded_end(offset, facts, 1) > end {
                (start, end) = (offset, padded_end(offset, facts, 1));
                padding_end = padded_end(offset, facts, if is_padded { alignment } else { 1 });
            }
        }
    }
}

#[inline]
fn padded_end(offset: u32, facts: Facts, alignment: u32) -> u64 {
    if facts.contains.contains(Contains::RUNTIME_ARRAY) {
        return u64::MAX;
    }
    let mask = u64::from(alignment) - 1;
    (u64::from(offset) + u64::from(facts.size) + mask) & !mask
}
