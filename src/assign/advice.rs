//! Telling which errors of a link `assign` mends.

use super::{Pins, assign};
use crate::{Code, Diagnostic, Diagnostics, Program, Shader, Target};

const OF_LOCATIONS: &str =
    "`glspv assign` mends this; the likely cause is `--aml`, which numbers each stage from 0";
const OF_BINDINGS: &str =
    "`glspv assign` mends this; the likely cause is `--amb`, which numbers each stage from 0";
const OF_NO_NUMBER: &str = "`glspv assign` mends this, as does compiling with `--aml --amb`";

fn advice_for(code: Code) -> Option<&'static str> {
    use Code::*;
    match code {
        UniformClash | InterfaceMissing | InterfaceType | LocationAlias => Some(OF_LOCATIONS),
        BlockMismatch | CounterOverlap => Some(OF_BINDINGS),
        MissingDecoration => Some(OF_NO_NUMBER),
        _ => None,
    }
}

/// Adds advice to each of `errors` that is seen to be gone once `shaders` are assigned.
#[cold]
pub(crate) fn advise(
    errors: Diagnostics,
    shaders: &[&Shader<'_>],
    target: &Target,
    link: impl Fn(&[&Shader<'_>]) -> Result<Program, Diagnostics>,
) -> Diagnostics {
    if errors.iter().all(|error| advice_for(error.code).is_none()) {
        return errors;
    }
    let Ok(assigned) = assign(shaders.iter().copied(), target, &mut Pins::default()) else {
        return errors;
    };
    let shaders: Vec<_> = assigned.shaders.iter().collect();
    let remaining = link(&shaders).err().unwrap_or_default();
    let at_fault =
        |error: &Diagnostic| error.subjects.last().map(|it| (it.stage, it.declaration.clone()));
    errors.map(|error| {
        let remains = remaining.iter().any(|other| at_fault(other) == at_fault(error));
        if !remains && remaining.count() == remaining.len() {
            error.advice = advice_for(error.code).or(error.advice);
        }
    })
}
