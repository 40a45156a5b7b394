//! The types, scopes and stages of atomics and intrinsics.

use super::Validator;

use crate::Stage;
use crate::diagnostic::{Code, Fault};
use crate::ir::signature::{bools, floats, integers, is_integer_scalar, is_word, unsigned};
use crate::ir::*;
use spirv::{MemorySemantics, Scope};

/// The semantics that only Vulkan's memory model has.
pub(crate) const VULKAN_SEMANTICS: MemorySemantics = MemorySemantics::OUTPUT_MEMORY
    .union(MemorySemantics::MAKE_AVAILABLE)
    .union(MemorySemantics::MAKE_VISIBLE)
    .union(MemorySemantics::VOLATILE);

fn is_of_kind(kind: OperandKind, ty: Type, result: Type) -> bool {
    match kind {
        OperandKind::Void => ty == Type::VOID,
        OperandKind::Bool => ty == Type::BOOL,
        OperandKind::Ballot => ty == Type::vector(Scalar::U32, 4),
        OperandKind::Index => unsigned(ty).is_some_and(Shape::is_scalar),
        OperandKind::IntegerData => integers(ty).is_some(),
        OperandKind::UnsignedData => unsigned(ty).is_some(),
        OperandKind::FloatData => floats(ty).is_some(),
        OperandKind::BoolData => bools(ty).is_some(),
        OperandKind::Data => ty.shape().is_some_and(|shape| !shape.is_matrix()),
        OperandKind::Result => ty == result,
        OperandKind::Integer => is_integer_scalar(ty),
        OperandKind::Constant
        | OperandKind::ExecutionScope
        | OperandKind::MemoryScope
        | OperandKind::Semantics => is_word(ty, 1),
        OperandKind::Deref | OperandKind::Pointer | OperandKind::Handle | OperandKind::Value => {
            true
        }
    }
}

fn are_all_of_kind(
    (result_kind, kinds): (OperandKind, &[OperandKind]),
    result: Type,
    operands: &[Type],
) -> bool {
    is_of_kind(result_kind, result, result)
        && kinds.len() == operands.len()
        && kinds.iter().zip(operands).all(|(&kind, &ty)| is_of_kind(kind, ty, result))
}

impl Validator<'_> {
    /// Whether `atomic` can act on memory of type `stored`.
    pub(super) fn is_atomic_typed(
        &self,
        atomic: Atomic,
        stored: Type,
        result: Type,
        operands: &[Type],
    ) -> bool {
        let takes = |scalar: Scalar| match atomic {
            Atomic::AtomicFAddEXT => scalar.is_float(),
            Atomic::AtomicLoad | Atomic::AtomicStore | Atomic::AtomicExchange => {
                scalar != Scalar::Bool
            }
            _ => scalar.is_integer(),
        };
        let is_wide_enough = |scalar: Scalar| {
            scalar.bits() == 32
                || scalar.bits() == 64 && self.capabilities.contains(&Capability::Int64Atomics)
        };
        are_all_of_kind(atomic.kinds(), result, operands)
            && stored.as_scalar().is_some_and(|scalar| takes(scalar) && is_wide_enough(scalar))
            && if atomic == Atomic::AtomicStore {
                operands.last() == Some(&stored)
            } else {
                result == stored
            }
    }

    pub(super) fn is_intrinsic_typed(
        &self,
        intrinsic: Intrinsic,
        operation: Option<GroupOperation>,
        result: Type,
        operands: &[Type],
    ) -> bool {
        let is_clock =
            result == Type::vector(Scalar::U64, 1) || result == Type::vector(Scalar::U32, 2);
        let operands = match (operation, operands) {
            (Some(GroupOperation::ClusteredReduce), [rest @ .., Type::U32]) => rest,
            (Some(GroupOperation::ClusteredReduce), _) => return false,
            _ => operands,
        };
        are_all_of_kind(intrinsic.kinds(), result, operands)
            && (is_clock || intrinsic != Intrinsic::ReadClockKHR)
    }

    /// Checks the operands that must be constants, and their values.
    pub(super) fn check_constants(
        &self,
        op: Op,
        info: &OpInfo,
        operands: &[Value],
    ) -> Result<(), Fault> {
        use OperandKind::{Constant, ExecutionScope, MemoryScope, Semantics};
        let mut on_match = None;
        for (kind, &operand) in info.operands.kinds().zip(operands) {
            if !matches!(kind, Constant | ExecutionScope | MemoryScope | Semantics) {
                continue;
            }
            // Specialization may choose a stream or a cluster size, but no scope or semantics.
            let specialized = || {
                let constant = operand.as_constant().filter(|_| kind == Constant)?;
                self.declarations.constants.bits(constant).map(|bits| bits as u32)
            };
            let value = self.declarations.known(operand).or_else(specialized).ok_or_else(|| {
            invalid("a scope, memory semantics, stream, direction or cluster size is not a constant")
        })?;
            match kind {
                Constant => self.check_parameter(op, value)?,
                Semantics => self.check_semantics(op, value, on_match.replace(value))?,
                _ => self.check_scope(op, kind, value)?,
            }
        }
        Ok(())
    }

    fn check_scope(&self, op: Op, kind: OperandKind, scope: u32) -> Result<(), Fault> {
        let is_barrier = matches!(op, Op::Intrinsic(Intrinsic::ControlBarrier, _));
        let rule = match (kind, Scope::from_u32(scope)) {
            (_, Some(Scope::Subgroup))
            | (
                OperandKind::MemoryScope,
                Some(Scope::Workgroup | Scope::Device | Scope::Invocation),
            ) => return Ok(()),
            (OperandKind::MemoryScope, Some(Scope::QueueFamily))
                if self.capabilities.contains(&Capability::VulkanMemoryModel) =>
            {
                return Ok(());
            }
            (_, Some(Scope::Workgroup)) if !is_barrier => {
                "a subgroup operation is scoped to its subgroup (KHR_shader_subgroup)"
            }
            (_, Some(Scope::Workgroup)) => match self.stage() {
                Stage::TessControl | Stage::Compute => return Ok(()),
                _ => {
                    "only compute and tessellation control shaders have `barrier` (GLSL 4.60, 8.16)"
                }
            },
            _ => {
                "execution is scoped to a work group or subgroup, and memory to a device at most (OpenGL 4.6, C.4)"
            }
        };
        let message = format!("`{}` has scope {scope}, which GL lacks for it", print::mnemonic(op));
        Err(Code::Environment.error(message).rule(rule))
    }

    /// For the second semantics of a compare-exchange, when it only reads, `on_match` is the first.
    fn check_semantics(&self, op: Op, bits: u32, on_match: Option<u32>) -> Result<(), Fault> {
        use MemorySemantics as M;
        let refuse = |why| Err(invalid(format!("the memory semantics {bits:#x} {why}")));
        let Some(semantics) = M::from_bits(bits) else {
            return refuse("have a bit with no meaning");
        };
        let orders = M::ACQUIRE | M::RELEASE | M::ACQUIRE_RELEASE | M::SEQUENTIALLY_CONSISTENT;
        // The orders have their bits from the weakest to the strongest.
        let order = semantics & orders;
        let atomic = op.atomic();
        let only_reads = on_match.is_some() || atomic == Some(Atomic::AtomicLoad);
        if order.bits().count_ones() > 1 {
            refuse("have more than one order")
        } else if semantics.intersects(VULKAN_SEMANTICS)
            && !self.capabilities.contains(&Capability::VulkanMemoryModel)
        {
            refuse("need the capability `VulkanMemoryModel`")
        } else if only_reads && order.intersects(M::RELEASE | M::ACQUIRE_RELEASE) {
            refuse("release, where nothing is written")
        } else if atomic == Some(Atomic::AtomicStore)
            && order.intersects(M::ACQUIRE | M::ACQUIRE_RELEASE)
        {
            refuse("acquire, where nothing is read")
        } else if on_match.is_some_and(|first| order.bits() > first & orders.bits()) {
            refuse("order a failed comparison more strongly than a successful one")
        } else {
            Ok(())
        }
    }

    /// Checks the stream, clock, direction or cluster size of an intrinsic.
    fn check_parameter(&self, op: Op, value: u32) -> Result<(), Fault> {
        use Intrinsic::*;
        let (is_allowed, what) = match op {
            Op::Intrinsic(EmitStreamVertex | EndStreamPrimitive, _) => {
                return self.check_stream(value);
            }
            Op::Intrinsic(ReadClockKHR, _) => {
                (matches!(Scope::from_u32(value), Some(Scope::Device | Scope::Subgroup)), "scope")
            }
            Op::Intrinsic(GroupNonUniformQuadSwap, _) => (value <= 2, "direction"),
            _ => (value.is_power_of_two(), "cluster size"),
        };
        match is_allowed {
            true => Ok(()),
            false => {
                Err(invalid(format!("`{}` cannot have the {what} {value}", print::mnemonic(op))))
            }
        }
    }

    fn check_stream(&self, stream: u32) -> Result<(), Fault> {
        if stream > 0 && !self.entry.has_mode(ExecutionMode::OutputPoints) {
            let fault = Code::StageMode
                .error("the geometry stage emits to several streams, but not points");
            return Err(
                fault.rule("only points can go to a stream other than 0 (OpenGL 4.6, 11.3.4.3)")
            );
        }
        Ok(())
    }
}

/// Whether `intrinsic` with `count` operands takes `operation`, and a cluster size only with a cluster.
pub(super) fn takes_group_operation(
    intrinsic: Intrinsic,
    operation: Option<GroupOperation>,
    count: usize,
) -> bool {
    use GroupOperation::*;
    use OperandKind::{BoolData, FloatData, IntegerData, UnsignedData};
    let (result, operands) = intrinsic.kinds();
    let is_arithmetic = matches!(result, IntegerData | UnsignedData | FloatData | BoolData);
    let scans = is_arithmetic || intrinsic == Intrinsic::GroupNonUniformBallotBitCount;
    match operation {
        Some(ClusteredReduce) => is_arithmetic && count == operands.len() + 1,
        Some(Reduce | InclusiveScan | ExclusiveScan) => scans && count == operands.len(),
        Some(_) => false,
        None => !scans,
    }
}
