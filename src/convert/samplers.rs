//! Separate textures and samplers become the combined samplers that the code really uses.

use super::bindings::{Binding, SamplerBinding};
use super::stage::{Need, Space, descriptor, unconvertible};
use glspv_linker::ceiling::{self, Budget};
use glspv_linker::diagnostic::Fault;
use glspv_linker::ir::*;
use std::collections::{BTreeMap, BTreeSet};

/// A texture or sampler variable, and one of its elements or, with `None`, whichever an index picks.
type Part = (Variable, Option<u32>);

/// A combined sampler: a texture, and a sampler with whether it compares.
type Pair = (Part, Option<(Part, bool)>);

/// What one instruction looks up in: the derefs of its texture and of its sampler.
#[derive(Clone, Copy)]
struct Lookup {
    texture: Value,
    sampler: Option<Value>,
    compares: bool,
}

fn is_separate(declarations: &Declarations, variable: Variable) -> bool {
    let kind = declarations
        .types
        .kind(declarations.types.without_arrays(declarations.variables[variable].ty).0);
    matches!(kind, Kind::Sampler | Kind::Image(Image { storage: false, .. }))
}

/// Whether textures, samplers or pointers have to be followed through locals. If not, the locals
/// are left for the driver to promote.
pub(super) fn follows_locals(executable: &Executable) -> bool {
    let declarations = &executable.declarations;
    let is_handle = |ty| {
        declarations.types.facts(ty).contains.intersects(Contains::OPAQUE | Contains::ABSTRACT)
    };
    let mut locals =
        executable.functions.values().iter().flat_map(|function| function.locals.values());
    executable.entry.uses.iter().any(|usage| is_separate(declarations, usage.variable))
        || locals.any(|local| is_handle(local.ty))
}

/// Gives the bindings that the combined samplers need, in the order of their variables.
pub(super) fn combine(executable: &mut Executable) -> Result<Vec<Need>, Fault> {
    let Executable { declarations, entry, .. } = executable;
    let before = entry.uses.len();
    entry.uses.retain(|usage| !is_separate(declarations, usage.variable));
    if entry.uses.len() == before {
        return Ok(Vec::new());
    }
    let mut editor = executable.entry_editor();
    let mut lookups = BTreeMap::new();
    let textures = editor.function.fold_sources(|texture, link| {
        let wraps = matches!(editor.function.op(link), Some(Op::CombineSampler | Op::TextureOf));
        texture.filter(|_| wraps).unwrap_or(link)
    });
    for value in editor.function.scheduled() {
        let found = lookup(&editor, value, &textures)
            .map_err(|fault| fault.at(editor.function.instructions[value].word_offset))?;
        lookups.extend(found.map(|lookup| (value, lookup)));
    }
    let chosen = choose_pairs(&editor, &lookups)?;
    let mut name_bytes = Budget::new(ceiling::CONVERTED_NAME_BYTES);
    let (mut needs, mut variables) = (Vec::new(), BTreeMap::new());
    for &pair in chosen.values().collect::<BTreeSet<_>>() {
        let (data, source) = declare(editor.declarations, pair)?;
        name_bytes.spend(source.name.len() as u64)?;
        let variable = editor.declarations.variables.push(data);
        needs.push(Need { variable, space: Space::Textures, source: Some(source) });
        variables.insert(pair, variable);
    }
    editor.rewrite(|editor, value| {
        if let Some(pair) = chosen.get(&value) {
            redirect(editor, value, lookups[&value], *pair, variables[pair])?;
        }
        Ok(Edit::Keep)
    })?;
    executable.entry.uses.extend(needs.iter().map(|need| Use::of_whole(need.variable)));
    glspv_linker::passes::remove_dead_code(executable)?;
    executable.add_missing_uses();
    Ok(needs)
}

/// What `value` looks up in, unless it is no look-up or its sampler was combined all along.
///
/// `textures` has each handle without the samplers that were added to it and taken off again.
fn lookup(
    editor: &Editor<'_>,
    value: Value,
    textures: &Arena<Value, Option<Value>>,
) -> Result<Option<Lookup>, Fault> {
    let function = &*editor.function;
    let compares = match function.instructions[value].op {
        Op::Texture(texture) => texture.sources.contains(Sources::COMPARATOR),
        Op::TextureSize | Op::TextureLevels | Op::TextureSamples => false,
        _ => return Ok(None),
    };
    let deref_of = |handle: Value| match function.op(handle) {
        Some(Op::Load) if function.is_block_local(&editor.declarations.types, handle) => {
            Ok(function.operands(handle)[0])
        }
        _ => Err(unconvertible(
            "a texture or sampler that is chosen at run time other than by an array index",
        )),
    };
    let handle = function.operands(value)[0];
    let sampler = (matches!(function.op(handle), Some(Op::CombineSampler)))
        .then(|| deref_of(function.operands(handle)[1]))
        .transpose()?;
    let handle = textures.get(handle).copied().flatten().unwrap_or(handle);
    let is_combined =
        matches!(editor.declarations.types.kind(editor.type_of(handle)), Kind::SampledImage(_));
    if is_combined && sampler.is_none() {
        return Ok(None);
    }
    Ok(Some(Lookup { texture: deref_of(handle)?, sampler, compares }))
}

/// Each index of `deref` into arrays of descriptors, with how many descriptors one step of it covers.
fn indices(builder: &Builder<'_>, deref: Value) -> Result<(Variable, Vec<(Value, u32)>), Fault> {
    let mut steps = Vec::new();
    for link in builder.function.chain(deref) {
        match builder.function.instructions[link].op {
            Op::Variable(variable) => return Ok((variable, steps)),
            Op::Element => {
                let covered = builder.declarations.types.without_arrays(builder.pointee(link)?.1).1;
                steps.push((builder.function.operands(link)[1], covered));
            }
            _ => break,
        }
    }
    Err(unconvertible("a separate texture or sampler inside a struct"))
}

fn part(builder: &Builder<'_>, deref: Value) -> Result<Part, Fault> {
    let (variable, steps) = indices(builder, deref)?;
    let add = |sum: u32, &(index, covered): &(Value, u32)| {
        sum.checked_add(builder.known(index)?.checked_mul(covered)?)
    };
    Ok((variable, steps.iter().try_fold(0, add)))
}

/// The pair for each look-up, with as few texture units in all as will do.
fn choose_pairs(
    editor: &Editor<'_>,
    lookups: &BTreeMap<Value, Lookup>,
) -> Result<BTreeMap<Value, Pair>, Fault> {
    let mut pairs = BTreeMap::new();
    // Where one look-up indexes an array of a pair at run time, all of them go through that whole array.
    let mut indexed = BTreeMap::<_, [bool; 2]>::new();
    let family = |(texture, sampler): &Pair| {
        (texture.0, sampler.map(|(sampler, compares)| (sampler.0, compares)))
    };
    for (&value, lookup) in lookups {
        let sampler = lookup.sampler.map(|deref| part(editor, deref)).transpose()?;
        let pair =
            (part(editor, lookup.texture)?, sampler.map(|sampler| (sampler, lookup.compares)));
        let whole = indexed.entry(family(&pair)).or_default();
        *whole = [
            whole[0] || pair.0.1.is_none(),
            whole[1] || sampler.is_some_and(|sampler| sampler.1.is_none()),
        ];
        pairs.insert(value, pair);
    }
    let mut sampled = BTreeMap::new();
    for pair in pairs.values_mut() {
        let [whole_texture, whole_sampler] = indexed[&family(pair)];
        pair.0.1 = pair.0.1.filter(|_| !whole_texture);
        if let Some(((_, element), compares)) = &mut pair.1 {
            *element = element.filter(|_| !whole_sampler);
            sampled.entry((pair.0, *compares)).or_insert(*pair);
        }
    }
    // A query needs no sampler, so any pair that has its texture will do. The same goes for a
    // fetch, but that is undefined on a unit that compares (OpenGL 4.6, 11.1.3.5).
    for (&value, pair) in pairs.iter_mut().filter(|(_, pair)| pair.1.is_none()) {
        let is_fetch = matches!(editor.function.op(value), Some(Op::Texture(_)));
        let usable =
            [false, !is_fetch].map(|compares| [(pair.0, compares), ((pair.0.0, None), compares)]);
        *pair = usable.iter().flatten().find_map(|key| sampled.get(key)).copied().unwrap_or(*pair);
    }
    Ok(pairs)
}

/// How many descriptors `part` stands for.
fn count(declarations: &Declarations, (variable, element): Part) -> u32 {
    element.map_or(declarations.types.without_arrays(declarations.variables[variable].ty).1, |_| 1)
}

/// The variable for `pair`, and its entry among the bindings.
fn declare(
    declarations: &mut Declarations,
    (texture, sampler): Pair,
) -> Result<(VariableData, Binding), Fault> {
    let label = |(variable, element): Part| {
        let data = &declarations.variables[variable];
        let element = element
            .filter(|_| declarations.types.as_array(data.ty).is_some() && !data.name.is_empty());
        declarations.names[data.name].to_owned()
            + &element.map_or(String::new(), |element| format!("_{element}"))
    };
    let labels: Vec<String> =
        [texture].into_iter().chain(sampler.map(|sampler| sampler.0)).map(label).collect();
    let name = if labels.iter().any(String::is_empty) { String::new() } else { labels.join("_") };
    let (original, units) = (declarations.variables[texture.0], count(declarations, texture));
    let (set, binding) = descriptor(&original)?;
    let mut source = Binding {
        name,
        element: texture.1.unwrap_or(0),
        count: units,
        ..Binding::pin(set, binding, 0)
    };
    if let Some((part, compares)) = sampler {
        let (set, binding) = descriptor(&declarations.variables[part.0])?;
        source.sampler = Some(SamplerBinding {
            set,
            binding,
            element: part.1.unwrap_or(0),
            count: count(declarations, part),
            compares,
        });
    }
    ceiling::RESOURCES.check(source.gl_bindings().end)?;
    let types = &mut declarations.types;
    let (Kind::Image(image) | Kind::SampledImage(image)) =
        types.kind(types.without_arrays(original.ty).0)
    else {
        return Err(invalid("a look-up is not in a texture"));
    };
    let mut ty = types.intern(Kind::SampledImage(Image {
        shadow: sampler.is_some_and(|sampler| sampler.1),
        ..image
    }));
    if texture.1.is_none() || sampler.is_some_and(|((_, element), _)| element.is_none()) {
        ty = types.array(ty, source.gl_bindings().end as u32, 0);
    }
    let data = VariableData::new(declarations.names.add(&source.name), Mode::Uniform, ty);
    Ok((VariableData { word_offset: original.word_offset, ..data }, source))
}

/// Makes the look-up `user` use the combined sampler `variable`.
fn redirect(
    editor: &mut Editor<'_>,
    user: Value,
    lookup: Lookup,
    (texture, sampler): Pair,
    variable: Variable,
) -> Result<(), Fault> {
    let mut deref = editor.variable(variable);
    if editor.declarations.types.as_array(editor.pointee(deref)?.1).is_some() {
        let samplers = sampler.map_or(1, |(part, _)| count(editor.declarations, part));
        let sources = [
            (Some(lookup.texture).filter(|_| texture.1.is_none()), samplers),
            (
                lookup
                    .sampler
                    .filter(|_| sampler.is_some_and(|((_, element), _)| element.is_none())),
                1,
            ),
        ];
        let mut unit = None;
        for (source, scale) in
            sources.into_iter().filter_map(|(source, scale)| Some((source?, scale)))
        {
            for (index, covered) in indices(editor, source)?.1 {
                unit = Some(editor.add_scaled(unit, index, covered.wrapping_mul(scale)));
            }
        }
        let unit = unit.unwrap_or_else(|| editor.u32(0));
        deref = editor.step(deref, unit)?;
    }
    let mut handle = editor.load(deref)?;
    let takes_sampler = matches!(editor.function.op(user), Some(Op::Texture(texture)) if texture.kind != TextureKind::Fetch);
    if let (false, Kind::SampledImage(image)) =
        (takes_sampler, editor.declarations.types.kind(editor.type_of(handle)))
    {
        let ty = editor.declarations.types.intern(Kind::Image(image));
        handle = editor.emit(Op::TextureOf, ty, &[handle]);
    }
    editor.set_operand(user, 0, handle);
    Ok(())
}
