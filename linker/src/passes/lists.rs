//! A short list for each block, all in one pool.

use crate::ir::{Block, Handle};

pub(super) struct Lists<T> {
    /// Where each block's items start, and then where the last one's end.
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> Lists<T> {
    /// Sorts `pairs` into a list for each of `blocks`, keeping their order.
    pub fn new(blocks: usize, pairs: Vec<(Block, T)>) -> Self {
        let mut starts = vec![0; blocks + 1];
        pairs.iter().for_each(|(block, _)| starts[block.index()] += 1);
        (0..blocks).for_each(|block| starts[block + 1] += starts[block]);
        let mut items: Vec<T> = pairs.iter().map(|pair| pair.1).collect();
        for &(block, item) in pairs.iter().rev() {
            starts[block.index()] -= 1;
            items[starts[block.index()] as usize] = item;
        }
        Lists { starts, items }
    }

    pub fn of(&self, block: Block) -> &[T] {
        &self.items[self.starts[block.index()] as usize..self.starts[block.index() + 1] as usize]
    }
}
