//! A module that has been read once, and can be specialized any number of times.

use super::entry::EntryReader;
use super::evaluate::{Evaluated, Evaluator};
use super::preamble::{Entry, Preamble};
use super::requirements::Gate;
use super::roles::Role;
use super::shader::Shader;
use super::summary::Summaries;
use crate::binary::{self, name_words, string_bytes, text};
use foldhash::fast::FixedState;
use glspv_linker::Stage;
use glspv_linker::diagnostic::{Code, Diagnostics, Fault};
use glspv_linker::ir::{Recipe, Scalar};
use glspv_linker::target::Target;
use std::borrow::Cow;
use std::hash::BuildHasher;
use std::sync::Arc;

/// A SPIR-V module that suits a target. Clones share it, also between threads.
#[derive(Clone, Debug)]
pub struct Module<'a>(pub(super) Arc<Parsed<'a>>);

#[derive(Debug, Default)]
pub(super) struct Parsed<'a> {
    pub words: Cow<'a, [u32]>,
    pub preamble: Preamble,
    /// The declarations with no specialization constant set.
    pub defaults: Evaluated,
    pub summaries: Summaries,
}

/// A value for a specialization constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SpecValue {
    /// The constant's `SpecId`.
    pub id: u32,
    /// The value's bits in the constant's own type. For a `bool`, anything but 0 is true.
    pub bits: u64,
}

/// A specialization constant that a module declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SpecConstant<'a> {
    pub id: u32,
    pub name: &'a str,
    pub scalar: Scalar,
    pub default_bits: u64,
}

impl<'a> Module<'a> {
    /// Reads a module in either byte order, in place where it can.
    ///
    /// The errors name everything in the module's preamble, or else in its declarations, that
    /// `target` does not take.
    pub fn parse(bytes: &'a [u8], target: &Target) -> Result<Module<'a>, Diagnostics> {
        Module::from_words(binary::words(bytes)?, target)
    }

    /// Like [`Module::parse`], but keeps a copy of the bytes.
    pub fn parse_owned(bytes: &[u8], target: &Target) -> Result<Module<'static>, Diagnostics> {
        Module::from_words(binary::words(bytes)?.into_owned().into(), target)
    }

    fn from_words(words: Cow<'a, [u32]>, target: &Target) -> Result<Module<'a>, Diagnostics> {
        // It is built where it will stay, as it is large enough for moves to show.
        let mut parsed = Arc::<Parsed<'a>>::default();
        let mut refusals = Diagnostics::default();
        if let Some(Err(fault)) =
            Arc::get_mut(&mut parsed).map(|parsed| parsed.read(words, target, &mut refusals))
        {
            refusals.push(fault);
        }
        refusals.or_ok(Module(parsed))
    }

    /// The module's words, in this machine's byte order.
    pub(crate) fn words(&self) -> &[u32] {
        &self.0.words
    }

    /// The stage and name of each entry point.
    pub fn entry_points(&self) -> impl ExactSizeIterator<Item = (Stage, Cow<'_, str>)> {
        self.0.preamble.entries.iter().map(|entry| (entry.stage, text(self.0.entry_name(entry))))
    }

    /// The specialization constants that can be set.
    pub fn spec_constants(&self) -> impl Iterator<Item = SpecConstant<'_>> {
        let declarations = &self.0.defaults.declarations;
        declarations.constants.recipes().iter().filter_map(|&(constant, ref recipe)| {
            let &Recipe::Settable { id, name } = recipe else { return None };
            Some(SpecConstant {
                id,
                name: &declarations.names[name],
                scalar: declarations.constants.ty(constant).as_scalar()?,
                default_bits: declarations.constants.bits(constant)?,
            })
        })
    }

    /// Picks an entry point and sets specialization constants, as `glSpecializeShader` does.
    ///
    /// If an id is given twice, its last value counts.
    pub fn specialize(
        &self,
        stage: Stage,
        entry_point: &str,
        values: &[SpecValue],
    ) -> Result<Shader<'a>, Diagnostics> {
        self.try_specialize(stage, entry_point, values)
            .map_err(|fault| fault.in_stage(stage).into())
    }

    #[inline]
    fn try_specialize(
        &self,
        stage: Stage,
        entry_point: &str,
        values: &[SpecValue],
    ) -> Result<Shader<'a>, Fault> {
        let parsed = &*self.0;
        let is_named = |entry: &Entry| {
            let name = parsed.entry_name(entry);
            name == entry_point.as_bytes() || text(name) == entry_point
        };
        let entry =
            parsed.preamble.entries.iter().find(|entry| entry.stage == stage && is_named(entry));
        let entry = *entry.ok_or_else(|| self.no_entry_point(stage, entry_point))?;
        let specialized =
            if values.is_empty() { None } else { Some(Arc::new(self.evaluate(values)?)) };
        let evaluated = specialized.as_deref().unwrap_or(&parsed.defaults);
        if let Some(fault) = &evaluated.invalid_size {
            return Err(fault.clone());
        }
        let mut entry_point = EntryReader { parsed, evaluated, entry }.read()?;
        entry_point.source.fingerprint = parsed.fingerprint(entry, values);
        Ok(Shader { module: self.clone(), specialized, entry, entry_point })
    }

    fn evaluate(&self, values: &[SpecValue]) -> Result<Evaluated, Fault> {
        let mut declared: Vec<u32> = self.spec_constants().map(|constant| constant.id).collect();
        declared.sort_unstable();
        if let Some(unknown) =
            values.iter().find(|value| declared.binary_search(&value.id).is_err())
        {
            let message =
                format!("the module has no specialization constant with id {}", unknown.id);
            return Err(Code::UnknownConstant.error(message));
        }
        let mut values = values.to_vec();
        values.sort_by_key(|value| value.id);
        let Parsed { words, preamble, defaults, .. } = &*self.0;
        let mut evaluated = Evaluated { ids: defaults.ids.clone(), ..Evaluated::default() };
        Evaluator::run(
            words,
            preamble,
            Some(&values),
            &mut evaluated,
            &mut Diagnostics::default(),
        )?;
        Ok(evaluated)
    }

    #[cold]
    fn no_entry_point(&self, stage: Stage, name: &str) -> Fault {
        let known: Vec<_> =
            self.entry_points().take(16).map(|(stage, name)| format!("{stage} `{name}`")).collect();
        let is_of_other_stage = self.entry_points().any(|(_, other)| other == name);
        let code = if is_of_other_stage { Code::EntryStage } else { Code::EntryPoint };
        code.error(format!(
            "the module has no {stage} entry point `{name}`; it has {}",
            known.join(", ")
        ))
    }
}

impl<'a> Parsed<'a> {
    /// Fills an empty `self`. What the target refuses goes to `refusals`.
    #[inline]
    fn read(
        &mut self,
        words: Cow<'a, [u32]>,
        target: &Target,
        refusals: &mut Diagnostics,
    ) -> Result<(), Fault> {
        self.words = words;
        self.preamble.read(&self.words, &mut self.defaults.ids, &mut Gate { target, refusals })?;
        if !refusals.is_empty() {
            return Ok(());
        }
        Evaluator::run(&self.words, &self.preamble, None, &mut self.defaults, refusals)?;
        self.summaries.scan(&self.words, &self.preamble, &mut self.defaults)?;
        self.preamble
            .entries
            .iter()
            .try_for_each(|entry| self.function_index(entry.function, entry.offset).map(drop))
    }

    /// A hash of the module, and of the choices that make a shader of it.
    fn fingerprint(&self, entry: Entry, values: &[SpecValue]) -> u32 {
        let choices = values.iter().fold(entry.offset.into(), |hash: u64, value| {
            FixedState::with_seed(hash).hash_one((value.id, value.bits))
        });
        FixedState::with_seed(choices).hash_one(&*self.words) as u32
    }

    /// The name that the module gives to `id`.
    #[inline]
    pub fn name(&self, id: u32) -> Option<Cow<'_, str>> {
        let offset = self.preamble.annotations.value(&self.defaults.ids, id, Role::Name)?;
        Some(text(string_bytes(&self.words[name_words(&self.words, offset)])))
    }

    pub fn entry_name(&self, entry: &Entry) -> &[u8] {
        entry.name(&self.words)
    }

    /// The index of function `id`, which the instruction at `offset` names.
    #[inline]
    pub fn function_index(&self, id: u32, offset: u32) -> Result<usize, Fault> {
        match self.defaults.ids.get(id) {
            super::ids::Definition::Function(index) => Ok(index as usize),
            _ => {
                let message = format!(
                    "the module is truncated or incomplete: it does not define function %{id}"
                );
                Err(Code::Malformed.error(message).at(offset))
            }
        }
    }
}
