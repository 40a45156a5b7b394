//! A short list for each block, all in one pool.

use crate::ir::{Arena, Block};

pub(super) struct Lists<T> {
    /// For each block, one more than the index of its newest item, or 0.
    newest: Arena<Block, u32>,
    /// Each item, and the link to the one before it in its list.
    items: Vec<(T, u32)>,
}

impl<T: Copy> Lists<T> {
    pub fn new(blocks: usize) -> Self {
        Lists { newest: Arena::filled(0, blocks), items: Vec::new() }
    }

    pub fn push(&mut self, block: Block, item: T) {
        self.items.push((item, self.newest[block]));
        self.newest[block] = self.items.len() as u32;
    }

    /// The items of `block`, newest first.
    pub fn of(&self, block: Block) -> impl Iterator<Item = T> {
        let at = |link: u32| self.items.get((link as usize).wrapping_sub(1));
        std::iter::successors(at(self.newest[block]), move |item| at(item.1)).map(|item| item.0)
    }

    /// How many items all lists have.
    pub fn total(&self) -> usize {
        self.items.len()
    }
}
