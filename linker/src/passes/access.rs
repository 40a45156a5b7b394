//! What the declarations of memory say about each access to it.

use crate::ir::{BuiltIn, Declarations, FunctionData, Mode, Op, Qualifiers, Value, Variable};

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

/// The `coherent` and `volatile` of what `value` reads, by its own qualifiers or by those of a
/// variable or member.
pub(super) fn demands(
    declarations: &Declarations,
    function: &FunctionData,
    value: Value,
) -> Qualifiers {
    let instruction = &function.instructions[value];
    let load = match instruction.op {
        Op::ImageLoad { .. } => function.operands(value)[0],
        // Loading a texture, sampler or image reads none of its texels.
        Op::Load if function.is_block_local(&declarations.types, value) => {
            return Qualifiers::empty();
        }
        // A deref or a `construct` may have the qualifiers of the access that it was split from.
        op if instruction.qualifiers.intersects(Qualifiers::ACCESS)
            && op.info().effects.is_pure() =>
        {
            return Qualifiers::empty();
        }
        _ => value,
    };
    let mut all = instruction.qualifiers;
    if matches!(function.op(load), Some(Op::Load)) {
        function
            .chain(function.operands(load)[0])
            .for_each(|link| all |= of_link(declarations, function, link));
    } else if matches!(function.op(load), Some(Op::ImageAt(_))) {
        all |= function.instructions[load].qualifiers;
    }
    all & Qualifiers::ACCESS
}

/// Whether a fragment stage that reads `variable` runs once for each sample.
pub(crate) fn forces_sample_shading(declarations: &Declarations, variable: Variable) -> bool {
    let (data, types) = (&declarations.variables[variable], &declarations.types);
    let is_per_sample = |qualifiers: Qualifiers| qualifiers.contains(Qualifiers::SAMPLE);
    match data.mode {
        Mode::SystemValue => {
            matches!(data.placement.built_in, Some(BuiltIn::SampleId | BuiltIn::SamplePosition))
        }
        Mode::Input => {
            let members = types.members_of(types.without_arrays(data.ty).0);
            is_per_sample(data.qualifiers)
                || members.iter().any(|member| is_per_sample(member.qualifiers))
        }
        _ => false,
    }
}
