//! The values of `--entry` and `--spec`.

use glspv::Stage;
use glspv::ir::Scalar;
use serde::Deserialize;
use std::fmt;
use std::str::FromStr;

/// `STAGE=NAME`.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct EntryChoice {
    pub stage: Stage,
    pub name: String,
}

impl FromStr for EntryChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (stage, name) = text.split_once('=').ok_or(format!("`{text}` is not STAGE=NAME"))?;
        Ok(EntryChoice { stage: stage.parse()?, name: name.to_owned() })
    }
}

impl TryFrom<String> for EntryChoice {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

/// How a specialization constant is named.
#[derive(Clone, Debug)]
pub enum ConstantKey {
    Id(u32),
    Name(String),
}

impl fmt::Display for ConstantKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            ConstantKey::Id(id) => id.fmt(f),
            ConstantKey::Name(name) => write!(f, "`{name}`"),
        }
    }
}

/// `[STAGE:]ID=VALUE` or `[STAGE:]NAME=VALUE`. The value stays text until a module gives its type.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct SpecChoice {
    pub stage: Option<Stage>,
    pub key: ConstantKey,
    pub value: String,
}

impl FromStr for SpecChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (key, value) = text
            .split_once('=')
            .ok_or(format!("`{text}` is not [STAGE:]ID=VALUE or [STAGE:]NAME=VALUE"))?;
        let (stage, id) = match key.split_once(':') {
            Some((stage, id)) => (Some(stage.trim().parse()?), id),
            None => (None, key),
        };
        let key = match id.trim() {
            name if name.starts_with(|first: char| first.is_alphabetic() || first == '_') => {
                ConstantKey::Name(name.to_owned())
            }
            id => ConstantKey::Id(
                id.parse().map_err(|_| format!("`{id}` is not a constant's numeric id or name"))?,
            ),
        };
        Ok(SpecChoice { stage, key, value: value.trim().to_owned() })
    }
}

impl TryFrom<String> for SpecChoice {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl SpecChoice {
    /// The value's bits, if it is one that `scalar` can hold.
    pub fn bits(&self, scalar: Scalar) -> Option<u64> {
        let text = self.value.as_str();
        let fits = |bits: &u64| scalar == Scalar::Bool || scalar.truncate(*bits) == *bits;
        if let Some(digits) = text.strip_prefix("0x").or(text.strip_prefix("0X")) {
            return u64::from_str_radix(digits, 16).ok().filter(fits);
        }
        match scalar {
            Scalar::Bool => match text {
                "true" | "1" => Some(1),
                "false" | "0" => Some(0),
                _ => None,
            },
            _ if scalar.is_float() => {
                let value: f64 = text.parse().ok()?;
                let bits = scalar.float_bits(value);
                (scalar.to_float(bits).is_finite() == value.is_finite()).then_some(bits)
            }
            _ if scalar.is_signed() => {
                let value: i64 = text.parse().ok()?;
                let bits = scalar.truncate(value as u64);
                (scalar.sign_extend(bits) == value).then_some(bits)
            }
            _ => text.parse().ok().filter(fits),
        }
    }
}
