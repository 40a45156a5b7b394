//! What a stage's code needs of a driver: its SPIR-V version, capabilities and extensions.

mod code;
mod declarations;
mod unmet;
mod walk;

pub use unmet::{Need, first_unmet};

use crate::ir::{Capability, Executable};
use rspirv::dr::Operand;
use walk::{Needs, Walk};

/// What a module must declare to hold a stage's code, whatever its source declared.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Requirements {
    /// The oldest SPIR-V 1.x that has all of it.
    pub minor_version: u8,
    /// Sorted.
    pub capabilities: Vec<Capability>,
    /// Sorted.
    pub extensions: Vec<&'static str>,
    /// Whether storage blocks must be in the `StorageBuffer` class, and cannot be `BufferBlock`s.
    pub has_storage_buffer_class: bool,
    /// Whether each binding is in a descriptor set. Only a caller that writes for Vulkan sets this.
    pub has_descriptor_sets: bool,
    /// Something that it has and that only Vulkan takes.
    pub vulkan_feature: Option<&'static str>,
}

impl Requirements {
    /// The needs of the variables that the entry point uses, and of its code.
    pub fn of(executable: &Executable) -> Requirements {
        let collector =
            Collector { executable, found: Requirements::default(), alternatives: Vec::new() };
        Walk::new(executable, collector).run(true).finish()
    }
}

/// Gathers every need.
struct Collector<'a> {
    executable: &'a Executable,
    found: Requirements,
    /// Lists of capabilities of which one is needed. They are decided last.
    alternatives: Vec<Vec<Capability>>,
}

/// Whether declaring `declared` also declares `wanted`.
fn implies(declared: Capability, wanted: Capability) -> bool {
    let implied = || Operand::Capability(declared).required_capabilities();
    declared == wanted || implied().into_iter().any(|next| implies(next, wanted))
}

impl Needs for Collector<'_> {
    fn need_one_of(&mut self, capabilities: &[Capability]) {
        match *capabilities {
            [] => {}
            [only] => self.need(only),
            _ if capabilities.contains(&Capability::Shader) => {}
            _ if self.alternatives.iter().any(|known| known == capabilities) => {}
            _ => self.alternatives.push(capabilities.to_vec()),
        }
    }

    fn need_version(&mut self, minor: u8) {
        self.found.minor_version = self.found.minor_version.max(minor);
    }

    fn need_vulkan(&mut self, feature: &'static str) {
        self.found.vulkan_feature = Some(feature);
    }

    /// Of several extensions that bring a feature, the target is known to have the source's.
    fn need_extension(&mut self, names: &[&'static str]) {
        let is_declared =
            |name: &&&str| self.executable.extensions.iter().any(|declared| declared == **name);
        if !names.iter().any(|name| self.found.extensions.contains(name))
            && let Some(name) = names.iter().find(is_declared).or(names.first())
        {
            self.found.extensions.push(name);
        }
    }
}

impl Collector<'_> {
    fn need(&mut self, capability: Capability) {
        if !self.found.capabilities.contains(&capability) {
            self.found.capabilities.push(capability);
        }
    }

    fn source_declares(&self, wanted: Capability) -> bool {
        self.executable.capabilities.iter().any(|&declared| implies(declared, wanted))
    }

    fn finish(mut self) -> Requirements {
        use Capability::*;
        for choices in std::mem::take(&mut self.alternatives) {
            let is_there = |&choice: &Capability| {
                self.found.capabilities.iter().any(|&had| implies(had, choice))
            };
            if let Some(implied) = choices.iter().copied().find(is_there) {
                // Implying a capability does not bring its extension.
                if !Operand::Capability(implied).required_extensions().is_empty() {
                    self.need(implied);
                }
            } else {
                let mut usable = choices.iter().copied().filter(|&choice| choice != Kernel);
                let declared = usable.clone().find(|&choice| self.source_declares(choice));
                declared.or(usable.next()).into_iter().for_each(|choice| self.need(choice));
            }
        }
        // A later capability of the grammar may have only one of an earlier one's extensions.
        self.found.capabilities.sort_unstable();
        for capability in self
            .found
            .capabilities
            .clone()
            .into_iter()
            .rev()
            .filter(|&capability| capability != Shader)
        {
            self.need_extension(&Operand::Capability(capability).required_extensions());
            if implies(capability, GroupNonUniform) {
                self.need_version(3);
            }
            self.found.has_storage_buffer_class |=
                implies(capability, VariablePointersStorageBuffer)
                    || implies(capability, StorageBuffer8BitAccess);
        }
        self.found.has_storage_buffer_class |= self.found.minor_version >= 4;
        if self.found.has_storage_buffer_class {
            self.need_extension(&["SPV_KHR_storage_buffer_storage_class"]);
        }
        self.found.extensions.sort_unstable();
        self.found
    }
}
