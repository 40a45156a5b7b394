//! Inputs, outputs and system values as a vertex, a location and a component.

use super::accesses::{self, Access};
use super::address::Address;
use crate::diagnostic::Fault;
use crate::ir::*;
use crate::link::{WalkCost, code_ports};
use crate::slots::{Piece, pieces};
use hashbrown::HashMap;
use smallvec::SmallVec;

/// What the accesses to one variable need to know of it.
struct Port {
    is_per_vertex: bool,
    unit: Unit,
    /// The first location of each member of its outermost struct, from the first on that declares one.
    anchors: HashMap<u32, u32>,
}

/// Where a scalar or vector lies.
#[derive(Clone, Copy)]
struct Slot {
    unit: Unit,
    built_in: Option<BuiltIn>,
    vertex: Value,
    /// With the type of the scalar or vector.
    location: Address,
    component: u32,
}

pub(super) fn to_locations(executable: &mut Executable) -> Result<(), Fault> {
    accesses::store_initializers(executable, Mode::Output)?;
    let mut chosen = accesses::choose(executable, |_| true);
    let (mut ports, mut cost) = (HashMap::new(), WalkCost::default());
    executable.add_missing_uses();
    for port in code_ports(&executable.interface()).filter(|port| chosen[port.variable()]) {
        let Declarations { types, variables, .. } = &executable.declarations;
        let members = types.members_of(types.without_arrays(variables[port.variable()].ty).0);
        let first = members.iter().position(|member| types.placement(member).location.is_some());
        let mut anchors = HashMap::new();
        for slot in port.slots(&mut cost)?.iter().filter(|slot| slot.built_in.is_none()) {
            let is_anchored = |&member: &u32| first.is_some_and(|first| member as usize >= first);
            if let Some(member) = slot.member.filter(is_anchored) {
                anchors.entry(member).or_insert(slot.locations.start);
            }
        }
        let (is_per_vertex, unit) = (port.is_per_vertex(), port.unit());
        ports.insert(port.variable(), Port { is_per_vertex, unit, anchors });
    }
    chosen.handles().for_each(|variable| chosen[variable] = ports.contains_key(&variable));
    let mut packings = [Unit::Locations, Unit::Attributes].map(Packing::new);
    accesses::rewrite(executable, &chosen, |editor, access| {
        let port = &ports[&access.variable];
        let packing = &mut packings[usize::from(port.unit == Unit::Attributes)];
        let (slot, index) = locate(editor, access, port, packing);
        lower(editor, access, slot, index)
    })
}

/// The scalar or vector that `access` reaches, and the index of its component if it takes just one.
fn locate(
    builder: &mut Builder<'_>,
    access: &Access,
    port: &Port,
    packing: &mut Packing,
) -> (Slot, Option<Value>) {
    let VariableData { ty, mut placement, .. } = builder.declarations.variables[access.variable];
    let first = placement.location.filter(|_| placement.built_in.is_none());
    let (mut location, mut vertex) = (Address::new(ty, first.unwrap_or(0)), builder.u32(0));
    let (mut links, mut is_outermost, mut index) = (&access.links[..], true, None);
    if let (true, [link, rest @ ..]) = (port.is_per_vertex, links) {
        vertex = builder.add_scaled(None, builder.function.operands(*link)[1], 1);
        location.ty = builder.declarations.types.element(ty).unwrap_or(ty);
        links = rest;
    }
    for &link in links {
        let whole = location.ty;
        if whole.shape().is_some_and(Shape::is_vector) {
            index = Some(builder.function.operands(link)[1]);
            break;
        }
        location.step(builder, packing, link);
        if let Some(Op::Member(member)) = builder.function.op(link)
            && std::mem::take(&mut is_outermost)
        {
            let types = &builder.declarations.types;
            placement = *types.placement(&types.members_of(whole)[member as usize]);
            let anchor = placement.built_in.map(|_| 0).or(port.anchors.get(&member).copied());
            location = anchor.map_or(location, |anchor| Address::new(location.ty, anchor));
        }
    }
    let (built_in, component) = (placement.built_in, placement.component.unwrap_or(0).into());
    (Slot { unit: port.unit, built_in, vertex, location, component }, index)
}

fn lower(
    editor: &mut Editor<'_>,
    access: &Access,
    slot: Slot,
    index: Option<Value>,
) -> Result<Edit, Fault> {
    let shape = slot.location.ty.shape();
    let shape =
        shape.ok_or_else(|| invalid("an input or output holds something other than numbers"))?;
    let rows = u32::from(shape.rows);
    let one = |at: u32| Slot {
        location: Address { ty: Type::vector(shape.scalar, 1), ..slot.location },
        component: slot.component + at * shape.scalar.bytes().div_ceil(4),
        ..slot
    };
    let result = match index.map(|index| (index, editor.known(index))) {
        None => emit(editor, access, slot, shape)?,
        // An index past the end may reach any component.
        Some((_, Some(at))) => {
            emit(editor, access, one(at.min(rows - 1)), Shape { rows: 1, ..shape })?
        }
        // Storing all of the vector could undo what another invocation has stored to it.
        Some((index, None)) if access.op == Op::Store => {
            editor.switch(index, rows, |editor, at| {
                emit(editor, access, one(at), Shape { rows: 1, ..shape })
            })?
        }
        Some((index, None)) => emit(editor, access, slot, shape)?.map(|vector| {
            editor.emit(Op::Alu(Alu::VectorExtractDynamic), access.ty, &[vector, index])
        }),
    };
    Ok(result.map_or(Edit::Remove, Edit::Replace))
}

/// Emits an access for each location that a value of `shape` at `slot` touches.
fn emit(
    builder: &mut Builder<'_>,
    access: &Access,
    slot: Slot,
    shape: Shape,
) -> Result<Option<Value>, Fault> {
    let (variable, built_in) = (access.variable, slot.built_in);
    let is_output = builder.declarations.variables[variable].mode == Mode::Output;
    let mut results = SmallVec::<[Value; 2]>::new();
    for Piece { location, component, first, shape: piece } in
        pieces(shape, slot.component, slot.unit)?
    {
        let address = [slot.vertex, slot.location.moved(builder, location), builder.u32(component)];
        let ty = Type::numeric(piece);
        let op = match access.op {
            Op::Store => {
                let (op, whole) = (Op::OutputStore(variable, built_in), access.rest[0]);
                let picks = [first, first + 1, 0, 0];
                let value = match piece.rows {
                    rows if rows == shape.rows => whole,
                    1 => builder.part(whole, first.into())?,
                    _ => builder.emit(Op::Shuffle(picks), ty, &[whole, whole]),
                };
                access.emit(builder, (op, Type::VOID), &address, &[value]);
                continue;
            }
            Op::Interpolate(at) => Op::InputInterpolate(at, variable, built_in),
            _ if is_output => Op::OutputLoad(variable, built_in),
            _ => Op::InputLoad(variable, built_in),
        };
        results.push(access.emit(builder, (op, ty), &address, &access.rest));
    }
    Ok(match results[..] {
        [] | [_] => results.pop(),
        _ => Some(builder.emit(Op::Construct, Type::numeric(shape), &results)),
    })
}
