//! All that one reading of a module finds.

use super::decorations::AnnotationKind;
use super::evaluate::Evaluator;
use super::evaluated::Evaluated;
use super::ids::Definition;
use super::preamble::{Entry, Preamble};
use super::specialization::SpecValue;
use super::summary::Summaries;
use super::target_check::TargetCheck;
use crate::binary::{name_words, string_bytes, text};
use foldhash::fast::FixedState;
use glspv_linker::diagnostic::{Code, Diagnostics, Fault};
use glspv_linker::ir::{EntryPoint, Handle};
use glspv_linker::target::Target;
use std::borrow::Cow;
use std::hash::{BuildHasher, Hash, Hasher};

#[derive(Debug, Default)]
pub(super) struct Parsed<'a> {
    pub words: Cow<'a, [u32]>,
    pub preamble: Preamble,
    /// The declarations with no specialization constant set.
    pub defaults: Evaluated,
    pub summaries: Summaries,
}

impl<'a> Parsed<'a> {
    /// Fills an empty `self`. What the target refuses goes to `refusals`.
    #[inline]
    pub fn read(
        &mut self,
        words: Cow<'a, [u32]>,
        target: &Target,
        refusals: &mut Diagnostics,
    ) -> Result<(), Fault> {
        self.words = words;
        self.preamble.read(
            &self.words,
            &mut self.defaults.ids,
            &mut TargetCheck { target, refusals },
        )?;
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

    /// A hash of all that a link reads: the words before the functions, and what specializing chose and found.
    pub fn fingerprint(&self, entry: &EntryPoint, values: &[SpecValue]) -> u32 {
        let mut hasher = FixedState::default().build_hasher();
        self.words[..self.defaults.functions_start as usize].hash(&mut hasher);
        hasher.write_u32(entry.word_offset);
        entry.uses.iter().for_each(|usage| {
            hasher.write_u64((usage.variable.index() as u64) << 16 | u64::from(usage.members))
        });
        values.iter().for_each(|value| (value.id, value.bits).hash(&mut hasher));
        hasher.finish() as u32
    }

    /// The name that the module gives to `id`.
    #[inline]
    pub fn name(&self, id: u32) -> Option<Cow<'_, str>> {
        let offset =
            self.preamble.annotations.value(&self.defaults.ids, id, AnnotationKind::Name)?;
        Some(text(string_bytes(&self.words[name_words(&self.words, offset)])))
    }

    pub fn entry_name(&self, entry: &Entry) -> &[u8] {
        entry.name(&self.words)
    }

    /// The index of function `id`, which the instruction at `offset` names.
    #[inline]
    pub fn function_index(&self, id: u32, offset: u32) -> Result<usize, Fault> {
        match self.defaults.ids.get(id) {
            Definition::Function(index) => Ok(index as usize),
            _ => {
                let message = format!(
                    "the module is truncated or incomplete: it does not define function %{id}"
                );
                Err(Code::Malformed.error(message).at(offset))
            }
        }
    }
}
