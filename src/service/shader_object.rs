//! The state of a shader object (OpenGL 4.6, 7.1 and 7.2).

use super::binaries::{Binary, Specialized};
use crate::Stage;
use std::sync::Arc;

/// A shader object. [`Service::shader`](super::Service::shader) gives it.
#[derive(Debug)]
pub struct ShaderObject {
    stage: Stage,
    pub(super) binary: Option<Arc<Binary>>,
    pub(super) specialized: Option<Arc<Specialized>>,
    pub(super) log: String,
    pub(super) attachments: usize,
    pub(super) is_deleted: bool,
}

impl ShaderObject {
    pub(super) fn new(stage: Stage) -> ShaderObject {
        ShaderObject {
            stage,
            binary: None,
            specialized: None,
            log: String::new(),
            attachments: 0,
            is_deleted: false,
        }
    }

    /// The stage that it was created for.
    pub fn stage(&self) -> Stage {
        self.stage
    }

    /// `glGetShaderInfoLog`.
    pub fn info_log(&self) -> &str {
        &self.log
    }

    /// A refused binary counts, so that the application can read why it was refused.
    pub(super) fn is_owned(&self) -> bool {
        self.binary.is_some() || !self.log.is_empty()
    }

    pub(super) fn load(&mut self, binary: Option<Arc<Binary>>) {
        (self.binary, self.specialized) = (binary, None);
        self.log.clear();
    }
}
