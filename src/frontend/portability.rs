//! Finding what a module declares beyond the `portable` target.

use super::parsed::Parsed;
use crate::binary::{Instructions, string_bytes, text};
use glspv_linker::Stage;
use glspv_linker::diagnostic::{Code, Fault};
use glspv_linker::ir::Capability;
use glspv_linker::target::Target;
use std::sync::LazyLock;

static PORTABLE: LazyLock<Target> = LazyLock::new(Target::portable);

impl Parsed<'_> {
    /// Names the version, capabilities and extensions for which `portable` would refuse the module.
    #[inline]
    pub fn portability_warning(&self, stage: Stage) -> Option<Fault> {
        let preamble = &self.preamble;
        let is_plain = preamble.header.version == (1, 0)
            && preamble.capabilities[..] == [Capability::Shader]
            && preamble.extensions.is_empty();
        if is_plain { None } else { self.list_unportable(stage) }
    }

    #[cold]
    fn list_unportable(&self, stage: Stage) -> Option<Fault> {
        let (major, minor) = self.preamble.header.version;
        let mut lacking = Vec::new();
        if (major, minor) > PORTABLE.spirv_version {
            lacking.push(format!("SPIR-V {major}.{minor}"));
        }
        let capabilities = self.preamble.capabilities.iter();
        let capabilities = capabilities.filter(|&&each| !PORTABLE.has_capability(each));
        lacking.extend(capabilities.map(|capability| format!("`{capability:?}`")));
        for &offset in &self.preamble.extensions {
            let name = text(string_bytes(Instructions::at(&self.words, offset).ok()?.operands));
            let quoted = format!("`{name}`");
            if !PORTABLE.has_extension(&name) && !lacking.contains(&quoted) {
                lacking.push(quoted);
            }
        }
        (!lacking.is_empty()).then(|| {
            let list = lacking.join(", ");
            let message =
                format!("the {stage} stage declares what target `portable` lacks: {list}");
            Code::NotPortable.error(message).in_stage(stage)
        })
    }
}
