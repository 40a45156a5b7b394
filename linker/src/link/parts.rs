//! An input or output, split into the parts that can each have their own location and decorations.

use super::Global;
use crate::Stage;
use crate::ir::layout::{self, Path, Place};
use crate::ir::{BuiltIn, Kind, Mode, Placement, Qualifiers, Shape, Type, VariableData};
use smallvec::SmallVec;

/// An input or output variable of one stage.
#[derive(Clone, Copy)]
pub(super) struct Port<'a> {
    pub global: Global<'a>,
    /// Its type for one vertex.
    pub ty: Type,
    /// The length of the outer array of an interface that has an element for each vertex.
    pub vertices: Option<u32>,
    pub is_patch: bool,
    pub is_block: bool,
    /// Whether it is a struct or block, or an array of them.
    pub has_members: bool,
    /// Whether it is a built-in or a block of them.
    pub is_built_in: bool,
}

/// The whole of a port, or one member of its outermost struct.
pub(super) struct Part<'a> {
    pub path: &'a Path<'a>,
    pub ty: Type,
    /// The part's own placement.
    pub placement: &'a Placement,
    /// That of its variable.
    outer: &'a Placement,
    pub qualifiers: Qualifiers,
    /// The member's index and transform feedback offset.
    pub member: Option<(usize, Option<u32>)>,
    /// Which element of an array of structs or blocks it is in.
    pub element: u32,
}

/// What a member inherits from its variable.
impl Part<'_> {
    #[inline]
    pub fn index(&self) -> Option<u8> {
        self.placement.index.or(self.outer.index)
    }

    #[inline]
    pub fn stream(&self) -> u8 {
        self.placement.stream.or(self.outer.stream).unwrap_or(0)
    }

    pub fn xfb_buffer(&self) -> Option<u8> {
        self.placement.xfb_buffer.or(self.outer.xfb_buffer)
    }

    pub fn xfb_stride(&self) -> Option<u32> {
        self.placement.xfb_stride.or(self.outer.xfb_stride)
    }
}

impl<'a> Port<'a> {
    pub fn new(global: Global<'a>) -> Port<'a> {
        let mut port = Port::outline(global);
        port.look_inside();
        port
    }

    /// What is known without [`Port::look_inside`]. A copy made after that would wait for its writes.
    #[inline(always)]
    pub fn outline(global: Global<'a>) -> Port<'a> {
        let data = global.data;
        let built_in = data.placement.built_in;
        Port {
            global,
            ty: data.ty,
            vertices: None,
            is_patch: data.qualifiers.contains(Qualifiers::PATCH)
                || matches!(built_in, Some(BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner)),
            is_block: false,
            has_members: false,
            is_built_in: built_in.is_some(),
        }
    }

    #[inline(always)]
    pub fn look_inside(&mut self) {
        if self.ty.shape().is_none() {
            self.look_inside_aggregate();
        }
    }

    #[inline(never)]
    fn look_inside_aggregate(&mut self) {
        let types = self.global.types();
        if let Some(structure) = types.as_struct(types.without_arrays(self.ty).0) {
            self.is_block = structure.is_block;
            if let Some(first) = types.members(structure).first() {
                self.has_members = true;
                self.is_patch |= first.qualifiers.contains(Qualifiers::PATCH);
                self.is_built_in |= types.placement(first).built_in.is_some();
            }
        }
        if let Some(array) = types.as_array(self.ty).filter(|_| self.is_per_vertex()) {
            (self.ty, self.vertices) = (array.element, Some(array.length));
        }
    }

    pub fn is_output(&self) -> bool {
        self.global.data.mode == Mode::Output
    }

    /// Whether it must be an array with an element for each vertex (OpenGL 4.6, 7.4.1).
    #[inline]
    pub fn is_per_vertex(&self) -> bool {
        let (stage, mode) = (self.global.stage, self.global.data.mode);
        (Stage::TessControl..=Stage::Geometry).contains(&stage)
            && (mode == Mode::Input || mode == Mode::Output && stage == Stage::TessControl)
            && !self.is_patch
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
        let is_attribute = || self.global.stage == Stage::Vertex && !self.is_output();
        let per_column = if shape.column().bytes() > 16 && !is_attribute() { 2 } else { 1 };
        (per_column * u32::from(shape.columns), per_column)
    }

    /// How many locations a value of `ty` takes.
    fn location_count(&self, ty: Type) -> u64 {
        let mut count = 0;
        layout::walk(self.global.types(), Place::root(ty), &Path::anonymous(), &mut |leaf| {
            if let Kind::Numeric(shape, _) = leaf.kind {
                count += u64::from(self.locations(shape).0) * u64::from(leaf.array_size());
            }
        });
        count
    }

    /// Visits the parts of one vertex, in order.
    #[inline(always)]
    pub fn parts(&self, root: &Path<'_>, visit: &mut impl FnMut(&Part<'_>)) {
        let VariableData { ref placement, qualifiers, .. } = *self.global.data;
        if self.has_members {
            return self.members(self.ty, root, &mut 0, visit);
        }
        let (path, ty, outer) = (root, self.ty, placement);
        visit(&Part { path, ty, placement, outer, qualifiers, member: None, element: 0 });
    }

    fn members(
        &self,
        ty: Type,
        path: &Path<'_>,
        element: &mut u32,
        visit: &mut impl FnMut(&Part<'_>),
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
            visit(&Part {
                path: &path.field(member.name),
                ty: member.ty,
                placement: types.placement(member),
                outer: &data.placement,
                qualifiers: member.qualifiers | data.qualifiers,
                member: Some((index, member.offset)),
                element: *element,
            });
        }
        *element += 1;
    }

    /// The location and component of its first part.
    #[inline]
    pub fn start(&self) -> Option<(u64, u8)> {
        let placement = &self.global.data.placement;
        let (location, component) = match self.has_members {
            true => *self.positions().first()?,
            false => (placement.location.map(u64::from), placement.component.unwrap_or(0)),
        };
        Some((location?, component))
    }

    /// The location and component of each part.
    pub fn positions(&self) -> SmallVec<[(Option<u64>, u8); 8]> {
        let mut positions = SmallVec::new();
        let mut next = self.global.data.placement.location.map(u64::from);
        self.parts(&Path::anonymous(), &mut |part| {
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
