//! The pass over a module's types, constants and global variables, under one specialization.
//!
//! It is the largest part of a link. The small steps of its loop are forced inline and the large
//! ones out of line, here and in the files that it calls: a link runs about 2% fewer instructions.

use super::annotations::Annotation;
use super::decorations::AnnotationKind;
use super::evaluated::Evaluated;
use super::ids::Definition;
use super::names::NameCopier;
use super::preamble::Preamble;
use super::specialization::SpecValue;
use super::target_check::VULKAN_ONLY;
use crate::binary::{Group, Instruction, Instructions, Site};
use glspv_linker::ceiling::{self, Budget};
use glspv_linker::diagnostic::{Code, Diagnostics, Fault};
use glspv_linker::ir::{Arena, Name, Scalar, Type};
use glspv_linker::translation::{DeclaringConstants, DeclaringTypes};
use rspirv::spirv::Op;

pub(super) struct Evaluator<'a> {
    pub words: &'a [u32],
    pub preamble: &'a Preamble,
    /// The specialization, sorted by id. It is `None` for the first evaluation, under the defaults,
    /// which alone checks the ids and refuses features.
    pub values: Option<&'a [SpecValue]>,
    pub out: &'a mut Evaluated,
    pub vulkan: VulkanFeatures<'a>,
    pub growth: Budget,
    /// The offset of the `OpLine` that applies.
    pub line: Option<u32>,
    pub names: NameCopier<'a>,
}

impl<'a> Evaluator<'a> {
    /// Fills `out`, which holds only `ids` so far. Names are first copied as they are and checked all
    /// at once; only if one is not valid text is everything done again, with each name repaired.
    #[inline]
    pub fn run(
        words: &[u32],
        preamble: &Preamble,
        values: Option<&[SpecValue]>,
        out: &mut Evaluated,
        refusals: &mut Diagnostics,
    ) -> Result<(), Fault> {
        if !Evaluator::attempt(words, preamble, values, out, refusals, false)? {
            *out = Evaluated { ids: std::mem::take(&mut out.ids), ..Evaluated::default() };
            Evaluator::attempt(
                words,
                preamble,
                values.or(Some(&[])),
                out,
                &mut Diagnostics::default(),
                true,
            )?;
        }
        Ok(())
    }

    /// Says whether all names were valid text.
    fn attempt(
        words: &[u32],
        preamble: &Preamble,
        values: Option<&[SpecValue]>,
        out: &mut Evaluated,
        refusals: &mut Diagnostics,
        repairs_names: bool,
    ) -> Result<bool, Fault> {
        // This is room enough for most modules, and costs less than counting their declarations.
        let (room, declarations) = ((words.len() / 32).clamp(16, 256), &mut out.declarations);
        declarations.types.reserve(room / 2, room);
        declarations.constants.reserve(room + 16, room + 16);
        declarations.variables = Arena::with_capacity(12);
        let names = NameCopier::new(words, preamble.annotations.name_words as usize, repairs_names);
        let growth = Budget::new(ceiling::CONSTANT_GROWTH);
        let vulkan = VulkanFeatures { are_taken: preamble.takes_vulkan, refusals };
        let mut evaluator =
            Evaluator { words, preamble, values, out, vulkan, growth, line: None, names };
        for &offset in &preamble.strings {
            const LONGEST_PATH: u32 = 1024;
            let is_short = words[offset as usize] >> 16 <= LONGEST_PATH;
            let name = if is_short { evaluator.names.copy(offset) } else { Name::default() };
            evaluator.out.sources.get_or_insert_default().strings.push(name);
        }
        let range = preamble.declarations_start..words.len() as u32;
        evaluator.declare_all(Instructions::new(words, range))?;
        Ok(evaluator.names.finish().map(|names| evaluator.out.declarations.names = names).is_some())
    }

    #[inline]
    fn declare_all(&mut self, mut instructions: Instructions<'_>) -> Result<(), Fault> {
        self.out.functions_start = loop {
            match instructions.next()? {
                Some(instruction) if instruction.op() == Op::Function => break instruction.offset,
                Some(instruction) => {
                    self.declare(&instruction).map_err(|fault| fault.at(instruction.offset))?
                }
                None => break instructions.offset(),
            }
        };
        Ok(())
    }

    #[inline(always)]
    fn declare(&mut self, instruction: &Instruction<'_>) -> Result<(), Fault> {
        let Instruction { site, operands, form } = *instruction;
        let word = |position: usize| operands[position];
        let id = operands.get(usize::from(form.results).wrapping_sub(1)).copied().unwrap_or(0);
        let definition = match form.op {
            Op::TypeVoid => Definition::Type(Type::VOID),
            Op::TypeBool => Definition::Type(Type::BOOL),
            Op::TypeInt => self.scalar(site, Scalar::integer(word(1), word(2) != 0))?,
            // A third operand is an encoding other than IEEE's.
            Op::TypeFloat => {
                self.scalar(site, Scalar::float(word(1)).filter(|_| operands.len() == 2))?
            }
            Op::TypeVector => self.vector(site, word(1), word(2))?,
            Op::TypeMatrix => self.matrix(site, word(1), word(2))?,
            Op::TypeArray | Op::TypeRuntimeArray => {
                self.array(site, id, word(1), operands.get(2).copied())?
            }
            Op::TypeStruct => self.structure(site, id, &operands[1..])?,
            Op::TypePointer => self.pointer(site, word(1), word(2))?,
            Op::TypeFunction => Definition::Other,
            Op::Constant => self.number(site, word(0), &operands[2..])?,
            Op::ConstantComposite | Op::SpecConstantComposite => {
                self.composite(site, word(0), id, &operands[2..])?
            }
            Op::Variable => self.variable(site, word(0), id, operands.get(3))?,
            _ => return self.declare_rare(site.offset),
        };
        self.define(site, id, definition)
    }

    /// Kept apart, and reading the instruction again, so that the common ones stay in registers.
    #[cold]
    fn declare_rare(&mut self, offset: u32) -> Result<(), Fault> {
        let instruction = &Instructions::at(self.words, offset)?;
        let Instruction { site, operands, form } = *instruction;
        let definition = match form.op {
            Op::TypeImage | Op::TypeSampledImage | Op::TypeSampler => self.opaque(instruction)?,
            Op::Line | Op::NoLine => {
                self.line = (form.op == Op::Line).then_some(site.offset);
                return Ok(());
            }
            _ if self.out.ids.is_non_semantic(instruction) => self.non_semantic(instruction),
            _ if form.group == Group::Constant => {
                let constant = self.other_constant(instruction)?;
                self.note_work_group_size(site, operands[1], constant)?
            }
            _ => return Err(site.unexpected("among types, constants and global variables")),
        };
        self.define(site, operands[usize::from(form.results) - 1], definition)
    }

    #[inline(always)]
    fn define(&mut self, site: Site, id: u32, definition: Definition) -> Result<(), Fault> {
        if self.out.ids.try_define(id, definition) {
            Ok(())
        } else {
            self.define_again(site, id, definition)
        }
    }

    /// The slow way to define an id: one outside the dense table, or one that is defined already.
    #[cold]
    fn define_again(&mut self, site: Site, id: u32, definition: Definition) -> Result<(), Fault> {
        if self.values.is_none() {
            return self.out.ids.define(self.preamble.header, site, id, definition);
        }
        self.out.ids.set(id, definition);
        Ok(())
    }

    /// The annotations of `id` and of its members, last first.
    #[inline]
    pub fn annotations(&self, id: u32) -> impl Iterator<Item = &'a Annotation> + use<'a> {
        self.preamble.annotations.of(&self.out.ids, id)
    }

    /// The value that `id` itself has in `kind`.
    #[inline]
    pub fn annotation(&self, id: u32, kind: AnnotationKind) -> Option<u32> {
        self.preamble.annotations.value(&self.out.ids, id, kind)
    }
}

/// Holds a module's Vulkan features to the target.
pub(super) struct VulkanFeatures<'a> {
    are_taken: bool,
    refusals: &'a mut Diagnostics,
}

impl VulkanFeatures<'_> {
    /// Refuses `feature` unless the target takes Vulkan's.
    pub fn uses(&mut self, site: Site, feature: impl std::fmt::Display) {
        if !self.are_taken {
            let fault = Code::VulkanFeature.error(format!("the module uses {feature}"));
            self.refusals.push(fault.at(site.offset).rule(VULKAN_ONLY));
        }
    }
}
