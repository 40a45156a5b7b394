//! Finding the driver's entry for each of glspv's. A driver need not report names, so data decides.

use super::answers::Entry;
use super::declared::Declared;
use super::faulty_answers::{levels_as_vector, moved_by_wide_inputs, named_buffer, unpadded};
use crate::rulings::{CAPTURE_INDEX, LEVELS_AS_VECTOR, WIDE_INPUT};
use glspv_linker::query::Program;
use glspv_linker::query::ProgramInterface::{ProgramInput, TransformFeedbackVarying};
use glspv_linker::query::Property::{self, *};
use std::collections::{HashMap, VecDeque};
use std::hash::Hash;

/// The entries of one interface. Both constructors pair the most alike first, so that one
/// difference does not cause others.
pub(super) struct Pairs<'a> {
    /// glspv's entries; `None` for one that may not be paired.
    ours: Vec<Option<&'a Entry>>,
    /// The driver's entry for each of `ours`.
    pub partners: Vec<Option<&'a Entry>>,
    /// The driver's other entries.
    pub extra: Vec<&'a Entry>,
}

fn values(entry: &Entry, properties: &[Property]) -> Vec<Option<u32>> {
    properties.iter().map(|&property| entry.get(property)).collect()
}

impl<'a> Pairs<'a> {
    fn none(ours: &'a [Entry], theirs: &'a [Entry]) -> Pairs<'a> {
        let partners = vec![None; ours.len()];
        Pairs { ours: ours.iter().map(Some).collect(), partners, extra: theirs.iter().collect() }
    }

    /// For a driver that was given GLSL.
    pub fn by_name(ours: &'a [Entry], theirs: &'a [Entry]) -> Pairs<'a> {
        let mut pairs = Pairs::none(ours, theirs);
        pairs.join(|entry| !entry.name.is_empty(), |entry| &entry.name);
        pairs.join(|entry| !entry.is_built_in(), Entry::place);
        pairs
    }

    /// For a `driver` that was given the modules.
    pub fn by_place(
        ours: &'a [Entry],
        theirs: &'a [Entry],
        program: &Program,
        declared: &Declared,
        driver: &str,
    ) -> Pairs<'a> {
        let mut pairs = Pairs::none(ours, theirs);
        // An input or output that no module has could otherwise pass for another of its type.
        for entry in &mut pairs.ours {
            entry.take_if(|entry| entry.is_varying() && declared.lacks(entry));
        }
        let described = |entry: &Entry| values(entry, &[Type, ArraySize]);
        // Known faults come first, since they can make one resource look like another.
        if WIDE_INPUT.applies_to(driver) {
            let moved = |entry: &Entry| {
                let location = entry.get(Location).filter(|_| entry.interface == ProgramInput)?;
                let moved = moved_by_wide_inputs(program, location);
                (moved != location).then(|| (Some(moved), described(entry)))
            };
            pairs.join_by(moved, |entry| (entry.get(Location), described(entry)));
        }
        if CAPTURE_INDEX.applies_to(driver) {
            let misplaced = |entry: &Entry| {
                let binding = entry.get(TransformFeedbackBufferIndex)?;
                let offset = unpadded(program, binding, entry.get(Offset)?);
                Some((vec![named_buffer(program, theirs, binding)], Some(offset), described(entry)))
            };
            pairs.join_by(misplaced, |entry| {
                (
                    entry.values(TransformFeedbackBufferIndex).to_vec(),
                    entry.get(Offset),
                    described(entry),
                )
            });
        }
        if LEVELS_AS_VECTOR.applies_to(driver) {
            let levels = |entry| Some((true, levels_as_vector(entry)?));
            pairs.join_by(levels, |entry| (entry.is_built_in(), described(entry)));
        }
        let is_movable = |entry: &Entry| {
            entry.uniform_location().is_some_and(|at| declared.is_placed_by_linker(at))
        };
        pairs.join(|entry| !is_movable(entry), |entry| &entry.answers);

        let is_captured = |entry: &Entry| entry.interface == TransformFeedbackVarying;
        pairs.join(is_captured, |entry| (entry.get(Offset), described(entry)));

        let is_user_varying = |entry: &Entry| entry.is_varying() && !entry.is_built_in();
        pairs.join(is_user_varying, |entry| (entry.get(Location), described(entry)));
        pairs.join(|entry| !entry.is_built_in() && !is_movable(entry), Entry::place);

        let is_loose = |entry: &Entry| entry.uniform_location().is_some();
        pairs.join(is_movable, |entry| (is_loose(entry), described(entry), entry.first_value));
        pairs.join(is_movable, |entry| (is_loose(entry), entry.first_value));
        pairs.join(is_movable, |entry| (is_loose(entry), described(entry)));

        // A driver may misreport a built-in's location and size.
        pairs.join(Entry::is_built_in, described);
        pairs.join(Entry::is_built_in, |entry| entry.get(Type));
        pairs
    }

    /// Gives each unpaired entry of ours that is `wanted` one of the driver's with an equal `key`.
    fn join<K: Hash + Eq>(
        &mut self,
        wanted: impl Fn(&Entry) -> bool,
        key: impl Fn(&'a Entry) -> K,
    ) {
        self.join_by(|entry| wanted(entry).then(|| key(entry)), &key);
    }

    /// As [`Self::join`], with a key for each side.
    fn join_by<K: Hash + Eq>(
        &mut self,
        our_key: impl Fn(&'a Entry) -> Option<K>,
        their_key: impl Fn(&'a Entry) -> K,
    ) {
        let mut waiting = HashMap::<K, VecDeque<usize>>::new();
        for (at, entry) in self.extra.iter().enumerate() {
            waiting.entry(their_key(entry)).or_default().push_back(at);
        }
        let mut extra: Vec<_> = self.extra.drain(..).map(Some).collect();
        for (entry, partner) in self.ours.iter().zip(&mut self.partners) {
            if partner.is_none() {
                let at =
                    entry.and_then(&our_key).and_then(|key| waiting.get_mut(&key)?.pop_front());
                *partner = at.and_then(|at| extra[at].take());
            }
        }
        self.extra.extend(extra.into_iter().flatten());
    }
}
