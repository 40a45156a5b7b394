//! One stage's complete IR.

use super::{
    Arena, Capability, Declarations, Editor, EntryPoint, Function, FunctionData, Handle, Interface,
    Mode, Name, Op, Use, Variable,
};
use crate::ceiling::{self, Budget};
use crate::diagnostic::Fault;
use smallvec::SmallVec;

/// One stage's complete IR. It displays as text.
#[derive(Clone, Debug)]
pub struct Executable {
    /// Its types, constants and global variables.
    pub declarations: Declarations,
    /// Its stage, its execution modes, and the variables that it uses.
    pub entry: EntryPoint,
    /// The name of the entry point.
    pub name: Name,
    /// What its module declares. Emitted code declares only what it needs.
    pub capabilities: SmallVec<[Capability; 4]>,
    /// What the entry point can reach. Each comes after all that it calls, so the entry point is last.
    pub functions: Arena<Function, FunctionData>,
    /// The blocks whose accesses can be lowered to offsets. It may end before the last variable.
    pub block_slots: Arena<Variable, Option<BlockSlot>>,
    /// Bounds the code that all passes together add.
    pub(crate) growth: Budget,
}

/// Where a block variable stands among its program's blocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockSlot {
    /// The block index of its first element.
    pub index: u32,
    /// The bytes that all views of its binding need; `None` if one ends in a runtime array.
    pub size: Option<u32>,
}

impl Executable {
    /// An executable that has no functions yet.
    pub fn new(declarations: Declarations, entry: EntryPoint, name: Name) -> Executable {
        Executable {
            declarations,
            entry,
            name,
            capabilities: SmallVec::new(),
            functions: Arena::default(),
            block_slots: Arena::default(),
            growth: Budget::new(ceiling::CODE_GROWTH),
        }
    }

    /// What the linker reads of it.
    pub fn interface(&self) -> Interface<'_> {
        Interface { declarations: &self.declarations, entry: &self.entry }
    }

    /// The entry point's function, which after inlining is the only one.
    pub fn entry_function(&self) -> Function {
        Function::from_index(self.functions.len().saturating_sub(1))
    }

    /// An editor of one function.
    pub fn editor(&mut self, function: Function) -> Editor<'_> {
        Editor::new(&mut self.declarations, &mut self.functions[function], &mut self.growth)
    }

    /// An editor of the entry point's function.
    pub fn entry_editor(&mut self) -> Editor<'_> {
        self.editor(self.entry_function())
    }

    /// Gives `edit` an editor of each function in turn.
    pub fn edit_functions(
        &mut self,
        mut edit: impl FnMut(Editor<'_>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        self.functions.handles().try_for_each(|function| edit(self.editor(function)))
    }

    /// Forgets the variables that are listed but not used, as SPIR-V 1.4 allows, but for inputs and outputs.
    pub fn drop_unused_resources(&mut self) {
        let is_varying = |mode: Mode| mode.is_input() || mode == Mode::Output;
        let variables = &self.declarations.variables;
        self.entry
            .uses
            .retain(|usage| usage.is_active() || is_varying(variables[usage.variable].mode));
    }

    /// For each variable, whether any instruction names it.
    pub fn named_variables(&self) -> Arena<Variable, bool> {
        let mut is_named = Arena::filled(false, self.declarations.variables.len());
        for function in self.functions.values() {
            let named =
                function.scheduled().filter_map(|value| function.op(value).and_then(Op::variable));
            named.for_each(|variable| is_named[variable] = true);
        }
        is_named
    }

    /// Adds each variable that new code names to the entry point's uses.
    pub fn add_missing_uses(&mut self) {
        let (mut is_missing, uses) = (self.named_variables(), &mut self.entry.uses);
        for usage in uses.iter_mut() {
            if std::mem::take(&mut is_missing[usage.variable]) && !usage.is_active() {
                usage.members = Use::ALL_MEMBERS;
            }
        }
        let missing = is_missing.iter().filter(|(_, is_missing)| **is_missing);
        uses.extend(missing.map(|(variable, _)| Use::of_whole(variable)));
        uses.sort_by_key(|usage| usage.variable);
    }
}
