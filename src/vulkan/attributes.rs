//! Vertex attributes. A `dvec3` or `dvec4` is one attribute in GL and takes two locations in Vulkan,
//! so each attribute moves up by the number of those below it.

use super::{Attribute, Layout, inexpressible_in};
use crate::query::{Direction, GlType, Varying};
use crate::{Fault, Program, Stage};
use glspv_linker::ir::*;
use smallvec::SmallVec;

pub(super) fn renumber(
    code: &mut Executable,
    program: &Program,
    layout: &mut Layout,
) -> Result<(), Fault> {
    if code.entry.stage != Stage::Vertex {
        return Ok(());
    }
    // The link's attributes decide, so that optimizing moves none.
    let slots = program.slot_map().interface(Stage::Vertex, Direction::Input);
    let wide = slots.iter().filter(|slot| slot.is_active && slot.shape.locations_per_column() > 1);
    let mut wide: Vec<u32> = wide.flat_map(|slot| slot.locations.clone()).collect();
    wide.sort_unstable();
    let moved = |location| location + wide.partition_point(|&lower| lower < location) as u32;

    let mut read = SmallVec::<[Variable; 16]>::new();
    for usage in &code.entry.uses {
        let Declarations { types, variables, .. } = &code.declarations;
        let data = &variables[usage.variable];
        if data.mode != Mode::Input {
            continue;
        }
        let mut members = types.members_of(types.without_arrays(data.ty).0).iter();
        if !wide.is_empty() && members.any(|member| types.placement(member).location.is_some()) {
            let what =
                "a struct of attributes with locations of their own, beside a `dvec3` or `dvec4`";
            return Err(inexpressible_in(what, code, data));
        }
        let location = &mut code.declarations.variables[usage.variable].placement.location;
        *location = location.map(moved);
        read.push(usage.variable);
    }
    read.sort_unstable();

    let start = |input: &&Varying| (input.location, input.component);
    let mut inputs: SmallVec<[_; 16]> = program.inputs().iter().collect();
    inputs.sort_unstable_by_key(start);
    for slot in slots.iter().filter(|slot| read.binary_search(&slot.variable).is_ok()) {
        let input =
            inputs.binary_search_by_key(&(Some(slot.locations.start), slot.component), start);
        let name = input.map_or("", |at| &program[inputs[at].name]);
        layout.attributes.extend(slot.locations.clone().map(|gl_location| Attribute {
            name: name.to_owned(),
            ty: GlType::Numeric(slot.shape.column()),
            gl_location,
            location: moved(gl_location),
            component: slot.component,
        }));
    }
    layout.attributes.sort_by_key(|attribute| (attribute.location, attribute.component));
    Ok(())
}
