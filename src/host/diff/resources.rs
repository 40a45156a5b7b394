//! Comparing reports that were stored before they had a `reflection`.

use super::unused::{Unlisted, Unused};
use super::{Change, Changes};
use crate::host::type_names;
use crate::host::{Block, BlockKind, Dimension, Member, Reflection, Variable, VariableKind};
use serde::Deserialize;

/// The parts of a stored report that [`diff_flat`] reads.
#[derive(Clone, Copy, Debug)]
pub struct FlatReport<'a> {
    /// Its `resources`.
    pub resources: &'a Resources,
    /// Its `state`.
    pub state: Option<&'a State>,
}

/// The same as [`diff`](super::diff), by GL's flat lists. Those hold only what is used, so it takes
/// the `reflection` of the new program to tell what is no longer used from what is gone.
pub fn diff_flat(
    old: FlatReport<'_>,
    new: FlatReport<'_>,
    reflection: Option<&Reflection>,
) -> Vec<Change> {
    let unlisted = reflection.map_or(Unlisted::Unknown, |it| Unlisted::Unused(Unused::of(it)));
    let [old, new] = [old, new].map(|report| {
        let compute = report.state.and_then(|state| state.compute.as_ref());
        let axes = compute.into_iter().flat_map(|compute| compute.work_group_size);
        let axes = axes.map(|length| Dimension { length, ..Dimension::default() });
        Reflection { work_group_size: axes.collect(), ..report.resources.to_reflection() }
    });
    let mut changes = Changes { unlisted, ..Changes::default() };
    changes.reflections(&old, &new);
    changes.list
}

/// What the application depends on in the `state` of a stored report.
#[derive(Clone, Debug, Deserialize)]
pub struct State {
    compute: Option<Compute>,
}

#[derive(Clone, Debug, Deserialize)]
struct Compute {
    work_group_size: [u32; 3],
}

/// The `resources` of a stored report: GL's flat lists, which every release has written.
#[derive(Clone, Debug, Deserialize)]
pub struct Resources {
    uniform: Vec<Entry>,
    uniform_block: Vec<Entry>,
    buffer_variable: Vec<Entry>,
    shader_storage_block: Vec<Entry>,
    atomic_counter_buffer: Vec<Entry>,
    program_input: Vec<Entry>,
    program_output: Vec<Entry>,
    transform_feedback_varying: Vec<Entry>,
    transform_feedback_buffer: Vec<Entry>,
}

/// The properties that say where something is. GL has -1 for a number that does not apply.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
struct Entry {
    name: String,
    #[serde(rename = "type")]
    ty: String,
    array_size: u32,
    offset: i64,
    block_index: i64,
    array_stride: i64,
    matrix_stride: i64,
    is_row_major: bool,
    top_level_array_size: u32,
    top_level_array_stride: u32,
    atomic_counter_buffer_index: i64,
    location: i64,
    location_component: i64,
    location_index: i64,
    unit: Option<u32>,
    buffer_binding: u32,
    buffer_data_size: u32,
    transform_feedback_buffer_index: i64,
    transform_feedback_buffer_stride: u32,
}

fn number(value: i64) -> Option<u32> {
    value.try_into().ok()
}

fn at(list: &[Entry], index: i64) -> Option<&Entry> {
    list.get(number(index)? as usize)
}

impl Resources {
    /// Each of GL's leaves is a member, and only what is used is listed.
    fn to_reflection(&self) -> Reflection {
        let mut blocks = list_blocks(BlockKind::Uniform, &self.uniform_block, &self.uniform);
        blocks.extend(list_blocks(
            BlockKind::Storage,
            &self.shader_storage_block,
            &self.buffer_variable,
        ));
        let mut variables = Vec::new();
        for entry in self.uniform.iter().filter(|entry| entry.block_index < 0) {
            let buffer = at(&self.atomic_counter_buffer, entry.atomic_counter_buffer_index);
            let binding = buffer.map(|buffer| buffer.buffer_binding).or(entry.unit);
            let offset = number(entry.offset);
            variables.push(Variable { binding, offset, ..entry.variable(VariableKind::Uniform) });
        }
        let ends = [
            (VariableKind::Input, &self.program_input),
            (VariableKind::Output, &self.program_output),
        ];
        for (kind, list) in ends {
            let located = list.iter().filter(|entry| entry.location >= 0);
            variables.extend(located.map(|entry| entry.variable(kind)));
        }
        for entry in &self.transform_feedback_varying {
            let buffer = at(&self.transform_feedback_buffer, entry.transform_feedback_buffer_index);
            variables.push(Variable {
                location: None,
                binding: buffer.map(|buffer| buffer.buffer_binding),
                offset: number(entry.offset),
                stride: buffer.map(|buffer| buffer.transform_feedback_buffer_stride),
                ..entry.variable(VariableKind::Capture)
            });
        }
        Reflection { blocks, variables, ..Reflection::default() }
    }
}

/// In an array of blocks, the members are listed under the first.
fn list_blocks(kind: BlockKind, buffers: &[Entry], leaves: &[Entry]) -> Vec<Block> {
    let block = |buffer: &Entry| Block {
        kind,
        name: buffer.name.clone(),
        instance_name: String::new(),
        set: 0,
        binding: Some(buffer.buffer_binding),
        arrays: Vec::new(),
        size: buffer.buffer_data_size,
        qualifiers: Vec::new(),
        referenced_by: Vec::new(),
        members: Vec::new(),
    };
    let mut blocks: Vec<_> = buffers.iter().map(block).collect();
    for leaf in leaves {
        if let Some(block) = number(leaf.block_index).and_then(|at| blocks.get_mut(at as usize)) {
            // GL puts the block's name first only if it has an instance name.
            let block_name = block.name.split('[').next().unwrap_or_default();
            let name = leaf.name.strip_prefix(block_name).and_then(|rest| rest.strip_prefix('.'));
            block.members.push(leaf.member(name.unwrap_or(&leaf.name)));
        }
    }
    blocks
}

impl Entry {
    fn member(&self, name: &str) -> Member {
        let levels = [
            (self.top_level_array_size, self.top_level_array_stride),
            (self.array_size, number(self.array_stride).unwrap_or(0)),
        ];
        let arrays = levels.into_iter().filter(|&(_, stride)| stride != 0);
        Member {
            name: name.strip_suffix("[0]").unwrap_or(name).to_owned(),
            shape: type_names::parse(&self.ty),
            offset: number(self.offset).unwrap_or(0),
            arrays: arrays
                .map(|(length, stride)| Dimension { length, stride, ..Dimension::default() })
                .collect(),
            matrix_stride: number(self.matrix_stride).unwrap_or(0),
            is_row_major: self.is_row_major,
            ..Member::default()
        }
    }

    fn variable(&self, kind: VariableKind) -> Variable {
        let ty = type_names::parse(&self.ty).map_or(self.ty.clone(), |shape| shape.to_string());
        Variable {
            location: number(self.location),
            is_location_automatic: self.unit.is_some(),
            component: number(self.location_component).unwrap_or(0),
            index: number(self.location_index).unwrap_or(0),
            ..Variable::listed(kind, &self.name, ty, self.array_size)
        }
    }
}
