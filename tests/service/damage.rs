//! Loads program binaries whose checksum is right and whose contents may not be. The fuzzer shares this.

use glspv::service::{Linked, PROGRAM_BINARY_FORMAT, Service};
use glspv::{Printable, Target};
use std::sync::Arc;

/// What loading `binary` makes, or the info log.
pub fn load(service: &mut Service, binary: &[u8]) -> Result<Arc<Linked>, String> {
    let program = service.create_program();
    service.program_binary(program, PROGRAM_BINARY_FORMAT, binary).unwrap();
    let outcome = service.program(program).unwrap().outcome().cloned();
    service.delete_program(program).unwrap();
    outcome.map_err(|log| log.to_string())
}

/// Gives `binary` the checksum of what it now holds.
pub fn reseal(binary: &mut [u8]) {
    if let Some((sealed, checksum)) = binary.split_last_chunk_mut() {
        *checksum = crc32fast::hash(sealed).to_le_bytes();
    }
}

/// Loads `bytes`, as they are and resealed, and says whether they link. What links must be saved and
/// loaded again unchanged.
pub fn exercise(bytes: &[u8]) -> bool {
    thread_local!(static SERVICE: std::cell::RefCell<Service> = Service::new(Target::desktop()).into());
    let mut sealed = bytes.to_vec();
    reseal(&mut sealed);
    SERVICE.with_borrow_mut(|service| {
        assert!(sealed == bytes || load(service, bytes).is_err(), "a wrong checksum has passed");
        let outcome = load(service, &sealed).inspect_err(|log| {
            assert!(log.contains("error["), "{log}");
            assert!(!log.chars().any(|c| c != '\n' && Printable::escapes(c)), "{log:?}");
        });
        let Ok(linked) = outcome else { return false };
        let saved = linked.binary();
        let again = load(service, &saved).unwrap();
        assert!(saved.len() == linked.binary_length() && again.binary() == saved);
        assert!(again.program() == linked.program());
        assert!(again.uniforms().bytes() == linked.default_block().initial_bytes());
        true
    })
}
