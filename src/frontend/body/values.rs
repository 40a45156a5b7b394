//! Choosing the translation of an instruction, and those that only compute a value.

use super::translator::Translator;
use crate::binary::Instruction;
use crate::frontend::constants::shuffle_of;
use crate::frontend::ids::Definition;
use glspv_linker::ceiling;
use glspv_linker::diagnostic::{Code, Fault};
use glspv_linker::ir::{
    self, Atomic, Interpolation, Intrinsic, Literal, Math, Member, Name, Texture, Type, Value,
};
use rspirv::spirv::{GlslStd450Op, Op};

impl Translator<'_, '_> {
    /// Translates an instruction of a block that has no result.
    #[inline]
    pub(super) fn effect(&mut self, instruction: &Instruction<'_>) -> Result<(), Fault> {
        match instruction.op() {
            Op::CopyMemory => self.copy_memory(instruction),
            Op::ImageWrite => self.image_write(instruction),
            Op::AssumeTrueKHR => self.value(instruction, instruction.operands[0]).map(drop),
            _ => self.special(instruction).map(drop),
        }
    }

    #[inline]
    pub(super) fn arithmetic(&mut self, instruction: &Instruction<'_>) -> Result<Value, Fault> {
        let alu = instruction.form.alu.ok_or_else(|| instruction.unexpected("as arithmetic"))?;
        let value = self.emit_in_line(instruction, ir::Op::Alu(alu), &instruction.operands[2..])?;
        self.check();
        Ok(value)
    }

    #[inline]
    pub(super) fn extract(&mut self, instruction: &Instruction<'_>) -> Result<Value, Fault> {
        let mut part = self.value(instruction, instruction.operands[2])?;
        for &index in indices(instruction, 3)? {
            part = self.builder.extract(part, index)?;
        }
        self.check_unless(self.builder.type_of(part) != Type::VOID);
        self.as_result(instruction, part)
    }

    /// Translates any other instruction that has a result.
    #[inline]
    pub(super) fn expression(&mut self, instruction: &Instruction<'_>) -> Result<(), Fault> {
        let operands = &instruction.operands[2..];
        let value = match instruction.op() {
            Op::PtrAccessChain => self.pointer_access_chain(instruction)?,
            Op::Variable => return self.variable(instruction),
            Op::CompositeConstruct => self.construct(instruction)?,
            Op::CompositeInsert => {
                ceiling::TYPE_NESTING.check(operands.len().saturating_sub(4) as u64)?;
                let (part, whole) =
                    (self.value(instruction, operands[0])?, self.value(instruction, operands[1])?);
                let whole = self.builder.insert(whole, indices(instruction, 4)?, part)?;
                self.as_result(instruction, whole)?
            }
            Op::VectorShuffle => self.shuffle(instruction)?,
            Op::ExtInst => self.extended(instruction)?,
            Op::Phi => self.phi(instruction)?,
            Op::FunctionCall => self.call(instruction)?,
            Op::Undef => {
                let ty = self.result_type(instruction)?;
                self.builder.constant(ty, Literal::Undefined)
            }
            Op::CopyObject if matches!(self.ids.get(operands[0]), Definition::Texel(_)) => {
                return self.define(
                    instruction.site,
                    instruction.operands[1],
                    self.ids.get(operands[0]),
                );
            }
            Op::CopyObject | Op::ExpectKHR => self.copy_object(instruction)?,
            Op::CopyLogical => {
                let (ty, value) =
                    (self.result_type(instruction)?, self.value(instruction, operands[0])?);
                self.builder.convert(value, ty)?
            }
            Op::ImageTexelPointer => {
                let texel = Definition::Texel(instruction.offset);
                return self.define(instruction.site, instruction.operands[1], texel);
            }
            _ => self.special(instruction)?,
        };
        self.define_result(instruction, value)
    }

    /// Translates the instructions on images, memory and the machine that are too rare to inline.
    fn special(&mut self, instruction: &Instruction<'_>) -> Result<Value, Fault> {
        let op = instruction.op();
        if let Some(texture) = Texture::from_spirv(op) {
            return self.texture(instruction, texture);
        }
        if let Some(atomic) = Atomic::from_spirv(op) {
            return self.atomic(instruction, atomic);
        }
        if let Some(intrinsic) = Intrinsic::from_spirv(op) {
            return self.intrinsic(instruction, intrinsic);
        }
        match op {
            Op::SDot | Op::UDot | Op::SUDot | Op::SDotAccSat | Op::UDotAccSat | Op::SUDotAccSat => {
                self.integer_dot(instruction)
            }
            Op::ArrayLength => self.array_length(instruction),
            Op::PtrEqual | Op::PtrNotEqual | Op::PtrDiff => self.compare_pointers(instruction),
            _ => self.image_operation(instruction),
        }
    }

    fn call(&mut self, instruction: &Instruction<'_>) -> Result<Value, Fault> {
        let index =
            self.context.parsed.function_index(instruction.operands[2], instruction.offset)?;
        let callee = self.context.handles[index]
            .ok_or_else(|| instruction.malformed("calls its own caller"))?;
        let call = self.emit(instruction, ir::Op::Call(callee), &instruction.operands[3..])?;
        for &argument in self.builder.function.operands(call) {
            if argument.as_constant().is_some() {
                self.admit_if_pointer(instruction, self.builder.type_of(argument))?;
            }
        }
        Ok(call)
    }

    fn construct(&mut self, instruction: &Instruction<'_>) -> Result<Value, Fault> {
        let parts = &instruction.operands[2..];
        let is_copy = parts.len() == 1 && self.result_type(instruction)?.shape().is_some();
        self.emit(instruction, if is_copy { ir::Op::Copy } else { ir::Op::Construct }, parts)
    }

    fn copy_object(&mut self, instruction: &Instruction<'_>) -> Result<Value, Fault> {
        let value = self.value(instruction, instruction.operands[2])?;
        let (ty, qualifiers) = (self.builder.type_of(value), self.builder.qualifiers);
        if ty.shape().is_some() && !qualifiers.is_empty() {
            return self.emit(instruction, ir::Op::Copy, &instruction.operands[2..3]);
        }
        // A pointer or texture is not copied, so that its chain of derefs still leads to its
        // variable.
        if value.as_constant().is_none() {
            self.builder.function.instructions[value].qualifiers |= qualifiers;
        }
        if self.builder.pointee(value).is_ok() {
            Ok(value)
        } else {
            self.as_result(instruction, value)
        }
    }

    fn shuffle(&mut self, instruction: &Instruction<'_>) -> Result<Value, Fault> {
        let (vectors, components) = instruction.operands[2..].split_at(2);
        let misfit = || {
            instruction
                .error(Code::InvalidCode, "does not pick one component for each of its result")
        };
        let op = shuffle_of(self.result_type(instruction)?, components).ok_or_else(misfit)?;
        self.emit(instruction, op, vectors)
    }

    #[inline]
    fn extended(&mut self, instruction: &Instruction<'_>) -> Result<Value, Fault> {
        let (set, number, operands) =
            (instruction.operands[2], instruction.operands[3], &instruction.operands[4..]);
        const INTERPOLATE_AT_VERTEX: u32 = 1;
        if self.ids.get(set) == Definition::ExplicitVertexParameter
            && number == INTERPOLATE_AT_VERTEX
        {
            return self.emit(instruction, ir::Op::Interpolate(Interpolation::Vertex), operands);
        }
        if self.ids.get(set) != Definition::Glsl {
            return Err(instruction.malformed(format_args!(
                "uses %{set}, which is not an instruction set that has {number}"
            )));
        }
        let op =
            instruction.enumerant(number, "GLSL.std.450 instruction", GlslStd450Op::from_u32)?;
        if let Some(math) = Math::from_spirv(op) {
            return self.emit(instruction, ir::Op::Math(math), operands);
        }
        match op {
            GlslStd450Op::Modf => self.pair_through_pointer(instruction, Math::ModfStruct),
            GlslStd450Op::Frexp => self.pair_through_pointer(instruction, Math::FrexpStruct),
            GlslStd450Op::InterpolateAtCentroid => {
                self.emit(instruction, ir::Op::Interpolate(Interpolation::Centroid), operands)
            }
            GlslStd450Op::InterpolateAtSample => {
                self.emit(instruction, ir::Op::Interpolate(Interpolation::Sample), operands)
            }
            GlslStd450Op::InterpolateAtOffset => {
                self.emit(instruction, ir::Op::Interpolate(Interpolation::Offset), operands)
            }
            _ => {
                Err(instruction.error(Code::Unsupported, format_args!("`{op:?}` is not supported")))
            }
        }
    }

    /// `modf` and `frexp` become the forms that give a struct, and a store.
    fn pair_through_pointer(
        &mut self,
        instruction: &Instruction<'_>,
        math: Math,
    ) -> Result<Value, Fault> {
        let &[x, pointer] = &instruction.operands[4..] else {
            return Err(instruction.malformed("does not have two operands"));
        };
        let (x, deref) = (self.value(instruction, x)?, self.deref(instruction, pointer)?);
        let types = [self.builder.type_of(x), self.builder.pointee(deref)?.1];
        if types.iter().any(|ty| ty.shape().is_none()) {
            return Err(instruction
                .error(Code::InvalidCode, "has an operand that is not a scalar or vector"));
        }
        let members = types.map(|ty| Member::new(Name::default(), ty));
        let ty = self.builder.declarations.types.add_struct(Name::default(), false, &members);
        let pair = self.builder.emit(ir::Op::Math(math), ty, &[x]);
        let (first, second) = (self.builder.extract(pair, 0)?, self.builder.extract(pair, 1)?);
        self.builder.store(deref, second)?;
        self.as_result(instruction, first)
    }
}

/// The operands from `first` on. Without any, a pointer could pass where the skim expects none.
#[inline]
fn indices<'a>(instruction: &Instruction<'a>, first: usize) -> Result<&'a [u32], Fault> {
    match &instruction.operands[first..] {
        [] => Err(instruction.malformed("has no index")),
        indices => Ok(indices),
    }
}
