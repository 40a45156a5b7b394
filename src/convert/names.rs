//! The names of buffers, where they mislead.

use super::stage::{Converting, Space};
use crate::{Code, Diagnostics, Fault};
use glspv_linker::ir::Name;
use std::collections::BTreeMap;

/// Warns where one stage gives two names to one buffer, as glslang does for an append buffer and its counter.
pub(super) fn warn_of_shared_buffers(stages: &[Converting], warnings: &mut Diagnostics) {
    for Converting { executable, needs } in stages {
        let mut first_names = BTreeMap::new();
        for need in needs
            .iter()
            .filter(|need| matches!(need.space, Space::UniformBlocks | Space::StorageBlocks))
        {
            let Some(source) = need.source.as_ref().filter(|source| !source.name.is_empty()) else {
                continue;
            };
            let (set, binding, name) = (source.set, source.binding, &source.name);
            let first = *first_names.entry((need.space as u8, set, binding)).or_insert(name);
            if first != name {
                let word_offset = executable.declarations.variables[need.variable].word_offset;
                warnings.report(|| {
                    let message = format!("`{first}` and `{name}` are one buffer, as both have set {set} binding {binding}");
                    Code::SharedDescriptor.error(message).at(word_offset).in_stage(executable.entry.stage).into_warning()
                });
            }
        }
    }
}

/// GL knows a block by the name of its type. Where several have one, as Slang's `StructuredBuffer`s
/// do, each is named after its variable.
pub(super) fn tell_blocks_apart(stages: &mut [Converting]) -> Result<(), Fault> {
    // For each name: the first binding that has it, and whether another has it too.
    let mut users = BTreeMap::new();
    for Converting { executable, .. } in stages.iter() {
        let declarations = &executable.declarations;
        for data in
            executable.entry.uses.iter().map(|usage| &declarations.variables[usage.variable])
        {
            let block = declarations.types.as_struct(declarations.types.without_arrays(data.ty).0);
            if let Some(block) = block.filter(|_| data.mode.is_block()) {
                let place = (data.mode, data.binding);
                let (first, is_shared) =
                    users.entry(&declarations.names[block.name]).or_insert((place, false));
                *is_shared |= *first != place;
            }
        }
    }
    let shared: Vec<String> =
        users.into_iter().filter(|(_, user)| user.1).map(|(name, _)| name.to_owned()).collect();
    for Converting { executable, .. } in stages.iter_mut().filter(|_| !shared.is_empty()) {
        let names = executable.declarations.names.clone();
        let is_shared =
            |name: Name| shared.binary_search_by(|other| other.as_str().cmp(&names[name])).is_ok();
        executable.retype_variables(|types, _, data| {
            let block = types.as_struct(types.without_arrays(data.ty).0);
            if let Some(block) = block.filter(|block| {
                data.mode.is_block() && !data.name.is_empty() && is_shared(block.name)
            }) {
                let members = types.members(block).to_vec();
                let renamed = types.add_struct(data.name, block.is_block, &members);
                data.ty = types.with_innermost(data.ty, renamed);
            }
        })?;
    }
    Ok(())
}
