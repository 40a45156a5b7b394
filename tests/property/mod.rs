//! Property tests over generated shaders, with fixed seeds. A failure is shrunk to a small case.

#![allow(dead_code, reason = "each test binary uses a part")]

mod choices;
mod shrinker;

pub use choices::Choices;
pub use proptest::test_runner::{TestCaseError, TestCaseResult};

use crate::support::seeds;
use proptest::prelude::Rng;
use proptest::test_runner::{Config, RngSeed, TestError, TestRunner};
use shrinker::Shrinker;
use std::cell::RefCell;
use std::fmt::Display;

/// More than any generator takes.
const CHOICES: usize = 1 << 13;
/// How many smaller cases are tried before the smallest so far is reported.
const MOST_TRIALS: u32 = 1000;

/// A failure of a property.
pub fn fail(reason: impl Display) -> TestCaseError {
    TestCaseError::fail(reason.to_string())
}

/// Holds `property` for the case of each of `quick` seeds, or of those in `GLSPV_SEEDS`. It prints
/// every failure, and panics with the first one shrunk.
pub fn check<T: Display>(
    quick: u64,
    generate: impl Fn(&mut Choices<'_>) -> T,
    mut property: impl FnMut(&T) -> TestCaseResult,
) {
    let mut failures = Vec::new();
    for seed in seeds(quick) {
        let trials = if failures.is_empty() { MOST_TRIALS } else { 0 };
        if let Some((reason, case)) = counterexample(seed, trials, &generate, &mut property) {
            println!("seed {seed}: {reason}");
            failures.push((seed, format!("{reason}\n{case}")));
        }
    }
    if let Some((seed, smallest)) = failures.first() {
        let seeds: Vec<_> = failures.iter().map(|failure| failure.0).collect();
        panic!("seeds {seeds:?} fail; seed {seed}, shrunk: {smallest}");
    }
}

/// If the case of `seed` fails: the smallest failing case found in `trials` tries, and why it fails.
///
/// `property` may reject a case that proves nothing. Only a shrunk case is allowed to be one.
pub fn counterexample<T: Display>(
    seed: u64,
    trials: u32,
    generate: impl Fn(&mut Choices<'_>) -> T,
    property: impl FnMut(&T) -> TestCaseResult,
) -> Option<(String, T)> {
    let defaults = Config::default();
    let mut runner = TestRunner::new(Config {
        rng_seed: RngSeed::Fixed(seed),
        // `PROPTEST_MAX_SHRINK_ITERS` and `PROPTEST_MAX_SHRINK_TIME` are read into the defaults.
        max_shrink_iters: trials.min(defaults.max_shrink_iters),
        max_shrink_time: if defaults.max_shrink_time == 0 {
            120_000
        } else {
            defaults.max_shrink_time
        },
        failure_persistence: None,
        ..defaults
    });
    let numbers = (0..CHOICES).map(|_| runner.rng().next_u32() as u16).collect();
    let property = RefCell::new(property);
    match runner.run_one(Shrinker::new(generate, numbers), |case| property.borrow_mut()(&case.0)) {
        Ok(true) => None,
        Err(TestError::Fail(reason, case)) => Some((reason.to_string(), case.0)),
        Ok(false) | Err(TestError::Abort(_)) => panic!("the case of seed {seed} proves nothing"),
    }
}
