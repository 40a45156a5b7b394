//! Typed handles, and the flat tables that they index.

use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut, Range};

/// A typed 32-bit index.
pub trait Handle: Copy {
    /// The handle of the item at position `index` of its table.
    fn from_index(index: usize) -> Self;
    /// The position in its table, which can index a side table too.
    fn index(self) -> usize;
}

/// Set in every handle, so that an optional one takes no more room and making one needs no check.
pub(crate) const MARK: NonZeroU32 = NonZeroU32::new(1 << 31).unwrap();

macro_rules! handle {
    ($(#[$doc:meta])* $visibility:vis $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility struct $name(std::num::NonZeroU32);

        impl $crate::ir::Handle for $name {
            #[inline]
            fn from_index(index: usize) -> Self {
                Self($crate::ir::arena::MARK | index as u32)
            }

            #[inline]
            fn index(self) -> usize {
                (self.0.get() & !$crate::ir::arena::MARK.get()) as usize
            }
        }

        impl std::fmt::Debug for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{}({})", stringify!($name), $crate::ir::Handle::index(*self))
            }
        }
    };
}
pub(crate) use handle;

/// A table of `T`, indexed by the handle `H`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arena<H, T> {
    items: Vec<T>,
    handle: PhantomData<H>,
}

impl<H, T> Default for Arena<H, T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<H, T> From<Vec<T>> for Arena<H, T> {
    fn from(items: Vec<T>) -> Self {
        Self { items, handle: PhantomData }
    }
}

impl<H: Handle, T> Arena<H, T> {
    /// An empty table with room for `capacity` items.
    pub fn with_capacity(capacity: usize) -> Self {
        Vec::with_capacity(capacity).into()
    }

    /// A side table that holds `value` for each of `count` handles.
    pub fn filled(value: T, count: usize) -> Self
    where
        T: Clone,
    {
        vec![value; count].into()
    }

    /// Keeps some items, whose handles then change.
    pub fn retain(&mut self, keep: impl FnMut(&T) -> bool) {
        self.items.retain(keep);
    }

    /// Like [`Arena::retain`], without a branch to mispredict.
    pub(crate) fn retain_copies(&mut self, mut keep: impl FnMut(&T) -> bool)
    where
        T: Copy,
    {
        let mut kept = 0;
        for at in 0..self.items.len() {
            self.items[kept] = self.items[at];
            kept += usize::from(keep(&self.items[kept]));
        }
        self.items.truncate(kept);
    }

    /// Makes room for `more` items.
    pub fn reserve(&mut self, more: usize) {
        self.items.reserve(more);
    }

    /// Adds `item` at the end, and gives its handle.
    #[inline]
    pub fn push(&mut self, item: T) -> H {
        self.items.push(item);
        H::from_index(self.items.len() - 1)
    }

    /// How many items it holds, which is the index of the next handle.
    pub fn len(&self) -> usize {
        self.items.len()
    }

    /// Whether it holds no item.
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// The item of `handle`, or `None` where indexing would panic.
    pub fn get(&self, handle: H) -> Option<&T> {
        self.items.get(handle.index())
    }

    /// The entry of `handle`, or else `default`, without a branch. Instructions and constants follow
    /// each other at random among operands, so a branch on that is often mispredicted.
    #[inline]
    pub(crate) fn get_or(&self, handle: H, default: T) -> T
    where
        T: Copy,
    {
        let Some(last) = self.items.len().checked_sub(1) else { return default };
        let entry = self.items[handle.index().min(last)];
        std::hint::select_unpredictable(handle.index() <= last, entry, default)
    }

    /// Every handle so far, in order. This does not borrow the table, which can change meanwhile.
    pub fn handles(&self) -> impl DoubleEndedIterator<Item = H> + Clone + use<H, T> {
        (0..self.items.len()).map(H::from_index)
    }

    /// Each handle with its item, in order.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (H, &T)> + Clone {
        self.items.iter().enumerate().map(|(index, item)| (H::from_index(index), item))
    }

    /// The items, in the order of their handles.
    pub fn values(&self) -> &[T] {
        &self.items
    }

    /// Gives up the table for its items, in the order of their handles.
    pub fn into_values(self) -> Vec<T> {
        self.items
    }

    /// The items, to be changed in place.
    pub fn values_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

impl<H: Handle, T> Index<H> for Arena<H, T> {
    type Output = T;

    #[inline]
    fn index(&self, handle: H) -> &T {
        &self.items[handle.index()]
    }
}

impl<H: Handle, T> IndexMut<H> for Arena<H, T> {
    #[inline]
    fn index_mut(&mut self, handle: H) -> &mut T {
        &mut self.items[handle.index()]
    }
}

/// A run of items in a shared pool, or of bytes in a block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    /// The position of the first item.
    pub start: u32,
    /// How many items there are.
    pub len: u32,
}

impl Span {
    /// The run from `start` up to, but without, `end`.
    #[inline]
    pub fn between(start: usize, end: usize) -> Self {
        Span { start: start as u32, len: (end - start) as u32 }
    }

    /// Appends `items` to `pool` and returns where they went.
    #[inline]
    pub fn append<T>(pool: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Self {
        let start = pool.len();
        pool.extend(items);
        Span::between(start, pool.len())
    }

    /// The positions that it covers, for slicing its pool.
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.len as usize
    }
}
