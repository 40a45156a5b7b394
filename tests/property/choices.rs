//! The source of a generator's random decisions.

use std::ops::{Bound, RangeBounds};

/// A list of numbers, of which each decision takes the next. Past its end they are all 0.
///
/// A generator must make its simplest decision for 0, so that a shorter list or smaller numbers
/// give a smaller case.
#[derive(Clone)]
pub struct Choices<'a> {
    numbers: &'a [u16],
    taken: usize,
}

impl<'a> Choices<'a> {
    pub fn new(numbers: &'a [u16]) -> Self {
        Choices { numbers, taken: 0 }
    }

    /// How many decisions have been made.
    pub fn taken(&self) -> usize {
        self.taken
    }

    /// A number below `count`.
    pub fn index(&mut self, count: usize) -> usize {
        self.taken += 1;
        self.numbers.get(self.taken - 1).map_or(0, |&number| usize::from(number) % count)
    }

    pub fn range(&mut self, range: impl RangeBounds<u32>) -> u32 {
        let start = if let Bound::Included(&start) = range.start_bound() { start } else { 0 };
        let end = match range.end_bound() {
            Bound::Included(last) => last + 1,
            Bound::Excluded(&end) => end,
            Bound::Unbounded => 1 << u16::BITS,
        };
        start + self.index((end - start) as usize) as u32
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.index(odds) == odds - 1
    }

    pub fn bool(&mut self) -> bool {
        self.one_in(2)
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.index(options.len())].clone()
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for at in 0..items.len() {
            items.swap(at, at + self.index(items.len() - at));
        }
    }
}
