//! Constants, and the specialization constants that have not been fixed.

use super::{Words, Writer};
use glspv_linker::ir::{Alu, Constant, Literal, Recipe, Scalar, Shape, Type};
use rspirv::spirv::{Decoration, Op, Word};
use smallvec::{SmallVec, smallvec};

/// A number as SPIR-V writes it: one word or two, and sign-extended if it is signed.
pub(super) fn literal_words(scalar: Scalar, bits: u64) -> SmallVec<[Word; 2]> {
    let bits = if scalar.is_signed() { scalar.sign_extend(bits) as u64 } else { bits };
    if scalar.bits() == 64 {
        smallvec![bits as Word, (bits >> 32) as Word]
    } else {
        smallvec![bits as Word]
    }
}

impl Writer<'_> {
    pub(super) fn scalar(&mut self, scalar: Scalar, bits: u64) -> Word {
        let ty = Some(self.ty(Type::vector(scalar, 1)));
        match scalar {
            Scalar::Bool => self.declare_once(
                if bits != 0 { Op::ConstantTrue } else { Op::ConstantFalse },
                ty,
                &[],
            ),
            _ => self.declare_once(Op::Constant, ty, &literal_words(scalar, bits)),
        }
    }

    /// The constant that picks member `index` in an access chain.
    pub(super) fn member_index(&mut self, index: u32) -> Word {
        let at = index as usize;
        if self.member_indices.len() <= at {
            self.member_indices.resize(at + 1, 0);
        }
        if self.member_indices[at] == 0 {
            self.member_indices[at] = self.scalar(Scalar::I32, index.into());
        }
        self.member_indices[at]
    }

    pub(super) fn constant(&mut self, constant: Constant) -> Word {
        if self.constant_ids[constant] == 0 {
            self.constant_ids[constant] =
                self.literal(constant, self.executable.declarations.constants.ty(constant));
        }
        self.constant_ids[constant]
    }

    /// `constant` as a value of `ty`, whose bare form is the constant's own type.
    pub(super) fn constant_as(&mut self, constant: Constant, ty: Type) -> Word {
        if self.types.facts(ty).depth == 0
            || self.executable.declarations.constants.ty(constant) == ty
        {
            return self.constant(constant);
        }
        let id = self
            .retyped_constants
            .get(&(constant, ty))
            .copied()
            .unwrap_or_else(|| self.literal(constant, ty));
        self.retyped_constants.insert((constant, ty), id);
        id
    }

    fn literal(&mut self, constant: Constant, ty: Type) -> Word {
        let (constants, id) = (&self.executable.declarations.constants, Some(self.ty(ty)));
        match (constants.literal(constant), ty.as_scalar()) {
            (Literal::Scalar(bits), Some(scalar)) => self.scalar(scalar, bits),
            (Literal::Composite(parts), _) => {
                let types = self.types;
                let typed = (0..)
                    .zip(parts)
                    .map(|(at, &part)| (part, types.child(ty, at).unwrap_or(Type::VOID)));
                let parts: Words = typed.map(|(part, ty)| self.constant_as(part, ty)).collect();
                let is_open = constants.recipe(constant).is_some();
                self.declare_once(
                    if is_open { Op::SpecConstantComposite } else { Op::ConstantComposite },
                    id,
                    &parts,
                )
            }
            (Literal::Undefined, _) => self.declare_once(Op::Undef, id, &[]),
            _ => self.declare_once(Op::ConstantNull, id, &[]),
        }
    }

    /// Declares every specialization constant, in order, so that each finds its operands declared.
    pub(super) fn specialization_constants(&mut self) {
        for (constant, recipe) in self.executable.declarations.constants.recipes() {
            self.constant_ids[*constant] = self.specialization_constant(*constant, recipe);
        }
    }

    #[deny(clippy::wildcard_enum_match_arm)]
    fn specialization_constant(&mut self, constant: Constant, recipe: &Recipe) -> Word {
        let constants = &self.executable.declarations.constants;
        let ty = constants.ty(constant);
        let (op, inputs, literals): (Op, &[Constant], &[Word]) = match recipe {
            &Recipe::Settable { id, name } => {
                let (scalar, bits) =
                    (ty.as_scalar().unwrap_or(Scalar::U32), constants.bits(constant).unwrap_or(0));
                let ty = Some(self.ty(ty));
                let result = match (scalar, bits) {
                    (Scalar::Bool, 0) => self.declare(Op::SpecConstantFalse, ty, &[]),
                    (Scalar::Bool, _) => self.declare(Op::SpecConstantTrue, ty, &[]),
                    _ => self.declare(Op::SpecConstant, ty, &literal_words(scalar, bits)),
                };
                self.decorate(result, None, Decoration::SpecId, Some(id));
                self.name(result, None, name);
                return result;
            }
            Recipe::Composite => return self.literal(constant, ty),
            Recipe::Alu(Alu::UConvert, inputs) => return self.zero_extended(inputs[0], ty),
            Recipe::Alu(alu, inputs) => (alu.to_spirv(), inputs, &[]),
            Recipe::Extract(whole, indices) => (Op::CompositeExtract, &[*whole], indices),
            Recipe::Insert { part, whole, indices } => {
                (Op::CompositeInsert, &[*part, *whole], indices)
            }
            Recipe::Shuffle(a, b, picks) => (Op::VectorShuffle, &[*a, *b], picks),
            _ => unreachable!("clippy checks that each recipe has an arm"),
        };
        let mut operands: Vec<Word> = inputs
            .iter()
            .map(|&input| self.constant(input))
            .chain(literals.iter().copied())
            .collect();
        // SPIR-V 1.0 wants a condition for each component.
        if let Some(shape) =
            ty.shape().filter(|_| op == Op::Select && constants.ty(inputs[0]) == Type::BOOL)
        {
            operands[0] = self.splat(
                Op::SpecConstantComposite,
                Shape::vector(Scalar::Bool, shape.rows),
                operands[0],
            );
        }
        self.operation(op, ty, &operands)
    }

    fn operation(&mut self, op: Op, ty: Type, operands: &[Word]) -> Word {
        let ty = self.ty(ty);
        self.declare(Op::SpecConstantOp, Some(ty), &[&[op as Word], operands].concat())
    }

    fn splat(&mut self, op: Op, shape: Shape, component: Word) -> Word {
        let ty = self.ty(Type::numeric(shape));
        if shape.is_scalar() {
            component
        } else {
            self.declare_once(op, Some(ty), &[component; 4][..shape.rows.into()])
        }
    }

    /// `OpUConvert` of a specialization constant came with SPIR-V 1.4. This extends the sign and masks it off.
    fn zero_extended(&mut self, input: Constant, ty: Type) -> Word {
        let (id, from) = (self.constant(input), self.executable.declarations.constants.ty(input));
        let converted = self.operation(Op::SConvert, ty, &[id]);
        let Some((from, to)) =
            from.shape().zip(ty.shape()).filter(|(from, to)| from.bytes() < to.bytes())
        else {
            return converted;
        };
        let mask = self.scalar(to.scalar, from.scalar.truncate(u64::MAX));
        let mask = self.splat(Op::ConstantComposite, to, mask);
        self.operation(Op::BitwiseAnd, ty, &[converted, mask])
    }
}
