//! The table of results, and the filter that picks its rows. A bound is the greatest ratio that meets the aim.

use std::fmt::Display;

pub struct Table {
    filters: Vec<String>,
    misses: Vec<String>,
}

impl Table {
    pub fn new(filters: Vec<String>) -> Table {
        println!("{:58} {:>11} {:>11} {:>7}  bound", "", "from", "to", "ratio");
        Table { filters, misses: Vec::new() }
    }

    /// Whether the row called `label` is to be measured.
    pub fn wants(&self, label: &str) -> bool {
        let matches = |filter: &String| filter.split_whitespace().all(|word| label.contains(word));
        self.filters.is_empty() || self.filters.iter().any(matches)
    }

    pub fn times(&mut self, label: &str, seconds: [f64; 2], bound: f64) {
        let shown = seconds.map(|seconds| scaled(seconds * 1e9, &["ns", "µs", "ms", "s"]));
        self.ratio(&format!("{label}, time"), shown, seconds, bound);
    }

    pub fn bytes(&mut self, label: &str, bytes: [f64; 2], bound: f64) {
        self.ratio(label, bytes.map(|bytes| scaled(bytes, &["B", "kB", "MB"])), bytes, bound);
    }

    /// A time that has to stay below `bound` seconds.
    pub fn within(&mut self, label: &str, seconds: f64, bound: f64) {
        self.print(format!("{label:58} {seconds:29.2} s  ≤ {bound}"), seconds <= bound);
    }

    /// A count that has to be zero.
    pub fn none(&mut self, label: &str, count: u64) {
        self.print(format!("{label:58} {count:31}  = 0"), count == 0);
    }

    pub fn failure(&mut self, label: &str, error: impl Display) {
        let error = error.to_string();
        let reason = glspv::Printable(error.lines().next().unwrap_or_default());
        self.print(format!("{label:58} {reason}"), false);
    }

    /// Repeats the rows that miss their bounds.
    pub fn finish(self) {
        println!("\nRows that miss their bounds: {}", self.misses.len());
        self.misses.iter().for_each(|row| println!("{row}"));
    }

    fn ratio(
        &mut self,
        label: &str,
        [first, second]: [String; 2],
        [from, to]: [f64; 2],
        bound: f64,
    ) {
        let ratio = if from == to { 1.0 } else { to / from };
        self.print(
            format!("{label:58} {first:>11} {second:>11} {ratio:7.2}  ≤ {bound}"),
            ratio <= bound,
        );
    }

    fn print(&mut self, row: String, holds: bool) {
        println!("{row}{}", if holds { "" } else { "  MISSED" });
        if !holds {
            self.misses.push(row);
        }
    }
}

/// `value` in the largest of `units` that suits it. Each is a thousand times the one before.
fn scaled(value: f64, units: &[&str]) -> String {
    match units {
        [_, larger @ ..] if value >= 1000.0 && !larger.is_empty() => scaled(value / 1000.0, larger),
        _ => format!("{value:.1} {}", units[0]),
    }
}
