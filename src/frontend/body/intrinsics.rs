//! Atomics, barriers, and geometry and subgroup operations.

use super::translator::{Translator, Values};
use crate::binary::{Instruction, Instructions, grammar_of};
use crate::frontend::ids::Definition;
use glspv_linker::diagnostic::{Code, Fault};
use glspv_linker::ir::{self, Atomic, GroupOperation, Intrinsic, Value};
use rspirv::dr::Operand;
use rspirv::spirv::Capability;

impl Translator<'_, '_> {
    /// Demands a capability that enables the instruction, so that the target has had its say.
    fn require_capability(&self, instruction: &Instruction<'_>) -> Result<(), Fault> {
        let (enabling, preamble) =
            (grammar_of(instruction.op()).capabilities, &self.context.parsed.preamble);
        let implies_one = |&declared: &Capability| {
            Operand::Capability(declared)
                .required_capabilities()
                .iter()
                .any(|implied| enabling.contains(implied))
        };
        match enabling.first() {
            Some(first)
                if !preamble.declares(enabling)
                    && !preamble.capabilities.iter().any(implies_one) =>
            {
                Err(instruction
                    .error(Code::Capability, format_args!("needs the capability `{first:?}`")))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn atomic(
        &mut self,
        instruction: &Instruction<'_>,
        atomic: Atomic,
    ) -> Result<Value, Fault> {
        self.require_capability(instruction)?;
        let operands = &instruction.operands[instruction.form.results.into()..];
        let (op, mut values) = match self.ids.get(operands[0]) {
            Definition::Texel(offset) if self.words.contains(&offset) => {
                let pointer = Instructions::at(&self.context.parsed.words, offset)?;
                let deref = self.deref(&pointer, pointer.operands[2])?;
                let image = self.builder.load(deref)?;
                (
                    ir::Op::ImageAtomic(atomic),
                    self.texel(&pointer, image, pointer.operands[3], Some(pointer.operands[4]))?,
                )
            }
            _ => (
                ir::Op::Atomic(atomic),
                Values::from_slice(&[self.deref(instruction, operands[0])?]),
            ),
        };
        self.values(instruction, &operands[1..], &mut values)?;
        let ty = self.result_type(instruction)?;
        Ok(self.builder.emit(op, ty, &values))
    }

    /// Holds a stream to the target's limit. glslang leaves out `GeometryStreams` if no output has a stream.
    fn stream(&mut self, instruction: &Instruction<'_>) -> Result<(), Fault> {
        let streams = self.context.parsed.preamble.streams;
        let stream = self.value(instruction, instruction.operands[0])?.as_constant();
        match stream.and_then(|stream| self.builder.declarations.constants.bits(stream)) {
            Some(stream) if stream >= streams.into() => Err(instruction.error(
                Code::Limit,
                format_args!("uses stream {stream}, but MAX_VERTEX_STREAMS is {streams}"),
            )),
            _ => Ok(()),
        }
    }

    pub(super) fn intrinsic(
        &mut self,
        instruction: &Instruction<'_>,
        intrinsic: Intrinsic,
    ) -> Result<Value, Fault> {
        match intrinsic {
            Intrinsic::EmitStreamVertex | Intrinsic::EndStreamPrimitive => {
                self.stream(instruction)?
            }
            _ => self.require_capability(instruction)?,
        }
        let (mut operation, mut ids) = (None, smallvec::SmallVec::<[u32; 4]>::new());
        for (position, &word) in
            instruction.operands.iter().enumerate().skip(instruction.form.results.into())
        {
            match instruction.uses_id_at(position) {
                true => ids.push(word),
                false => {
                    operation = Some(instruction.enumerant(
                        word,
                        "group operation",
                        GroupOperation::from_u32,
                    )?)
                }
            }
        }
        self.emit(instruction, ir::Op::Intrinsic(intrinsic, operation), &ids)
    }
}
