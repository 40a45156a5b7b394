//! One quick pass over the functions: which globals each names, and which functions it calls.

use super::evaluate::Evaluated;
use super::ids::{Definition, Ids};
use super::preamble::Preamble;
use crate::binary::{Form, Instruction, Instructions, Pointer, Site, Step, opcode};
use glspv_linker::diagnostic::{Code, Fault};
use glspv_linker::ir::{Span, Type, Use, Variable};
use rspirv::spirv::Op;
use smallvec::SmallVec;
use std::hint::select_unpredictable;
use std::ops::Range;

#[derive(Clone, Debug)]
pub(super) struct FunctionSummary {
    /// From its `OpFunction` to just past its `OpFunctionEnd`.
    pub words: Range<u32>,
    pub references: Span,
    pub size: Size,
    /// Whether it returns nothing and takes nothing, as an entry point must.
    pub is_procedure: bool,
}

/// The room that a function's IR needs.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Size {
    pub blocks: u32,
    /// As long as each pointer operand needs one deref.
    pub instructions: u32,
}

impl Size {
    #[inline(always)]
    fn add(&mut self, form: &Form) {
        self.blocks += u32::from(form.op == Op::Label);
        self.instructions += u32::from(form.size);
    }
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
    /// The globals that this function has named. Until it ends, their ids stand for nothing of note.
    hidden: SmallVec<[(u32, Variable); 32]>,
    line: u32,
    has_variable_pointers: bool,
}

impl Summaries {
    #[inline(never)]
    pub fn scan(
        &mut self,
        words: &[u32],
        preamble: &Preamble,
        evaluated: &mut Evaluated,
    ) -> Result<(), Fault> {
        self.references.reserve_exact(evaluated.declarations.variables.len());
        let mut scanner = Scanner {
            words,
            evaluated,
            references: &mut self.references,
            hidden: SmallVec::new(),
            line: 0,
            has_variable_pointers: preamble.has_variable_pointers,
        };
        let mut instructions =
            Instructions::new(words, preamble.census.functions_start..words.len() as u32);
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
                _ if scanner.is_non_semantic(&header) => {}
                _ => return Err(header.unexpected("between functions")),
            }
        }
        Ok(())
    }
}

impl Scanner<'_> {
    /// Scans from after `header` to the end of its function.
    #[inline(always)]
    fn function(
        &mut self,
        header: &Instruction<'_>,
        instructions: &mut Instructions<'_>,
    ) -> Result<FunctionSummary, Fault> {
        let first = self.references.len();
        let (mut size, mut has_parameters) = (Size::default(), false);
        loop {
            if !self.has_variable_pointers && !self.evaluated.ids.has_sparse_globals {
                while let Some((id, offset)) =
                    next_global(instructions, &self.evaluated.ids, &mut size)
                {
                    self.operand(id, offset);
                }
            }
            match instructions.peek() {
                Some((Site { opcode: opcode::RETURN, .. }, [])) => instructions.pass(&[]),
                Some((Site { opcode: opcode::FUNCTION_END, .. }, [])) => {
                    break instructions.pass(&[]);
                }
                _ => has_parameters |= self.other(instructions, &mut size)?,
            }
        }
        let ids = &mut self.evaluated.ids;
        self.hidden.iter().for_each(|&(id, variable)| ids.set(id, Definition::Variable(variable)));
        self.hidden.clear();
        self.line = 0;
        Ok(FunctionSummary {
            words: header.offset..instructions.offset(),
            references: Span::between(first, self.references.len()),
            size,
            is_procedure: !has_parameters && ids.ty(header.site, header.operands[0])? == Type::VOID,
        })
    }

    fn is_non_semantic(&self, instruction: &Instruction<'_>) -> bool {
        instruction.op() == Op::ExtInst
            && self.evaluated.ids.get(instruction.operands[2]) == Definition::NonSemantic
    }

    /// Scans any next instruction, and says whether that is a parameter.
    #[inline(never)]
    fn other(
        &mut self,
        instructions: &mut Instructions<'_>,
        size: &mut Size,
    ) -> Result<bool, Fault> {
        let Some(instruction) = &instructions.next()? else {
            let message = "the module is truncated: its last function has no `OpFunctionEnd`";
            return Err(Code::Malformed.error(message).at(instructions.offset()));
        };
        size.add(instruction.form);
        match instruction.op() {
            Op::FunctionParameter => return Ok(true),
            op @ (Op::Line | Op::NoLine) => {
                self.line = if op == Op::Line { instruction.offset } else { 0 };
                return Ok(false);
            }
            _ if instruction.form.pointer == Pointer::None && !self.has_variable_pointers => {
                return Ok(false);
            }
            _ if self.is_non_semantic(instruction) => return Ok(false),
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
            if self.evaluated.ids.get(id).is_global() && instruction.uses_id_at(position) {
                self.operand(id, instruction.offset);
            }
        }
        Ok(false)
    }

    /// Notes that the instruction at `offset` names `id`.
    #[inline(always)]
    fn operand(&mut self, id: u32, offset: u32) {
        let (variable, members) = match self.evaluated.ids.get(id) {
            Definition::Variable(variable) => {
                self.evaluated.ids.set(id, Definition::Other);
                self.hidden.push((id, variable));
                (variable, None)
            }
            Definition::BuiltInBlock(variable) => {
                (variable, self.members_reached(offset, variable))
            }
            _ => return,
        };
        let members = members.unwrap_or(Use::ALL_MEMBERS);
        self.references.push(Reference::Global { variable, members, line: self.line });
    }

    /// The one member of a block of built-ins that an access chain at `offset` picks.
    #[inline(never)]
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

/// Passes over the instructions that have one pointer at most, with no branch on what they are.
/// It stops after one that names a global, and gives that id and the instruction's offset.
#[inline(never)]
fn next_global(
    instructions: &mut Instructions<'_>,
    ids: &Ids,
    size: &mut Size,
) -> Option<(u32, u32)> {
    let (is_global, mut passed) = (ids.global_test(), *size);
    let found = instructions.find_quickly(|form, words| {
        if form.pointer == Pointer::Any {
            return Step::Stop;
        }
        passed.add(form);
        let word = words[form.pointer as usize % words.len()];
        let id = select_unpredictable(form.pointer == Pointer::None, 0, word);
        if is_global(id) { Step::Found(id) } else { Step::Pass }
    });
    *size = passed;
    found
}
