//! What each generated name stands for, so that two programs can be compared by them.

use super::fields::Element;
use super::plan::Plan;
use super::{Language, StructOptions, constants};
use crate::Fault;
use crate::host::Reflection;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Meaning {
    /// A constant's value, or a field's offset.
    pub number: u64,
    /// The struct that a field holds.
    pub ty: Option<String>,
    lengths: Vec<u64>,
}

impl Meaning {
    pub fn ty(&self) -> Option<&String> {
        self.ty.as_ref()
    }

    /// Whether it lacks an element that `other` has. A runtime array, of length 0, lacks none.
    pub fn is_shorter_than(&self, other: &Meaning) -> bool {
        self.lengths.len() != other.lengths.len()
            || self.lengths.iter().zip(&other.lengths).any(|(own, other)| (1..*other).contains(own))
    }
}

/// Each constant, and each field as `Struct.field`. They are C's, which reserves the most names.
pub fn meanings(reflection: &Reflection) -> Result<BTreeMap<String, Meaning>, Fault> {
    let options = StructOptions::new(Language::C);
    let mut plan = Plan::of(reflection, &options)?;
    let mut all = BTreeMap::new();
    for (name, number) in constants::list(reflection, &mut plan).numbers {
        all.insert(name, Meaning { number: number.into(), ..Meaning::default() });
    }
    for structure in &plan.structs {
        for field in structure.fields.iter().filter(|field| !field.comment.is_empty()) {
            let ty = match field.element {
                Element::Struct(index) => Some(plan.structs[index].name.clone()),
                Element::Scalar(_) => None,
            };
            let meaning = Meaning { number: field.offset, ty, lengths: field.lengths.clone() };
            all.insert(format!("{}.{}", structure.name, field.name), meaning);
        }
    }
    Ok(all)
}
