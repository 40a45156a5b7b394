//! The manifest of `glspv batch`.

use crate::failure::Failure;
use crate::linking::Linking;
use crate::load::Sources;
use crate::selection::{EntryChoice, SpecChoice};
use crate::target::TargetOption;
use crate::{files, target};
use glspv::Target;
use ron::value::RawValue;
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    target: Option<Mention>,
    #[serde(default)]
    separable: bool,
    names: Option<bool>,
    programs: NotEmpty<Program>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Program {
    name: Option<String>,
    files: NotEmpty<Mention>,
    target: Option<Mention>,
    separable: Option<bool>,
    names: Option<bool>,
    #[serde(default)]
    entry: Vec<EntryChoice>,
    #[serde(default)]
    spec: Vec<SpecChoice>,
}

/// A list. An empty one would let a build pass that checks nothing.
#[derive(Deserialize)]
#[serde(try_from = "Vec<T>")]
struct NotEmpty<T>(Vec<T>);

impl<T> TryFrom<Vec<T>> for NotEmpty<T> {
    type Error = &'static str;

    fn try_from(list: Vec<T>) -> Result<Self, Self::Error> {
        if list.is_empty() { Err("this list cannot be empty") } else { Ok(NotEmpty(list)) }
    }
}

/// A path, and the address of its first byte in the manifest's text.
struct Mention {
    path: PathBuf,
    address: usize,
}

impl<'de> Deserialize<'de> for Mention {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // RON tells no positions, but a raw value is a slice of the text.
        let raw = <&RawValue>::deserialize(deserializer)?.trim();
        let path = raw.into_rust().map_err(|error| D::Error::custom(error.code))?;
        Ok(Mention { path, address: raw.get_ron().as_ptr().addr() })
    }
}

/// One program, with all of its options settled.
pub struct Job {
    pub name: String,
    pub sources: Sources,
    pub linking: Linking,
    pub target: Arc<Target>,
    /// For each file, the line of the manifest that names it.
    lines: Vec<usize>,
}

impl Job {
    /// Points `failure` at the first file that is not there, or else at the program's first.
    pub fn locate(&self, manifest: &Path, failure: Failure) -> Failure {
        let file = self.sources.files.iter().position(|file| !file.is_file());
        failure.at_line(manifest, self.lines[file.unwrap_or(0)])
    }
}

/// Reads a manifest. A program's own options beat the command line's, which beat the manifest's.
pub fn read(path: &Path, option: &TargetOption, linking: Linking) -> Result<Vec<Job>, Failure> {
    let text = files::read_text(path)?;
    let manifest: Manifest = files::parse_ron(path, &text, glspv::ron_file::parse)?;
    let breaks: Vec<_> = text.matches('\n').map(|found| found.as_ptr().addr()).collect();
    let line = |mention: &Mention| breaks.partition_point(|&at| at < mention.address) + 1;
    let folder = path.parent().unwrap_or(Path::new(""));
    let find = |name: &Mention| {
        target::find(&name.path, folder).map_err(|failure| failure.at_line(path, line(name)))
    };
    let default = Arc::new(match (&option.target, &manifest.target) {
        (None, Some(name)) => find(name)?,
        _ => option.or(Target::desktop)?,
    });
    let names = !linking.no_names && manifest.names.unwrap_or(true);
    let mut targets = HashMap::<PathBuf, Arc<Target>>::new();
    let job = |program: Program| {
        let target = match &program.target {
            None => default.clone(),
            Some(name) => match targets.entry(name.path.clone()) {
                Entry::Occupied(known) => known.get().clone(),
                Entry::Vacant(new) => new.insert(Arc::new(find(name)?)).clone(),
            },
        };
        let listed = program.files.0.iter().map(|file| file.path.to_string_lossy());
        Ok(Job {
            name: program.name.unwrap_or_else(|| listed.collect::<Vec<_>>().join(" + ")),
            sources: Sources {
                files: program.files.0.iter().map(|file| folder.join(&file.path)).collect(),
                entry: program.entry,
                spec: program.spec,
            },
            linking: Linking {
                separable: program.separable.unwrap_or(linking.separable || manifest.separable),
                no_names: !program.names.unwrap_or(names),
            },
            target,
            lines: program.files.0.iter().map(line).collect(),
        })
    };
    manifest.programs.0.into_iter().map(job).collect()
}
