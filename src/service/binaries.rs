//! The modules that `glShaderBinary` has been given.
//!
//! GL makes an application hand over the same bytes again for each specialization. A module that
//! a shader or a linked program still holds is recognized, and not parsed again.

use crate::{Code, Diagnostics, Module, Target};
use hashbrown::HashMap;
use std::hash::BuildHasher;
use std::sync::{Arc, Weak};

/// Well-formed SPIR-V.
#[derive(Debug)]
pub(super) struct Binary {
    /// The module, or why the target refuses it.
    pub module: Result<Module<'static>, Diagnostics>,
}

impl Binary {
    /// A module that was refused, or is in the other byte order, is not recognized.
    fn is(&self, bytes: &[u8]) -> bool {
        self.module
            .as_ref()
            .is_ok_and(|module| bytemuck::cast_slice::<u32, u8>(module.words()) == bytes)
    }
}

#[derive(Debug, Default)]
pub(super) struct Binaries {
    by_hash: HashMap<u64, Weak<Binary>>,
}

impl Binaries {
    /// Fails only if `bytes` are not well-formed SPIR-V.
    pub fn load(&mut self, bytes: &[u8], target: &Target) -> Result<Arc<Binary>, Diagnostics> {
        let hash = self.by_hash.hasher().hash_one(bytes);
        let known = self.by_hash.get(&hash).and_then(Weak::upgrade);
        if let Some(binary) = known.filter(|binary| binary.is(bytes)) {
            return Ok(binary);
        }
        let module = match Module::parse_owned(bytes, target) {
            Err(errors) if errors.has(Code::NotSpirv) || errors.has(Code::Malformed) => {
                return Err(errors);
            }
            module => module,
        };
        let binary = Arc::new(Binary { module });
        self.make_room();
        self.by_hash.insert(hash, Arc::downgrade(&binary));
        Ok(binary)
    }

    /// Drops dead entries, seldom enough that a load takes constant time on average.
    fn make_room(&mut self) {
        if self.by_hash.len() == self.by_hash.capacity() {
            self.by_hash.retain(|_, binary| binary.strong_count() > 0);
            self.by_hash.reserve(self.by_hash.len());
        }
    }
}
