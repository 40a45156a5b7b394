//! A port is an input or output variable. Its parts can each have their own location and decorations.

use super::Global;
use crate::Stage;
use crate::ir::layout::Path;
use crate::ir::{BuiltIn, Mode, Placement, Qualifiers, Shape, Type, VariableData};
use crate::query::{Direction, InterfaceSlot};
use smallvec::SmallVec;
use std::ops::Range;

/// An input or output variable of one stage.
#[derive(Clone, Copy)]
pub(super) struct Port<'a> {
    pub global: Global<'a>,
    /// Its type for one vertex.
    pub ty: Type,
    /// The length of the outer array of an interface that has an element for each vertex.
    pub vertices: Option<u32>,
    /// Where its entries in the slot map start and end, once it is linked.
    pub slot_bounds: (u32, u32),
    pub is_output: bool,
    /// Whether code uses it, or it is passed through.
    pub is_active: bool,
    pub is_patch: bool,
    /// Whether it must be an array with an element for each vertex (OpenGL 4.6, 7.4.1).
    pub is_per_vertex: bool,
    pub is_block: bool,
    /// Whether it is a struct or block, or an array of them.
    pub has_members: bool,
    /// Whether it is a built-in or a block of them.
    pub is_built_in: bool,
    /// Whether it is, or stands for, an input that goes on to the next stage in whole or in part
    /// (NV_geometry_shader_passthrough).
    pub is_passthrough: bool,
}

pub(super) type Ports<'a> = SmallVec<[Port<'a>; 8]>;

/// A port without members, or one member of a port's outermost struct.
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
        let mut port = Port::plain(global);
        port.look_inside();
        port
    }

    /// Adds a port to `ports`. Finishing it in place saves a copy.
    #[inline]
    pub fn push(ports: &mut Ports<'a>, global: Global<'a>) {
        ports.push(Port::plain(global));
        let data = global.data;
        let is_plain = data.ty.shape().is_some()
            && !data.qualifiers.intersects(Qualifiers::PATCH | Qualifiers::PER_VERTEX)
            && !global.stage.properties().has_arrayed_inputs;
        if !is_plain {
            ports.last_mut().into_iter().for_each(Port::look_inside);
        }
    }

    /// The port as it is if the variable is one scalar, vector or matrix.
    #[inline]
    fn plain(global: Global<'a>) -> Port<'a> {
        let data = global.data;
        Port {
            global,
            ty: data.ty,
            vertices: None,
            slot_bounds: (0, 0),
            is_output: data.mode == Mode::Output,
            is_active: global.usage.is_active(),
            is_patch: false,
            is_per_vertex: false,
            is_block: false,
            has_members: false,
            is_built_in: data.placement.built_in.is_some(),
            is_passthrough: false,
        }
    }

    /// Sets what only an aggregate, a patch or a per-vertex variable has.
    fn look_inside(&mut self) {
        let (data, types, stage) = (self.global.data, self.global.types(), self.global.stage);
        let mut qualifiers = data.qualifiers;
        if let Some(structure) = types.as_struct(types.without_arrays(data.ty).0) {
            let members = types.members(structure);
            self.is_block = structure.is_block;
            if let Some(first) = members.first() {
                qualifiers |= first.qualifiers;
                self.has_members = true;
                self.is_built_in |= types.placement(first).built_in.is_some();
            }
            if stage == Stage::Geometry {
                members.iter().for_each(|it| qualifiers |= it.qualifiers & Qualifiers::PASSTHROUGH);
            }
        }
        self.is_patch = qualifiers.contains(Qualifiers::PATCH)
            || matches!(
                data.placement.built_in,
                Some(BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner)
            );
        let is_arrayed = match data.mode {
            Mode::Input => {
                stage.properties().has_arrayed_inputs || qualifiers.contains(Qualifiers::PER_VERTEX)
            }
            Mode::Output => stage.properties().has_arrayed_outputs,
            _ => false,
        };
        if is_arrayed && !self.is_patch {
            self.is_per_vertex = true;
            self.is_passthrough = qualifiers.contains(Qualifiers::PASSTHROUGH);
            self.is_active |= self.is_passthrough;
            if let Some(array) = types.as_array(data.ty) {
                (self.ty, self.vertices) = (array.element, Some(array.length));
            }
        }
    }

    /// The output that a passthrough input implies.
    pub fn passed_on(&self) -> Port<'a> {
        Port { is_output: true, is_per_vertex: false, vertices: None, ..*self }
    }

    /// Whether it is an output that a passthrough input implies.
    pub fn is_passed_on(&self) -> bool {
        self.is_passthrough && self.is_output
    }

    /// Whether `part` is not passed on with the rest, and so leaves a gap in the locations.
    #[inline]
    pub fn withholds(&self, part: &Part<'_>) -> bool {
        self.is_passed_on() && !part.qualifiers.contains(Qualifiers::PASSTHROUGH)
    }

    /// Its entries in the slot map.
    pub fn slots(&self) -> Range<usize> {
        self.slot_bounds.0 as usize..self.slot_bounds.1 as usize
    }

    pub fn noun(&self) -> String {
        self.global.noun()
    }

    /// What the names of its parts start with.
    #[inline]
    pub fn root(&self) -> Path<'static> {
        match self.is_block.then(|| self.global.block_name()).flatten() {
            Some(_) if self.is_passed_on() => Path::anonymous(),
            Some(name) => self.global.member_prefix(name),
            None => Path::root(self.global.data.name),
        }
    }

    /// How many locations a vector of `shape` takes, or a column of a matrix (GLSL 4.60, 4.4.1).
    #[inline]
    pub fn locations_per_column(&self, shape: Shape) -> u32 {
        let is_attribute = self.global.stage == Stage::Vertex && !self.is_output;
        if is_attribute { 1 } else { shape.locations_per_column() }
    }

    /// Visits the parts of one vertex, in order.
    // Measured with `Walk`, which says why.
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

    /// The slot map's entry for `array_size` values of `shape` in `part`.
    #[inline]
    pub fn slot(
        &self,
        part: &Part<'_>,
        shape: Shape,
        array_size: u32,
        locations: Range<u32>,
        is_active: bool,
    ) -> InterfaceSlot {
        InterfaceSlot {
            stage: self.global.stage,
            direction: if self.is_output { Direction::Output } else { Direction::Input },
            variable: self.global.usage.variable,
            element: part.element,
            member: part.member.map(|(index, _)| index as u32),
            shape,
            array_size,
            locations,
            component: part.placement.component.unwrap_or(0),
            index: part.index().unwrap_or(0),
            stream: part.stream(),
            built_in: part.placement.built_in,
            qualifiers: part.qualifiers,
            is_per_patch: self.is_patch,
            is_active,
            source: None,
            capture: None,
        }
    }

    /// The location and component of its first part.
    pub fn start(&self) -> Option<(u32, u8)> {
        let (types, outer) = (self.global.types(), &self.global.data.placement);
        let first = types.members_of(types.without_arrays(self.ty).0).first();
        let placement = first.map_or(outer, |member| types.placement(member));
        Some((placement.location.or(outer.location)?, placement.component.unwrap_or(0)))
    }

    /// Whether it, or any of its members, is in another stream.
    pub fn leaves_stream_0(&self) -> bool {
        let types = self.global.types();
        let members = types.members_of(types.without_arrays(self.ty).0).iter();
        let streams = members.map(|member| types.placement(member).stream);
        streams.chain([self.global.data.placement.stream]).any(|stream| stream > Some(0))
    }

    /// Whether the stage uses `part`. Only the members of a block of built-ins are told apart.
    pub fn reaches(&self, part: &Part<'_>) -> bool {
        self.global.usage.reaches_member(part.member.map_or(0, |(index, _)| index))
            || self.is_passthrough && part.qualifiers.contains(Qualifiers::PASSTHROUGH)
    }
}
