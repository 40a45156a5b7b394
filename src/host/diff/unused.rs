//! GL's flat lists leave out what no stage uses, which has not vanished for that.

use crate::host::{Block, Dimension, Reflection, Variable};
use std::collections::BTreeMap;

/// What has become of a thing that the new program does not list.
#[derive(Default)]
pub enum Unlisted {
    #[default]
    Gone,
    /// It is gone unless it is among these.
    Unused(Unused),
    Unknown,
}

/// A name without its indices, and a location or a binding.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    noun: &'static str,
    name: String,
    is_binding: bool,
    number: u32,
}

impl Key {
    fn new(noun: &'static str, mut name: &str, is_binding: bool, number: u32) -> Key {
        while let Some((stem, _)) = name.strip_suffix(']').and_then(|name| name.rsplit_once('[')) {
            name = stem;
        }
        Key { noun, name: name.to_owned(), is_binding, number }
    }

    pub fn of_block(block: &Block) -> Option<Key> {
        Some(Key::new(block.kind.noun(), &block.name, true, block.binding?))
    }

    pub fn of_variable(variable: &Variable) -> Option<Key> {
        let number = variable.binding.or(variable.location)?;
        Some(Key::new(variable.kind.noun(), &variable.name, variable.binding.is_some(), number))
    }
}

/// What a program declares and does not use, each with its count of elements.
pub struct Unused(BTreeMap<Key, u32>);

impl Unused {
    pub fn of(reflection: &Reflection) -> Unused {
        let blocks = reflection.blocks.iter().filter(|it| it.referenced_by.is_empty());
        let variables = reflection.variables.iter().filter(|it| it.referenced_by.is_empty());
        let all = (blocks.map(|it| (Key::of_block(it), &it.arrays)))
            .chain(variables.map(|it| (Key::of_variable(it), &it.arrays)));
        let mut unused = BTreeMap::new();
        for (key, arrays) in all.filter_map(|(key, arrays)| Some((key?, arrays))) {
            let times = |count: u32, array: &Dimension| count.saturating_mul(array.length);
            let count = arrays.iter().fold(1, times);
            // The old report may have no names.
            unused.extend([(Key { name: String::new(), ..key }, count), (key, count)]);
        }
        Unused(unused)
    }

    /// Whether `key` is one of them, or an element of one.
    pub fn has(&self, key: Key) -> bool {
        let lowest = Key { number: 0, ..key.clone() };
        let nearest = self.0.range(&lowest..=&key).next_back();
        nearest.is_some_and(|(first, &count)| key.number - first.number < count)
    }
}
