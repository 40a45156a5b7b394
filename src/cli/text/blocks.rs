//! Each uniform and storage block, as a table of members beside a map of its bytes.

use super::byte_map::{self, Key};
use super::stage_list;
use super::table::Table;
use crate::ceilings::MEMBER_ROWS;
use crate::load::Loaded;
use crate::output::HEADING;
use glspv::ir::layout::Place;
use glspv::ir::{Declarations, Kind, Type, Types};
use glspv::query::{AssignedResource, Buffer};
use glspv::{Printable, Program, Stages};
use std::io::{self, Write};

/// A block's type, and the declarations that it is among.
type Declared<'a> = (&'a Declarations, Type);

pub fn write(
    out: &mut dyn Write,
    program: &Program,
    stages: &[Loaded],
    names: bool,
) -> io::Result<()> {
    let lists =
        [("uniform block", program.uniform_blocks()), ("storage block", program.storage_blocks())];
    let mut rows_left = MEMBER_ROWS;
    for ((noun, buffers), declared) in lists.into_iter().zip(declarations(program, stages)) {
        let mut index = 0;
        // The blocks of an array share their members.
        for alike in buffers.chunk_by(|a, b| a.variables == b.variables) {
            write_heading(out, noun, program, alike)?;
            if let Some(block) = declared[index] {
                if has_room(&block.0.types, block.1, &mut rows_left) {
                    write_members(out, block, alike[0].data_size, names)?;
                } else {
                    writeln!(
                        out,
                        "  members left out after {MEMBER_ROWS} rows; --format json lists them all"
                    )?;
                }
            }
            index += alike.len();
        }
    }
    Ok(())
}

/// For uniform and for storage blocks, by index: a stage's declaration, with names if any has them.
fn declarations<'a>(program: &Program, stages: &'a [Loaded]) -> [Vec<Option<Declared<'a>>>; 2] {
    let mut found =
        [program.uniform_blocks(), program.storage_blocks()].map(|list| vec![None; list.len()]);
    let is_named = |(declarations, block): Declared<'_>| matches!(declarations.types.kind(block), Kind::Struct(block) if !block.name.is_empty());
    for assignment in program.assignments() {
        let slot = match assignment.resource {
            AssignedResource::UniformBlock(index) => &mut found[0][index as usize],
            AssignedResource::StorageBlock(index) => &mut found[1][index as usize],
            _ => continue,
        };
        let stage = stages.iter().find(|stage| stage.shader.stage() == assignment.stage);
        if let Some(stage) = stage.filter(|_| !slot.is_some_and(is_named)) {
            let declarations = stage.shader.interface().declarations;
            let block =
                declarations.variables[assignment.variable].interface_type(&declarations.types);
            *slot = block.map(|block| (declarations, block));
        }
    }
    found
}

/// Takes a row for each member of `ty`, at all levels, and says whether there were enough.
fn has_room(types: &Types, ty: Type, rows_left: &mut usize) -> bool {
    types.members_of(types.without_arrays(ty).0).iter().all(|member| {
        let Some(rest) = rows_left.checked_sub(1) else { return false };
        *rows_left = rest;
        has_room(types, member.ty, rows_left)
    })
}

fn write_heading(
    out: &mut dyn Write,
    noun: &str,
    program: &Program,
    alike: &[Buffer],
) -> io::Result<()> {
    let (first, last) = (&alike[0], &alike[alike.len() - 1]);
    let (name, bindings) = match (&program[first.name], alike.len()) {
        (name, 1) => (name.to_owned(), format!("binding {}", first.binding)),
        (name, _) => (
            if name.is_empty() {
                String::new()
            } else {
                format!("{name} to {}", &program[last.name])
            },
            format!("bindings {} to {}", first.binding, last.binding),
        ),
    };
    let users: Stages = alike.iter().flat_map(|buffer| buffer.referenced_by.iter()).collect();
    let (title, users) = (format!("{noun} {}", Printable(&name)), stage_list(users));
    let (title, size) = (title.trim_end(), first.data_size);
    writeln!(out, "\n{HEADING}{title}{HEADING:#}: {bindings}, {size} bytes, used by {users}")
}

fn write_members(
    out: &mut dyn Write,
    block: Declared<'_>,
    size: u32,
    names: bool,
) -> io::Result<()> {
    let (declarations, root) = (block.0, Place::root(block.1));
    let table = Table::new(["", ">offset", ">size", "member", "stride"]);
    let mut members = Members { declarations, names, table, next: Key::default() };
    members.list(root, 0);
    let mut rows = members.table.lines();
    let mut map = byte_map::lines(&declarations.types, root, size).into_iter();
    loop {
        match (rows.next(), map.next()) {
            (None, None) => return Ok(()),
            (Some(row), None) => writeln!(out, "{}", row.trim_end())?,
            (row, Some(bytes)) => {
                writeln!(out, "{}   {bytes}", row.unwrap_or_else(|| members.table.blank_line()))?
            }
        }
    }
}

/// The table of one block. Under an array of structs are the members of its first element.
struct Members<'a> {
    declarations: &'a Declarations,
    names: bool,
    table: Table<5>,
    next: Key,
}

impl Members<'_> {
    fn list(&mut self, structure: Place, depth: usize) {
        let types = &self.declarations.types;
        for member in types.members_of(structure.ty) {
            let (place, inner) = (structure.member(member), types.without_arrays(member.ty).0);
            let is_struct = matches!(types.kind(inner), Kind::Struct(_));
            let key = (!is_struct).then(|| self.next.take());
            let name = if self.names { &self.declarations.names[member.name] } else { "" };
            let is_unsized = types.as_array(member.ty).is_some_and(|array| array.length == 0);
            let cells = [
                key.map(|key| key.letter().into()).unwrap_or_default(),
                place.offset.to_string(),
                if is_unsized { "-".into() } else { place.size(types).to_string() },
                "  ".repeat(depth) + &self.declaration(member.ty, name, is_struct),
                self.strides(member.ty),
            ];
            self.table.push_styled(cells, key.map(Key::style).unwrap_or_default());
            self.list(Place::root(inner).moved(place.offset), depth + 1);
        }
    }

    fn declaration(&self, ty: Type, name: &str, is_struct: bool) -> String {
        let text = self.declarations.glsl(ty, name);
        if self.names || !is_struct {
            return text;
        }
        let inner = self.declarations.glsl(self.declarations.types.without_arrays(ty).0, "");
        format!("struct{}", &text[inner.len()..])
    }

    /// The stride of each array, outermost first, and of the matrix inside them.
    fn strides(&self, ty: Type) -> String {
        let types = &self.declarations.types;
        let mut strides: Vec<_> =
            types.array_levels(ty).map(|array| array.stride.to_string()).collect();
        if let Kind::Numeric(shape, matrix) = types.kind(types.without_arrays(ty).0)
            && shape.is_matrix()
        {
            let vector = if matrix.row_major { "row" } else { "column" };
            strides.push(format!("{}/{vector}", matrix.stride));
        }
        strides.join(", ")
    }
}
