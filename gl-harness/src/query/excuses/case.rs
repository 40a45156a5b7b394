//! One difference with what is known around it, and the excuses that several kinds of resource share.

use crate::memory::Confirmed;
use crate::query::answers::{Entry, Lists};
use crate::query::declared::{Declared, Variable};
use crate::query::differences::Difference::{self, *};
use crate::rulings::{DEAD, HALF, MOVED, Ruling};
use glspv_linker::Stage;
use glspv_linker::query::{Program, Property};

/// What all the differences of one check are judged by.
pub struct Evidence<'a> {
    pub program: &'a Program,
    pub ours: &'a Lists,
    pub theirs: &'a Lists,
    /// Whether the driver was given GLSL, and not the modules.
    pub is_glsl: bool,
    pub confirmed: &'a Confirmed,
    pub declared: &'a Declared,
}

pub struct Case<'a> {
    pub evidence: &'a Evidence<'a>,
    /// glspv's resource, or the driver's if only the driver lists it.
    pub entry: &'a Entry,
    /// The driver's resource, if it has one.
    pub theirs: Option<&'a Entry>,
    pub difference: &'a Difference<'a>,
}

impl Case<'_> {
    /// The variables that the modules have at the place of the resource.
    pub fn variables(&self) -> Vec<&Variable> {
        self.evidence.declared.at(self.entry)
    }

    fn is_used_by(&self, stage: Stage) -> bool {
        self.variables().iter().any(|variable| variable.stage == stage)
    }

    /// The driver leaves out a resource, or one stage's use of it, that the modules do have.
    pub fn dead(&self) -> Option<Ruling> {
        match *self.difference {
            Missing => (!self.variables().is_empty()).then_some(DEAD.unconfirmed()),
            Value(property, [1], [0]) => self.is_used_by(property.stage()?).then_some(DEAD),
            _ => None,
        }
    }

    /// The driver says that a stage uses a uniform which only another stage's module uses.
    pub fn moved(&self) -> Option<Ruling> {
        let Value(property, [0], [1]) = *self.difference else { return None };
        (!self.is_used_by(property.stage()?) && !self.variables().is_empty()).then_some(MOVED)
    }

    /// Whether glspv's type and the driver's are one of `pairs`.
    pub fn has_types(&self, pairs: impl IntoIterator<Item = (u32, u32)>) -> bool {
        let Value(Property::Type, &[ours], &[theirs]) = *self.difference else { return false };
        pairs.into_iter().any(|pair| pair == (ours as u32, theirs as u32))
    }

    pub fn half_as_float(&self) -> Option<Ruling> {
        const FLOAT16_NV: u32 = 0x8FF8;
        let floats = [glow::FLOAT, glow::FLOAT_VEC2, glow::FLOAT_VEC3, glow::FLOAT_VEC4];
        self.has_types((FLOAT16_NV..).zip(floats)).then_some(HALF)
    }
}
