//! The columns of the table of operations.

use super::Signature;
use crate::Stage;
use rspirv::grammar::INSTRUCTION_TABLE;
use spirv::Capability;
use std::sync::LazyLock;

/// One operation's row in the table. [`Op::info`](super::Op::info) gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OpInfo {
    /// What it takes.
    pub operands: Operands,
    /// What it does besides giving a result.
    pub effects: Effects,
    /// The one stage that has it, unless all do.
    pub stage: Option<Stage>,
    /// The SPIR-V instruction that it is written as, if there is one.
    pub opcode: Option<spirv::Op>,
    /// The capability that it needs, where the grammar does not tell that by its opcode.
    pub(super) capability: Option<&'static Capability>,
}

/// The operands of an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Operands {
    /// Values whose types follow a rule of arithmetic.
    Arithmetic(Signature),
    /// The operands of `first`, then those of `then`. An atomic's `first` say where it acts.
    Listed {
        /// The operands that come first.
        first: &'static [OperandKind],
        /// The operands that follow.
        then: &'static [OperandKind],
    },
    /// These, and then as many more as the operation's fields or types call for.
    AtLeast(&'static [OperandKind]),
}

/// What an operand, or the result of an atomic or intrinsic, must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OperandKind {
    /// No value.
    Void,
    /// A `bool`.
    Bool,
    /// An integer scalar.
    Integer,
    /// An unsigned integer scalar.
    Index,
    /// Four 32-bit unsigned integers.
    Ballot,
    /// Any scalar or vector.
    Data,
    /// A scalar or vector of integers.
    IntegerData,
    /// A scalar or vector of unsigned integers.
    UnsignedData,
    /// A scalar or vector of floating-point numbers.
    FloatData,
    /// A scalar or vector of `bool`s.
    BoolData,
    /// A value of the result's type.
    Result,
    /// An integer constant.
    Constant,
    /// A constant that says which invocations take part.
    ExecutionScope,
    /// A constant that says which invocations see the memory accesses.
    MemoryScope,
    /// A constant with SPIR-V's memory semantics.
    Semantics,
    /// A pointer that a chain of derefs in the same block gives.
    Deref,
    /// Any pointer, from any block.
    Pointer,
    /// A texture, a sampler or a storage image.
    Handle,
    /// A value whose type the operation decides.
    Value,
}

bitflags::bitflags! {
    /// The kinds of memory that an operation can touch.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Memory: u8 {
        /// What its first operand points to. That pointer's mode tells which memory it is.
        const POINTEE = 1;
        /// Uniform and storage blocks, and atomic counters.
        const BUFFERS = 1 << 1;
        /// The texels of storage images.
        const IMAGES = 1 << 2;
        /// The texels of textures, which no shader changes.
        const TEXTURES = 1 << 3;
        /// The work group's shared variables.
        const SHARED = 1 << 4;
        /// The stage's outputs.
        const OUTPUTS = 1 << 5;
        /// The invocation's own state: whether it runs or is a helper, its clock, and its variables.
        const INVOCATION = 1 << 6;
    }
}

/// What an operation does besides giving a result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effects {
    /// The memory that it reads, or whose accesses it orders.
    pub reads: Memory,
    /// The memory that it writes, or whose accesses it orders.
    pub writes: Memory,
    /// Whether it takes values from the neighbouring fragments, so that those must run it too.
    pub needs_derivatives: bool,
    /// Whether its result depends on which invocations of the subgroup run it.
    pub needs_subgroup: bool,
}

impl Effects {
    /// Whether the result depends on the operands alone.
    pub fn is_pure(self) -> bool {
        self == Effects::default()
    }

    /// Whether the operation matters even if nothing uses its result.
    pub const fn is_observable(self) -> bool {
        !self.writes.is_empty()
    }
}

impl Operands {
    /// The kind of each operand that has one, in order.
    pub fn kinds(self) -> impl Iterator<Item = OperandKind> {
        let (first, then): (&[_], &[_]) = match self {
            Operands::Arithmetic(_) => (&[], &[]),
            Operands::Listed { first, then } => (first, then),
            Operands::AtLeast(first) => (first, &[]),
        };
        first.iter().chain(then).copied()
    }
}

/// By opcode, the grammar's capabilities, but for those that every shader has.
static CAPABILITIES: LazyLock<Vec<(spirv::Op, &[Capability])>> = LazyLock::new(|| {
    let is_given =
        |capability: &Capability| matches!(capability, Capability::Shader | Capability::Matrix);
    let needy = INSTRUCTION_TABLE
        .iter()
        .filter(|entry| !entry.capabilities.is_empty() && !entry.capabilities.iter().any(is_given));
    let mut rows: Vec<_> = needy.map(|entry| (entry.opcode, entry.capabilities)).collect();
    rows.sort_unstable_by_key(|row| row.0 as u32);
    rows
});

impl OpInfo {
    /// The capabilities of which a module needs one to use the operation, besides `Shader`.
    pub fn capabilities(&self) -> &'static [Capability] {
        let of_grammar = |opcode: spirv::Op| {
            let found = CAPABILITIES.binary_search_by_key(&(opcode as u32), |row| row.0 as u32);
            found.ok().map(|index| CAPABILITIES[index].1)
        };
        self.capability
            .map(std::slice::from_ref)
            .or_else(|| of_grammar(self.opcode?))
            .unwrap_or(&[])
    }
}
