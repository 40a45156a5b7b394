//! The validator names each kind of fault in IR that was changed after translation.

use crate::support::{glsl, shader};
use glspv::ir::*;
use glspv::{Stage, Target};

const SOURCE: &str = "
layout(location = 0) in float x;
layout(location = 0) out float y;
float half_of(const float f) { return f / 2; }
void main() {
    y = x;
    for (int i = 0; i < 2; i++) {
        if (x > 0 && half_of(x) < 1) y += sqrt(dFdx(x));
    }
}";

fn find(function: &FunctionData, wanted: impl Fn(Op) -> bool) -> Value {
    function.scheduled().find(|&value| wanted(function.instructions[value].op)).unwrap()
}

fn header(function: &mut FunctionData, is_loop: bool) -> &mut BlockData {
    let mut headers =
        function.blocks.values_mut().iter_mut().filter(|data| data.merge != Merge::None);
    headers.find(|data| matches!(data.merge, Merge::Loop { .. }) == is_loop).unwrap()
}

#[track_caller]
fn assert_caught_in(complaint: &str, change: impl FnOnce(&mut Executable)) {
    let module = glsl(Stage::Fragment, SOURCE);
    let mut executable = shader(&module, &Target::desktop()).unwrap().translate().unwrap();
    executable.validate().unwrap();
    change(&mut executable);
    let message = executable.validate().unwrap_err().message;
    assert!(message.contains(complaint), "{message}");
}

/// The same, for a change to `main`.
#[track_caller]
fn assert_caught(complaint: &str, change: impl FnOnce(&mut FunctionData)) {
    assert_caught_in(complaint, |executable| {
        change(executable.functions.values_mut().last_mut().unwrap())
    });
}

const SQRT: Op = Op::Math(Math::Sqrt);

#[test]
fn types() {
    assert_caught("`sqrt` cannot give `uint` from (float)", |main| {
        let root = find(main, |op| op == SQRT);
        main.instructions[root].ty = Type::U32;
    });
    assert_caught("`i_add` cannot give `float`", |main| {
        let sum = find(main, |op| op == Op::Alu(Alu::FAdd));
        main.instructions[sum].op = Op::Alu(Alu::IAdd);
    });
    assert_caught("not of its result type", |main| main.result = Type::U32);
    assert_caught("a phi has an operand of another type", |main| {
        let phi = find(main, |op| matches!(op, Op::Phi(_)));
        main.set_operand(phi, 0, find(main, |op| op == Op::Load));
    });
}

#[test]
fn modes_and_stages() {
    assert_caught("a store writes to `in` memory", |main| {
        let (load, store) = (find(main, |op| op == Op::Load), find(main, |op| op == Op::Store));
        main.set_operand(store, 0, main.operands(load)[0]);
    });
    assert_caught_in("only for the fragment stage", |executable| {
        executable.entry.stage = Stage::Vertex
    });
}

#[test]
fn dominance() {
    assert_caught("not defined on every path", |main| {
        let root = find(main, |op| op == SQRT);
        main.set_operand(root, 0, root);
    });
    assert_caught("not defined on every path", |main| {
        let (root, call) =
            (find(main, |op| op == SQRT), find(main, |op| matches!(op, Op::Call(_))));
        main.set_operand(root, 0, call);
    });
    assert_caught("one operand for each predecessor", |main| {
        let phi = find(main, |op| matches!(op, Op::Phi(_)));
        let first: Vec<_> = main.incoming(phi).take(1).collect();
        main.set_incoming(phi, &first);
    });
}

#[test]
fn structure() {
    assert_caught("has no merge block", |main| header(main, false).merge = Merge::None);
    assert_caught("does not suit its construct", |main| {
        header(main, true).exit = Exit::Return(None)
    });
    assert_caught("is shared", |main| {
        let merge = header(main, true).merge.targets().next().unwrap();
        header(main, false).merge = Merge::Selection { merge, hint: Hint::None };
    });
    assert_caught("not structured", |main| {
        let Merge::Loop { merge, .. } = header(main, true).merge else { unreachable!() };
        main.blocks[merge].exit = main.blocks[main.entry].exit;
    });
    assert_caught("`call` cannot give", |main| {
        let call = find(main, |op| matches!(op, Op::Call(_)));
        main.instructions[call].op = Op::Call(Function::from_index(1));
    });
}

#[test]
fn stray_derefs() {
    assert_caught("a deref is used outside its block", |main| {
        let (first, slope) =
            (find(main, |op| op == Op::Load), find(main, |op| op == Op::Alu(Alu::DPdx)));
        main.set_operand(main.operands(slope)[0], 0, main.operands(first)[0]);
    });
}
