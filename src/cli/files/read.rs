//! Reading files of bounded size.

use crate::failure::{Failure, in_file};
use glspv::ceiling::{Ceiling, MODULE_BYTES};
use glspv::target::RonError;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

/// Whether `path` is `-`. A file of that name is `./-`.
pub fn is_standard_input(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Gives the bytes of a file, or its size as far as it is known if that is past the ceiling.
fn read_bounded(path: &Path, ceiling: Ceiling) -> Result<Result<Vec<u8>, u64>, Failure> {
    static IS_INPUT_READ: AtomicBool = AtomicBool::new(false);
    if is_standard_input(path) && IS_INPUT_READ.swap(true, Ordering::Relaxed) {
        return Err(Failure::of_file(path, "standard input can be named only once"));
    }
    let most = u64::from(ceiling.most);
    let read = || {
        let (file, size): (Box<dyn Read>, _) = if is_standard_input(path) {
            (Box::new(io::stdin()), 0)
        } else {
            let file = File::open(path)?;
            let size = file.metadata()?.len();
            (Box::new(file), size)
        };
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
    read_bounded(path, MODULE_BYTES)?.or_else(|size| {
        MODULE_BYTES.check(size).map(|()| Vec::new()).map_err(|fault| in_file(path, fault).into())
    })
}

pub fn read_text(path: &Path) -> Result<String, Failure> {
    read_text_within(path, MODULE_BYTES)
}

pub fn read_text_within(path: &Path, ceiling: Ceiling) -> Result<String, Failure> {
    let bytes = read_bounded(path, ceiling)?
        .map_err(|_| Failure::of_file(path, format!("larger than {} bytes", ceiling.most)))?;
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

/// Parses the `text` of a JSON file.
pub fn parse_json<T: serde::de::DeserializeOwned>(path: &Path, text: &str) -> Result<T, Failure> {
    serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|error| {
        let (line, column, message) = (error.line(), error.column(), error.to_string());
        let cause = message.trim_end_matches(&format!(" at line {line} column {column}"));
        Failure::Trouble(format!("{}:{line}:{column}: {cause}", path.display()))
    })
}
