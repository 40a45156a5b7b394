//! One stage's view of one global variable, and how two of them compare.

use crate::Stage;
use crate::diagnostic::{Code, Fault, Subject};
use crate::ir::layout::Path;
use crate::ir::{Declarations, Interface, Mode, Name, Types, Use, VariableData};
use crate::text::abridged;

/// A global variable, with the stage that lists or names it.
#[derive(Clone, Copy)]
pub(super) struct Global<'a> {
    pub stage: Stage,
    pub declarations: &'a Declarations,
    pub data: &'a VariableData,
    pub usage: &'a Use,
}

impl<'a> Global<'a> {
    /// Every variable that the stage lists or names.
    #[inline]
    pub fn all(stage: &Interface<'a>) -> impl Iterator<Item = Global<'a>> + use<'a> {
        let stage = *stage;
        stage.entry.uses.iter().map(move |usage| Global::new(&stage, usage))
    }

    // Measured with `Walk`, which says why.
    #[inline(always)]
    pub fn new(stage: &Interface<'a>, usage: &'a Use) -> Global<'a> {
        let Interface { declarations, entry } = *stage;
        let data = &declarations.variables[usage.variable];
        Global { stage: entry.stage, declarations, data, usage }
    }

    #[inline]
    pub fn types(&self) -> &'a Types {
        &self.declarations.types
    }

    /// The variable's own name; empty if it has none.
    pub fn name(&self) -> &'a str {
        &self.declarations.names[self.data.name]
    }

    /// The name of the variable's block, if it is one.
    #[inline]
    pub fn block_name(&self) -> Option<Name> {
        let block = self.types().as_struct(self.types().without_arrays(self.data.ty).0)?;
        block.is_block.then_some(block.name)
    }

    /// What comes before a member's name: the block's name if it has an instance name (7.3.1.1).
    pub fn member_prefix(&self, block_name: Name) -> Path<'static> {
        if self.data.name.is_empty() { Path::anonymous() } else { Path::root(block_name) }
    }

    /// The name by which GLSL links it: that of its block, or else its own.
    pub fn linked_name(&self) -> &'a str {
        let block = self.block_name().filter(|name| !name.is_empty());
        &self.declarations.names[block.unwrap_or(self.data.name)]
    }

    /// "vertex output" or the like.
    pub fn noun(&self) -> String {
        format!("{} {}", self.stage, self.kind())
    }

    pub fn kind(&self) -> &'static str {
        match self.data.mode {
            Mode::Input | Mode::SystemValue => "input",
            Mode::Output => "output",
            Mode::Uniform => "uniform",
            Mode::UniformBlock => "uniform block",
            Mode::StorageBlock => "storage block",
            Mode::AtomicCounter => "atomic counter",
            Mode::PushConstant | Mode::Shared | Mode::Private | Mode::Function => "variable",
        }
    }

    /// How messages refer to the variable.
    pub fn label(&self) -> String {
        match self.linked_name() {
            "" => format!("(unnamed, word {})", self.data.word_offset),
            name => format!("`{}`", abridged(name)),
        }
    }

    #[cold]
    pub fn subject(&self) -> Subject {
        let file = &self.declarations.names[self.usage.file];
        Subject {
            stage: self.stage,
            declaration: self.declarations.glsl_declaration(self.data),
            source: (!file.is_empty()).then(|| (file.to_owned(), self.usage.line)),
            word_offset: self.data.word_offset,
        }
    }

    /// An error that reads "`noun` `name` `complaint`".
    #[cold]
    pub fn error(&self, code: Code, noun: &str, complaint: impl std::fmt::Display) -> Fault {
        code.error(format!("{noun} {} {complaint}", self.label())).about(self.subject())
    }

    /// Like [`Global::error`], for a clash with an `earlier` variable.
    #[cold]
    pub fn clash(&self, earlier: Global<'_>, code: Code, noun: &str, complaint: String) -> Fault {
        let mut fault = self.error(code, noun, complaint);
        fault.subjects.insert(0, earlier.subject());
        fault
    }
}

/// The active variables of one mode. Iterator adapters compile to far more code for this.
pub(super) struct Globals<'a> {
    stages: &'a [Interface<'a>],
    /// The next of the first stage's uses.
    next: usize,
    mode: Mode,
}

impl<'a> Globals<'a> {
    pub fn new(stages: &'a [Interface<'a>], mode: Mode) -> Self {
        Globals { stages, next: 0, mode }
    }
}

impl<'a> Iterator for Globals<'a> {
    type Item = Global<'a>;

    // Measured with `Walk`, which says why.
    #[inline(always)]
    fn next(&mut self) -> Option<Global<'a>> {
        loop {
            let (stage, later) = self.stages.split_first()?;
            let Some(usage) = stage.entry.uses.get(self.next) else {
                (self.stages, self.next) = (later, 0);
                continue;
            };
            self.next += 1;
            let global = Global::new(stage, usage);
            if global.data.mode == self.mode && usage.is_active() {
                return Some(global);
            }
        }
    }
}

/// Whether two declarations can be of one resource, as far as their names tell.
pub(super) fn names_agree(a: &str, b: &str) -> bool {
    a.is_empty() || b.is_empty() || a == b
}
