//! A tiny module that describes a huge thing is refused, by name, within 1 GiB.

use crate::modules::{Compute, nested_calls, nested_loops, nested_structs, repeat};
use std::process::Command;

/// Runs `glspv link --emit` under the cap, and returns its status and all that it wrote.
fn link(module: &[u8], options: &[&str]) -> (Option<i32>, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.spv"), module).unwrap();

    let script = r#"ulimit -v 1048576 && exec "$0" link a.spv --emit out --flat-blocks "$@""#;
    let output = Command::new("bash")
        .current_dir(&folder)
        .args(["-c", script, env!("CARGO_BIN_EXE_glspv")])
        .args(options)
        .output()
        .unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[track_caller]
fn assert_refused(module: &[u8], options: &[&str], cause: &str) {
    let (status, log) = link(module, options);
    assert!(
        status == Some(1) && log.contains(cause),
        "status {status:?} without `{cause}`:\n{log:.2000}"
    );
}

/// A storage block whose one member is `ty`.
fn block_of(mut module: Compute, ty: &str, offset: u32, is_loaded: bool) -> Vec<u8> {
    module.annotations +=
        &format!("\nOpDecorate %block BufferBlock\nOpMemberDecorate %block 0 Offset {offset}");
    module.declarations += &format!("\n%block = OpTypeStruct {ty}");
    module.with_variable("Uniform", "%block", is_loaded).assemble()
}

fn array(length: &str, stride: u32) -> Compute {
    let (annotations, declarations) =
        (format!("OpDecorate %a ArrayStride {stride}"), format!("%a = OpTypeArray %t0 {length}"));
    Compute { annotations, declarations, ..Compute::default() }
}

#[test]
fn a_module_past_the_size_limit() {
    let mut module = Compute::default().assemble();
    module.resize(glspv::ceiling::MODULE_BYTES.most as usize + 4, 0);
    assert_refused(&module, &[], "module size");
}

#[test]
fn types_that_nest_too_deeply() {
    assert_refused(&nested_structs(65, 1).assemble(), &[], "type nesting");
    let through_pointers =
        |n, inner| format!("%p{n} = OpTypePointer Private %t{inner}\n%t{n} = OpTypeStruct %p{n}");
    let module = Compute {
        capabilities: "OpCapability VariablePointers",
        declarations: repeat(100, through_pointers),
        ..Compute::default()
    };
    assert_refused(&module.assemble(), &[], "type nesting");
}

#[test]
fn types_that_double_at_each_level() {
    assert_refused(&block_of(nested_structs(3, 128), "%t3", 0, false), &[], "listed resources");
    assert_refused(
        &block_of(nested_structs(60, 2), "%t60", 0, false),
        &[],
        "members of nested types",
    );
    let loose = nested_structs(60, 2).with_variable("UniformConstant", "%t60", false);
    assert_refused(&loose.assemble(), &[], "listed resources");
}

#[test]
fn arrays_of_a_billion_elements() {
    assert_refused(
        &block_of(array("%billion", 4), "%a", 0, false),
        &[],
        "MAX_SHADER_STORAGE_BLOCK_SIZE",
    );
    assert_refused(
        &array("%billion", 4).with_variable("UniformConstant", "%a", false).assemble(),
        &[],
        "MAX_UNIFORM_LOCATIONS",
    );
    assert_refused(
        &array("%billion", 4).with_variable("Workgroup", "%a", false).assemble(),
        &[],
        "MAX_COMPUTE_SHARED_MEMORY_SIZE",
    );
}

#[test]
fn a_copy_of_a_huge_array() {
    let mut module = array("%length", 4);
    module.declarations.insert_str(0, "%length = OpConstant %t0 100000000\n");
    assert_refused(&block_of(module, "%a", 0, true), &[], "code growth");
}

#[test]
fn offsets_and_strides_that_overflow() {
    assert_refused(
        &block_of(Compute::default(), "%t0", u32::MAX - 3, false),
        &[],
        "MAX_SHADER_STORAGE_BLOCK_SIZE",
    );
    assert_refused(
        &block_of(array("%billion", 1 << 31), "%a", 16, false),
        &[],
        "MAX_SHADER_STORAGE_BLOCK_SIZE",
    );
}

#[test]
fn names_that_multiply() {
    let mut module = nested_structs(18, 2);
    module
        .annotations
        .insert_str(0, &format!("OpMemberName %block 0 \"{}\"\n", "n".repeat(60_000)));
    assert_refused(&block_of(module, "%t18", 0, false), &[], "bytes of resource names");
}

#[test]
fn a_constant_that_expands() {
    let mut module = array("%billion", 4);
    module.declarations +=
        "\n%null = OpConstantNull %a\n%changed = OpSpecConstantOp %a CompositeInsert %one %null 7";
    assert_refused(&module.assemble(), &[], "expanding constants");
}

#[test]
fn a_length_that_is_specialized_to_nothing() {
    let mut module = array("%quotient", 4);
    module.annotations += "\nOpDecorate %n SpecId 0";
    let length = "%n = OpSpecConstant %int 1\n%twelve = OpConstant %int 12\n%quotient = OpSpecConstantOp %int SDiv %twelve %n\n";
    module.declarations.insert_str(0, length);
    let module = block_of(module, "%a", 0, false);
    assert_eq!(link(&module, &["--spec", "0=3"]).0, Some(0));
    assert_refused(&module, &["--spec", "0=13"], "array is 0");
    assert_refused(&module, &["--spec", "0=-4"], "array is -3");
    assert_refused(&module, &["--spec", "0=0"], "division by zero");
}

/// A phi for the counter would be too long for SPIR-V, so it has to stay in memory.
#[test]
fn a_loop_with_more_exits_than_a_phi_can_hold_is_emitted() {
    let exit =
        |n, _| format!("OpStore %i %one\nOpBranchConditional %maybe %end %b{n}\n%b{n} = OpLabel");
    let main = format!(
        "%i = OpVariable %p Function\nOpBranch %head\n%head = OpLabel\nOpLoopMerge %end %next None\n{}
         OpBranch %next\n%next = OpLabel\nOpBranch %head\n%end = OpLabel\n%x = OpLoad %t0 %i\nOpStore %kept %x",
        "OpBranch %b0\n%b0 = OpLabel\n".to_owned() + &repeat(33_000, exit)
    );
    let declarations = "%p = OpTypePointer Function %t0\n%q = OpTypePointer Private %t0\n%kept = OpVariable %q Private".into();
    let (status, log) = link(&Compute { declarations, main, ..Compute::default() }.assemble(), &[]);
    assert_eq!(status, Some(0), "{log}");
}

#[test]
fn calls_that_double_at_each_level() {
    assert_refused(&nested_calls(80, 2).assemble(), &[], "code growth");
}

#[test]
fn calls_that_go_too_deep() {
    assert_refused(
        &nested_calls(glspv::ceiling::CALL_DEPTH.most as usize + 1, 1).assemble(),
        &[],
        "call depth",
    );
}

#[test]
fn control_flow_that_nests_too_deeply() {
    assert_refused(&nested_loops(1024).assemble(), &[], "control-flow nesting");
}
