//! Algebraic identities of numbers.
//!
//! GLSL lets a compiler regroup floating-point arithmetic, and ignore NaNs, infinities and the sign
//! of zero, unless a result is `precise` or `invariant` (GLSL 4.60, 4.7.1, 4.8 and 4.9).

use super::{Numbering, Operands, Rules};
use crate::ir::Alu::*;
use crate::ir::{Alu, Math, Op, Shape, Type, Value};

pub(super) fn commutes(op: Op) -> bool {
    let Op::Alu(alu) = op else { return false };
    matches!(
        alu,
        IAdd | IMul
            | BitwiseAnd
            | BitwiseOr
            | BitwiseXor
            | IEqual
            | INotEqual
            | FAdd
            | FMul
            | Dot
            | FOrdEqual
            | FOrdNotEqual
            | FUnordEqual
            | FUnordNotEqual
            | LogicalAnd
            | LogicalOr
            | LogicalEqual
            | LogicalNotEqual
    )
}

impl Numbering<'_, '_> {
    pub(super) fn alu(&mut self, alu: Alu, ty: Type, operands: &[Value]) -> Option<Value> {
        let from = self.builder.type_of(operands[0]).shape()?;
        match (alu, operands) {
            (Bitcast, &[x]) => self.bitcast(ty, x),
            (VectorExtractDynamic, &[vector, index]) => {
                let index = self.builder.known(index).filter(|&index| index < from.rows.into())?;
                Some(self.make(Op::Extract(index), ty, &[vector]))
            }
            (VectorInsertDynamic, &[vector, part, index]) => {
                let index = self.builder.known(index).filter(|&index| index < from.rows.into())?;
                Some(self.make(Op::Insert(index), ty, &[vector, part]))
            }
            (FNegate | SNegate | Not | LogicalNot | Transpose, &[x])
                if self.definition(x) == Some(alu.into()) =>
            {
                self.as_type(self.builder.function.operands(x)[0], ty)
            }
            (_, &[a, b]) if from.scalar.is_float() => self.floats(alu, ty, a, b),
            _ if from.scalar.is_integer() => self.integers(alu, ty, from, operands),
            _ => self.booleans(alu, ty, operands),
        }
    }

    fn as_type(&self, value: Value, ty: Type) -> Option<Value> {
        (self.builder.type_of(value) == ty).then_some(value)
    }

    /// What `value` is a cast of, if that changes only the sign of its type.
    pub(super) fn without_sign_cast(&self, value: Value) -> Value {
        let integers = |value| {
            self.builder
                .type_of(value)
                .shape()
                .filter(|shape| shape.scalar.is_integer())
                .map(|shape| shape.rows)
        };
        let source = self.operands_if(value, Bitcast).map(|operands| operands[0]);
        source
            .filter(|&source| integers(source).is_some() && integers(source) == integers(value))
            .unwrap_or(value)
    }

    fn accepts(&self, alu: Alu, ty: Type, operands: &[Value]) -> bool {
        let types: smallvec::SmallVec<[Type; 4]> =
            operands.iter().map(|&it| self.builder.type_of(it)).collect();
        alu.accepts(&self.builder.declarations.types, ty, &types)
    }

    fn bitcast(&mut self, ty: Type, x: Value) -> Option<Value> {
        self.as_type(x, ty).or_else(|| {
            let source = self.operands_if(x, Bitcast)?[0];
            let is_valid =
                self.as_type(source, ty).is_some() || self.accepts(Bitcast, ty, &[source]);
            is_valid.then(|| self.make(Bitcast.into(), ty, &[source]))
        })
    }

    fn integers(&mut self, alu: Alu, ty: Type, from: Shape, operands: &[Value]) -> Option<Value> {
        // Most integer operations take operands of either sign.
        let uncast: Operands = operands.iter().map(|&it| self.without_sign_cast(it)).collect();
        if uncast[..] != *operands && self.accepts(alu, ty, &uncast) {
            return Some(self.make(alu.into(), ty, &uncast));
        }
        let &[a, b] = operands else { return None };
        let ones = from.scalar.truncate(u64::MAX);
        match (alu, self.uniform_bits(b)) {
            (
                IAdd | ISub | BitwiseOr | BitwiseXor | ShiftLeftLogical | ShiftRightLogical
                | ShiftRightArithmetic,
                Some(0),
            )
            | (IMul | UDiv | SDiv, Some(1)) => self.as_type(a, ty),
            (IMul | BitwiseAnd, Some(0)) | (UMod | SMod | SRem, Some(1)) => self.splat(ty, 0),
            (BitwiseAnd, Some(bits)) if bits == ones => self.as_type(a, ty),
            (BitwiseOr, Some(bits)) if bits == ones => self.splat(ty, ones),
            (ULessThan, Some(0)) => self.splat(ty, 0),
            (UGreaterThanEqual, Some(0)) => self.splat(ty, 1),
            (IEqual | INotEqual, Some(bits)) => self.compare_selection(alu == IEqual, ty, a, bits),
            (BitwiseAnd | BitwiseOr, _) if a == b => self.as_type(a, ty),
            (
                ISub | BitwiseXor | INotEqual | ULessThan | SLessThan | UGreaterThan | SGreaterThan,
                _,
            ) if a == b => self.splat(ty, 0),
            (
                IEqual | ULessThanEqual | SLessThanEqual | UGreaterThanEqual | SGreaterThanEqual,
                _,
            ) if a == b => self.splat(ty, 1),
            (IAdd | ISub, _) => self.sum([IAdd, ISub, SNegate], alu, ty, a, b),
            (IMul | BitwiseAnd | BitwiseOr | BitwiseXor, _) => {
                let (x, factor) = self.with_constant(a, alu)?;
                let merged = self.fold(alu.into(), ty, &[factor, b])?;
                Some(self.make(alu.into(), ty, &[x, merged]))
            }
            _ => None,
        }
    }

    /// The operands of `value`, if `alu` gives it and the second is a constant.
    fn with_constant(&self, value: Value, alu: Alu) -> Option<(Value, Value)> {
        let operands = self.operands_if(value, alu)?;
        self.constant(operands[1]).map(|_| (operands[0], operands[1]))
    }

    /// Takes negations into a sum or difference, and of integers merges the constant terms.
    fn sum(
        &mut self,
        [add, subtract, negate]: [Alu; 3],
        alu: Alu,
        ty: Type,
        a: Value,
        b: Value,
    ) -> Option<Value> {
        let opposite = if alu == add { subtract } else { add };
        if let Some(negated) = self.operands_if(b, negate) {
            return Some(self.make(opposite.into(), ty, &[a, negated[0]]));
        }
        if let Some(negated) = self.operands_if(a, negate).filter(|_| alu == add) {
            return Some(self.make(subtract.into(), ty, &[b, negated[0]]));
        }
        // Adding a large float and taking it away again is a way to round, which must survive.
        let inner =
            [IAdd, ISub].into_iter().find(|&inner| self.definition(a) == Some(inner.into()))?;
        let (x, term) = self.with_constant(a, inner)?;
        let merged = self.fold(if inner == alu { IAdd } else { ISub }.into(), ty, &[term, b])?;
        Some(self.make(inner.into(), ty, &[x, merged]))
    }

    /// The number that each component of `value` is, if it is such a constant.
    fn uniform_float(&self, value: Value) -> Option<f64> {
        let bits = self.uniform_bits(value)?;
        Some(self.builder.type_of(value).shape()?.scalar.to_float(bits))
    }

    fn is_identity(&mut self, matrix: Value) -> bool {
        let shape =
            self.builder.type_of(matrix).shape().filter(|shape| shape.rows == shape.columns);
        self.constant(matrix).zip(shape).is_some_and(|(constant, shape)| {
            let entry = |at: u32| {
                shape.scalar.float_bits(f64::from(at.is_multiple_of(u32::from(shape.rows) + 1)))
            };
            let bits: smallvec::SmallVec<[u64; 16]> = (0..shape.components()).map(entry).collect();
            constant == self.builder.declarations.numeric_constant(shape, &bits)
        })
    }

    fn floats(&mut self, alu: Alu, ty: Type, a: Value, b: Value) -> Option<Value> {
        if self.rules == Rules::Exact {
            return None;
        }
        // Each rule needs a constant, or an operand that is negated, transposed or splatted.
        let is_telling = |value| {
            matches!(
                self.builder.function.op(value),
                None | Some(Op::Alu(FNegate | Transpose) | Op::Construct)
            )
        };
        if !is_telling(a) && !is_telling(b) {
            return None;
        }
        match (alu, self.uniform_float(b)) {
            (FAdd | FSub, Some(0.0))
            | (FMul | FDiv | VectorTimesScalar | MatrixTimesScalar, Some(1.0)) => Some(a),
            (FMul | VectorTimesScalar | MatrixTimesScalar | Dot, Some(0.0)) => self.splat(ty, 0),
            (FMul | FDiv | VectorTimesScalar, Some(-1.0)) => {
                Some(self.make(FNegate.into(), ty, &[a]))
            }
            (VectorTimesScalar, _) if self.uniform_float(a) == Some(0.0) => Some(a),
            (FSub, _) if self.uniform_float(a) == Some(0.0) => {
                Some(self.make(FNegate.into(), ty, &[b]))
            }
            (FAdd | FSub, _) => self.sum([FAdd, FSub, FNegate], alu, ty, a, b),
            (FDiv, _) if self.uniform_float(a) == Some(1.0) => {
                let root = self.operands_if(b, Math::Sqrt)?;
                Some(self.make(Math::InverseSqrt.into(), ty, &root))
            }
            (FMul | FDiv | VectorTimesScalar, _) => self.product(alu, ty, a, b),
            (MatrixTimesMatrix | VectorTimesMatrix, _) if self.is_identity(b) => Some(a),
            (MatrixTimesMatrix | MatrixTimesVector, _) if self.is_identity(a) => Some(b),
            (MatrixTimesVector, _) => {
                let matrix = self.operands_if(a, Transpose)?[0];
                Some(self.make(VectorTimesMatrix.into(), ty, &[b, matrix]))
            }
            (VectorTimesMatrix, _) => {
                let matrix = self.operands_if(b, Transpose)?[0];
                Some(self.make(MatrixTimesVector.into(), ty, &[matrix, a]))
            }
            (FOrdEqual | FOrdNotEqual | FUnordNotEqual, Some(0.0 | 1.0)) => {
                self.compare_selection(alu == FOrdEqual, ty, a, self.uniform_bits(b)?)
            }
            _ => None,
        }
    }

    fn product(&mut self, alu: Alu, ty: Type, a: Value, b: Value) -> Option<Value> {
        if alu == FMul {
            let scaled = [(a, b), (b, a)]
                .into_iter()
                .find_map(|(vector, other)| Some([vector, self.splatted(other)?]));
            if let Some(operands) = scaled {
                return Some(self.make(VectorTimesScalar.into(), ty, &operands));
            }
        }
        if alu == VectorTimesScalar && self.uniform_float(a) == Some(1.0) {
            return Some(self.make(Op::Construct, ty, &[b; 4][..ty.shape()?.rows.into()]));
        }
        let outer = self.factor(alu, ty, b)?;
        let Op::Alu(before) = self.definition(a)? else { return None };
        let (x, inner) = match (before, self.builder.function.operands(a)) {
            (FNegate, &[x]) => {
                let negated = self.fold(FNegate.into(), self.builder.type_of(b), &[b])?;
                return Some(self.make(alu.into(), ty, &[x, negated]));
            }
            (FMul | FDiv | VectorTimesScalar, &[x, constant]) => {
                (x, self.factor(before, ty, constant)?)
            }
            _ => return None,
        };
        let (merge, constants, apply) = match (before == FDiv, alu == FDiv) {
            (false, false) => (FMul, [inner, outer], FMul),
            (false, true) => (FDiv, [inner, outer], FMul),
            (true, false) => (FDiv, [outer, inner], FMul),
            (true, true) => (FMul, [inner, outer], FDiv),
        };
        let merged = self.fold(merge.into(), ty, &constants).filter(|&it| self.is_moderate(it))?;
        Some(self.make(apply.into(), ty, &[x, merged]))
    }

    /// The right operand of `alu` as a constant of `ty`, if it is safe to merge with another.
    fn factor(&mut self, alu: Alu, ty: Type, constant: Value) -> Option<Value> {
        self.constant(constant).filter(|_| self.is_moderate(constant))?;
        if alu == VectorTimesScalar {
            self.splat(ty, self.uniform_bits(constant)?)
        } else {
            Some(constant)
        }
    }

    /// Whether each component of a constant is far from overflow and underflow, even in half precision.
    fn is_moderate(&self, value: Value) -> bool {
        let constants = &self.builder.declarations.constants;
        match value.as_constant().map(|constant| constants.literal(constant)) {
            Some(crate::ir::Literal::Composite(parts)) => {
                parts.iter().all(|&part| self.is_moderate(part.into()))
            }
            _ => self.uniform_float(value).is_some_and(|x| (1e-4..1e4).contains(&x.abs())),
        }
    }

    pub(super) fn math(&mut self, math: Math, ty: Type, operands: &[Value]) -> Option<Value> {
        use Math::*;
        let (first, last) = (operands[0], operands[operands.len() - 1]);
        let inner = self.definition(first);
        let simpler = match math {
            FAbs | SAbs | Floor | Ceil | Trunc | Round | RoundEven | FSign
                if inner == Some(math.into()) =>
            {
                return self.as_type(first, ty);
            }
            FMin | FMax | UMin | UMax | SMin | SMax if first == last => {
                return self.as_type(first, ty);
            }
            _ if self.rules == Rules::Exact => return None,
            Normalize if inner == Some(math.into()) => return Some(first),
            FAbs | Cos => (math.into(), self.operands_if(first, FNegate)?),
            Pow => match self.uniform_float(last)? {
                1.0 => return Some(first),
                2.0 => (FMul.into(), [first, first][..].into()),
                0.5 => (Sqrt.into(), [first][..].into()),
                _ => return None,
            },
            FMix if first == operands[1] => return Some(first),
            FMix => {
                return [0.0, 1.0]
                    .iter()
                    .position(|&end| self.uniform_float(last) == Some(end))
                    .map(|end| operands[end]);
            }
            Length => (Distance.into(), self.operands_if(first, FSub)?),
            Sqrt => {
                let square =
                    self.operands_if(first, Dot).filter(|factors| factors[0] == factors[1])?;
                (Length.into(), square[..1].into())
            }
            FMin | FMax => {
                let clamped = self.operands_if(first, if math == FMin { FMax } else { FMin })?;
                let (low, high) =
                    if math == FMin { (clamped[1], last) } else { (last, clamped[1]) };
                (self.uniform_float(low)? <= self.uniform_float(high)?)
                    .then(|| (FClamp.into(), [clamped[0], low, high][..].into()))?
            }
            _ => return None,
        };
        let (op, operands): (Op, Operands) = simpler;
        Some(self.make(op, ty, &operands))
    }
}
