//! One quick pass over the functions: which globals each names, and which functions it calls.

use super::evaluate::Evaluated;
use super::ids::Definition;
use super::preamble::{Preamble, define};
use crate::binary::{Group, Instruction, Instructions};
use glspv_linker::diagnostic::{Code, Fault};
use glspv_linker::ir::{Handle, Span, Type, Use, Variable};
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
    pub functions: SmallVec<[FunctionSummary; 2]>,
    pub references: Vec<Reference>,
}

struct Scanner<'a> {
    words: &'a [u32],
    evaluated: &'a Evaluated,
    references: &'a mut Vec<Reference>,
    /// For each variable, one more than the index of its last reference.
    latest: &'a mut [u32],
    /// The index of this function's first reference.
    first: usize,
    line: u32,
}

impl Summaries {
    #[inline(never)]
    pub fn scan(
        &mut self,
        words: &[u32],
        preamble: &Preamble,
        evaluated: &mut Evaluated,
    ) -> Result<(), Fault> {
        let variables = evaluated.declarations.variables.len();
        self.references.reserve_exact(variables);
        let mut latest = SmallVec::<[u32; 32]>::from_elem(0, variables);
        let mut instructions =
            Instructions::new(words, preamble.declarations.end..words.len() as u32);
        let mut line = 0;
        while let Some(header) = instructions.next()? {
            match header.op() {
                Op::Function => {}
                Op::Line => {
                    line = header.offset;
                    continue;
                }
                Op::NoLine => continue,
                Op::ExtInst
                    if evaluated.definitions.get(header.operands[2]) == Definition::NonSemantic =>
                {
                    continue;
                }
                _ => return Err(header.unexpected(words, "between functions")),
            }
            let function = Definition::Function(self.functions.len() as u32);
            define(
                &mut evaluated.definitions,
                preamble.header,
                &header,
                header.operands[1],
                function,
            )?;
            let first = self.references.len();
            let references = &mut self.references;
            let mut scanner =
                Scanner { words, evaluated, references, latest: &mut latest, first, line };
            let has_parameters = scanner.body(&mut instructions)?;
            self.functions.push(FunctionSummary {
                words: header.offset..instructions.offset(),
                references: Span::between(first, self.references.len()),
                is_procedure: !has_parameters
                    && evaluated.ty(&header, header.operands[0])? == Type::VOID,
            });
            line = 0;
        }
        Ok(())
    }
}

impl Scanner<'_> {
    /// Scans to the end of a function, and says whether it has parameters.
    #[inline]
    fn body(&mut self, instructions: &mut Instructions<'_>) -> Result<bool, Fault> {
        let mut has_parameters = false;
        while let Some(instruction) = instructions.next()? {
            match (instruction.form.group, instruction.op()) {
                (Group::Frame, Op::FunctionEnd) => return Ok(has_parameters),
                (Group::Frame, Op::FunctionParameter) => has_parameters = true,
                (Group::Frame, Op::Line) => self.line = instruction.offset,
                (Group::Frame, Op::NoLine) => self.line = 0,
                (Group::Frame, Op::FunctionCall) => {
                    self.references.push(Reference::Call {
                        callee: instruction.operands[2],
                        offset: instruction.offset,
                    });
                    self.operands(instruction);
                }
                (Group::Frame | Group::Unknown, _) => {
                    return Err(Self::misplaced(self.words, instruction));
                }
                _ => self.operands(instruction),
            }
        }
        let message = "the module is truncated: its last function has no `OpFunctionEnd`";
        Err(Code::Malformed.error(message).at(instructions.offset()))
    }

    #[cold]
    fn misplaced(words: &[u32], instruction: Instruction<'_>) -> Fault {
        match instruction.op() {
            Op::Function => instruction.malformed("starts inside another function"),
            _ => instruction.unexpected(words, "in a function"),
        }
    }

    /// Notes each global among the operands that the grammar says are ids.
    #[inline(always)]
    fn operands(&mut self, instruction: Instruction<'_>) {
        let mut pointers = instruction.form.pointers;
        let mut position = pointers.trailing_zeros() as usize;
        // The shift is arithmetic, so that operands past the mask's last bit are like that one.
        pointers = (pointers as i16 >> position.min(15)) as u16;
        while let Some(&id) = instruction.operands.get(position).filter(|_| pointers != 0) {
            match self.evaluated.definitions.get(id) {
                Definition::Variable(variable) if pointers & 1 != 0 => {
                    self.note(instruction, variable, Use::ALL_MEMBERS)
                }
                Definition::BuiltInBlock(variable) if pointers & 1 != 0 => {
                    let members = self.members_reached(instruction, variable);
                    self.note(instruction, variable, members.unwrap_or(Use::ALL_MEMBERS));
                }
                _ => {}
            }
            (position, pointers) = (position + 1, (pointers as i16 >> 1) as u16);
        }
    }

    /// The one member of a block of built-ins that an access chain picks.
    #[inline(never)]
    fn members_reached(&self, instruction: Instruction<'_>, variable: Variable) -> Option<u16> {
        let declarations = &self.evaluated.declarations;
        let is_chain = matches!(instruction.op(), Op::AccessChain | Op::InBoundsAccessChain);
        let arrays = declarations.types.array_levels(declarations.variables[variable].ty).count();
        let index = instruction.operands.get(3 + arrays).filter(|_| is_chain)?;
        let Definition::Constant(index) = self.evaluated.definitions.get(*index) else {
            return None;
        };
        Some(1 << declarations.constants.bits(index)?.min(15))
    }

    #[inline(always)]
    fn note(&mut self, instruction: Instruction<'_>, variable: Variable, reached: u16) {
        let is_semantic = |set| self.evaluated.definitions.get(set) != Definition::NonSemantic;
        if instruction.op() == Op::ExtInst && !is_semantic(instruction.operands[2]) {
            return;
        }
        let latest = &mut self.latest[variable.index()];
        if *latest as usize <= self.first {
            self.references.push(Reference::Global { variable, members: reached, line: self.line });
            *latest = self.references.len() as u32;
        } else if let Reference::Global { members, .. } = &mut self.references[*latest as usize - 1]
        {
            *members |= reached;
        }
    }
}
