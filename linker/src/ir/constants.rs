//! Constants, with their values after specialization.

use super::arena::handle;
use super::{Alu, Arena, Handle, Name, Span, Type, Types};
use crate::ir::assembling::DeclaringConstants;
use foldhash::fast::FixedState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use std::hash::BuildHasher;

handle! {
    /// A handle to a constant in [`Constants`].
    pub Constant
}

/// The value of a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Literal<'a> {
    /// The bits of a scalar, zero-extended.
    Scalar(u64),
    /// Each member, element, column or component, in order.
    Composite(&'a [Constant]),
    /// Zero in every component.
    Null,
    /// Any value: `OpUndef`, or the result of an operation such as a division by zero.
    Undefined,
}

/// How a specialization constant gets its value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Recipe {
    /// The application can set it.
    Settable {
        /// Its `SpecId`, by which `glSpecializeShader` sets it.
        id: u32,
        /// The name that the module gives it; empty if there is none.
        name: Name,
    },
    /// A composite with specialization constants among its parts.
    Composite,
    /// Arithmetic on other constants.
    Alu(Alu, Vec<Constant>),
    /// The part of a composite that these indices lead to.
    Extract(Constant, Vec<u32>),
    /// A composite with one part replaced.
    Insert {
        /// The new part.
        part: Constant,
        /// The composite before the change.
        whole: Constant,
        /// The index of the part at each level, outermost first.
        indices: Vec<u32>,
    },
    /// Components of two vectors, numbered through the first and on into the second.
    Shuffle(Constant, Constant, Vec<u32>),
}

#[derive(Clone, Copy, Debug)]
enum Stored {
    Scalar { low: u32, high: u32 },
    Composite(Span),
    Null,
    Undefined,
}

/// The constants of one module. Their types are bare.
///
/// In an [`Executable`](super::Executable) they are interned: two handles are equal exactly when
/// their types and literals are, unless one is a specialization constant.
#[derive(Clone, Debug, Default)]
pub struct Constants {
    values: Arena<Constant, (Type, Stored)>,
    parts: Vec<Constant>,
    /// Sorted by constant.
    recipes: Vec<(Constant, Recipe)>,
    /// Filled when code is translated, as a link has no use for it.
    interned: HashTable<Constant>,
}

impl Constants {
    /// How many constants there are, whether code uses them or not.
    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// Whether there is no constant.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// The one handle for `literal` as a value of `ty`.
    pub fn add(&mut self, ty: Type, literal: Literal<'_>) -> Constant {
        let is_zero = literal == Literal::Null && ty.as_scalar().is_some();
        let literal = if is_zero { Literal::Scalar(0) } else { literal };
        let next = Constant::from_index(self.values.len());
        let mut interned = std::mem::take(&mut self.interned);
        let constant = self.find_or_file(&mut interned, (ty, literal), next);
        self.interned = interned;
        if constant == next { self.declare(ty, literal) } else { constant }
    }

    /// The constant in `table` that has this type and literal; or `new`, which is then inserted.
    fn find_or_file(
        &self,
        table: &mut HashTable<Constant>,
        key: (Type, Literal<'_>),
        new: Constant,
    ) -> Constant {
        let key_of = |&constant: &Constant| (self.ty(constant), self.literal(constant));
        let hash = |key| FixedState::default().hash_one(key);
        match table.entry(hash(key), |other| key_of(other) == key, |other| hash(key_of(other))) {
            Entry::Occupied(found) => *found.get(),
            Entry::Vacant(place) => *place.insert(new).get(),
        }
    }

    /// Interns every ordinary constant. Gives each duplicate with the first constant equal to it,
    /// sorted by duplicate.
    pub(crate) fn intern_all(&mut self) -> Vec<(Constant, Constant)> {
        let (mut table, mut twins) = (HashTable::with_capacity(self.len()), Vec::new());
        for constant in self.values.handles() {
            if let Stored::Composite(parts) = self.values[constant].1
                && !twins.is_empty()
            {
                self.parts[parts.range()]
                    .iter_mut()
                    .for_each(|part| *part = first_of(&twins, *part));
            }
            if self.recipe(constant).is_none() {
                let first = self.find_or_file(
                    &mut table,
                    (self.ty(constant), self.literal(constant)),
                    constant,
                );
                twins.extend((first != constant).then_some((constant, first)));
            }
        }
        self.interned = table;
        twins
    }

    /// The type of `constant`, which is bare.
    #[inline]
    pub fn ty(&self, constant: Constant) -> Type {
        self.values[constant].0
    }

    /// The value of `constant`. A specialization constant has the one that it was specialized to.
    #[inline]
    pub fn literal(&self, constant: Constant) -> Literal<'_> {
        match self.values[constant].1 {
            Stored::Scalar { low, high } => Literal::Scalar(u64::from(high) << 32 | u64::from(low)),
            Stored::Composite(parts) => Literal::Composite(&self.parts[parts.range()]),
            Stored::Null => Literal::Null,
            Stored::Undefined => Literal::Undefined,
        }
    }

    /// The bits of a defined scalar.
    #[inline]
    pub fn bits(&self, constant: Constant) -> Option<u64> {
        match self.literal(constant) {
            Literal::Scalar(bits) => Some(bits),
            _ => None,
        }
    }

    /// How `constant` depends on specialization, if it does.
    #[inline]
    pub fn recipe(&self, constant: Constant) -> Option<&Recipe> {
        if self.recipes.is_empty() {
            return None;
        }
        self.find_recipe(constant)
    }

    fn find_recipe(&self, constant: Constant) -> Option<&Recipe> {
        let found = self.recipes.binary_search_by_key(&constant.index(), |(c, _)| c.index());
        found.ok().map(|index| &self.recipes[index].1)
    }

    /// Every specialization constant with its recipe, each after those that it is computed from.
    pub fn recipes(&self) -> &[(Constant, Recipe)] {
        &self.recipes
    }

    /// Makes every specialization constant an ordinary one with its present value.
    pub(crate) fn freeze(&mut self) {
        self.recipes.clear();
    }

    /// Whether a scalar or vector is undefined in any component.
    pub(crate) fn is_partly_undefined(&self, constant: Constant) -> bool {
        match self.literal(constant) {
            Literal::Composite(parts) => {
                parts.iter().any(|&part| self.literal(part) == Literal::Undefined)
            }
            literal => literal == Literal::Undefined,
        }
    }

    /// Member, element or component `index` of a composite.
    pub fn part(&mut self, types: &Types, whole: Constant, index: u32) -> Option<Constant> {
        let ty = types.child(self.ty(whole), index)?;
        match self.literal(whole) {
            Literal::Composite(parts) => parts.get(index as usize).copied(),
            Literal::Undefined => Some(self.add(ty, Literal::Undefined)),
            _ => Some(self.add(ty, Literal::Null)),
        }
    }

    /// Appends the value's scalars as words: two for 64 bits, and one for anything smaller.
    pub fn flatten(&self, types: &Types, constant: Constant, words: &mut Vec<u32>) {
        self.flatten_as(types, self.ty(constant), self.literal(constant), words);
    }

    fn flatten_as(&self, types: &Types, ty: Type, literal: Literal<'_>, words: &mut Vec<u32>) {
        match (literal, ty.as_scalar()) {
            (Literal::Composite(parts), _) => {
                parts.iter().for_each(|&part| self.flatten(types, part, words));
            }
            (_, Some(scalar)) => {
                let bits = if let Literal::Scalar(bits) = literal { bits } else { 0 };
                let count = scalar.bytes().div_ceil(4) as usize;
                words.extend_from_slice(&[bits as u32, (bits >> 32) as u32][..count]);
            }
            _ if types.facts(ty).packed_size == 0 => {}
            _ => (0..types.child_count(ty))
                .filter_map(|index| types.child(ty, index))
                .for_each(|child| self.flatten_as(types, child, Literal::Null, words)),
        }
    }
}

#[doc(hidden)]
impl DeclaringConstants for Constants {
    #[inline]
    fn reserve(&mut self, constants: usize, parts: usize) {
        (self.values, self.parts) = (Arena::with_capacity(constants), Vec::with_capacity(parts));
    }

    #[inline]
    fn declare(&mut self, ty: Type, literal: Literal<'_>) -> Constant {
        let stored = match literal {
            Literal::Scalar(bits) => Stored::Scalar { low: bits as u32, high: (bits >> 32) as u32 },
            Literal::Composite(parts) => {
                Stored::Composite(Span::append(&mut self.parts, parts.iter().copied()))
            }
            Literal::Null if ty.as_scalar().is_some() => Stored::Scalar { low: 0, high: 0 },
            Literal::Null => Stored::Null,
            Literal::Undefined => Stored::Undefined,
        };
        self.values.push((ty, stored))
    }

    #[inline]
    fn compose<E>(
        &mut self,
        types: &Types,
        ty: Type,
        parts: impl ExactSizeIterator<Item = Result<Constant, E>>,
    ) -> Result<Option<Constant>, E> {
        let start = self.parts.len();
        let mut fits = parts.len() == types.child_count(ty) as usize && ty.as_scalar().is_none();
        let mut is_specialized = false;
        for (at, part) in (0..).zip(parts) {
            let part = part?;
            fits &= types.child(ty, at) == Some(self.ty(part));
            is_specialized |= self.recipe(part).is_some();
            self.parts.push(part);
        }
        if !fits {
            return Ok(None);
        }
        let whole =
            self.values.push((ty, Stored::Composite(Span::between(start, self.parts.len()))));
        Ok(Some(if is_specialized {
            self.add_specialized(whole, Recipe::Composite)
        } else {
            whole
        }))
    }

    fn add_specialized(&mut self, value: Constant, recipe: Recipe) -> Constant {
        let constant = self.values.push(self.values[value]);
        self.recipes.push((constant, recipe));
        constant
    }
}

/// The first constant that equals `constant`, given the duplicates from [`Constants::intern_all`].
pub(super) fn first_of(twins: &[(Constant, Constant)], constant: Constant) -> Constant {
    twins.binary_search_by_key(&constant, |twin| twin.0).map_or(constant, |at| twins[at].1)
}
