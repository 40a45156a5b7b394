//! A module's declarations under one specialization.

use super::ids::{Definition, Ids};
use super::specialization::SpecValue;
use glspv_linker::diagnostic::Fault;
use glspv_linker::ir::{Constant, Declarations, Name, Variable};

#[derive(Debug, Default)]
pub(super) struct Evaluated {
    pub declarations: Declarations,
    pub ids: Ids,
    /// The constants that are set.
    pub values: Vec<SpecValue>,
    /// The offset of the first function, or the module's end.
    pub functions_start: u32,
    /// Only a module with debug information has these.
    pub sources: Option<Box<Sources>>,
    /// The components of the constant that is decorated `WorkgroupSize`.
    pub work_group_size: Option<[Constant; 3]>,
    /// An array length that is wrong under this specialization, though another may mend it.
    pub invalid_size: Option<Fault>,
}

#[derive(Debug, Default)]
pub(super) struct Sources {
    /// The text of each `OpString` that is short enough to be a file's name.
    pub strings: Vec<Name>,
    /// The file and line of each variable that has them. A later entry is the more exact.
    pub lines: Vec<(Variable, Name, u32)>,
}

impl Sources {
    /// The file that `id` stands for: an `OpString`, or a `DebugSource`.
    pub fn file(&self, ids: &Ids, id: u32) -> Option<Name> {
        match ids.get(id) {
            Definition::String(index) => self.strings.get(index as usize).copied(),
            _ => None,
        }
    }
}
