//! The pass over a module's types, constants and global variables, under one specialization.

use super::ids::{Definition, IdMap};
use super::module::SpecValue;
use super::names::NameCopier;
use super::preamble::{CONVERT_HINT, Preamble, define};
use crate::binary::{Group, Instruction, Instructions, name_words};
use glspv_linker::ceiling::{self, Budget};
use glspv_linker::diagnostic::{Code, Diagnostics, Fault};
use glspv_linker::ir::{Arena, Constant, Declarations, Name, Type, Variable};
use rspirv::spirv::Op;

/// A module's declarations under one specialization.
#[derive(Debug, Default)]
pub(super) struct Evaluated {
    pub declarations: Declarations,
    pub definitions: IdMap<Definition>,
    /// The text of each `OpString` that is short enough to be a file's name.
    pub strings: Vec<Name>,
    /// The offset of the `OpLine` before each variable that has one, in order.
    pub lines: Vec<(Variable, u32)>,
    /// The constant that is decorated `WorkgroupSize`.
    pub work_group_size: Option<Constant>,
    /// An array length that is wrong under this specialization, though another may mend it.
    pub invalid_size: Option<Fault>,
}

impl Evaluated {
    #[inline(always)]
    pub fn ty(&self, instruction: &Instruction<'_>, id: u32) -> Result<Type, Fault> {
        match self.definitions.get(id) {
            Definition::Type(ty) | Definition::BufferBlock(ty) => Ok(ty),
            _ => Err(instruction.misuses(id, "a type")),
        }
    }

    #[inline]
    pub fn constant(&self, instruction: &Instruction<'_>, id: u32) -> Result<Constant, Fault> {
        match self.definitions.get(id) {
            Definition::Constant(constant) => Ok(constant),
            _ => Err(instruction.misuses(id, "a constant")),
        }
    }
}

pub(super) struct Evaluator<'a> {
    pub words: &'a [u32],
    pub preamble: &'a Preamble,
    /// Sorted by id. It is `None` the first time, when ids are defined and features are refused.
    pub values: Option<&'a [SpecValue]>,
    pub out: &'a mut Evaluated,
    pub refusals: &'a mut Diagnostics,
    pub growth: Budget,
    names: NameCopier,
}

impl Evaluator<'_> {
    /// Fills `out`, which holds only `definitions` so far.
    #[inline]
    pub fn run(
        words: &[u32],
        preamble: &Preamble,
        values: Option<&[SpecValue]>,
        out: &mut Evaluated,
        refusals: &mut Diagnostics,
    ) -> Result<(), Fault> {
        if !Evaluator::attempt(words, preamble, values, out, refusals, false)? {
            *out = Evaluated {
                definitions: std::mem::take(&mut out.definitions),
                ..Evaluated::default()
            };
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
        let census = &preamble.census;
        let constants = census.count(Group::Constant) + census.count(Group::CompositeConstant);
        let aggregates = census.count(Group::Struct) + census.count(Group::InternedType);
        let declarations = &mut out.declarations;
        declarations.types.reserve(aggregates, census.words_after(Group::Struct, 1));
        declarations.constants.reserve(constants, census.words_after(Group::CompositeConstant, 2));
        declarations.variables = Arena::with_capacity(census.count(Group::Variable));
        let names = NameCopier::new(4 * census.words_after(Group::Name, 1), mends_names);
        let growth = Budget::new(ceiling::CONSTANT_GROWTH);
        let mut evaluator = Evaluator { words, preamble, values, out, refusals, growth, names };
        for &offset in &preamble.strings {
            const LONGEST_PATH: u32 = 1024;
            let is_short = words[offset as usize] >> 16 <= LONGEST_PATH;
            let name = if is_short { evaluator.name(offset) } else { Name::default() };
            evaluator.out.strings.push(name);
        }
        let mut line = None;
        let mut instructions = Instructions::new(words, preamble.declarations.clone());
        while let Some(instruction) = instructions.next()? {
            evaluator
                .declare(&instruction, &mut line)
                .map_err(|fault| fault.at(instruction.offset))?;
        }
        Ok(evaluator.names.finish().map(|names| evaluator.out.declarations.names = names).is_some())
    }

    #[inline(always)]
    fn declare(
        &mut self,
        instruction: &Instruction<'_>,
        line: &mut Option<u32>,
    ) -> Result<(), Fault> {
        let definition = match (instruction.form.group, instruction.op()) {
            (Group::Constant | Group::CompositeConstant, _) => self.constant(instruction)?,
            (Group::Variable, _) => self.variable(instruction, *line)?,
            (_, Op::Line | Op::NoLine) => {
                *line = (instruction.op() == Op::Line).then_some(instruction.offset);
                return Ok(());
            }
            (_, Op::ExtInst | Op::ExtInstWithForwardRefsKHR)
                if self.out.definitions.get(instruction.operands[2]) == Definition::NonSemantic =>
            {
                Definition::NonSemantic
            }
            _ => self.ty(instruction)?,
        };
        let id = instruction.operands[usize::from(instruction.form.results) - 1];
        if self.values.is_some() {
            self.out.definitions.replace(id, definition);
            return Ok(());
        }
        define(&mut self.out.definitions, self.preamble.header, instruction, id, definition)
    }

    /// Keeps the string of the instruction at `offset` as a name.
    #[inline(always)]
    pub fn name(&mut self, offset: u32) -> Name {
        self.names.copy(name_words(self.words, offset))
    }

    /// Refuses `feature` unless the target takes Vulkan's.
    #[cold]
    pub fn vulkan_feature(
        &mut self,
        instruction: &Instruction<'_>,
        feature: impl std::fmt::Display,
    ) {
        if !self.preamble.takes_vulkan {
            let fault = Code::VulkanFeature.error(format!("the module uses {feature}"));
            self.refusals.push(fault.at(instruction.offset).rule(CONVERT_HINT));
        }
    }
}
