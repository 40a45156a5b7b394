//! What a manifest can say. Its programs are handed on one by one, as they are read.

use crate::selection::{EntryChoice, SpecChoice};
use ron::value::RawValue;
use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use std::fmt;
use std::path::PathBuf;

const EMPTY: &str = "this list cannot be empty";

/// What holds for all programs.
#[derive(Clone, Default, PartialEq)]
pub struct Settings {
    pub target: Option<Mention>,
    pub separable: bool,
    pub names: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Program {
    pub name: Option<String>,
    pub files: NotEmpty<Mention>,
    pub target: Option<Mention>,
    pub separable: Option<bool>,
    pub names: Option<bool>,
    #[serde(default)]
    pub entry: Vec<EntryChoice>,
    #[serde(default)]
    pub spec: Vec<SpecChoice>,
}

/// A list. An empty one would let a build pass that checks nothing.
#[derive(Deserialize)]
#[serde(try_from = "Vec<T>")]
pub struct NotEmpty<T>(pub Vec<T>);

impl<T> TryFrom<Vec<T>> for NotEmpty<T> {
    type Error = &'static str;

    fn try_from(list: Vec<T>) -> Result<Self, Self::Error> {
        if list.is_empty() { Err(EMPTY) } else { Ok(NotEmpty(list)) }
    }
}

/// A path, and the address of its first byte in the manifest's text.
#[derive(Clone, PartialEq)]
pub struct Mention {
    pub path: PathBuf,
    pub address: usize,
}

impl<'de> Deserialize<'de> for Mention {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // RON tells no positions, but a raw value is a slice of the text.
        let raw = <&RawValue>::deserialize(deserializer)?.trim();
        let path = raw.into_rust().map_err(|error| D::Error::custom(error.code))?;
        Ok(Mention { path, address: raw.get_ron().as_ptr().addr() })
    }
}

/// Reads a manifest and gives its settings. The function gets each program, with the settings so far.
pub struct Manifest<F>(pub F);

#[derive(Clone, Copy, Deserialize)]
#[serde(field_identifier, rename_all = "lowercase")]
enum Field {
    Target,
    Separable,
    Names,
    Programs,
}

const FIELDS: &[&str] = &["target", "separable", "names", "programs"];

impl<'de, F: FnMut(&Settings, Program)> DeserializeSeed<'de> for Manifest<F> {
    type Value = Settings;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Settings, D::Error> {
        deserializer.deserialize_struct("Manifest", FIELDS, self)
    }
}

impl<'de, F: FnMut(&Settings, Program)> Visitor<'de> for Manifest<F> {
    type Value = Settings;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("struct Manifest")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Settings, A::Error> {
        let (mut settings, mut is_seen) = (Settings::default(), [false; FIELDS.len()]);
        while let Some(field) = map.next_key::<Field>()? {
            if std::mem::replace(&mut is_seen[field as usize], true) {
                return Err(A::Error::duplicate_field(FIELDS[field as usize]));
            }
            match field {
                Field::Target => settings.target = map.next_value()?,
                Field::Separable => settings.separable = map.next_value()?,
                Field::Names => settings.names = map.next_value()?,
                Field::Programs => {
                    map.next_value_seed(Programs(|program| self.0(&settings, program)))?
                }
            }
        }
        if is_seen[Field::Programs as usize] {
            Ok(settings)
        } else {
            Err(A::Error::missing_field("programs"))
        }
    }
}

struct Programs<F>(F);

impl<'de, F: FnMut(Program)> DeserializeSeed<'de> for Programs<F> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de, F: FnMut(Program)> Visitor<'de> for Programs<F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a sequence")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<(), A::Error> {
        self.0(list.next_element()?.ok_or_else(|| A::Error::custom(EMPTY))?);
        while let Some(program) = list.next_element()? {
            self.0(program);
        }
        Ok(())
    }
}
