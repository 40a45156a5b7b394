//! Replacing all uses of many values in one sweep.

use crate::ir::{FunctionData, Handle, Value};

/// Values that stand for others.
#[derive(Debug, Default)]
pub(crate) struct Replacements(Vec<Option<Value>>);

impl Replacements {
    /// Sizes the table at its first use, so that a pass which replaces nothing pays nothing.
    pub fn make_room(&mut self, values: usize) {
        if self.0.is_empty() {
            self.0 = vec![None; values];
        }
    }

    pub fn set(&mut self, old: Value, new: Value) {
        if self.0.len() <= old.index() {
            self.0.resize(old.index() + 1, None);
        }
        let new = self.resolve(new);
        self.0[old.index()] = Some(new).filter(|&new| new != old);
    }

    #[inline]
    pub fn resolve(&mut self, value: Value) -> Value {
        match self.0.get(value.index()) {
            Some(&Some(next)) if matches!(self.0.get(next.index()), Some(Some(_))) => {
                self.shorten_chain(value)
            }
            Some(&Some(next)) => next,
            _ => value,
        }
    }

    /// Points each link from `value` on at the end of their chain, and gives that.
    fn shorten_chain(&mut self, value: Value) -> Value {
        let next = |value: &Value| *self.0.get(value.index())?;
        let end = std::iter::successors(Some(value), next).last().unwrap_or(value);
        let mut link = value;
        while link != end {
            link = self.0[link.index()].replace(end).unwrap_or(end);
        }
        end
    }

    pub fn apply(&mut self, function: &mut FunctionData) {
        if !self.0.is_empty() {
            function.map_operands(|value| self.resolve(value));
        }
    }
}
