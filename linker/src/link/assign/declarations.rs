//! Comparing two declarations of one name, as GLSL does.

use crate::ir::{Declarations, Type};
use crate::link::global::names_agree;
use crate::link::same_type::{Layouts, TypeComparer};
use hashbrown::HashMap;

/// A type, and the module that has it.
type Declared<'a> = (&'a Declarations, Type);

/// Compares types and the names of their members, and each pair of structs only once.
pub(super) struct DeclarationComparer {
    types: TypeComparer,
    verdicts: HashMap<[(*const Declarations, Type); 2], bool>,
}

impl DeclarationComparer {
    pub fn new(layouts: Layouts) -> Self {
        DeclarationComparer { types: TypeComparer::new(layouts), verdicts: HashMap::new() }
    }

    pub fn same(&mut self, a: Declared<'_>, b: Declared<'_>) -> bool {
        self.types.same((&a.0.types, a.1), (&b.0.types, b.1)) && self.same_names(a, b)
    }

    fn same_names(&mut self, a: Declared<'_>, b: Declared<'_>) -> bool {
        let inner = [a, b].map(|(module, ty)| (module, module.types.without_arrays(ty).0));
        let [ours, theirs] = inner.map(|(module, ty)| module.types.members_of(ty));
        let pair = inner.map(|(module, ty)| (std::ptr::from_ref(module), ty));
        if let Some(verdict) = ours.is_empty().then_some(true).or(self.verdicts.get(&pair).copied())
        {
            return verdict;
        }
        let verdict = ours.iter().zip(theirs).all(|(x, y)| {
            names_agree(&a.0.names[x.name], &b.0.names[y.name])
                && self.same_names((a.0, x.ty), (b.0, y.ty))
        });
        self.verdicts.insert(pair, verdict);
        verdict
    }
}
