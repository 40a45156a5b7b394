//! The clock.

use std::sync::LazyLock;
use std::time::Instant;

/// What reading the clock adds to a measurement.
static OVERHEAD: LazyLock<f64> = LazyLock::new(|| median((0..10_001).map(|_| elapsed(|| ()))));

fn elapsed(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

/// The seconds that one call of `work` takes, without the clock's own; at least a nanosecond.
pub fn seconds(work: impl FnOnce()) -> f64 {
    let overhead = *OVERHEAD;
    (elapsed(work) - overhead).max(1e-9)
}

/// # Panics
/// If there are no values.
pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}
