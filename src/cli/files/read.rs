//! Reading files of bounded size.

use crate::failure::{Failure, in_file};
use glspv::ceiling::MODULE_BYTES;
use glspv::target::RonError;
use std::fs::File;
use std::io::{self, Read};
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
