//! Vertex attributes. A `dvec3` or `dvec4` is one attribute in GL and takes two locations in Vulkan,
//! so each attribute moves up by the number of those below it. Few devices have 64-bit vertex
//! formats, so such numbers come as pairs of words.

use super::{Attribute, Layout};
use crate::query::{Direction, GlType, InterfaceSlot, Varying};
use crate::{Fault, Program, Stage, dialect};
use glspv_linker::ceiling::{self, Budget};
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

    let is_copied = |types: &Types, ty: Type| {
        types.without_arrays(ty).0.shape().is_none_or(|shape| shape.scalar.bytes() == 8)
    };
    let (Declarations { types, variables, .. }, mut read) =
        (&mut code.declarations, SmallVec::<[_; 16]>::new());
    for usage in &code.entry.uses {
        let data = &mut variables[usage.variable];
        read.extend((data.mode == Mode::Input).then_some(usage.variable));
        if data.mode == Mode::Input && !is_copied(types, data.ty) {
            data.placement.location = data.placement.location.map(moved);
        }
    }
    read.sort_unstable();
    let slots = slots.iter().filter(|slot| read.binary_search(&slot.variable).is_ok());
    layout.attributes = list(program, slots, moved)?;
    dialect::copy_inputs(code, is_copied, &|builder, mut data| {
        data.placement.location = data.placement.location.map(moved);
        Ok((load_vector(builder, data)?, 1))
    })
}

/// The components of a vector that lie in each of its one or two locations.
fn halves(shape: Shape) -> impl Iterator<Item = u8> {
    let first = if shape.locations_per_column() > 1 { 2 } else { shape.rows };
    [first, shape.rows - first].into_iter().filter(|&rows| rows > 0)
}

fn load_vector(builder: &mut Builder<'_>, data: VariableData) -> Result<Value, Fault> {
    let Some(shape) = data.ty.shape().filter(|shape| shape.scalar.bytes() == 8) else {
        return dialect::load_new_input(builder, data);
    };
    let mut parts = SmallVec::<[_; 2]>::new();
    for (half, rows) in (0..).zip(halves(shape)) {
        let mut words = VariableData { ty: Type::vector(Scalar::U32, 2 * rows), ..data };
        words.placement.location = data.placement.location.map(|first| first + half);
        let words = dialect::load_new_input(builder, words)?;
        parts.push(builder.emit(Op::Alu(Alu::Bitcast), Type::vector(shape.scalar, rows), &[words]));
    }
    Ok(if let [whole] = parts[..] { whole } else { builder.emit(Op::Construct, data.ty, &parts) })
}

fn list<'a>(
    program: &Program,
    slots: impl Iterator<Item = &'a InterfaceSlot>,
    moved: impl Fn(u32) -> u32,
) -> Result<Vec<Attribute>, Fault> {
    let start = |input: &&Varying| (input.location, input.component);
    let mut inputs: SmallVec<[_; 16]> = program.inputs().iter().collect();
    inputs.sort_unstable_by_key(start);
    let mut attributes = Vec::with_capacity(inputs.len());
    let mut name_bytes = Budget::new(ceiling::NAME_BYTES);
    for &InterfaceSlot { ref locations, shape, component, .. } in slots {
        let input = inputs.binary_search_by_key(&(Some(locations.start), component), start);
        let name = input.map_or("", |at| &program[inputs[at].name]);
        name_bytes.spend(name.len() as u64 * locations.len() as u64)?;
        for gl_location in locations.clone() {
            attributes.extend((0..).zip(halves(shape)).map(|(half, rows)| Attribute {
                name: name.to_owned(),
                ty: GlType::Numeric(shape.column()),
                gl_location,
                location: moved(gl_location) + half,
                component,
                offset: 16 * half,
                words: if shape.scalar.bytes() == 8 { component + 2 * rows } else { 0 },
            }));
        }
    }
    attributes.sort_by_key(|attribute| (attribute.location, attribute.component));
    Ok(attributes)
}
