//! Constants and specialization constants.

use super::evaluate::Evaluator;
use super::ids::Definition;
use super::roles::Role;
use crate::binary::{Instruction, Site};
use glspv_linker::diagnostic::{Code, Fault};
use glspv_linker::ir::{Alu, Constant, Declarations, Folded, Literal, Name, Recipe, Scalar, Type};
use rspirv::spirv::{BuiltIn, Op};
use smallvec::SmallVec;

type Parts = SmallVec<[Constant; 8]>;

/// The value of an `OpConstant` or `OpSpecConstant` of type `ty`.
#[inline(always)]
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
    #[inline(always)]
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

    #[inline(always)]
    fn add(&mut self, ty: Type, literal: Literal<'_>) -> Constant {
        self.out.declarations.constants.add(ty, literal)
    }

    fn type_of(&self, constant: Constant) -> Type {
        self.out.declarations.constants.ty(constant)
    }

    #[inline(never)]
    fn settable(&mut self, result: u32, ty: Type, default: Literal<'_>) -> Constant {
        let Some(id) = self.annotation(result, Role::SpecId) else {
            return self.add(ty, default);
        };
        let values = self.values.unwrap_or_default();
        let set = values[..values.partition_point(|value| value.id <= id)]
            .last()
            .filter(|value| value.id == id);
        let literal = set
            .zip(ty.as_scalar())
            .map_or(default, |(set, scalar)| Literal::Scalar(scalar.truncate(set.bits)));
        let name =
            self.annotation(result, Role::Name).map_or(Name::default(), |at| self.names.copy(at));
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
        if self.annotation(id, Role::BuiltIn) == Some(BuiltIn::WorkgroupSize as u32) {
            self.out.work_group_size = Some(constant);
        }
        Ok(Definition::Constant(constant))
    }

    /// An error, unless it is an array that another specialization may give the right length.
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
    #[inline(never)]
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
                if alu != Alu::Select
                    && alu.fold(Scalar::U32, Scalar::U32, 0, 0) == Folded::NotConstant
                {
                    return Err(unsupported());
                }
                let operand_types: SmallVec<[Type; 4]> =
                    inputs.iter().map(|&input| self.type_of(input)).collect();
                let is_typed = alu.accepts(&self.out.declarations.types, ty, &operand_types);
                (
                    is_typed.then(|| self.fold(alu, ty, &inputs)).flatten(),
                    Recipe::Alu(alu, inputs.to_vec()),
                )
            }
        };
        let value = value.filter(|&value| self.type_of(value) == ty);
        let value = value.ok_or_else(|| {
            instruction.malformed(format_args!("has operands that do not fit `Op{op:?}`"))
        })?;
        Ok(self.out.declarations.constants.add_specialized(value, recipe))
    }

    fn part(&mut self, whole: Constant, index: u32) -> Option<Constant> {
        let declarations = &mut self.out.declarations;
        declarations.constants.part(&declarations.types, whole, index)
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
        let count = self.out.declarations.types.child_count(ty);
        self.growth.spend(count.into())?;
        let mut parts: Vec<Constant> = (0..count).filter_map(|at| self.part(whole, at)).collect();
        let Some(&old) = parts.get(index as usize) else { return Ok(None) };
        Ok(self.insert(old, deeper, part)?.map(|new| {
            parts[index as usize] = new;
            self.add(ty, Literal::Composite(&parts))
        }))
    }

    fn shuffle(&mut self, ty: Type, a: Constant, b: Constant, picks: &[u32]) -> Option<Constant> {
        let shape = ty
            .shape()
            .filter(|shape| shape.is_vector() && usize::from(shape.rows) == picks.len())?;
        let (component, first_count) =
            (Type::vector(shape.scalar, 1), self.type_of(a).shape()?.rows.into());
        let mut parts = Parts::new();
        for &pick in picks {
            let part = match pick {
                u32::MAX => self.add(component, Literal::Undefined),
                _ if pick < first_count => self.part(a, pick)?,
                _ => self.part(b, pick - first_count)?,
            };
            parts.push(Some(part).filter(|&part| self.type_of(part) == component)?);
        }
        Some(self.add(ty, Literal::Composite(&parts)))
    }

    /// Applies `alu`, whose operand types are right, one component at a time.
    fn fold(&mut self, alu: Alu, ty: Type, inputs: &[Constant]) -> Option<Constant> {
        let constants = &self.out.declarations.constants;
        if alu == Alu::Select && constants.ty(inputs[0]) == Type::BOOL {
            let chosen = constants
                .bits(inputs[0])
                .map(|condition| inputs[if condition != 0 { 1 } else { 2 }]);
            return Some(chosen.unwrap_or_else(|| self.add(ty, Literal::Undefined)));
        }
        let shape = ty.shape()?;
        if shape.is_vector() {
            let mut parts = Parts::new();
            for at in 0..shape.rows.into() {
                let components: Parts =
                    inputs.iter().map(|&input| self.part(input, at)).collect::<Option<_>>()?;
                parts.push(self.fold(alu, Type::vector(shape.scalar, 1), &components)?);
            }
            return Some(self.add(ty, Literal::Composite(&parts)));
        }
        let operand = constants.ty(inputs[0]).as_scalar()?;
        let bits = constants.bits(inputs[0]).zip(constants.bits(inputs[inputs.len() - 1]));
        Some(match bits.map(|(a, b)| alu.fold(shape.scalar, operand, a, b)) {
            Some(Folded::Bits(bits)) => self.add(ty, Literal::Scalar(bits)),
            _ => self.add(ty, Literal::Undefined),
        })
    }
}
