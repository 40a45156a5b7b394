//! Constants and specialization constants.

use super::decorations::AnnotationKind;
use super::evaluate::Evaluator;
use super::ids::Definition;
use crate::binary::{Instruction, Site};
use glspv_linker::diagnostic::{Code, Fault};
use glspv_linker::ir::{self, Alu, Constant, Declarations, Literal, Name, Recipe, Scalar, Type};
use glspv_linker::translation::DeclaringConstants;
use rspirv::spirv::{BuiltIn, Op};
use smallvec::SmallVec;

type Parts = SmallVec<[Constant; 8]>;

/// The value of an `OpConstant` or `OpSpecConstant` of type `ty`.
#[inline]
fn bits(site: Site, ty: Type, words: &[u32]) -> Result<u64, Fault> {
    match words {
        &[bits] if (ty == Type::I32) | (ty == Type::U32) | (ty == Type::F32) => Ok(bits.into()),
        _ => bits_of_other_width(site, ty, words),
    }
}

#[cold]
fn bits_of_other_width(site: Site, ty: Type, words: &[u32]) -> Result<u64, Fault> {
    match (ty.as_scalar(), words) {
        (Some(Scalar::Bool) | None, _) => Err(misfit(site)),
        (Some(scalar), &[low]) if scalar.bytes() < 4 => Ok(scalar.truncate(low.into())),
        (Some(scalar), &[low, high]) if scalar.bytes() == 8 => {
            Ok(u64::from(high) << 32 | u64::from(low))
        }
        _ => Err(misfit(site)),
    }
}

#[cold]
fn misfit(site: Site) -> Fault {
    site.malformed("has a value that does not fit its type")
}

impl Evaluator<'_> {
    /// An `OpConstant`.
    #[inline]
    pub(super) fn number(
        &mut self,
        site: Site,
        ty: u32,
        words: &[u32],
    ) -> Result<Definition, Fault> {
        let ty = self.out.ids.ty(site, ty)?;
        Ok(Definition::Constant(self.add(ty, Literal::Scalar(bits(site, ty, words)?))))
    }

    /// Any constant but an `OpConstant` or a composite.
    pub(super) fn other_constant(
        &mut self,
        instruction: &Instruction<'_>,
    ) -> Result<Constant, Fault> {
        use Op::*;
        if instruction.form.results < 2 {
            return Err(instruction.unexpected("as a constant"));
        }
        let (op, operands) = (instruction.op(), instruction.operands);
        let ty = self.out.ids.ty(instruction.site, operands[0])?;
        let ty = self.out.declarations.types.bare(ty);
        let literal = match op {
            SpecConstant => Literal::Scalar(bits(instruction.site, ty, &operands[2..])?),
            ConstantTrue | SpecConstantTrue | ConstantFalse | SpecConstantFalse => {
                if ty != Type::BOOL {
                    return Err(misfit(instruction.site));
                }
                Literal::Scalar(matches!(op, ConstantTrue | SpecConstantTrue).into())
            }
            ConstantNull => Literal::Null,
            Undef => Literal::Undefined,
            SpecConstantOp => return self.operation(instruction, ty),
            _ => return Err(instruction.unexpected("as a constant")),
        };
        Ok(match op {
            SpecConstant | SpecConstantTrue | SpecConstantFalse => {
                self.settable(operands[1], ty, literal)
            }
            _ => self.add(ty, literal),
        })
    }

    #[inline]
    fn add(&mut self, ty: Type, literal: Literal<'_>) -> Constant {
        self.out.declarations.constants.declare(ty, literal)
    }

    fn type_of(&self, constant: Constant) -> Type {
        self.out.declarations.constants.ty(constant)
    }

    fn settable(&mut self, result: u32, ty: Type, default: Literal<'_>) -> Constant {
        let Some(id) = self.annotation(result, AnnotationKind::SpecId) else {
            return self.add(ty, default);
        };
        let values = self.values.unwrap_or_default();
        let set = values[..values.partition_point(|value| value.id <= id)]
            .last()
            .filter(|value| value.id == id);
        let literal = set
            .zip(ty.as_scalar())
            .map_or(default, |(set, scalar)| Literal::Scalar(scalar.truncate(set.bits)));
        let name = self
            .annotation(result, AnnotationKind::Name)
            .map_or(Name::default(), |at| self.names.copy(at));
        let value = self.add(ty, literal);
        self.out.declarations.constants.add_specialized(value, Recipe::Settable { id, name })
    }

    fn operands(&self, instruction: &Instruction<'_>, ids: &[u32]) -> Result<Parts, Fault> {
        let mut parts = Parts::with_capacity(ids.len());
        for &id in ids {
            parts.push(self.out.ids.constant(instruction.site, id)?);
        }
        Ok(parts)
    }

    #[inline(never)]
    pub(super) fn composite(
        &mut self,
        site: Site,
        ty: u32,
        id: u32,
        parts: &[u32],
    ) -> Result<Definition, Fault> {
        let ids = &self.out.ids;
        let Declarations { types, constants, .. } = &mut self.out.declarations;
        let ty = types.bare(ids.ty(site, ty)?);
        let parts = parts.iter().map(|&id| ids.constant(site, id));
        let Some(constant) = constants.compose(types, ty, parts)? else {
            return self.misfit_composite(site, ty).map(Definition::Constant);
        };
        self.note_work_group_size(site, id, constant)
    }

    /// Takes `constant` as the work group size, if `id` is decorated so.
    pub(super) fn note_work_group_size(
        &mut self,
        site: Site,
        id: u32,
        constant: Constant,
    ) -> Result<Definition, Fault> {
        if self.annotation(id, AnnotationKind::BuiltIn) == Some(BuiltIn::WorkgroupSize as u32) {
            let is_triple = self
                .type_of(constant)
                .shape()
                .is_some_and(|shape| shape.is_vector() && shape.rows == 3);
            let is_computed = !matches!(
                self.out.declarations.constants.recipe(constant),
                None | Some(Recipe::Composite)
            );
            let mut extent = |index| {
                let part = self.part(constant, index).filter(|_| is_triple).ok_or_else(|| {
                    site.malformed("is a `WorkgroupSize` that is not three integers")
                })?;
                let constants = &mut self.out.declarations.constants;
                Ok::<_, Fault>(if is_computed {
                    constants.add_specialized(part, Recipe::Extract(constant, vec![index]))
                } else {
                    part
                })
            };
            self.out.work_group_size = Some([extent(0)?, extent(1)?, extent(2)?]);
        }
        Ok(Definition::Constant(constant))
    }

    /// Handles a composite whose parts do not fit its type. That is an error, but for an array that
    /// a specialization constant sizes: its error waits, as another specialization may mend it.
    #[cold]
    fn misfit_composite(&mut self, site: Site, ty: Type) -> Result<Constant, Fault> {
        let fault = site.malformed("has parts that do not fit its type");
        if self.out.declarations.types.as_array(ty).is_none_or(|array| array.sized_by.is_none()) {
            return Err(fault);
        }
        self.out.invalid_size.get_or_insert(fault);
        Ok(self.add(ty, Literal::Undefined))
    }

    /// Evaluates an `OpSpecConstantOp`.
    fn operation(&mut self, instruction: &Instruction<'_>, ty: Type) -> Result<Constant, Fault> {
        let op = instruction.enumerant(instruction.operands[2], "opcode", Op::from_u32)?;
        let rest = &instruction.operands[3..];
        let id_count = match op {
            Op::CompositeExtract => 1,
            Op::CompositeInsert | Op::VectorShuffle => 2,
            _ => rest.len(),
        };
        let (ids, literals) = rest.split_at(id_count.min(rest.len()));
        let inputs = self.operands(instruction, ids)?;
        let unsupported = || {
            instruction.error(Code::Unsupported, format_args!("cannot hold `Op{op:?}` in a shader"))
        };
        let (value, recipe) = match (op, &inputs[..]) {
            (Op::CompositeExtract, &[whole]) => {
                let value =
                    literals.iter().try_fold(whole, |whole, &index| self.part(whole, index));
                (value, Recipe::Extract(whole, literals.to_vec()))
            }
            (Op::CompositeInsert, &[part, whole]) => (
                self.insert(whole, literals, part)?,
                Recipe::Insert { part, whole, indices: literals.to_vec() },
            ),
            (Op::VectorShuffle, &[a, b]) => {
                (self.shuffle(ty, a, b, literals), Recipe::Shuffle(a, b, literals.to_vec()))
            }
            _ => {
                let alu = Alu::from_spirv(op).ok_or_else(unsupported)?;
                if !alu.can_specialize() {
                    return Err(unsupported());
                }
                let operand_types: SmallVec<[Type; 4]> =
                    inputs.iter().map(|&input| self.type_of(input)).collect();
                let is_typed = alu.accepts(&self.out.declarations.types, ty, &operand_types);
                (
                    is_typed
                        .then(|| self.out.declarations.fold(ir::Op::Alu(alu), ty, &inputs))
                        .flatten(),
                    Recipe::Alu(alu, inputs.to_vec()),
                )
            }
        };
        let value = value.filter(|&value| self.type_of(value) == ty);
        let value = value.ok_or_else(|| {
            instruction.malformed(format_args!("has operands that do not fit `Op{op:?}`"))
        })?;
        // The result shares its parts with an operand, but later steps read those again for each.
        if let Literal::Composite(parts) = self.out.declarations.constants.literal(value) {
            self.growth.spend(parts.len() as u64)?;
        }
        Ok(self.out.declarations.constants.add_specialized(value, recipe))
    }

    fn part(&mut self, whole: Constant, index: u32) -> Option<Constant> {
        self.out.declarations.fold(ir::Op::Extract(index), Type::VOID, &[whole])
    }

    fn insert(
        &mut self,
        whole: Constant,
        indices: &[u32],
        part: Constant,
    ) -> Result<Option<Constant>, Fault> {
        let ty = self.type_of(whole);
        let Some((&index, deeper)) = indices.split_first() else {
            return Ok((self.type_of(part) == ty).then_some(part));
        };
        self.growth.spend(self.out.declarations.types.child_count(ty).into())?;
        let Some(old) = self.part(whole, index) else { return Ok(None) };
        let new = self.insert(old, deeper, part)?;
        Ok(new.and_then(|new| self.out.declarations.fold(ir::Op::Insert(index), ty, &[whole, new])))
    }

    fn shuffle(&mut self, ty: Type, a: Constant, b: Constant, picks: &[u32]) -> Option<Constant> {
        let shapes = [ty.shape()?, self.type_of(a).shape()?, self.type_of(b).shape()?];
        let fits = shapes.iter().all(|shape| shape.is_vector() && shape.scalar == shapes[0].scalar);
        let op = shuffle_of(ty, picks).filter(|_| fits)?;
        self.out.declarations.fold(op, ty, &[a, b])
    }
}

/// The operation that picks `components`, if there is one for each component of `result`.
pub(super) fn shuffle_of(result: Type, components: &[u32]) -> Option<ir::Op> {
    result.shape().filter(|shape| usize::from(shape.rows) == components.len())?;
    let mut picks = [0; 4];
    for (pick, &component) in picks.iter_mut().zip(components) {
        // An undefined component may be any.
        *pick = if component == u32::MAX { 0 } else { component.min(u8::MAX.into()) as u8 };
    }
    Some(ir::Op::Shuffle(picks))
}
