//! From a function's ids to values and types, and back.

use super::translator::{Context, Translator, Values};
use crate::binary::{Instruction, Site};
use crate::frontend::decorations::AnnotationKind;
use crate::frontend::ids::Definition;
use glspv_linker::diagnostic::Fault;
use glspv_linker::ir::{Handle, Local, Type, Value};

#[cold]
pub(super) fn undefined(site: Site, id: u32) -> Fault {
    site.misuses(id, "a value that is defined before it")
}

impl Translator<'_, '_> {
    #[inline]
    pub(super) fn note_pointer_stride(&mut self, ty: u32, id: u32) {
        if self.has_variable_pointers
            && let stride @ 1.. = self.array_stride(ty)
        {
            self.context.pointer_strides.insert(id, stride);
        }
    }

    /// The `ArrayStride` of type `ty`, or 0. It is looked for once, however many decorations that has.
    pub(super) fn array_stride(&mut self, ty: u32) -> u32 {
        let Context { parsed, pointer_strides, .. } = self.context;
        let declared = || {
            parsed
                .preamble
                .annotations
                .value(&parsed.defaults.ids, ty, AnnotationKind::ArrayStride)
                .unwrap_or(0)
        };
        *pointer_strides.entry(ty).or_insert_with(declared)
    }

    #[inline]
    pub(super) fn define(
        &mut self,
        site: Site,
        id: u32,
        definition: Definition,
    ) -> Result<(), Fault> {
        self.ids.define(self.context.parsed.preamble.header, site, id, definition)
    }

    /// Makes `value` the instruction's result.
    #[inline(always)]
    pub(super) fn define_result(
        &mut self,
        instruction: &Instruction<'_>,
        value: Value,
    ) -> Result<(), Fault> {
        let id = instruction.operands[1];
        self.note_pointer_stride(instruction.operands[0], id);
        let definition = match value.as_constant() {
            None => Definition::Value(self.before.values + value.index() as u32),
            Some(constant) => {
                self.folded.push(id);
                Definition::Constant(constant)
            }
        };
        self.define(instruction.site, id, definition)
    }

    /// The value of an operand. A global variable gives a new deref each time.
    #[inline]
    pub(super) fn value(&mut self, instruction: &Instruction<'_>, id: u32) -> Result<Value, Fault> {
        match self.ids.get(id) {
            Definition::Value(number) if number >= self.before.values => {
                Ok(Value::from_index((number - self.before.values) as usize))
            }
            Definition::Constant(constant) => Ok(constant.into()),
            definition => self.root(definition).ok_or_else(|| undefined(instruction.site, id)),
        }
    }

    /// A deref in the open block, if `definition` is a variable that this function can name.
    pub(super) fn root(&mut self, definition: Definition) -> Option<Value> {
        let qualifiers = std::mem::take(&mut self.builder.qualifiers);
        let deref = match definition {
            Definition::Local(number) => {
                let index = number.checked_sub(self.before.locals)?;
                self.local(index as usize)
            }
            Definition::Variable(variable) | Definition::BuiltInBlock(variable) => {
                self.builder.variable(variable)
            }
            _ => return None,
        };
        self.builder.qualifiers = qualifiers;
        Some(deref)
    }

    /// The open block's one deref of a local. Compilers name locals often, and every later sweep would
    /// pay for a deref at each use.
    fn local(&mut self, index: usize) -> Value {
        let block = self.open.map(|(block, _)| block);
        match self.local_derefs[index] {
            Some((home, deref)) if Some(home) == block => deref,
            _ => {
                let deref = self.builder.local(Local::from_index(index));
                self.local_derefs[index] = block.zip(Some(deref));
                deref
            }
        }
    }

    #[inline]
    pub(super) fn values(
        &mut self,
        instruction: &Instruction<'_>,
        ids: &[u32],
        values: &mut Values,
    ) -> Result<(), Fault> {
        ids.iter().try_for_each(|&id| self.value(instruction, id).map(|value| values.push(value)))
    }

    /// The bare form of the instruction's result type; `void` if it has no result.
    #[inline]
    pub(super) fn result_type(&mut self, instruction: &Instruction<'_>) -> Result<Type, Fault> {
        if instruction.form.results < 2 {
            return Ok(Type::VOID);
        }
        let ty = self.ids.ty(instruction.site, instruction.operands[0])?;
        Ok(self.builder.declarations.types.bare(ty))
    }
}
