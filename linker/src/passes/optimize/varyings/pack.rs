//! Packing scalars and short vectors into shared locations.

use super::{End, Ends, ends, has_final_size, partner, rename, succeed};
use crate::diagnostic::Fault;
use crate::ir::*;
use crate::passes::run;
use crate::passes::varyings::locations;
use smallvec::SmallVec;

/// One bit for each location. An interface that goes past these is left as it is.
type Locations = u128;

/// What everything in one location must share (GLSL 4.60, 4.4.1): its scalar, and its qualifiers in each stage.
type Class = (Scalar, [Qualifiers; 2]);

/// The qualifiers that do not keep a varying where it is.
const ORDINARY: Qualifiers =
    SHARED.union(Qualifiers::INVARIANT).union(Qualifiers::RELAXED_PRECISION);
const SHARED: Qualifiers = Qualifiers::INTERPOLATION.union(Qualifiers::PATCH);

/// A varying that may move.
struct Movable {
    ends: [End; 2],
    class: Class,
    rows: u8,
}

pub(in crate::passes::optimize) fn pack(
    producer: &mut Executable,
    consumer: &mut Executable,
) -> Result<(), Fault> {
    let Some(places) = plan([producer, consumer]) else { return Ok(()) };
    for (side, stage) in [producer, consumer].into_iter().enumerate() {
        run(stage, "pack varyings", |stage| {
            let moved = places.iter().map(|&(ends, location, component)| {
                let new = succeed(stage, ends[side].variable, |data| {
                    data.placement.location = Some(location);
                    data.placement.component = Some(component).filter(|&first| first > 0);
                });
                (ends[side].variable, new)
            });
            let mut moved: Vec<_> = moved.collect();
            rename(stage, &mut moved);
            Ok(())
        })?;
    }
    Ok(())
}

/// The new location and component of each varying that moves, if that saves any location.
fn plan(stages: [&Executable; 2]) -> Option<Vec<([End; 2], u32, u8)>> {
    let (outputs, inputs): (Ends, Ends) =
        (ends(stages[0], Mode::Output), ends(stages[1], Mode::Input));
    let (mut movables, mut fixed, mut before) = (SmallVec::<[Movable; 12]>::new(), 0, 0);
    for output in &outputs {
        let taken = occupied(stages[0], output)?;
        before |= taken;
        match partner(&inputs, output).and_then(|input| movable(stages, [*output, input])) {
            Some(movable) => movables.push(movable),
            None => fixed |= taken,
        }
    }
    // Only code that a specialization constant turns off can read an input that nothing feeds.
    for input in inputs.iter().filter(|input| partner(&outputs, input).is_none()) {
        fixed |= occupied(stages[1], input)?;
        before |= fixed;
    }
    // With the longest first, the first gap that fits is a best one.
    movables.sort_by_key(|movable| std::cmp::Reverse(movable.rows));
    let (mut after, mut places) = (fixed, SmallVec::<[_; 12]>::new());
    let mut shelves = SmallVec::<[(u32, Class, u8); 12]>::new();
    for Movable { ends, class, rows } in movables {
        let at = shelves
            .iter()
            .position(|shelf| shelf.1 == class && shelf.2 + rows <= 4)
            .unwrap_or(shelves.len());
        if at == shelves.len() {
            shelves.push((Locations::trailing_ones(after), class, 0));
            after |= Locations::checked_shl(1, after.trailing_ones())?;
        }
        let (location, _, filled) = &mut shelves[at];
        places.extend(
            ((*location, *filled) != (ends[0].start.0, ends[0].start.1))
                .then_some((ends, *location, *filled)),
        );
        *filled += rows;
    }
    let is_better = after.count_ones() < Locations::count_ones(before)
        && after.leading_zeros() >= before.leading_zeros();
    is_better.then(|| places.into_vec())
}

fn movable(stages: [&Executable; 2], ends: [End; 2]) -> Option<Movable> {
    let qualifiers =
        [0, 1].map(|side| stages[side].declarations.variables[ends[side].variable].qualifiers);
    let shape =
        ends[0].ty.shape().filter(|shape| !shape.is_matrix() && shape.scalar.bytes() == 4)?;
    let is_ordinary =
        ORDINARY.contains(qualifiers[0] | qualifiers[1]) && ends[1].ty.shape().is_some();
    (is_ordinary && !ends[0].is_captured).then(|| Movable {
        ends,
        class: (shape.scalar, qualifiers.map(|all| all & SHARED)),
        rows: shape.rows,
    })
}

fn occupied(stage: &Executable, end: &End) -> Option<Locations> {
    let types = &stage.declarations.types;
    let (mut next, mut all) = (end.start.0, 0);
    let mut take = |location: Option<u32>, ty: Type| {
        let first = location.unwrap_or(next);
        next = first.checked_add(locations(types, ty)).filter(|&end| end < Locations::BITS)?;
        all |= (1 << next) - (1 << first);
        Some(())
    };
    match types.members_of(end.ty) {
        [] => take(None, end.ty)?,
        members => members
            .iter()
            .try_for_each(|member| take(types.placement(member).location, member.ty))?,
    }
    has_final_size(types, end).then_some(all)
}
