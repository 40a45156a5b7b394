//! Typed reflection against `spirv-cross --reflect`, on real modules.

use crate::support::{files_under, shared};
use glspv::host::{BlockKind, Dimension, Member, MemoryQualifier, Reflection, VariableKind};
use glspv::{Module, Target};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::process::Command;

/// SPIRV-Cross makes up a name such as `_12` or `_m0` where there is none, and mends others.
fn is_same_name(ours: &str, theirs: &Value) -> bool {
    let letters = |name: &str| name.replace(|it: char| !it.is_ascii_alphanumeric(), "");
    ours.is_empty() || letters(ours) == letters(theirs.as_str().unwrap())
}

/// It lists the innermost array first, and gives an id for a length that is not a literal.
fn has_arrays(ours: &[Dimension], theirs: &Value) -> bool {
    let lengths = theirs["array"].as_array().map_or(&[][..], Vec::as_slice);
    let agrees =
        |(at, array): (usize, &Dimension)| match theirs["array_size_is_literal"][at] == true {
            true => lengths[at] == array.length && !array.is_specialized,
            false => array.is_specialized,
        };
    lengths.len() == ours.len() && ours.iter().rev().enumerate().all(agrees)
}

fn has_members(ours: &[Member], structure: &Value, types: &Value) -> bool {
    let theirs = structure["members"].as_array().map_or(&[][..], Vec::as_slice);
    let agrees = |(ours, theirs): (&Member, &Value)| {
        let ty = theirs["type"].as_str().unwrap();
        let stride = ours.arrays.first().map(|array| array.stride);
        let is_same_type = match ours.shape {
            Some(shape) => {
                let matrix_stride = shape.is_matrix().then_some(ours.matrix_stride);
                shape.to_string() == ty
                    && theirs["matrix_stride"] == json!(matrix_stride)
                    && (theirs["row_major"] == true) == ours.is_row_major
            }
            None => {
                is_same_name(&ours.struct_name, &types[ty]["name"])
                    && has_members(&ours.members, &types[ty], types)
            }
        };
        is_same_type
            && is_same_name(&ours.name, &theirs["name"])
            && theirs["offset"] == ours.offset
            && theirs["array_stride"] == json!(stride)
            && has_arrays(&ours.arrays, theirs)
    };
    ours.len() == theirs.len() && ours.iter().zip(theirs).all(agrees)
}

fn has_qualifiers(ours: &[MemoryQualifier], theirs: &Value) -> bool {
    let ours = serde_json::to_value(ours).unwrap();
    let has = |word: &str| ours.as_array().unwrap().contains(&json!(word));
    ["readonly", "writeonly", "restrict", "coherent"]
        .iter()
        .all(|word| has(word) == (theirs[word] == true))
}

/// Whether `ours` has what SPIRV-Cross lists as `entry` under `list`; `None` for another list.
fn has(ours: &Reflection, list: &str, entry: &Value, types: &Value) -> Option<bool> {
    let is_bound = |set: u32, binding| {
        entry["set"].as_u64().unwrap_or(0) == u64::from(set) && entry["binding"] == json!(binding)
    };
    let block = |kind| {
        let structure = &types[entry["type"].as_str().unwrap()];
        ours.blocks.iter().any(|block| {
            // Its size leaves out a runtime array, and takes in the last member's padding.
            let has_size =
                entry["block_size"].as_u64().is_none_or(|size| match block.runtime_array() {
                    Some(array) => size == u64::from(array.offset),
                    None => {
                        block.members.iter().any(|it| it.arrays.iter().any(|it| it.is_specialized))
                            || size.next_multiple_of(16) >= block.size_with(0) as u64
                    }
                });
            block.kind == kind
                && is_bound(block.set, block.binding)
                && has_size
                && is_same_name(&block.name, &structure["name"])
                && has_arrays(&block.arrays, entry)
                && has_members(&block.members, structure, types)
                && (kind != BlockKind::Storage || has_qualifiers(&block.qualifiers, entry))
        })
    };
    let variable = |kind| {
        ours.variables.iter().any(|it| {
            let is_struct = it.ty.starts_with("struct");
            // GLSL has no shadow texture without a sampler, and its own word for texel buffers.
            let plain =
                |ty: &str| ty.replace("Shadow", "").replace("samplerBuffer", "textureBuffer");
            it.kind == kind
                && (is_struct || is_same_name(&it.name, &entry["name"]))
                && (is_struct || plain(&it.ty) == plain(entry["type"].as_str().unwrap()))
                && is_bound(it.set, it.binding)
                && entry["location"] == json!(it.location)
                && entry["format"] == json!(it.format)
                && has_arrays(&it.arrays, entry)
        })
    };
    let constant = || {
        ours.specialization_constants.iter().any(|it| {
            let number = |text: &str| text.parse::<f32>().map_err(|_| text.to_owned());
            entry["id"] == it.id
                && entry["type"] == it.ty
                && is_same_name(&it.name, &entry["name"])
                // It gives no default of 64 bits.
                && (it.ty.contains("64") || it.ty == "double" || number(&it.default) == number(&entry["default_value"].to_string()))
        })
    };
    Some(match list {
        "ubos" => block(BlockKind::Uniform),
        "ssbos" => block(BlockKind::Storage),
        "push_constants" => block(BlockKind::PushConstant),
        "textures" => variable(VariableKind::Texture),
        "separate_images" => variable(VariableKind::SeparateTexture),
        "separate_samplers" => variable(VariableKind::SeparateSampler),
        "images" | "subpass_inputs" => variable(VariableKind::Image),
        "inputs" => variable(VariableKind::Input),
        "outputs" => variable(VariableKind::Output),
        "specialization_constants" => constant(),
        _ => return None,
    })
}

/// The entries that were compared, and the differences; `None` if either tool refuses the module.
fn compare(path: &Path) -> Option<(usize, Vec<String>)> {
    let module = Module::parse_owned(&std::fs::read(path).unwrap(), &Target::vulkan()).ok()?;
    let (stage, name) = module.entry_points().next()?;
    let shader = module.specialize(stage, &name, &[]).ok()?;
    let output = Command::new("spirv-cross").arg(path).arg("--reflect").output();
    let output = output.expect("no spirv-cross (Debian: spirv-cross)");
    let theirs: Value = serde_json::from_slice(&output.stdout).ok()?;
    let ours = match Reflection::of([&shader]) {
        Ok(ours) => ours,
        Err(errors) => return Some((0, vec![errors.to_string()])),
    };
    let (mut compared, mut differences) = (0, Vec::new());
    for (list, entries) in theirs.as_object()? {
        for entry in entries.as_array().into_iter().flatten() {
            // A block without offsets is invalid. Where it is not used, glspv leaves it out.
            let first = &theirs["types"][entry["type"].as_str().unwrap_or_default()]["members"][0];
            if list == "push_constants" && first["offset"].is_null() {
                continue;
            }
            let Some(agrees) = has(&ours, list, entry, &theirs["types"]) else { break };
            compared += 1;
            differences.extend((!agrees).then(|| format!("{list}: {entry}")));
        }
    }
    // From SPIR-V 1.4 on, it leaves out what the entry point does not list.
    let count = |list: &&str| theirs[list].as_array().map_or(0, Vec::len);
    let listed: usize = ["ubos", "ssbos", "push_constants"].iter().map(count).sum();
    let used = ours.blocks.iter().filter(|block| !block.referenced_by.is_empty()).count();
    differences.extend((used > listed).then(|| format!("{used} blocks, not {listed}")));
    Some((compared, differences))
}

/// `GLSPV_MODULES` names another folder to compare on.
#[test]
#[ignore = "needs ../shared"]
fn reflection_agrees_with_spirv_cross_on_the_corpus() {
    let scratch = tempfile::tempdir().unwrap();
    let folder = std::env::var_os("GLSPV_MODULES").map_or_else(|| shared("corpus"), PathBuf::from);
    let mut files = files_under(&folder, "spv");
    for test in files_under(&folder, "shader_test") {
        let text = std::fs::read_to_string(&test).unwrap();
        for (at, section) in text.split("shader spirv]").skip(1).enumerate() {
            let source = section.split("\n[").next().unwrap().lines();
            let source: Vec<_> = source.filter(|line| !line.starts_with('#')).collect();
            let name = format!("{}-{}-{at}.spv", files.len(), test.file_stem().unwrap().display());
            files.push(scratch.path().join(name));
            std::fs::write(files.last().unwrap(), crate::support::assembly(&source.join("\n")))
                .unwrap();
        }
    }
    let (mut modules, mut entries, mut differences) = (0, 0, Vec::new());
    for file in &files {
        let Some((compared, found)) = compare(file) else { continue };
        (modules, entries) = (modules + 1, entries + compared);
        differences.extend(found.iter().map(|found| format!("{}: {found}", file.display())));
    }
    println!("{modules} of {} modules, {entries} entries", files.len());
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    assert!(modules * 10 >= files.len() * 8 && entries > modules);
}
