//! The state of a function's translation, and what all kinds of instruction share.

use crate::binary::{Group, Instruction, Instructions};
use crate::frontend::ids::{Definition, Ids};
use crate::frontend::parsed::Parsed;
use glspv_linker::diagnostic::Fault;
use glspv_linker::ir::{
    self, Block, Builder, EntryPoint, Function, FunctionData, Name, Qualifiers, Value,
};
use glspv_linker::translation::{Assembling, Validator};
use hashbrown::HashMap;
use rspirv::spirv::Op;
use smallvec::SmallVec;
use std::ops::Range;

/// What lasts from one function to the next.
pub(super) struct Context<'a> {
    pub parsed: &'a Parsed<'a>,
    pub entry: &'a EntryPoint,
    /// The handle of each of the module's functions that has been translated.
    pub handles: SmallVec<[Option<Function>; 16]>,
    /// The `ArrayStride` of each pointer type, and of each pointer's type. Only variable pointers have them.
    pub pointer_strides: HashMap<u32, u32>,

    /// Whether every instruction so far keeps the IR's rules. One that does not is an error only if
    /// control can reach it, which is found out at the end.
    pub is_sound: bool,
}

/// The totals of the functions that have been translated. Ids below them belong to those functions.
#[derive(Clone, Copy, Default)]
pub(super) struct Counts {
    pub values: u32,
    pub locals: u32,
    pub blocks: u32,
}

/// Translates one function.
pub(super) struct Translator<'a, 'b> {
    pub context: &'b mut Context<'a>,
    pub ids: Ids,
    pub builder: Builder<'b>,
    pub callees: &'b [FunctionData],
    pub before: Counts,
    /// Where the function is in the module.
    pub words: Range<u32>,
    /// The block that is being filled, and where its body starts.
    pub open: Option<(Block, usize)>,
    /// How many instructions have been held to the IR's rules.
    pub checked: usize,
    /// Each phi, and the offset of its instruction. Its operands can come later, so they are read last.
    pub phis: Vec<(Value, u32)>,
    /// For each local, its latest deref and the block of that.
    pub local_derefs: SmallVec<[Option<(Block, Value)>; 32]>,
    /// The ids of this function that were folded to constants. They are out of scope in later
    /// functions.
    pub folded: Vec<u32>,
    pub has_variable_pointers: bool,
    pub has_non_uniform: bool,
}

// The forced inlining in this folder and in `Builder` keeps loads, stores and arithmetic in one loop,
// and the rest out of it. Together it makes building IR about 7% quicker.
impl<'a> Translator<'a, '_> {
    #[inline(never)]
    pub fn function(&mut self, mut instructions: Instructions<'a>) -> Result<(), Fault> {
        while let Some(instruction) = instructions.next()? {
            self.builder.word_offset = instruction.offset;
            self.builder.qualifiers = Qualifiers::empty();
            self.instruction(&instruction).map_err(|fault| fault.at(instruction.offset))?;
        }
        self.folded.iter().for_each(|&id| self.ids.set(id, Definition::Other));
        Ok(())
    }

    #[inline]
    pub fn instruction(&mut self, instruction: &Instruction<'a>) -> Result<(), Fault> {
        let value = match instruction.form.group {
            Group::Load => self.begin(instruction).and_then(|()| self.load(instruction))?,
            Group::AccessChain => {
                self.begin(instruction).and_then(|()| self.access_chain(instruction))?
            }
            Group::Extract => self.begin(instruction).and_then(|()| self.extract(instruction))?,
            Group::Arithmetic => {
                self.begin(instruction).and_then(|()| self.arithmetic(instruction))?
            }
            Group::Store => {
                return self.require_block(instruction).and_then(|_| self.store(instruction));
            }
            Group::Label => return self.label(instruction),
            Group::Branch => return self.branch(instruction),
            _ => return self.other(*instruction),
        };
        self.define_result(instruction, value)
    }

    #[inline(never)]
    pub fn other(&mut self, instruction: Instruction<'a>) -> Result<(), Fault> {
        let instruction = &instruction;
        if instruction.form.results < 2
            || matches!(instruction.op(), Op::Function | Op::FunctionParameter)
        {
            self.statement(instruction)?;
        } else if !self.ids.is_non_semantic(instruction) {
            self.begin(instruction)?;
            self.expression(instruction)?;
        }
        if self.checked < self.builder.function.instructions.len() {
            self.check();
        }
        Ok(())
    }

    /// Starts on an instruction that has a result.
    #[inline]
    pub fn begin(&mut self, instruction: &Instruction<'_>) -> Result<(), Fault> {
        self.require_block(instruction)?;
        if self.ids.annotations(instruction.operands[1]) != 0 {
            self.qualify(instruction.operands[1]);
        }
        Ok(())
    }

    pub fn qualify(&mut self, id: u32) {
        for annotation in self.context.parsed.preamble.annotations.of(&self.ids, id) {
            self.builder.qualifiers |= annotation.qualifiers();
        }
    }

    /// Holds the instructions that are new since the last time to the IR's rules.
    pub fn check(&mut self) {
        let Builder { declarations, function, .. } = &self.builder;
        let Context { parsed, entry, is_sound, .. } = *self.context;
        let capabilities = &parsed.preamble.capabilities;
        let validator =
            Validator { declarations, entry, capabilities, callees: self.callees, function };
        let new = &function.instructions.values()[self.checked..];
        self.checked += new.len();
        self.context.is_sound =
            is_sound && new.iter().all(|new| validator.instruction(new).is_ok());
    }

    /// Like [`Translator::check`], but skips the new instructions if `is_derived`: the builder
    /// worked out their types itself, and no other rule concerns them.
    #[inline]
    pub fn check_unless(&mut self, is_derived: bool) {
        match is_derived {
            true => self.checked = self.builder.function.instructions.len(),
            false => self.check(),
        }
    }

    /// The open block, and where its body starts.
    #[inline]
    pub fn require_block(&self, instruction: &Instruction<'_>) -> Result<(Block, usize), Fault> {
        self.open.ok_or_else(|| instruction.malformed("is outside a block"))
    }

    /// Emits `op` with the instruction's result type, and `ids` as its operands.
    pub fn emit(
        &mut self,
        instruction: &Instruction<'_>,
        op: ir::Op,
        ids: &[u32],
    ) -> Result<Value, Fault> {
        self.emit_in_line(instruction, op, ids)
    }

    #[inline(always)]
    pub fn emit_in_line(
        &mut self,
        instruction: &Instruction<'_>,
        op: ir::Op,
        ids: &[u32],
    ) -> Result<Value, Fault> {
        let (ty, start) = (self.result_type(instruction)?, self.builder.start_operands());
        if ty.shape().is_none() {
            self.admit_if_pointer(instruction, ty)?;
        }
        // The derefs that `value` may emit have no operands, so these stay together.
        for &id in ids {
            let value = self.value(instruction, id)?;
            self.builder.push_operand(value);
        }
        Ok(self.builder.emit_pushed(op, ty, start))
    }

    /// `value`, once it is seen to have the instruction's result type.
    #[inline(always)]
    pub fn as_result(
        &mut self,
        instruction: &Instruction<'_>,
        value: Value,
    ) -> Result<Value, Fault> {
        match self.result_type(instruction)? == self.builder.type_of(value) {
            true => Ok(value),
            false => Err(instruction.error(
                crate::Code::InvalidCode,
                "has a result type that its operands do not give",
            )),
        }
    }

    /// Passes `NonUniform` on from what an access is made of to the access itself.
    #[inline]
    pub fn inherit(&mut self, from: Value) {
        if self.has_non_uniform
            && let Some(source) = self.builder.function.instructions.get(from)
        {
            self.builder.qualifiers |= source.qualifiers & Qualifiers::NON_UNIFORM;
        }
    }

    pub fn name(&mut self, id: u32) -> Name {
        let name = self.context.parsed.name(id);
        name.map_or(Name::default(), |name| self.builder.declarations.names.add(&name))
    }
}

pub(super) type Values = SmallVec<[Value; 8]>;
