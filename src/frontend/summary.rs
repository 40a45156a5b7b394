//! One quick pass over the functions: which globals each names, and which functions it calls.

use super::evaluate::Evaluated;
use super::ids::Definition;
use super::preamble::{Preamble, define};
use crate::binary::{Group, Instruction, Instructions};
use glspv_linker::diagnostic::{Code, Fault};
use glspv_linker::ir::{Handle, Span, Type, Use, Variable};
use rspirv::spirv::Op;
use smallvec::SmallVec;
use std::hint::select_unpredictable;
use std::ops::Range;

#[derive(Clone, Debug)]
pub(super) struct FunctionSummary {
    /// From its `OpFunction` to just past its `OpFunctionEnd`.
    pub words: Range<u32>,
    pub references: Span,
    pub blocks: u32,
    /// How many instructions of IR it has, as long as each pointer operand needs one deref.
    pub size: u32,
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
    evaluated: &'a Evaluated,
    references: &'a mut SmallVec<[Reference; 6]>,
    /// For each variable, one more than the index of its last reference. Slot 0 stands for all else.
    latest: &'a mut [u32],
    /// The index of this function's first reference.
    first: usize,
    line: u32,
    has_variable_pointers: bool,
    blocks: u32,
    size: u32,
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
        let mut latest = SmallVec::<[u32; 32]>::from_elem(0, variables + 1);
        latest[0] = u32::MAX;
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
            let mut scanner = Scanner {
                words,
                evaluated,
                references,
                latest: &mut latest,
                first,
                line,
                has_variable_pointers: preamble.has_variable_pointers,
                blocks: 0,
                size: 0,
            };
            let has_parameters = scanner.body(&mut instructions)?;
            let Scanner { blocks, size, .. } = scanner;
            self.functions.push(FunctionSummary {
                words: header.offset..instructions.offset(),
                references: Span::between(first, self.references.len()),
                blocks,
                size,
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
    #[inline(always)]
    fn body(&mut self, instructions: &mut Instructions<'_>) -> Result<bool, Fault> {
        let mut has_parameters = false;
        while let Some(instruction) = instructions.next()? {
            self.blocks += u32::from(instruction.op() == Op::Label);
            self.size += u32::from(instruction.form.size);
            if let Some(position) = instruction.form.pointer.filter(|_| !self.has_variable_pointers)
            {
                // Most instructions pass through here with no branch that depends on what they are.
                let position =
                    select_unpredictable(position == u8::MAX, usize::MAX, position.into());
                let id = *self
                    .words
                    .get((instruction.offset as usize + 1).saturating_add(position))
                    .unwrap_or(&0);
                if self.is_news(id) {
                    self.operand(instruction, id);
                }
                continue;
            }
            match instruction.op() {
                Op::FunctionEnd => return Ok(has_parameters),
                Op::FunctionParameter => has_parameters = true,
                Op::Line => self.line = instruction.offset,
                Op::NoLine => self.line = 0,
                _ => self.other(instruction)?,
            }
        }
        let message = "the module is truncated: its last function has no `OpFunctionEnd`";
        Err(Code::Malformed.error(message).at(instructions.offset()))
    }

    /// Whether `id` is a global of which this function's references may not yet tell all.
    #[inline(always)]
    fn is_news(&self, id: u32) -> bool {
        let definition = self.evaluated.definitions.get(id);
        let slot =
            if let Definition::Variable(variable) = definition { variable.index() + 1 } else { 0 };
        (self.latest[slot] as usize <= self.first)
            | matches!(definition, Definition::BuiltInBlock(_))
    }

    #[inline(never)]
    fn other(&mut self, instruction: Instruction<'_>) -> Result<(), Fault> {
        match instruction.op() {
            Op::ExtInst
                if self.evaluated.definitions.get(instruction.operands[2])
                    == Definition::NonSemantic =>
            {
                return Ok(());
            }
            Op::FunctionCall => self.references.push(Reference::Call {
                callee: instruction.operands[2],
                offset: instruction.offset,
            }),
            Op::Function => return Err(instruction.malformed("starts inside another function")),
            _ if instruction.form.group == Group::Unknown => {
                return Err(instruction.unexpected(self.words, "in a function"));
            }
            _ => {}
        }
        for (position, &id) in
            instruction.operands.iter().enumerate().skip(instruction.form.results.into())
        {
            if self.is_news(id) && instruction.uses_id_at(position) {
                self.operand(instruction, id);
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn operand(&mut self, instruction: Instruction<'_>, id: u32) {
        match self.evaluated.definitions.get(id) {
            Definition::Variable(variable) => self.note(variable, Use::ALL_MEMBERS),
            Definition::BuiltInBlock(variable) => {
                self.note(
                    variable,
                    self.members_reached(instruction, variable).unwrap_or(Use::ALL_MEMBERS),
                );
            }
            _ => {}
        }
    }

    /// The one member of a block of built-ins that an access chain picks.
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

    fn note(&mut self, variable: Variable, reached: u16) {
        let latest = &mut self.latest[variable.index() + 1];
        if *latest as usize <= self.first {
            self.references.push(Reference::Global { variable, members: reached, line: self.line });
            *latest = self.references.len() as u32;
        } else if let Reference::Global { members, .. } = &mut self.references[*latest as usize - 1]
        {
            *members |= reached;
        }
    }
}
