//! Identities of Booleans and selections.

use super::Numbering;
use crate::ir::Alu::*;
use crate::ir::{Alu, Op, Type, Value};

/// Comparisons that hold exactly when the other of their pair does not.
const OPPOSITES: [[Alu; 2]; 7] = [
    [IEqual, INotEqual],
    [ULessThan, UGreaterThanEqual],
    [SLessThan, SGreaterThanEqual],
    [UGreaterThan, ULessThanEqual],
    [SGreaterThan, SLessThanEqual],
    [FOrdEqual, FUnordNotEqual],
    [LogicalEqual, LogicalNotEqual],
];

impl Numbering<'_, '_> {
    pub(super) fn booleans(&mut self, alu: Alu, ty: Type, operands: &[Value]) -> Option<Value> {
        let (a, b) = (operands[0], operands[operands.len() - 1]);
        match (alu, self.uniform_bits(b)) {
            (LogicalNot, _) => {
                let Op::Alu(comparison) = self.definition(a)? else { return None };
                let [first, second] = *OPPOSITES.iter().find(|pair| pair.contains(&comparison))?;
                let compared = self.operands_if(a, comparison)?;
                Some(self.make(
                    if comparison == first { second } else { first }.into(),
                    ty,
                    &compared,
                ))
            }
            (Any | All, _) => self.splatted(a),
            (LogicalAnd | LogicalEqual, Some(1)) | (LogicalOr | LogicalNotEqual, Some(0)) => {
                Some(a)
            }
            (LogicalAnd | LogicalOr, Some(_)) => Some(b),
            (LogicalEqual | LogicalNotEqual, Some(_)) => {
                Some(self.make(LogicalNot.into(), ty, &[a]))
            }
            (LogicalAnd | LogicalOr, _) if a == b => Some(a),
            _ => None,
        }
    }

    pub(super) fn select(
        &mut self,
        ty: Type,
        condition: Value,
        then: Value,
        otherwise: Value,
    ) -> Option<Value> {
        if let Some(holds) = self.uniform_bits(condition) {
            return Some(if holds != 0 { then } else { otherwise });
        }
        if then == otherwise {
            return Some(then);
        }
        if let Some(scalar) = self.splatted(condition) {
            return Some(self.make(Select.into(), ty, &[scalar, then, otherwise]));
        }
        if let Some(negated) = self.operands_if(condition, LogicalNot) {
            return Some(self.make(Select.into(), ty, &[negated[0], otherwise, then]));
        }
        if self.builder.type_of(condition) != ty {
            return None;
        }
        // In each arm the condition itself is known.
        let known = |arm: Value, holds: u64| {
            if arm == condition { Some(holds) } else { self.uniform_bits(arm) }
        };
        Some(match (known(then, 1), known(otherwise, 0)) {
            (Some(1), _) => self.make(LogicalOr.into(), ty, &[condition, otherwise]),
            (_, Some(0)) => self.make(LogicalAnd.into(), ty, &[condition, then]),
            (Some(0), Some(1)) => self.make(LogicalNot.into(), ty, &[condition]),
            _ => return None,
        })
    }

    /// Whether a selection of two constants equals `bits`, or if not `is_equal` differs from them,
    /// in terms of its condition. This is how a `bool` that was made a number is read again.
    pub(super) fn compare_selection(
        &mut self,
        is_equal: bool,
        ty: Type,
        selection: Value,
        bits: u64,
    ) -> Option<Value> {
        let &[condition, then, otherwise] = &self.operands_if(selection, Select)?[..] else {
            return None;
        };
        let scalar = self.builder.type_of(selection).shape()?.scalar;
        let mut outcome = |arm: Value| {
            let arm = self.uniform_bits(arm)?;
            let is_same = if scalar.is_float() {
                scalar.to_float(arm).partial_cmp(&scalar.to_float(bits))?.is_eq()
            } else {
                arm == bits
            };
            self.splat(ty, (is_same == is_equal).into())
        };
        let arms = [outcome(then)?, outcome(otherwise)?];
        Some(self.make(Select.into(), ty, &[condition, arms[0], arms[1]]))
    }
}
