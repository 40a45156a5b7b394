//! Keeps what the Khronos tools answer, because starting them costs more than a whole measurement.

use anyhow::Result;
use serde::{Serialize, de::DeserializeOwned};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/target/modules");

/// What `make` gave for `key`, in this run or an earlier one. Errors are not kept.
pub fn cached<T: Serialize + DeserializeOwned>(
    key: impl Hash,
    make: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    let path = Path::new(FOLDER).join(format!("{:016x}.json", hasher.finish()));
    if let Ok(kept) = std::fs::read(&path) {
        return Ok(serde_json::from_slice(&kept)?);
    }
    let made = make()?;
    std::fs::create_dir_all(FOLDER)?;
    let file = tempfile::NamedTempFile::new_in(FOLDER)?;
    std::fs::write(&file, serde_json::to_vec(&made)?)?;
    file.persist(path)?;
    Ok(made)
}
