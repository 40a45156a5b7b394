//! Which differences between the driver's answers and glspv's are known, and whose fault they are.
//!
//! `docs/drivers.md` lists the same. Any other difference is a failure.

use super::answers::Entry;
use crate::memory::Doubted;
use crate::{Judgement, Witness};
use glspv_linker::query::{Program, ProgramInterface, Property};
use std::fmt;

pub(super) enum Difference<'a> {
    /// Only glspv lists the resource.
    Missing,
    /// Only the driver does.
    Extra,
    /// glspv's value, then the driver's.
    Value(Property, &'a [i32], &'a [i32]),
}

impl fmt::Display for Difference<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Difference::Missing => f.write_str("the driver does not list it"),
            Difference::Extra => f.write_str("only the driver lists it"),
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

type Ruling = (Judgement, &'static str);

/// What is known when the differences of one interface are judged.
pub(super) struct Evidence<'a> {
    program: &'a Program,
    witness: Witness,
    doubted: &'a Doubted,
    theirs: &'a [Entry],
}

impl<'a> Evidence<'a> {
    pub fn new(
        program: &'a Program,
        witness: Witness,
        doubted: &'a Doubted,
        theirs: &'a [Entry],
    ) -> Self {
        Evidence { program, witness, doubted, theirs }
    }

    pub fn judge(&self, entry: &Entry, difference: &Difference<'_>) -> Ruling {
        let ruling =
            self.of_layout(entry, difference).or_else(|| self.of_loose_uniform(entry, difference));
        ruling.unwrap_or((Judgement::Failure, ""))
    }

    fn of_layout(&self, entry: &Entry, difference: &Difference<'_>) -> Option<Ruling> {
        let block = entry.block()?;
        let is_member = entry.get(Property::Offset).is_some();
        let is_layout = match difference {
            Difference::Value(property, ..) => property.stage().is_none(),
            _ => is_member,
        };
        (is_layout && !self.doubted.contains(&block))
            .then_some((Judgement::DriverFault, "memory agrees with glspv"))
    }

    fn of_loose_uniform(&self, entry: &Entry, difference: &Difference<'_>) -> Option<Ruling> {
        if entry.interface != ProgramInterface::Uniform {
            return None;
        }
        entry.get(Property::Location)?;
        let _ = (self.program, self.theirs, self.witness);
        matches!(difference, Difference::Missing)
            .then_some((Judgement::Allowed, "a driver drops uniforms that it finds dead"))
    }
}
