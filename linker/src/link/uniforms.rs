//! Loose uniforms, samplers and images (OpenGL 4.6, 7.6). They match by location, never by name.

use super::free_ranges::FreeRanges;
use super::global::names_agree;
use super::limits::{Counted, User};
use super::same_type::{Layouts, same_type};
use super::uniform_needs::Needs;
use super::unused_uniforms::Unused;
use super::{Global, Linker};
use crate::ceiling::{self, Budget};
use crate::diagnostic::{Code, Fault};
use crate::ir::layout::{self, Path, Place};
use crate::ir::{Contains, Declarations, Mode, Span, VariableData};
use crate::query::{AssignedResource, GlType, Program, ProgramInterface, Uniform, UniformStorage};
use crate::target::Limit;
use crate::{Stage, Stages};
use smallvec::SmallVec;

/// A binding, a type token and a count of elements.
type OpaqueKey = (u32, u32, u32);

/// One stage's declaration of a loose uniform.
#[derive(Clone, Copy)]
struct Loose<'a> {
    global: Global<'a>,
    location: Option<u32>,
    locations: u32,
}

/// A loose uniform, used or not, and its module's declarations.
#[derive(Clone, Copy)]
struct Declaration<'a>(&'a Declarations, &'a VariableData);

impl Declaration<'_> {
    /// The first unit of a sampler or image, or of an array of them. GLSL gives a struct none
    /// (GLSL 4.60, 4.4.6), and drivers ignore one that a compiler has added.
    fn binding(self) -> Option<u32> {
        let Declaration(Declarations { types, .. }, data) = self;
        data.binding.filter(|_| types.as_struct(types.without_arrays(data.ty).0).is_none())
    }

    /// Appends the initial value, and says whether there is one.
    fn write_initializer(self, words: &mut Vec<u32>) -> bool {
        let Declaration(Declarations { types, constants, .. }, data) = self;
        data.initializer.map(|constant| constants.flatten(types, constant, words)).is_some()
    }
}

impl Loose<'_> {
    fn has_type_of(&self, other: &Loose<'_>) -> bool {
        let (ours, theirs) = (self.global, other.global);
        same_type((ours.types(), ours.data.ty), (theirs.types(), theirs.data.ty), Layouts::Ignored)
    }

    fn declaration(&self) -> Declaration<'_> {
        Declaration(self.global.declarations, self.global.data)
    }

    /// Whether `unused`, which is at the same location, is this uniform as another module has it.
    fn is_declared_by(&self, unused: &Unused<'_>) -> bool {
        let (ours, Unused { declarations, data, .. }) = (self.global, unused);
        !std::ptr::eq(ours.declarations, *declarations)
            && names_agree(ours.name(), &declarations.names[data.name])
            && same_type(
                (ours.types(), ours.data.ty),
                (&declarations.types, data.ty),
                Layouts::Ignored,
            )
    }

    /// What a sampler or image without a location is merged by.
    fn opaque_key(&self) -> Option<OpaqueKey> {
        let (types, data) = (self.global.types(), self.global.data);
        let ty = GlType::of(types.kind(types.without_arrays(data.ty).0))?;
        Some((data.binding.filter(|_| ty.shape().is_none())?, ty.gl_enum(), self.locations))
    }
}

impl<'a> Linker<'a> {
    pub(super) fn link_uniforms(&mut self, unused: &[Unused<'_>]) -> Result<(), Fault> {
        let mut all =
            SmallVec::<[Loose<'a>; 8]>::with_capacity(self.program.slot_map.assignments.capacity());
        let mut words = Budget::new(ceiling::CONSTANT_GROWTH);
        for global in self.active(Mode::Uniform) {
            let loose = self.check_uniform(&global, &mut words);
            if let Some(locations) = loose.map_err(|fault| fault.about(global.subject()))? {
                all.push(Loose { global, location: global.data.placement.location, locations });
            }
        }
        let all = &mut all[..];
        if all.iter().any(|loose| loose.location.is_none()) {
            self.place_unlocated(all)?;
        }
        all.sort_unstable_by_key(|loose| {
            (loose.location, loose.global.stage, loose.global.usage.variable)
        });
        let mut furthest: Option<(u32, &Global<'_>)> = None;
        for sharers in all.chunk_by(|a, b| a.location == b.location) {
            let (first, Some(location)) = (&sharers[0], sharers[0].location) else { continue };
            match furthest {
                Some((end, earlier)) if location < end => self.errors.report(|| {
                    let complaint = format!(
                        "at location {location} lies inside {}, which ends at location {}",
                        earlier.label(),
                        end - 1
                    );
                    location_clash(*earlier, first.global, complaint)
                }),
                _ => self.list_uniform(sharers, unused, location),
            }
            if furthest.is_none_or(|(end, _)| end < location + first.locations) {
                furthest = Some((location + first.locations, &first.global));
            }
            if sharers.len() > 1 {
                self.check_sharers(sharers, location);
            }
        }
        ceiling::CONSTANT_GROWTH.check(self.program.initializers.len() as u64)?;
        self.index_locations();
        Ok(())
    }

    /// Checks one declaration on its own, and gives how many locations it takes if it can be listed.
    fn check_uniform(
        &mut self,
        global: &Global<'a>,
        words: &mut Budget,
    ) -> Result<Option<u32>, Fault> {
        let (data, user) = (global.data, User::variable(global));
        let needs = Needs::of(global.types(), data.ty);
        if needs.has_foreign_type {
            let complaint = "has a type that GL has no uniform for";
            let rule = "a uniform is made of the types of table 7.3 (OpenGL 4.6, 7.3.1)";
            self.errors.push(global.error(Code::InvalidType, "uniform", complaint).rule(rule));
            return Ok(None);
        }
        if !self.target.bool_uniforms
            && global.types().facts(data.ty).contains.contains(Contains::BOOL)
        {
            let complaint =
                format!("is a `bool`, which target `{}` does not take", self.target.name);
            let rule = "a `bool` has no bit pattern, so no external interface holds one (SPIR-V, OpTypeBool)";
            self.errors.push(global.error(Code::InvalidType, "uniform", complaint).rule(rule));
        }
        if needs.components > 0 {
            self.totals.add(global.stage, Counted::LooseComponents, needs.components);
        }
        if needs.matrix_padding > 0 {
            self.totals.add(global.stage, Counted::MatrixPadding, needs.matrix_padding);
        }
        let end = u64::from(data.placement.location.unwrap_or(0)) + needs.locations;
        let fits = (needs.samplers + needs.images == 0 || self.check_units(global, &needs))
            & self.fits(user, end, "uniform locations", Limit::UniformLocations);
        if !fits || needs.locations == 0 {
            return Ok(None);
        }
        ceiling::LOCATIONS.check(end)?;
        words.spend(data.initializer.map_or(0, |_| needs.components))?;
        Ok(Some(needs.locations as u32))
    }

    /// Counts the samplers and images of `global`, and says whether the target has their units.
    fn check_units(&mut self, global: &Global<'a>, needs: &Needs) -> bool {
        self.totals.add(global.stage, Counted::Samplers, needs.samplers);
        self.totals.add(global.stage, Counted::Images, needs.images);
        let Some(first) = Declaration(global.declarations, global.data).binding() else {
            if global.data.binding.is_some() {
                let complaint = "is a struct, so its `Binding` is ignored and its samplers and images start at unit 0";
                let rule =
                    "only a sampler, an image or an array of them has a binding (GLSL 4.60, 4.4.6)";
                self.program
                    .warn(global.error(Code::IgnoredBinding, "uniform", complaint).rule(rule));
            }
            return true;
        };
        let (count, what, limit) = match needs.images {
            0 => (needs.samplers, "texture units", Limit::CombinedTextureImageUnits),
            images => (images, "image units", Limit::ImageUnits),
        };
        self.fits(User::variable(global), u64::from(first) + count, what, limit)
    }

    /// Gives the lowest free locations to the uniforms that declare none.
    fn place_unlocated(&mut self, all: &mut [Loose<'_>]) -> Result<(), Fault> {
        let explicit = all.iter().filter_map(|it| it.location.map(|at| at..at + it.locations));
        let taken = explicit.chain(self.program.unused_locations.iter().cloned());
        let mut free =
            FreeRanges::around(taken.map(|range| range.start.into()..range.end.into()).collect());
        let mut order: SmallVec<[_; 8]> = (all.iter().enumerate())
            .filter(|(_, loose)| loose.location.is_none())
            .map(|(index, loose)| (loose.opaque_key(), index))
            .collect();
        let twins = pair_opaque(all, &mut order);
        for index in 0..all.len() {
            if all[index].location.is_some() {
                continue;
            }
            if let Ok(at) = twins.binary_search_by_key(&index, |twin| twin.0) {
                all[index].location = all[twins[at].1].location;
                continue;
            }
            let Loose { global, locations, .. } = all[index];
            let start = free.take(locations.into());
            let end = start + u64::from(locations);
            // Stopping here bounds the lengths that are searched for.
            if !self.fits(
                User::variable(&global),
                end,
                "uniform locations",
                Limit::UniformLocations,
            ) {
                break;
            }
            ceiling::LOCATIONS.check(end)?;
            all[index].location = Some(start as u32);
        }
        Ok(())
    }

    /// Holds each later declaration at `location` to those before it.
    fn check_sharers(&mut self, sharers: &[Loose<'_>], location: u32) {
        for (at, later) in sharers.iter().enumerate().skip(1) {
            let before = &sharers[at.saturating_sub(Stage::ALL.len())..at];
            let clash =
                before.iter().find_map(|earlier| Some((earlier, difference(earlier, later)?)));
            if let Some((earlier, difference)) = clash {
                self.errors.report(|| {
                    let complaint = format!(
                        "shares location {location} with {}, {difference}",
                        earlier.global.label()
                    );
                    location_clash(earlier.global, later.global, complaint)
                });
            }
        }
    }

    fn list_uniform(&mut self, sharers: &[Loose<'_>], unused: &[Unused<'_>], mut location: u32) {
        sharers
            .iter()
            .for_each(|loose| self.assign(&loose.global, AssignedResource::Location(location)));
        let referenced_by: Stages = sharers.iter().map(|loose| loose.global.stage).collect();
        let model = &sharers
            .iter()
            .find(|loose| !loose.global.data.name.is_empty())
            .unwrap_or(&sharers[0])
            .global;
        let mut next_word = self.program.initializers.len() as u32;
        let (mut is_initialized, mut next_unit) = (false, None);
        let mut take_from = |declaration: Declaration<'_>| {
            is_initialized =
                is_initialized || declaration.write_initializer(&mut self.program.initializers);
            next_unit = next_unit.or_else(|| declaration.binding());
        };
        sharers.iter().for_each(|loose| take_from(loose.declaration()));
        if !unused.is_empty() {
            unused_declarations(unused, sharers, location).for_each(take_from);
        }
        layout::walk(
            model.types(),
            Place::root(model.data.ty),
            &Path::root(model.data.name),
            &mut |leaf| {
                let (Some(ty), array_size) = (GlType::of(leaf.kind), leaf.array_size()) else {
                    return;
                };
                let (mut binding, mut initializer) = (None, Span::default());
                match ty.shape() {
                    Some(shape) if is_initialized => {
                        let len =
                            array_size * shape.components() * shape.scalar.bytes().div_ceil(4);
                        initializer = Span { start: next_word, len };
                        next_word += len;
                    }
                    Some(_) => {}
                    None => {
                        binding = next_unit;
                        next_unit = next_unit.map(|unit| unit.saturating_add(array_size));
                    }
                }
                let name =
                    self.name(ProgramInterface::Uniform, leaf.path, &model.declarations.names);
                let storage = UniformStorage::Loose { location, binding, initializer };
                self.program.uniforms.push(Uniform {
                    name,
                    ty,
                    array_size,
                    referenced_by,
                    storage,
                });
                location += array_size;
            },
        );
    }

    fn index_locations(&mut self) {
        let range = |uniform: &Uniform| {
            let start = uniform.location().unwrap_or(0) as usize;
            start..start + uniform.array_size as usize
        };
        // They are listed by location, and none overlap.
        let Program { uniforms, locations, .. } = &mut *self.program;
        locations.reserve_exact(uniforms.last().map_or(0, |last| range(last).end));
        for (number, uniform) in (1..).zip(&*uniforms) {
            locations.resize(range(uniform).start, 0);
            locations.resize(range(uniform).end, number);
        }
    }
}

/// Pairs each sampler or image with an earlier stage's that is the same uniform: it has the same
/// type and binding, and no other name. A binding is only a first value (OpenGL 4.6, 7.11).
///
/// The result is sorted, and holds indices into `all`: the later one, then the earlier.
fn pair_opaque(all: &[Loose<'_>], order: &mut [(Option<OpaqueKey>, usize)]) -> Vec<(usize, usize)> {
    /// No driver takes more samplers than this in a stage, and it bounds the comparisons.
    const COMPARED: usize = 64;
    order.sort_unstable();
    let mut twins = Vec::new();
    let groups = order.chunk_by(|a, b| a.0 == b.0);
    for alike in groups.filter(|alike| alike.len() > 1 && alike[0].0.is_some()) {
        // For each uniform so far: its first declaration, its name, and the stages that have it.
        let mut uniforms: Vec<(usize, &str, Stages)> = Vec::new();
        for of_stage in alike.chunk_by(|a, b| all[a.1].global.stage == all[b.1].global.stage) {
            let stage = all[of_stage[0].1].global.stage;
            let mut unpaired: Vec<_> = of_stage.iter().take(COMPARED).map(|it| it.1).collect();
            // Equal names go first, so that a declaration without one takes no other's partner.
            for matches in [|a: &str, b: &str| a == b, names_agree] {
                unpaired.retain(|&later| {
                    let name = all[later].global.name();
                    let found = uniforms.iter_mut().find(|(first, known, stages)| {
                        !stages.contains(stage)
                            && matches(known, name)
                            && all[later].has_type_of(&all[*first])
                    });
                    let Some((first, known, stages)) = found else { return true };
                    *known = name.max(known);
                    *stages |= stage;
                    twins.push((later, *first));
                    false
                });
            }
            uniforms.extend(unpaired.iter().map(|&at| (at, all[at].global.name(), stage.into())));
        }
    }
    twins.sort_unstable();
    twins
}

/// Those of `unused` that declare the same uniform as `sharers`, which are at `location`.
fn unused_declarations<'a>(
    unused: &'a [Unused<'a>],
    sharers: &'a [Loose<'a>],
    location: u32,
) -> impl Iterator<Item = Declaration<'a>> {
    let rest = &unused[unused.partition_point(|it| it.locations.start < location)..];
    (rest.iter().take(Stage::ALL.len()))
        .take_while(move |it| it.locations.start == location)
        .filter(|it| sharers.iter().all(|loose| loose.is_declared_by(it)))
        .map(|it| Declaration(it.declarations, it.data))
}

fn location_clash(earlier: Global<'_>, later: Global<'_>, complaint: String) -> Fault {
    let rule = "a location holds one uniform, the same in every stage (OpenGL 4.6, 7.6)";
    later.clash(earlier, Code::UniformClash, "uniform", complaint).rule(rule)
}

/// Why two declarations at one location are not the same uniform.
fn difference(earlier: &Loose<'_>, later: &Loose<'_>) -> Option<&'static str> {
    let (a, b) = (earlier.global.data, later.global.data);
    if !later.has_type_of(earlier) {
        return Some("which has another type");
    }
    if earlier.global.stage == later.global.stage {
        return Some("which is another variable of the same stage");
    }
    let is_opaque = later.global.types().facts(b.ty).contains.contains(Contains::OPAQUE);
    let bindings = earlier.declaration().binding().zip(later.declaration().binding());
    if is_opaque && bindings.is_some_and(|(a, b)| a != b) {
        return Some("which has another binding");
    }
    a.initializer.and(b.initializer)?;
    let mut words = [Vec::new(), Vec::new()];
    earlier.declaration().write_initializer(&mut words[0]);
    later.declaration().write_initializer(&mut words[1]);
    (words[0] != words[1]).then_some("which has another initializer")
}
