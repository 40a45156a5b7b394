//! One quick pass over the functions: which global variables each refers to, and which functions it
//! calls. The link learns from this which variables are active.

use super::evaluated::Evaluated;
use super::ids::Definition;
use super::preamble::Preamble;
use super::skim::skim;
use crate::binary::{Instruction, Instructions};
use glspv_linker::diagnostic::{Code, Fault};
use glspv_linker::ir::{Handle, Span, Type, Use, Variable, VariableData};
use rspirv::spirv::Op;
use smallvec::SmallVec;
use std::ops::Range;

#[derive(Clone, Debug)]
pub(super) struct FunctionSummary {
    /// From its `OpFunction` to just past its `OpFunctionEnd`.
    pub words: Range<u32>,
    pub references: Span,
    /// Whether it returns nothing and takes nothing, as an entry point must.
    pub is_procedure: bool,
}

/// Something that a function names.
#[derive(Clone, Copy, Debug)]
pub(super) enum Reference {
    /// A global, with the offset of the `OpLine` of its first use, or 0.
    Global {
        variable: Variable,
        members: u16,
        line: u32,
    },
    Call {
        callee: u32,
        offset: u32,
    },
}

#[derive(Debug, Default)]
pub(super) struct Summaries {
    pub functions: SmallVec<[FunctionSummary; 1]>,
    pub references: SmallVec<[Reference; 6]>,
}

struct Scanner<'a> {
    words: &'a [u32],
    evaluated: &'a mut Evaluated,
    references: &'a mut SmallVec<[Reference; 6]>,
    /// By id, whether the skim must report a use of it. That holds for a global until this function
    /// has used it once, and always for a block of built-ins, where each use may reach another
    /// member. The last entry stands for all higher ids.
    watched: &'a mut [bool],
    /// For each variable, one more than the index of its last reference.
    latest: &'a mut [u32],
    /// The index of this function's first reference.
    first: usize,
    line: u32,
    /// Whether instructions can be skimmed. They cannot with variable pointers, where any operand
    /// may be a pointer, or if a global's id is too high for `watched`.
    skims: bool,
}

impl Summaries {
    pub fn scan(
        &mut self,
        words: &[u32],
        preamble: &Preamble,
        evaluated: &mut Evaluated,
    ) -> Result<(), Fault> {
        self.references.reserve_exact(evaluated.declarations.variables.len());
        let variables = evaluated.declarations.variables.values();
        let highest = variables.iter().fold(0, |highest, data| id_of(words, data).max(highest));
        // A table up to a huge id would be too large. It then has one entry, which stands for every
        // id.
        let length = if highest < 2 * words.len() { highest + 2 } else { 1 };
        let watched = &mut SmallVec::<[bool; 128]>::from_elem(false, length)[..];
        variables.iter().for_each(|data| watched[id_of(words, data).min(length - 1)] = true);
        let mut latest = SmallVec::<[u32; 32]>::from_elem(0, variables.len());
        let functions_start = evaluated.functions_start;
        let mut scanner = Scanner {
            words,
            evaluated,
            references: &mut self.references,
            watched,
            latest: &mut latest,
            first: 0,
            line: 0,
            skims: !preamble.has_variable_pointers && length > 1,
        };
        let mut instructions = Instructions::new(words, functions_start..words.len() as u32);
        while let Some(header) = instructions.next()? {
            match header.op() {
                Op::Function => {
                    let (ids, id) = (&mut scanner.evaluated.ids, header.operands[1]);
                    let function = Definition::Function(self.functions.len() as u32);
                    ids.define(preamble.header, header.site, id, function)?;
                    self.functions.push(scanner.function(&header, &mut instructions)?);
                }
                Op::Line => scanner.line = header.offset,
                Op::NoLine => {}
                _ if scanner.evaluated.ids.is_non_semantic(&header) => {}
                _ => return Err(header.unexpected("between functions")),
            }
        }
        Ok(())
    }
}

#[inline]
fn id_of(module: &[u32], variable: &VariableData) -> usize {
    module[variable.word_offset as usize + 2] as usize
}

impl Scanner<'_> {
    /// Scans from after `header` to the end of its function.
    #[inline]
    fn function(
        &mut self,
        header: &Instruction<'_>,
        instructions: &mut Instructions<'_>,
    ) -> Result<FunctionSummary, Fault> {
        self.first = self.references.len();
        let mut has_parameters = false;
        loop {
            if self.skims {
                self.skim(instructions);
            }
            let Some(instruction) = instructions.next()? else {
                let message = "the module is truncated: its last function has no `OpFunctionEnd`";
                return Err(Code::Malformed.error(message).at(instructions.offset()));
            };
            match instruction.op() {
                Op::FunctionEnd => break,
                Op::FunctionParameter => has_parameters = true,
                _ => self.scan(&instruction)?,
            }
        }
        if !instructions.rest().is_empty() {
            self.watch_again();
        }
        let ids = &self.evaluated.ids;
        self.line = 0;
        Ok(FunctionSummary {
            words: header.offset..instructions.offset(),
            references: Span::between(self.first, self.references.len()),
            is_procedure: !has_parameters && ids.ty(header.site, header.operands[0])? == Type::VOID,
        })
    }

    #[inline(never)]
    fn skim(&mut self, instructions: &mut Instructions<'_>) {
        let watched = std::mem::take(&mut self.watched);
        skim(instructions, watched, |id, offset| self.operand(id, offset));
        self.watched = watched;
    }

    /// Marks the globals that this function has used as watched again, before the next is scanned.
    fn watch_again(&mut self) {
        for reference in &self.references[self.first..] {
            if let &Reference::Global { variable, .. } = reference {
                let id = id_of(self.words, &self.evaluated.declarations.variables[variable]);
                self.watched[id.min(self.watched.len() - 1)] = true;
            }
        }
    }

    /// Notes what an instruction names, where the skim could not pass it.
    fn scan(&mut self, instruction: &Instruction<'_>) -> Result<(), Fault> {
        match instruction.op() {
            op @ (Op::Line | Op::NoLine) => {
                self.line = if op == Op::Line { instruction.offset } else { 0 };
                return Ok(());
            }
            _ if self.evaluated.ids.is_non_semantic(instruction) => return Ok(()),
            Op::FunctionCall => self.references.push(Reference::Call {
                callee: instruction.operands[2],
                offset: instruction.offset,
            }),
            Op::Function => return Err(instruction.malformed("starts inside another function")),
            _ if !instruction.form.is_known() => {
                return Err(instruction.unexpected("in a function"));
            }
            _ => {}
        }
        for position in instruction.form.results.into()..instruction.operands.len() {
            let id = instruction.operands[position];
            let (slot, last) = (id as usize, self.watched.len() - 1);
            if self.watched[slot.min(last)] && instruction.uses_id_at(position) {
                self.watched[slot.min(last)] = self.operand(id, instruction.offset) || slot >= last;
            }
        }
        Ok(())
    }

    /// Records a use of `id` by the instruction at `offset`. Returns whether to keep watching `id`,
    /// as for a block of built-ins, whose next use may reach another member.
    fn operand(&mut self, id: u32, offset: u32) -> bool {
        let (variable, members) = match self.evaluated.ids.get(id) {
            Definition::Variable(variable) => (variable, None),
            Definition::BuiltInBlock(variable) => {
                (variable, self.members_reached(offset, variable))
            }
            _ => return false,
        };
        let (reached, latest) =
            (members.unwrap_or(Use::ALL_MEMBERS), &mut self.latest[variable.index()]);
        if *latest as usize <= self.first {
            self.references.push(Reference::Global { variable, members: reached, line: self.line });
            *latest = self.references.len() as u32;
        } else if let Reference::Global { members, .. } = &mut self.references[*latest as usize - 1]
        {
            *members |= reached;
        }
        members.is_some()
    }

    /// The one member of a block of built-ins that an access chain at `offset` picks.
    fn members_reached(&self, offset: u32, variable: Variable) -> Option<u16> {
        let instruction = Instructions::at(self.words, offset).ok()?;
        let declarations = &self.evaluated.declarations;
        let is_chain = matches!(instruction.op(), Op::AccessChain | Op::InBoundsAccessChain);
        let arrays = declarations.types.array_levels(declarations.variables[variable].ty).count();
        let index = instruction.operands.get(3 + arrays).filter(|_| is_chain)?;
        let Definition::Constant(index) = self.evaluated.ids.get(*index) else {
            return None;
        };
        Some(1 << declarations.constants.bits(index)?.min(15))
    }
}
