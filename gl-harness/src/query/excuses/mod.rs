//! Recognizing the known differences between a driver's answers and glspv's, by their exact values.
//! There is one file for each kind of resource. A difference that none of them knows is a failure.

mod blocks;
mod captures;
mod case;
mod counters;
mod uniforms;
mod varyings;

pub(super) use case::{Case, Evidence};

use crate::rulings::Ruling;
use glspv_linker::query::ProgramInterface;

/// The ruling that covers `case`, on the drivers where that ruling applies.
pub(super) fn find(case: &Case<'_>) -> Option<Ruling> {
    let entry = case.entry;
    if let Some(block) = entry.block() {
        blocks::excuse(case, block)
    } else if let Some(binding) = entry.counter_binding() {
        counters::excuse(case, binding)
    } else if entry.is_varying() {
        varyings::excuse(case)
    } else if entry.interface == ProgramInterface::Uniform {
        uniforms::excuse(case)
    } else {
        captures::excuse(case)
    }
}
