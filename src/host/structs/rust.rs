//! The items for Rust. They hold no `unsafe`, and no inner attribute, which `include!` refuses.

use super::constants::Constants;
use super::fields::{Element, Field};
use super::plan::{Plan, Struct};
use crate::ir::Scalar;
use std::fmt::{Result, Write};

pub fn write(out: &mut String, plan: &Plan<'_>, constants: &Constants, bytemuck: bool) -> Result {
    if !constants.numbers.is_empty() {
        writeln!(out)?;
    }
    for (name, number) in &constants.numbers {
        writeln!(out, "#[allow(dead_code, missing_docs, non_upper_case_globals)]")?;
        writeln!(out, "pub const {name}: u32 = {number};")?;
    }
    for structure in &plan.structs {
        write_struct(out, plan, structure, bytemuck)?;
        write_methods(out, plan, structure)?;
        write_assertions(out, structure)?;
    }
    Ok(())
}

fn write_struct(out: &mut String, plan: &Plan<'_>, structure: &Struct, bytemuck: bool) -> Result {
    let Struct { name, fields, alignment, is_packed, .. } = structure;
    let packing = if *is_packed { format!(", packed({alignment})") } else { String::new() };
    let traits = if bytemuck { ", ::bytemuck::Pod, ::bytemuck::Zeroable" } else { "" };
    writeln!(out, "\n#[repr(C{packing})]")?;
    writeln!(out, "#[derive(Clone, Copy, Debug, PartialEq{traits})]")?;
    writeln!(out, "#[allow(dead_code, missing_docs, nonstandard_style, clippy::all)]")?;
    writeln!(out, "pub struct {name} {{")?;
    for field in fields {
        if !field.comment.is_empty() {
            writeln!(out, "    /// `{}`", field.comment)?;
        }
        writeln!(out, "    pub {}: {},", field.name, in_arrays(field, element(plan, field)))?;
    }
    writeln!(out, "}}")
}

fn write_methods(out: &mut String, plan: &Plan<'_>, structure: &Struct) -> Result {
    let Struct { name, fields, size, runtime_stride, least_size, .. } = structure;
    writeln!(out, "\n#[allow(dead_code, clippy::all)]\nimpl {name} {{")?;
    writeln!(out, "    /// Zero in every byte.\n    pub const ZERO: Self = Self {{")?;
    for field in fields {
        let zero = match field.element {
            Element::Struct(_) => format!("{}::ZERO", element(plan, field)),
            Element::Scalar(Scalar::F32 | Scalar::F64) => "0.0".to_owned(),
            Element::Scalar(_) => "0".to_owned(),
        };
        writeln!(out, "        {}: {},", field.name, in_arrays(field, zero))?;
    }
    writeln!(out, "    }};")?;
    if let Some(stride) = runtime_stride {
        let doc =
            "The bytes of the block with `count` elements in its runtime array, or GL's minimum.";
        writeln!(out, "\n    /// {doc}\n    pub const fn size_with(count: usize) -> usize {{")?;
        writeln!(out, "        let filled = {size} + count * {stride};")?;
        writeln!(
            out,
            "        if filled < {least_size} {{ {least_size} }} else {{ filled }}\n    }}"
        )?;
    }
    writeln!(out, "}}\n\nimpl ::core::default::Default for {name} {{")?;
    writeln!(out, "    fn default() -> Self {{\n        Self::ZERO\n    }}\n}}")
}

fn write_assertions(out: &mut String, Struct { name, fields, size, .. }: &Struct) -> Result {
    writeln!(out, "\nconst _: () = {{\n    assert!(::core::mem::size_of::<{name}>() == {size});")?;
    // With the padding's offsets, these give the size of every field too.
    for Field { name: field, offset, .. } in fields {
        writeln!(out, "    assert!(::core::mem::offset_of!({name}, {field}) == {offset});")?;
    }
    writeln!(out, "}};")
}

fn element(plan: &Plan<'_>, field: &Field) -> String {
    match field.element {
        Element::Struct(index) => plan.structs[index].name.clone(),
        Element::Scalar(scalar @ (Scalar::F32 | Scalar::F64)) => format!("f{}", scalar.bits()),
        Element::Scalar(scalar) => {
            format!("{}{}", if scalar.is_signed() { 'i' } else { 'u' }, scalar.bits())
        }
    }
}

/// An array's type and an expression that repeats a value are written alike.
fn in_arrays(field: &Field, inner: String) -> String {
    field.lengths.iter().rev().fold(inner, |inner, length| format!("[{inner}; {length}]"))
}
