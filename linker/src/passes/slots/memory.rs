//! Shared and private variables as byte offsets, laid out in order by the rules of std430.

use super::accesses::{self, Access};
use super::address::{self, Address};
use super::shared_pointers;
use crate::ceiling;
use crate::diagnostic::{Code, Fault};
use crate::ir::*;
use crate::passes::shared_initializers;
use crate::slots::MemoryTable;

pub(super) fn shared_to_offsets(executable: &mut Executable) -> Result<(), Fault> {
    shared_initializers::to_stores(executable)?;
    to_offsets(executable, Mode::Shared)
}

pub(super) fn private_to_offsets(executable: &mut Executable) -> Result<(), Fault> {
    make_locals_private(executable)?;
    accesses::store_initializers(executable, Mode::Private)?;
    to_offsets(executable, Mode::Private)
}

fn to_offsets(executable: &mut Executable, mode: Mode) -> Result<(), Fault> {
    let chosen = accesses::choose(executable, |data| data.mode == mode);
    let mut packing = Packing::new(Unit::Bytes);
    // What an earlier run has placed stays where it is.
    let placed = MemoryTable::of(executable, mode);
    let (mut is_new, mut end) = (chosen.clone(), placed.size);
    placed.variables.iter().for_each(|placed| is_new[placed.variable] = false);
    let Declarations { types, variables, .. } = &mut executable.declarations;
    for (variable, _) in is_new.iter().filter(|(_, is_new)| **is_new) {
        let data = &mut variables[variable];
        if types.facts(data.ty).contains.contains(Contains::ABSTRACT) {
            let message = "a variable that holds a pointer cannot be lowered to offsets";
            return Err(Code::Unsupported.error(message).at(data.word_offset));
        }
        data.offset = Some(packing.append(types, data.ty, &mut end));
        ceiling::MEMORY_BYTES.check(end.into()).map_err(|fault| fault.at(data.word_offset))?;
    }
    if mode == Mode::Shared && shared_pointers::are_in(executable) {
        return shared_pointers::lower(executable, &mut packing);
    }
    accesses::rewrite(executable, &chosen, |editor, access| {
        let data = &editor.declarations.variables[access.variable];
        let start = Address::new(data.ty, data.offset.unwrap_or(0));
        let offset = start.follow(editor, &mut packing, &access.links);
        lower_access(editor, access, offset)
    })
}

pub(super) fn lower_access(
    builder: &mut Builder<'_>,
    access: &Access,
    offset: Value,
) -> Result<Edit, Fault> {
    let variable = access.variable;
    let (load, store) = match builder.declarations.variables[variable].mode {
        Mode::Shared => (Op::SharedLoad(variable), Op::SharedStore(variable)),
        _ => (Op::PrivateLoad(variable), Op::PrivateStore(variable)),
    };
    match access.op {
        Op::Store => address::store(builder, access, store, offset),
        Op::Atomic(atomic) => {
            let op = (Op::SharedAtomic(variable, atomic), access.ty);
            Ok(Edit::Replace(access.emit(builder, op, &[offset], &access.rest)))
        }
        _ => address::load(builder, access, load, offset),
    }
}

/// Gives each local that code points to a private variable. No function recurses, so one is enough.
fn make_locals_private(executable: &mut Executable) -> Result<(), Fault> {
    for function in executable.functions.handles() {
        let mut variables = Arena::filled(None, executable.functions[function].locals.len());
        if variables.is_empty() {
            continue;
        }
        executable.editor(function).rewrite(|editor, value| {
            let Instruction { op, ty, word_offset, .. } = editor.function.instructions[value];
            let Some((Mode::Function, pointee)) = editor.declarations.types.pointee(ty) else {
                return Ok(Edit::Keep);
            };
            let op = match op {
                Op::Local(local) => {
                    let LocalData { name, ty } = editor.function.locals[local];
                    let contains = editor.declarations.types.facts(ty).contains;
                    if contains.intersects(Contains::OPAQUE | Contains::RUNTIME_ARRAY) {
                        return Err(unsupported("holds a texture, an image or a runtime array"));
                    }
                    let data =
                        VariableData { word_offset, ..VariableData::new(name, Mode::Private, ty) };
                    let declare = || editor.declarations.variables.push(data);
                    Op::Variable(*variables[local].get_or_insert_with(declare))
                }
                Op::Member(_) | Op::Element => op,
                _ => {
                    return Err(unsupported(
                        "is reached through a variable pointer or a parameter",
                    ));
                }
            };
            let ty = editor.declarations.types.pointer(Mode::Private, pointee);
            let instruction = &mut editor.function.instructions[value];
            (instruction.op, instruction.ty) = (op, ty);
            Ok(Edit::Keep)
        })?;
        let mut added: Vec<_> = variables.values().iter().flatten().copied().collect();
        added.sort_unstable();
        let unlisted = |variable| Use { listed: false, ..Use::of_whole(variable) };
        executable.entry.uses.extend(added.into_iter().map(unlisted));
    }
    Ok(())
}

fn unsupported(complaint: &str) -> Fault {
    Code::Unsupported.error(format!("a local that {complaint} cannot be lowered to offsets"))
}
