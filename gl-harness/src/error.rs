//! What a driver can refuse.

use glspv_linker::{Printable, Stage};

/// What the driver refused, with its log.
#[derive(Clone, Debug, thiserror::Error)]
pub enum DriverError {
    /// A stage does not compile or specialize.
    #[error("the driver refuses the {} shader: {}", .0, log(.1))]
    Shader(Stage, String),
    /// The program does not link.
    #[error("the driver refuses to link: {}", log(.0))]
    Link(String),
    /// A call raised this GL error.
    #[error("the driver raises error {0:#06x}")]
    Call(u32),
    /// A `glCreate*` or `glGen*` call gave no object.
    #[error("the driver cannot create an object: {0}")]
    Create(String),
}

fn log(text: &str) -> Printable<'_> {
    Printable(if text.trim().is_empty() { "(its log is empty)" } else { text.trim() })
}
