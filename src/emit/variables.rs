//! Global variables.

use super::{Words, Writer};
use glspv_linker::ir::{Constant, Kind, Literal, Placement, Qualifiers, Variable};
use rspirv::spirv::{Decoration, Op, Word};

impl Writer<'_> {
    pub(super) fn variable(&mut self, variable: Variable) -> Word {
        if self.variable_ids[variable] == 0 {
            let data = &self.executable.declarations.variables[variable];
            let (ty, class) = (self.pointer(data.mode, data.ty), self.storage_class(data.mode));
            // `OpUndef` is no initializer, and leaving it out means the same.
            let constants = &self.executable.declarations.constants;
            let is_defined = |&constant: &Constant| {
                !matches!(constants.literal(constant), Literal::Undefined)
                    || constants.recipe(constant).is_some()
            };
            let initializer = data
                .initializer
                .filter(is_defined)
                .map(|constant| self.constant_as(constant, data.ty));
            let operands: Words = [class as Word].into_iter().chain(initializer).collect();
            let id = self.declare(Op::Variable, Some(ty), &operands);
            self.name(id, None, data.name);
            let mut qualifiers = data.qualifiers;
            // Elsewhere these are promises that need SPIR-V 1.4, or have no meaning.
            let inner = self.types.kind(self.types.without_arrays(data.ty).0);
            if !data.mode.is_block() && !matches!(inner, Kind::Image(image) if image.storage) {
                qualifiers -= Qualifiers::NON_WRITABLE | Qualifiers::NON_READABLE;
            }
            self.place(id, None, data.placement, data.offset, qualifiers);
            if data.binding.is_some() {
                self.decorate(id, None, Decoration::Binding, data.binding);
                if self.requirements.has_descriptor_sets {
                    self.decorate(id, None, Decoration::DescriptorSet, Some(data.descriptor_set));
                }
            }
            self.variable_ids[variable] = id;
        }
        self.variable_ids[variable]
    }

    /// Writes the decorations that variables and struct members have in common.
    pub(super) fn place(
        &mut self,
        id: Word,
        member: Option<Word>,
        placement: Placement,
        offset: Option<u32>,
        qualifiers: Qualifiers,
    ) {
        let small = |value: Option<u8>| value.map(Word::from);
        let valued = [
            (Decoration::BuiltIn, placement.built_in.map(|built_in| built_in as Word)),
            (Decoration::Location, placement.location),
            (Decoration::Component, small(placement.component)),
            (Decoration::Index, small(placement.index)),
            (Decoration::Stream, small(placement.stream)),
            (Decoration::XfbBuffer, small(placement.xfb_buffer)),
            (Decoration::XfbStride, placement.xfb_stride),
            (
                Decoration::SecondaryViewportRelativeNV,
                placement.secondary_view_offset.map(|layers| i32::from(layers) as Word),
            ),
            (Decoration::Offset, offset),
        ];
        for &(decoration, operand) in valued.iter().filter(|(_, operand)| operand.is_some()) {
            self.decorate(id, member, decoration, operand);
        }
        // These say something of a value, and nothing of a declaration.
        let qualifiers = qualifiers - Qualifiers::NON_UNIFORM - Qualifiers::NO_CONTRACTION;
        qualifiers.decorations().for_each(|decoration| self.decorate(id, member, decoration, None));
    }
}
