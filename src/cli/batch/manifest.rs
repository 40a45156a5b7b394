//! From the manifest of `glspv batch` to jobs.

use super::Arguments;
use super::expansion::{Matrix, Search, without_dots};
use crate::ceilings::{MANIFEST_BYTES, MANIFEST_PROGRAMS};
use crate::failure::Failure;
use crate::linking::Linking;
use crate::load::Sources;
use crate::selection::{EntryChoice, SpecChoice};
use crate::{files, target};
use glspv::Target;
use glspv_linker::ceiling::Budget;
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
    programs: NotEmpty<Listed>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Program {
    name: Option<String>,
    group: Option<String>,
    /// A glob. The files that differ only in their stages make one program, and so does a folder.
    for_each: Option<LocatedPath>,
    files: Option<NotEmpty<LocatedPath>>,
    target: Option<LocatedPath>,
    separable: Option<bool>,
    names: Option<bool>,
    #[serde(default, deserialize_with = "entry")]
    entry: Vec<EntryChoice>,
    #[serde(default, deserialize_with = "spec")]
    spec: Vec<SpecChoice>,
    #[serde(default, deserialize_with = "matrix")]
    matrix: Matrix,
    /// Stands before the names in its structs.
    prefix: Option<String>,
}

fn entry<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<EntryChoice>, D::Error> {
    with_example(deserializer, r#"entry: ["fragment=bloom"]"#)
}

fn spec<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<SpecChoice>, D::Error> {
    with_example(deserializer, r#"spec: ["COUNT=4", "fragment:0=true"]"#)
}

fn matrix<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Matrix, D::Error> {
    with_example(deserializer, r#"matrix: {"COUNT": [1, 4]}"#)
}

/// RON's own errors name only the token that it expects.
fn with_example<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    deserializer: D,
    example: &str,
) -> Result<T, D::Error> {
    T::deserialize(deserializer)
        .map_err(|error| D::Error::custom(format_args!("{error}; the form is `{example}`")))
}

/// A program that has files. An error in making it is reported with its line.
#[derive(Deserialize)]
#[serde(try_from = "Program")]
struct Listed(Program);

impl TryFrom<Program> for Listed {
    type Error = &'static str;

    fn try_from(program: Program) -> Result<Self, Self::Error> {
        let has_files = program.files.is_some() || program.for_each.is_some();
        has_files.then_some(Listed(program)).ok_or("a program needs `files` or `for_each`")
    }
}

/// A list. An empty one would let a build pass that checks nothing.
#[derive(Deserialize)]
#[serde(try_from = "Vec<T>")]
pub struct NotEmpty<T>(pub Vec<T>);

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
    pub prefix: Option<String>,
    pub sources: Sources,
    /// Where the values from the matrix start in `sources.spec`.
    pub matrix_start: usize,
    pub linking: Linking,
    pub target: Arc<Target>,
    /// For each file, the line of the manifest that names it.
    lines: Vec<usize>,
}

impl Job {
    /// About the bytes that it holds of the manifest.
    fn size(&self) -> usize {
        let Sources { files, entry, spec } = &self.sources;
        let texts = [Some(&self.name), self.group.as_ref(), self.prefix.as_ref()];
        let texts = texts.into_iter().flatten().chain(entry.iter().map(|choice| &choice.name));
        let paths = files.iter().chain(&self.pins).map(|file| file.as_os_str().len());
        let values = spec.iter().map(|choice| choice.key.to_string().len() + choice.value.len());
        texts.map(String::len).chain(paths).chain(values).map(|bytes| bytes + 16).sum()
    }

    /// Points `failure` at the first file that is not there, or else at the program's first.
    pub fn locate(&self, manifest: &Path, failure: Failure) -> Failure {
        let file = self.sources.files.iter().position(|file| !file.is_file());
        failure.at_line(manifest, self.lines[file.unwrap_or(0)])
    }
}

/// Reads the manifest. A program's own options beat the command line's, which
/// beat those at the top of the manifest.
pub fn jobs(arguments: &Arguments) -> Result<Vec<Job>, Failure> {
    let Arguments { manifest: path, options, assign, folder: converted, emit, .. } = arguments;
    let text = files::read_text(path)?;
    let manifest: Manifest = files::parse_ron(path, &text, glspv_linker::ron_file::parse)?;
    let folder = path.parent().unwrap_or(Path::new(""));
    let search = Search::new(folder, [assign, converted, emit].into_iter().flatten());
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
        manifest.programs.0.iter().filter_map(|it| it.0.group.as_ref()).collect();
    if let Some((group, file)) = manifest.pins.iter().find(|(group, _)| !groups.contains(group)) {
        let cause = format!("no program has the group `{}`", glspv::Printable(group));
        return Err(Failure::Trouble(cause).at_line(path, line(file)));
    }

    let (mut jobs, mut size) = (Vec::new(), Budget::new(MANIFEST_BYTES));
    for Listed(program) in manifest.programs.0 {
        let listed = program.files.as_ref().map_or(&[][..], |files| &files.0);
        let at =
            |name: &LocatedPath, cause: String| Failure::Trouble(cause).at_line(path, line(name));
        let mut common = Vec::new();
        for name in listed {
            let found = search.files(&name.path).map_err(|cause| at(name, cause))?;
            common.extend(found.into_iter().map(|file| (file, line(name))));
        }
        let instances = match &program.for_each {
            None => {
                let listed = listed.iter().map(|file| file.path.to_string_lossy());
                let name = program.name.clone();
                vec![(name.unwrap_or_else(|| listed.collect::<Vec<_>>().join(" + ")), Vec::new())]
            }
            Some(glob) => {
                let stems = search.programs(&glob.path).map_err(|cause| at(glob, cause))?;
                let instance = |(stem, files): (String, Vec<PathBuf>)| {
                    let name = program.name.as_ref().map(|name| format!("{name}/{stem}"));
                    (
                        name.unwrap_or(stem),
                        files.into_iter().map(|file| (file, line(glob))).collect(),
                    )
                };
                stems.into_iter().map(instance).collect()
            }
        };
        let mut linking = options.linking;
        linking.separable = program.separable.unwrap_or(separable);
        linking.no_names = !program.names.unwrap_or(names);
        let pins = program.group.as_ref().and_then(|group| manifest.pins.get(group));
        let target =
            program.target.as_ref().map_or(Ok(default_target.clone()), &mut find_target)?;

        let first = program.for_each.as_ref().unwrap_or_else(|| &listed[0]);
        let too_large = |fault: glspv::Fault| at(first, fault.message);
        let count = program.matrix.count().saturating_mul(instances.len() as u64);
        MANIFEST_PROGRAMS.check(count.saturating_add(jobs.len() as u64)).map_err(too_large)?;
        for (name, own) in instances {
            // A file can be named, and match a glob too.
            let mut seen = HashSet::new();
            let distinct = own.iter().chain(&common).filter(|it| seen.insert(without_dots(&it.0)));
            let (files, lines): (Vec<_>, Vec<_>) = distinct.cloned().unzip();
            for (label, values) in program.matrix.variants() {
                let job = Job {
                    name: if label.is_empty() { name.clone() } else { format!("{name}/{label}") },
                    is_named: program.name.is_some() || program.for_each.is_some(),
                    group: program.group.clone(),
                    pins: pins.map(|file| folder.join(&file.path)),
                    prefix: program.prefix.clone(),
                    sources: Sources {
                        files: files.clone(),
                        entry: program.entry.clone(),
                        spec: program.spec.iter().cloned().chain(values).collect(),
                    },
                    matrix_start: program.spec.len(),
                    linking,
                    target: target.clone(),
                    lines: lines.clone(),
                };
                size.spend(job.size() as u64).map_err(too_large)?;
                jobs.push(job);
            }
        }
    }
    Ok(jobs)
}
