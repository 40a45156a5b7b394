//! Giving each name one location or binding: loose uniforms, blocks, samplers, images and counters.

use super::declarations::DeclarationComparer;
use super::{Decorated, Number, Pin, Pins, Planner, end_of_automatic};
use crate::ceiling::{self, Budget};
use crate::diagnostic::{Code, Fault};
use crate::ir::{Declarations, Mode, Type};
use crate::link::same_type::Layouts;
use crate::link::uniform_needs::Needs;
use crate::link::{FreeRanges, Global};
use crate::query::GlType;
use crate::target::Limit;
use crate::text::abridged;
use hashbrown::HashMap;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

/// One of GL's separate sets of numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Space {
    Locations,
    UniformBlocks,
    StorageBlocks,
    Samplers,
    Images,
    /// A counter's number is its binding times [`COUNTER_BUFFER`], plus its offset in words.
    Counters,
}

const COUNTER_BUFFER: u64 = 1 << 32;

impl Space {
    /// The space in which `global` has a binding.
    fn of_binding(global: &Global<'_>) -> Option<Space> {
        let types = global.types();
        match (global.data.mode, GlType::of(types.kind(types.without_arrays(global.data.ty).0))) {
            (Mode::UniformBlock, _) => Some(Space::UniformBlocks),
            (Mode::StorageBlock, _) => Some(Space::StorageBlocks),
            (Mode::AtomicCounter, _) => Some(Space::Counters),
            (Mode::Uniform, Some(GlType::Sampler(_))) => Some(Space::Samplers),
            (Mode::Uniform, Some(GlType::Image(_))) => Some(Space::Images),
            _ => None,
        }
    }

    fn limit(self) -> Option<Limit> {
        Some(match self {
            Space::Locations => Limit::UniformLocations,
            Space::UniformBlocks => Limit::UniformBufferBindings,
            Space::StorageBlocks => Limit::ShaderStorageBufferBindings,
            Space::Samplers => Limit::CombinedTextureImageUnits,
            Space::Images => Limit::ImageUnits,
            Space::Counters => return None,
        })
    }

    fn pins(self, pins: &mut Pins) -> Option<&mut BTreeMap<String, Pin>> {
        Some(match self {
            Space::Locations => &mut pins.locations,
            Space::UniformBlocks => &mut pins.uniform_blocks,
            Space::StorageBlocks => &mut pins.storage_blocks,
            Space::Samplers => &mut pins.samplers,
            Space::Images => &mut pins.images,
            Space::Counters => return None,
        })
    }
}

/// The numbers that one stage's declaration takes.
#[derive(Clone, Copy)]
struct Claim<'a> {
    program: usize,
    global: Global<'a>,
    first: Option<u64>,
    count: u64,
    /// Whether a pin of its name is meant for it: not so for a second variable of that name.
    owns_name: bool,
    is_explicit: bool,
}

impl<'a> Claim<'a> {
    fn ty(&self) -> (&'a Declarations, Type) {
        (self.global.declarations, self.global.data.ty)
    }

    fn is_active(&self) -> bool {
        self.global.usage.is_active()
    }
}

/// The declarations that get the same numbers.
#[derive(Default)]
struct Resource<'a> {
    claims: Vec<Claim<'a>>,
    first: Option<u64>,
}

impl Resource<'_> {
    fn range(&self, first: u64) -> Range<u64> {
        first..first + self.claims.iter().map(|claim| claim.count).max().unwrap_or(1)
    }
}

/// The runs of numbers that are given out: the end of each, by its start.
#[derive(Default)]
struct Taken(BTreeMap<u64, u64>);

impl Taken {
    /// Takes `range` if all of it is free.
    fn take(&mut self, range: Range<u64>) -> bool {
        let before = self.0.range(..range.end).next_back();
        let is_free = before.is_none_or(|(_, &end)| end <= range.start);
        self.0.extend(is_free.then_some((range.start, range.end)));
        is_free
    }
}

/// A program's index, and every variable of one of its stages.
type Declared<'a> = (usize, Vec<Global<'a>>);

impl Planner<'_> {
    pub(super) fn number_resources(&mut self, stages: &[Declared<'_>]) -> Result<(), Fault> {
        use Space::*;
        for space in [Locations, UniformBlocks, StorageBlocks, Samplers, Images, Counters] {
            let mut resources = self.gather(space, stages)?;
            self.place(space, &mut resources);
            for resource in &resources {
                let Some(first) = resource.first else { continue };
                resource.claims.iter().for_each(|claim| self.give(space, claim, first));
            }
        }
        Ok(())
    }

    /// Joins the declarations of one name, and the views that a module has of one binding.
    fn gather<'a>(
        &mut self,
        space: Space,
        stages: &[Declared<'a>],
    ) -> Result<Vec<Resource<'a>>, Fault> {
        let layouts = if space == Space::Locations { Layouts::Ignored } else { Layouts::Compared };
        let mut types = DeclarationComparer::new(layouts);
        let mut resources = Vec::<Resource<'a>>::new();
        // For each name and its repetition in a module, the last declaration of each of its types.
        let mut known = HashMap::<(&str, u32), Vec<(Claim<'a>, usize)>>::new();
        // The bindings that a program's sources are seen to give, which its stages may share.
        let mut explicit = HashMap::<(usize, u64), (Claim<'a>, usize)>::new();
        for (program, globals) in stages {
            let mut repetitions = HashMap::<&str, u32>::new();
            // A compiler gives two used resources one binding only if the source does.
            let view_of = |claim: &Claim<'_>| {
                claim.first.filter(|_| space != Space::Locations && claim.is_active())
            };
            let mut views = HashMap::<u64, usize>::new();
            let mut found = Vec::new();
            for mut claim in claims(space, *program, globals)? {
                let name = claim.global.linked_name();
                if name.is_empty() && claim.is_active() {
                    // A sampler has been reported for its location.
                    if !matches!(space, Space::Samplers | Space::Images) {
                        self.report_unnamed(&claim.global);
                    }
                    continue;
                }
                let repetition = *repetitions.entry(name).and_modify(|it| *it += 1).or_default();
                let namesakes = known.entry((name, repetition)).or_default();
                let twin = namesakes.iter().position(|(other, _)| {
                    other.program != claim.program || types.same(other.ty(), claim.ty())
                });
                // GLSL keeps a uniform block active even if it is unused.
                let counts = |claim: &Claim<'_>| {
                    space == Space::UniformBlocks && !name.is_empty() || claim.is_active()
                };
                let mut rivals = namesakes.iter().enumerate().filter(|(at, (other, _))| {
                    Some(*at) != twin && other.program == claim.program && counts(other)
                });
                if let Some((_, (rival, _))) = rivals.next().filter(|_| counts(&claim))
                    && !matches!(space, Space::Samplers | Space::Images)
                {
                    self.report_two_types(&rival.global, &claim.global);
                }
                claim.owns_name = repetition == 0 && twin.unwrap_or(namesakes.len()) == 0;
                let resource = twin.map(|at| namesakes[at].1);
                views.extend(view_of(&claim).zip(resource));
                found.push((claim, (name, repetition), twin));
            }
            let mut numbers = HashMap::<usize, Claim<'a>>::new();
            for (claim, key, twin) in found {
                let namesakes = known.entry(key).or_default();
                let given = view_of(&claim)
                    .filter(|_| claim.is_explicit && space != Space::Counters)
                    .map(|first| (*program, first));
                let sharer = given.and_then(|key| explicit.get(&key)).filter(|(other, _)| {
                    !claim.global.data.mode.is_block() || types.same(other.ty(), claim.ty())
                });
                let view = view_of(&claim)
                    .and_then(|first| views.get(&first).copied())
                    .or(sharer.map(|sharer| sharer.1));
                let resource = twin.map(|at| namesakes[at].1).or(view).unwrap_or(resources.len());
                resources.resize_with(resources.len().max(resource + 1), Resource::default);
                resources[resource].claims.push(claim);
                explicit.extend(given.map(|key| (key, (claim, resource))));
                views.extend(view_of(&claim).map(|first| (first, resource)));
                match twin.map(|at| &mut namesakes[at].0) {
                    Some(last) if claim.is_active() || last.program != claim.program => {
                        *last = claim
                    }
                    Some(_) => {}
                    None => namesakes.push((claim, resource)),
                }
                let other = claim.is_active().then(|| numbers.insert(resource, claim)).flatten();
                if let Some(other) = other.filter(|other| other.first != claim.first) {
                    let (global, label) = (claim.global, other.global.label());
                    let complaint = format!(
                        "has a binding of its own, but another module gives it that of {label}"
                    );
                    self.errors.report(|| {
                        global.clash(other.global, Code::BindingConflict, &global.noun(), complaint)
                    });
                }
            }
        }
        Ok(resources)
    }

    /// Keeps each number that it can, the surest first, and gives the rest the lowest that are free.
    fn place(&mut self, space: Space, resources: &mut [Resource<'_>]) {
        let mut taken = self.place_pinned(space, resources);
        // An unused resource takes no binding, and compilers give it 0.
        let counts = |claim: &&Claim<'_>| space == Space::Locations || claim.is_active();
        let mut wishes = Vec::new();
        for (index, resource) in resources.iter().enumerate() {
            let mut votes = BTreeMap::<u64, (bool, bool, usize, Reverse<usize>)>::new();
            for (order, claim) in resource.claims.iter().filter(counts).enumerate() {
                let Some(first) = claim.first else { continue };
                let vote = votes.entry(first).or_insert((false, false, 0, Reverse(order)));
                *vote =
                    (vote.0 | claim.is_explicit, vote.1 | claim.is_active(), vote.2 + 1, vote.3);
            }
            let ranges = votes.into_iter().map(|(first, vote)| (Reverse(vote), index, first));
            wishes.extend(ranges);
        }
        wishes.sort_unstable();
        let limit = space.limit().map_or(u64::MAX, |limit| self.target.limits[limit].into());
        let lengths: Vec<_> = resources.iter().map(|resource| resource.range(0).end).collect();
        for (_, index, first) in wishes {
            let range = first..first + lengths[index];
            if resources[index].first.is_none() && range.end <= limit && taken.take(range) {
                resources[index].first = Some(first);
            }
        }
        let mut free = HashMap::<u64, FreeRanges>::new();
        for (resource, length) in resources.iter_mut().zip(lengths) {
            let Some(claim) = resource.claims.iter().find(counts) else { continue };
            // A counter stays in its buffer.
            let start = claim.first.unwrap_or(0) / COUNTER_BUFFER * COUNTER_BUFFER;
            resource.first = resource.first.or_else(|| {
                let ranges = || {
                    let runs = taken.0.range(start..start.saturating_add(COUNTER_BUFFER));
                    runs.map(|(&start, &end)| start..end).chain(std::iter::once(0..start)).collect()
                };
                Some(free.entry(start).or_insert_with(|| FreeRanges::around(ranges())).take(length))
            });
        }
    }

    fn place_pinned(&mut self, space: Space, resources: &mut [Resource<'_>]) -> Taken {
        let mut taken = Taken::default();
        let Some(pins) = space.pins(&mut self.plan.pins) else { return taken };
        let mut runs: BTreeMap<&str, Range<u64>> = BTreeMap::new();
        for (name, &Pin { first, count }) in pins.iter() {
            runs.insert(name, first.into()..u64::from(first) + u64::from(count.max(1)));
        }
        let mut conflict = |name: &str, complaint: &str, other: &str| {
            let (name, other) = (abridged(name), abridged(other));
            let fault = || {
                Code::BindingConflict.error(format!("the pin of `{name}` {complaint} `{other}`"))
            };
            self.errors.report(fault);
        };
        let mut present = Vec::new();
        for resource in resources {
            let owners = resource.claims.iter().filter(|claim| claim.owns_name);
            let names = owners.map(|claim| claim.global.linked_name());
            let pinned: Vec<_> =
                names.filter_map(|name| Some((name, runs.remove(name)?))).collect();
            let Some((name, run)) = pinned.first() else { continue };
            if let Some((other, _)) = pinned.iter().find(|other| other.1.start != run.start) {
                conflict(name, "differs from that of another view of its binding,", other);
            }
            resource.first = Some(run.start);
            present.push((*name, run.start..run.end.max(resource.range(run.start).end)));
        }
        present.sort_by_key(|(_, run)| run.start);
        for pair in present.windows(2).filter(|pair| pair[1].1.start < pair[0].1.end) {
            conflict(pair[1].0, "overlaps that of", pair[0].0);
        }
        // The pins of absent names may overlap, as those of two views do.
        let mut all: Vec<_> =
            present.into_iter().map(|(_, run)| run).chain(runs.into_values()).collect();
        all.sort_by_key(|run| run.start);
        all.into_iter().fold(0, |end, run| {
            if end < run.end {
                taken.take(run.start.max(end)..run.end);
            }
            end.max(run.end)
        });
        taken
    }

    fn give(&mut self, space: Space, claim: &Claim<'_>, first: u64) {
        let (global, data) = (&claim.global, claim.global.data);
        let of = |number, now| Decorated { global, member: None, number, now };
        let narrow = |number: u64| number.min(u32::MAX.into()) as u32;
        let pins = space.pins(&mut self.plan.pins);
        if let Some(pins) = pins.filter(|_| claim.owns_name && !global.linked_name().is_empty()) {
            let pin = pins.entry(global.linked_name().to_owned()).or_insert(narrow(first).into());
            pin.count = pin.count.max(narrow(claim.count));
        }
        match space {
            Space::Locations => self.set(
                claim.program,
                of(Number::Location, data.placement.location),
                narrow(first),
            ),
            Space::Counters => {
                let (binding, words) = (first / COUNTER_BUFFER, first % COUNTER_BUFFER);
                self.set(claim.program, of(Number::Binding, data.binding), narrow(binding));
                self.set(claim.program, of(Number::Offset, data.offset), narrow(4 * words));
            }
            _ => self.set(claim.program, of(Number::Binding, data.binding), narrow(first)),
        }
    }
}

/// What one stage's `globals` take of `space`.
fn claims<'a>(
    space: Space,
    program: usize,
    globals: &[Global<'a>],
) -> Result<Vec<Claim<'a>>, Fault> {
    let (mut claims, mut leaves) = (Vec::new(), Budget::new(ceiling::RESOURCES));
    for &global in globals {
        let (types, data) = (global.types(), global.data);
        let (first, count) = if space == Space::Locations && data.mode == Mode::Uniform {
            leaves.spend(types.facts(data.ty).leaves.into())?;
            (data.placement.location.map(u64::from), Needs::of(types, data.ty).locations)
        } else if Space::of_binding(&global) == Some(space) {
            let words = u64::from(data.offset.unwrap_or(0) / 4);
            let first = match space {
                Space::Counters => data.binding.map(|it| u64::from(it) * COUNTER_BUFFER + words),
                _ => data.binding.map(u64::from),
            };
            (first, types.without_arrays(data.ty).1.into())
        } else {
            continue;
        };
        ceiling::LOCATIONS.check(count)?;
        let (owns_name, is_explicit) = (false, false);
        claims.push(Claim { program, global, first, count: count.max(1), owns_name, is_explicit });
    }
    let bindings = |global: &Global<'_>| {
        let first = u64::from(global.data.binding?);
        Some(first..first + u64::from(global.types().without_arrays(global.data.ty).1.max(1)))
    };
    let end = match space {
        Space::Locations | Space::Counters => {
            end_of_automatic(claims.iter().filter_map(|it| Some(it.first?..it.first? + it.count)))
        }
        // glslang draws every binding from one count, and gives one even to a `uniform float`.
        _ => end_of_automatic(globals.iter().filter_map(bindings)),
    };
    claims.iter_mut().for_each(|claim| claim.is_explicit = claim.first > Some(end));
    Ok(claims)
}
