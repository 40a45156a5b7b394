//! Reading files of bounded size, and writing files whole or not at all.

use crate::failure::{Failure, in_file};
use glspv::Stage;
use glspv::ceiling::MODULE_BYTES;
use glspv::target::RonError;
use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

/// Gives the bytes of a file, or its size as far as it is known if that is past the ceiling.
fn read_bounded(path: &Path) -> Result<Result<Vec<u8>, u64>, Failure> {
    let most = u64::from(MODULE_BYTES.most);
    let read = || {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        if size > most {
            return Ok(Err(size));
        }
        // A pipe or a device has no size to go by.
        let mut bytes = Vec::with_capacity(size as usize + 1);
        let size = file.take(most + 1).read_to_end(&mut bytes)? as u64;
        Ok(if size > most { Err(size) } else { Ok(bytes) })
    };
    read().map_err(|error: io::Error| Failure::of_file(path, error))
}

pub fn read_module(path: &Path) -> Result<Vec<u8>, Failure> {
    read_bounded(path)?.or_else(|size| {
        MODULE_BYTES.check(size).map(|()| Vec::new()).map_err(|fault| in_file(path, fault).into())
    })
}

pub fn read_text(path: &Path) -> Result<String, Failure> {
    let bytes = read_bounded(path)?
        .map_err(|_| Failure::of_file(path, format!("larger than {} bytes", MODULE_BYTES.most)))?;
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = valid.split(|&byte| byte == b'\n').count();
        Failure::Trouble(format!("{}:{line}: not UTF-8; save the file as UTF-8", path.display()))
    })
}

/// Parses the `text` of a target file or a manifest.
pub fn parse_ron<'a, T>(
    path: &Path,
    text: &'a str,
    parse: impl FnOnce(&'a str) -> Result<T, RonError>,
) -> Result<T, Failure> {
    parse(text).map_err(|error| Failure::Trouble(format!("{}:{error}", path.display())))
}

/// The name and contents of a file to write.
pub type Contents = (String, Vec<u8>);

/// `<stage>.spv`, in the byte order that compilers write.
pub fn module(stage: Stage, words: &[u32]) -> Contents {
    (format!("{stage}.spv"), words.iter().flat_map(|word| word.to_le_bytes()).collect())
}

/// Writes `files` into `folder`, making it if need be. None is put in place until all are written.
pub fn write_all(
    folder: &Path,
    files: &[Contents],
    _inputs: &[std::path::PathBuf],
) -> Result<(), Failure> {
    std::fs::create_dir_all(folder).map_err(|error| Failure::of_file(folder, error))?;
    let mut written = Vec::new();
    for (name, bytes) in files {
        let write = || {
            // `tempfile`'s own files can be read by their owner only.
            let mut file =
                tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
            file.as_file_mut().write_all(bytes).map(|()| file)
        };
        let path = folder.join(name);
        written.push((write().map_err(|error| Failure::of_file(&path, error))?, path));
    }
    written.into_iter().try_for_each(|(file, path)| {
        file.persist(&path).map(drop).map_err(|failed| Failure::of_file(&path, failed.error))
    })
}
