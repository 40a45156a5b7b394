//! Replacing the output of an earlier run in a folder, whole or not at all.

use super::earlier::{is_earlier_output, module_name, output_names};
use crate::failure::Failure;
use glspv::Stage;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// The name and contents of a file to write.
pub type Contents = (String, Vec<u8>);

/// `<stage>.spv`, in the byte order that compilers write.
pub fn module(stage: Stage, words: &[u32]) -> Contents {
    (module_name(stage), words.iter().flat_map(|word| word.to_le_bytes()).collect())
}

/// Makes `files` the only output in `folder`, which is made if need be. Stages, bindings and a layout that
/// an earlier run left there are removed. Nothing changes if that would touch one of `inputs`, or fails.
pub fn write_all(folder: &Path, files: &[Contents], inputs: &[PathBuf]) -> Result<(), Failure> {
    fs::create_dir_all(folder).map_err(|error| Failure::of_file(folder, error))?;
    let is_written = |name: &str| files.iter().any(|file| file.0 == name);
    let mut old: Vec<_> = files.iter().map(|file| file.0.clone()).collect();
    old.extend(output_names().filter(|name| !is_written(name)));
    old.retain(|name| folder.join(name).symlink_metadata().is_ok());
    for name in &old {
        let path = folder.join(name);
        if let Some(cause) = objection(&path, is_written(name), inputs) {
            return Err(Failure::of_file(&path, format!("{cause}; choose another folder")));
        }
    }
    without_signals(|| replace(folder, &old, files))
}

/// Replaces the file at `path`, or the one that it links to, whole or not at all.
pub fn write_one(path: &Path, bytes: Vec<u8>) -> Result<(), Failure> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or(path.into());
    let write = || {
        let scratch = tempfile::TempDir::with_prefix_in(".glspv-", path.parent().unwrap_or(&path))?;
        fs::write(scratch.path().join("new"), bytes)?;
        fs::rename(scratch.path().join("new"), &path)
    };
    without_signals(|| write().map_err(|error| Failure::of_file(&path, error)))
}

/// Gives the file at `path` these `bytes`, unless it is one of `inputs`. One that has them already
/// keeps its date, so that a build does not compile what includes it again.
pub fn update(path: &Path, bytes: Vec<u8>, inputs: &[PathBuf]) -> Result<(), Failure> {
    if let Some(cause) = objection(path, true, inputs) {
        return Err(Failure::of_file(path, cause));
    }
    let failure = |error| Failure::of_file(path, error);
    match path.metadata() {
        // Renaming would put a file in the place of a pipe or a device.
        Ok(old) if !old.is_file() => return fs::write(path, bytes).map_err(failure),
        Ok(old)
            if old.len() == bytes.len() as u64 && fs::read(path).is_ok_and(|it| it == bytes) =>
        {
            return Ok(());
        }
        _ => path.parent().map_or(Ok(()), fs::create_dir_all).map_err(failure)?,
    }
    write_one(path, bytes)
}

/// Removes the file at `path`, if there is one and it is none of `inputs`.
pub fn remove(path: &Path, inputs: &[PathBuf]) -> Result<(), Failure> {
    match path.is_file() && objection(path, true, inputs).is_none() {
        true => fs::remove_file(path).map_err(|error| Failure::of_file(path, error)),
        false => Ok(()),
    }
}

/// Why the file at `path` must stay as it is.
fn objection(path: &Path, is_replaced: bool, inputs: &[PathBuf]) -> Option<String> {
    // Comparing opens both files, which could wait for ever on a pipe.
    let is_it = |input: &&PathBuf| {
        path.is_file() && input.is_file() && same_file::is_same_file(path, input).unwrap_or(false)
    };
    match inputs.iter().find(is_it) {
        Some(input) if is_replaced => {
            Some(format!("this would overwrite the input {}", input.display()))
        }
        Some(input) => {
            Some(format!("the input {} would pass for a part of the output", input.display()))
        }
        None if path.is_dir() => Some("this is a folder".to_owned()),
        None if is_replaced || is_earlier_output(path) => None,
        None => {
            Some("glspv did not write this, and it would pass for a part of the output".to_owned())
        }
    }
}

/// Writes `new` in a scratch folder, moves the `old` files there, and then moves the new ones out.
/// In that order, old and new files are never in `folder` together, even if the process is killed.
fn replace(folder: &Path, old: &[String], new: &[Contents]) -> Result<(), Failure> {
    let scratch = tempfile::TempDir::with_prefix_in(".glspv-", folder);
    let scratch = scratch.map_err(|error| Failure::of_file(folder, error))?;
    let failure = |name: &str, error: io::Error| Failure::of_file(&folder.join(name), error);
    for (name, bytes) in new {
        fs::write(scratch.path().join(name), bytes).map_err(|error| failure(name, error))?;
    }
    let away = old
        .iter()
        .map(|name| (name, folder.join(name), scratch.path().join(format!("old-{name}"))));
    let into_place =
        new.iter().map(|(name, _)| (name, scratch.path().join(name), folder.join(name)));
    let moves: Vec<_> = away.chain(into_place).collect();
    for (done, (name, from, to)) in moves.iter().enumerate() {
        if let Err(error) = fs::rename(from, to) {
            if moves[..done].iter().rev().any(|(_, from, to)| fs::rename(to, from).is_err()) {
                let cause = format!("{error}; the old files are in {}", scratch.keep().display());
                return Err(Failure::of_file(&folder.join(name), cause));
            }
            return Err(failure(name, error));
        }
    }
    Ok(())
}

/// Holds back Ctrl-C and other signals until `work` is done. The command has one thread here.
#[cfg(unix)]
fn without_signals(work: impl FnOnce() -> Result<(), Failure>) -> Result<(), Failure> {
    use nix::sys::signal::{SigSet, SigmaskHow};
    let trouble = |error| Failure::Trouble(format!("cannot hold back signals: {error}"));
    let before = SigSet::all().thread_swap_mask(SigmaskHow::SIG_BLOCK).map_err(trouble)?;
    let outcome = work();
    outcome.and(before.thread_set_mask().map_err(trouble))
}

#[cfg(not(unix))]
fn without_signals(work: impl FnOnce() -> Result<(), Failure>) -> Result<(), Failure> {
    work()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_that_fails_undoes_those_before_it() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("vertex.spv"), "old").unwrap();
        // The second move of one name finds nothing to move.
        let new = ["vertex.spv", "fragment.spv", "fragment.spv"].map(|name| (name.into(), vec![1]));
        replace(folder.path(), &["vertex.spv".into()], &new).unwrap_err();
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
        assert_eq!(fs::read(folder.path().join("vertex.spv")).unwrap(), b"old");
    }
}
