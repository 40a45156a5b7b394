//! A tiny module whose lowered form would be huge ends at a named limit, and one whose types are
//! huge but whose accesses are few goes through.

use crate::modules::{Compute, nested_structs};
use crate::support;
use glspv::slots::StageTables;
use glspv::{Diagnostics, LinkOptions, ProgramCode, Target, passes};

fn lower(module: &Compute) -> Result<StageTables, Diagnostics> {
    let target = Target::desktop();
    let shader = support::shader(&module.assemble(), &target).unwrap();
    let mut code = ProgramCode::link([&shader], &target, LinkOptions::default()).unwrap();
    code.run(&[passes::LOWER, passes::TO_SLOTS, passes::EXPAND].concat())?;
    Ok(StageTables::of(&code.stages()[0], code.program())?)
}

/// A private variable of the type `%t{depth}`, which holds two of each type before it.
fn private_tree(depth: usize, initializer: &str, main: &str) -> Compute {
    let mut module = nested_structs(depth, 2);
    module.annotations.clear();
    module.declarations += &format!(
        "%null = OpConstantNull %t{depth}\n%p = OpTypePointer Private %t{depth}
         %q = OpTypePointer Private %t0\n%v = OpVariable %p Private {initializer}"
    );
    module.main = format!(
        "%leaf = OpAccessChain %q %v {}\nOpStore %leaf %one\n{main}",
        "%one ".repeat(depth)
    );
    module
}

#[track_caller]
fn assert_refused(module: &Compute, cause: &str) {
    let log = lower(module).unwrap_err().to_string();
    assert!(log.contains("too-large") && log.contains(cause), "{log}");
}

#[test]
fn a_huge_private_variable_is_laid_out_without_a_walk() {
    assert_eq!(lower(&private_tree(27, "", "")).unwrap().private.size, 4 << 27);
    assert_refused(&private_tree(60, "", ""), "bytes of shared or private memory");
}

#[test]
fn copying_or_clearing_all_of_it_is_too_much_code() {
    assert_refused(&private_tree(27, "", "%x = OpLoad %t27 %v\nOpStore %v %x"), "code growth");
    assert_refused(&private_tree(27, "%null", ""), "code growth");
}

#[test]
fn a_phi_of_a_billion_words_is_too_much_code() {
    let module = Compute {
        declarations: "%a = OpTypeArray %t0 %billion\n%null = OpConstantNull %a
             %p = OpTypePointer Private %t0\n%v = OpVariable %p Private"
            .into(),
        main: "OpSelectionMerge %end None\nOpBranchConditional %maybe %arm %end\n%arm = OpLabel
             OpBranch %end\n%end = OpLabel\n%x = OpPhi %a %null %start %null %arm
             %y = OpCompositeExtract %t0 %x 7\nOpStore %v %y"
            .into(),
        ..Compute::default()
    };
    assert_refused(&module, "code growth");
}
