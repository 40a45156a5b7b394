//! Random nested blocks against all three witnesses.

use crate::support::{glsl, seeds};
use crate::tally::{Tally, link};
use crate::{block_module, types::Block};
use fastrand::Rng;
use glspv::{LinkOptions, Stage};
use glspv_harness::{Context, SpirvStage, check, check_glsl, tools};

const SEPARABLE: LinkOptions = LinkOptions::new().with_separable(true);

fn blocks(rng: &mut Rng) -> Vec<Block> {
    (0..rng.u32(1..=2)).map(|index| Block::random(rng, index, 4)).collect()
}

#[test]
fn odd_layouts_agree_with_memory() {
    let (context, mut tally) = (Context::new().unwrap(), Tally::default());
    for seed in seeds(60) {
        let rng = &mut Rng::with_seed(seed);
        let blocks = blocks(rng);
        let module = block_module::write(rng, &blocks);
        let stages = [SpirvStage::new(Stage::Fragment, &module)];
        match link(&stages, SEPARABLE) {
            Ok(program) => {
                let verdict = check(&context, &program, &stages);
                assert!(verdict.confirmed_components > 0, "seed {seed}: {verdict}");
                tally.add(format_args!("seed {seed}"), &verdict);
            }
            Err(log) => tally.fail(format_args!("seed {seed}"), log),
        }
    }
    tally.finish("odd layouts");
}

#[test]
fn odd_layouts_are_valid_spirv() {
    for seed in seeds(20) {
        let rng = &mut Rng::with_seed(seed);
        let blocks = blocks(rng);
        let verdict = tools::validate(&block_module::write(rng, &blocks), "opengl4.5");
        verdict.unwrap_or_else(|error| panic!("seed {seed}: {error}"));
    }
}

#[test]
fn standard_layouts_agree_with_glsl() {
    let (context, mut tally) = (Context::new().unwrap(), Tally::default());
    for seed in seeds(15) {
        let rng = &mut Rng::with_seed(seed);
        let (declarations, reads): (String, String) =
            blocks(rng).iter().map(|block| block.glsl(rng)).unzip();
        let source = format!(
            "#version 450\n{declarations}layout(location = 0) out float sum;\nvoid main() {{\nsum = 0;\n{reads}}}"
        );
        let module = glsl(Stage::Fragment, &source);
        let stages = [SpirvStage::new(Stage::Fragment, &module)];
        let label = format!("seed {seed}\n{declarations}");
        match link(&stages, SEPARABLE) {
            Ok(program) => tally.add(
                label,
                &check_glsl(&context, &program, &stages, &[(Stage::Fragment, &source)]),
            ),
            Err(log) => tally.fail(label, log),
        }
    }
    tally.finish("standard layouts");
}
