//! Leaving the components that the next stage does not read out of a vector.

use super::accesses;
use super::{End, components_read, pairs, succeed};
use crate::diagnostic::Fault;
use crate::ir::*;
use crate::passes::optimize::liveness::Mask;
use crate::passes::run;
use crate::passes::varyings::vertices;
use smallvec::SmallVec;

/// The variable that takes the place of one end of a varying.
struct Narrowed {
    variable: Variable,
    old: Shape,
    /// The components that stay, in order.
    kept: SmallVec<[u8; 4]>,
}

/// Says whether the two stages have changed.
pub(in crate::passes::optimize) fn narrow(
    producer: &mut Executable,
    consumer: &mut Executable,
    read: &Arena<Variable, Mask>,
) -> Result<bool, Fault> {
    let vector =
        |end: &End| end.ty.shape().filter(|shape| !shape.is_matrix() && shape.scalar.bytes() == 4);
    let partly_read = |&(output, input): &(End, End)| {
        let (given, taken) = (vector(&output)?, vector(&input)?);
        let kept: SmallVec<[u8; 4]> = (0..taken.rows)
            .filter(|row| components_read(read, input.variable) >> row & 1 != 0)
            .collect();
        ((1..given.rows.into()).contains(&kept.len()) && !output.is_captured)
            .then_some(([(output, given), (input, taken)], kept))
    };
    let mut found: Vec<_> = pairs(producer, consumer).iter().filter_map(partly_read).collect();
    if found.is_empty() {
        return Ok(false);
    }
    let (written, loaded) =
        (accesses::survey(producer, Mode::Output), accesses::survey(consumer, Mode::Input));
    found.retain(|([(output, _), (input, _)], _)| {
        let written = &written[output.variable];
        !written.is_irregular && !written.is_loaded && !loaded[input.variable].is_irregular
    });
    for (side, stage) in [producer, consumer].into_iter().enumerate().filter(|_| !found.is_empty())
    {
        run(stage, "narrow varyings", |stage| {
            let mut narrowed: Vec<_> =
                found.iter().map(|(ends, kept)| declare(stage, ends[side], kept)).collect();
            narrowed.sort_unstable_by_key(|entry| entry.0);
            accesses::replace_all(stage, &narrowed, access)
        })?;
    }
    Ok(!found.is_empty())
}

fn declare(stage: &mut Executable, (end, old): (End, Shape), kept: &[u8]) -> (Variable, Narrowed) {
    let element = Type::vector(old.scalar, kept.len() as u8);
    let ty = match vertices(stage, &stage.declarations.variables[end.variable]) {
        Some(array) => stage.declarations.types.intern(Kind::Array(Array { element, ..array })),
        None => element,
    };
    let variable = succeed(stage, end.variable, |data| data.ty = ty);
    (end.variable, Narrowed { variable, old, kept: kept.into() })
}

fn access(
    editor: &mut Editor<'_>,
    narrowed: &Narrowed,
    vertex: Option<Value>,
    stored: Option<Value>,
) -> Result<Option<Value>, Fault> {
    let whole = editor.variable(narrowed.variable);
    let deref = vertex.map_or(Ok(whole), |vertex| editor.step(whole, vertex))?;
    if let Some(stored) = stored {
        let kept = swizzle(editor, stored, &narrowed.kept)?;
        return editor.store(deref, kept).map(|()| None);
    }
    // A component that is not read may be anything.
    let position = |row| narrowed.kept.iter().position(|&kept| kept == row).unwrap_or(0) as u8;
    let (loaded, picks): (_, SmallVec<[u8; 4]>) =
        (editor.load(deref)?, (0..narrowed.old.rows).map(position).collect());
    swizzle(editor, loaded, &picks).map(Some)
}

/// The components `picks` of a scalar or vector.
fn swizzle(builder: &mut Builder<'_>, value: Value, picks: &[u8]) -> Result<Value, Fault> {
    let from =
        builder.type_of(value).shape().ok_or_else(|| invalid("a varying is not a vector"))?;
    let ty = Type::vector(from.scalar, picks.len() as u8);
    Ok(match (from.rows, picks) {
        (1, [_]) => value,
        (1, _) => builder.emit(Op::Construct, ty, &[value; 4][..picks.len()]),
        (_, &[only]) => builder.extract(value, only.into())?,
        _ => builder.emit(
            Op::Shuffle(std::array::from_fn(|at| picks.get(at).copied().unwrap_or(0))),
            ty,
            &[value, value],
        ),
    })
}
