//! A short list for each block or value, all in one pool.

use crate::ir::Handle;
use std::marker::PhantomData;

pub(super) struct Lists<H, T> {
    /// Where each owner's items start, and then where the last one's end.
    starts: Vec<u32>,
    items: Vec<T>,
    owner: PhantomData<H>,
}

impl<H: Handle, T: Copy> Lists<H, T> {
    /// Sorts `pairs` into a list for each of `owners`, keeping their order.
    pub fn new(owners: usize, pairs: Vec<(H, T)>) -> Self {
        let mut starts = vec![0; owners + 1];
        pairs.iter().for_each(|(owner, _)| starts[owner.index()] += 1);
        (0..owners).for_each(|owner| starts[owner + 1] += starts[owner]);
        let mut items: Vec<T> = pairs.iter().map(|pair| pair.1).collect();
        for &(owner, item) in pairs.iter().rev() {
            starts[owner.index()] -= 1;
            items[starts[owner.index()] as usize] = item;
        }
        Lists { starts, items, owner: PhantomData }
    }

    pub fn of(&self, owner: H) -> &[T] {
        &self.items[self.starts[owner.index()] as usize..self.starts[owner.index() + 1] as usize]
    }
}
