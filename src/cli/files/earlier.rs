//! The names of the command's output, and telling an earlier run's files from those of others.

use super::read::{read_module, read_text};
use super::write::Contents;
use glspv::Stage;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

pub const BINDINGS: &str = "bindings.json";
pub const LAYOUT: &str = "layout.json";
/// Lists the assigned modules beside it. They keep their compiler's header, by which drivers choose
/// workarounds, so nothing in them says that glspv wrote them.
const ASSIGNED: &str = ".assigned";

/// `<stage>.spv`.
pub fn module_name(stage: Stage) -> String {
    format!("{stage}.spv")
}

/// The names of all that [`write_all`](super::write_all) can leave in a folder.
pub fn output_names() -> impl Iterator<Item = String> {
    Stage::ALL.map(module_name).into_iter().chain([BINDINGS, LAYOUT, ASSIGNED].map(str::to_owned))
}

/// The file by which a later run knows these assigned `modules`.
pub fn assigned_list(modules: &[Contents]) -> Contents {
    let lines: String = modules.iter().map(|(name, bytes)| entry(name, bytes) + "\n").collect();
    (ASSIGNED.to_owned(), lines.into_bytes())
}

fn entry(name: &str, module: &[u8]) -> String {
    format!("{:08x} {name}", crc32fast::hash(module))
}

/// Whether glspv wrote the file at `path`, as opposed to a compiler or a person.
pub fn is_earlier_output(path: &Path) -> bool {
    let Some(mut file) = path.is_file().then(|| File::open(path).ok()).flatten() else {
        return false;
    };
    if path.ends_with(ASSIGNED) {
        return true;
    }
    if path.ends_with(BINDINGS) {
        // A file of pins has no entry points.
        let bindings = serde_json::from_reader::<_, glspv::convert::Bindings>(BufReader::new(file));
        return bindings.is_ok_and(|bindings| !bindings.entry_points.is_empty());
    }
    if path.ends_with(LAYOUT) {
        let layout = serde_json::from_reader::<_, serde_json::Value>(BufReader::new(file));
        return layout.is_ok_and(|layout| layout["needs"]["api_version"].is_array());
    }
    let (ours, mut header) = (rspirv::dr::ModuleHeader::new(0), [[0; 4]; 3]);
    let is_read = file.read_exact(header.as_flattened_mut()).is_ok();
    let [magic, _version, generator] = header.map(u32::from_le_bytes);
    is_read && (magic, generator) == (ours.magic_number, ours.generator) || is_assigned(path)
}

/// Whether the module at `path` is still the one that the list beside it names.
fn is_assigned(path: &Path) -> bool {
    let list = path.with_file_name(ASSIGNED);
    let Some(Ok(list)) = list.is_file().then(|| read_text(&list)) else { return false };
    let Ok(module) = read_module(path) else { return false };
    let wanted = entry(&path.file_name().unwrap_or_default().to_string_lossy(), &module);
    list.lines().any(|line| line == wanted)
}
