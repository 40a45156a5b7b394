//! The parts of a manifest that stand for many files or programs: globs and matrices.

use super::manifest::NotEmpty;
use crate::selection::SpecChoice;
use glspv::Stage;
use ron::value::RawValue;
use serde::Deserialize;
use serde::de::{Deserializer, Error, MapAccess, Visitor};
use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::path::{Component, Path, PathBuf};

fn has_wildcard(text: &str) -> bool {
    text.contains(['*', '?', '['])
}

/// `path` without its `.` parts.
pub fn without_dots(path: &Path) -> PathBuf {
    path.components().filter(|part| *part != Component::CurDir).collect()
}

/// The folders of `glob` before its first wildcard.
fn fixed_part(glob: &Path) -> PathBuf {
    let is_fixed = |part: &Component<'_>| !has_wildcard(&part.as_os_str().to_string_lossy());
    glob.parent().unwrap_or(glob).components().take_while(is_fixed).collect()
}

/// The files of each program, by its name.
type Programs = BTreeMap<String, Vec<PathBuf>>;

/// Finds the files that a manifest means.
pub struct Search<'a> {
    /// The manifest's folder.
    folder: &'a Path,
    /// The folders that the batch writes modules under, if they exist.
    outputs: Vec<PathBuf>,
}

impl<'a> Search<'a> {
    pub fn new<'b>(folder: &'a Path, outputs: impl Iterator<Item = &'b PathBuf>) -> Self {
        Search { folder, outputs: outputs.filter_map(|it| it.canonicalize().ok()).collect() }
    }

    /// The files that `name` stands for, sorted. The name of a file that exists is no glob.
    pub fn files(&self, name: &Path) -> Result<Vec<PathBuf>, String> {
        let mut found = self.matches(name)?;
        if !self.is_literal(name) {
            found.retain(|file| !file.is_dir());
        }
        if found.is_empty() { Err(self.no_match(name)) } else { Ok(found) }
    }

    /// The files of each program that `glob` matches, by their paths from its first wildcard on.
    pub fn programs(&self, glob: &Path) -> Result<Programs, String> {
        let skipped = without_dots(&self.folder.join(fixed_part(glob))).components().count();
        let parts = |path: &Path| -> Vec<String> {
            without_dots(path).iter().skip(skipped).map(|it| it.to_string_lossy().into()).collect()
        };
        let (folders, files): (Vec<_>, Vec<_>) =
            self.matches(glob)?.into_iter().partition(|path| path.is_dir());
        let mut programs = Programs::new();
        if !files.iter().any(|file| file.extension().is_some_and(|it| it == "spv")) {
            for folder in folders {
                let inside = Search { folder: &folder, outputs: Vec::new() };
                let mut modules = inside.matches(Path::new("*.spv"))?;
                modules.retain(|file| !file.is_dir() && !self.is_output(glob, file));
                if !modules.is_empty() {
                    programs.insert(parts(&folder).join("/"), modules);
                }
            }
        }
        if !programs.is_empty() {
            return Ok(with_compute_apart(programs));
        }
        for file in files {
            let mut parts = parts(&file);
            let name = parts.pop().unwrap_or_default();
            parts.extend(Some(split_stage(&name).0.to_owned()).filter(|stem| !stem.is_empty()));
            if parts.is_empty() {
                let folder = file.parent().and_then(Path::file_name);
                parts.push(folder.map_or("main".into(), |name| name.to_string_lossy().into()));
            }
            programs.entry(parts.join("/")).or_default().push(file);
        }
        if programs.is_empty() {
            Err(self.no_match(glob))
        } else {
            Ok(with_compute_apart(programs))
        }
    }

    fn is_literal(&self, name: &Path) -> bool {
        self.folder.join(name).exists() || !has_wildcard(&name.to_string_lossy())
    }

    fn no_match(&self, name: &Path) -> String {
        format!("no file matches `{}`", self.folder.join(name).display())
    }

    /// The files and folders that `name` stands for, sorted.
    fn matches(&self, name: &Path) -> Result<Vec<PathBuf>, String> {
        let path = self.folder.join(name);
        if crate::files::is_standard_input(&path) {
            return Ok(vec![Path::new(".").join(name)]);
        }
        if self.is_literal(name) {
            return Ok(vec![path]);
        }
        let pattern = Path::new(&glob::Pattern::escape(&self.folder.to_string_lossy())).join(name);
        let options =
            glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
        let found = glob::glob_with(&pattern.to_string_lossy(), options);
        let found =
            found.map_err(|error| format!("`{}` is not a glob: {}", name.display(), error.msg))?;
        let mut found: Vec<_> =
            found.collect::<Result<_, _>>().map_err(|error| error.to_string())?;
        found.retain(|file| !self.is_output(name, file));
        found.sort();
        Ok(found)
    }

    /// Whether `file` is where this batch writes a program, and only a wildcard of `glob` led there.
    fn is_output(&self, glob: &Path, file: &Path) -> bool {
        let whole = |folder: &Path| Path::new(".").join(folder).canonicalize().ok();
        let is_under = |root: &PathBuf| {
            file.parent().and_then(whole).is_some_and(|it| it.starts_with(root) && it != *root)
                && whole(&self.folder.join(fixed_part(glob)))
                    .is_some_and(|it| !it.starts_with(root))
        };
        crate::files::output_names().any(|name| file.ends_with(name))
            && self.outputs.iter().any(is_under)
    }
}

/// A file's `name` without `.spv` and its stage, and that stage.
fn split_stage(name: &str) -> (&str, Option<Stage>) {
    let name = name.strip_suffix(".spv").unwrap_or(name);
    let (stem, last) = name.rsplit_once('.').unwrap_or(("", name));
    let stage = match last {
        "vert" | "vs" => Some(Stage::Vertex),
        "tesc" | "tcs" | "hs" => Some(Stage::TessControl),
        "tese" | "tes" | "ds" => Some(Stage::TessEvaluation),
        "geom" | "gs" => Some(Stage::Geometry),
        "frag" | "fs" | "ps" => Some(Stage::Fragment),
        "comp" | "cs" => Some(Stage::Compute),
        _ => last.parse().ok(),
    };
    (if stage.is_some() { stem } else { name }, stage)
}

/// A compute shader is alone in its program, so one among other stages becomes `NAME.comp`.
fn with_compute_apart(programs: Programs) -> Programs {
    let is_compute = |file: &PathBuf| {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        split_stage(&name).1 == Some(Stage::Compute)
    };
    let mut apart = Programs::new();
    for (name, files) in programs {
        let is_mixed = !files.iter().all(is_compute);
        for file in files {
            let suffix = if is_mixed && is_compute(&file) { ".comp" } else { "" };
            apart.entry(format!("{name}{suffix}")).or_default().push(file);
        }
    }
    apart
}

/// For each of some specialization constants, the values to build with, each with its label.
#[derive(Default)]
pub struct Matrix(Vec<Vec<(String, SpecChoice)>>);

impl Matrix {
    /// How many variants there are.
    pub fn count(&self) -> u64 {
        self.0.iter().fold(1, |count, values| count.saturating_mul(values.len() as u64))
    }

    /// Each combination of values, with the last constant's changing fastest, and its label.
    pub fn variants(&self) -> impl Iterator<Item = (String, Vec<SpecChoice>)> {
        (0..self.count()).map(|mut number| {
            let pick = |values: &Vec<(String, SpecChoice)>| {
                let at = number % values.len() as u64;
                number /= values.len() as u64;
                values[at as usize].clone()
            };
            let picked: Vec<_> = self.0.iter().rev().map(pick).collect();
            let (labels, choices): (Vec<_>, _) = picked.into_iter().rev().unzip();
            (labels.join(","), choices)
        })
    }
}

impl<'de> Deserialize<'de> for Matrix {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Matrix::default())
    }
}

impl<'de> Visitor<'de> for Matrix {
    type Value = Matrix;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(r#"a map such as {"COUNT": [1, 4]}"#)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Matrix, A::Error> {
        let mut keys = HashSet::new();
        while let Some((Word(key), NotEmpty(values))) = map.next_entry()? {
            if !keys.insert(key.clone()) {
                return Err(A::Error::custom(format_args!("the matrix has `{key}` twice")));
            }
            let choice = |Word(value)| {
                let text = format!("{key}={value}");
                // The label names a folder, and Windows takes no colon there.
                Ok((text.replace(':', "."), text.parse().map_err(A::Error::custom)?))
            };
            self.0.push(values.into_iter().map(choice).collect::<Result<_, _>>()?);
        }
        Ok(self)
    }
}

/// A string's text, or a number or boolean as it is written, since a module gives its type.
struct Word(String);

impl<'de> Deserialize<'de> for Word {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let raw = <&RawValue>::deserialize(deserializer)?.trim();
        Ok(Word(raw.into_rust().unwrap_or_else(|_| raw.get_ron().to_owned())))
    }
}
