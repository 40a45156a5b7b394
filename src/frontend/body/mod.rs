//! Function bodies to IR.

mod control;
mod dot;
mod images;
mod intrinsics;
mod memory;
mod operands;
mod values;

use super::entry::EntryReader;
use super::ids::{Definition, Ids};
use super::module::Parsed;
use super::shader::Shader;
use super::summary::FunctionSummary;
use crate::binary::{Group, Instruction, Instructions, string_bytes, text};
use glspv_linker::ceiling::{self, Budget};
use glspv_linker::diagnostic::Fault;
use glspv_linker::ir::{
    self, Arena, Block, Builder, EntryPoint, Executable, Function, FunctionData, Name, Names,
    Qualifiers, Rules, Type, Value,
};
use hashbrown::HashMap;
use rspirv::spirv::{Capability, Op};
use smallvec::SmallVec;
use std::ops::Range;

/// What lasts from one function to the next.
struct Context<'a> {
    parsed: &'a Parsed<'a>,
    entry: &'a EntryPoint,
    /// The handle of each of the module's functions that has been translated.
    handles: SmallVec<[Option<Function>; 16]>,
    /// The `ArrayStride` of each pointer type, and of each pointer's type. Only variable pointers have them.
    pointer_strides: HashMap<u32, u32>,

    /// Whether every instruction so far keeps the IR's rules. One that does not is an error only if
    /// control can reach it, which is found out at the end.
    is_sound: bool,
}

/// How many of each the functions so far have.
#[derive(Clone, Copy, Default)]
struct Counts {
    values: u32,
    locals: u32,
    blocks: u32,
}

/// Translates one function.
struct Translator<'a, 'b> {
    context: &'b mut Context<'a>,
    ids: Ids,
    builder: Builder<'b>,
    callees: &'b [FunctionData],
    before: Counts,
    /// Where the function is in the module.
    words: Range<u32>,
    /// The block that is being filled, and where its body starts.
    open: Option<(Block, usize)>,
    /// How many instructions have been held to the IR's rules.
    checked: usize,
    /// Each phi, and the offset of its instruction. Its operands can come later, so they are read last.
    phis: Vec<(Value, u32)>,
    /// The ids that came to stand for constants, which no later function may use.
    folded: Vec<u32>,
    has_variable_pointers: bool,
    has_non_uniform: bool,
}

pub(super) fn translate(shader: &Shader<'_>) -> Result<Executable, Fault> {
    let (parsed, evaluated) = (&*shader.module.0, shader.evaluated());
    let preamble = &parsed.preamble;
    let mut reached = SmallVec::<[usize; 16]>::new();
    EntryReader { parsed, evaluated, entry: shader.entry }
        .walk_calls(|index| reached.push(index), |_, _, _| {})?;
    let (name, all_names) =
        (text(parsed.entry_name(&shader.entry)), preamble.annotations.name_words);
    let mut declarations = evaluated
        .declarations
        .clone_with_room(4 * all_names as usize + name.len() + 2 * Names::SHORT);
    let name = declarations.names.add(&name);
    let mut context = Context {
        parsed,
        entry: &shader.entry_point,
        handles: SmallVec::from_elem(None, parsed.summaries.functions.len()),
        pointer_strides: HashMap::new(),

        is_sound: true,
    };
    let mut ids = evaluated.ids.for_translation(preamble.header, parsed.words.len());
    let mut functions = Arena::<Function, FunctionData>::with_capacity(reached.len());
    let (mut growth, mut before) = (Budget::new(ceiling::CODE_GROWTH), Counts::default());
    for index in reached {
        let FunctionSummary { words: range, size, .. } = parsed.summaries.functions[index].clone();
        // Some access chains are longer, and growing the tables would double them.
        let instructions = (size.instructions + size.instructions / 8) as usize;
        let mut function =
            FunctionData::new(Name::default(), Type::VOID, size.blocks as usize, instructions);
        let mut translator = Translator {
            context: &mut context,
            ids,
            builder: Builder::new(&mut declarations, &mut function, &mut growth),
            callees: functions.values(),
            before,
            words: range.clone(),
            open: None,
            checked: 0,
            phis: Vec::new(),
            folded: Vec::new(),
            has_variable_pointers: preamble.has_variable_pointers,
            has_non_uniform: preamble.capabilities.contains(&Capability::ShaderNonUniform),
        };
        translator.function(Instructions::new(&parsed.words, range))?;
        ids = translator.ids;
        before.values += function.instructions.len() as u32;
        before.locals += function.locals.len() as u32;
        before.blocks += function.blocks.len() as u32;
        context.handles[index] = Some(functions.push(function));
    }
    drop(ids);
    let mut executable = Executable::new(declarations, shader.entry_point.clone(), name);
    (executable.capabilities, executable.functions) = (preamble.capabilities.clone(), functions);
    let extension =
        |&offset: &u32| text(string_bytes(&parsed.words[offset as usize + 1..])).into_owned();
    executable.extensions = preamble.extensions.iter().map(extension).collect();
    glspv_linker::passes::finish_translation(&mut executable, context.is_sound)?;
    Ok(executable)
}

impl<'a> Translator<'a, '_> {
    #[inline(never)]
    fn function(&mut self, mut instructions: Instructions<'a>) -> Result<(), Fault> {
        while let Some(instruction) = instructions.next()? {
            self.builder.word_offset = instruction.offset;
            self.builder.qualifiers = Qualifiers::empty();
            self.instruction(&instruction).map_err(|fault| fault.at(instruction.offset))?;
        }
        self.folded.iter().for_each(|&id| self.ids.set(id, Definition::Other));
        Ok(())
    }

    #[inline(always)]
    fn instruction(&mut self, instruction: &Instruction<'a>) -> Result<(), Fault> {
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
    fn other(&mut self, instruction: Instruction<'a>) -> Result<(), Fault> {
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
    #[inline(always)]
    fn begin(&mut self, instruction: &Instruction<'_>) -> Result<(), Fault> {
        self.require_block(instruction)?;
        if self.ids.annotations(instruction.operands[1]) != 0 {
            self.qualify(instruction.operands[1]);
        }
        Ok(())
    }

    #[inline(never)]
    fn qualify(&mut self, id: u32) {
        for annotation in self.context.parsed.preamble.annotations.of(&self.ids, id) {
            self.builder.qualifiers |= annotation.qualifiers();
        }
    }

    /// Holds the instructions that are new since the last time to the IR's rules.
    #[inline(never)]
    fn check(&mut self) {
        let Builder { declarations, function, .. } = &self.builder;
        let Context { parsed, entry, is_sound, .. } = *self.context;
        let capabilities = &parsed.preamble.capabilities;
        let rules = Rules { declarations, entry, capabilities, callees: self.callees, function };
        let new = &function.instructions.values()[self.checked..];
        self.checked += new.len();
        self.context.is_sound = is_sound && new.iter().all(|new| rules.instruction(new).is_ok());
    }

    /// Like [`Translator::check`], but takes the builder's word if `is_derived`: it worked out the
    /// types of the new instructions itself, and no other rule concerns them.
    #[inline(always)]
    fn check_unless(&mut self, is_derived: bool) {
        match is_derived {
            true => self.checked = self.builder.function.instructions.len(),
            false => self.check(),
        }
    }

    /// The open block, and where its body starts.
    #[inline(always)]
    fn require_block(&self, instruction: &Instruction<'_>) -> Result<(Block, usize), Fault> {
        self.open.ok_or_else(|| instruction.malformed("is outside a block"))
    }

    /// Emits `op` with the instruction's result type, and `ids` as its operands.
    #[inline(never)]
    fn emit(
        &mut self,
        instruction: &Instruction<'_>,
        op: ir::Op,
        ids: &[u32],
    ) -> Result<Value, Fault> {
        self.emit_in_line(instruction, op, ids)
    }

    #[inline(always)]
    fn emit_in_line(
        &mut self,
        instruction: &Instruction<'_>,
        op: ir::Op,
        ids: &[u32],
    ) -> Result<Value, Fault> {
        let (ty, start) = (self.result_type(instruction)?, self.builder.function.operands.len());
        if ty.shape().is_none() {
            self.admit_if_pointer(instruction, ty)?;
        }
        // The derefs that `value` may emit have no operands, so these stay together.
        for &id in ids {
            let value = self.value(instruction, id)?;
            self.builder.function.operands.push(value);
        }
        Ok(self.builder.emit_pooled(op, ty, start))
    }

    /// `value`, once it is seen to have the instruction's result type.
    #[inline(always)]
    fn as_result(&mut self, instruction: &Instruction<'_>, value: Value) -> Result<Value, Fault> {
        match self.result_type(instruction)? == self.builder.type_of(value) {
            true => Ok(value),
            false => Err(instruction.error(
                crate::Code::InvalidCode,
                "has a result type that its operands do not give",
            )),
        }
    }

    /// Passes `NonUniform` on from what an access is made of to the access itself.
    #[inline(always)]
    fn inherit(&mut self, from: Value) {
        if self.has_non_uniform
            && let Some(source) = self.builder.function.instructions.get(from)
        {
            self.builder.qualifiers |= source.qualifiers & Qualifiers::NON_UNIFORM;
        }
    }

    fn name(&mut self, id: u32) -> Name {
        let name = self.context.parsed.name(id);
        name.map_or(Name::default(), |name| self.builder.declarations.names.add(&name))
    }
}

type Values = SmallVec<[Value; 8]>;
