//! Runs Vulkan modules under Khronos's validation layer, and the same scene on GL.
//!
//! A [`Scene`] binds everything as GL does, by binding point, unit and attribute index. A
//! [`Pipeline`] finds each one's place in Vulkan from the text of `layout.json` alone.
//!
//! Only tests and examples enable this module, through the feature `vulkan`.

mod commands;
mod descriptors;
mod device;
mod features;
mod layout;
mod memory;
mod on_gl;
mod pipeline;
mod scene;

pub use commands::Pass;
pub use pipeline::Pipeline;
pub use scene::{Frame, Outcome, Picture, Scene, TexelFormat, VertexData};

/// Why nothing ran on Vulkan, or why its result does not count.
#[derive(Debug, thiserror::Error)]
pub enum VulkanError {
    /// There is no loader, device or validation layer.
    #[error(
        "no Vulkan 1.3 with validation: {0} (Debian: mesa-vulkan-drivers, vulkan-validationlayers)"
    )]
    Unavailable(String),
    /// The layout cannot be read.
    #[error("the layout is malformed: {0}")]
    Layout(#[from] serde_json::Error),
    /// The scene or the device lacks this.
    #[error("the layout asks for {0}, which is missing")]
    Missing(String),
    /// A call failed.
    #[error("a Vulkan call failed: {0}")]
    Call(#[from] ash::vk::Result),
    /// What the validation layer has said.
    #[error("the validation layer says:\n{}", .0.join("\n"))]
    Validation(Vec<String>),
}

type Result<T> = std::result::Result<T, VulkanError>;
