//! Tables indexed by SPIR-V id, whose size follows the module's length and not its id bound.

use crate::binary::{Header, Site};
use glspv_linker::diagnostic::Fault;
use glspv_linker::ir::{Constant, Type, Variable};
use hashbrown::HashMap;

/// A map from ids, in which an id that was never set has the default value.
#[derive(Clone, Debug, Default)]
pub(super) struct IdMap<T> {
    dense: Vec<T>,
    /// Ids past the dense part. Only a module with a bound far above its needs has any.
    sparse: Option<Box<HashMap<u32, T>>>,
    unset: T,
}

impl<T: Copy + Default> IdMap<T> {
    /// A map for ids below `bound` that sets aside room for `room` of them at most.
    pub fn new(bound: u32, room: usize) -> Self {
        IdMap {
            dense: vec![T::default(); room.min(bound as usize)],
            sparse: None,
            unset: T::default(),
        }
    }

    #[inline(always)]
    pub fn get(&self, id: u32) -> &T {
        self.dense.get(id as usize).unwrap_or_else(|| self.get_sparse(id))
    }

    #[cold]
    #[inline(never)]
    fn get_sparse(&self, id: u32) -> &T {
        self.sparse.as_ref().and_then(|sparse| sparse.get(&id)).unwrap_or(&self.unset)
    }

    #[inline(always)]
    pub fn get_mut(&mut self, id: u32) -> &mut T {
        match self.dense.get_mut(id as usize) {
            Some(slot) => slot,
            None => Self::sparse_slot(&mut self.sparse, id),
        }
    }

    #[cold]
    #[inline(never)]
    fn sparse_slot(sparse: &mut Option<Box<HashMap<u32, T>>>, id: u32) -> &mut T {
        sparse.get_or_insert_default().entry(id).or_default()
    }
}

/// What an id outside functions stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Definition {
    #[default]
    None,
    Type(Type),
    /// A `BufferBlock` struct, or arrays of one.
    BufferBlock(Type),
    Constant(Constant),
    Variable(Variable),
    /// A variable that is a block of built-ins, or an array of them.
    BuiltInBlock(Variable),
    /// An index into the module's functions.
    Function(u32),
    /// An index into the module's strings.
    String(u32),
    /// The GLSL.std.450 instruction set.
    Glsl,
    /// An instruction set that can be dropped, or a result of one.
    NonSemantic,
    /// Something that needs no IR: a function type, a decoration group or a texel pointer type.
    Other,
}

impl Definition {
    #[inline(always)]
    pub fn is_global(self) -> bool {
        matches!(self, Definition::Variable(_) | Definition::BuiltInBlock(_))
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Record {
    definition: Definition,
    /// Where its chain of annotations starts; 0 if it has none.
    annotations: u32,
}

/// What a module says of each id outside its functions' bodies.
#[derive(Clone, Debug, Default)]
pub(super) struct Ids(IdMap<Record>);

impl Ids {
    /// Readies an empty table for a module of this many `words`.
    #[inline]
    pub fn make_room(&mut self, header: Header, words: usize) {
        // This covers a compactly numbered module.
        let room = (words / 3).min(header.bound as usize).max(1);
        let mut dense = Vec::with_capacity(room);
        // Every other id of the dense part can be defined.
        dense.push(Record { definition: Definition::Other, annotations: 0 });
        dense.resize(room, Record::default());
        self.0.dense = dense;
    }

    #[inline(always)]
    pub fn get(&self, id: u32) -> Definition {
        self.0.get(id).definition
    }

    #[inline(always)]
    pub fn ty(&self, site: Site, id: u32) -> Result<Type, Fault> {
        match self.get(id) {
            Definition::Type(ty) | Definition::BufferBlock(ty) => Ok(ty),
            _ => Err(site.misuses(id, "a type")),
        }
    }

    #[inline(always)]
    pub fn constant(&self, site: Site, id: u32) -> Result<Constant, Fault> {
        match self.get(id) {
            Definition::Constant(constant) => Ok(constant),
            _ => Err(site.misuses(id, "a constant")),
        }
    }

    #[inline(always)]
    pub fn set(&mut self, id: u32, definition: Definition) {
        self.0.get_mut(id).definition = definition;
    }

    /// Records what `id` stands for. An id is defined once, and lies below the bound.
    #[inline(always)]
    pub fn define(
        &mut self,
        header: Header,
        site: Site,
        id: u32,
        definition: Definition,
    ) -> Result<(), Fault> {
        match self.try_define(id, definition) {
            true => Ok(()),
            false => self.define_rare(header, site, id, definition),
        }
    }

    /// Does what [`Ids::define`] does if that is simple, and says whether it was.
    #[inline(always)]
    pub fn try_define(&mut self, id: u32, definition: Definition) -> bool {
        let record = self.0.dense.get_mut(id as usize);
        let free = record.filter(|record| matches!(record.definition, Definition::None));
        free.map(|record| record.definition = definition).is_some()
    }

    #[cold]
    fn define_rare(
        &mut self,
        header: Header,
        site: Site,
        id: u32,
        definition: Definition,
    ) -> Result<(), Fault> {
        if !header.admits(id) || self.get(id) != Definition::None {
            return Err(undefinable(header, site, id));
        }
        self.set(id, definition);
        Ok(())
    }

    /// Tells quickly which ids may be global variables: those that are, and those of a sparse module.
    #[inline(always)]
    pub fn global_test(&self) -> impl Fn(u32) -> bool {
        let dense = &self.0.dense[..];
        move |id| dense.get(id as usize).is_none_or(|record| record.definition.is_global())
    }

    #[inline(always)]
    pub fn annotations(&self, id: u32) -> u32 {
        self.0.get(id).annotations
    }

    #[inline(always)]
    pub fn annotations_mut(&mut self, id: u32) -> &mut u32 {
        &mut self.0.get_mut(id).annotations
    }
}

#[cold]
pub(super) fn undefinable(header: Header, site: Site, id: u32) -> Fault {
    match header.admits(id) {
        true => site.malformed(format_args!("defines %{id} a second time")),
        false => {
            site.malformed(format_args!("defines %{id}, but the id bound is {}", header.bound))
        }
    }
}
