//! Random nested blocks against all three witnesses.

use crate::property::{self, Choices, fail};
use crate::support::glsl;
use crate::tally::{Tally, link};
use crate::{block_module, types::Block};
use glspv::{LinkOptions, Stage};
use glspv_harness::{Context, SpirvStage, check, check_glsl, tools};
use rspirv::binary::Disassemble;
use std::fmt;

const SEPARABLE: LinkOptions = LinkOptions::new().with_separable(true);

fn blocks(choices: &mut Choices) -> Vec<Block> {
    (0..choices.range(1..=2)).map(|index| Block::random(choices, index, 4)).collect()
}

/// A fragment module, which displays as its disassembly.
struct OddLayout(Vec<u8>);

impl OddLayout {
    fn random(choices: &mut Choices) -> OddLayout {
        let blocks = blocks(choices);
        OddLayout(block_module::write(choices, &blocks))
    }
}

impl fmt::Display for OddLayout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&rspirv::dr::load_bytes(&self.0).unwrap().disassemble())
    }
}

/// The source of a fragment shader that reads std140 and std430 blocks.
fn standard_layout(choices: &mut Choices) -> String {
    let (declarations, reads): (String, String) =
        blocks(choices).iter().map(|block| block.glsl(choices)).unzip();
    format!(
        "#version 450\n{declarations}layout(location = 0) out float sum;\nvoid main() {{\nsum = 0;\n{reads}}}"
    )
}

#[test]
fn odd_layouts_agree_with_memory() {
    let (context, mut tally) = (Context::new().unwrap(), Tally::default());
    property::check(60, OddLayout::random, |OddLayout(module)| {
        let stages = [SpirvStage::new(Stage::Fragment, module)];
        let verdict = check(&context, &link(&stages, SEPARABLE).map_err(fail)?, &stages);
        assert!(verdict.confirmed_components > 0, "{verdict}");
        tally.add(&verdict)
    });
    tally.finish("odd layouts");
}

#[test]
fn odd_layouts_are_valid_spirv() {
    property::check(20, OddLayout::random, |OddLayout(module)| {
        tools::validate(module, "opengl4.5").map_err(fail)
    });
}

#[test]
fn standard_layouts_agree_with_glsl() {
    let (context, mut tally) = (Context::new().unwrap(), Tally::default());
    property::check(15, standard_layout, |source| {
        let module = glsl(Stage::Fragment, source);
        let stages = [SpirvStage::new(Stage::Fragment, &module)];
        let program = link(&stages, SEPARABLE).map_err(fail)?;
        tally.add(&check_glsl(&context, &program, &stages, &[(Stage::Fragment, source)]))
    });
    tally.finish("standard layouts");
}

/// The planted fault is a linker that takes every matrix for column-major.
#[test]
fn a_planted_fault_is_shrunk_to_one_matrix() {
    use rspirv::{binary::Assemble, dr::Operand, spirv::Decoration};
    let context = Context::new().unwrap();
    let mut holds = |OddLayout(module): &OddLayout| {
        let mut misread = rspirv::dr::load_bytes(module).unwrap();
        for operand in misread.annotations.iter_mut().flat_map(|note| &mut note.operands) {
            if *operand == Operand::Decoration(Decoration::RowMajor) {
                *operand = Operand::Decoration(Decoration::ColMajor);
            }
        }
        let misread = misread.assemble();
        let program =
            link(&[SpirvStage::new(Stage::Fragment, bytemuck::cast_slice(&misread))], SEPARABLE);
        let stages = [SpirvStage::new(Stage::Fragment, module)];
        Tally::default().add(&check(&context, &program.map_err(fail)?, &stages))
    };
    let mut matrices_and_members = |seed, trials| {
        let (_, case) = property::counterexample(seed, trials, OddLayout::random, &mut holds)?;
        Some(["MatrixStride", "Offset"].map(|word| case.to_string().matches(word).count()))
    };
    let is_large = |[matrices, members]: [usize; 2]| matrices >= 4 && members >= 12;
    let seed = (0..50).find(|&seed| matrices_and_members(seed, 0).is_some_and(is_large)).unwrap();
    let [matrices, members] = matrices_and_members(seed, 1000).unwrap();
    assert!(matrices == 1 && members <= 3, "{matrices} matrices, {members} members");
}
