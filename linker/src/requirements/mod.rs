//! What a stage's code needs of a driver: its SPIR-V version, capabilities and extensions.

mod code;
mod declarations;

use crate::ir::{Capability, Executable, Type};
use hashbrown::HashSet;
use rspirv::dr::Operand;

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
    /// Something that it has and that only Vulkan takes.
    pub vulkan_feature: Option<&'static str>,
}

struct Collector<'a> {
    executable: &'a Executable,
    found: Requirements,
    /// Lists of capabilities of which one is needed. They are decided last.
    alternatives: Vec<Vec<Capability>>,
    seen_types: HashSet<Type>,
}

impl Requirements {
    /// The needs of the variables that the entry point uses, and of its code.
    pub fn of(executable: &Executable) -> Requirements {
        let (found, alternatives, seen_types) = Default::default();
        let mut collector = Collector { executable, found, alternatives, seen_types };
        collector.need(Capability::Shader);
        collector.need(executable.entry.stage.properties().capability);
        executable.entry.modes.iter().for_each(|&(mode, _)| collector.enumerant(mode.into()));
        executable.entry.uses.iter().for_each(|usage| collector.variable(usage));
        for &(constant, _) in executable.declarations.constants.recipes() {
            collector.arithmetic_in(executable.declarations.constants.ty(constant));
        }
        executable.functions.values().iter().for_each(|function| collector.function(function));
        collector.finish()
    }
}

/// Whether declaring `declared` also declares `wanted`.
fn implies(declared: Capability, wanted: Capability) -> bool {
    let implied = || Operand::Capability(declared).required_capabilities();
    declared == wanted || implied().into_iter().any(|next| implies(next, wanted))
}

impl Collector<'_> {
    fn need(&mut self, capability: Capability) {
        if !self.found.capabilities.contains(&capability) {
            self.found.capabilities.push(capability);
        }
    }

    fn need_one_of(&mut self, capabilities: &[Capability]) {
        match *capabilities {
            [] => {}
            [only] => self.need(only),
            _ if capabilities.contains(&Capability::Shader) => {}
            _ if self.alternatives.iter().any(|known| known == capabilities) => {}
            _ => self.alternatives.push(capabilities.to_vec()),
        }
    }

    /// Takes in what the grammar says of a decoration, built-in, execution mode or image format.
    fn enumerant(&mut self, operand: Operand) {
        match operand.required_capabilities()[..] {
            [] => self.need_extension(&operand.required_extensions()),
            ref capabilities => self.need_one_of(capabilities),
        }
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

    fn source_declares(&self, wanted: Capability) -> bool {
        self.executable.capabilities.iter().any(|&declared| implies(declared, wanted))
    }

    fn finish(mut self) -> Requirements {
        use Capability::*;
        for choices in std::mem::take(&mut self.alternatives) {
            let is_there = |&choice: &Capability| {
                self.found.capabilities.iter().any(|&had| implies(had, choice))
            };
            if !choices.iter().any(is_there) {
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
                self.found.minor_version = self.found.minor_version.max(3);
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
