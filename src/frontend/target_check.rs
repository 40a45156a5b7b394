//! Holding a module to the target: what it declares when it is read, and what its code needs when
//! that is translated.

use crate::binary::{Header, Site};
use glspv_linker::diagnostic::{Code, Diagnostics, Fault};
use glspv_linker::ir::Executable;
use glspv_linker::requirements::{Need, first_unmet};
use glspv_linker::target::{DescriptorIndexing, Target};
use rspirv::spirv::{AddressingModel, Capability, MemoryModel};
use std::borrow::Cow;

pub(super) const VULKAN_ONLY: &str =
    "this is a Vulkan feature, which GL does not take (OpenGL 4.6, appendix C)";

/// What the target refuses goes to `refusals`, so that reading can go on and find the rest.
pub(super) struct TargetCheck<'a> {
    pub target: &'a Target,
    pub refusals: &'a mut Diagnostics,
}

impl TargetCheck<'_> {
    #[cold]
    pub fn refuse(&mut self, site: Site, fault: Fault) {
        self.refusals.push(fault.at(site.offset));
    }

    #[inline]
    pub fn version(&mut self, header: Header) {
        let ((major, minor), (newest_major, newest_minor)) =
            (header.version, self.target.spirv_version);
        if major != 1 || minor > 6 || (newest_major, newest_minor) < (1, minor) {
            self.refusals.push(wrong_version(header, self.target));
        }
    }

    /// The capability with this `number`, if the target has it.
    #[inline]
    pub fn capability(&mut self, site: Site, number: u32) -> Option<Capability> {
        let capability = Capability::from_u32(number);
        let taken = capability.filter(|&capability| self.target.has_capability(capability));
        if taken.is_none() {
            self.refuse(site, missing_capability(number, self.target));
        }
        taken
    }

    pub fn extension(&mut self, site: Site, name: &str) {
        if !self.target.has_extension(name) {
            let message = format!("{} lacks the extension `{name}`", lacking(self.target));
            self.refuse(site, Code::Extension.error(message));
        }
    }

    #[inline]
    pub fn memory_model(&mut self, site: Site, addressing: u32, memory: u32) -> Result<(), Fault> {
        if addressing == AddressingModel::Logical as u32 && memory <= MemoryModel::GLSL450 as u32 {
            return Ok(());
        }
        self.other_memory_model(site, addressing, memory)
    }

    #[cold]
    fn other_memory_model(
        &mut self,
        site: Site,
        addressing: u32,
        memory: u32,
    ) -> Result<(), Fault> {
        let addressing =
            site.enumerant(addressing, "addressing model", AddressingModel::from_u32)?;
        let memory = site.enumerant(memory, "memory model", MemoryModel::from_u32)?;
        if addressing != AddressingModel::Logical || memory != MemoryModel::Vulkan {
            let message = format!(
                "the module uses `{addressing:?}` addressing and the `{memory:?}` memory model"
            );
            let rule = "GL's addressing is `Logical` (OpenGL 4.6, C.4)";
            self.refuse(site, Code::Environment.error(message).rule(rule));
        } else if !self.target.vulkan {
            let fault = Code::VulkanFeature.error("the module uses the `Vulkan` memory model");
            self.refuse(site, fault.rule(VULKAN_ONLY));
        }
        Ok(())
    }
}

/// What a module keeps of its target, for code that uses a feature without declaring it.
#[derive(Debug, Default)]
pub(super) struct Features {
    capabilities: Cow<'static, [Capability]>,
    descriptor_indexing: DescriptorIndexing,
    minor_version: u8,
}

impl Features {
    pub fn of(target: &Target) -> Features {
        Features {
            capabilities: target.capabilities.clone(),
            descriptor_indexing: target.descriptor_indexing,
            minor_version: target.spirv_version.1,
        }
    }

    /// Refuses code that needs what the target lacks. Compilers leave out some declarations, so a
    /// capability that the target has need not be declared.
    pub fn admit(&self, executable: &Executable) -> Result<(), Fault> {
        let has = |capability| {
            self.descriptor_indexing
                .allows(capability)
                .unwrap_or_else(|| self.capabilities.contains(&capability))
        };
        let Some((need, word_offset)) = first_unmet(executable, self.minor_version, &has) else {
            return Ok(());
        };
        let fault = match need {
            Need::Capability(capability) => Code::Capability.error(format!(
                "the code needs the capability `{capability:?}`, which the target lacks"
            )),
            Need::Extension(name) => Code::Extension.error(format!(
                "the code needs the extension `{name}`, which the module does not declare"
            )),
            Need::Version(minor) => Code::Version
                .error(format!("the code needs SPIR-V 1.{minor}, which the target lacks")),
        };
        Err(fault.at(word_offset))
    }
}

#[cold]
fn wrong_version(header: Header, target: &Target) -> Fault {
    let ((major, minor), (newest_major, newest_minor)) =
        (header.version, target.spirv_version.min((1, 6)));
    let message = format!(
        "the module is SPIR-V {major}.{minor}, but target `{}` takes 1.0 to {newest_major}.{newest_minor}",
        target.name
    );
    Code::Version.error(message).at(1)
}

/// A target that reads Vulkan's features refuses only those that have no GL form.
fn lacking(target: &Target) -> String {
    if target.vulkan { "GL".to_owned() } else { format!("target `{}`", target.name) }
}

#[cold]
fn missing_capability(number: u32, target: &Target) -> Fault {
    let Some(capability) = Capability::from_u32(number) else {
        return Code::Capability.error(format!("capability {number} is unknown"));
    };
    let name = format!("{capability:?}");
    let features = [
        ("PhysicalStorageBuffer", " (buffer device addresses)"),
        ("Ray", " (ray tracing)"),
        ("MeshShading", " (mesh shaders)"),
        ("InputAttachment", " (input attachments)"),
        ("RuntimeDescriptorArray", " (unbounded descriptor arrays)"),
        ("DescriptorHeap", " (descriptor heaps)"),
    ];
    let feature = features
        .iter()
        .find(|(prefix, _)| name.starts_with(prefix))
        .map_or("", |feature| feature.1);
    let fault = Code::Capability
        .error(format!("{} lacks the capability `{name}`{feature}", lacking(target)));
    let is_mended =
        name.starts_with("VulkanMemoryModel") || name.starts_with("StoragePushConstant");
    if is_mended { fault.rule(VULKAN_ONLY) } else { fault }
}
