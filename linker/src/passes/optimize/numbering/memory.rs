//! Loads and stores: reusing what was loaded or stored, and dropping stores that are overwritten.
//!
//! Each kind of writable memory has a version, which each write to it advances. Two loads of one
//! place in one version give the same, and a load looks back past the stores that cannot touch it.

use super::{Numbering, Rules};
use crate::ir::*;
use crate::passes::access;
use smallvec::SmallVec;

/// How many stores a load looks back over, and how many a store can find dead.
const REACH: usize = 12;

/// The kinds of writable memory, of which none overlaps another.
const KINDS: usize = 4;

fn kind_of(mode: Mode) -> Option<usize> {
    match mode {
        Mode::StorageBlock | Mode::AtomicCounter => Some(0),
        Mode::Shared => Some(1),
        Mode::Output => Some(2),
        Mode::Private | Mode::Function => Some(3),
        _ => None,
    }
}

/// A state of one kind of memory.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Version(pub u32);

impl Version {
    pub const FIRST: Version = Version(0);
}

pub(super) struct MemoryStates {
    /// For each version: the store that made it and the version before, if that is known.
    history: Vec<Option<(Value, Version)>>,
    current: [Version; KINDS],
    /// The versions at the end of each block that has been passed.
    at_exit: Arena<Block, Option<[Version; KINDS]>>,
    /// The latest stores of the open block that nothing can have seen yet.
    unseen: SmallVec<[Value; REACH]>,
}

impl MemoryStates {
    pub fn new(blocks: usize) -> MemoryStates {
        let mut history = Vec::with_capacity(32);
        history.push(None);
        MemoryStates {
            history,
            current: [Version::FIRST; KINDS],
            at_exit: Arena::filled(None, blocks),
            unseen: SmallVec::new(),
        }
    }

    fn advance(&mut self, kind: usize, store: Option<Value>) {
        self.history.push(store.map(|store| (store, self.current[kind])));
        self.current[kind] = Version(self.history.len() as u32 - 1);
    }

    /// A back edge comes from a block that has not been passed, so a loop starts with new versions.
    pub fn enter(&mut self, cfg: &Cfg, block: Block) {
        self.unseen.clear();
        if let &[only] = cfg.predecessors(block)
            && let Some(versions) = self.at_exit[only].filter(|_| cfg.is_reachable(only))
        {
            self.current = versions;
            return;
        }
        for kind in 0..KINDS {
            let reachable = cfg.predecessors(block).iter().filter(|&&from| cfg.is_reachable(from));
            let mut versions = reachable.map(|&from| self.at_exit[from].map(|all| all[kind]));
            match versions.next().flatten().filter(|&first| versions.all(|it| it == Some(first))) {
                Some(agreed) => self.current[kind] = agreed,
                None => self.advance(kind, None),
            }
        }
    }

    pub fn leave(&mut self, block: Block) {
        self.at_exit[block] = Some(self.current);
    }

    /// Takes in any operation but a plain load or store, such as an atomic or a barrier.
    pub fn pass(&mut self, effects: Effects) {
        self.unseen.clear();
        if !effects.writes.is_empty() {
            (0..KINDS).for_each(|kind| self.advance(kind, None));
        }
    }
}

/// How two derefs into one kind of memory lie to each other.
#[derive(PartialEq, Eq)]
enum Overlap {
    Same,
    Apart,
    Unknown,
}

impl Numbering<'_, '_> {
    pub(super) fn deref(&mut self, deref: Value) -> Value {
        let function = &*self.builder.function;
        // A whole variable needs no search.
        if let Instruction { op: Op::Variable(variable), qualifiers, .. } =
            function.instructions[deref]
            && qualifiers.is_empty()
        {
            match self.roots[variable] {
                Some(root) if self.known[root].home == Some(self.block) => return root,
                root => self.known[deref].number = root.map_or(deref, |it| self.known[it].number),
            }
            self.known[deref].access = access::of_link(self.builder.declarations, function, deref);
            self.roots[variable] = Some(deref);
            return self.keep(deref);
        }
        let inherited = match *function.operands(deref) {
            [] => Qualifiers::empty(),
            [parent, ..]
                if matches!(function.op(parent), Some(Op::Cast | Op::PointerElement { .. })) =>
            {
                Qualifiers::VOLATILE
            }
            [parent, ..] => self.known[parent].access,
        };
        self.known[deref].access =
            inherited | access::of_link(self.builder.declarations, function, deref);
        if let &[_, index] = function.operands(deref) {
            let index = self.without_sign_cast(index);
            self.builder.function.set_operand(deref, 1, index);
        }
        self.reuse(deref, true)
    }

    /// The deref of a load or store and its mode, if the access may be merged with another.
    fn plain_access(&self, access: Value) -> Option<(Value, Mode)> {
        let function = &*self.builder.function;
        let deref = function.operands(access)[0];
        let Instruction { op, ty, .. } = function.instructions[deref];
        let qualifiers = function.instructions[access].qualifiers | self.known[deref].access;
        // A variable pointer can point anywhere, and says nothing of `coherent` or `volatile`.
        let is_plain = !qualifiers.intersects(Qualifiers::ACCESS)
            && !matches!(op, Op::Cast | Op::PointerElement { .. });
        Some((deref, self.builder.declarations.types.pointee(ty).filter(|_| is_plain)?.0))
    }

    pub(super) fn load(&mut self, load: Value) -> Value {
        let Instruction { op, ty, qualifiers, .. } = self.builder.function.instructions[load];
        let Some((deref, mode)) = self.plain_access(load) else {
            // Loading a texture or image reads none of its texels.
            if self.builder.function.is_block_local(&self.builder.declarations.types, load) {
                return self.reuse(load, true);
            }
            // What a coherent load sees may be a signal that other memory has been written.
            self.memory.pass(Op::Atomic(Atomic::AtomicLoad).effects());
            return self.keep(load);
        };
        // Numbers of fewer than 32 bits need further capabilities for anything but being moved.
        let is_ordinary = self.is_data(ty)
            && !self.builder.declarations.types.facts(ty).contains.intersects(Contains::SMALL);
        let Some(kind) = kind_of(mode) else {
            let is_widened =
                is_ordinary && self.rules != Rules::None && op == Op::Load && qualifiers.is_empty();
            return is_widened
                .then(|| self.load_whole_vector(deref, ty))
                .flatten()
                .unwrap_or_else(|| self.reuse(load, !self.is_data(ty)));
        };
        let mut version = self.memory.current[kind];
        for _ in 0..REACH {
            let Some((store, before)) = self.memory.history[version.0 as usize] else { break };
            let &[target, stored] = self.builder.function.operands(store) else { break };
            match self.overlap(deref, target) {
                Overlap::Same if is_ordinary => return stored,
                Overlap::Apart => version = before,
                _ => break,
            }
        }
        self.known[load].version = version;
        let mut unseen = std::mem::take(&mut self.memory.unseen);
        unseen.retain(|store| {
            self.overlap(deref, self.builder.function.operands(*store)[0]) == Overlap::Apart
        });
        self.memory.unseen = unseen;
        self.reuse(load, !self.is_data(ty))
    }

    /// Takes a component of a read-only vector from one load that serves the other components too.
    fn load_whole_vector(&mut self, deref: Value, ty: Type) -> Option<Value> {
        let &[vector, index] = &self.operands_if(deref, Op::Element)?[..] else { return None };
        let (_, whole) = self.builder.pointee(vector).ok()?;
        let rows = whole.shape().filter(|shape| shape.is_vector())?.rows;
        let index = self.builder.known(index).filter(|&index| index < rows.into())?;
        let loaded = self.make(Op::Load, whole, &[vector]);
        Some(self.make(Op::Extract(index), ty, &[loaded]))
    }

    pub(super) fn store(&mut self, store: Value) -> Value {
        let Some((deref, Some(kind))) =
            self.plain_access(store).map(|(deref, mode)| (deref, kind_of(mode)))
        else {
            self.memory.pass(Op::Store.effects());
            return self.keep(store);
        };
        let function = &mut *self.builder.function;
        let unseen = &mut self.memory.unseen;
        if let Some(position) =
            unseen.iter().position(|&earlier| function.operands(earlier)[0] == deref)
        {
            // It becomes a copy of its pointer, which nothing uses.
            let pointer = function.instructions[deref].ty;
            let dead = &mut function.instructions[unseen.remove(position)];
            (dead.op, dead.ty, dead.operands.len) = (Op::Copy, pointer, 1);
        } else if unseen.len() == REACH {
            unseen.remove(0);
        }
        unseen.push(store);
        self.memory.advance(kind, Some(store));
        self.keep(store)
    }

    fn overlap(&self, a: Value, b: Value) -> Overlap {
        if self.known[a].number == self.known[b].number {
            return Overlap::Same;
        }
        let (function, declarations) = (&*self.builder.function, &*self.builder.declarations);
        let links =
            |deref| function.chain(deref).collect::<SmallVec<[Value; 8]>>().into_iter().rev();
        // One buffer can be bound to several blocks, at any offsets.
        let mut is_in_buffer = false;
        for (a, b) in links(a).zip(links(b)) {
            let Instruction { op, ty, .. } = function.instructions[a];
            let Some((mode, pointee)) = declarations.types.pointee(ty) else { break };
            let is_block = || {
                declarations
                    .types
                    .as_struct(declarations.types.without_arrays(pointee).0)
                    .is_some_and(|it| it.is_block)
            };
            if matches!(op, Op::Variable(_) | Op::Local(_)) {
                is_in_buffer = matches!(mode, Mode::StorageBlock | Mode::AtomicCounter)
                    || mode == Mode::Shared && is_block();
            }
            if self.known[a].number == self.known[b].number {
                continue;
            }
            if is_in_buffer && (is_block() || mode == Mode::AtomicCounter) {
                break;
            }
            let index = |link: Value| self.builder.known(function.operands(link)[1]);
            let differs = match op {
                Op::Element => index(a).zip(index(b)).is_some_and(|(a, b)| a != b),
                _ => op != function.instructions[b].op,
            };
            if differs {
                return Overlap::Apart;
            }
        }
        Overlap::Unknown
    }
}
