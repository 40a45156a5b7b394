//! The text of `glspv reflect`.

use super::table::Table;
use crate::output::HEADING;
use glspv::host::{Dimension, Member, MemoryQualifier, Reflection};
use glspv::{Printable, Stage};
use glspv_linker::abridged;
use std::io::{self, Write};

pub fn write(out: &mut dyn Write, reflection: &Reflection) -> io::Result<()> {
    writeln!(out, "{HEADING}reflected{HEADING:#}")?;
    for block in &reflection.blocks {
        let instance = format!("{}{}", abridged(&block.instance_name), brackets(&block.arrays));
        let names = words([
            &qualifiers(&block.qualifiers),
            block.kind.noun(),
            &abridged(&block.name),
            &instance,
        ]);
        let binding =
            block.binding.map(|binding| format!("set {}, binding {binding}, ", block.set));
        let (size, users) = (block.size_with(0), stages(&block.referenced_by));
        let heading =
            format!("{names}: {}{size} bytes, used by {users}", binding.unwrap_or_default());
        let mut table = Table::new([">offset", ">size", "member", "stride"]);
        push_members(&mut table, &block.members, 0, 0);
        table.write(out, &Printable(&heading).to_string())?;
    }

    let mut table = Table::new(["kind", ">location", "set.binding", "declaration", "used by"]);
    for variable in &reflection.variables {
        let name = format!("{}{}", abridged(&variable.name), brackets(&variable.arrays));
        let format = variable.format.as_deref().unwrap_or_default();
        table.push([
            variable.kind.noun().to_owned(),
            variable.location.map(|location| location.to_string()).unwrap_or_default(),
            variable
                .binding
                .map(|binding| format!("{}.{binding}", variable.set))
                .unwrap_or_default(),
            words([format, &qualifiers(&variable.qualifiers), &abridged(&variable.ty), &name]),
            stages(&variable.referenced_by),
        ]);
    }
    table.write(out, "variables")?;

    let mut table = Table::new([">id", "constant", "default", "value"]);
    for constant in &reflection.specialization_constants {
        let declaration = words([&constant.ty, &abridged(&constant.name)]);
        table.push([
            constant.id.to_string(),
            declaration,
            constant.default.clone(),
            constant.value.clone(),
        ]);
    }
    table.write(out, "specialization constants")
}

/// Under an array of structs stand the members of its first element.
fn push_members(table: &mut Table<4>, members: &[Member], start: u64, depth: usize) {
    for member in members {
        let offset = start + u64::from(member.offset);
        let mut strides: Vec<_> = member.arrays.iter().map(|it| it.stride.to_string()).collect();
        if member.matrix_stride != 0 {
            let vector = if member.is_row_major { "row" } else { "column" };
            strides.push(format!("{}/{vector}", member.matrix_stride));
        }
        let declaration = words([&abridged(&member.glsl()), &abridged(&member.name)]);
        let declaration = "  ".repeat(depth) + &declaration;
        table.push([offset.to_string(), member.size.to_string(), declaration, strides.join(", ")]);
        push_members(table, &member.members, offset, depth + 1);
    }
}

fn words<const N: usize>(words: [&str; N]) -> String {
    words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

fn brackets(arrays: &[Dimension]) -> String {
    arrays.iter().map(Dimension::to_string).collect()
}

fn qualifiers(list: &[MemoryQualifier]) -> String {
    list.iter().map(|it| format!("{it:?}").to_lowercase()).collect::<Vec<_>>().join(" ")
}

fn stages(list: &[Stage]) -> String {
    let names: Vec<_> = list.iter().map(|stage| stage.name()).collect();
    if names.is_empty() { "none".to_owned() } else { names.join(", ") }
}
