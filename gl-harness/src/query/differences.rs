//! The ways in which two answers about one resource can differ.

use super::answers::Entry;
use crate::verdict::Witness;
use glspv_linker::query::Property;
use std::fmt;

pub(super) enum Difference<'a> {
    /// Only glspv lists the resource.
    Missing,
    /// Only the driver does.
    Extra,
    /// A property, with glspv's value and then the driver's.
    Value(Property, &'a [i32], &'a [i32]),
    /// The driver gives it this other name.
    Name(&'a str),
    /// How the first values differ, and whether the driver's are all 0.
    InitialValue {
        detail: String,
        is_zero: bool,
    },
    NoInitialValue,
}

impl<'a> Difference<'a> {
    /// For each answer, how it differs, or `None` if it is equal. A driver need not report names from SPIR-V.
    pub fn between(
        ours: &'a Entry,
        theirs: &'a Entry,
        witness: Witness,
    ) -> impl Iterator<Item = Option<Self>> {
        let values = ours.answers.iter().zip(&theirs.answers);
        let values = values
            .map(|((property, a), (_, b))| (a != b).then_some(Difference::Value(*property, a, b)));
        let name = (ours.name != theirs.name).then_some(Difference::Name(&theirs.name));
        values.chain((witness == Witness::Glsl && ours.interface.has_names()).then_some(name))
    }
}

impl fmt::Display for Difference<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Difference::Missing => f.write_str("the driver does not list it"),
            Difference::Extra => f.write_str("only the driver lists it"),
            Difference::Name(name) => write!(f, "the driver calls it `{name}`"),
            Difference::NoInitialValue => f.write_str("the driver does not tell its initial value"),
            Difference::InitialValue { ref detail, .. } => f.write_str(detail),
            Difference::Value(Property::Type, [ours], [theirs]) => {
                write!(f, "type is {ours:#06x} for glspv, {theirs:#06x} for the driver")
            }
            Difference::Value(Property::ActiveVariables, ..) => {
                f.write_str("the driver's active_variables are at other offsets")
            }
            Difference::Value(property, [ours], [theirs]) => {
                write!(f, "{} is {ours} for glspv, {theirs} for the driver", property.name())
            }
            Difference::Value(property, ours, theirs) => {
                write!(f, "{} is {ours:?} for glspv, {theirs:?} for the driver", property.name())
            }
        }
    }
}
