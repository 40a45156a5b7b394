//! What it costs to walk over a variable, found without walking over it.
//!
//! A type can repeat another any number of times, so a few declarations can stand for a huge tree.

use crate::ceiling::{self, Budget};
use crate::diagnostic::Fault;
use crate::ir::{Mode, Type, Types, VariableData};
use hashbrown::HashMap;

/// Below this depth of types, the ceiling on resources bounds a walk closely enough.
pub(super) const DEEP: u8 = 9;

/// Holds variables to [`ceiling::NESTED_MEMBERS`], all together.
#[derive(Debug)]
pub struct WalkCost {
    budget: Budget,
    /// The members at all levels of each struct so far, by its module's types.
    structs: HashMap<(*const Types, Type), u64>,
}

impl Default for WalkCost {
    fn default() -> Self {
        WalkCost { budget: Budget::new(ceiling::NESTED_MEMBERS), structs: HashMap::new() }
    }
}

impl WalkCost {
    /// Pays for the members and elements of `variable` that a link would visit.
    #[cold]
    pub fn spend(&mut self, types: &Types, variable: &VariableData) -> Result<(), Fault> {
        let block = types.without_arrays(variable.ty).0;
        let count = match variable.mode {
            Mode::Shared | Mode::Private | Mode::Function => 0,
            Mode::UniformBlock | Mode::PushConstant => self.count(types, block),
            // Only one element of a top-level array is listed (OpenGL 4.6, 7.3.1.1).
            Mode::StorageBlock => (types.members_of(block).iter())
                .map(|member| self.count(types, types.element(member.ty).unwrap_or(member.ty)))
                .fold(0, u64::saturating_add),
            _ => self.count(types, variable.ty),
        };
        self.budget.spend(count).map_err(|fault| fault.at(variable.word_offset))
    }

    /// How many nodes the tree of `ty` has. An array of numbers is one.
    fn count(&mut self, types: &Types, ty: Type) -> u64 {
        if let Some(array) = types.as_array(ty).filter(|array| types.facts(array.element).depth > 0)
        {
            let element = self.count(types, array.element);
            return element.saturating_mul(array.length.max(1).into()).saturating_add(1);
        }
        let (members, key) = (types.members_of(ty), (std::ptr::from_ref(types), ty));
        if members.is_empty() {
            return 1;
        }
        self.structs.get(&key).copied().unwrap_or_else(|| {
            let counts = members.iter().map(|member| self.count(types, member.ty));
            let count = counts.fold(1, u64::saturating_add);
            self.structs.insert(key, count);
            count
        })
    }
}
