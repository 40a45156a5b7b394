//! The modules that `glShaderBinary` has been given.
//!
//! GL makes an application hand over the same bytes again for each specialization. A module that
//! a shader or a linked program still holds is recognized, and not parsed again.

use super::target::SharedTarget;
use crate::{Code, Diagnostics, Module, Shader, SpecValue, Stage};
use hashbrown::{DefaultHashBuilder, HashMap};
use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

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

/// A shader, and all that it was made from.
#[derive(Debug)]
pub(super) struct Specialized {
    pub shader: Shader<'static>,
    /// Also keeps the module known for as long as a linked program holds it.
    pub binary: Arc<Binary>,
    pub entry_point: Box<str>,
    pub values: Box<[SpecValue]>,
}

impl Specialized {
    pub fn new(
        binary: Arc<Binary>,
        stage: Stage,
        entry_point: &str,
        values: &[SpecValue],
    ) -> Result<Specialized, Diagnostics> {
        let module = binary.module.as_ref().map_err(Diagnostics::clone)?;
        let shader = module.specialize(stage, entry_point, values)?;
        Ok(Specialized { shader, binary, entry_point: entry_point.into(), values: values.into() })
    }
}

/// The long half of `glShaderBinary`, which needs no access to the service and so no lock.
///
/// ```
/// use glspv::service::Service;
/// use glspv::{Stage, Target};
///
/// let mut service = Service::new(Target::desktop());
/// let (shader, parser) = (service.create_shader(Stage::Vertex), service.binary_parser());
/// let bytes = std::fs::read("examples/shaders/lit.vert.spv")?;
/// let parsed = std::thread::spawn(move || parser.parse(&bytes)).join().unwrap();
/// service.load_binary(&[shader], &parsed)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct BinaryParser {
    pub(super) target: Arc<SharedTarget>,
    known: Arc<Known>,
}

#[derive(Debug, Default)]
struct Known {
    hasher: DefaultHashBuilder,
    /// Locked only to look up or to add one entry.
    by_hash: Mutex<HashMap<u64, Weak<Binary>>>,
}

/// What [`BinaryParser::parse`] has made of some bytes, for
/// [`Service::load_binary`](super::Service::load_binary).
#[derive(Clone, Debug)]
pub struct ParsedBinary {
    pub(super) target: Arc<SharedTarget>,
    /// The error is why the bytes are not well-formed SPIR-V.
    pub(super) binary: Result<Arc<Binary>, Diagnostics>,
}

impl BinaryParser {
    pub(super) fn new(target: Arc<SharedTarget>) -> BinaryParser {
        BinaryParser { target, known: Arc::default() }
    }

    /// Parses `bytes` for the service's target. Any fault is reported when they are loaded.
    pub fn parse(&self, bytes: &[u8]) -> ParsedBinary {
        ParsedBinary { target: self.target.clone(), binary: self.find_or_parse(bytes) }
    }

    pub(super) fn find_or_parse(&self, bytes: &[u8]) -> Result<Arc<Binary>, Diagnostics> {
        let hash = self.known.hasher.hash_one(bytes);
        let known = self.by_hash().get(&hash).and_then(Weak::upgrade);
        if let Some(binary) = known.filter(|binary| binary.is(bytes)) {
            return Ok(binary);
        }
        let module = match Module::parse_owned(bytes, &self.target) {
            Err(errors) if errors.has(Code::NotSpirv) || errors.has(Code::Malformed) => {
                return Err(errors);
            }
            module => module,
        };
        let (binary, mut by_hash) = (Arc::new(Binary { module }), self.by_hash());
        // Dead entries are dropped seldom enough that this takes constant time on average.
        if by_hash.len() == by_hash.capacity() {
            by_hash.retain(|_, binary| binary.strong_count() > 0);
            let living = by_hash.len();
            by_hash.reserve(living);
        }
        by_hash.insert(hash, Arc::downgrade(&binary));
        Ok(binary)
    }

    fn by_hash(&self) -> MutexGuard<'_, HashMap<u64, Weak<Binary>>> {
        self.known.by_hash.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
