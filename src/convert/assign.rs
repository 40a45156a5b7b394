//! Giving each descriptor a GL binding: the pinned one, or else the lowest that is free.

use super::bindings::{Binding, Bindings, PushConstants, SamplerBinding};
use super::stage::{Converting, Need, Space, descriptor};
use crate::{Code, Stage, ceiling};
use glspv_linker::diagnostic::Fault;
use glspv_linker::ir::{Executable, Kind, Mode};
use glspv_linker::link::FreeRanges;
use glspv_linker::query::GlType;
use std::collections::BTreeMap;

const SPACE_NAMES: [&str; 4] =
    ["uniform buffer binding", "storage buffer binding", "texture unit", "image unit"];

/// What identifies an entry, in the order of assignment: descriptors, then the push constants.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    /// A descriptor, its sampler, its `sampler_type`, and how many samplers it has for each texture.
    Descriptor(Element, Option<(Element, bool)>, Option<String>, u32),
    PushConstants,
}

/// A set, a binding and an array element.
type Element = (u32, u32, u32);

impl Key {
    fn of(source: Option<&Binding>) -> Key {
        let Some(&Binding { set, binding, element, sampler, ref sampler_type, .. }) = source else {
            return Key::PushConstants;
        };
        let pair = |of: SamplerBinding| ((of.set, of.binding, of.element), of.compares);
        Key::Descriptor(
            (set, binding, element),
            sampler.map(pair),
            sampler_type.clone(),
            sampler.map_or(1, |of| of.count),
        )
    }

    fn describe(&self) -> String {
        let name = |(set, binding, element): Element| match element {
            0 => format!("set {set} binding {binding}"),
            _ => format!("set {set} binding {binding} element {element}"),
        };
        match *self {
            Key::Descriptor(descriptor, None, ..) => name(descriptor),
            Key::Descriptor(texture, Some((sampler, _)), ..) => {
                format!("{} with the sampler at {}", name(texture), name(sampler))
            }
            Key::PushConstants => "the push constants".to_owned(),
        }
    }
}

/// Adds the needs of all but the samplers that were combined, which have theirs.
pub(super) fn find_needs(executable: &Executable, needs: &mut Vec<Need>) -> Result<(), Fault> {
    let declarations = &executable.declarations;
    let combined: Vec<_> = needs.iter().map(|need| need.variable).collect();
    for usage in executable
        .entry
        .uses
        .iter()
        .filter(|usage| combined.binary_search(&usage.variable).is_err())
    {
        let (variable, data) = (usage.variable, &declarations.variables[usage.variable]);
        let (inner, count) = declarations.types.without_arrays(data.ty);
        let (space, type_name) = match (data.mode, declarations.types.kind(inner)) {
            (Mode::PushConstant, _) => {
                needs.push(Need { variable, space: Space::UniformBlocks, source: None });
                continue;
            }
            (Mode::UniformBlock, Kind::Struct(block)) => (Space::UniformBlocks, block.name),
            (Mode::StorageBlock, Kind::Struct(block)) => (Space::StorageBlocks, block.name),
            (Mode::Uniform, Kind::SampledImage(_)) => (Space::Textures, data.name),
            (Mode::Uniform, Kind::Image(_)) => (Space::Images, data.name),
            _ => continue,
        };
        let (set, binding) =
            descriptor(data).map_err(|fault| fault.in_stage(executable.entry.stage))?;
        let name =
            declarations.names[if data.name.is_empty() { type_name } else { data.name }].to_owned();
        needs.push(Need {
            variable,
            space,
            source: Some(Binding { name, count, ..Binding::pin(set, binding, 0) }),
        });
    }
    Ok(())
}

struct Entry {
    binding: Binding,
    is_pinned: bool,
}

/// The entry that already has a place for the one element `source`, and how far in that place is.
fn find_place(space: &BTreeMap<Key, Entry>, source: &Binding) -> Option<(Key, u32)> {
    let Key::Descriptor(texture, sampler, ty, 1) = Key::of(Some(source)) else { return None };
    let whole = |(set, binding, _): Element| (set, binding, 0);
    let samplers = [sampler, sampler.map(|(sampler, compares)| (whole(sampler), compares))];
    let starts = [texture, whole(texture)].map(|texture| samplers.map(|of| (texture, of)));
    starts.into_iter().flatten().filter(|_| source.count == 1).find_map(|(texture, sampler)| {
        let row = source.element - texture.2;
        let column = sampler.zip(source.sampler).map_or(0, |(all, one)| one.element - all.0.2);
        let key = |samplers| Key::Descriptor(texture, sampler, ty.clone(), samplers);
        // The narrowest comes first, so a pin of just this element holds.
        let (key, entry) = space.range(key(column.checked_add(1)?)..=key(u32::MAX)).next()?;
        let width = entry.binding.sampler.map_or(1, |all| all.count);
        let offset = row.checked_mul(width)?.checked_add(column)?;
        (row < entry.binding.count).then(|| (key.clone(), offset))
    })
}

/// Files `need` in its space, and gives its entry and its offset there.
fn enter(space: &mut BTreeMap<Key, Entry>, need: &Need, stage: Stage) -> (Key, u32) {
    let found = need.source.as_ref().and_then(|source| find_place(space, source));
    let (key, offset) = found.unwrap_or((Key::of(need.source.as_ref()), 0));
    let source = need.source.clone().unwrap_or(Binding::pin(0, 0, 0));
    let new = || Entry { binding: source.clone(), is_pinned: false };
    let entry = &mut space.entry(key.clone()).or_insert_with(new).binding;
    if entry.name.is_empty() {
        entry.name = source.name;
    }
    entry.count = entry.count.max(source.count);
    if let Err(position) = entry.stages.binary_search(&stage) {
        entry.stages.insert(position, stage);
    }
    (key, offset)
}

/// Vulkan lets samplers of several types alias one descriptor, but a GL program samples a unit as
/// one type (OpenGL 4.6, 7.11). This gives each such type an entry of its own.
fn separate_sampler_types(stages: &mut [Converting]) {
    let mut aliases = BTreeMap::<_, Vec<(GlType, &mut Binding)>>::new();
    for Converting { executable, needs } in stages {
        let (types, variables) =
            (&executable.declarations.types, &executable.declarations.variables);
        for need in needs.iter_mut().filter(|need| need.space == Space::Textures) {
            let ty = GlType::of(types.kind(types.without_arrays(variables[need.variable].ty).0));
            let Some((ty, source)) = ty.zip(need.source.as_mut()) else { continue };
            let sampler =
                source.sampler.map(|sampler| (sampler.set, sampler.binding, sampler.compares));
            aliases.entry((source.set, source.binding, sampler)).or_default().push((ty, source));
        }
    }
    for views in aliases.into_values().filter(|views| views.iter().any(|view| view.0 != views[0].0))
    {
        views.into_iter().for_each(|(ty, source)| source.sampler_type = Some(ty.glsl()));
    }
}

/// Decides every binding, and writes it into the variables.
pub(super) fn assign(stages: &mut [Converting], pinned: &Bindings) -> Result<Bindings, Fault> {
    separate_sampler_types(stages);
    let mut spaces = pins(pinned)?;
    let mut push_size = pinned.push_constants.map_or(0, |push| push.size);
    let (mut entry_points, mut all) = (BTreeMap::new(), Vec::new());
    for (index, Converting { executable, needs }) in stages.iter().enumerate() {
        let (stage, declarations) = (executable.entry.stage, &executable.declarations);
        entry_points.insert(stage, declarations.names[executable.name].to_owned());
        all.extend(needs.iter().map(|need| (index, stage, need)));
        let pushed = needs.iter().filter(|need| need.source.is_none());
        let size =
            |need: &Need| declarations.types.facts(declarations.variables[need.variable].ty).size;
        push_size = pushed.map(size).fold(push_size, u32::max);
    }
    // Whole arrays go first, so that a single element can share the place that it has in one.
    all.sort_by_key(|(.., need)| need.source.as_ref().is_none_or(|of| of.gl_bindings().end == 1));
    let places = all.into_iter().map(|(index, stage, need)| {
        let space = need.space as usize;
        (index, need.variable, space, enter(&mut spaces[space], need, stage))
    });
    let places: Vec<_> = places.collect();
    spaces.iter_mut().zip(SPACE_NAMES).try_for_each(|(space, name)| place(space, name))?;
    for (index, variable, space, (key, offset)) in places {
        let data = &mut stages[index].executable.declarations.variables[variable];
        let gl_binding = spaces[space][&key].binding.gl_binding + offset;
        (data.descriptor_set, data.binding) = (0, Some(gl_binding));
    }
    let size = push_size.checked_next_multiple_of(16).unwrap_or(u32::MAX);
    let push_constants = spaces[0]
        .remove(&Key::PushConstants)
        .map(|entry| PushConstants { gl_binding: entry.binding.gl_binding, size });
    let [uniform_blocks, storage_blocks, textures, images] =
        spaces.map(|space| space.into_values().map(|entry| entry.binding).collect());
    Ok(Bindings {
        entry_points,
        push_constants,
        uniform_blocks,
        storage_blocks,
        textures,
        images,
        ..Bindings::default()
    })
}

fn pins(pinned: &Bindings) -> Result<[BTreeMap<Key, Entry>; 4], Fault> {
    let mut spaces: [BTreeMap<Key, Entry>; 4] = Default::default();
    for (space, list) in spaces.iter_mut().zip(pinned.lists()) {
        for binding in list {
            let (key, binding) =
                (Key::of(Some(binding)), Binding { stages: Vec::new(), ..binding.clone() });
            if space.insert(key.clone(), Entry { binding, is_pinned: true }).is_some() {
                return Err(
                    Code::BindingConflict.error(format!("{} is pinned twice", key.describe()))
                );
            }
        }
    }
    if let Some(push) = pinned.push_constants {
        spaces[0].insert(
            Key::PushConstants,
            Entry { binding: Binding::pin(0, 0, push.gl_binding), is_pinned: true },
        );
    }
    Ok(spaces)
}

/// Places the entries of one space that are not pinned, and checks that no two that are in use meet.
fn place(space: &mut BTreeMap<Key, Entry>, name: &str) -> Result<(), Fault> {
    let pinned = space.values().filter(|entry| entry.is_pinned);
    let mut free = FreeRanges::around(pinned.map(|entry| entry.binding.gl_bindings()).collect());
    for Entry { binding, is_pinned } in space.values_mut() {
        ceiling::RESOURCES.check(binding.gl_bindings().end)?;
        if !*is_pinned {
            binding.gl_binding = free.take(binding.gl_bindings().end).min(u32::MAX.into()) as u32;
            ceiling::RESOURCES.check(binding.gl_bindings().end)?;
        }
    }
    let used = space.iter().filter(|(_, entry)| !entry.binding.stages.is_empty());
    let mut used: Vec<_> = used.map(|(key, entry)| (entry.binding.gl_bindings(), key)).collect();
    used.sort_by_key(|(range, _)| range.start);
    match used.windows(2).find(|pair| pair[1].0.start < pair[0].0.end) {
        Some([(_, first), (range, second)]) => {
            let (first, second) = (first.describe(), second.describe());
            Err(Code::BindingConflict
                .error(format!("{first} and {second} are both pinned to {name} {}", range.start)))
        }
        _ => Ok(()),
    }
}
