//! Tables indexed by SPIR-V id, whose size follows the module's length and not its id bound.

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
    pub fn get(&self, id: u32) -> T {
        *self.dense.get(id as usize).unwrap_or_else(|| self.get_sparse(id))
    }

    /// A reference, since a copy that may come from either part would go through the stack.
    #[cold]
    #[inline(never)]
    fn get_sparse(&self, id: u32) -> &T {
        self.sparse.as_ref().and_then(|sparse| sparse.get(&id)).unwrap_or(&self.unset)
    }

    /// Sets the value of `id`, and returns what it was.
    #[inline(always)]
    pub fn replace(&mut self, id: u32, value: T) -> T {
        let slot = match self.dense.get_mut(id as usize) {
            Some(slot) => slot,
            None => Self::sparse_slot(&mut self.sparse, id),
        };
        std::mem::replace(slot, value)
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
