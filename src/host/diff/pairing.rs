//! Finding what each old thing has become.

use std::collections::HashMap;
use std::hash::Hash;

pub enum Pair<'a, T> {
    Both([&'a T; 2]),
    Vanished(&'a T),
    Added(&'a T),
}

/// Pairs things of one name and place, then those of one name, then those of one place.
pub fn pair<'a, T, Name: Hash + Eq, Place: Hash + Eq>(
    [old, new]: [&'a [T]; 2],
    name: impl Fn(&'a T) -> Option<Name>,
    place: impl Fn(&'a T) -> Place,
) -> Vec<Pair<'a, T>> {
    let mut pairing =
        Pairing { old, new, partners: vec![None; old.len()], taken: vec![false; new.len()] };
    pairing.by(|item| Some((name(item), place(item))));
    pairing.by(&name);
    pairing.by(|item| Some(place(item)));
    let kept = old.iter().zip(pairing.partners).map(|(old, partner)| match partner {
        Some(at) => Pair::Both([old, &new[at]]),
        None => Pair::Vanished(old),
    });
    let added = new.iter().zip(pairing.taken).filter(|(_, is_taken)| !is_taken);
    kept.chain(added.map(|(new, _)| Pair::Added(new))).collect()
}

struct Pairing<'a, T> {
    old: &'a [T],
    new: &'a [T],
    partners: Vec<Option<usize>>,
    taken: Vec<bool>,
}

impl<'a, T> Pairing<'a, T> {
    /// Pairs those of the rest that have one `key`, in order.
    fn by<Key: Hash + Eq>(&mut self, key: impl Fn(&'a T) -> Option<Key>) {
        let mut waiting = HashMap::<Key, Vec<usize>>::new();
        for (at, item) in self.new.iter().enumerate().rev().filter(|(at, _)| !self.taken[*at]) {
            key(item).into_iter().for_each(|key| waiting.entry(key).or_default().push(at));
        }
        for (item, partner) in self.old.iter().zip(&mut self.partners) {
            if partner.is_none() {
                *partner = key(item).and_then(|key| waiting.get_mut(&key)?.pop());
                partner.inspect(|&at| self.taken[at] = true);
            }
        }
    }
}

/// `name`, unless it is empty.
pub fn named(name: &str) -> Option<&str> {
    (!name.is_empty()).then_some(name)
}
