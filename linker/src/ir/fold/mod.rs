//! Constant folding, for specialization and for passes.

mod scalar;

pub(crate) use scalar::Folded;

use super::{Alu, Constant, Declarations, Literal, Op, Type};
use smallvec::SmallVec;

type Parts = SmallVec<[Constant; 8]>;

impl Declarations {
    /// The value of type `ty` that `op` gives for `operands`, whose types must suit it; or nothing
    /// for an operation that is left to the device. A specialization constant counts with its
    /// present value. The cost is at most the number of parts that `ty` has.
    pub fn fold(&mut self, op: Op, ty: Type, operands: &[Constant]) -> Option<Constant> {
        let parts: Parts = match (op, operands) {
            (Op::Copy, &[value]) => return Some(value),
            (Op::Extract(index), &[whole]) => return self.part(whole, index),
            (Op::Alu(alu), [_, ..]) => return self.fold_alu(alu, ty, operands),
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

    /// Applies `alu` one component at a time.
    fn fold_alu(&mut self, alu: Alu, ty: Type, operands: &[Constant]) -> Option<Constant> {
        let (first, last) = (operands[0], operands[operands.len() - 1]);
        let from = self.constants.ty(first).shape()?;
        if let (Alu::Select, true, &[_, then, otherwise]) = (alu, from.is_scalar(), operands) {
            let chosen =
                self.constants.bits(first).map(|holds| if holds != 0 { then } else { otherwise });
            return Some(chosen.unwrap_or_else(|| self.constants.add(ty, Literal::Undefined)));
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
