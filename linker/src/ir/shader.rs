//! A specialized shader's declarations: all that linking needs.

use super::{Arena, Constant, Constants, Name, Names, Types, Variable, VariableData};
use crate::Stage;
use smallvec::SmallVec;
use spirv::ExecutionMode;

/// The types, constants and global variables of a module, after specialization.
#[derive(Clone, Debug, Default)]
pub struct Declarations {
    /// The text of every [`Name`] in this stage's IR.
    pub names: Names,
    /// What each [`Type`](super::Type) stands for.
    pub types: Types,
    /// The type and value of each [`Constant`].
    pub constants: Constants,
    /// Every global variable of the module. [`EntryPoint::uses`] says which this stage has.
    pub variables: Arena<Variable, VariableData>,
}

/// One entry point: its stage, its modes, and what it uses.
#[derive(Clone, Debug)]
pub struct EntryPoint {
    /// The stage of the pipeline that it is written for.
    pub stage: Stage,
    /// The execution modes but for the work group size, each with its operand if it has one.
    pub modes: SmallVec<[(ExecutionMode, Option<u32>); 2]>,
    /// A compute stage's local size in x, y and z, if it declares one.
    pub work_group_size: Option<[Extent; 3]>,
    /// The variables that it lists or names, in order of declaration.
    pub uses: Vec<Use>,
    /// Where the module declares it.
    pub word_offset: u32,
    /// Tells the shader that it came from, and so which programs it is a stage of.
    pub source: ShaderIdentity,
}

/// Which shader a stage of a program was linked from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ShaderIdentity {
    /// A hash of all that the link reads of the shader.
    pub fingerprint: u32,
    /// Whether the uses that specialization makes dead have been left out.
    pub omits_dead_uses: bool,
}

impl EntryPoint {
    /// Whether it declares `mode`, with any operand.
    pub fn has_mode(&self, mode: ExecutionMode) -> bool {
        self.modes.iter().any(|&(declared, _)| declared == mode)
    }
}

/// One dimension of a work group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extent {
    /// The number of invocations along it, after specialization.
    pub size: u32,
    /// The specialization constant that gave the size.
    pub sized_by: Option<Constant>,
}

/// How an entry point uses a global variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Use {
    /// The variable that is used.
    pub variable: Variable,
    /// Bit `n` is set if code reaches member `n` of a block of built-ins. For any other variable,
    /// all bits are set if code names it. None is set if only `OpEntryPoint` lists it.
    pub members: u16,
    /// Whether `OpEntryPoint` lists it.
    pub listed: bool,
    /// The source file of its declaration or else of its first use; empty if unknown.
    pub file: Name,
    /// The line in that file; 0 if unknown.
    pub line: u32,
}

impl Use {
    /// The value of [`Use::members`] when code may reach any part of the variable.
    pub const ALL_MEMBERS: u16 = u16::MAX;

    /// The use of a variable that the entry point lists, and whose code reaches all of it.
    pub fn of_whole(variable: Variable) -> Use {
        Use { variable, members: Use::ALL_MEMBERS, listed: true, file: Name::default(), line: 0 }
    }

    /// The use of a variable that the entry point neither lists nor names.
    #[inline]
    pub fn unused(variable: Variable) -> Use {
        Use { members: 0, listed: false, ..Use::of_whole(variable) }
    }

    /// Whether a function that the entry point can reach names the variable.
    pub fn is_active(&self) -> bool {
        self.members != 0
    }

    /// Whether code reaches member `index` of a block of built-ins. Those from 15 on count as one.
    pub fn reaches_member(&self, index: usize) -> bool {
        self.members >> index.min(15) & 1 != 0
    }
}

/// One stage of a program, as the linker sees it.
#[derive(Clone, Copy, Debug)]
pub struct Interface<'a> {
    /// The types, constants and global variables of the stage's module.
    pub declarations: &'a Declarations,
    /// The stage's modes, and which of those variables it uses.
    pub entry: &'a EntryPoint,
}
