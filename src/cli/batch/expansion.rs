//! The parts of a manifest that stand for many files or programs: globs and matrices.

use super::manifest::NotEmpty;
use crate::selection::SpecChoice;
use ron::value::RawValue;
use serde::Deserialize;
use serde::de::{Deserializer, Error, MapAccess, Visitor};
use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::path::{Component, Path, PathBuf};

fn has_wildcard(text: &str) -> bool {
    text.contains(['*', '?', '['])
}

/// The files that `name` stands for in `folder`, sorted. The name of a file that exists is no glob.
pub fn files(folder: &Path, name: &Path) -> Result<Vec<PathBuf>, String> {
    let path = folder.join(name);
    if crate::files::is_standard_input(&path) {
        return Ok(vec![Path::new(".").join(name)]);
    }
    if path.exists() || !has_wildcard(&name.to_string_lossy()) {
        return Ok(vec![path]);
    }
    let pattern = Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(name);
    let options =
        glob::MatchOptions { require_literal_leading_dot: true, ..glob::MatchOptions::new() };
    let found = glob::glob_with(&pattern.to_string_lossy(), options);
    let found =
        found.map_err(|error| format!("`{}` is not a glob: {}", name.display(), error.msg))?;
    let mut found: Vec<_> = found.collect::<Result<_, _>>().map_err(|error| error.to_string())?;
    found.retain(|file| !file.is_dir());
    found.sort();
    if found.is_empty() { Err(format!("no file matches `{}`", path.display())) } else { Ok(found) }
}

/// The files that `glob` matches, by their paths from its first wildcard up to their first extension.
pub fn by_stem(folder: &Path, glob: &Path) -> Result<BTreeMap<String, Vec<PathBuf>>, String> {
    let is_named = |part: &Component<'_>| *part != Component::CurDir;
    let is_fixed = |part: &Component<'_>| !has_wildcard(&part.as_os_str().to_string_lossy());
    let fixed: PathBuf = glob.parent().unwrap_or(glob).components().take_while(is_fixed).collect();
    let skipped = folder.join(fixed).components().filter(is_named).count();
    let mut stems = BTreeMap::<_, Vec<_>>::new();
    for file in files(folder, glob)? {
        let parts = file.components().filter(is_named).skip(skipped);
        let mut parts: Vec<_> =
            parts.map(|part| part.as_os_str().to_string_lossy().into_owned()).collect();
        if let Some(name) = parts.last_mut() {
            name.truncate(name.find('.').filter(|&dot| dot > 0).unwrap_or(name.len()));
        }
        stems.entry(parts.join("/")).or_default().push(file);
    }
    Ok(stems)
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
