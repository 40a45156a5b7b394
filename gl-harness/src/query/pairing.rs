//! Finding the driver's entry for each of glspv's. A driver need not report names, so data decides.

use super::answers::Entry;
use super::declared::Declared;
use crate::Witness;
use glspv_linker::query::ProgramInterface::TransformFeedbackVarying;
use glspv_linker::query::Property::{self, *};
use std::collections::{HashMap, VecDeque};

pub(super) struct Pairs<'a> {
    ours: &'a [Entry],
    /// The driver's entry for each of `ours`.
    pub partners: Vec<Option<&'a Entry>>,
    /// The driver's other entries.
    pub extra: Vec<&'a Entry>,
}

fn values(entry: &Entry, properties: &[Property]) -> Vec<Option<u32>> {
    properties.iter().map(|&property| entry.get(property)).collect()
}

impl<'a> Pairs<'a> {
    /// Pairs the most alike first, so that one difference does not cause others.
    pub fn of(
        ours: &'a [Entry],
        theirs: &'a [Entry],
        witness: Witness,
        declared: &Declared,
    ) -> Pairs<'a> {
        let mut pairs =
            Pairs { ours, partners: vec![None; ours.len()], extra: theirs.iter().collect() };
        if witness == Witness::Glsl {
            pairs.join(|entry| !entry.name.is_empty(), |entry| &entry.name);
            pairs.join(|entry| !entry.is_built_in(), Entry::place);
            return pairs;
        }
        let is_movable = |entry: &Entry| {
            entry.uniform_location().is_some_and(|at| declared.is_chosen_by_linker(at))
        };
        pairs.join(|entry| !is_movable(entry), |entry| &entry.answers);
        let is_captured = |entry: &Entry| entry.interface == TransformFeedbackVarying;
        pairs.join(is_captured, |entry| values(entry, &[Offset, Type, ArraySize]));
        let is_user_varying = |entry: &Entry| entry.is_varying() && !entry.is_built_in();
        pairs.join(is_user_varying, |entry| values(entry, &[Location, Type, ArraySize]));
        pairs.join(|entry| !entry.is_built_in() && !is_movable(entry), Entry::place);
        let kind =
            |entry: &Entry| (entry.uniform_location().is_some(), values(entry, &[Type, ArraySize]));
        pairs.join(is_movable, |entry| (kind(entry), entry.first_value));
        pairs.join(is_movable, |entry| (entry.uniform_location().is_some(), entry.first_value));
        pairs.join(is_movable, kind);
        // Mesa gives built-ins locations.
        pairs.join(Entry::is_built_in, |entry| values(entry, &[Type, ArraySize]));
        pairs.join(Entry::is_built_in, |entry| entry.get(Type));
        pairs
    }

    /// Gives each unpaired entry of ours that is `wanted` one of the driver's with an equal `key`.
    fn join<K: std::hash::Hash + Eq>(
        &mut self,
        wanted: impl Fn(&Entry) -> bool,
        key: impl Fn(&'a Entry) -> K,
    ) {
        let mut waiting = HashMap::<K, VecDeque<usize>>::new();
        for (at, entry) in self.extra.iter().enumerate() {
            waiting.entry(key(entry)).or_default().push_back(at);
        }
        let mut extra: Vec<_> = self.extra.drain(..).map(Some).collect();
        for (entry, partner) in self.ours.iter().zip(&mut self.partners) {
            if partner.is_none() && wanted(entry) {
                let at = waiting.get_mut(&key(entry)).and_then(VecDeque::pop_front);
                *partner = at.and_then(|at| extra[at].take());
            }
        }
        self.extra.extend(extra.into_iter().flatten());
    }
}
