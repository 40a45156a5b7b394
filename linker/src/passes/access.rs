//! What the declarations of memory say about each access to it.

use crate::ir::{Declarations, FunctionData, Op, Qualifiers, Value};

const OF_MEMORY: Qualifiers = Qualifiers::COHERENT
    .union(Qualifiers::VOLATILE)
    .union(Qualifiers::RESTRICT)
    .union(Qualifiers::NON_UNIFORM);

/// The qualifiers that a deref adds to those of its parent: its own, and its variable's or member's.
pub(super) fn of_link(
    declarations: &Declarations,
    function: &FunctionData,
    link: Value,
) -> Qualifiers {
    let Some(instruction) = function.instructions.get(link) else { return Qualifiers::empty() };
    let types = &declarations.types;
    let declared = match instruction.op {
        Op::Variable(variable) => declarations.variables[variable].qualifiers,
        Op::Member(index) => types
            .pointee(function.type_of(declarations, function.operands(link)[0]))
            .map_or(Qualifiers::empty(), |(_, whole)| {
                types.members_of(whole)[index as usize].qualifiers
            }),
        _ => Qualifiers::empty(),
    };
    (instruction.qualifiers | declared) & OF_MEMORY
}

/// Whether `value` reads volatile memory, by its own qualifiers or by those of a variable or
/// member.
pub(super) fn is_volatile(
    declarations: &Declarations,
    function: &FunctionData,
    value: Value,
) -> bool {
    let instruction = &function.instructions[value];
    let load = match instruction.op {
        Op::ImageLoad { .. } => function.operands(value)[0],
        // Loading a texture, sampler or image reads none of its texels.
        Op::Load if function.is_block_local(&declarations.types, value) => return false,
        _ => value,
    };
    let is_declared = matches!(function.op(load), Some(Op::Load))
        && function
            .chain(function.operands(load)[0])
            .any(|link| of_link(declarations, function, link).contains(Qualifiers::VOLATILE));
    is_declared || instruction.qualifiers.contains(Qualifiers::VOLATILE)
}
