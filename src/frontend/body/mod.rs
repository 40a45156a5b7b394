//! Function bodies to IR.

mod control;
mod images;
mod intrinsics;
mod memory;
mod values;

use super::entry::EntryReader;
use super::evaluate::Evaluated;
use super::ids::{Definition, IdMap, undefinable};
use super::module::Parsed;
use super::roles::Role;
use super::shader::Shader;
use super::summary::FunctionSummary;
use crate::binary::{Instruction, Instructions, text};
use glspv_linker::ceiling::{self, Budget};
use glspv_linker::diagnostic::Fault;
use glspv_linker::ir::{
    self, Arena, Block, Builder, Executable, Function, FunctionData, Local, Name, Qualifiers, Type,
    Value,
};
use rspirv::spirv::{Capability, Op};
use smallvec::SmallVec;

/// What an id inside a function stands for.
#[derive(Clone, Copy, Debug, Default)]
enum Item {
    #[default]
    None,
    Value(Value),
    Local(Local),
    Block(Block),
    /// The offset of an `OpImageTexelPointer`, which is read again by the atomic that uses it.
    Texel(u32),
}

/// What lasts from one function to the next.
struct Context<'a> {
    parsed: &'a Parsed<'a>,
    evaluated: &'a Evaluated,
    /// Each item, with the function that it belongs to.
    items: IdMap<(Option<Function>, Item)>,
    /// The handle of each of the module's functions that has been translated.
    handles: SmallVec<[Option<Function>; 16]>,
    /// The `ArrayStride` of each pointer type, and of each pointer's type. Only variable pointers have them.
    pointer_strides: IdMap<Option<u32>>,
    has_variable_pointers: bool,
    has_non_uniform: bool,
    has_streams: bool,
}

/// Translates one function.
struct Translator<'a, 'b> {
    context: &'b mut Context<'a>,
    builder: Builder<'b>,
    handle: Function,
    /// The block that is being filled, and where its body starts.
    open: Option<(Block, usize)>,
    /// Each phi, and the offset of its instruction. Its operands can come later, so they are read last.
    phis: Vec<(Value, u32)>,
}

pub(super) fn translate(shader: &Shader<'_>) -> Result<Executable, Fault> {
    let (parsed, evaluated) = (&*shader.module.0, shader.evaluated());
    let preamble = &parsed.preamble;
    let mut reached = SmallVec::<[usize; 16]>::new();
    EntryReader { parsed, evaluated, entry: shader.entry }
        .walk_calls(|index| reached.push(index), |_, _, _| {})?;
    let mut declarations = evaluated.declarations.clone();
    declarations.names.reserve(4 * preamble.annotations.name_words as usize + 16);
    let name = declarations.names.add(&text(parsed.entry_name(&shader.entry)));
    let mut context = Context {
        parsed,
        evaluated,
        items: IdMap::new(preamble.header.bound, parsed.words.len() / 2),
        handles: SmallVec::from_elem(None, parsed.summaries.functions.len()),
        pointer_strides: IdMap::default(),
        has_variable_pointers: preamble.has_variable_pointers,
        has_streams: false,
        has_non_uniform: preamble.declares(&[Capability::ShaderNonUniform]),
    };
    let mut functions = Arena::<Function, FunctionData>::with_capacity(reached.len());
    let mut growth = Budget::new(ceiling::CODE_GROWTH);
    for index in reached {
        let FunctionSummary { words: range, size, .. } = parsed.summaries.functions[index].clone();
        // Some access chains are longer, and growing the tables would double them.
        let instructions = (size.instructions + size.instructions / 8) as usize;
        let handle = functions.push(FunctionData::new(
            Name::default(),
            Type::VOID,
            size.blocks as usize,
            instructions,
        ));
        let builder = Builder::new(&mut declarations, &mut functions[handle], &mut growth);
        let translator =
            Translator { context: &mut context, builder, handle, open: None, phis: Vec::new() };
        translator.function(Instructions::new(&parsed.words, range))?;
        context.handles[index] = Some(handle);
    }
    let (entry, mut capabilities) = (shader.entry_point.clone(), preamble.capabilities.clone());
    if context.has_streams && !preamble.declares(&[Capability::GeometryStreams]) {
        capabilities.push(Capability::GeometryStreams);
    }
    let mut executable = Executable { declarations, entry, name, capabilities, functions };
    glspv_linker::lower::settle(&mut executable)?;
    Ok(executable)
}

impl<'a> Translator<'a, '_> {
    #[inline(never)]
    fn function(mut self, mut instructions: Instructions<'a>) -> Result<(), Fault> {
        while let Some(instruction) = instructions.next()? {
            self.builder.word_offset = instruction.offset;
            self.builder.qualifiers = Qualifiers::empty();
            self.instruction(&instruction).map_err(|fault| fault.at(instruction.offset))?;
        }
        Ok(())
    }

    #[inline(always)]
    fn instruction(&mut self, instruction: &Instruction<'a>) -> Result<(), Fault> {
        let is_expression = instruction.form.results == 2
            && !matches!(instruction.op(), Op::Function | Op::FunctionParameter);
        if !is_expression {
            return self.statement(instruction);
        }
        if self.is_non_semantic(instruction) {
            return Ok(());
        }
        self.require_block(instruction)?;
        let (ty, id) = (instruction.operands[0], instruction.operands[1]);
        for annotation in
            self.context.parsed.preamble.annotations.of(&self.context.evaluated.ids, id)
        {
            self.builder.qualifiers |= annotation.qualifiers();
        }
        let item = self.expression(instruction)?;
        self.note_pointer_stride(ty, id);
        self.define(instruction, id, item)
    }

    #[inline(always)]
    fn is_non_semantic(&self, instruction: &Instruction<'_>) -> bool {
        matches!(instruction.op(), Op::ExtInst | Op::ExtInstWithForwardRefsKHR)
            && self.context.evaluated.ids.get(instruction.operands[2]) == Definition::NonSemantic
    }

    /// The open block, and where its body starts.
    #[inline(always)]
    fn require_block(&self, instruction: &Instruction<'_>) -> Result<(Block, usize), Fault> {
        self.open.ok_or_else(|| instruction.malformed("is outside a block"))
    }

    #[inline(always)]
    fn note_pointer_stride(&mut self, ty: u32, id: u32) {
        if self.context.has_variable_pointers {
            let stride = self.array_stride(ty);
            *self.context.pointer_strides.get_mut(id) = Some(stride);
        }
    }

    /// The `ArrayStride` of type `ty`, or 0. It is looked for once, however many decorations that has.
    fn array_stride(&mut self, ty: u32) -> u32 {
        let Context { parsed, pointer_strides, .. } = self.context;
        let declared = || {
            parsed
                .preamble
                .annotations
                .value(&parsed.defaults.ids, ty, Role::ArrayStride)
                .unwrap_or(0)
        };
        *pointer_strides.get_mut(ty).get_or_insert_with(declared)
    }

    #[inline(always)]
    fn define(&mut self, instruction: &Instruction<'_>, id: u32, item: Item) -> Result<(), Fault> {
        let header = self.context.parsed.preamble.header;
        let is_free = header.admits(id) && self.context.evaluated.ids.get(id) == Definition::None;
        match std::mem::replace(self.context.items.get_mut(id), (Some(self.handle), item)) {
            (None, _) if is_free => Ok(()),
            _ => Err(undefinable(header, instruction.site, id)),
        }
    }

    #[inline(always)]
    fn item(&self, id: u32) -> Item {
        match *self.context.items.get(id) {
            (owner, item) if owner == Some(self.handle) => item,
            _ => Item::None,
        }
    }

    /// The value of an operand. A variable gives a new deref each time.
    #[inline(always)]
    fn value(&mut self, instruction: &Instruction<'_>, id: u32) -> Result<Value, Fault> {
        match self.item(id) {
            Item::Value(value) => Ok(value),
            _ => self.other_value(instruction, id),
        }
    }

    #[inline(never)]
    fn other_value(&mut self, instruction: &Instruction<'_>, id: u32) -> Result<Value, Fault> {
        let definition = self.context.evaluated.ids.get(id);
        if let Definition::Constant(constant) = definition {
            return Ok(constant.into());
        }
        let qualifiers = std::mem::take(&mut self.builder.qualifiers);
        let deref = match (self.item(id), definition) {
            (Item::Local(local), _) => self.builder.local(local),
            (_, Definition::Variable(variable) | Definition::BuiltInBlock(variable)) => {
                self.builder.variable(variable)
            }
            _ => return Err(instruction.misuses(id, "a value that is defined before it")),
        };
        self.builder.qualifiers = qualifiers;
        Ok(deref)
    }

    #[inline]
    fn values(
        &mut self,
        instruction: &Instruction<'_>,
        ids: &[u32],
        values: &mut Values,
    ) -> Result<(), Fault> {
        ids.iter().try_for_each(|&id| self.value(instruction, id).map(|value| values.push(value)))
    }

    /// The bare form of the instruction's result type; `void` if it has no result.
    #[inline(always)]
    fn result_type(&mut self, instruction: &Instruction<'_>) -> Result<Type, Fault> {
        if instruction.form.results < 2 {
            return Ok(Type::VOID);
        }
        let ty = self.context.evaluated.ids.ty(instruction.site, instruction.operands[0])?;
        Ok(self.builder.declarations.types.bare(ty))
    }

    /// Emits `op` with the instruction's result type, and `ids` as its operands.
    #[inline]
    fn emit(
        &mut self,
        instruction: &Instruction<'_>,
        op: ir::Op,
        ids: &[u32],
    ) -> Result<Value, Fault> {
        let (ty, start) = (self.result_type(instruction)?, self.builder.function.operands.len());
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
    #[inline]
    fn inherit(&mut self, from: Value) {
        if self.context.has_non_uniform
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
