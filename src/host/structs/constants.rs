//! The numbers by which the application binds and sets what the shaders declare.

use super::plan::Plan;
use crate::host::{Reflection, VariableKind};
use heck::ToShoutySnakeCase;
use std::collections::HashSet;

pub struct Constants {
    pub numbers: Vec<(String, u32)>,
    /// For each struct that ends in a runtime array, its index and the name of C's macro for its size.
    pub sizes: Vec<(usize, String)>,
}

pub fn list(reflection: &Reflection, plan: &mut Plan<'_>) -> Constants {
    let Plan { options, structs, blocks, scope, .. } = plan;
    // A macro of C would replace a field of the same name.
    structs.iter().flat_map(|it| &it.fields).for_each(|field| scope.reserve(&field.name));
    let has_sets = reflection.blocks.iter().any(|block| block.set != 0)
        || reflection.variables.iter().any(|variable| variable.set != 0);

    let mut wanted = Vec::new();
    let mut want = |name: &str, suffix: &str, number: Option<u32>| {
        wanted.extend(number.map(|number| (shout(name, suffix), number)));
    };
    let prefixed = |name: &str| format!("{}_{name}", options.prefix);
    let mut struct_users = vec![0; structs.len()];
    blocks.iter().for_each(|&(_, index)| struct_users[index] += 1);
    for &(block, index) in blocks.iter() {
        // Blocks of one type are told apart by their instances.
        let name = match struct_users[index] > 1 && !block.instance_name.is_empty() {
            true => prefixed(&block.instance_name),
            false => structs[index].name.clone(),
        };
        want(&name, "SET", block.binding.map(|_| block.set).filter(|_| has_sets));
        want(&name, "BINDING", block.binding);
    }
    // Where two variables have one name, one that is used gets it.
    let mut variables: Vec<_> =
        reflection.variables.iter().filter(|it| !it.name.is_empty()).collect();
    variables.sort_by_key(|variable| variable.referenced_by.is_empty());
    for variable in variables {
        let name = prefixed(&variable.name);
        match variable.kind {
            VariableKind::Input => want(&name, "INPUT_LOCATION", variable.location),
            VariableKind::Output => want(&name, "OUTPUT_LOCATION", variable.location),
            VariableKind::Capture => {
                want(&name, "CAPTURE_BINDING", variable.binding);
                want(&name, "CAPTURE_OFFSET", variable.offset);
                want(&name, "CAPTURE_STRIDE", variable.stride);
            }
            _ => {
                want(&name, "LOCATION", variable.lasting_location());
                want(&name, "SET", variable.binding.map(|_| variable.set).filter(|_| has_sets));
                want(&name, "BINDING", variable.binding);
                want(&name, "OFFSET", variable.offset);
                want(&name, "INPUT_ATTACHMENT_INDEX", variable.input_attachment_index);
            }
        }
    }
    for constant in reflection.specialization_constants.iter().filter(|it| !it.name.is_empty()) {
        want(&prefixed(&constant.name), "CONSTANT_ID", Some(constant.id));
    }

    let mut seen = HashSet::new();
    let distinct = wanted.iter().filter(|constant| seen.insert(*constant));
    let numbers = distinct.map(|(name, number)| (scope.take(name), *number)).collect();
    let open = structs.iter().enumerate().filter(|(_, it)| it.runtime_stride.is_some());
    let sizes = open.map(|(index, it)| (index, scope.take(&shout(&it.name, "SIZE")))).collect();
    Constants { numbers, sizes }
}

/// `VIEW_PROJECTION_LOCATION` for `viewProjection`. The name is cut so that the suffix is kept.
fn shout(name: &str, suffix: &str) -> String {
    let name: String = name.chars().take(64).collect();
    format!("{name} {suffix}").to_shouty_snake_case()
}
