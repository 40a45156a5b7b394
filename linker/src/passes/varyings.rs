//! Taking the structs and blocks among a stage's inputs and outputs apart, after inlining.

use crate::ceiling;
use crate::diagnostic::{Code, Fault};
use crate::ir::*;
use std::collections::BTreeMap;

/// Whether an input or output has one value for a whole patch.
pub fn is_patch(types: &Types, data: &VariableData) -> bool {
    let first = types.members_of(types.without_arrays(data.ty).0).first();
    first
        .map_or(data.qualifiers, |member| member.qualifiers | data.qualifiers)
        .contains(Qualifiers::PATCH)
}

/// The outer array of a variable that has an element for each vertex.
pub fn vertices(executable: &Executable, data: &VariableData) -> Option<Array> {
    let (stage, types) = (executable.entry.stage.properties(), &executable.declarations.types);
    let is_arrayed = if data.mode == Mode::Output {
        stage.has_arrayed_outputs
    } else {
        stage.has_arrayed_inputs
    };
    types.as_array(data.ty).filter(|_| is_arrayed && !is_patch(types, data))
}

/// Replaces each of `wholes`, which are sorted, with a variable for each of its members.
pub fn split(executable: &mut Executable, wholes: &[Variable]) -> Result<(), Fault> {
    let mut parts = BTreeMap::new();
    for &whole in wholes {
        parts.insert(whole, declare_members(executable, whole));
        let count = executable.entry.uses.len() - parts.len();
        ceiling::GLOBAL_VARIABLES.check(count as u64)?;
    }
    // Each level of nesting takes another sweep over the code.
    let mut editor = executable.entry_editor();
    let sweep = editor.function.instructions.len() as u64 / 8;
    editor.charge_growth(sweep)?;
    executable.entry.uses.retain(|usage| !parts.contains_key(&usage.variable));
    executable.entry_editor().rewrite(|editor, value| {
        let (Instruction { op, ty, .. }, operands) =
            (editor.function.instructions[value], editor.operands_of(value));
        let Some(place) = operands.first().and_then(|&deref| Place::of(editor, deref, &parts))
        else {
            let is_replaced = op.variable().is_some_and(|variable| parts.contains_key(&variable));
            return Ok(if is_replaced { Edit::Remove } else { Edit::Keep });
        };
        match op {
            Op::Element => Ok(Edit::Remove),
            Op::Member(index) => place.member(editor, index).map(Edit::Replace),
            Op::Load => place.load(editor, ty).map(Edit::Replace),
            Op::Store => place.store(editor, operands[1]).map(|()| Edit::Remove),
            _ => Err(Code::Unconvertible
                .error("GL cannot do a pointer to a whole struct of inputs or outputs")),
        }
    })?;
    // A member that the code never reads needs no output.
    let is_named = executable.named_variables();
    let first_part = parts.values().flatten().min().copied();
    let new = executable
        .entry
        .uses
        .iter_mut()
        .filter(|usage| first_part.is_some_and(|first| usage.variable >= first));
    new.filter(|usage| !is_named[usage.variable]).for_each(|usage| usage.members = 0);
    Ok(())
}

fn declare_members(executable: &mut Executable, whole: Variable) -> Vec<Variable> {
    let data = executable.declarations.variables[whole];
    let vertices = vertices(executable, &data);
    let members = executable
        .declarations
        .types
        .members_of(vertices.map_or(data.ty, |array| array.element))
        .to_vec();
    let (mut location, mut offset) = (data.placement.location, data.offset);
    let declare = |(index, member): (u32, &Member)| {
        let Declarations { types, constants, .. } = &mut executable.declarations;
        let own = *types.placement(member);
        let placement = Placement {
            location: own.location.or(location),
            stream: own.stream.or(data.placement.stream),
            xfb_buffer: own.xfb_buffer.or(data.placement.xfb_buffer),
            xfb_stride: own.xfb_stride.or(data.placement.xfb_stride),
            ..own
        };
        let facts = types.facts(member.ty);
        let alignment = if facts.contains.contains(Contains::BITS_64) { 8 } else { 1 };
        let own_offset =
            member.offset.or(offset.and_then(|offset| offset.checked_next_multiple_of(alignment)));
        location =
            placement.location.map(|first| first.saturating_add(locations(types, member.ty)));
        offset = offset.and(own_offset).map(|first| first.saturating_add(facts.packed_size));
        let ty = vertices.map_or(member.ty, |array| {
            types.intern(Kind::Array(Array { element: member.ty, ..array }))
        });
        let initializer = data
            .initializer
            .filter(|_| vertices.is_none())
            .and_then(|whole| constants.part(types, whole, index));
        // Only a vertex stage's built-ins are sure to be scalars, so that no deref below them changes mode.
        let is_attribute =
            data.mode == Mode::Input && executable.entry.stage == crate::Stage::Vertex;
        let mode =
            if own.built_in.is_some() && is_attribute { Mode::SystemValue } else { data.mode };
        let qualifiers = member.qualifiers | data.qualifiers;
        executable.add_variable(VariableData {
            name: member.name,
            mode,
            ty,
            placement,
            offset: own_offset,
            qualifiers,
            initializer,
            ..data
        })
    };
    (0..).zip(&members).map(declare).collect()
}

/// How many locations a value takes in Vulkan, and between GL's stages.
pub fn locations(types: &Types, ty: Type) -> u32 {
    match types.kind(ty) {
        Kind::Numeric(shape, _) => u32::from(shape.columns) * shape.locations_per_column(),
        Kind::Array(array) => array.length.saturating_mul(locations(types, array.element)),
        _ => types
            .members_of(ty)
            .iter()
            .map(|member| locations(types, member.ty))
            .fold(0, u32::saturating_add),
    }
}

/// A deref that ends above the members of a variable that is being split.
#[derive(Clone, Copy)]
struct Place<'a> {
    members: &'a [Variable],
    vertex: Option<Value>,
}

impl<'a> Place<'a> {
    fn of(
        builder: &Builder<'_>,
        deref: Value,
        parts: &'a BTreeMap<Variable, Vec<Variable>>,
    ) -> Option<Place<'a>> {
        let (root, vertex) = match builder.function.op(deref)? {
            Op::Element => {
                (builder.function.operands(deref)[0], Some(builder.function.operands(deref)[1]))
            }
            _ => (deref, None),
        };
        Some(Place { members: parts.get(&builder.function.op(root)?.variable()?)?, vertex })
    }

    fn member(self, builder: &mut Builder<'_>, index: u32) -> Result<Value, Fault> {
        let variable = builder.variable(self.members[index as usize]);
        self.vertex.map_or(Ok(variable), |vertex| builder.step(variable, vertex))
    }

    fn at_vertex(self, builder: &mut Builder<'_>, vertex: u32) -> Place<'a> {
        Place { vertex: Some(builder.u32(vertex)), ..self }
    }

    fn load(self, builder: &mut Builder<'_>, ty: Type) -> Result<Value, Fault> {
        builder.construct_with(ty, ty, |builder, index| {
            match builder.declarations.types.as_array(ty) {
                Some(array) => self.at_vertex(builder, index).load(builder, array.element),
                None => self.member(builder, index).and_then(|member| builder.load(member)),
            }
        })
    }

    fn store(self, builder: &mut Builder<'_>, value: Value) -> Result<(), Fault> {
        let ty = builder.type_of(value);
        (0..builder.split(ty)?).try_for_each(|index| {
            let part = builder.extract(value, index)?;
            match builder.declarations.types.as_array(ty) {
                Some(_) => self.at_vertex(builder, index).store(builder, part),
                None => self.member(builder, index).and_then(|member| builder.store(member, part)),
            }
        })
    }
}
