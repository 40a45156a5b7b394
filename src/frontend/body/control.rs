//! Functions, blocks, branches and phis.

use super::translator::Translator;
use crate::binary::{Instruction, Instructions, Site};
use crate::frontend::ids::Definition;
use glspv_linker::diagnostic::Fault;
use glspv_linker::ir::{self, Block, BlockData, Exit, Handle, Hint, Merge, Span, Value};
use glspv_linker::translation::Assembling;
use rspirv::spirv::Op;
use smallvec::SmallVec;

/// The hint in a selection control or a loop control. Both masks keep it in their two lowest bits.
fn hint(control: u32) -> Hint {
    match control & 3 {
        1 => Hint::Flatten,
        2 => Hint::Keep,
        _ => Hint::None,
    }
}

impl<'a> Translator<'a, '_> {
    /// Translates an instruction that gives no value in a block.
    #[inline]
    pub(super) fn statement(&mut self, instruction: &Instruction<'a>) -> Result<(), Fault> {
        let operands = instruction.operands;
        let exit = match instruction.op() {
            Op::BranchConditional => Exit::If {
                condition: self.value(instruction, operands[0])?,
                then: self.block(instruction, operands[1])?,
                otherwise: self.block(instruction, operands[2])?,
            },
            Op::Switch => self.switch(instruction)?,
            Op::Return => Exit::Return(None),
            Op::ReturnValue => Exit::Return(Some(self.value(instruction, operands[0])?)),
            Op::Kill | Op::TerminateInvocation => Exit::Discard,
            Op::Unreachable => Exit::Unreachable,
            Op::Line | Op::NoLine | Op::Nop => return Ok(()),
            Op::SelectionMerge | Op::LoopMerge => return self.merge(instruction),
            Op::Function | Op::FunctionParameter | Op::FunctionEnd => {
                return self.frame(instruction);
            }
            _ => return self.require_block(instruction).and_then(|_| self.effect(instruction)),
        };
        self.close(instruction, exit)
    }

    #[inline]
    pub(super) fn branch(&mut self, instruction: &Instruction<'_>) -> Result<(), Fault> {
        let target = self.block(instruction, instruction.operands[0])?;
        self.close(instruction, Exit::Branch(target))
    }

    #[inline]
    fn close(&mut self, instruction: &Instruction<'_>, exit: Exit) -> Result<(), Fault> {
        let (block, start) = self.require_block(instruction)?;
        self.open = None;
        let body = self.builder.body_since(start);
        let data = &mut self.builder.function.blocks[block];
        (data.body, data.exit, data.word_offset) = (body, exit, instruction.offset);
        Ok(())
    }

    /// The block with label `id`, made now if this is a forward reference. Its `word_offset` is 0
    /// until its exit has been read.
    #[inline]
    fn block(&mut self, instruction: &Instruction<'_>, id: u32) -> Result<Block, Fault> {
        match self.ids.get(id) {
            Definition::Block(number) if number >= self.before.blocks => {
                Ok(Block::from_index((number - self.before.blocks) as usize))
            }
            _ => self.new_block(instruction.site, id),
        }
    }

    fn new_block(&mut self, site: Site, id: u32) -> Result<Block, Fault> {
        let block = self.builder.function.blocks.push(BlockData::empty(Exit::Unreachable));
        self.define(site, id, Definition::Block(self.before.blocks + block.index() as u32))
            .map(|()| block)
    }

    #[inline]
    pub(super) fn label(&mut self, instruction: &Instruction<'_>) -> Result<(), Fault> {
        let function = &*self.builder.function;
        // The parameters are the start of the first block.
        let start = if function.blocks.is_empty() { 0 } else { self.builder.position() };
        let block = self.block(instruction, instruction.operands[0])?;
        if self.builder.function.blocks[block].word_offset != 0
            || self.open.replace((block, start)).is_some()
        {
            return Err(instruction
                .malformed("is repeated, or comes before the end of the block before it"));
        }
        Ok(())
    }

    fn merge(&mut self, instruction: &Instruction<'_>) -> Result<(), Fault> {
        let operands = instruction.operands;
        let (header, _) = self.require_block(instruction)?;
        let merge = self.block(instruction, operands[0])?;
        self.builder.function.blocks[header].merge = match instruction.op() {
            Op::LoopMerge => Merge::Loop {
                merge,
                continuing: self.block(instruction, operands[1])?,
                hint: hint(operands[2]),
            },
            _ => Merge::Selection { merge, hint: hint(operands[1]) },
        };
        Ok(())
    }

    fn switch(&mut self, instruction: &Instruction<'_>) -> Result<Exit, Fault> {
        let operands = instruction.operands;
        let (selector, default) =
            (self.value(instruction, operands[0])?, self.block(instruction, operands[1])?);
        let scalar = self.builder.type_of(selector).as_scalar().unwrap_or(ir::Scalar::U32);
        let cases = operands[2..].chunks_exact(if scalar.bits() == 64 { 3 } else { 2 });
        if !cases.remainder().is_empty() {
            return Err(instruction.malformed("has a case with no label"));
        }
        let mut targets = Vec::with_capacity(cases.len());
        for (&label, literal) in cases.filter_map(<[u32]>::split_last) {
            let value = literal.iter().rev().fold(0, |high, &low| high << 32 | u64::from(low));
            let target = self.block(instruction, label)?;
            targets.push((scalar.truncate(value), target));
        }
        Ok(Exit::Switch { selector, default, cases: self.builder.function.add_cases(targets) })
    }

    fn frame(&mut self, instruction: &Instruction<'_>) -> Result<(), Fault> {
        let (ty, operands) = (self.result_type(instruction)?, instruction.operands);
        let function = &mut *self.builder.function;
        match instruction.op() {
            Op::Function => {
                function.result = ty;
                self.builder.function.name = self.name(operands[1]);
                Ok(())
            }
            Op::FunctionParameter if function.blocks.is_empty() => {
                function.parameters.push(ty);
                let index = function.parameters.len() as u32 - 1;
                self.qualify(operands[1]);
                let value = self.builder.emit(ir::Op::Parameter(index), ty, &[]);
                self.define_result(instruction, value)
            }
            Op::FunctionParameter => Err(instruction.malformed("comes after the first block")),
            _ => {
                self.finish_phis()?;
                let blocks = self.builder.function.blocks.values();
                if blocks.is_empty() || blocks.iter().any(|block| block.word_offset == 0) {
                    return Err(instruction.malformed("ends a function that has no body, or a block that is missing or unfinished"));
                }
                Ok(())
            }
        }
    }

    pub(super) fn phi(&mut self, instruction: &Instruction<'_>) -> Result<Value, Fault> {
        let (_, start) = self.require_block(instruction)?;
        let phi = self.emit(instruction, ir::Op::Phi(Span::default()), &[])?;
        let follows_phi = self.phis.last().is_some_and(|last| last.0.index() + 1 == phi.index());
        self.phis.push((phi, instruction.offset));
        // The check of a single instruction refuses any phi, so it runs only on one that is out of
        // place.
        self.check_unless(phi.index() == start || follows_phi);
        Ok(phi)
    }

    fn finish_phis(&mut self) -> Result<(), Fault> {
        let start = self.builder.position();
        for (phi, offset) in std::mem::take(&mut self.phis) {
            let instruction = Instructions::at(&self.context.parsed.words, offset)?;
            let (pairs, []) = instruction.operands[2..].as_chunks() else {
                return Err(instruction.malformed("has a value with no block"));
            };
            let mut incoming = SmallVec::<[_; 4]>::new();
            for &[value, label] in pairs {
                incoming.push((self.block(&instruction, label)?, self.value(&instruction, value)?));
            }
            self.builder.function.set_incoming(phi, &incoming);
        }
        // A phi of variable pointers can have a variable as an operand. Its deref must dominate
        // every predecessor, so it goes into a new entry block.
        let (body, function) = (self.builder.body_since(start), &mut *self.builder.function);
        if body.len > 0 {
            let entry = BlockData {
                body,
                word_offset: self.builder.word_offset,
                ..BlockData::empty(Exit::Branch(function.entry))
            };
            function.entry = function.blocks.push(entry);
        }
        Ok(())
    }
}
