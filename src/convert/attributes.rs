//! Vertex attributes that are arrays, matrices or structs with a `dvec3` or `dvec4`.
//!
//! Such a vector takes two locations in Vulkan, and one attribute in GL. So that each keeps its
//! number, it becomes an input of its own, and the whole becomes a private copy of those.

use crate::{Fault, Stage, ceiling};
use glspv_linker::ir::*;
use glspv_linker::passes::varyings::locations;

pub(super) fn keep_numbers(executable: &mut Executable) -> Result<(), Fault> {
    if executable.entry.stage != Stage::Vertex {
        return Ok(());
    }
    let mut copied = Vec::new();
    let Declarations { types, variables, .. } = &executable.declarations;
    for usage in executable.entry.uses.iter().filter(|usage| usage.is_active()) {
        let data = variables[usage.variable];
        let is_vector = data.ty.shape().is_some_and(|shape| !shape.is_matrix());
        if data.mode == Mode::Input && !is_vector && has_wide_vector(types, data.ty) {
            ceiling::RESOURCES.check(types.facts(data.ty).leaves.into())?;
            copied.push((usage.variable, data));
        }
    }
    if copied.is_empty() {
        return Ok(());
    }
    executable.retype_variables(|types, variable, data| {
        if copied.binary_search_by_key(&variable, |copy| copy.0).is_ok() {
            *data = VariableData {
                word_offset: data.word_offset,
                ..VariableData::new(data.name, Mode::Private, types.bare(data.ty))
            };
        }
    })?;
    let editor = executable.entry_editor();
    let (blocks, entry) = (editor.function.blocks.handles(), editor.function.entry);
    editor.rewrite_blocks(blocks, |editor, block, body| {
        for (variable, input) in copied.iter().filter(|_| block == entry) {
            let (deref, name) =
                (editor.variable(*variable), editor.declarations.names[input.name].to_owned());
            copy_in(editor, deref, &mut input.clone(), &name)?;
        }
        editor.edit_all(body, |_, _| Ok(Edit::Keep))
    })?;
    executable.add_missing_uses();
    Ok(())
}

fn has_wide_vector(types: &Types, ty: Type) -> bool {
    let inner = types.without_arrays(ty).0;
    match inner.shape() {
        Some(shape) => shape.locations_per_column() > 1,
        None => types.facts(inner).contains.contains(Contains::BITS_64),
    }
}

/// Fills `deref` from new inputs. `next` has the type to fill it from, and the next free location.
fn copy_in(
    builder: &mut Builder<'_>,
    deref: Value,
    next: &mut VariableData,
    name: &str,
) -> Result<(), Fault> {
    let ty = next.ty;
    if ty.shape().is_some_and(|shape| !shape.is_matrix()) {
        let name = builder.declarations.names.add(name);
        let input = builder.declarations.variables.push(VariableData { name, ..*next });
        ceiling::GLOBAL_VARIABLES.check(builder.declarations.variables.len() as u64)?;
        let input = builder.variable(input);
        let count = locations(&builder.declarations.types, ty);
        next.placement.location = next.placement.location.map(|first| first.saturating_add(count));
        return builder.load(input).and_then(|value| builder.store(deref, value));
    }
    (0..builder.split(ty)?).try_for_each(|index| {
        let types = &builder.declarations.types;
        if let Some(own) =
            types.members_of(ty).get(index as usize).map(|member| *types.placement(member))
        {
            next.placement =
                Placement { location: own.location.or(next.placement.location), ..own };
        }
        next.ty = types.child(ty, index).unwrap_or(Type::VOID);
        let part = builder.step_to(deref, index)?;
        builder.charge_growth(name.len() as u64 / 16)?;
        copy_in(
            builder,
            part,
            next,
            &if name.is_empty() { String::new() } else { format!("{name}_{index}") },
        )
    })
}
