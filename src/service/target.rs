//! The target, as a service shares it with its links.

use crate::Target;
use std::ffi::{CStr, CString};
use std::sync::OnceLock;

/// A target, and what is derived from it on first use.
#[derive(Debug)]
pub(super) struct SharedTarget {
    target: Target,
    checksum: OnceLock<u32>,
    extensions: OnceLock<Vec<CString>>,
}

impl SharedTarget {
    pub fn new(target: Target) -> SharedTarget {
        SharedTarget { target, checksum: OnceLock::new(), extensions: OnceLock::new() }
    }

    /// Tells a program binary of this target from one of another.
    pub fn checksum(&self) -> u32 {
        *self.checksum.get_or_init(|| crc32fast::hash(self.to_ron().as_bytes()))
    }

    /// The name of a SPIR-V extension, with the terminator that `glGetStringi` needs.
    pub fn extension(&self, index: u32) -> Option<&CStr> {
        let names = self.extensions.get_or_init(|| {
            let names = self.target.extensions.iter();
            names.map(|name| CString::new(name.as_bytes()).unwrap_or_default()).collect()
        });
        names.get(index as usize).map(CString::as_c_str)
    }
}

impl std::ops::Deref for SharedTarget {
    type Target = Target;

    fn deref(&self) -> &Target {
        &self.target
    }
}
