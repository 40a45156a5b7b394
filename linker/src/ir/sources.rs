//! Following all pointers and handles of a function back to where they came from, in one sweep.

use super::{Arena, Cfg, FunctionData, Value};

impl FunctionData {
    /// Folds the [`source_chain`](Self::source_chain) of each instruction, from its far end. `step`
    /// is given the result for the link before, if there is one, and sees each link once.
    pub fn fold_sources<T: Copy>(
        &self,
        mut step: impl FnMut(Option<T>, Value) -> T,
    ) -> Arena<Value, Option<T>> {
        let mut results = Arena::filled(None, self.instructions.len());
        for &value in Cfg::order_of(self).iter().flat_map(|&block| self.body(block)) {
            let before = self.source_chain(value).nth(1).and_then(|link| *results.get(link)?);
            results[value] = Some(step(before, value));
        }
        results
    }
}
