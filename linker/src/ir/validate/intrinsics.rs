//! The types, scopes and stages of atomics and intrinsics.

use super::Rules;
use crate::Stage;
use crate::diagnostic::{Code, Fault};
use crate::ir::signature::{integers, is_integer_scalar};
use crate::ir::*;
use spirv::Scope;

fn plays(role: Role, ty: Type, result: Type) -> bool {
    match role {
        Role::Void => ty == Type::VOID,
        Role::Bool => ty == Type::BOOL,
        Role::Ballot => integers(ty).is_some_and(|shape| shape.rows == 4),
        Role::Data => ty.shape().is_some_and(|shape| !shape.is_matrix()),
        Role::Result => ty == result,
        Role::Integer
        | Role::Constant
        | Role::ExecutionScope
        | Role::MemoryScope
        | Role::Semantics => is_integer_scalar(ty),
    }
}

fn all_play((result_role, roles): (Role, &[Role]), result: Type, operands: &[Type]) -> bool {
    plays(result_role, result, result)
        && roles.len() == operands.len()
        && roles.iter().zip(operands).all(|(&role, &ty)| plays(role, ty, result))
}

impl Rules<'_> {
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
        all_play(atomic.roles(), result, operands)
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
                is_integer_scalar(size) && all_play(intrinsic.roles(), result, rest)
            }
            _ => all_play(intrinsic.roles(), result, operands),
        }
    }

    pub(super) fn check_constants(&self, roles: &[Role], operands: &[Value]) -> Result<(), Fault> {
        let constant_roles =
            [Role::Constant, Role::ExecutionScope, Role::MemoryScope, Role::Semantics];
        for (&role, &operand) in
            roles.iter().zip(operands).filter(|(role, _)| constant_roles.contains(role))
        {
            let bits = operand
                .as_constant()
                .and_then(|constant| self.declarations.constants.bits(constant));
            let bits = bits
                .ok_or_else(|| invalid("a scope, memory semantics or stream is not a constant"))?;
            let is_allowed = match (role, Scope::from_u32(bits as u32)) {
                (Role::Constant | Role::Semantics, _)
                | (_, Some(Scope::Workgroup | Scope::Subgroup)) => true,
                (Role::MemoryScope, Some(Scope::Device | Scope::Invocation)) => true,
                (Role::MemoryScope, Some(Scope::QueueFamily)) => {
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

    pub(super) fn check_intrinsic(
        &self,
        intrinsic: Intrinsic,
        operands: &[Value],
    ) -> Result<(), Fault> {
        use Intrinsic::*;
        self.check_constants(intrinsic.roles().1, operands)?;
        match intrinsic {
            EmitVertex | EndPrimitive => self.only_in(Stage::Geometry, "emitting vertices"),
            EmitStreamVertex | EndStreamPrimitive => {
                self.only_in(Stage::Geometry, "emitting vertices")?;
                let is_later_stream =
                    self.declarations.known(operands[0]).is_some_and(|stream| stream > 0);
                if is_later_stream && !self.entry.has_mode(ExecutionMode::OutputPoints) {
                    let fault = Code::StageMode
                        .error("the geometry stage emits to several streams, but not points");
                    return Err(fault.rule(
                        "only points can go to a stream other than 0 (OpenGL 4.6, 11.3.4.3)",
                    ));
                }
                Ok(())
            }
            DemoteToHelperInvocation
            | IsHelperInvocationEXT
            | BeginInvocationInterlockEXT
            | EndInvocationInterlockEXT => {
                self.only_in(Stage::Fragment, "a helper or interlock operation")
            }
            _ => Ok(()),
        }
    }
}
