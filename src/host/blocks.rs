//! Reflecting blocks: the layout walker's places, as a tree.

use super::reflect::{Global, Size, dimensions, memory_qualifiers, merge_qualifiers};
use super::{Block, BlockKind, Member};
use crate::ir::layout::Place;
use crate::ir::{Declarations, Kind, Mode, Qualifiers, Type};
use crate::{Code, Fault, Stage};
use glspv_linker::link::layout_rules::{self, Alignments};
use std::collections::BTreeMap;

/// How many views of one binding, under one name, are searched for another stage's.
const SEARCHED: usize = 8;

/// A block's kind, set, binding and name.
type Key = (BlockKind, u32, Option<u32>, String);

/// The blocks so far, each with the last stage that declared it.
#[derive(Default)]
pub(super) struct Blocks(BTreeMap<Key, Vec<(Block, Stage)>>);

impl Blocks {
    /// Adds `global`, if it is a block.
    pub fn add(&mut self, global: &Global<'_>, size: &mut Size) -> Result<(), Fault> {
        let Some(block) = reflect_block(global, size)? else { return Ok(()) };
        let key = (block.kind, block.set, block.binding, block.name.clone());
        let views = self.0.entry(key).or_default();
        let is_twin = |(other, stage): &&mut (Block, Stage)| {
            *stage != global.stage
                && other.arrays == block.arrays
                && are_alike(&other.members, &block.members)
        };
        match views.iter_mut().take(SEARCHED).find(is_twin) {
            Some((twin, stage)) => {
                *stage = global.stage;
                merge(twin, block);
            }
            None => views.push((block, global.stage)),
        }
        Ok(())
    }

    pub fn finish(self) -> Vec<Block> {
        self.0.into_values().flatten().map(|view| view.0).collect()
    }
}

fn reflect_block(global: &Global<'_>, size: &mut Size) -> Result<Option<Block>, Fault> {
    let (Global { declarations, data, .. }, types) = (global, &global.declarations.types);
    let kind = match data.mode {
        Mode::UniformBlock => BlockKind::Uniform,
        Mode::StorageBlock => BlockKind::Storage,
        Mode::PushConstant => BlockKind::PushConstant,
        _ => return Ok(None),
    };
    let root = Place::root(types.without_arrays(data.ty).0);
    let name = types.as_struct(root.ty).map_or("", |block| &declarations.names[block.name]);
    let arrays = dimensions(declarations, data.ty);
    size.charge(&[name, global.name()], arrays.len())?;
    let members = members(declarations, root, 0, size)?;
    if let Some((code, complaint)) = defect(declarations, root.ty) {
        let message = format!("{} `{}` {complaint}", kind.noun(), declarations.glsl(root.ty, ""));
        let fault = code.error(message).at(data.word_offset);
        return if global.is_active { Err(fault) } else { Ok(None) };
    }
    let of_members = types.members_of(root.ty).iter().map(|member| member.qualifiers);
    let of_all = of_members.reduce(Qualifiers::intersection).unwrap_or_default();
    Ok(Some(Block {
        kind,
        name: name.to_owned(),
        instance_name: global.name().to_owned(),
        set: data.descriptor_set,
        binding: data.binding.filter(|_| kind != BlockKind::PushConstant),
        arrays,
        size: root.size(types),
        qualifiers: memory_qualifiers(data.qualifiers | of_all),
        referenced_by: global.referenced_by(),
        members,
    }))
}

/// The members of the struct at `place`, which lies inside `depth` others.
fn members(
    declarations: &Declarations,
    place: Place,
    depth: usize,
    size: &mut Size,
) -> Result<Vec<Member>, Fault> {
    let Declarations { types, names, .. } = declarations;
    let mut list = Vec::new();
    for member in types.members_of(place.ty) {
        let (whole, element) = (place.member(member), types.without_arrays(member.ty).0);
        let (shape, matrix) = match types.kind(element) {
            Kind::Numeric(shape, matrix) => (Some(shape), matrix),
            _ => (None, Default::default()),
        };
        let struct_name = types.as_struct(element).map_or("", |structure| &names[structure.name]);
        let arrays = dimensions(declarations, member.ty);
        size.charge(&[&names[member.name], struct_name], depth + arrays.len())?;
        list.push(Member {
            name: names[member.name].to_owned(),
            shape,
            struct_name: struct_name.to_owned(),
            offset: whole.offset,
            size: whole.size(types),
            alignment: types.facts(member.ty).alignment.into(),
            arrays,
            matrix_stride: matrix.stride,
            is_row_major: matrix.row_major,
            qualifiers: memory_qualifiers(member.qualifiers),
            members: members(declarations, Place::root(element), depth + 1, size)?,
        });
    }
    Ok(list)
}

/// Why the bytes of `block` cannot be told. GL's alignments are not asked for, as Vulkan has others.
fn defect(declarations: &Declarations, block: Type) -> Option<(Code, String)> {
    if declarations.types.as_struct(block).is_none() {
        return Some((Code::InvalidType, "is not a struct".to_owned()));
    }
    if declarations.types.facts(block).size == u32::MAX {
        return Some((Code::InvalidSize, "takes 4 GiB or more".to_owned()));
    }
    let mut first = None;
    layout_rules::check(declarations, block, Alignments::StorageBlock, &mut |violation| {
        if first.is_none() && matches!(violation.code, Code::LayoutIncomplete | Code::InvalidType) {
            let path = violation.path.text(&declarations.names);
            let member = path.unwrap_or_else(|| violation.member.to_string());
            let complaint = format!("has a member `{member}` that {}", violation.complaint);
            first = Some((violation.code, complaint));
        }
    });
    first
}

/// Whether two lists differ in no more than their qualifiers.
fn are_alike(a: &[Member], b: &[Member]) -> bool {
    a.len() == b.len()
        && a.iter().zip(b).all(|(a, b)| {
            (&a.name, &a.struct_name, &a.arrays) == (&b.name, &b.struct_name, &b.arrays)
                && (a.shape, a.offset, a.matrix()) == (b.shape, b.offset, b.matrix())
                && are_alike(&a.members, &b.members)
        })
}

/// The qualifiers of a stage that does not use the block give way to those of one that does.
fn merge(kept: &mut Block, mut other: Block) {
    fn merge_members(kept: &mut [Member], other: &[Member]) {
        for (kept, other) in kept.iter_mut().zip(other) {
            merge_qualifiers(&mut kept.qualifiers, &other.qualifiers);
            merge_members(&mut kept.members, &other.members);
        }
    }
    if kept.referenced_by.is_empty() && !other.referenced_by.is_empty() {
        std::mem::swap(kept, &mut other);
    }
    if !other.referenced_by.is_empty() {
        merge_qualifiers(&mut kept.qualifiers, &other.qualifiers);
        merge_members(&mut kept.members, &other.members);
        kept.referenced_by.append(&mut other.referenced_by);
    }
    if kept.instance_name.is_empty() {
        kept.instance_name = other.instance_name;
    }
}
