//! Warning where a program links by number, but its names say that it was meant otherwise.

use super::global::names_agree;
use super::same_type::{Layouts, same_type};
use super::{Global, Linker};
use crate::diagnostic::Code;
use crate::ir::{Handle, Mode, Variable};
use crate::{PerStage, Stage};
use smallvec::SmallVec;

/// How many of the declarations at one number, or of one name, are compared.
const COMPARED: usize = 16;

const BY_LOCATION: &str =
    "`glspv assign` numbers by name; the likely cause is `--aml`, which numbers each stage from 0";
const BY_BINDING: &str =
    "`glspv assign` numbers by name; the likely cause is `--amb`, which numbers each stage from 0";

/// A named resource with a number of its own.
#[derive(Clone, Copy)]
struct Numbered<'a> {
    global: Global<'a>,
    name: &'a str,
    /// Its location, or its binding and then a counter's offset.
    number: (Mode, u32, u32),
}

/// Whether the first members of two structs or blocks have the same names, as far as they have any.
fn members_agree(a: &Global<'_>, b: &Global<'_>) -> bool {
    let [ours, theirs] = [a, b].map(|global| {
        let members = global.types().members_of(global.types().without_arrays(global.data.ty).0);
        members.iter().take(COMPARED).map(|member| &global.declarations.names[member.name])
    });
    ours.zip(theirs).all(|(ours, theirs)| names_agree(ours, theirs))
}

impl Numbered<'_> {
    /// Uniform blocks whose members have the same names are one, whatever they are called. Many
    /// storage blocks have one member, with a name that says nothing.
    fn is_meant_as(&self, other: &Numbered<'_>) -> bool {
        self.name == other.name
            || self.number.0 == Mode::UniformBlock && members_agree(&self.global, &other.global)
    }

    /// Some compilers give unrelated blocks one name.
    fn is_declared_like(&self, other: &Numbered<'_>) -> bool {
        let [ours, theirs] = [self, other].map(|it| (it.global.types(), it.global.data.ty));
        !self.number.0.is_block()
            || members_agree(&self.global, &other.global)
                && same_type(ours, theirs, Layouts::Compared)
    }

    fn place(&self) -> String {
        match self.number {
            (Mode::Uniform, location, _) => format!("location {location}"),
            (Mode::AtomicCounter, binding, offset) => {
                format!("offset {offset} at binding {binding}")
            }
            (_, binding, _) => format!("binding {binding}"),
        }
    }
}

impl<'a> Linker<'a> {
    pub(super) fn warn_of_names(&mut self) {
        let numbered = |global: Global<'a>| {
            let (data, name) = (global.data, global.linked_name());
            let number = match data.mode {
                Mode::Uniform => data.placement.location?,
                Mode::UniformBlock | Mode::StorageBlock | Mode::AtomicCounter => data.binding?,
                _ => return None,
            };
            let is_wanted = global.usage.is_active() && !name.is_empty();
            is_wanted.then_some(Numbered {
                global,
                name,
                number: (data.mode, number, data.offset.unwrap_or(0)),
            })
        };
        let mut all: SmallVec<[_; 16]> =
            self.stages.iter().flat_map(Global::all).filter_map(numbered).collect();
        if all.first().map(|it| it.global.stage) != all.last().map(|it| it.global.stage) {
            all.sort_by_key(|it| it.number);
            all.chunk_by(|a, b| a.number == b.number).for_each(|alike| self.warn_of_merge(alike));
            all.sort_by_key(|it| (it.number.0, it.name.len(), it.name));
            let namesakes = all.chunk_by(|a, b| (a.number.0, a.name) == (b.number.0, b.name));
            namesakes.for_each(|alike| self.warn_of_split(alike));
        }
        self.warn_of_crossed_wires();
    }

    /// `sharers` have one number. A stage that knows it under another stage's name means to share it.
    fn warn_of_merge(&mut self, sharers: &[Numbered<'_>]) {
        let mut stages = sharers.chunk_by(|a, b| a.global.stage == b.global.stage);
        let Some(first) = stages.next() else { return };
        for later in stages {
            let is_known =
                |view: &Numbered<'_>| first.iter().take(COMPARED).any(|it| it.is_meant_as(view));
            if !later.iter().take(COMPARED).any(is_known) {
                let (noun, label) = (first[0].global.noun(), first[0].global.label());
                let complaint =
                    format!("is one with the {noun} {label}, as both have {}", first[0].place());
                self.warn_of(&first[0].global, &later[0].global, complaint);
            } else if let ([earlier], [later]) = (first, later) {
                self.compare_members(&earlier.global, &later.global);
            }
        }
    }

    /// `namesakes` have one name. A stage that repeats it, for one, does not name a resource by it.
    fn warn_of_split(&mut self, namesakes: &[Numbered<'_>]) {
        let mut counts = PerStage::<usize>::default();
        namesakes.iter().for_each(|it| counts[it.global.stage] += 1);
        let (first, last) = (&namesakes[0], &namesakes[namesakes.len() - 1]);
        if first.number != last.number
            && namesakes.iter().all(|it| counts[it.global.stage] == 1)
            && first.is_declared_like(last)
        {
            let (noun, place) = (first.global.noun(), first.place());
            let complaint =
                format!("has {}, so it is not the {noun} of that name at {place}", last.place());
            self.warn_of(&first.global, &last.global, complaint);
        }
    }

    /// Warns of an input that is fed by another output than its namesake, and of the reverse.
    pub(super) fn warn_of_crossed_wires(&mut self) {
        let mut last = None;
        for index in 0..self.program.slot_map.slots.len() {
            let slots = &self.program.slot_map.slots;
            let (taken, Some(source)) = (&slots[index], slots[index].source) else { continue };
            let wire = [&slots[source as usize], taken].map(|slot| (slot.stage, slot.variable));
            if last.replace(wire) == Some(wire) {
                continue;
            }
            let [Some(output), Some(input)] = wire.map(|(stage, it)| self.global(stage, it)) else {
                continue;
            };
            let (given, wanted) = (output.linked_name(), input.linked_name());
            let has = |beside: &Global<'_>, name: &str| {
                let stage = self.stages.iter().filter(|it| it.entry.stage == beside.stage);
                let mut others = stage.flat_map(Global::all);
                others.any(|it| it.data.mode == beside.data.mode && it.linked_name() == name)
            };
            let is_named = !given.is_empty() && !wanted.is_empty();
            if is_named && given != wanted && (has(&output, wanted) || has(&input, given)) {
                let complaint = format!("is fed by the {} {}", output.noun(), output.label());
                self.warn_of(&output, &input, complaint);
            } else if is_named && given == wanted {
                self.compare_members(&output, &input);
            }
        }
    }

    fn compare_members(&mut self, earlier: &Global<'_>, later: &Global<'_>) {
        if !members_agree(earlier, later) {
            self.program.warnings.report(|| {
                let complaint = format!("names its members otherwise than the {}", earlier.noun());
                let rule =
                    "SPIR-V matches members by their order, never by name (OpenGL 4.6, 7.4.2)";
                later
                    .clash(*earlier, Code::NameMismatch, &later.noun(), complaint)
                    .rule(rule)
                    .into_warning()
            });
        }
    }

    fn global(&self, stage: Stage, variable: Variable) -> Option<Global<'a>> {
        let interface = self.stages.iter().find(|it| it.entry.stage == stage)?;
        let uses = &interface.entry.uses;
        let at =
            uses.binary_search_by_key(&variable.index(), |usage| usage.variable.index()).ok()?;
        Some(Global::new(interface, &uses[at]))
    }

    #[cold]
    fn warn_of(&mut self, earlier: &Global<'_>, later: &Global<'_>, complaint: String) {
        self.program.warnings.report(|| {
            let mut fault = later.clash(*earlier, Code::NameMismatch, &later.noun(), complaint);
            let has_binding = later.data.mode.is_block() || later.data.mode == Mode::AtomicCounter;
            fault.advice = Some(if has_binding { BY_BINDING } else { BY_LOCATION });
            fault.into_warning()
        });
    }
}
