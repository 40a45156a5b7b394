//! Shrinking a generated case by editing the choices that it was made from.
//!
//! proptest's own lists shrink one element at a time, which is too slow where each trial compiles
//! shaders. This cuts or zeroes whole runs first, and tries only cases whose text is shorter.

use super::choices::Choices;
use proptest::strategy::ValueTree;
use std::fmt::{self, Display};
use std::ops::Range;

/// A case, which proptest shows as its text.
pub struct Case<T>(pub T);

impl<T: Display> fmt::Debug for Case<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

pub struct Shrinker<G> {
    generate: G,
    /// The choices of the smallest case that is known to fail.
    best: Vec<u16>,
    /// The choices of the case under test.
    trial: Vec<u16>,
    /// The edits that this round has yet to try, last first.
    edits: Vec<Edit>,
    /// Whether a trial has failed in this round, so that another round may get further.
    has_progressed: bool,
}

/// A run of choices, and the number to fill it with, or `None` to cut it out.
type Edit = (Range<usize>, Option<u16>);

impl<T: Display, G: Fn(&mut Choices<'_>) -> T> Shrinker<G> {
    pub fn new(generate: G, numbers: Vec<u16>) -> Self {
        Shrinker { generate, best: vec![], trial: numbers, edits: vec![], has_progressed: false }
    }

    /// The length of the text of the case that `numbers` give. It drops those that go unused.
    fn measure(&self, numbers: &mut Vec<u16>) -> usize {
        let mut choices = Choices::new(numbers);
        let length = (self.generate)(&mut choices).to_string().len();
        numbers.truncate(choices.taken());
        length
    }

    /// Moves on to the next case that is smaller than the best. If there is none, back to the best.
    fn advance(&mut self) -> bool {
        let mut best = std::mem::take(&mut self.best);
        let best_length = self.measure(&mut best);
        self.best = best;
        while let Some((run, filling)) = self.next_edit() {
            let mut trial = self.best.clone();
            let run = run.start.min(trial.len())..run.end.min(trial.len());
            match filling {
                Some(number) => trial[run].fill(number),
                None => drop(trial.drain(run)),
            }
            if trial != self.best && self.measure(&mut trial) < best_length {
                self.trial = trial;
                return true;
            }
        }
        self.trial = self.best.clone();
        false
    }

    fn next_edit(&mut self) -> Option<Edit> {
        if self.edits.is_empty() && std::mem::take(&mut self.has_progressed) {
            let count = self.best.len();
            for at in 0..count {
                self.edits.extend((1..=3).map(|number| (at..at + 1, Some(number))));
                self.edits.extend((3..=12).map(|length| (at..at + length, None)));
            }
            for length in (0..=count.next_power_of_two().ilog2()).map(|power| 1 << power) {
                let runs = (0..count).step_by(length).map(|at| at..at + length);
                self.edits.extend(runs.flat_map(|run| [(run.clone(), None), (run, Some(0))]));
            }
        }
        self.edits.pop()
    }
}

impl<T: Display, G: Fn(&mut Choices<'_>) -> T> ValueTree for Shrinker<G> {
    type Value = Case<T>;

    fn current(&self) -> Case<T> {
        Case((self.generate)(&mut Choices::new(&self.trial)))
    }

    /// proptest calls this when the trial fails.
    fn simplify(&mut self) -> bool {
        (self.best, self.has_progressed) = (self.trial.clone(), true);
        self.advance()
    }

    /// And this when it holds.
    fn complicate(&mut self) -> bool {
        self.advance()
    }
}
