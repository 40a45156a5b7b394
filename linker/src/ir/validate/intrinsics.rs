//! The types, scopes and stages of atomics and intrinsics.

use super::Validator;

use crate::diagnostic::{Code, Fault};
use crate::ir::signature::{integers, is_integer_scalar};
use crate::ir::*;
use spirv::Scope;

fn is_of_kind(kind: OperandKind, ty: Type, result: Type) -> bool {
    match kind {
        OperandKind::Void => ty == Type::VOID,
        OperandKind::Bool => ty == Type::BOOL,
        OperandKind::Ballot => integers(ty).is_some_and(|shape| shape.rows == 4),
        OperandKind::Data => ty.shape().is_some_and(|shape| !shape.is_matrix()),
        OperandKind::Result => ty == result,
        OperandKind::Integer
        | OperandKind::Constant
        | OperandKind::ExecutionScope
        | OperandKind::MemoryScope
        | OperandKind::Semantics => is_integer_scalar(ty),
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
        match (operation, operands) {
            (Some(GroupOperation::ClusteredReduce), &[ref rest @ .., size]) => {
                is_integer_scalar(size) && are_all_of_kind(intrinsic.kinds(), result, rest)
            }
            _ => are_all_of_kind(intrinsic.kinds(), result, operands),
        }
    }

    pub(super) fn check_constants(&self, info: &OpInfo, operands: &[Value]) -> Result<(), Fault> {
        let constant_kinds = [
            OperandKind::Constant,
            OperandKind::ExecutionScope,
            OperandKind::MemoryScope,
            OperandKind::Semantics,
        ];
        for (kind, &operand) in
            info.operands.kinds().zip(operands).filter(|(kind, _)| constant_kinds.contains(kind))
        {
            let bits = operand
                .as_constant()
                .and_then(|constant| self.declarations.constants.bits(constant));
            let bits = bits
                .ok_or_else(|| invalid("a scope, memory semantics or stream is not a constant"))?;
            let is_allowed = match (kind, Scope::from_u32(bits as u32)) {
                (OperandKind::Constant | OperandKind::Semantics, _)
                | (_, Some(Scope::Workgroup | Scope::Subgroup)) => true,
                (OperandKind::MemoryScope, Some(Scope::Device | Scope::Invocation)) => true,
                (OperandKind::MemoryScope, Some(Scope::QueueFamily)) => {
                    self.capabilities.contains(&Capability::VulkanMemoryModel)
                }
                _ => false,
            };
            if !is_allowed {
                let rule = "execution is scoped to a work group or subgroup, and memory to a device at most (OpenGL 4.6, C.4)";
                return Err(Code::Environment
                    .error(format!("an instruction has scope {bits}, which GL lacks"))
                    .rule(rule));
            }
        }
        Ok(())
    }

    pub(super) fn check_stream(&self, stream: Value) -> Result<(), Fault> {
        let is_later_stream = self.declarations.known(stream).is_some_and(|stream| stream > 0);
        if is_later_stream && !self.entry.has_mode(ExecutionMode::OutputPoints) {
            let fault = Code::StageMode
                .error("the geometry stage emits to several streams, but not points");
            return Err(
                fault.rule("only points can go to a stream other than 0 (OpenGL 4.6, 11.3.4.3)")
            );
        }
        Ok(())
    }
}
