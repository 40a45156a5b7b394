//! Variables, pointers, loads and stores.

use super::operands::undefined;
use super::translator::Translator;
use crate::binary::Instruction;
use crate::frontend::ids::Definition;
use glspv_linker::diagnostic::{Code, Fault};
use glspv_linker::ir::{self, Contains, Handle, LocalData, Mode, Qualifiers, Type, Value};
use rspirv::spirv::{MemoryAccess, Op};

impl Translator<'_, '_> {
    pub(super) fn variable(&mut self, instruction: &Instruction<'_>) -> Result<(), Fault> {
        let pointer = self.result_type(instruction)?;
        let Some((Mode::Function, ty)) = self.builder.declarations.types.pointee(pointer) else {
            return Err(
                instruction.malformed("in a function is not of the `Function` storage class")
            );
        };
        let name = self.name(instruction.operands[1]);
        if self.builder.function.locals.is_empty() {
            self.builder.function.locals.reserve(self.words.len() / 32);
        }
        let local = self.builder.function.locals.push(LocalData { name, ty });
        self.local_derefs.resize(local.index() + 1, None);
        if let Some(&initializer) = instruction.operands.get(3) {
            let (deref, value) = (self.builder.local(local), self.value(instruction, initializer)?);
            self.builder.store(deref, value)?;
        }
        self.note_pointer_stride(instruction.operands[0], instruction.operands[1]);
        let number = self.before.locals + local.index() as u32;
        self.define(instruction.site, instruction.operands[1], Definition::Local(number))
    }

    /// The pointer `id` as a deref. One that is not yet a deref starts a chain with a cast.
    #[inline(always)]
    pub(super) fn deref(&mut self, instruction: &Instruction<'_>, id: u32) -> Result<Value, Fault> {
        let definition = self.ids.get(id);
        if matches!(
            definition,
            Definition::Local(_) | Definition::Variable(_) | Definition::BuiltInBlock(_)
        ) {
            return self.root(definition).ok_or_else(|| undefined(instruction.site, id));
        }
        let pointer = self.value(instruction, id)?;
        self.inherit(pointer);
        if self.builder.function.op(pointer).is_some_and(ir::Op::is_deref) {
            return Ok(pointer);
        }
        self.cast(instruction, pointer)
    }

    fn cast(&mut self, instruction: &Instruction<'_>, pointer: Value) -> Result<Value, Fault> {
        self.builder.pointee(pointer)?;
        if pointer.as_constant().is_some() {
            self.require_variable_pointers(instruction)?;
        }
        Ok(self.builder.emit(ir::Op::Cast, self.builder.type_of(pointer), &[pointer]))
    }

    /// The `ArrayStride` of the type of pointer `id`, or 0.
    fn pointer_stride(&mut self, id: u32) -> u32 {
        let Definition::Variable(variable) = self.ids.get(id) else {
            return self.context.pointer_strides.get(&id).copied().unwrap_or(0);
        };
        let ty = self.context.parsed.words
            [self.builder.declarations.variables[variable].word_offset as usize + 1];
        self.array_stride(ty)
    }

    /// Demands variable pointers if `ty` is a pointer. It is for results of phis, selections and
    /// the like: without that capability, only variables, parameters and access chains give
    /// pointers.
    pub(super) fn admit_if_pointer(
        &self,
        instruction: &Instruction<'_>,
        ty: Type,
    ) -> Result<(), Fault> {
        let pointee = self.builder.declarations.types.pointee(ty);
        pointee.map_or(Ok(()), |_| self.require_variable_pointers(instruction))
    }

    fn require_variable_pointers(&self, instruction: &Instruction<'_>) -> Result<(), Fault> {
        match self.has_variable_pointers {
            true => Ok(()),
            false => Err(instruction
                .error(Code::Capability, "needs the capability `VariablePointersStorageBuffer`")),
        }
    }

    #[inline]
    pub(super) fn access_chain(&mut self, instruction: &Instruction<'_>) -> Result<Value, Fault> {
        let deref = self.deref(instruction, instruction.operands[2])?;
        self.follow(instruction, deref, &instruction.operands[3..])
    }

    pub(super) fn pointer_access_chain(
        &mut self,
        instruction: &Instruction<'_>,
    ) -> Result<Value, Fault> {
        let (base, indices) = (instruction.operands[2], &instruction.operands[3..]);
        let deref = self.deref(instruction, base)?;
        self.require_variable_pointers(instruction)?;
        let (element, stride) = (self.value(instruction, indices[0])?, self.pointer_stride(base));
        if stride == 0 && self.builder.pointee(deref)?.0.is_block() {
            return Err(instruction
                .error(Code::LayoutIncomplete, "has a base whose type has no `ArrayStride`"));
        }
        let deref = self.builder.emit(
            ir::Op::PointerElement { stride },
            self.builder.type_of(deref),
            &[deref, element],
        );
        self.check();
        self.follow(instruction, deref, &indices[1..])
    }

    #[inline(always)]
    fn follow(
        &mut self,
        instruction: &Instruction<'_>,
        mut deref: Value,
        indices: &[u32],
    ) -> Result<Value, Fault> {
        let mut are_words = true;
        for &index in indices {
            let index = self.value(instruction, index)?;
            self.inherit(index);
            are_words &= matches!(self.builder.type_of(index), Type::I32 | Type::U32);
            deref = self.builder.step(deref, index)?;
        }
        self.check_unless(are_words);
        Ok(deref)
    }

    /// Whether `ty` can be loaded and stored: it holds no pointer, `void` or runtime array.
    #[inline]
    fn is_data(&self, ty: Type) -> bool {
        let contains = || self.builder.declarations.types.facts(ty).contains;
        ty.shape().is_some() || !contains().intersects(Contains::ABSTRACT | Contains::RUNTIME_ARRAY)
    }

    /// Keeps what the memory operands from `position` on ask for, and gives the position after them.
    #[inline]
    fn memory_operands(
        &mut self,
        instruction: &Instruction<'_>,
        position: usize,
    ) -> Result<usize, Fault> {
        let Some(&bits) = instruction.operands.get(position) else { return Ok(position) };
        const SCOPES: MemoryAccess =
            MemoryAccess::MAKE_POINTER_AVAILABLE.union(MemoryAccess::MAKE_POINTER_VISIBLE);
        const COHERENT: MemoryAccess = SCOPES.union(MemoryAccess::NON_PRIVATE_POINTER);
        const HINTS: MemoryAccess = MemoryAccess::ALIGNED.union(MemoryAccess::NONTEMPORAL);
        let access = MemoryAccess::from_bits_retain(bits);
        let unknown = access - COHERENT - HINTS - MemoryAccess::VOLATILE;
        if !unknown.is_empty() {
            return Err(instruction
                .error(Code::Unsupported, format_args!("has the memory operands `{unknown:?}`")));
        }
        if access.contains(MemoryAccess::VOLATILE) {
            self.builder.qualifiers |= Qualifiers::VOLATILE;
        }
        if access.intersects(COHERENT) {
            self.builder.qualifiers |= Qualifiers::COHERENT;
        }
        Ok(position + 1 + (access & (SCOPES | MemoryAccess::ALIGNED)).bits().count_ones() as usize)
    }

    #[inline]
    pub(super) fn load(&mut self, instruction: &Instruction<'_>) -> Result<Value, Fault> {
        let deref = self.deref(instruction, instruction.operands[2])?;
        self.memory_operands(instruction, 3)?;
        let value = self.builder.load(deref)?;
        self.check_unless(self.is_data(self.builder.type_of(value)));
        self.as_result(instruction, value)
    }

    #[inline]
    pub(super) fn store(&mut self, instruction: &Instruction<'_>) -> Result<(), Fault> {
        let deref = self.deref(instruction, instruction.operands[0])?;
        let value = self.value(instruction, instruction.operands[1])?;
        self.memory_operands(instruction, 2)?;
        let (mode, ty) = self.builder.pointee(deref)?;
        self.builder.store(deref, value)?;
        self.check_unless(mode.is_writable() & self.is_data(ty));
        Ok(())
    }

    pub(super) fn copy_memory(&mut self, instruction: &Instruction<'_>) -> Result<(), Fault> {
        let target = self.deref(instruction, instruction.operands[0])?;
        let source = self.deref(instruction, instruction.operands[1])?;
        // One set of memory operands is for both; of two, the second is the source's.
        let inherited = self.builder.qualifiers;
        let next = self.memory_operands(instruction, 2)?;
        let of_target = self.builder.qualifiers;
        if next < instruction.operands.len() {
            self.builder.qualifiers = inherited;
            self.memory_operands(instruction, next)?;
        }
        let (value, (_, ty)) = (self.builder.load(source)?, self.builder.pointee(target)?);
        self.builder.qualifiers = of_target;
        let ty = self.builder.declarations.types.bare(ty);
        let value = self.builder.convert(value, ty)?;
        self.builder.store(target, value)
    }

    pub(super) fn array_length(&mut self, instruction: &Instruction<'_>) -> Result<Value, Fault> {
        let block = self.deref(instruction, instruction.operands[2])?;
        let array = self.builder.step_to(block, instruction.operands[3])?;
        let (length, ty) = (
            self.builder.emit(ir::Op::ArrayLength, Type::U32, &[array]),
            self.result_type(instruction)?,
        );
        // Older compilers give the length a signed type.
        Ok(if ty == Type::U32 {
            length
        } else {
            self.builder.emit(ir::Op::Alu(ir::Alu::Bitcast), ty, &[length])
        })
    }

    pub(super) fn compare_pointers(
        &mut self,
        instruction: &Instruction<'_>,
    ) -> Result<Value, Fault> {
        self.require_variable_pointers(instruction)?;
        let op = match instruction.op() {
            Op::PtrDiff => {
                ir::Op::PointerDifference { stride: self.pointer_stride(instruction.operands[2]) }
            }
            op => ir::Op::ComparePointers(op == Op::PtrEqual),
        };
        self.emit(instruction, op, &instruction.operands[2..])
    }
}
