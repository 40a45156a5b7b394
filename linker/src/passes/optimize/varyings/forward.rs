//! Telling a stage which of its inputs are constant, and which are the same as another.

use super::accesses::{self, Accesses};
use super::{End, pairs, rename};
use crate::diagnostic::Fault;
use crate::ir::*;
use crate::passes::run;
use hashbrown::HashMap;
use hashbrown::hash_map::Entry;

/// Says whether `consumer` has changed. The outputs that it no longer reads are left to the caller.
pub(in crate::passes::optimize) fn forward(
    producer: &Executable,
    consumer: &mut Executable,
) -> Result<bool, Fault> {
    let written = accesses::survey(producer, Mode::Output);
    let mut pairs = pairs(producer, consumer);
    pairs.retain(|(output, input)| {
        let Accesses { is_irregular, ref writes, .. } = written[output.variable];
        !is_irregular
            && !writes.is_empty()
            && output.ty == input.ty
            && output.ty.shape().is_some_and(|shape| shape.scalar.bytes() >= 4)
    });
    // Most programs have neither kind, which their first stores tell without a look at the consumer.
    let mut values: smallvec::SmallVec<[Value; 12]> =
        pairs.iter().map(|pair| written[pair.0.variable].writes[0].value).collect();
    values.sort_unstable();
    if values.last().is_none_or(|last| last.as_constant().is_none())
        && values.is_sorted_by(|a, b| a < b)
    {
        return Ok(false);
    }
    let read = accesses::survey(consumer, Mode::Input);
    let (mut constants, mut renamed, mut firsts) = (Vec::new(), Vec::new(), HashMap::new());
    for (output, input) in pairs.iter().filter(|pair| !read[pair.1.variable].is_irregular) {
        let writes = &written[output.variable].writes[..];
        // Where an output is not written it is undefined, and may as well be the same.
        let constant = writes[0]
            .value
            .as_constant()
            .filter(|_| writes.iter().all(|write| write.value == writes[0].value));
        if let Some(copy) =
            constant.and_then(|it| consumer.declarations.import(&producer.declarations, it))
        {
            constants.push((input.variable, copy));
            continue;
        }
        let declared = |stage: &Executable, end: &End| {
            let data = &stage.declarations.variables[end.variable];
            (data.ty, data.qualifiers)
        };
        match firsts.entry((writes, declared(producer, output), declared(consumer, input))) {
            Entry::Occupied(first) => renamed.push((input.variable, *first.get())),
            Entry::Vacant(place) => _ = place.insert(input.variable),
        }
    }
    if constants.is_empty() && renamed.is_empty() {
        return Ok(false);
    }
    constants.sort_unstable();
    run(consumer, "forward outputs", |code| {
        rename(code, &mut renamed);
        accesses::replace_all(code, &constants, |_, &constant, _, _| Ok(Some(constant.into())))
    })?;
    Ok(true)
}
