//! The table of SPIR-V ids, whose size follows the module's length and not its id bound.
//!
//! The forced inlining here is measured with `evaluate`, which says why.

use crate::binary::{Header, Instruction, Site};
use glspv_linker::diagnostic::Fault;
use glspv_linker::ir::{Constant, Type, Variable};
use hashbrown::HashMap;
use rspirv::spirv::Op;

/// What an id stands for.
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
    /// The instruction set of SPV_AMD_shader_explicit_vertex_parameter.
    ExplicitVertexParameter,
    /// An instruction set that can be dropped, or a result of one.
    NonSemantic,
    /// Something that needs no IR: a function type, a decoration group or a texel pointer type.
    Other,
    /// The variants from here on occur only while code is translated. Values, locals and blocks are
    /// numbered across functions, so a number below a function's first belongs to another function.
    Value(u32),
    Local(u32),
    Block(u32),
    /// The offset of an `OpImageTexelPointer`, which is read again by the atomic that uses it.
    Texel(u32),
}

#[derive(Clone, Copy, Debug, Default)]
struct Record {
    definition: Definition,
    /// Where its chain of annotations starts; 0 if it has none.
    annotations: u32,
}

/// What a module says of each id.
#[derive(Clone, Debug, Default)]
pub(super) struct Ids {
    dense: Vec<Record>,
    /// Ids past the dense part. Only a module with a bound far above its needs has any.
    sparse: Option<Box<HashMap<u32, Record>>>,
    /// The ids below this belong to the dense part.
    room: u32,
}

impl Ids {
    /// Readies an empty table for a module of this many `words`.
    #[inline]
    pub fn make_room(&mut self, header: Header, words: usize) {
        // This covers a compactly numbered module.
        self.room = (words / 3).min(header.bound as usize) as u32;
        // Under a huge bound all ids may be high, so the dense table waits for the first low one.
        if !is_huge(header, words) {
            self.make_dense();
        }
    }

    #[inline]
    fn make_dense(&mut self) {
        let mut dense = Vec::with_capacity(self.room as usize);
        // Id 0 is never valid. Marking it as taken spares a check at each definition.
        dense.push(Record { definition: Definition::Other, annotations: 0 });
        dense.resize(self.room.max(1) as usize, Record::default());
        self.dense = dense;
    }

    #[inline(always)]
    fn record(&self, id: u32) -> &Record {
        self.dense.get(id as usize).unwrap_or_else(|| self.sparse_record(id))
    }

    #[cold]
    fn sparse_record(&self, id: u32) -> &Record {
        const UNSET: &Record = &Record { definition: Definition::None, annotations: 0 };
        self.sparse.as_ref().and_then(|sparse| sparse.get(&id)).unwrap_or(UNSET)
    }

    #[inline]
    fn record_mut(&mut self, id: u32) -> &mut Record {
        if (id as usize) < self.dense.len() {
            &mut self.dense[id as usize]
        } else {
            self.sparse_record_mut(id)
        }
    }

    #[cold]
    fn sparse_record_mut(&mut self, id: u32) -> &mut Record {
        if id < self.room {
            self.make_dense();
            return &mut self.dense[id as usize];
        }
        let expected = if self.dense.is_empty() { self.room as usize / 2 } else { 0 };
        let new = || Box::new(HashMap::with_capacity(expected));
        self.sparse.get_or_insert_with(new).entry(id).or_default()
    }

    #[inline(always)]
    pub fn get(&self, id: u32) -> Definition {
        self.record(id).definition
    }

    #[inline]
    pub fn ty(&self, site: Site, id: u32) -> Result<Type, Fault> {
        match self.get(id) {
            Definition::Type(ty) | Definition::BufferBlock(ty) => Ok(ty),
            Definition::Other => Err(site.misuses(id, "a type of data")),
            _ => Err(site.misuses(id, "a type")),
        }
    }

    #[inline]
    pub fn constant(&self, site: Site, id: u32) -> Result<Constant, Fault> {
        match self.get(id) {
            Definition::Constant(constant) => Ok(constant),
            _ => Err(site.misuses(id, "a constant")),
        }
    }

    /// Whether `instruction` is from a set that can be dropped.
    #[inline]
    pub fn is_non_semantic(&self, instruction: &Instruction<'_>) -> bool {
        matches!(instruction.op(), Op::ExtInst | Op::ExtInstWithForwardRefsKHR)
            && self.get(instruction.operands[2]) == Definition::NonSemantic
    }

    #[inline]
    pub fn set(&mut self, id: u32, definition: Definition) {
        self.record_mut(id).definition = definition;
    }

    /// Records what `id` stands for. An id is defined once, and lies below the bound.
    #[inline]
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

    /// The fast path of [`Ids::define`], for a free id in the dense table. Says whether it applied.
    #[inline(always)]
    pub fn try_define(&mut self, id: u32, definition: Definition) -> bool {
        let record = self.dense.get_mut(id as usize);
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
        match &mut self.record_mut(id).definition {
            free @ Definition::None if header.admits(id) => *free = definition,
            _ => return Err(undefinable(header, site, id)),
        }
        Ok(())
    }

    /// A copy with room for the ids of the functions too, which an optimizer leaves further apart.
    pub fn for_translation(&self, header: Header, words: usize) -> Ids {
        let Ids { dense, sparse, .. } = self;
        if is_huge(header, words) {
            return self.clone();
        }
        let room = (words - words / 4).min(header.bound as usize).max(dense.len());
        let mut ids = Ids::default();
        ids.dense.reserve_exact(room);
        ids.dense.extend_from_slice(dense);
        ids.dense.resize(room, Record::default());
        sparse
            .iter()
            .flat_map(|sparse| &**sparse)
            .for_each(|(&id, &record)| *ids.record_mut(id) = record);
        ids
    }

    #[inline]
    pub fn annotations(&self, id: u32) -> u32 {
        self.record(id).annotations
    }

    #[inline]
    pub fn annotations_mut(&mut self, id: u32) -> &mut u32 {
        &mut self.record_mut(id).annotations
    }
}

/// Whether the id bound is so far above a module's length in `words` that a table of that size
/// would be wasteful.
fn is_huge(header: Header, words: usize) -> bool {
    header.bound as usize / 2 > words
}

#[cold]
fn undefinable(header: Header, site: Site, id: u32) -> Fault {
    match header.admits(id) {
        true => site.malformed(format_args!("defines %{id} a second time")),
        false => {
            site.malformed(format_args!("defines %{id}, but the id bound is {}", header.bound))
        }
    }
}
