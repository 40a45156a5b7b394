//! The built-in targets. Each takes all that the one before it does.

use super::features::{CAPABILITIES, CAPABILITY_COUNTS, EXTENSION_COUNTS, EXTENSIONS};
use super::{DescriptorIndexing, Limits, Target};

impl Target {
    /// The names that [`Target::built_in`] knows.
    pub const BUILT_IN: [&str; 4] = ["desktop", "portable", "gl46-min", "vulkan"];

    /// The built-in target called `name`.
    pub fn built_in(name: &str) -> Option<Target> {
        [Target::desktop, Target::portable, Target::gl46_min, Target::vulkan]
            .into_iter()
            .map(|make| make())
            .find(|target| target.name == name)
    }

    /// Only what OpenGL 4.6 guarantees.
    pub fn gl46_min() -> Target {
        Target {
            name: "gl46-min".into(),
            spirv_version: (1, 0),
            vulkan: false,
            bool_uniforms: false,
            interpolation_on_any_varying: false,
            shared_initializers: false,
            describes_driver: false,
            worst_case_counting: true,
            portability_warnings: false,
            limits_only_warn: false,
            descriptor_indexing: DescriptorIndexing::default(),
            capabilities: CAPABILITIES[..CAPABILITY_COUNTS[0]].into(),
            extensions: EXTENSIONS[..EXTENSION_COUNTS[0]].into(),
            limits: Limits::GL46_MINIMUM,
        }
    }

    /// What the drivers of NVIDIA, AMD and Intel, and llvmpipe, all take.
    pub fn portable() -> Target {
        let mut target = Target {
            name: "portable".into(),
            bool_uniforms: true,
            interpolation_on_any_varying: true,
            limits: Limits::PORTABLE,
            ..Target::gl46_min()
        };
        target.capabilities.to_mut().push(spirv::Capability::Int64);
        target
    }

    /// The default: all that any current desktop driver takes, with a warning where a program goes
    /// past [`Target::portable`].
    pub fn desktop() -> Target {
        Target {
            name: "desktop".into(),
            spirv_version: (1, 6),
            bool_uniforms: true,
            interpolation_on_any_varying: true,
            shared_initializers: true,
            worst_case_counting: false,
            portability_warnings: true,
            descriptor_indexing: DescriptorIndexing {
                non_uniform: true,
                dynamic_indexing: true,
                non_uniform_indexing: true,
                runtime_arrays: false,
            },
            capabilities: CAPABILITIES[..CAPABILITY_COUNTS[1]].into(),
            extensions: EXTENSIONS[..EXTENSION_COUNTS[1]].into(),
            limits: Limits::DESKTOP,
            ..Target::gl46_min()
        }
    }

    /// `desktop` and Vulkan's features, without GL's limits: for reading modules to convert.
    pub fn vulkan() -> Target {
        Target {
            name: "vulkan".into(),
            vulkan: true,
            portability_warnings: false,
            descriptor_indexing: DescriptorIndexing {
                non_uniform: true,
                dynamic_indexing: true,
                non_uniform_indexing: true,
                runtime_arrays: true,
            },
            capabilities: CAPABILITIES.into(),
            extensions: EXTENSIONS.into(),
            limits: Limits::UNLIMITED,
            ..Target::desktop()
        }
    }
}
