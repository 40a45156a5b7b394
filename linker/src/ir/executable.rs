//! One stage's complete IR.

use super::constants::first_of;
use super::{
    Arena, BuiltIn, Capability, Declarations, Editor, EntryPoint, Function, FunctionData, Handle,
    Instruction, Interface, Mode, Name, Op, Placement, Type, Use, Variable, VariableData,
};
use crate::ceiling::{self, Budget};
use crate::diagnostic::Fault;
use smallvec::SmallVec;

/// One stage's complete IR. It displays as text, and that text parses again.
///
/// ```
/// # use glspv_linker as glspv;
/// use glspv::ir::{Executable, Op};
///
/// let mut stage: Executable = "
///     compute main work_group_size(1, 1, 1)
///     function main() -> void {
///     entry:
///       %unused: uint = i_add 1u, 2u
///       return
///     }"
/// .parse()?;
/// stage.run(&[glspv::passes::REMOVE_DEAD_CODE])?;
/// assert!(!stage.has_instruction(|instruction| matches!(instruction.op, Op::Alu(_))));
/// println!("{stage}");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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
    /// The extensions that its module declares.
    pub extensions: Vec<String>,
    /// What the entry point can reach. Each comes after all that it calls, so the entry point is last.
    pub functions: Arena<Function, FunctionData>,
    /// The blocks whose accesses can be lowered to offsets. It may end before the last variable.
    pub block_slots: Arena<Variable, Option<BlockSlot>>,
    /// The loose uniforms that can be lowered to offsets and indices; see [`Executable::run_in`].
    /// It may end before the last variable.
    pub uniform_bases: Arena<Variable, Option<UniformBase>>,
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

/// Where a loose uniform's numbers, samplers and images start among those of its program.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UniformBase {
    /// Bytes from the start of the default uniform block.
    pub offset: u32,
    /// The index of its first sampler.
    pub sampler: u32,
    /// The index of its first image.
    pub image: u32,
}

/// A built-in that a stage uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BuiltInUse {
    /// The variable that is the built-in, or the block that holds it.
    pub variable: Variable,
    /// Its member of that block.
    pub member: Option<u32>,
    /// Its own type.
    pub ty: Type,
}

impl Executable {
    /// An executable that has no functions yet.
    pub(crate) fn new(declarations: Declarations, entry: EntryPoint, name: Name) -> Executable {
        Executable {
            declarations,
            entry,
            name,
            capabilities: SmallVec::new(),
            extensions: Vec::new(),
            functions: Arena::default(),
            block_slots: Arena::default(),
            uniform_bases: Arena::default(),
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

    /// Gives equal constants one handle, wherever code or an initializer names them.
    pub(crate) fn intern_constants(&mut self) {
        let twins = self.declarations.constants.intern_all();
        if twins.is_empty() {
            return;
        }
        let first = |constant| first_of(&twins, constant);
        for function in self.functions.values_mut() {
            function
                .map_operands(|value| value.as_constant().map_or(value, |old| first(old).into()));
        }
        for variable in self.declarations.variables.values_mut() {
            variable.initializer = variable.initializer.map(first);
        }
    }

    /// Makes every specialization constant an ordinary one with its present value.
    pub fn fix_specialization(&mut self) {
        if !self.declarations.constants.recipes().is_empty() {
            self.declarations.constants.freeze();
            self.intern_constants();
        }
    }

    /// Forgets the variables that are listed but not used, as SPIR-V 1.4 allows, but for inputs and outputs.
    pub fn drop_unused_resources(&mut self) {
        let is_varying = |mode: Mode| mode.is_input() || mode == Mode::Output;
        let variables = &self.declarations.variables;
        self.entry
            .uses
            .retain(|usage| usage.is_active() || is_varying(variables[usage.variable].mode));
    }

    /// Where the code reaches `built_in` among its variables of `mode`, if it does.
    pub fn used_built_in(&self, mode: Mode, built_in: BuiltIn) -> Option<BuiltInUse> {
        let Declarations { types, variables, .. } = &self.declarations;
        self.entry.uses.iter().filter(|usage| usage.is_active()).find_map(|usage| {
            let (variable, data) = (
                usage.variable,
                Some(&variables[usage.variable]).filter(|data| data.mode == mode)?,
            );
            if data.placement.built_in == Some(built_in) {
                return Some(BuiltInUse { variable, member: None, ty: data.ty });
            }
            let mut members = (0..).zip(types.members_of(data.ty));
            let (index, member) =
                members.find(|(_, member)| types.placement(member).built_in == Some(built_in))?;
            usage.reaches_member(index as usize).then_some(BuiltInUse {
                variable,
                member: Some(index),
                ty: member.ty,
            })
        })
    }

    /// The variable of a built-in that GL supplies. It is declared with type `ty` if there is none.
    pub fn system_value(&mut self, built_in: BuiltIn, name: &str, ty: Type) -> Variable {
        let Declarations { variables, names, .. } = &mut self.declarations;
        let is_wanted = |usage: &&mut Use| {
            let data = &variables[usage.variable];
            data.mode == Mode::SystemValue && data.placement.built_in == Some(built_in)
        };
        if let Some(usage) = self.entry.uses.iter_mut().find(is_wanted) {
            usage.members = Use::ALL_MEMBERS;
            return usage.variable;
        }
        let placement = Placement { built_in: Some(built_in), ..Placement::NONE };
        let data =
            VariableData { placement, ..VariableData::new(names.add(name), Mode::SystemValue, ty) };
        self.add_variable(data)
    }

    /// Declares a variable that the entry point uses.
    pub fn add_variable(&mut self, data: VariableData) -> Variable {
        let variable = self.declarations.variables.push(data);
        self.entry.uses.push(Use::of_whole(variable));
        variable
    }

    /// Whether any instruction is one that `is_wanted`.
    pub fn has_instruction(&self, is_wanted: impl Fn(&Instruction) -> bool) -> bool {
        let has_any = |function: &FunctionData| {
            // Mostly there is none, which the table tells sooner than the blocks.
            function.instructions.values().iter().any(&is_wanted)
                && function.scheduled().any(|value| is_wanted(&function.instructions[value]))
        };
        self.functions.values().iter().any(has_any)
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
