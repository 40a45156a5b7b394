//! What the fuzz targets share. `fuzz/run` seeds and runs them.

pub mod c_interface;
#[path = "../../tests/hostile/exercise.rs"]
pub mod exercise;
#[path = "../../tests/hostile/mutate.rs"]
mod mutate;
#[path = "../../tests/hostile/oracle.rs"]
pub mod oracle;
pub mod program_binary;

/// Three times in four, changes whole instructions; otherwise bytes, as libFuzzer does.
pub fn mutate(data: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let mutant = (!seed.is_multiple_of(4))
        .then(|| mutate::mutate(&data[..size], &mut fastrand::Rng::with_seed(seed.into())));
    match mutant.flatten().filter(|mutant| mutant.len() <= most) {
        Some(mutant) => {
            data[..mutant.len()].copy_from_slice(&mutant);
            mutant.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, most),
    }
}

/// Declares a fuzz target that gives its bytes to `$exercise`.
#[macro_export]
macro_rules! target {
    ($exercise:path) => {
        libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
            $exercise(bytes);
        });
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
            $crate::mutate(data, size, most, seed)
        });
    };
}
