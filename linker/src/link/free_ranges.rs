//! Finding the lowest free run of uniform locations or bindings.

use smallvec::SmallVec;
use std::collections::BTreeMap;
use std::ops::Range;

/// The numbers that are still free, among locations or bindings.
#[derive(Debug)]
pub struct FreeRanges {
    /// The holes between explicit locations, in order.
    gaps: SmallVec<[Range<u64>; 4]>,
    /// Everything from here on is free.
    end: u64,
    /// For each length, how many gaps are known to be too short, so that none is tried twice.
    too_short: BTreeMap<u64, usize>,
}

impl FreeRanges {
    /// All numbers but those that are `taken`.
    pub fn around(mut taken: Vec<Range<u64>>) -> Self {
        taken.sort_unstable_by_key(|range| range.start);
        let mut free = FreeRanges { gaps: SmallVec::new(), end: 0, too_short: BTreeMap::new() };
        for range in taken {
            if free.end < range.start {
                free.gaps.push(free.end..range.start);
            }
            free.end = free.end.max(range.end);
        }
        free
    }

    /// Takes `length` consecutive locations and returns the first.
    pub fn take(&mut self, length: u64) -> u64 {
        let mut next = &mut self.end;
        if !self.gaps.is_empty() {
            let skipped = self.too_short.entry(length).or_default();
            *skipped +=
                self.gaps[*skipped..].iter().take_while(|gap| gap.end - gap.start < length).count();
            next = self.gaps.get_mut(*skipped).map_or(next, |gap| &mut gap.start);
        }
        *next += length;
        *next - length
    }
}
