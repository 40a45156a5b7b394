//! Comparing the types of two modules.

use crate::ir::{Kind, Member, Type, Types};
use crate::query::GlType;
use hashbrown::HashMap;

/// Remembering a pair of structs costs more than comparing a small one, so it starts only after
/// this many members.
const UNREMEMBERED: usize = 1024;

/// Whether a comparison of types takes in their offsets, strides and matrix order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layouts {
    /// They must be equal too.
    Compared,
    /// They may differ.
    Ignored,
}

/// Whether types from two modules are the same. Names never count.
pub fn same_type(a: (&Types, Type), b: (&Types, Type), layouts: Layouts) -> bool {
    TypeComparer::new(layouts).same(a, b)
}

type Verdicts = HashMap<[(*const Types, Type); 2], bool>;

/// Compares types, and each pair of structs only once, however often nesting or variables repeat it.
pub(super) struct TypeComparer {
    layouts: Layouts,
    compared_members: usize,
    verdicts: Option<Box<Verdicts>>,
}

impl TypeComparer {
    pub fn new(layouts: Layouts) -> Self {
        TypeComparer { layouts, compared_members: 0, verdicts: None }
    }

    pub fn same(&mut self, a: (&Types, Type), b: (&Types, Type)) -> bool {
        let ignored = self.layouts == Layouts::Ignored;
        match (a.0.kind(a.1), b.0.kind(b.1)) {
            (Kind::Numeric(x, x_layout), Kind::Numeric(y, y_layout)) => {
                x == y && (ignored || x_layout == y_layout)
            }
            (Kind::Array(x), Kind::Array(y)) => {
                x.length == y.length
                    && (ignored || x.stride == y.stride)
                    && self.same((a.0, x.element), (b.0, y.element))
            }
            (Kind::Struct(..), Kind::Struct(..)) if self.compared_members > UNREMEMBERED => {
                self.same_struct_once(a, b)
            }
            (Kind::Struct(x), Kind::Struct(y)) => {
                self.same_members((a.0, a.0.members(x)), (b.0, b.0.members(y)))
            }
            (Kind::Image(x), Kind::Image(y)) if x.storage && x.format != y.format => false,
            (x, y) => GlType::of(x) == GlType::of(y) && GlType::of(x).is_some(),
        }
    }

    fn same_members(&mut self, a: (&Types, &[Member]), b: (&Types, &[Member])) -> bool {
        self.compared_members += a.1.len();
        let ignored = self.layouts == Layouts::Ignored;
        a.1.len() == b.1.len()
            && a.1.iter().zip(b.1).all(|(x, y)| {
                (ignored || x.offset == y.offset) && self.same((a.0, x.ty), (b.0, y.ty))
            })
    }

    #[cold]
    fn same_struct_once(&mut self, a: (&Types, Type), b: (&Types, Type)) -> bool {
        let pair = [a, b].map(|(types, ty)| (std::ptr::from_ref(types), ty));
        if let Some(&verdict) = self.verdicts.get_or_insert_default().get(&pair) {
            return verdict;
        }
        let verdict = self.same_members((a.0, a.0.members_of(a.1)), (b.0, b.0.members_of(b.1)));
        self.verdicts.get_or_insert_default().insert(pair, verdict);
        verdict
    }
}
