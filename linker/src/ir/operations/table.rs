//! The table of operations: what each takes, what it does, which stage has it, and its opcode, by
//! which the grammar gives its capability. The validator, the passes and the emitter all read it.

use super::OperandKind::{self, *};
use super::Signature::{self, *};
use super::rows::rows;
use super::{Effects, Interpolation, Memory, Op, OpInfo, Operands};
use crate::Stage;
use crate::ir::{Type, Types};
use spirv::{BuiltIn, Capability};

const ANY_STAGE: Option<Stage> = None;
const FRAGMENT: Option<Stage> = Some(Stage::Fragment);
const GEOMETRY: Option<Stage> = Some(Stage::Geometry);

const PURE: Effects = Effects {
    reads: Memory::empty(),
    writes: Memory::empty(),
    needs_derivatives: false,
    needs_subgroup: false,
};
const DERIVATIVES: Effects = Effects { needs_derivatives: true, ..PURE };
const SUBGROUP: Effects = Effects { needs_subgroup: true, ..PURE };
/// What other invocations can see.
const VISIBLE: Memory =
    Memory::BUFFERS.union(Memory::IMAGES).union(Memory::SHARED).union(Memory::OUTPUTS);

const fn reads(memory: Memory) -> Effects {
    Effects { reads: memory, ..PURE }
}

const fn writes(memory: Memory) -> Effects {
    Effects { writes: memory, ..PURE }
}

const fn updates(memory: Memory) -> Effects {
    Effects { reads: memory, writes: memory, ..PURE }
}

const fn pure<T>(operands: T) -> (T, Effects, Option<Stage>) {
    (operands, PURE, ANY_STAGE)
}

/// The kind of a result, and of each operand.
type Kinds = (OperandKind, &'static [OperandKind]);

/// The memory is that of the [`Op`] that holds the atomic.
const fn atomic(
    result: OperandKind,
    operands: &'static [OperandKind],
) -> (Kinds, Effects, Option<Stage>) {
    ((result, operands), updates(Memory::POINTEE), ANY_STAGE)
}

const fn subgroup(
    result: OperandKind,
    operands: &'static [OperandKind],
) -> (Kinds, Effects, Option<Stage>) {
    ((result, operands), SUBGROUP, ANY_STAGE)
}

rows! {
    /// A core arithmetic, logic, conversion or derivative operation.
    Alu from spirv::Op, taking Signature {
        pure(Floats(1)) => FNegate;
        pure(SingleFloat) => QuantizeToF16;
        (NarrowFloats(1), DERIVATIVES, FRAGMENT) => DPdx DPdy Fwidth DPdxFine DPdyFine FwidthFine
            DPdxCoarse DPdyCoarse FwidthCoarse;
        pure(Floats(2)) => FAdd FSub FMul FDiv FRem FMod;
        pure(Integers(1)) => SNegate Not;
        pure(SameIntegers(1)) => BitReverse;
        pure(Unsigned) => UDiv UMod;
        pure(Integers(2)) => IAdd ISub IMul SDiv SRem SMod BitwiseOr BitwiseXor BitwiseAnd;
        pure(Bools(1)) => LogicalNot;
        pure(Bools(2)) => LogicalEqual LogicalNotEqual LogicalOr LogicalAnd;
        pure(FloatTest(1)) => IsNan IsInf;
        pure(FloatTest(2)) => FOrdEqual FUnordEqual FOrdNotEqual FUnordNotEqual FOrdLessThan
            FUnordLessThan FOrdGreaterThan FUnordGreaterThan FOrdLessThanEqual FUnordLessThanEqual
            FOrdGreaterThanEqual FUnordGreaterThanEqual;
        pure(IntegerCompare) => IEqual INotEqual UGreaterThan SGreaterThan UGreaterThanEqual
            SGreaterThanEqual ULessThan SLessThan ULessThanEqual SLessThanEqual;
        pure(Shift) => ShiftRightLogical ShiftRightArithmetic ShiftLeftLogical;
        pure(Convert(true, false)) => ConvertFToS;
        pure(ToUnsigned(true)) => ConvertFToU;
        pure(ToUnsigned(false)) => UConvert;
        pure(Convert(false, true)) => ConvertSToF ConvertUToF;
        pure(Convert(false, false)) => BitCount;
        pure(Resize(false)) => SConvert;
        pure(Resize(true)) => FConvert;
        pure(Bitcast) => Bitcast;
        pure(BoolReduce) => Any All;
        pure(Dot) => Dot;
        pure(Scale) => VectorTimesScalar;
        pure(ScaleMatrix) => MatrixTimesScalar;
        pure(VectorTimesMatrix) => VectorTimesMatrix;
        pure(MatrixTimesVector) => MatrixTimesVector;
        pure(MatrixTimesMatrix) => MatrixTimesMatrix;
        pure(OuterProduct) => OuterProduct;
        pure(Transpose) => Transpose;
        pure(BitField(1)) => BitFieldSExtract BitFieldUExtract;
        pure(BitField(2)) => BitFieldInsert;
        pure(IntegerPair(false)) => IAddCarry ISubBorrow UMulExtended;
        pure(IntegerPair(true)) => SMulExtended;
        pure(Select) => Select;
        pure(ExtractDynamic) => VectorExtractDynamic;
        pure(InsertDynamic) => VectorInsertDynamic;
    }
}

rows! {
    /// A function of GLSL.std.450.
    Math from spirv::GlslStd450Op, taking Signature {
        pure(Floats(1)) => Round RoundEven Trunc FAbs FSign Floor Ceil Fract Sqrt InverseSqrt
            Normalize;
        pure(NarrowFloats(1)) => Radians Degrees Sin Cos Tan Asin Acos Atan Sinh Cosh Tanh Asinh
            Acosh Atanh Exp Log Exp2 Log2;
        pure(NarrowFloats(2)) => Atan2 Pow;
        pure(Cross) => Cross;
        pure(Floats(2)) => FMin FMax NMin NMax Step Reflect;
        pure(Floats(3)) => FClamp NClamp FMix SmoothStep Fma FaceForward;
        pure(Integers(1)) => SAbs SSign FindILsb;
        pure(Word) => FindSMsb FindUMsb;
        pure(Integers(2)) => UMin SMin UMax SMax;
        pure(Integers(3)) => UClamp SClamp;
        pure(FloatReduce(1)) => Length;
        pure(FloatReduce(2)) => Distance;
        pure(Inverse) => MatrixInverse;
        pure(Determinant) => Determinant;
        pure(FloatPair(true)) => ModfStruct;
        pure(FloatPair(false)) => FrexpStruct;
        pure(Ldexp) => Ldexp;
        pure(Refract) => Refract;
        pure(Pack(4)) => PackSnorm4x8 PackUnorm4x8;
        pure(Pack(2)) => PackSnorm2x16 PackUnorm2x16 PackHalf2x16;
        pure(Unpack(4)) => UnpackSnorm4x8 UnpackUnorm4x8;
        pure(Unpack(2)) => UnpackSnorm2x16 UnpackUnorm2x16 UnpackHalf2x16;
        pure(PackDouble) => PackDouble2x32;
        pure(UnpackDouble) => UnpackDouble2x32;
    }
}

rows! {
    /// An atomic operation. Its operands follow those that say where it acts.
    Atomic from spirv::Op, taking Kinds {
        atomic(Data, &[MemoryScope, Semantics]) => AtomicLoad AtomicIIncrement AtomicIDecrement;
        atomic(Void, &[MemoryScope, Semantics, Data]) => AtomicStore;
        atomic(Data, &[MemoryScope, Semantics, Result]) => AtomicExchange AtomicIAdd AtomicISub
            AtomicSMin AtomicUMin AtomicSMax AtomicUMax AtomicAnd AtomicOr AtomicXor AtomicFAddEXT;
        atomic(Data, &[MemoryScope, Semantics, Semantics, Result, Result]) => AtomicCompareExchange;
    }
}

rows! {
    /// A barrier, or a geometry, subgroup or other special operation.
    ///
    /// A clustered reduction has its cluster size as one more operand.
    Intrinsic from spirv::Op, taking Kinds {
        ((Void, &[ExecutionScope, MemoryScope, Semantics]), updates(VISIBLE), ANY_STAGE) =>
            ControlBarrier;
        ((Void, &[MemoryScope, Semantics]), updates(VISIBLE), ANY_STAGE) => MemoryBarrier;
        ((Void, &[]), updates(VISIBLE), FRAGMENT) => BeginInvocationInterlockEXT
            EndInvocationInterlockEXT;
        ((Void, &[]), updates(Memory::OUTPUTS), GEOMETRY) => EmitVertex EndPrimitive;
        ((Void, &[Constant]), updates(Memory::OUTPUTS), GEOMETRY) => EmitStreamVertex
            EndStreamPrimitive;
        ((Void, &[]), writes(Memory::INVOCATION), FRAGMENT) => DemoteToHelperInvocation;
        ((Bool, &[]), reads(Memory::INVOCATION), FRAGMENT) => IsHelperInvocationEXT;
        ((Data, &[Constant]), updates(Memory::INVOCATION), ANY_STAGE) => ReadClockKHR;
        ((Bool, &[Integer]), PURE, ANY_STAGE) => ImageSparseTexelsResident;
        subgroup(Ballot, &[Bool]) => SubgroupBallotKHR;
        subgroup(Bool, &[Bool]) => SubgroupAllKHR SubgroupAnyKHR;
        subgroup(Bool, &[Data]) => SubgroupAllEqualKHR;
        subgroup(Data, &[Result]) => SubgroupFirstInvocationKHR;
        subgroup(Data, &[Result, Integer]) => SubgroupReadInvocationKHR;
        subgroup(Bool, &[ExecutionScope]) => GroupNonUniformElect;
        subgroup(Bool, &[ExecutionScope, Bool]) => GroupNonUniformAll GroupNonUniformAny;
        subgroup(Bool, &[ExecutionScope, Data]) => GroupNonUniformAllEqual;
        subgroup(Ballot, &[ExecutionScope, Bool]) => GroupNonUniformBallot;
        subgroup(Bool, &[ExecutionScope, Ballot]) => GroupNonUniformInverseBallot;
        subgroup(Bool, &[ExecutionScope, Ballot, Index]) => GroupNonUniformBallotBitExtract;
        subgroup(Index, &[ExecutionScope, Ballot]) => GroupNonUniformBallotBitCount
            GroupNonUniformBallotFindLSB GroupNonUniformBallotFindMSB;
        subgroup(Data, &[ExecutionScope, Result, Index]) => GroupNonUniformBroadcast
            GroupNonUniformShuffle GroupNonUniformShuffleXor GroupNonUniformShuffleUp
            GroupNonUniformShuffleDown GroupNonUniformQuadBroadcast;
        subgroup(Data, &[ExecutionScope, Result, Constant]) => GroupNonUniformQuadSwap;
        subgroup(Data, &[ExecutionScope, Result]) => GroupNonUniformBroadcastFirst;
        subgroup(IntegerData, &[ExecutionScope, Result]) => GroupNonUniformIAdd GroupNonUniformIMul
            GroupNonUniformSMin GroupNonUniformSMax GroupNonUniformBitwiseAnd
            GroupNonUniformBitwiseOr GroupNonUniformBitwiseXor;
        subgroup(UnsignedData, &[ExecutionScope, Result]) => GroupNonUniformUMin GroupNonUniformUMax;
        subgroup(FloatData, &[ExecutionScope, Result]) => GroupNonUniformFAdd GroupNonUniformFMul
            GroupNonUniformFMin GroupNonUniformFMax;
        subgroup(BoolData, &[ExecutionScope, Result]) => GroupNonUniformLogicalAnd
            GroupNonUniformLogicalOr GroupNonUniformLogicalXor;
    }
}

impl Op {
    /// The operation's row in the table.
    ///
    /// ```
    /// # use glspv_linker as glspv;
    /// use glspv::Stage;
    /// use glspv::ir::{Alu, Op};
    ///
    /// assert!(Op::Alu(Alu::FAdd).info().effects.is_pure());
    /// assert!(Op::Store.info().effects.is_observable());
    ///
    /// let derivative = Op::Alu(Alu::DPdx).info();
    /// assert!(derivative.effects.needs_derivatives);
    /// assert_eq!(derivative.stage, Some(Stage::Fragment));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn info(self) -> OpInfo {
        self.row()
    }

    /// The effects in its [row](Op::info), at a fraction of the cost.
    pub fn effects(self) -> Effects {
        self.row().effects
    }

    // Only inlined does it shrink to the one column that `effects` needs, for 3% of optimizing.
    #[inline(always)]
    fn row(self) -> OpInfo {
        use Operands::{Arithmetic, AtLeast};
        use spirv::Op as Spirv;
        const TEXEL: &[OperandKind] = &[Handle, Value, Integer];
        const BYTES: &[OperandKind] = &[Integer, Integer];
        const PORT: &[OperandKind] = &[Integer, Integer, Integer];
        let takes = |first| Operands::Listed { first, then: &[] };
        let row = |operands, effects, opcode: Option<Spirv>| OpInfo {
            operands,
            effects,
            stage: ANY_STAGE,
            opcode,
            capability: None,
        };
        let plain = |first, opcode| row(takes(first), PURE, Some(opcode));
        let atomic = |atomic: Atomic, first, memory| {
            let operands = Operands::Listed { first, then: atomic.kinds().1 };
            row(operands, updates(memory), Some(atomic.to_spirv()))
        };
        let store =
            |first, memory| row(Operands::Listed { first, then: &[Data] }, writes(memory), None);
        let lowered_atomic =
            |op, first, memory| OpInfo { opcode: None, ..atomic(op, first, memory) };
        match self {
            Op::Alu(alu) => {
                let (signature, effects, stage) = *alu.row();
                OpInfo { stage, ..row(Arithmetic(signature), effects, Some(alu.to_spirv())) }
            }
            Op::Math(math) => row(Arithmetic(math.row().0), PURE, Some(Spirv::ExtInst)),
            Op::Intrinsic(intrinsic, operation) => {
                let ((_, first), effects, stage) = *intrinsic.row();
                let is_clustered = operation == Some(spirv::GroupOperation::ClusteredReduce);
                let then: &[_] = if is_clustered { &[Constant] } else { &[] };
                let row =
                    row(Operands::Listed { first, then }, effects, Some(intrinsic.to_spirv()));
                OpInfo {
                    stage,
                    capability: is_clustered.then_some(&Capability::GroupNonUniformClustered),
                    ..row
                }
            }

            Op::Variable(_) | Op::Local(_) | Op::Parameter(_) => row(takes(&[]), PURE, None),
            Op::Cast => plain(&[Pointer], Spirv::CopyObject),
            Op::PointerElement { .. } => plain(&[Pointer, Integer], Spirv::PtrAccessChain),
            Op::Member(_) => plain(&[Deref], Spirv::AccessChain),
            Op::Element => plain(&[Deref, Integer], Spirv::AccessChain),
            Op::ArrayLength => plain(&[Deref], Spirv::ArrayLength),
            Op::ComparePointers(true) => plain(&[Value, Value], Spirv::PtrEqual),
            Op::ComparePointers(false) => plain(&[Value, Value], Spirv::PtrNotEqual),
            Op::PointerDifference { .. } => plain(&[Value, Value], Spirv::PtrDiff),
            Op::Load | Op::LoadPushConstant(_) => {
                row(takes(&[Deref]), reads(Memory::POINTEE), Some(Spirv::Load))
            }
            Op::Store => row(takes(&[Deref, Value]), writes(Memory::POINTEE), Some(Spirv::Store)),
            Op::Atomic(op) => atomic(op, &[Deref], Memory::POINTEE),
            Op::Interpolate(at) => {
                let operands: &[_] =
                    if at == Interpolation::Centroid { &[Deref] } else { &[Deref, Value] };
                let effects = Effects { needs_derivatives: true, ..reads(Memory::POINTEE) };
                let capability = Some(&Capability::InterpolationFunction);
                OpInfo {
                    stage: FRAGMENT,
                    capability,
                    ..row(takes(operands), effects, Some(Spirv::ExtInst))
                }
            }

            Op::Phi(_) => row(AtLeast(&[]), PURE, Some(Spirv::Phi)),
            Op::Call(_) => {
                let anything = Effects {
                    needs_derivatives: true,
                    needs_subgroup: true,
                    ..updates(Memory::all())
                };
                row(AtLeast(&[]), anything, None)
            }
            Op::Discard => {
                OpInfo { stage: FRAGMENT, ..row(takes(&[]), writes(Memory::INVOCATION), None) }
            }

            Op::Copy => plain(&[Value], Spirv::CopyObject),
            Op::Construct => row(AtLeast(&[]), PURE, Some(Spirv::CompositeConstruct)),
            Op::Extract(_) => plain(&[Value], Spirv::CompositeExtract),
            Op::Insert(_) => plain(&[Value, Value], Spirv::CompositeInsert),
            Op::Shuffle(_) => plain(&[Value, Value], Spirv::VectorShuffle),

            Op::CombineSampler => plain(&[Handle, Handle], Spirv::SampledImage),
            Op::TextureOf => plain(&[Handle], Spirv::Image),
            Op::Texture(texture) => {
                let needs_derivatives = texture.has_implicit_lod();
                let effects = Effects { needs_derivatives, ..reads(Memory::TEXTURES) };
                let row = row(AtLeast(&[Handle, Value]), effects, texture.to_spirv());
                OpInfo { stage: FRAGMENT.filter(|_| needs_derivatives), ..row }
            }
            Op::TextureSize => row(AtLeast(&[Handle]), PURE, Some(Spirv::ImageQuerySize)),
            Op::ImageSize => plain(&[Handle], Spirv::ImageQuerySize),
            Op::TextureLevels => plain(&[Handle], Spirv::ImageQueryLevels),
            Op::TextureSamples | Op::ImageSamples => plain(&[Handle], Spirv::ImageQuerySamples),
            Op::ImageLoad { is_sparse } => {
                let opcode = if is_sparse { Spirv::ImageSparseRead } else { Spirv::ImageRead };
                row(takes(TEXEL), reads(Memory::IMAGES), Some(opcode))
            }
            Op::ImageStore => {
                let operands = Operands::Listed { first: TEXEL, then: &[Value] };
                row(operands, writes(Memory::IMAGES), Some(Spirv::ImageWrite))
            }
            Op::ImageAtomic(op) => atomic(op, TEXEL, Memory::IMAGES),

            Op::BlockLoad(_) => row(takes(BYTES), reads(Memory::BUFFERS), None),
            Op::BlockStore(_) => store(BYTES, Memory::BUFFERS),
            Op::BlockAtomic(_, op) | Op::CounterAtomic(_, op) => {
                lowered_atomic(op, BYTES, Memory::BUFFERS)
            }
            // None of these changes while a shader runs.
            Op::BlockSize(_) | Op::UniformLoad(_) | Op::SamplerAt(_) | Op::ImageAt(_) => {
                row(takes(&[Integer]), PURE, None)
            }
            Op::SharedLoad(_) => row(takes(&[Integer]), reads(Memory::SHARED), None),
            Op::SharedStore(_) => store(&[Integer], Memory::SHARED),
            Op::SharedAtomic(_, op) => lowered_atomic(op, &[Integer], Memory::SHARED),
            Op::PrivateLoad(_) => row(takes(&[Integer]), reads(Memory::INVOCATION), None),
            Op::PrivateStore(_) => store(&[Integer], Memory::INVOCATION),
            // A demote changes it.
            Op::InputLoad(_, Some(BuiltIn::HelperInvocation)) => {
                row(takes(PORT), reads(Memory::INVOCATION), None)
            }
            Op::InputLoad(..) => row(takes(PORT), PURE, None),
            Op::InputInterpolate(at, ..) => {
                let then: &[_] = if at == Interpolation::Centroid { &[] } else { &[Value] };
                let operands = Operands::Listed { first: PORT, then };
                let capability = Some(&Capability::InterpolationFunction);
                OpInfo { stage: FRAGMENT, capability, ..row(operands, DERIVATIVES, None) }
            }
            Op::OutputLoad(..) => row(takes(PORT), reads(Memory::OUTPUTS), None),
            Op::OutputStore(..) => store(PORT, Memory::OUTPUTS),
        }
    }
}

impl Alu {
    /// Whether it takes values from the neighbouring fragments.
    pub const fn is_derivative(self) -> bool {
        self.row().1.needs_derivatives
    }

    /// Whether the operation can give `result` from operands of these types.
    #[inline]
    pub fn accepts(self, types: &Types, result: Type, operands: &[Type]) -> bool {
        self.row().0.accepts(types, result, operands)
    }
}

impl Math {
    /// Whether the operation can give `result` from operands of these types.
    #[inline]
    pub fn accepts(self, types: &Types, result: Type, operands: &[Type]) -> bool {
        self.row().0.accepts(types, result, operands)
    }
}

impl Atomic {
    /// The kind of the result, and of each of the operation's own operands.
    pub const fn kinds(self) -> (OperandKind, &'static [OperandKind]) {
        self.row().0
    }
}

impl Intrinsic {
    /// The kind of the result, and of each of the operation's own operands.
    pub const fn kinds(self) -> (OperandKind, &'static [OperandKind]) {
        self.row().0
    }
}
