//! From the manifest of `glspv batch` to jobs.

use crate::failure::Failure;
use crate::linking::Linking;
use crate::load::Sources;
use crate::options::Options;
use crate::selection::{EntryChoice, SpecChoice};
use crate::{files, target};
use glspv::Target;
use ron::value::RawValue;
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Manifest {
    target: Option<LocatedPath>,
    #[serde(default)]
    separable: bool,
    names: Option<bool>,
    /// The file of pins of each group that has one.
    #[serde(default)]
    pins: HashMap<String, LocatedPath>,
    programs: NotEmpty<Program>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Program {
    name: Option<String>,
    group: Option<String>,
    files: NotEmpty<LocatedPath>,
    target: Option<LocatedPath>,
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
struct LocatedPath {
    path: PathBuf,
    address: usize,
}

impl<'de> Deserialize<'de> for LocatedPath {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // RON tells no positions, but a raw value is a slice of the text.
        let raw = <&RawValue>::deserialize(deserializer)?.trim();
        let path = raw.into_rust().map_err(|error| D::Error::custom(error.code))?;
        Ok(LocatedPath { path, address: raw.get_ron().as_ptr().addr() })
    }
}

/// One program, with all of its options decided.
pub struct Job {
    pub name: String,
    /// Whether the manifest gives the name, which is otherwise made of the files'.
    pub is_named: bool,
    pub group: Option<String>,
    pub pins: Option<PathBuf>,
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

/// Reads the manifest at `path`. A program's own options beat the command line's `options`, which
/// beat those at the top of the manifest.
pub fn jobs(path: &Path, options: &Options) -> Result<Vec<Job>, Failure> {
    let text = files::read_text(path)?;
    let manifest: Manifest = files::parse_ron(path, &text, glspv_linker::ron_file::parse)?;
    let folder = path.parent().unwrap_or(Path::new(""));
    let line_breaks: Vec<_> = text.matches('\n').map(|found| found.as_ptr().addr()).collect();
    let line = |name: &LocatedPath| line_breaks.partition_point(|&at| at < name.address) + 1;

    let mut targets = HashMap::<PathBuf, Arc<Target>>::new();
    let mut find_target = |name: &LocatedPath| -> Result<_, Failure> {
        if !targets.contains_key(&name.path) {
            let found = target::find(&name.path, folder);
            let found = found.map_err(|failure| failure.at_line(path, line(name)))?;
            targets.insert(name.path.clone(), Arc::new(found));
        }
        Ok(targets[&name.path].clone())
    };
    let default_target = match (&options.target.target, &manifest.target) {
        (None, Some(name)) => find_target(name)?,
        _ => Arc::new(options.target.or(Target::desktop)?),
    };
    let separable = options.linking.separable || manifest.separable;
    let names = !options.linking.no_names && manifest.names.unwrap_or(true);

    let groups: HashSet<_> =
        manifest.programs.0.iter().filter_map(|it| it.group.as_ref()).collect();
    if let Some((group, file)) = manifest.pins.iter().find(|(group, _)| !groups.contains(group)) {
        let cause = format!("no program has the group `{}`", glspv::Printable(group));
        return Err(Failure::Trouble(cause).at_line(path, line(file)));
    }

    let job = |program: Program| {
        let files = &program.files.0;
        let listed = files.iter().map(|file| file.path.to_string_lossy());
        let mut linking = options.linking;
        linking.separable = program.separable.unwrap_or(separable);
        linking.no_names = !program.names.unwrap_or(names);
        let pins = program.group.as_ref().and_then(|group| manifest.pins.get(group));
        Ok(Job {
            is_named: program.name.is_some(),
            pins: pins.map(|file| folder.join(&file.path)),
            group: program.group,
            name: program.name.unwrap_or_else(|| listed.collect::<Vec<_>>().join(" + ")),
            sources: Sources {
                files: files.iter().map(|file| folder.join(&file.path)).collect(),
                entry: program.entry,
                spec: program.spec,
            },
            linking,
            target: program.target.as_ref().map_or(Ok(default_target.clone()), &mut find_target)?,
            lines: files.iter().map(line).collect(),
        })
    };
    manifest.programs.0.into_iter().map(job).collect()
}
