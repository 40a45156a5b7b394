//! Inputs and outputs that are structs or blocks, where GL needs their members as variables.
//!
//! Vulkan matches a member with any variable at its location. GL matches whole variables.

use super::stage::Converting;
use crate::Fault;
use glspv_linker::ceiling::{self, Budget};
use glspv_linker::ir::*;
use glspv_linker::link::{Layouts, same_type};
use glspv_linker::passes;
use glspv_linker::passes::varyings::{is_patch, split, vertices};
use std::collections::BTreeMap;

/// Splits each struct or block between two stages that the other stage does not declare alike.
pub(super) fn match_by_location(stages: &mut [Converting]) -> Result<(), Fault> {
    let mut walked = Budget::new(ceiling::RESOURCES);
    for next in 1..stages.len() {
        let [before, after] = &mut stages[next - 1..=next] else { continue };
        let (before, after) = (&mut before.executable, &mut after.executable);
        // Each round takes one level of nesting apart.
        loop {
            let (outputs, inputs) = (
                varyings(before, Mode::Output, &mut walked)?,
                varyings(after, Mode::Input, &mut walked)?,
            );
            if inputs.values().all(|input| !input.is_active || input.has_twin_in(&outputs)) {
                break;
            }
            let (outputs, inputs) =
                (unmatched_structs(&outputs, &inputs), unmatched_structs(&inputs, &outputs));
            if outputs.is_empty() && inputs.is_empty() {
                break;
            }
            passes::run(before, "split outputs", |code| split(code, &outputs))?;
            passes::run(after, "split inputs", |code| split(code, &inputs))?;
        }
    }
    Ok(())
}

/// A user-defined input or output.
struct Varying<'a> {
    variable: Variable,
    is_active: bool,
    /// Its first location and component, and whether it is per patch.
    start: (u32, u8, bool),
    types: &'a Types,
    /// Its type for one vertex.
    ty: Type,
}

type Varyings<'a> = BTreeMap<(u32, u8, bool), Varying<'a>>;

impl Varying<'_> {
    fn has_twin_in(&self, others: &Varyings<'_>) -> bool {
        let is_block =
            |varying: &Varying<'_>| varying.types.as_struct(varying.ty).map(|whole| whole.is_block);
        others.get(&self.start).is_some_and(|other| {
            is_block(self) == is_block(other)
                && (is_block(self).is_none()
                    || same_type((self.types, self.ty), (other.types, other.ty), Layouts::Ignored))
        })
    }
}

fn varyings<'a>(
    executable: &'a Executable,
    mode: Mode,
    walked: &mut Budget,
) -> Result<Varyings<'a>, Fault> {
    let (types, mut found) = (&executable.declarations.types, Varyings::new());
    for usage in &executable.entry.uses {
        let data = &executable.declarations.variables[usage.variable];
        if data.mode != mode {
            continue;
        }
        walked.spend(types.facts(data.ty).leaves.into())?;
        let ty = vertices(executable, data).map_or(data.ty, |array| array.element);
        let first =
            types.members_of(ty).first().map_or(&Placement::NONE, |member| types.placement(member));
        if let Some(location) = first.location.or(data.placement.location) {
            let start = (
                location,
                first.component.or(data.placement.component).unwrap_or(0),
                is_patch(types, data),
            );
            found.insert(
                start,
                Varying {
                    variable: usage.variable,
                    is_active: usage.is_active(),
                    start,
                    types,
                    ty,
                },
            );
        }
    }
    Ok(found)
}

/// Sorted by variable.
fn unmatched_structs(ours: &Varyings<'_>, theirs: &Varyings<'_>) -> Vec<Variable> {
    let structs = ours.values().filter(|varying| !varying.types.members_of(varying.ty).is_empty());
    let mut unmatched: Vec<_> = structs
        .filter(|varying| !varying.has_twin_in(theirs))
        .map(|varying| varying.variable)
        .collect();
    unmatched.sort_unstable();
    unmatched
}
