//! Atomics, and operations on the machine around an invocation. Names and meanings are SPIR-V's.

/// What an intrinsic's result or operand must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Void,
    Bool,
    /// An integer scalar.
    Integer,
    /// Four unsigned integers.
    Ballot,
    /// Any scalar or vector.
    Data,
    /// The type of the result.
    Result,
    /// An integer constant.
    Constant,
    ExecutionScope,
    MemoryScope,
    Semantics,
}

macro_rules! intrinsics {
    ($(#[$doc:meta])* $name:ident { $($result:ident $operands:tt => $($op:ident)+;)* }) => {
        super::opcodes::opcodes! { $(#[$doc])* $name from spirv::Op { $($($op)+)* } }

        impl $name {
            /// The role of the result, and of each operand.
            pub const fn roles(self) -> (Role, &'static [Role]) {
                use Role::*;
                match self {
                    $($(Self::$op)|+ => ($result, &$operands),)*
                }
            }
        }
    };
}

intrinsics! {
    /// An atomic operation. Its operands follow those that say where it acts.
    Atomic {
        Data [MemoryScope, Semantics] => AtomicLoad AtomicIIncrement AtomicIDecrement;
        Void [MemoryScope, Semantics, Data] => AtomicStore;
        Data [MemoryScope, Semantics, Result] => AtomicExchange AtomicIAdd AtomicISub AtomicSMin
            AtomicUMin AtomicSMax AtomicUMax AtomicAnd AtomicOr AtomicXor AtomicFAddEXT;
        Data [MemoryScope, Semantics, Semantics, Result, Result] => AtomicCompareExchange;
    }
}

intrinsics! {
    /// A barrier, or a geometry, subgroup or other special operation.
    ///
    /// A clustered reduction has its cluster size as one more operand.
    Intrinsic {
        Void [ExecutionScope, MemoryScope, Semantics] => ControlBarrier;
        Void [MemoryScope, Semantics] => MemoryBarrier;
        Void [] => EmitVertex EndPrimitive DemoteToHelperInvocation BeginInvocationInterlockEXT
            EndInvocationInterlockEXT;
        Void [Constant] => EmitStreamVertex EndStreamPrimitive;
        Bool [] => IsHelperInvocationEXT;
        Data [Constant] => ReadClockKHR;
        Bool [Integer] => ImageSparseTexelsResident;
        Ballot [Bool] => SubgroupBallotKHR;
        Bool [Bool] => SubgroupAllKHR SubgroupAnyKHR;
        Bool [Data] => SubgroupAllEqualKHR;
        Data [Result] => SubgroupFirstInvocationKHR;
        Data [Result, Integer] => SubgroupReadInvocationKHR;
        Bool [ExecutionScope] => GroupNonUniformElect;
        Bool [ExecutionScope, Bool] => GroupNonUniformAll GroupNonUniformAny;
        Bool [ExecutionScope, Data] => GroupNonUniformAllEqual;
        Ballot [ExecutionScope, Bool] => GroupNonUniformBallot;
        Bool [ExecutionScope, Ballot] => GroupNonUniformInverseBallot;
        Bool [ExecutionScope, Ballot, Integer] => GroupNonUniformBallotBitExtract;
        Integer [ExecutionScope, Ballot] => GroupNonUniformBallotBitCount
            GroupNonUniformBallotFindLSB GroupNonUniformBallotFindMSB;
        Data [ExecutionScope, Result, Integer] => GroupNonUniformBroadcast GroupNonUniformShuffle
            GroupNonUniformShuffleXor GroupNonUniformShuffleUp GroupNonUniformShuffleDown
            GroupNonUniformQuadBroadcast GroupNonUniformQuadSwap;
        Data [ExecutionScope, Result] => GroupNonUniformBroadcastFirst GroupNonUniformIAdd
            GroupNonUniformFAdd GroupNonUniformIMul GroupNonUniformFMul GroupNonUniformSMin
            GroupNonUniformUMin GroupNonUniformFMin GroupNonUniformSMax GroupNonUniformUMax
            GroupNonUniformFMax GroupNonUniformBitwiseAnd GroupNonUniformBitwiseOr
            GroupNonUniformBitwiseXor GroupNonUniformLogicalAnd GroupNonUniformLogicalOr
            GroupNonUniformLogicalXor;
    }
}

impl Intrinsic {
    pub const fn has_effect(self) -> bool {
        matches!(self.roles().0, Role::Void)
    }
}
