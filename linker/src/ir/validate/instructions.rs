//! The types and modes of each operation.

use super::Validator;
use super::interface::INTERLOCKS;
use super::intrinsics::takes_group_operation;

use crate::diagnostic::Fault;
use crate::ir::signature::{floats, integers, is_integer_scalar, is_word, vector_of};
use crate::ir::*;

impl Validator<'_> {
    /// The mode and pointee of an operand, which must be a deref.
    #[inline]
    fn deref(&self, value: Value) -> Option<(Mode, Type)> {
        let instruction = self
            .function
            .instructions
            .get(value)
            .filter(|instruction| instruction.op.is_deref())?;
        self.types().pointee(instruction.ty)
    }

    /// Whether a value of type `value` can be moved to or from `pointee` in one piece.
    #[inline]
    fn moves_whole(&self, pointee: Type, value: Type) -> bool {
        if pointee == value && value.shape().is_some() {
            return true;
        }
        let facts = self.types().facts(pointee);
        let is_sized = !facts.contains.contains(Contains::RUNTIME_ARRAY) && value != Type::VOID;
        is_sized
            && self.types().known_bare(pointee) == Some(value)
            && (facts.depth == 0 || pointee == value)
    }

    /// Checks an instruction whose operands have the types `of`. `None` means that those do not fit.
    #[inline]
    pub(super) fn check(
        &self,
        instruction: &Instruction,
        operands: &[Value],
        of: &[Type],
    ) -> Option<Result<(), Fault>> {
        let (types, ty) = (self.types(), instruction.ty);
        let is_typed = match (instruction.op, of) {
            (op @ Op::Alu(_), _) if op.info().stage.is_some_and(|stage| stage != self.stage()) => {
                return Some(self.check_rules(instruction, operands, of));
            }
            (Op::Alu(alu), _) => alu.accepts(types, ty, of) && ty != Type::VOID,
            (Op::Store, &[_, value]) => match self.deref(operands[0])? {
                (mode, pointee) if mode.is_writable() => {
                    self.moves_whole(pointee, value) && ty == Type::VOID
                }
                (mode, _) => {
                    return Some(Err(invalid(format!(
                        "a store writes to `{}` memory",
                        mode.name()
                    ))));
                }
            },
            (Op::Math(math), _) => math.accepts(types, ty, of),
            (Op::Variable(variable), []) => {
                let data = self.declarations.variables.get(variable)?;
                types.pointee(ty)? == (data.mode, data.ty)
            }
            (Op::Local(local), []) => {
                let declared = self.function.locals.get(local)?.ty;
                types.pointee(ty)? == (Mode::Function, declared)
                    && types.known_bare(declared)? == declared
            }
            (Op::Member(index), [_]) => {
                let (mode, whole) = self.deref(operands[0])?;
                types.pointee(ty)? == (mode, types.members_of(whole).get(index as usize)?.ty)
            }
            (Op::Element, &[_, index]) => {
                let (mode, whole) = self.deref(operands[0])?;
                types.pointee(ty)? == (mode, types.element(whole)?) && is_integer_scalar(index)
            }
            (Op::Load | Op::LoadPushConstant(_), [_]) => {
                let (mode, pointee) = self.deref(operands[0])?;
                self.moves_whole(pointee, ty)
                    && (mode == Mode::PushConstant) == (instruction.op != Op::Load)
            }
            (Op::Construct, _) => self.is_constructed(ty, of)?,
            (Op::Extract(index), &[whole]) => types.child(whole, index)? == ty && ty != Type::VOID,
            (Op::Insert(index), &[whole, part]) => {
                whole == ty && types.child(whole, index)? == part
            }
            (Op::Shuffle(picks), &[a, b]) => {
                let [a, b, result] = [a.shape()?, b.shape()?, ty.shape()?];
                [a, b, result]
                    .iter()
                    .all(|shape| shape.is_vector() && shape.scalar == result.scalar)
                    && picks[..result.rows.into()].iter().all(|&pick| pick < a.rows + b.rows)
            }
            (Op::Texture(texture), &[_, coordinate, ..])
                if texture.kind != TextureKind::Fetch && integers(coordinate).is_some() =>
            {
                let rule = "only a fetch has integer coordinates (GLSL 4.60, 8.9)";
                return Some(
                    Err(invalid("a texture is sampled at integer coordinates").rule(rule)),
                );
            }
            (Op::ImageLoad { .. } | Op::ImageStore, &[_, coordinates, ..])
                if floats(coordinates).is_some() =>
            {
                let rule = "an image has integer coordinates (GLSL 4.60, 8.12)";
                return Some(Err(
                    invalid("an image is accessed at floating-point coordinates").rule(rule)
                ));
            }
            (Op::ImageAtomic(_), &[image, ..]) if self.image(image, false).is_some() => {
                let rule = "atomics act on storage images (GLSL 4.60, 8.12)";
                return Some(Err(invalid("an atomic operation acts on a texture").rule(rule)));
            }
            (Op::Intrinsic(intrinsic, operation), _)
                if !takes_group_operation(intrinsic, operation, of.len()) =>
            {
                let name = print::mnemonic(instruction.op);
                return Some(Err(invalid(format!(
                    "`{name}` has a group operation or cluster size that does not suit it"
                ))));
            }
            _ => {
                return self
                    .is_typed(instruction, operands, of)?
                    .then(|| self.check_rules(instruction, operands, of));
            }
        };
        is_typed.then_some(Ok(()))
    }

    /// `Some(true)` if a less common instruction has the result and operands that its operation takes.
    fn is_typed(&self, instruction: &Instruction, operands: &[Value], of: &[Type]) -> Option<bool> {
        let (types, ty) = (self.types(), instruction.ty);
        Some(match (instruction.op, of) {
            (Op::Cast, &[from]) => from == ty && types.pointee(ty).is_some(),
            (Op::PointerElement { .. }, &[from, index]) => {
                from == ty
                    && matches!(types.pointee(ty)?.0, Mode::StorageBlock | Mode::Shared)
                    && is_integer_scalar(index)
            }
            (Op::ArrayLength, [_]) => {
                let is_member = matches!(self.function.op(operands[0])?, Op::Member(_));
                let (mode, array) = self.deref(operands[0])?;
                is_member
                    && mode == Mode::StorageBlock
                    && types.as_array(array)?.length == 0
                    && ty == Type::U32
            }
            (Op::Atomic(atomic), [_, rest @ ..]) => {
                self.is_atomic_typed(atomic, self.deref(operands[0])?.1, ty, rest)
            }
            (Op::Interpolate(at), [_, rest @ ..]) => {
                self.deref(operands[0])?.1 == ty
                    && is_interpolation_typed(at, ty, &operands[1..], rest)?
            }
            (Op::ComparePointers(_), &[a, b]) => {
                a == b && types.pointee(a).is_some() && ty == Type::BOOL
            }
            (Op::PointerDifference { .. }, &[a, b]) => {
                a == b && types.pointee(a).is_some() && is_integer_scalar(ty)
            }
            (Op::Parameter(index), []) => {
                *self.function.parameters.get(index as usize)? == ty && ty != Type::VOID
            }
            (Op::Call(callee), _) => {
                let callee = self.callees.get(callee.index())?;
                callee.result == ty && callee.parameters == of
            }
            (Op::Discard, []) => ty == Type::VOID,
            (Op::Copy, &[from]) => from == ty && ty != Type::VOID,
            (Op::Intrinsic(intrinsic, operation), _) => {
                self.is_intrinsic_typed(intrinsic, operation, ty, of)
            }
            (op, _) if op.variable().is_some() => self.is_lowered_typed(op, ty, operands, of)?,
            (op, _) => self.is_image_op_typed(op, ty, operands, of)?,
        })
    }

    fn is_constructed(&self, ty: Type, parts: &[Type]) -> Option<bool> {
        if let Some(Shape { scalar, rows, .. }) = vector_of(ty, Scalar::Bool..=Scalar::F64) {
            let mut given = 0;
            for &part in parts {
                given += u32::from(vector_of(part, scalar..=scalar)?.rows);
            }
            return Some(given == rows.into() && parts.len() > 1);
        }
        let is_composite = ty.shape().is_some()
            || matches!(self.types().kind(ty), Kind::Array(_) | Kind::Struct(_));
        let fits = (0..).zip(parts).all(|(at, &part)| self.types().child(ty, at) == Some(part));
        Some(is_composite && fits && parts.len() == self.types().child_count(ty) as usize)
    }

    /// The rules on modes and stages, for an instruction whose types are right.
    fn check_rules(
        &self,
        instruction: &Instruction,
        operands: &[Value],
        of: &[Type],
    ) -> Result<(), Fault> {
        let (op, info) = (instruction.op, instruction.op.info());
        if let Some(stage) = info.stage.filter(|&stage| stage != self.stage()) {
            return self.only_in(stage, &print::mnemonic(op));
        }
        self.check_constants(op, &info, operands)?;
        let mode = || self.types().pointee(of[0]).map_or(Mode::Function, |(mode, _)| mode);
        match op {
            Op::Atomic(_)
                if !matches!(mode(), Mode::StorageBlock | Mode::Shared | Mode::AtomicCounter) =>
            {
                Err(invalid(format!("an atomic operation acts on `{}` memory", mode().name())))
            }
            Op::Interpolate(_) if mode() != Mode::Input => {
                let rule =
                    "only an input from the stage before is interpolated (GLSL 4.60, 8.14.2)";
                Err(invalid(format!("`{}` memory is interpolated", mode().name())).rule(rule))
            }
            Op::Atomic(Atomic::AtomicStore) if mode() == Mode::AtomicCounter => {
                let rule = "a counter is read, or changed by an atomic function (GLSL 4.60, 8.10)";
                Err(invalid("an atomic store writes to a counter").rule(rule))
            }
            Op::Intrinsic(
                Intrinsic::BeginInvocationInterlockEXT | Intrinsic::EndInvocationInterlockEXT,
                _,
            ) if !INTERLOCKS.iter().any(|&mode| self.entry.has_mode(mode)) => {
                Err(invalid("a critical section needs an interlock execution mode"))
            }
            Op::Texture(_) | Op::TextureSize | Op::TextureLevels => self.check_texture_kind(op, of),
            _ => Ok(()),
        }
    }
}

pub(super) fn is_numbers(ty: Type) -> bool {
    floats(ty).or(integers(ty)).is_some()
}

/// Whether an interpolation gives `ty`, with the `operands` that follow those of its input.
pub(super) fn is_interpolation_typed(
    at: Interpolation,
    ty: Type,
    operands: &[Value],
    of: &[Type],
) -> Option<bool> {
    let has_operand = match (at, of) {
        (Interpolation::Centroid, []) => true,
        (Interpolation::Sample, &[sample]) => is_word(sample, 1),
        (Interpolation::Offset, &[offset]) => {
            floats(offset)?.rows == 2 && floats(offset)?.scalar != Scalar::F64
        }
        (Interpolation::Vertex, &[vertex]) => {
            is_integer_scalar(vertex) && operands[0].as_constant().is_some()
        }
        _ => false,
    };
    let is_interpolant = if at == Interpolation::Vertex {
        is_numbers(ty)
    } else {
        floats(ty)?.scalar != Scalar::F64
    };
    Some(has_operand && is_interpolant)
}
