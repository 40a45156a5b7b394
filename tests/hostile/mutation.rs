//! A quick, seeded share of what the fuzzer does.

use crate::{exercise, mutate::mutate, support};
use glspv::Stage;
use glspv_harness::tools;

const VERTEX: &str = include_str!("shaders/everything.vert");
const FRAGMENT: &str = include_str!("shaders/everything.frag");
const COMPUTE: &str = include_str!("shaders/everything.comp");

/// Each stage plain and optimized, and then the graphics stages together.
fn originals(flags: &[&str]) -> Vec<Vec<u8>> {
    let sources = [(Stage::Vertex, VERTEX), (Stage::Fragment, FRAGMENT), (Stage::Compute, COMPUTE)];
    let plain = sources.map(|(stage, source)| support::glsl_with(stage, source, flags));
    let optimized = plain.each_ref().map(|module| tools::optimize(module).unwrap());
    let together = plain[..2].concat();
    plain
        .into_iter()
        .chain(optimized)
        .chain([together])
        .inspect(|module| support::keep(module))
        .collect()
}

fn survives(exercise: fn(&[u8]) -> bool, originals: &[Vec<u8>]) {
    assert!(originals.iter().all(|original| exercise(original)), "an unchanged module is refused");
    let seeds = support::seeds(1500);
    let mutant = |seed| {
        mutate(&originals[seed as usize % originals.len()], &mut fastrand::Rng::with_seed(seed))
            .unwrap()
    };
    let run = |&seed: &u64| {
        std::panic::catch_unwind(|| exercise(&mutant(seed)))
            .unwrap_or_else(|_| panic!("seed {seed}"))
    };
    let passed = seeds.clone().filter(run).count() as u64;
    assert!(
        (seeds.end / 20..seeds.end).contains(&passed),
        "{passed} of {} mutants got through",
        seeds.end
    );
}

#[test]
fn linking_one_module() {
    survives(exercise::link_one, &originals(&["-G", "-g"])[..6]);
}

#[test]
fn linking_several_modules() {
    survives(exercise::link_many, &originals(&["-G"])[6..]);
}

#[test]
fn translating_and_lowering() {
    survives(exercise::ir, &originals(&["-G"])[..6]);
}

#[test]
fn emitting() {
    survives(exercise::emit, &originals(&["-G"])[..6]);
}

#[test]
fn optimizing() {
    survives(exercise::optimize, &originals(&["-G"]));
}

#[test]
fn emitting_for_vulkan() {
    survives(exercise::vulkan, &originals(&["-G"]));
}

#[test]
fn converting() {
    survives(exercise::convert, &originals(&["-V", "--target-env", "spirv1.4"]));
}

#[test]
fn the_mutator_leaves_an_instruction_of_the_shortest_input() {
    let two_instructions = [1_u32 << 16; 2].map(u32::to_ne_bytes).concat();
    for seed in 0..20_000 {
        let mutant = mutate(&two_instructions, &mut fastrand::Rng::with_seed(seed)).unwrap();
        assert!(!mutant.is_empty(), "seed {seed}");
    }
}
