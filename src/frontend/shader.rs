//! A module with its entry point chosen and its constants set.

use super::entry::EntryReader;
use super::evaluated::Evaluated;
use super::parsed::Parsed;
use super::preamble::Entry;
use glspv_linker::Stage;
use glspv_linker::diagnostic::{Diagnostics, Fault};
use glspv_linker::ir::{EntryPoint, Executable, Interface};
use std::sync::Arc;

/// A specialized shader, ready to be linked into any number of programs.
///
/// ```
/// use glspv::{Module, SpecValue, Stage, Target};
///
/// let bytes = std::fs::read("examples/shaders/lit.frag.spv")?;
/// let module = Module::parse(&bytes, &Target::desktop())?;
/// let matte = module.specialize(Stage::Fragment, "main", &[SpecValue { id: 0, bits: 0 }])?;
///
/// // Its declarations can be read without translating its code.
/// let variables = &matte.interface().declarations.variables;
/// assert!(variables.values().iter().any(|variable| variable.binding == Some(1)));
/// println!("{}", matte.translate()?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Shader<'a> {
    pub(super) parsed: Arc<Parsed<'a>>,
    /// The declarations, if they differ from the module's defaults.
    pub(super) specialized: Option<Arc<Evaluated>>,
    pub(super) entry: Entry,
    pub(super) entry_point: EntryPoint,
}

impl Shader<'_> {
    /// The stage of its entry point.
    pub fn stage(&self) -> Stage {
        self.entry.stage
    }

    /// Its whole module, in this machine's byte order.
    pub fn words(&self) -> &[u32] {
        &self.parsed.words
    }

    /// The shader's declarations, and what its entry point uses of them.
    #[inline]
    pub fn interface(&self) -> Interface<'_> {
        Interface { declarations: &self.evaluated().declarations, entry: &self.entry_point }
    }

    /// Translates the functions that the entry point can reach into validated IR.
    pub fn translate(&self) -> Result<Executable, Diagnostics> {
        let reader =
            EntryReader { parsed: &self.parsed, evaluated: self.evaluated(), entry: self.entry };
        super::body::translate(&reader, &self.entry_point)
            .map_err(|fault| fault.in_stage(self.stage()).into())
    }

    /// Whether its target is one driver, which then has every feature that the module declares.
    pub(crate) fn driver_is_known(&self) -> bool {
        self.parsed.preamble.driver_is_known
    }

    pub(crate) fn portability_warning(&self) -> Option<Fault> {
        self.parsed.portability_warning(self.stage())
    }

    #[inline]
    fn evaluated(&self) -> &Evaluated {
        self.specialized.as_deref().unwrap_or(&self.parsed.defaults)
    }
}
