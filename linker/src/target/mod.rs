//! What a driver accepts: versions, capabilities, extensions and limits.

mod built_in;
mod features;
mod file;

pub use crate::limits::{Limit, Limits};
pub use crate::ron_file::RonError;

use spirv::Capability;
use std::borrow::Cow;

/// The driver that a program is linked for.
///
/// ```
/// # use glspv_linker as glspv;
/// use glspv::target::{Limit, Target};
///
/// let target = Target::from_ron(r#"(base: "gl46-min", limits: (max_draw_buffers: 4))"#)?;
/// assert_eq!(target.limits[Limit::DrawBuffers], 4);
/// assert_eq!(target.limits[Limit::VertexAttribs], 16);
/// # Ok::<(), glspv_linker::target::RonError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Target {
    /// What messages call it.
    pub name: Cow<'static, str>,
    /// The newest SPIR-V that it takes, as major and minor version.
    pub spirv_version: (u8, u8),
    /// Whether Vulkan's features are read: descriptor sets, push constants and the like.
    pub vulkan: bool,
    /// Whether a loose uniform can be a `bool`.
    pub bool_uniforms: bool,
    /// Whether `Flat` and its kin can decorate more than fragment inputs.
    pub interpolation_on_any_varying: bool,
    /// Whether a shared variable can have an initializer.
    pub shared_initializers: bool,
    /// Whether one driver is known to have all that is listed. If not, emitted code avoids each
    /// feature that core GL can express another way.
    pub describes_driver: bool,
    /// Whether components are counted as the most that GL lets a driver count: built-in inputs and
    /// outputs are included, and a loose matrix is padded (OpenGL 4.6, 7.6 and 11.1.2.1).
    pub worst_case_counting: bool,
    /// Whether a link warns where the program goes past [`Target::portable`].
    pub portability_warnings: bool,
    /// Whether going past a limit is only a warning, as it is for `convert`. A target file cannot say so.
    #[doc(hidden)]
    pub limits_only_warn: bool,
    /// Which capabilities of SPV_EXT_descriptor_indexing it has.
    pub descriptor_indexing: DescriptorIndexing,
    /// The capabilities other than those of descriptor indexing.
    pub capabilities: Cow<'static, [Capability]>,
    /// The SPIR-V extensions that a module can declare.
    pub extensions: Cow<'static, [Cow<'static, str>]>,
    /// GL's `MAX_*` values.
    pub limits: Limits,
}

/// The capabilities of SPV_EXT_descriptor_indexing, in the groups that drivers support.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct DescriptorIndexing {
    /// `ShaderNonUniform`.
    pub non_uniform: bool,
    /// Dynamic indexing of input attachment and texel buffer arrays.
    pub dynamic_indexing: bool,
    /// Non-uniform indexing of every kind of array.
    pub non_uniform_indexing: bool,
    /// `RuntimeDescriptorArray`.
    pub runtime_arrays: bool,
}

impl DescriptorIndexing {
    /// Whether `capability` is allowed, if it belongs to descriptor indexing.
    pub fn allows(self, capability: Capability) -> Option<bool> {
        use Capability::*;
        Some(match capability {
            ShaderNonUniform => self.non_uniform,
            RuntimeDescriptorArray => self.runtime_arrays,
            InputAttachmentArrayDynamicIndexing
            | UniformTexelBufferArrayDynamicIndexing
            | StorageTexelBufferArrayDynamicIndexing => self.dynamic_indexing,
            UniformBufferArrayNonUniformIndexing
            | SampledImageArrayNonUniformIndexing
            | StorageBufferArrayNonUniformIndexing
            | StorageImageArrayNonUniformIndexing
            | InputAttachmentArrayNonUniformIndexing
            | UniformTexelBufferArrayNonUniformIndexing
            | StorageTexelBufferArrayNonUniformIndexing => self.non_uniform_indexing,
            _ => return None,
        })
    }
}

impl Target {
    /// Whether a module can declare `capability`.
    #[inline]
    pub fn has_capability(&self, capability: Capability) -> bool {
        let grouped = self.descriptor_indexing.allows(capability);
        grouped.unwrap_or_else(|| self.capabilities.contains(&capability))
    }

    /// Whether a module can declare the SPIR-V extension `name`.
    pub fn has_extension(&self, name: &str) -> bool {
        match name {
            "SPV_EXT_descriptor_indexing" => self.descriptor_indexing != Default::default(),
            _ => self.extensions.iter().any(|extension| extension == name),
        }
    }
}

impl Default for Target {
    fn default() -> Self {
        Target::desktop()
    }
}
