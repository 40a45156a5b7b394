//! Removing the instructions that nothing observable depends on.

use super::access;
use crate::ir::{Arena, Declarations, FunctionData, Op, Span, Value};

pub(super) fn remove(declarations: &Declarations, function: &mut FunctionData) {
    // A store to a local matters only if something else refers to that local.
    let mut is_read = Arena::filled(false, function.locals.len());
    for value in function.scheduled() {
        let op = function.instructions[value].op;
        let passes_on = usize::from(matches!(op, Op::Store | Op::Member(_) | Op::Element));
        for &operand in &function.operands(value)[passes_on..] {
            if let Some(Op::Local(local)) = function.root(operand) {
                is_read[local] = true;
            }
        }
    }
    let is_needed = |&value: &Value| {
        let instruction = &function.instructions[value];
        match (instruction.op == Op::Store).then(|| function.root(function.operands(value)[0])) {
            Some(Some(Op::Local(local))) => is_read[local],
            _ => instruction.op.has_effect() || access::is_volatile(declarations, function, value),
        }
    };
    let mut pending: Vec<Value> = function.scheduled().filter(is_needed).collect();
    pending.extend(
        function.blocks.values_mut().iter_mut().filter_map(|block| block.exit.operand().copied()),
    );
    let mut is_live: Arena<Value, bool> = Arena::filled(false, function.instructions.len());
    while let Some(value) = pending.pop() {
        if is_live.get(value) == Some(&false) {
            is_live[value] = true;
            pending.extend_from_slice(function.operands(value));
        }
    }
    let mut schedule = Vec::with_capacity(function.schedule.len());
    for block in function.blocks.values_mut().iter_mut().filter(|block| block.body.len > 0) {
        let body = function.schedule[block.body.range()].iter().copied();
        block.body = Span::append(&mut schedule, body.filter(|&value| is_live[value]));
        if block.body.len == 0 {
            block.body = Span::default();
        }
    }
    function.schedule = schedule;
}
