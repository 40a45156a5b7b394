//! Timing contenders side by side.

use crate::contenders::Contender;
use glspv_benches::inputs::Input;
use glspv_benches::timing::{median, seconds};
use std::hint::black_box;
use std::panic::{self, AssertUnwindSafe};

/// One contender's result.
pub struct Times {
    pub name: &'static str,
    /// For each module, the median of its rounds; `None` if it was refused.
    pub seconds: Vec<Option<f64>>,
}

/// In each round, each contender in turn walks through all the modules that it accepts. So no
/// module runs twice in a row, and a slow spell of the machine falls on all contenders alike.
pub fn race(contenders: &[Contender], inputs: &[&Input], rounds: u32) -> Vec<Times> {
    let mut samples: Vec<_> = contenders.iter().map(|one| warm_up(one, inputs)).collect();
    for _ in 0..rounds {
        for (contender, samples) in contenders.iter().zip(&mut samples) {
            for (input, samples) in inputs.iter().zip(samples) {
                if let Some(samples) = samples {
                    samples.push(seconds(|| assert!((contender.run)(black_box(input)))));
                }
            }
        }
    }
    let times = |(contender, samples): (&Contender, Vec<Option<Vec<f64>>>)| Times {
        name: contender.name,
        seconds: samples.into_iter().map(|samples| samples.map(median)).collect(),
    };
    contenders.iter().zip(samples).map(times).collect()
}

/// Gives an empty list of samples for each module that is accepted. Some peers refuse by panicking.
fn warm_up(contender: &Contender, inputs: &[&Input]) -> Vec<Option<Vec<f64>>> {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(|_| ()));
    let accepts = |input| panic::catch_unwind(AssertUnwindSafe(|| (contender.run)(input)));
    let samples =
        inputs.iter().map(|input| accepts(input).unwrap_or(false).then(Vec::new)).collect();
    panic::set_hook(hook);
    samples
}
