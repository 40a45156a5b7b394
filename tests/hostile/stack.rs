//! Everything within the limits runs on the small stack that a driver's thread has.

use crate::exercise;
use crate::modules::{Compute, nested_calls, nested_loops, nested_structs, repeat};
use glspv::ceiling;

fn runs_on_a_small_stack(module: Compute) {
    let module = module.assemble();
    let run = move || {
        [
            exercise::link_one,
            exercise::ir,
            exercise::emit,
            exercise::optimize,
            exercise::convert,
            exercise::vulkan,
        ]
        .map(|exercise| exercise(&module))
    };
    assert_eq!(
        std::thread::Builder::new().stack_size(256 << 10).spawn(run).unwrap().join().unwrap(),
        [true; 6]
    );
}

#[test]
fn the_deepest_block_copied_whole() {
    let depth = ceiling::TYPE_NESTING.most as usize;
    let mut module = nested_structs(depth, 1).with_variable("Uniform", &format!("%t{depth}"), true);
    module.annotations += &format!("\nOpDecorate %t{depth} BufferBlock");
    module.main += &format!("\n%y = OpSelect %t{depth} %maybe %x %x\nOpStore %v %y");
    runs_on_a_small_stack(module);
}

#[test]
fn the_deepest_uniform_with_an_initializer() {
    let depth = ceiling::TYPE_NESTING.most as usize;
    let level = |n, inner| {
        format!("%t{n} = OpTypeArray %t{inner} %one\n%c{n} = OpConstantComposite %t{n} %c{inner}")
    };
    let variable = format!(
        "%p = OpTypePointer UniformConstant %t{depth}\n%v = OpVariable %p UniformConstant %c{depth}"
    );
    runs_on_a_small_stack(Compute {
        annotations: "OpName %v \"v\"".into(),
        declarations: format!("%c0 = OpConstant %t0 7\n{}{variable}", repeat(depth, level)),
        main: format!("%x = OpLoad %t{depth} %v"),
        ..Compute::default()
    });
}

#[test]
fn the_deepest_calls() {
    runs_on_a_small_stack(nested_calls(ceiling::CALL_DEPTH.most as usize, 1));
}

/// Inlining an early return adds one level.
#[test]
fn the_deepest_loops() {
    runs_on_a_small_stack(nested_loops(ceiling::CONTROL_FLOW_NESTING.most as usize - 1));
}

#[test]
fn a_long_chain_of_specialization_constants() {
    let sum = |n, before| format!("%s{n} = OpSpecConstantOp %t0 IAdd %s{before} %one");
    runs_on_a_small_stack(Compute {
        annotations: "OpDecorate %s0 SpecId 0".into(),
        declarations: format!("%s0 = OpSpecConstant %t0 1\n{}", repeat(10_000, sum)),
        ..Compute::default()
    });
}
