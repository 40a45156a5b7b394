//! Constant folding, for specialization and for passes.

mod floats;
mod integers;
mod scalar;

pub(crate) use scalar::Folded;

use super::{
    Alu, Constant, Declarations, Literal, Math, Op, Operands, Scalar, Shape, Signature, Type,
};
use smallvec::SmallVec;

type Parts = SmallVec<[Constant; 8]>;
type Bits = SmallVec<[u64; 16]>;

impl Op {
    /// Whether it is arithmetic whose result has, in each component, a function of that component
    /// of each vector among its operands. A scalar among vectors counts for all components.
    pub fn is_componentwise(self) -> bool {
        use Signature::*;
        let Operands::Arithmetic(signature) = self.info().operands else { return false };
        match signature {
            Floats(_) => {
                !matches!(self, Op::Math(Math::Normalize | Math::Reflect | Math::FaceForward))
            }
            NarrowFloats(_) | SingleFloat | Integers(_) | Word | SameIntegers(_) | Unsigned
            | Bools(_) | FloatTest(_) | IntegerCompare | Shift | Convert(..) | Resize(_)
            | ToUnsigned(_) | BitField(_) | Ldexp | Select => true,
            _ => false,
        }
    }
}

impl Declarations {
    /// The value of type `ty` that `op` gives for `operands`, whose types must suit it; or nothing
    /// for an operation that is left to the device. A specialization constant counts with its
    /// present value. The cost is at most the number of parts that `ty` has.
    pub fn fold(&mut self, op: Op, ty: Type, operands: &[Constant]) -> Option<Constant> {
        let parts: Parts = match (op, operands) {
            (Op::Copy, &[value]) => return Some(value),
            (Op::Extract(index), &[whole]) => return self.part(whole, index),
            (Op::Alu(alu), [_, ..]) => {
                return self
                    .fold_alu(alu, ty, operands)
                    .or_else(|| self.fold_numbers(op, ty, operands));
            }
            (Op::Math(_), [_, ..]) => return self.fold_numbers(op, ty, operands),
            (Op::Insert(index), &[whole, part]) => {
                let mut parts = self.parts(whole)?;
                *parts.get_mut(index as usize)? = part;
                parts
            }
            (Op::Shuffle(picks), &[a, b]) => {
                let all = [self.parts(a)?, self.parts(b)?].concat();
                let picks = picks[..ty.shape()?.rows.into()].iter();
                picks.map(|&pick| all.get(usize::from(pick)).copied()).collect::<Option<_>>()?
            }
            (Op::Construct, _) if ty.shape().is_some_and(|shape| shape.is_vector()) => {
                let mut components = Parts::new();
                for &operand in operands {
                    match self.constants.ty(operand).as_scalar() {
                        Some(_) => components.push(operand),
                        None => components.extend(self.parts(operand)?),
                    }
                }
                components
            }
            (Op::Construct, _) => operands.into(),
            _ => return None,
        };
        Some(self.constants.add(ty, Literal::Composite(&parts)))
    }

    fn part(&mut self, whole: Constant, index: u32) -> Option<Constant> {
        self.constants.part(&self.types, whole, index)
    }

    fn parts(&mut self, whole: Constant) -> Option<Parts> {
        (0..self.types.child_count(self.constants.ty(whole)))
            .map(|at| self.part(whole, at))
            .collect()
    }

    /// Appends the bits of each component of a scalar, vector or matrix that is defined throughout.
    fn components(&self, constant: Constant, bits: &mut Bits) -> Option<()> {
        match self.constants.literal(constant) {
            Literal::Scalar(scalar) => bits.push(scalar),
            Literal::Composite(parts) => {
                parts.iter().try_for_each(|&part| self.components(part, bits))?
            }
            Literal::Null => {
                bits.extend((0..self.constants.ty(constant).shape()?.components()).map(|_| 0))
            }
            Literal::Undefined => return None,
        }
        Some(())
    }

    /// The counterpart of a scalar, vector or matrix of `other`, if that is defined and final.
    pub(crate) fn import(&mut self, other: &Declarations, constant: Constant) -> Option<Constant> {
        let (shape, mut bits) = (other.constants.ty(constant).shape()?, Bits::new());
        other
            .components(constant, &mut bits)
            .filter(|()| other.constants.recipe(constant).is_none())?;
        Some(self.numeric_constant(shape, &bits))
    }

    /// The scalar, vector or matrix whose components have these `bits`, column by column.
    pub(crate) fn numeric_constant(&mut self, shape: Shape, bits: &[u64]) -> Constant {
        let ty = Type::numeric(shape);
        let part = match shape {
            _ if shape.is_scalar() => {
                return self.constants.add(ty, Literal::Scalar(shape.scalar.truncate(bits[0])));
            }
            _ if shape.is_vector() => Shape::vector(shape.scalar, 1),
            _ => shape.column(),
        };
        let parts = bits.chunks(part.rows.into()).map(|bits| self.numeric_constant(part, bits));
        let parts: Parts = parts.collect();
        self.constants.add(ty, Literal::Composite(&parts))
    }

    /// Folds the arithmetic that only passes meet. Its operands must be defined, and floats finite.
    fn fold_numbers(&mut self, op: Op, ty: Type, operands: &[Constant]) -> Option<Constant> {
        let (result, from) = (ty.shape()?, self.constants.ty(operands[0]).shape()?.scalar);
        let mut all = SmallVec::<[Bits; 3]>::from_elem(Bits::new(), operands.len());
        operands
            .iter()
            .zip(&mut all)
            .try_for_each(|(&operand, bits)| self.components(operand, bits))?;
        let bits: Bits = match op {
            Op::Alu(Alu::Any) => [all[0].contains(&1).into()][..].into(),
            Op::Alu(Alu::All) => [(!all[0].contains(&0)).into()][..].into(),
            _ if from.is_float() && from == result.scalar => {
                let finite = |&bits: &u64| Some(from.to_float(bits)).filter(|x| x.is_finite());
                let numbers = all.iter().map(|bits| bits.iter().map(finite).collect());
                let numbers: SmallVec<[_; 3]> = numbers.collect::<Option<_>>()?;
                floats::evaluate(op, result, &numbers)?
                    .iter()
                    .map(|&x| from.float_bits(x))
                    .collect()
            }
            _ if from != Scalar::Bool && op.is_componentwise() => (0..result.rows.into())
                .map(|row: usize| {
                    let operands: Bits = all.iter().map(|bits| bits[row % bits.len()]).collect();
                    integers::evaluate(op, from, &operands)
                })
                .collect::<Option<_>>()?,
            _ => return None,
        };
        Some(self.numeric_constant(result, &bits))
    }

    /// Applies `alu` one component at a time.
    fn fold_alu(&mut self, alu: Alu, ty: Type, operands: &[Constant]) -> Option<Constant> {
        let (first, last) = (operands[0], operands[operands.len() - 1]);
        let from = self.constants.ty(first).shape()?;
        if let (Alu::Select, true, &[_, then, otherwise]) = (alu, from.is_scalar(), operands) {
            let chosen =
                self.constants.bits(first).map(|holds| if holds != 0 { then } else { otherwise });
            return Some(chosen.unwrap_or_else(|| self.constants.add(ty, Literal::Undefined)));
        }
        if !Op::Alu(alu).is_componentwise() && alu != Alu::Bitcast {
            return None;
        }
        let shape = ty.shape().filter(|shape| shape.rows == from.rows && !shape.is_matrix())?;
        if shape.is_vector() {
            let mut parts = Parts::new();
            for at in 0..shape.rows.into() {
                let components = operands.iter().map(|&operand| self.part(operand, at));
                let components: Parts = components.collect::<Option<_>>()?;
                parts.push(self.fold_alu(alu, Type::vector(shape.scalar, 1), &components)?);
            }
            return Some(self.constants.add(ty, Literal::Composite(&parts)));
        }
        let (a, b) = (self.constants.bits(first), self.constants.bits(last));
        let literal = match alu.fold(shape.scalar, from.scalar, a.unwrap_or(0), b.unwrap_or(0))? {
            Folded::Bits(bits) if a.and(b).is_some() => Literal::Scalar(bits),
            _ => Literal::Undefined,
        };
        Some(self.constants.add(ty, literal))
    }
}
