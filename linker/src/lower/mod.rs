//! Passes: from translated IR to what a back end, or the emitter, takes.

mod access;
mod blocks;
mod dead_code;
mod dead_ends;
mod demote;
mod derefs;
mod editor;
mod inline;
mod linked;
mod lists;
mod origins;
mod promote;
mod prune;
mod selects;
mod single_exit;
mod words;

pub use editor::{Edit, Editor};

use crate::ceiling::{self, Budget};
use crate::diagnostic::Fault;
use crate::ir::{
    Arena, Cfg, Declarations, Executable, FunctionData, Mode, Variable, VariableData, validate,
};
use crate::query::Program;

/// For each variable, the index of its first block if its accesses are to be lowered.
pub type BlockIndices = Arena<Variable, Option<u32>>;

/// Runs passes over one executable, which must be valid. In debug builds it is validated after each.
#[derive(Debug)]
pub struct Passes<'a> {
    pub executable: &'a mut Executable,
    growth: Budget,
}

impl<'a> Passes<'a> {
    pub fn new(executable: &'a mut Executable) -> Self {
        Passes { executable, growth: Budget::new(ceiling::CODE_GROWTH) }
    }

    /// Runs `pass` on the whole executable.
    pub fn run(
        &mut self,
        name: &str,
        pass: impl FnOnce(&mut Executable, &mut Budget) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let stage = self.executable.entry.stage;
        pass(self.executable, &mut self.growth).map_err(|fault| fault.in_stage(stage))?;
        let checked = if cfg!(debug_assertions) { self.executable.validate() } else { Ok(()) };
        checked.map_err(|mut fault| {
            fault.message = format!("after the pass `{name}`, {}", fault.message);
            fault.in_stage(stage)
        })
    }

    /// Runs `pass` on each function, then moves derefs back to the blocks that use them.
    pub fn each(
        &mut self,
        name: &str,
        mut pass: impl FnMut(Editor<'_>) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        self.run(name, |executable, growth| {
            executable.functions.values_mut().iter_mut().try_for_each(|function| {
                pass(Editor::new(&mut executable.declarations, function, growth))?;
                derefs::localize(Editor::new(&mut executable.declarations, function, growth))
            })
        })
    }

    /// Fixes specialization constants, and takes the locations and modes that linking decided.
    pub fn adopt(&mut self, program: &Program) -> Result<BlockIndices, Fault> {
        linked::adopt(self.executable, program)
    }

    /// Leaves one function, with its locals in SSA form and no dead code.
    pub fn simplify(&mut self) -> Result<(), Fault> {
        self.run("inline", inline::inline)?;
        self.each("promote", promote::promote)?;
        self.remove_dead_code()?;
        self.lead_on_dead_ends()
    }

    /// Leaves one function, and the rest as it is.
    pub fn inline(&mut self) -> Result<(), Fault> {
        self.run("inline", inline::inline)?;
        self.lead_on_dead_ends()
    }

    fn lead_on_dead_ends(&mut self) -> Result<(), Fault> {
        self.run("dead ends", |executable, growth| {
            dead_ends::lead_on(Editor::of_entry_point(executable, growth))
        })
    }

    pub fn remove_dead_code(&mut self) -> Result<(), Fault> {
        self.run("dead code", |executable, _| {
            for function in executable.functions.values_mut() {
                dead_code::remove(&executable.declarations, function);
            }
            Ok(())
        })
    }

    /// Turns each access to the given blocks into a block index and a byte offset.
    pub fn blocks_to_offsets(&mut self, indices: &BlockIndices) -> Result<(), Fault> {
        self.run("blocks to offsets", |executable, growth| {
            let Executable { declarations, functions, .. } = executable;
            functions.values_mut().iter_mut().try_for_each(|function| {
                blocks::lower(Editor::new(declarations, function, growth), indices)
            })
        })?;
        self.remove_dead_code()
    }

    /// After [`Passes::blocks_to_offsets`], makes each of those blocks a plain array of words.
    ///
    /// A uniform block covers at least the bytes that `least_size` gives for its variable.
    pub fn offsets_to_words(
        &mut self,
        indices: &BlockIndices,
        least_size: impl Fn(&VariableData) -> u32,
    ) -> Result<(), Fault> {
        self.words(indices, |data| (data.mode != Mode::StorageBlock).then(|| least_size(data)))
    }

    /// Makes each block of `program` a plain array of words, as large as the program says it is.
    pub fn flatten(&mut self, indices: &BlockIndices, program: &Program) -> Result<(), Fault> {
        let sizes = words::sizes(program);
        self.blocks_to_offsets(indices)?;
        self.words(indices, |data| *sizes.get(&(data.mode, data.binding?))?)
    }

    fn words(
        &mut self,
        indices: &BlockIndices,
        least_size: impl Fn(&VariableData) -> Option<u32>,
    ) -> Result<(), Fault> {
        let homes = words::retype(self.executable, indices, least_size)?;
        self.each("offsets to words", |editor| words::lower(editor, indices, &homes))
    }

    /// Leaves only the selections that SPIR-V 1.0 has.
    pub fn split_selects(&mut self) -> Result<(), Fault> {
        let Executable { declarations, functions, .. } = &*self.executable;
        let has_any = |function: &FunctionData| {
            function
                .instructions
                .handles()
                .any(|value| selects::is_too_new(declarations, function, value))
        };
        if functions.values().iter().any(has_any) {
            self.each("split selects", selects::split)
        } else {
            Ok(())
        }
    }
}

/// Makes a freshly translated executable valid, or says why it cannot be.
///
/// It has been made one block after another. If it `is_sound`, its instructions have passed the
/// [`Rules`](crate::ir::Rules), and are not held to them again.
pub fn settle(executable: &mut Executable, is_sound: bool) -> Result<(), Fault> {
    for handle in executable.functions.handles() {
        if is_sound && let Some(verdict) = executable.rules(handle).check_straight() {
            verdict?;
            continue;
        }
        let Executable { declarations, functions, .. } = executable;
        let cfg = pruned_cfg(declarations, &mut functions[handle]);
        if validate::check_flow(executable.rules(handle), &cfg, is_sound)?.is_some() {
            let growth = &mut Budget::new(ceiling::CODE_GROWTH);
            let editor = Editor::new(
                &mut executable.declarations,
                &mut executable.functions[handle],
                growth,
            );
            derefs::localize_in(editor, cfg.order())?;
        }
    }
    if cfg!(debug_assertions) { executable.validate() } else { Ok(()) }
}

/// Empties the blocks that control cannot reach, and gives the graph of what is left.
fn pruned_cfg(declarations: &mut Declarations, function: &mut FunctionData) -> Cfg {
    let cfg = Cfg::new(function);
    if prune::prune(declarations, function, &cfg) { Cfg::new(function) } else { cfg }
}

/// Lowers one stage of `program` for a back end: one function in SSA form, in which every access
/// to a block has the program's block index and a byte offset.
pub fn lower(executable: &mut Executable, program: &Program) -> Result<(), Fault> {
    let mut passes = Passes::new(executable);
    let indices = passes.adopt(program)?;
    passes.simplify()?;
    passes.blocks_to_offsets(&indices)
}
