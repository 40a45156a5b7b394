//! The pass over a module's types, constants and global variables, under one specialization.

use super::annotations::Annotation;
use super::ids::{Definition, Ids};
use super::module::SpecValue;
use super::names::NameCopier;
use super::preamble::Preamble;
use super::requirements::VULKAN_ONLY;
use super::roles::Role;
use super::sources::Sources;
use crate::binary::{Group, Instructions, Site, opcode};
use glspv_linker::ceiling::{self, Budget};
use glspv_linker::diagnostic::{Code, Diagnostics, Fault};
use glspv_linker::ir::{Arena, Constant, Declarations, Name, Scalar, Type};
use rspirv::spirv::Op;

/// A module's declarations under one specialization.
#[derive(Debug, Default)]
pub(super) struct Evaluated {
    pub declarations: Declarations,
    pub ids: Ids,
    /// Only a module with debug information has these.
    pub sources: Option<Box<Sources>>,
    /// The components of the constant that is decorated `WorkgroupSize`.
    pub work_group_size: Option<[Constant; 3]>,
    /// An array length that is wrong under this specialization, though another may mend it.
    pub invalid_size: Option<Fault>,
}

pub(super) struct Evaluator<'a> {
    pub words: &'a [u32],
    pub preamble: &'a Preamble,
    /// Sorted by id. It is `None` the first time, when ids are defined and features are refused.
    pub values: Option<&'a [SpecValue]>,
    pub out: &'a mut Evaluated,
    pub vulkan: VulkanFeatures<'a>,
    pub growth: Budget,
    /// The offset of the `OpLine` that applies.
    pub line: Option<u32>,
    pub names: NameCopier<'a>,
}

impl<'a> Evaluator<'a> {
    /// Fills `out`, which holds only `ids` so far.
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

    /// Says whether the names came out as text.
    #[inline(never)]
    fn attempt(
        words: &[u32],
        preamble: &Preamble,
        values: Option<&[SpecValue]>,
        out: &mut Evaluated,
        refusals: &mut Diagnostics,
        mends_names: bool,
    ) -> Result<bool, Fault> {
        let (census, declarations) = (&preamble.census, &mut out.declarations);
        declarations.types.reserve(census.aggregates as usize, census.members as usize);
        declarations.constants.reserve(census.constants as usize, census.parts as usize);
        declarations.variables = Arena::with_capacity(census.variables as usize);
        let names = NameCopier::new(words, preamble.annotations.name_words as usize, mends_names);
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
        let range = preamble.declarations_start..census.functions_start;
        evaluator.declare_all(Instructions::new(words, range))?;
        Ok(evaluator.names.finish().map(|names| evaluator.out.declarations.names = names).is_some())
    }

    #[inline(always)]
    fn declare_all(&mut self, mut instructions: Instructions<'_>) -> Result<(), Fault> {
        while let Some((site, operands)) = instructions.peek() {
            instructions.pass(operands);
            self.declare(site, operands).map_err(|fault| fault.at(site.offset))?;
        }
        instructions.next().map(drop)
    }

    #[inline(always)]
    fn declare(&mut self, site: Site, operands: &[u32]) -> Result<(), Fault> {
        use opcode::*;
        // For the common instructions, these lengths stand in for a look-up in the grammar.
        let (count, word) = (operands.len(), |position: usize| operands[position]);
        let (id, definition) = match site.opcode {
            TYPE_VOID if count == 1 => (word(0), Definition::Type(Type::VOID)),
            TYPE_BOOL if count == 1 => (word(0), Definition::Type(Type::BOOL)),
            TYPE_INT if count == 3 => {
                (word(0), self.scalar(site, Scalar::integer(word(1), word(2) != 0))?)
            }
            TYPE_FLOAT if count == 2 => (word(0), self.scalar(site, Scalar::float(word(1)))?),
            TYPE_VECTOR if count == 3 => (word(0), self.vector(site, word(1), word(2))?),
            TYPE_MATRIX if count == 3 => (word(0), self.matrix(site, word(1), word(2))?),
            TYPE_ARRAY if count == 3 => {
                (word(0), self.array(site, word(0), word(1), Some(word(2)))?)
            }
            TYPE_STRUCT if count >= 1 => (word(0), self.structure(site, word(0), &operands[1..])?),
            TYPE_POINTER if count == 3 => (word(0), self.pointer(site, word(1), word(2))?),
            TYPE_FUNCTION if count >= 2 => (word(0), Definition::Other),
            CONSTANT if count >= 3 => (word(1), self.number(site, word(0), &operands[2..])?),
            CONSTANT_COMPOSITE | SPEC_CONSTANT_COMPOSITE if count >= 2 => {
                (word(1), self.composite(site, word(0), word(1), &operands[2..])?)
            }
            VARIABLE if matches!(count, 3 | 4) => {
                (word(1), self.variable(site, word(0), word(1), operands.get(3))?)
            }
            _ => return self.declare_rare(site),
        };
        self.define(site, id, definition)
    }

    #[inline(always)]
    fn define(&mut self, site: Site, id: u32, definition: Definition) -> Result<(), Fault> {
        if self.out.ids.try_define(id, definition) {
            Ok(())
        } else {
            self.define_again(site, id, definition)
        }
    }

    /// For an id that is far above the others, or that has been defined before.
    #[cold]
    fn define_again(&mut self, site: Site, id: u32, definition: Definition) -> Result<(), Fault> {
        if self.values.is_none() {
            return self.out.ids.define(self.preamble.header, site, id, definition);
        }
        self.out.ids.set(id, definition);
        Ok(())
    }

    #[inline(never)]
    fn declare_rare(&mut self, site: Site) -> Result<(), Fault> {
        let instruction = Instructions::at(self.words, site.offset)?;
        let operands = instruction.operands;
        let definition = match instruction.op() {
            Op::Line | Op::NoLine => {
                self.line = (instruction.op() == Op::Line).then_some(site.offset);
                return Ok(());
            }
            Op::TypeImage | Op::TypeSampledImage | Op::TypeSampler => self.opaque(&instruction)?,
            Op::TypeRuntimeArray => self.array(site, operands[0], operands[1], None)?,
            // It has an encoding.
            Op::TypeFloat => self.scalar(site, None)?,
            _ if self.out.ids.is_non_semantic(&instruction) => self.non_semantic(&instruction),
            _ if instruction.form.group == Group::Constant => {
                let constant = self.other_constant(&instruction)?;
                self.note_work_group_size(site, operands[1], constant)?
            }
            _ => return Err(site.unexpected("among types, constants and global variables")),
        };
        self.define(site, operands[usize::from(instruction.form.results) - 1], definition)
    }

    /// The annotations of `id` and of its members, last first.
    #[inline(always)]
    pub fn annotations(&self, id: u32) -> impl Iterator<Item = &'a Annotation> + use<'a> {
        self.preamble.annotations.of(&self.out.ids, id)
    }

    /// The value that `id` itself has in `role`.
    #[inline]
    pub fn annotation(&self, id: u32, role: Role) -> Option<u32> {
        self.preamble.annotations.value(&self.out.ids, id, role)
    }
}

/// Holds a module's Vulkan features to the target.
pub(super) struct VulkanFeatures<'a> {
    are_taken: bool,
    refusals: &'a mut Diagnostics,
}

impl VulkanFeatures<'_> {
    /// Refuses `feature` unless the target takes Vulkan's.
    #[inline(never)]
    pub fn uses(&mut self, site: Site, feature: impl std::fmt::Display) {
        if !self.are_taken {
            let fault = Code::VulkanFeature.error(format!("the module uses {feature}"));
            self.refusals.push(fault.at(site.offset).rule(VULKAN_ONLY));
        }
    }
}
