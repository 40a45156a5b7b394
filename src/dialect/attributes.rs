//! Taking vertex inputs apart, where a vector in them needs another location or type.

use crate::{Fault, ceiling};
use glspv_linker::ir::*;

/// Gives the value of a scalar or vector that is declared so, and how many locations it took.
type ReadVector<'a> = &'a dyn Fn(&mut Builder<'_>, VariableData) -> Result<(Value, u32), Fault>;

/// Declares an input, and loads it.
pub(crate) fn load_new_input(
    builder: &mut Builder<'_>,
    data: VariableData,
) -> Result<Value, Fault> {
    let input = builder.declarations.variables.push(data);
    ceiling::GLOBAL_VARIABLES.check(builder.declarations.variables.len() as u64)?;
    let input = builder.variable(input);
    builder.load(input)
}

/// Makes each input whose type `is_copied` a private variable, which is filled vector by vector.
pub(crate) fn copy_inputs(
    executable: &mut Executable,
    is_copied: impl Fn(&Types, Type) -> bool,
    read: ReadVector<'_>,
) -> Result<(), Fault> {
    let mut copied = Vec::new();
    let Declarations { types, variables, .. } = &executable.declarations;
    for usage in executable.entry.uses.iter().filter(|usage| usage.is_active()) {
        let data = variables[usage.variable];
        if data.mode == Mode::Input && is_copied(types, data.ty) {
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
            copy_in(editor, deref, &mut input.clone(), &name, read)?;
        }
        editor.edit_all(body, |_, _| Ok(Edit::Keep))
    })?;
    executable.add_missing_uses();
    Ok(())
}

/// Fills `deref` from new inputs. `next` has the type to fill it from, and the next free location.
fn copy_in(
    builder: &mut Builder<'_>,
    deref: Value,
    next: &mut VariableData,
    name: &str,
    read: ReadVector<'_>,
) -> Result<(), Fault> {
    let ty = next.ty;
    if ty.shape().is_some_and(|shape| !shape.is_matrix()) {
        let name = builder.declarations.names.add(name);
        let (value, count) = read(builder, VariableData { name, ..*next })?;
        next.placement.location = next.placement.location.map(|first| first.saturating_add(count));
        return builder.store(deref, value);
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
            read,
        )
    })
}
