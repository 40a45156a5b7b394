//! Replacing all uses of many values in one sweep.

use crate::ir::{Arena, FunctionData, Handle, Value};

/// Values that stand for others. One that has not been replaced stands for itself.
#[derive(Debug, Default)]
pub(crate) struct Replacements(Arena<Value, Value>);

impl Replacements {
    /// Sizes the table at its first use, so that a pass which replaces nothing pays nothing.
    #[inline]
    pub fn make_room(&mut self, values: usize) {
        if self.0.is_empty() {
            self.grow(values);
        }
    }

    fn grow(&mut self, values: usize) {
        let mut all = std::mem::take(&mut self.0).into_values();
        all.extend((all.len()..values).map(Value::from_index));
        self.0 = all.into();
    }

    #[inline]
    pub fn set(&mut self, old: Value, new: Value) {
        if self.0.len() <= old.index() {
            self.grow(old.index() + 1);
        }
        self.0[old] = self.resolve(new);
    }

    #[inline]
    pub fn resolve(&mut self, value: Value) -> Value {
        let next = self.0.get_or(value, value);
        if self.0.get_or(next, next) == next { next } else { self.shorten_chain(value) }
    }

    /// Points each link from `value` on at the end of their chain, and gives that.
    fn shorten_chain(&mut self, value: Value) -> Value {
        let next = |&link: &Value| self.0.get(link).copied().filter(|&next| next != link);
        let end = std::iter::successors(Some(value), next).last().unwrap_or(value);
        let mut link = value;
        while link != end {
            link = std::mem::replace(&mut self.0[link], end);
        }
        end
    }

    pub fn apply(&mut self, function: &mut FunctionData) {
        if !self.0.is_empty() {
            function.map_operands(|value| self.resolve(value));
        }
    }
}
