//! An input or output, split into the parts that can each have their own location and decorations.

use super::Global;
use crate::Stage;
use crate::ir::layout::{self, Path, Place};
use crate::ir::{Array, BuiltIn, Kind, Mode, Placement, Qualifiers, Shape, Type};
use smallvec::SmallVec;

/// An input or output variable of one stage.
#[derive(Clone, Copy)]
pub(super) struct Port<'a> {
    pub global: Global<'a>,
    /// Its type for one vertex.
    pub ty: Type,
    /// The outer array of an interface that has an element for each vertex.
    pub vertices: Option<Array>,
    pub is_patch: bool,
    pub is_block: bool,
    /// Whether it is a built-in or a block of them.
    pub is_built_in: bool,
}

/// The whole of a port, or one member of its outermost struct.
pub(super) struct Part<'a> {
    pub path: &'a Path<'a>,
    pub ty: Type,
    /// The part's own placement, with what it inherits from the variable but for the location.
    pub placement: Placement,
    pub qualifiers: Qualifiers,
    /// The member's index and transform feedback offset.
    pub member: Option<(usize, Option<u32>)>,
    /// Which element of an array of structs or blocks it is in.
    pub element: u32,
}

impl<'a> Port<'a> {
    #[inline]
    pub fn new(global: Global<'a>) -> Port<'a> {
        let (types, data) = (global.types(), global.data);
        let built_in = data.placement.built_in;
        let mut port = Port {
            global,
            ty: data.ty,
            vertices: None,
            is_patch: data.qualifiers.contains(Qualifiers::PATCH)
                || matches!(built_in, Some(BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner)),
            is_block: false,
            is_built_in: built_in.is_some(),
        };
        if data.ty.shape().is_some() {
            return port;
        }
        if let Kind::Struct(structure) = types.kind(types.without_arrays(data.ty).0) {
            port.is_block = structure.is_block;
            if let Some(first) = types.members(structure).first() {
                port.is_patch |= first.qualifiers.contains(Qualifiers::PATCH);
                port.is_built_in |= types.placement(first).built_in.is_some();
            }
        }
        if port.is_per_vertex() {
            port.vertices = types.as_array(data.ty);
            port.ty = port.vertices.map_or(data.ty, |array| array.element);
        }
        port
    }

    pub fn is_output(&self) -> bool {
        self.global.data.mode == Mode::Output
    }

    /// Whether it must be an array with an element for each vertex (OpenGL 4.6, 7.4.1).
    #[inline]
    pub fn is_per_vertex(&self) -> bool {
        let is_arrayed = match self.global.data.mode {
            Mode::Input => (Stage::TessControl..=Stage::Geometry).contains(&self.global.stage),
            Mode::Output => self.global.stage == Stage::TessControl,
            _ => false,
        };
        is_arrayed && !self.is_patch
    }

    pub fn noun(&self) -> String {
        self.global.noun()
    }

    /// What the names of its parts start with.
    #[inline]
    pub fn root(&self) -> Path<'static> {
        let block_name = if self.is_block { self.global.block_name() } else { None };
        block_name.map_or(Path::root(self.global.data.name), |name| self.global.member_prefix(name))
    }

    /// How many locations one value of `shape` takes, and how many of those each column takes.
    #[inline]
    pub fn locations(&self, shape: Shape) -> (u32, u32) {
        let is_attribute = self.global.stage == Stage::Vertex && !self.is_output();
        let per_column = if shape.column().bytes() > 16 && !is_attribute { 2 } else { 1 };
        (per_column * u32::from(shape.columns), per_column)
    }

    /// How many locations a value of `ty` takes.
    fn location_count(&self, ty: Type) -> u64 {
        let mut count = 0;
        layout::walk(self.global.types(), Place::root(ty), &Path::ANONYMOUS, &mut |leaf| {
            if let Kind::Numeric(shape, _) = leaf.kind {
                count += u64::from(self.locations(shape).0) * u64::from(leaf.array_size());
            }
        });
        count
    }

    /// Whether it is a struct or block, or an array of them.
    #[inline]
    pub fn has_members(&self) -> bool {
        let types = self.global.types();
        self.ty.shape().is_none() && !types.members_of(types.without_arrays(self.ty).0).is_empty()
    }

    /// Visits the parts of one vertex, in order.
    #[inline]
    pub fn parts(&self, root: &Path<'_>, visit: &mut impl FnMut(Part<'_>)) {
        let data = self.global.data;
        if self.has_members() {
            return self.members(self.ty, root, &mut 0, visit);
        }
        let placement = Placement { location: None, ..data.placement };
        visit(Part {
            path: root,
            ty: self.ty,
            placement,
            qualifiers: data.qualifiers,
            member: None,
            element: 0,
        });
    }

    fn members(
        &self,
        ty: Type,
        path: &Path<'_>,
        element: &mut u32,
        visit: &mut impl FnMut(Part<'_>),
    ) {
        let (types, data) = (self.global.types(), self.global.data);
        if let Some(array) = types.as_array(ty) {
            for index in 0..array.length {
                let indexed = path.index(index);
                self.members(
                    array.element,
                    if self.is_block { path } else { &indexed },
                    element,
                    visit,
                );
            }
            return;
        }
        for (index, member) in types.members_of(ty).iter().enumerate() {
            let (own, outer) = (types.placement(member), data.placement);
            let placement = Placement {
                index: own.index.or(outer.index),
                stream: own.stream.or(outer.stream),
                xfb_buffer: own.xfb_buffer.or(outer.xfb_buffer),
                xfb_stride: own.xfb_stride.or(outer.xfb_stride),
                ..own
            };
            visit(Part {
                path: &path.field(member.name),
                ty: member.ty,
                placement,
                qualifiers: member.qualifiers | data.qualifiers,
                member: Some((index, member.offset)),
                element: *element,
            });
        }
        *element += 1;
    }

    /// The location and component of each part.
    pub fn positions(&self) -> SmallVec<[(Option<u64>, u8); 8]> {
        let mut positions = SmallVec::new();
        let mut next = self.global.data.placement.location.map(u64::from);
        self.parts(&Path::ANONYMOUS, &mut |part| {
            next = part.placement.location.map(u64::from).or(next);
            positions.push((next, part.placement.component.unwrap_or(0)));
            if part.member.is_some() {
                next = next.map(|location| location + self.location_count(part.ty));
            }
        });
        positions
    }

    /// Whether it, or any of its members, is in another stream.
    pub fn leaves_stream_0(&self) -> bool {
        let types = self.global.types();
        let members = types.members_of(types.without_arrays(self.ty).0).iter();
        let streams = members.map(|member| types.placement(member).stream);
        streams.chain([self.global.data.placement.stream]).any(|stream| stream > Some(0))
    }

    /// Whether code reaches `part`. Only the members of a block of built-ins are told apart.
    pub fn reaches(&self, part: &Part<'_>) -> bool {
        self.global.usage.reaches_member(part.member.map_or(0, |(index, _)| index))
    }
}
