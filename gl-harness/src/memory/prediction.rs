//! Where glspv's answers say that each component lies, worked out as an application would.

use super::leaves::{Axis, Block, Leaf};
use crate::compute::BufferKind;
use glspv_linker::ir::Shape;
use glspv_linker::query::{BlockMember, Buffer, GlType, Program};
use std::fmt;

/// What glspv lists for one block variable.
pub(super) struct Listed<'a> {
    program: &'a Program,
    kind: BufferKind,
    /// One block, or each element of an array of blocks.
    blocks: &'a [Buffer],
}

struct Variable<'a> {
    name: &'a str,
    ty: GlType,
    array_size: u32,
    member: BlockMember,
    top_level_size: u32,
    top_level_stride: u32,
}

impl<'a> Listed<'a> {
    pub fn new(program: &'a Program, kind: BufferKind, index: u32) -> Listed<'a> {
        let blocks = match kind {
            BufferKind::Uniform => &program.uniform_blocks()[index as usize..],
            BufferKind::Storage => &program.storage_blocks()[index as usize..],
            BufferKind::Counter => &program.counter_buffers()[index as usize..],
        };
        let count =
            blocks.iter().take_while(|block| block.variables == blocks[0].variables).count();
        Listed { program, kind, blocks: &blocks[..count] }
    }

    pub fn bindings(&self) -> impl Iterator<Item = u32> {
        self.blocks.iter().map(|block| block.binding)
    }

    pub fn data_size(&self) -> u32 {
        self.blocks[0].data_size
    }

    pub fn members(&self) -> u64 {
        self.blocks[0].variables.len() as u64
    }

    fn variable(&self, number: u64) -> Option<Variable<'a>> {
        let index = self.blocks[0].variables.clone().nth(number.try_into().ok()?)? as usize;
        if self.kind == BufferKind::Uniform {
            let uniform = self.program.uniforms().get(index)?;
            return Some(Variable {
                name: &self.program[uniform.name],
                ty: uniform.ty,
                array_size: uniform.array_size,
                member: uniform.block_member()?,
                top_level_size: 1,
                top_level_stride: 0,
            });
        }
        let variable = self.program.buffer_variables().get(index)?;
        Some(Variable {
            name: &self.program[variable.name],
            ty: variable.ty,
            array_size: variable.array_size,
            member: variable.member,
            top_level_size: variable.top_level_array_size,
            top_level_stride: variable.top_level_array_stride,
        })
    }

    /// How glspv's kind, bindings or number of members differ from what the module declares.
    pub fn contradiction_of(&self, block: &Block) -> Option<String> {
        if block.kind != self.kind {
            return Some("the module declares the other kind of block".into());
        }
        let declared = block.binding..block.binding.saturating_add(block.count);
        if !self.bindings().take(declared.len()).eq(declared.clone()) {
            return Some(format!("the module declares bindings {declared:?}"));
        }
        let (listed, declared) = (self.members(), block.variables);
        (listed != declared)
            .then(|| format!("glspv lists {listed} variables, the module has {declared}"))
    }

    /// How read number `read` of `leaf` contradicts glspv's answers. `place` is where its value came
    /// from: an element of the array of blocks, and a byte offset in that element's buffer.
    pub fn contradiction_of_read(
        &self,
        leaf: &Leaf,
        read: u32,
        place: Option<(u64, u64)>,
    ) -> Option<String> {
        let choice = Choice::of(leaf, read);
        let Some(variable) = self.variable(choice.variable) else {
            return Some(format!("glspv does not list variable {}", choice.variable));
        };
        let complain = |complaint: fmt::Arguments<'_>| match variable.name {
            "" => Some(format!("variable {} {complaint}", choice.variable)),
            name => Some(format!("`{name}` {complaint}")),
        };
        let shape =
            Shape { scalar: leaf.scalar, rows: choice.row.1 as u8, columns: choice.column.1 as u8 };
        if (variable.ty, variable.array_size, variable.top_level_size)
            != (GlType::Numeric(shape), choice.element.1, choice.top_level.1)
        {
            let (size, top_level) = (choice.element.1, choice.top_level.1);
            return complain(format_args!(
                "is declared as {shape}, with array size {size} and top-level array size {top_level}"
            ));
        }
        let bytes = u64::from(leaf.scalar.bytes());
        let predicted = choice.address(&variable, bytes);
        if place != Some((choice.block, predicted)) {
            let found = match place {
                Some((block, at)) if block == choice.block => format!("byte {at}"),
                Some((block, at)) => {
                    format!("byte {at} of block {block}, not of block {}", choice.block)
                }
                None => "outside the buffer".to_owned(),
            };
            return complain(format_args!(
                "({choice}) is predicted at byte {predicted}, but read from {found}"
            ));
        }
        let size = self.blocks[choice.block as usize].data_size;
        if !choice.is_past_first_runtime_element && predicted + bytes > size.into() {
            return complain(format_args!(
                "is read from byte {predicted}, past the data size of {size}"
            ));
        }
        None
    }
}

impl fmt::Display for Listed<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let noun = if self.kind == BufferKind::Uniform { "uniform" } else { "storage" };
        let (name, binding) = (&self.program[self.blocks[0].name], self.blocks[0].binding);
        match name {
            "" => write!(f, "{noun} block at binding {binding}"),
            _ => write!(f, "{noun} block `{name}` at binding {binding}"),
        }
    }
}

/// One component in GL's terms. Each pair is an index, and the length of what it indexes.
struct Choice {
    block: u64,
    variable: u64,
    top_level: (u64, u32),
    element: (u64, u32),
    column: (u64, u32),
    row: (u64, u32),
    is_past_first_runtime_element: bool,
}

impl Choice {
    fn of(leaf: &Leaf, read: u32) -> Choice {
        let mut choice = Choice {
            block: 0,
            variable: leaf.first_variable,
            top_level: (0, 1),
            element: (0, 1),
            column: (0, 1),
            row: (0, 1),
            is_past_first_runtime_element: false,
        };
        for (index, value) in leaf.choices(read) {
            let (value, length) = (u64::from(value), index.length);
            choice.is_past_first_runtime_element |= length == 0 && value > 0;
            match index.axis {
                Axis::Blocks => choice.block = choice.block * u64::from(length) + value,
                Axis::Listed(each) => choice.variable += value * each,
                Axis::TopLevel => choice.top_level = (value, length),
                Axis::Elements => choice.element = (value, length),
                Axis::Columns => choice.column = (value, length),
                Axis::Rows => choice.row = (value, length),
            }
        }
        choice
    }

    /// OpenGL 4.6, 7.6.2.1.
    fn address(&self, variable: &Variable<'_>, component_bytes: u64) -> u64 {
        let member = variable.member;
        let (vector, component) = match member.is_row_major {
            true => (self.row.0, self.column.0),
            false => (self.column.0, self.row.0),
        };
        u64::from(member.offset)
            + self.top_level.0 * u64::from(variable.top_level_stride)
            + self.element.0 * u64::from(member.array_stride)
            + vector * u64::from(member.matrix_stride)
            + component * component_bytes
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let outer = [
            ("top-level element", self.top_level),
            ("element", self.element),
            ("column", self.column),
        ];
        for (noun, (index, _)) in outer.into_iter().filter(|(_, (_, length))| *length != 1) {
            write!(f, "{noun} {index}, ")?;
        }
        write!(f, "component {}", self.row.0)
    }
}
