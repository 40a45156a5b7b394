//! The manifest of `glspv batch`.

use crate::failure::Failure;
use crate::linking::Linking;
use crate::load::Sources;
use crate::selection::{EntryChoice, SpecChoice};
use crate::target::TargetOption;
use crate::{files, target};
use glspv::Target;
use serde::Deserialize;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    target: Option<PathBuf>,
    #[serde(default)]
    separable: bool,
    names: Option<bool>,
    programs: NotEmpty<Program>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Program {
    name: Option<String>,
    files: NotEmpty<PathBuf>,
    target: Option<PathBuf>,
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

/// One program, with all of its options settled.
pub struct Job {
    pub name: String,
    pub sources: Sources,
    pub linking: Linking,
    pub target: Arc<Target>,
}

/// Reads a manifest. A program's own options beat the command line's, which beat the manifest's.
pub fn read(path: &Path, option: &TargetOption, linking: Linking) -> Result<Vec<Job>, Failure> {
    let manifest: Manifest = files::read_ron(path, glspv::ron_file::parse)?;
    let folder = path.parent().unwrap_or(Path::new(""));
    let default = Arc::new(match (&option.target, &manifest.target) {
        (None, Some(name)) => target::find(name, folder)?,
        _ => option.or(Target::desktop)?,
    });
    let names = !linking.no_names && manifest.names.unwrap_or(true);
    let mut targets = HashMap::<PathBuf, Arc<Target>>::new();
    let job = |program: Program| {
        let target = match program.target.map(|name| targets.entry(name)) {
            None => default.clone(),
            Some(Entry::Occupied(known)) => known.get().clone(),
            Some(Entry::Vacant(new)) => {
                let target = Arc::new(target::find(new.key(), folder)?);
                new.insert(target).clone()
            }
        };
        let listed = program.files.0.iter().map(|file| file.to_string_lossy());
        Ok(Job {
            name: program.name.unwrap_or_else(|| listed.collect::<Vec<_>>().join(" + ")),
            sources: Sources {
                files: program.files.0.iter().map(|file| folder.join(file)).collect(),
                entry: program.entry,
                spec: program.spec,
            },
            linking: Linking {
                separable: program.separable.unwrap_or(linking.separable || manifest.separable),
                no_names: !program.names.unwrap_or(names),
            },
            target,
        })
    };
    manifest.programs.0.into_iter().map(job).collect()
}
