//! Matching one stage's inputs to the outputs of the stage before (OpenGL 4.6, 7.4.2).

use super::Linker;
use super::locations::LocationTable;
use super::parts::Port;
use super::same_type::{Layouts, same_type};
use crate::Stage;
use crate::diagnostic::Code;
use crate::ir::layout::Path;
use crate::ir::{BuiltIn, Qualifiers, Type};
use crate::query::InterfaceSlot;

/// Why `input` cannot take `output`'s values.
fn difference(
    output: &Port<'_>,
    input: &Port<'_>,
    slots: &[InterfaceSlot],
) -> Option<&'static str> {
    let (given_slots, taken_slots) = (&slots[output.slots()], &slots[input.slots()]);
    let pairs = || given_slots.iter().zip(taken_slots);
    if output.is_patch != input.is_patch {
        return Some("both are `patch`, or neither is (OpenGL 4.6, 7.4.2)");
    }
    if output.is_block != input.is_block {
        return Some("both are blocks, or neither is (OpenGL 4.6, 7.4.2)");
    }
    if let (Some(given), Some(taken)) = (output.ty.shape(), input.ty.shape())
        && given.scalar == taken.scalar
        && !given.is_matrix()
        && !taken.is_matrix()
    {
        if taken.rows > given.rows {
            return Some(
                "an input may have fewer components than its output, never more (OpenGL 4.6, 7.4.2)",
            );
        }
        if taken.rows < given.rows && given.scalar.bytes() == 8 {
            return Some("a 64-bit input has as many components as its output (OpenGL 4.6, 7.4.2)");
        }
    } else if output.is_passed_on() && output.is_block {
        // It has only the members that are passed through, so no declared type describes it.
        let differs = |(a, b): (&InterfaceSlot, &InterfaceSlot)| {
            (a.shape, a.array_size) != (b.shape, b.array_size)
        };
        if given_slots.len() != taken_slots.len() || pairs().any(differs) {
            return Some(
                "a block has the members that are passed through to it (NV_geometry_shader_passthrough)",
            );
        }
    } else if !same_type(
        (output.global.types(), output.ty),
        (input.global.types(), input.ty),
        Layouts::Ignored,
    ) {
        return Some("an input has the type of its output (OpenGL 4.6, 7.4.2)");
    }
    // This looks at each member, so it waits until the input is known to have as many.
    if output.global.stage == Stage::Geometry && output.leaves_stream_0() {
        return Some("only stream 0 reaches the fragment stage (OpenGL 4.6, 11.3.4.3)");
    }
    pairs()
        .any(|(a, b)| (a.locations.start, a.component) != (b.locations.start, b.component))
        .then_some("an input has the locations and components of its output (OpenGL 4.6, 7.4.2)")
}

impl<'a> Linker<'a> {
    /// Matches `inputs` to the `outputs` that lie in `table`.
    pub(super) fn match_interface(
        &mut self,
        table: &LocationTable,
        outputs: &[Port<'a>],
        inputs: &[Port<'a>],
    ) {
        let (from, mut has_built_in_block) = (table.stage, false);
        for input in inputs.iter().filter(|input| input.is_active) {
            match input.is_built_in {
                true if !input.is_per_vertex || !input.is_block => {}
                // A second block of built-ins has an error of its own.
                true if std::mem::replace(&mut has_built_in_block, true) => {}
                true => self.match_built_ins(from, outputs, input),
                false => self.match_input(from, table, outputs, input),
            }
        }
    }

    fn match_input(
        &mut self,
        from: Stage,
        table: &LocationTable,
        outputs: &[Port<'_>],
        input: &Port<'_>,
    ) {
        let Some((location, component)) = input.start() else { return };
        let at = || match component {
            0 => format!("location {location}"),
            _ => format!("location {location}, component {component}"),
        };
        match table.owner(location, component).map(|index| &outputs[index]) {
            None if table.refused.binary_search(&location).is_ok() => {}
            None => self.errors.report(|| {
                let complaint = format!("is read, but the {from} stage has no output at {}", at());
                let rule = "an input that is read has a matching output (OpenGL 4.6, 7.4.1)";
                input.global.error(Code::InterfaceMissing, &input.noun(), complaint).rule(rule)
            }),
            Some(output) => {
                let slots = &mut self.program.slot_map.slots;
                let Some(rule) = difference(output, input, slots) else {
                    let fed = slots[input.slots()].iter_mut().zip(output.slots());
                    return fed.for_each(|(slot, source)| slot.source = Some(source as u32));
                };
                self.errors.report(|| {
                    let complaint = format!("does not match the {from} output at {}", at());
                    input
                        .global
                        .clash(output.global, Code::InterfaceType, &input.noun(), complaint)
                        .rule(rule)
                });
            }
        }
    }

    /// Built-ins take part in matching only as members of a block, and here only those that are read.
    fn match_built_ins(&mut self, from: Stage, outputs: &[Port<'_>], input: &Port<'_>) {
        let Some(block) = outputs.iter().find(|port| port.is_built_in && port.is_block) else {
            return;
        };
        let find = |wanted: BuiltIn| -> Option<Type> {
            let mut found = None;
            for port in outputs.iter().filter(|port| port.is_built_in).take(32) {
                port.parts(&Path::anonymous(), &mut |part| {
                    found = found.or((part.placement.built_in == Some(wanted)).then_some(part.ty));
                });
            }
            found
        };
        let (theirs, ours) = (block.global.types(), input.global.types());
        let members = ours.members_of(input.ty).iter().enumerate().take(16);
        for (index, member) in members {
            let qualifiers = member.qualifiers | input.global.data.qualifiers;
            if !input.global.usage.reaches_member(index)
                && !qualifiers.contains(Qualifiers::PASSTHROUGH)
            {
                continue;
            }
            let Some(built_in) = ours.placement(member).built_in else { continue };
            let length =
                |types: &crate::ir::Types, ty| types.as_array(ty).map_or(0, |array| array.length);
            let (code, complaint) = match find(built_in) {
                None => (
                    Code::InterfaceMissing,
                    format!("reads `{built_in:?}`, which the {from} stage's block lacks"),
                ),
                Some(ty) if length(theirs, ty) < length(ours, member.ty) => (
                    Code::InterfaceType,
                    format!("has more elements of `{built_in:?}` than the {from} stage writes"),
                ),
                Some(_) => continue,
            };
            let rule = "the built-ins that a stage reads match those of the stage before (OpenGL 4.6, 7.4.2)";
            self.errors
                .push(input.global.clash(block.global, code, &input.noun(), complaint).rule(rule));
        }
    }
}
