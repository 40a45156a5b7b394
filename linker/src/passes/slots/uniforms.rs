//! Loose uniforms as offsets into the default block, and samplers and images as indices.

use super::accesses::{self, Access};
use super::address::{self, Address, Declared};
use crate::diagnostic::{Code, Fault};
use crate::ir::*;
use crate::link::WalkCost;
use crate::query::{DefaultBlock, Program};
use hashbrown::HashMap;

type Bases = Arena<Variable, Option<UniformBase>>;

/// Fills [`Executable::uniform_bases`] from the default block of `program`.
pub(in crate::passes) fn adopt_uniform_bases(
    executable: &mut Executable,
    program: &Program,
) -> Result<(), Fault> {
    crate::passes::check_is_stage_of(executable, program)?;
    let (block, variables) = (program.default_block(), &executable.declarations.variables);
    let mut bases = Arena::filled(None, variables.len());
    for usage in &executable.entry.uses {
        let data = &variables[usage.variable];
        let location = data.placement.location.filter(|_| data.mode == Mode::Uniform);
        if let Some((index, 0)) = location.and_then(|location| program.uniform_at(location)) {
            let slot = block.slots()[index as usize];
            let (offset, sampler, image) = (slot.offset, slot.sampler_index, slot.image_index);
            bases[usage.variable] = Some(UniformBase { offset, sampler, image });
        }
    }
    executable.uniform_bases = bases;
    Ok(())
}

fn base_of(bases: &Bases, builder: &Builder<'_>, access: &Access) -> Result<UniformBase, Fault> {
    bases.get(access.variable).copied().flatten().ok_or_else(|| {
        let declarations = &*builder.declarations;
        let name = declarations.glsl_declaration(&declarations.variables[access.variable]);
        Code::Unsupported.error(format!(
            "the uniform `{name}` has no place in a default block: lower it as a stage of its linked program"
        ))
    })
}

pub(super) fn to_offsets(executable: &mut Executable) -> Result<(), Fault> {
    let types = &executable.declarations.types;
    let chosen = accesses::choose(executable, |data| {
        let has_numbers = types.facts(data.ty).packed_size > 0;
        data.mode == Mode::Uniform && has_numbers && data.placement.built_in.is_none()
    });
    let bases = executable.uniform_bases.clone();
    let (mut laid_out, mut cost) = (HashMap::new(), WalkCost::default());
    for (variable, _) in chosen.iter().filter(|(_, is_chosen)| **is_chosen) {
        let Declarations { types, variables, .. } = &mut executable.declarations;
        let data = &variables[variable];
        if !laid_out.contains_key(&data.ty) {
            cost.spend(types, data)?;
            let bare = types.bare(data.ty);
            laid_out.insert(data.ty, DefaultBlock::lay_out(types, bare));
        }
    }
    accesses::rewrite(executable, &chosen, |editor, access| {
        if access.ty.shape().is_none() {
            return Ok(Edit::Keep);
        }
        let ty = laid_out[&editor.declarations.variables[access.variable].ty];
        let start = Address::new(ty, base_of(&bases, editor, access)?.offset);
        let offset = start.follow(editor, &mut Declared, &access.links);
        address::load(editor, access, Op::UniformLoad(access.variable), offset)
    })
}

pub(super) fn to_indices(executable: &mut Executable) -> Result<(), Fault> {
    let types = &executable.declarations.types;
    let chosen = accesses::choose(executable, |data| {
        data.mode == Mode::Uniform && types.facts(data.ty).contains.contains(Contains::OPAQUE)
    });
    let bases = executable.uniform_bases.clone();
    let (mut samplers, mut images) = (Packing::new(Unit::Samplers), Packing::new(Unit::Images));
    accesses::rewrite(executable, &chosen, |editor, access| {
        let (kind, variable) = (editor.declarations.types.kind(access.ty), access.variable);
        let (op, first, packing) = if Unit::Samplers.counts(kind) {
            (Op::SamplerAt(variable), base_of(&bases, editor, access)?.sampler, &mut samplers)
        } else if Unit::Images.counts(kind) {
            (Op::ImageAt(variable), base_of(&bases, editor, access)?.image, &mut images)
        } else {
            return Ok(Edit::Keep);
        };
        let start = Address::new(editor.declarations.variables[variable].ty, first);
        let index = start.follow(editor, packing, &access.links);
        Ok(Edit::Replace(access.emit(editor, (op, access.ty), &[index], &[])))
    })
}
