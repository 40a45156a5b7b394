//! A module that has been read once, and can be specialized any number of times.

use super::entry::EntryReader;
use super::evaluate::Evaluator;
use super::evaluated::Evaluated;
use super::parsed::Parsed;
use super::preamble::Entry;
use super::shader::Shader;
use super::specialization::{SpecConstant, SpecValue};
use crate::binary::{self, text};
use glspv_linker::Stage;
use glspv_linker::diagnostic::{Code, Diagnostics, Fault};
use glspv_linker::ir::Recipe;
use glspv_linker::target::Target;
use std::borrow::Cow;
use std::sync::Arc;

/// A SPIR-V module that suits a target. Clones share it, also between threads.
///
/// ```
/// use glspv::{Module, Stage, Target};
///
/// let bytes = std::fs::read("examples/shaders/lit.vert.spv")?;
/// let module = Module::parse(&bytes, &Target::desktop())?;
/// assert!(module.entry_points().eq([(Stage::Vertex, "main".into())]));
///
/// let words: Vec<u32> = bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
/// let shader = Module::parse_words(&words, &Target::desktop())?.specialize(Stage::Vertex, "main", &[])?;
/// assert_eq!(shader.stage(), Stage::Vertex);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Module<'a>(Arc<Parsed<'a>>);

impl<'a> Module<'a> {
    /// Reads a module in either byte order, in place where it can.
    ///
    /// The errors name everything in the module's preamble, or else in its declarations, that
    /// `target` does not take.
    pub fn parse(bytes: &'a [u8], target: &Target) -> Result<Module<'a>, Diagnostics> {
        Module::from_words(binary::words(bytes)?, target)
    }

    /// Like [`Module::parse`], for a module that is held as words, as compilers and [`emit`](crate::emit()) give it.
    pub fn parse_words(words: &'a [u32], target: &Target) -> Result<Module<'a>, Diagnostics> {
        Module::parse(bytemuck::cast_slice(words), target)
    }

    /// Like [`Module::parse`], but keeps a copy of the bytes.
    pub fn parse_owned(bytes: &[u8], target: &Target) -> Result<Module<'static>, Diagnostics> {
        Module::from_words(binary::words(bytes)?.into_owned().into(), target)
    }

    fn from_words(words: Cow<'a, [u32]>, target: &Target) -> Result<Module<'a>, Diagnostics> {
        // Filled in place, as moving so large a struct would be a measurable part of a small link.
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
        entry_point.source.fingerprint = parsed.fingerprint(&entry_point, values);
        Ok(Shader { parsed: self.0.clone(), specialized, entry, entry_point })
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
        Ok(Evaluated { values, ..evaluated })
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

impl Shader<'_> {
    /// The module that it was specialized from.
    pub(crate) fn module(&self) -> Module<'_> {
        Module(self.parsed.clone())
    }

    /// The same entry point and constants, in a module that has other decorations.
    pub(crate) fn with_words(
        &self,
        words: Vec<u32>,
        target: &Target,
    ) -> Result<Shader<'static>, Diagnostics> {
        let values = self.specialized.as_ref().map_or(&[][..], |evaluated| &evaluated.values);
        let name = text(self.parsed.entry_name(&self.entry));
        Module::from_words(words.into(), target)?.specialize(self.stage(), &name, values)
    }
}
