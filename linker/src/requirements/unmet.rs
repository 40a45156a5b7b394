//! The first thing that a stage needs and a driver lacks.

use super::implies;
use super::walk::{Needs, Walk};
use crate::ir::{Capability, Executable};

/// One thing that code needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Need {
    /// This capability, or another that brings the same feature.
    Capability(Capability),
    /// An extension that has no capability, and that the module does not declare.
    Extension(&'static str),
    /// SPIR-V 1.x, from this minor version on.
    Version(u8),
}

/// The first need of freshly translated code that a driver of SPIR-V 1.`minor_version` does not
/// meet, with its word offset. The driver has what the module declares, and what it `has`.
pub fn first_unmet(
    executable: &Executable,
    minor_version: u8,
    has: &dyn Fn(Capability) -> bool,
) -> Option<(Need, u32)> {
    use Capability::*;
    // A type needs its capability to be declared at all. What is then done with it matters only if
    // it is one that may be stored but not computed with, or a variable pointer.
    let restricts_values = |capability: &Capability| {
        matches!(
            capability,
            StorageBuffer16BitAccess
                | UniformAndStorageBuffer16BitAccess
                | StorageInputOutput16
                | StoragePushConstant16
                | StorageBuffer8BitAccess
                | UniformAndStorageBuffer8BitAccess
                | StoragePushConstant8
                | VariablePointersStorageBuffer
        )
    };
    let driver = Driver { executable, minor_version, has, word_offset: 0, unmet: None };
    Walk::new(executable, driver).run(executable.capabilities.iter().any(restricts_values)).unmet
}

struct Driver<'a> {
    executable: &'a Executable,
    minor_version: u8,
    has: &'a dyn Fn(Capability) -> bool,
    word_offset: u32,
    unmet: Option<(Need, u32)>,
}

impl Driver<'_> {
    fn lack(&mut self, need: Need) {
        self.unmet.get_or_insert((need, self.word_offset));
    }

    fn declares_indirectly(&self, wanted: Capability) -> bool {
        self.executable.capabilities.iter().any(|&declared| {
            // SPIR-V 1.5 split this one in two.
            let is_half = wanted == Capability::ShaderViewportIndexLayerEXT
                && matches!(declared, Capability::ShaderLayer | Capability::ShaderViewportIndex);
            is_half || implies(declared, wanted)
        })
    }
}

impl Needs for Driver<'_> {
    fn need_one_of(&mut self, capabilities: &[Capability]) {
        let is_met = matches!(capabilities, [] | [Capability::Shader, ..])
            || self.unmet.is_some()
            || capabilities.iter().any(|&wanted| (self.has)(wanted))
            || capabilities.iter().any(|&wanted| self.declares_indirectly(wanted));
        if !is_met {
            let for_shaders = capabilities.iter().find(|&&wanted| wanted != Capability::Kernel);
            self.lack(Need::Capability(*for_shaders.unwrap_or(&Capability::Kernel)));
        }
    }

    fn need_extension(&mut self, names: &[&'static str]) {
        let is_declared =
            |name: &&str| self.executable.extensions.iter().any(|declared| declared == name);
        if !names.is_empty() && self.unmet.is_none() && !names.iter().any(is_declared) {
            self.lack(Need::Extension(names[0]));
        }
    }

    fn need_version(&mut self, minor: u8) {
        if minor > self.minor_version {
            self.lack(Need::Version(minor));
        }
    }

    fn locate(&mut self, word_offset: u32) {
        self.word_offset = word_offset;
    }
}
